package sim

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
)

// Fault is a failure that begins some time after [World.Stage].
type Fault struct {
	Name string
	At   time.Duration
}

const (
	latestFault = 24 * time.Hour
	// untilRestaged outlasts any run.
	untilRestaged = 1000 * latestFault
	jumpDistance  = 2.0 // m
	// A gust is this much more than the claws are expected to hold, which
	// outdoes every draw of friction and mass, and at least leastGust in m/s².
	gustExcess = 1.35
	leastGust  = 3.0
)

// faultKind says what a fault does. Apply switches it on, and off again when
// it has lasted or the next run is staged.
type faultKind struct {
	name  string
	needs []device.Name // any one of these
	lasts time.Duration
	apply func(w *World, on bool)
}

var (
	inAutopilot = []device.Name{device.FlightController}
	inCamera    = []device.Name{device.DownCamera, device.TorchCamera}
	inGripper   = []device.Name{device.GripperBoard}
	inTorch     = []device.Name{device.TorchBoard}
)

const coldCabin = "cold-cabin"

var faultKinds = []faultKind{
	{"takeover", inAutopilot, untilRestaged, once(func(w *World) { w.autopilot.TakeOver() })},
	{"estimator-jump", inAutopilot, untilRestaged, once((*World).jumpEstimate)},
	{"pose-freeze", inAutopilot, untilRestaged, func(w *World, on bool) { w.autopilot.FreezePosition(on) }},
	{"false-landed", inAutopilot, 5 * time.Second, func(w *World, on bool) { w.autopilot.ClaimLanded(on) }},
	{"link-loss", inAutopilot, 3 * time.Second, cut(inAutopilot)},
	{"camera-loss", inCamera, 5 * time.Second, cut(inCamera)},
	{"gripper-loss", inGripper, untilRestaged, cut(inGripper)},
	{"gripper-jam", inGripper, untilRestaged, func(w *World, on bool) { w.gripper.jammed = on }},
	{"parcel-slip", inGripper, untilRestaged, func(w *World, on bool) { w.parcels.slip = on }},
	{"flame-out", inTorch, untilRestaged, func(w *World, on bool) { w.torch.flameOutDue = on }},
	{"valve-stuck", inTorch, untilRestaged, func(w *World, on bool) { w.torch.valveSticks = on }},
	{"torch-loss", inTorch, untilRestaged, func(w *World, on bool) { w.wiring.wires[device.TorchBoard].deaf = on }},
	{coldCabin, inTorch, untilRestaged, (*World).chillCabin},
	{"marker-hidden", inCamera, untilRestaged, func(w *World, on bool) { w.faults.markersHidden = on }},
	{"gust", inAutopilot, 2 * time.Second, (*World).blowGust},
	{"slope", []device.Name{device.LegBoard}, untilRestaged, func(w *World, on bool) { w.legs.steepening = on }},
	{"battery-low", inAutopilot, untilRestaged, once(func(w *World) { w.autopilot.DrainBattery() })},
}

// once is a fault that cannot be taken back.
func once(happen func(w *World)) func(*World, bool) {
	return func(w *World, on bool) {
		if on {
			happen(w)
		}
	}
}

// cut is a fault that stops the bytes both ways.
func cut(names []device.Name) func(*World, bool) {
	return func(w *World, on bool) {
		for _, name := range names {
			if wire := w.wiring.wires[name]; wire != nil {
				wire.deaf, wire.mute = on, on
			}
		}
	}
}

func (w *World) jumpEstimate() {
	jump := geom.FromYaw(w.scene.angle()).Apply(geom.V(jumpDistance, 0, 0))
	w.faults.jumped = w.faults.jumped.Add(jump)
	w.autopilot.JumpEstimate(jump)
}

func (w *World) chillCabin(on bool) {
	w.torch.heaterDead = on
	if on {
		w.torch.cabin = ambient
	}
}

// blowGust pushes from ahead, which is across a perch that the vehicle sits on.
func (w *World) blowGust(on bool) {
	var force geom.Vec3
	if on {
		acceleration := max(leastGust, gustExcess*geom.Gravity*math.Tan(w.slipAngle))
		force = geom.FromYaw(w.pose().Rotation.Yaw()).Apply(geom.V(-w.profile.Vehicle.MassKg*acceleration, 0, 0))
	}
	w.body.Push(force)
}

// ParseFault reads NAME@SECONDS.
func ParseFault(text string) (Fault, error) {
	name, when, timed := strings.Cut(text, "@")
	if _, err := findFault(name); err != nil {
		return Fault{}, err
	}
	seconds, err := strconv.ParseFloat(when, 64)
	if !timed || err != nil || !(seconds >= 0 && seconds <= latestFault.Seconds()) {
		return Fault{}, fmt.Errorf("fault %q needs a time from 0 to %.0f seconds, as in %s@10", text, latestFault.Seconds(), name)
	}
	return Fault{Name: name, At: time.Duration(math.Round(seconds * float64(time.Second)))}, nil
}

// FaultNames lists the faults that [ParseFault] knows.
func FaultNames() []string {
	names := make([]string, len(faultKinds))
	for i, kind := range faultKinds {
		names[i] = kind.name
	}
	return names
}

func findFault(name string) (*faultKind, error) {
	names := FaultNames()
	i := slices.Index(names, name)
	if i < 0 {
		return nil, fmt.Errorf("unknown fault %q; write NAME@SECONDS with one of %s", name, strings.Join(names, ", "))
	}
	return &faultKinds[i], nil
}

// faultState is the faults of a world and those effects that belong to no one body.
type faultState struct {
	planned  []plannedFault
	stagedAt time.Duration

	markersHidden bool
	jumped        geom.Vec3 // the sum of the estimator's jumps
}

type plannedFault struct {
	*faultKind
	at time.Duration
	on bool
}

func (w *World) planFaults(faults []Fault) error {
	played := func(name device.Name) bool { return w.wiring.wires[name] != nil }
	for _, fault := range faults {
		kind, err := findFault(fault.Name)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(kind.needs, played) {
			return fmt.Errorf("fault %s needs a simulated %s, which %s does not have", kind.name, kind.needs[0], w.profile.Name)
		}
		w.faults.planned = append(w.faults.planned, plannedFault{faultKind: kind, at: fault.At})
		if kind.name == coldCabin && fault.At == 0 {
			kind.apply(w, true) // before staging, so that pre-flight meets it
		}
	}
	return nil
}

func (w *World) restartFaults() {
	w.faults.stagedAt = w.now
	for i := range w.faults.planned {
		if f := &w.faults.planned[i]; f.on {
			f.on = false
			f.apply(w, false)
		}
	}
}

func (w *World) injectFaults() {
	if !w.judge.staged {
		return
	}
	elapsed := w.now - w.faults.stagedAt
	for i := range w.faults.planned {
		f := &w.faults.planned[i]
		due := elapsed >= f.at && elapsed < f.at+f.lasts
		if due == f.on {
			continue
		}
		f.on = due
		overlapped := slices.ContainsFunc(w.faults.planned, func(other plannedFault) bool { return other.on && other.name == f.name })
		if due || !overlapped {
			f.apply(w, due)
		}
	}
}
