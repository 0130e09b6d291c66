package sim

import (
	"math"
	"slices"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
)

const (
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
	inCarrier   = []device.Name{device.CarrierVehicle}
	inLegs      = []device.Name{device.LegBoard}
	inArm       = []device.Name{device.ArmServos}
	inBoard     = []device.Name{device.GripperBoard, device.TorchBoard, device.LegBoard}
	inAny       = slices.Concat(inAutopilot, inCamera, inBoard)
)

const coldCabin = "cold-cabin"

var faultKinds = []faultKind{
	{"pilot-takeover", inAutopilot, untilRestaged, once(func(w *World) { w.autopilot.TakeOver() })},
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
	{"torch-loss", inTorch, untilRestaged, func(w *World, on bool) { w.wiring.torch.wire.deaf = on }},
	{coldCabin, inTorch, untilRestaged, (*World).chillCabin},
	{"marker-hidden", inCamera, untilRestaged, func(w *World, on bool) { w.faults.markersHidden = on }},
	{"gust", inAutopilot, 2 * time.Second, (*World).blowGust},
	{"slope", inLegs, untilRestaged, func(w *World, on bool) { w.legs.steepening = on }},
	{"battery-low", inAutopilot, untilRestaged, once(func(w *World) { w.autopilot.DrainBattery() })},
	{"camera-freeze", inCamera, 5 * time.Second, func(w *World, on bool) { w.faults.camerasFrozen = on }},
	{"board-reset", inBoard, untilRestaged, once((*World).resetBoards)},
	{"joint-loss", inArm, untilRestaged, (*World).loseElbow},
	{"fix-loss", inAutopilot, 5 * time.Second, func(w *World, on bool) { w.autopilot.LoseFix(on) }},
	{"radio-loss", inAutopilot, untilRestaged, func(w *World, on bool) { w.autopilot.LoseRadio(on) }},
	{"arm-refused", inAutopilot, untilRestaged, func(w *World, on bool) { w.autopilot.RefuseArming(on) }},
	{"carrier-loss", inCarrier, 10 * time.Second, cut(inCarrier)},
	{"carrier-stuck", inCarrier, untilRestaged, func(w *World, on bool) { w.carrier.cradle.stuck = on }},
	{"carrier-refuses", inCarrier, untilRestaged, func(w *World, on bool) { w.carrier.pilot.Refusing = on }},
	{"solver-overrun", inAny, 5 * time.Second, (*World).slowComputer},
	{"disk-full", inAny, untilRestaged, func(w *World, on bool) { w.faults.computer.DiskFull = on }},
	{"operator-loss", inAny, 150 * time.Second, func(w *World, on bool) { w.faults.computer.OperatorLost = on }},
}

// faultState is the faults of a world and those effects that belong to no one body.
type faultState struct {
	planned  []plannedFault
	stagedAt time.Duration

	computer      Computer
	camerasFrozen bool
	markersHidden bool
	jumped        geom.Vec3 // the sum of the estimator's jumps
}

// Computer is the faults of the station's own computer, which whoever runs the station must act out.
type Computer struct {
	Work         time.Duration // that every tick takes, at least
	DiskFull     bool
	OperatorLost bool
}

// Computer returns the computer's faults that are in force.
func (w *World) Computer() Computer { return w.faults.computer }

func (w *World) slowComputer(on bool) {
	w.faults.computer.Work = 0
	if on {
		w.faults.computer.Work = 30 * time.Millisecond
	}
}

// resetBoards leaves them all deaf for as long as an Arduino's bootloader may take.
func (w *World) resetBoards() {
	awakeAt := w.now + 3*time.Second
	w.wiring.gripper.Reboot(awakeAt)
	w.wiring.torch.Reboot(awakeAt)
	w.wiring.legs.Reboot(awakeAt)
}

func (w *World) loseElbow(on bool) {
	const elbow = 2
	until := w.now
	if on {
		until += untilRestaged
	}
	w.wiring.servos.Silence(elbow, until)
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
