// Package vehicle gives a station its devices: real ones, simulated ones, or a
// real autopilot's own simulator with simulated payloads.
package vehicle

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"falconer/cmd/internal/usage"
	"falconer/core/device"
	"falconer/core/mission"
	"falconer/core/profile"
	"falconer/core/station"
	"falconer/drivers/camera/process"
	"falconer/drivers/link"
	"falconer/drivers/rig"
	"falconer/drivers/sim"
)

// Vehicle implements [station.Devices]. One goroutine must use it and its station.
type Vehicle struct {
	*rig.Rig
	World *sim.World // nil when nothing is simulated

	station   *station.Station
	captures  []*process.Capture
	rendering *Rendering
	following bool // the simulated payloads ride on an autopilot's own simulator
	staged    bool // the scene is set for the mission under way
}

// NewWorld returns the simulator, with faults given as NAME@SECONDS.
func NewWorld(p *profile.Profile, seed uint64, faults []string) (*sim.World, error) {
	var parsed []sim.Fault
	for _, text := range faults {
		fault, err := sim.ParseFault(text)
		if err != nil {
			return nil, usage.Error{Cause: err}
		}
		parsed = append(parsed, fault)
	}
	world, err := sim.New(p, seed, parsed)
	if err != nil {
		return nil, usage.Error{Cause: err}
	}
	return world, nil
}

// Simulated returns a copy of the profile in which the simulator plays every device.
func Simulated(p *profile.Profile) *profile.Profile {
	simulated := *p
	simulated.Simulate()
	return &simulated
}

// SimulatedPlan lays a mission out from where the simulated vehicle stands,
// or says why it cannot be flown there with no operator.
func SimulatedPlan(p *profile.Profile, m mission.Mission) (mission.Plan, error) {
	plan, err := mission.Compile(m, p, mission.Survey{Here: device.Measured(p.Sim.Place(), 0)})
	if err != nil {
		return plan, usage.Error{Cause: err}
	}
	if plan.Unplaced != "" {
		return plan, usage.Errorf("%s: there is no operator here to %s; give it coordinates", m.File, plan.Unplaced)
	}
	if seeksMarkers(plan) && rendersMarkers(Simulated(p)) {
		_, _, err = renderingTools(p)
	}
	return plan, err
}

// Open connects to every device of the profile. The clock stamps what real ones
// send, and is nil on simulated time.
func Open(p *profile.Profile, owner *station.Station, seed uint64, faults []string, clock func() time.Duration) (*Vehicle, error) {
	v := &Vehicle{station: owner}
	var err error
	if p.Simulated() {
		if v.World, err = NewWorld(p, seed, faults); err != nil {
			return nil, err
		}
	} else if len(faults) > 0 {
		return nil, usage.Errorf("faults need the simulator, and nothing here is simulated")
	}
	if v.rendering, err = NewRendering(p, v.World, clock == nil); err != nil {
		return nil, err
	}
	v.Rig, err = rig.New(p, func(name device.Name, address string) (link.Port, error) {
		if address == profile.SimLink {
			return v.World.Port(name), nil
		}
		if settings := p.CameraNamed(name); settings != nil {
			return v.openCamera(name, *settings, clock)
		}
		return link.Open(address, clock)
	})
	if err != nil {
		return nil, errors.Join(err, v.rendering.Close())
	}
	v.following = v.World != nil && p.Autopilot.Link != profile.SimLink
	if v.following {
		v.Autopilot().WantTruth()
	}
	return v, nil
}

// Close closes every port and ends every camera process.
func (v *Vehicle) Close() error { return errors.Join(v.Rig.Close(), v.rendering.Close()) }

// readRig adds what the camera processes have to report.
func (v *Vehicle) readRig(now time.Duration) *device.Readings {
	readings := v.Rig.Read(now)
	for _, capture := range v.captures {
		capture.Report(readings)
	}
	v.rendering.Report(readings)
	return readings
}

// Read implements [station.Devices]. What the station is doing reaches the
// simulator only to set the scene and to open the windows of its metrics.
func (v *Vehicle) Read(now time.Duration) *device.Readings {
	if v.World == nil {
		return v.readRig(now)
	}
	plan, running := v.station.Plan()
	if running && !v.staged {
		v.World.Stage(plan)
		v.rendering.Stage(plan)
	}
	ended := v.staged && !running
	v.staged = running
	hover, lighting := v.station.Lighting()
	v.World.Watch(sim.Claim{Lighting: lighting, HoverPoint: hover})
	v.World.Advance(now)

	readings := v.readRig(now)
	if truth := v.Autopilot().Truth(); v.following && truth.Present {
		pose := truth.Value
		v.World.Follow(pose.Place, pose.Altitude, pose.Attitude, pose.Velocity, truth.At, readings.Autopilot.Status.Value.Armed)
	}
	if ended {
		readings.Notices = append(readings.Notices, VerdictNotices(v.World.Verdict())...)
	}
	return readings
}

// VerdictNotices tells the operator of a rehearsal what truly happened. The verdict
// comes last, since a tour's figures fill the overview's messages.
func VerdictNotices(verdict sim.Verdict) []device.Notice {
	notice := device.Notice{From: "simulator", Severity: device.Info, Text: "success"}
	if !verdict.Done || !verdict.Safe {
		notice.Severity, notice.Text = device.Warning, verdict.Reason
	}
	var figures []string
	for _, metric := range verdict.Metrics.List() {
		figures = append(figures, fmt.Sprintf("%s %.3g", metric.Name, metric.Value))
	}
	if figures == nil {
		return []device.Notice{notice}
	}
	return []device.Notice{{From: notice.From, Severity: device.Info, Text: strings.Join(figures, ", ")}, notice}
}

// Disturbance implements [station.Disturber], with the simulator's faults of the companion computer.
func (v *Vehicle) Disturbance() station.Disturbance {
	if v.World == nil {
		return station.Disturbance{}
	}
	return station.Disturbance(v.World.Computer())
}
