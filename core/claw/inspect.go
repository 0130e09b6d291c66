package claw

import (
	"math"

	"falconer/core/device"
	"falconer/core/mission"
	"falconer/core/task"
	"falconer/core/view"
)

// Inspect implements [task.Payload].
func (p *Payload) Inspect(t *task.Tick, found *task.Findings) {
	switch {
	case p.perched && !t.Readings.Autopilot.Status.Value.Armed && math.Abs(p.tilt(t)) > p.slip:
		found.Slipping = "the claws are slipping on the perch"
	case !p.perched && p.descent != nil:
		found.Seeking = true
		_, found.Seen = p.descent.Target()
	}
}

// Check implements [task.Payload].
func (p *Payload) Check(_ *task.Tick, phases []mission.Phase) []view.Check {
	if phase, found := firstOnFoot(phases); found && p.perched {
		return []view.Check{{
			Name: "claws", Detail: "on a perch, from which " + phase.Name + " would drop the vehicle",
			Fix: "take the vehicle down, or select a mission that flies",
		}}
	}
	if !p.vehicle.Claw.Actuator {
		return nil
	}
	return []view.Check{p.checkMode(phases)}
}

// firstOnFoot finds a phase that opens the claws or walks before the motors next start.
func firstOnFoot(phases []mission.Phase) (_ mission.Phase, found bool) {
	for _, phase := range phases {
		if phase.Kind.StartsMotors() {
			break
		}
		if phase.Kind == mission.SwitchClaws || phase.Kind == mission.Walk {
			return phase, true
		}
	}
	return mission.Phase{}, false
}

// checkMode asks whether the sensed mode suits the phases up to the next switch.
func (p *Payload) checkMode(phases []mission.Phase) view.Check {
	check := view.Check{Name: "claws", OK: true, Detail: p.mode.String(), Fix: "add a switch-claws step before it"}
	for _, phase := range phases {
		if phase.Kind == mission.SwitchClaws {
			break
		}
		if need := modeFor(phase.Kind); need != device.ClawsUnknown && need != p.mode {
			check.OK, check.Detail = false, p.mode.String()+", but "+phase.Name+" needs "+need.String()
		}
	}
	return check
}

func modeFor(kind mission.Kind) device.ClawMode {
	switch kind {
	case mission.Perch:
		return device.ClawsPerched
	case mission.Walk:
		return device.ClawsHyperextended
	}
	return device.ClawsUnknown
}
