package torch

import (
	"fmt"
	"slices"

	"falconer/core/mission"
	"falconer/core/task"
	"falconer/core/view"
)

// Check implements [task.Payload].
func (p *Payload) Check(t *task.Tick, phases []mission.Phase) []view.Check {
	return []view.Check{p.checkCabin(t), p.checkFlame(t, phases), p.checkJoints()}
}

func (p *Payload) checkCabin(t *task.Tick) view.Check {
	check := view.Check{Name: "cabin", Detail: "no reading", Fix: "warm the cabin, or wait for its heater"}
	if board := t.Readings.Torch; board.Fresh(t.Now, task.StaleAfter) {
		cabin, least := board.Value.Cabin, p.vehicle.Torch.MinCabinC
		check.OK, check.Detail = cabin >= least, fmt.Sprintf("%.1f °C, at least %g °C", cabin, least)
	}
	return check
}

func (p *Payload) checkFlame(t *task.Tick, phases []mission.Phase) view.Check {
	check := view.Check{Name: "flame", Fix: "close the gas at the bottle, then check the valves and the thermocouple"}
	needsGas := func(phase mission.Phase) bool { return phase.Kind.NeedsGas() }
	switch board := t.Readings.Torch; {
	case !board.Fresh(t.Now, task.StaleAfter):
		check.Detail = "no reading"
	case board.Value.FlameFault:
		check.Detail = "the thermocouple is open or shorted"
	case p.burner.Lit:
		check.Detail = "the torch is burning"
	case p.burner.Leaking && slices.ContainsFunc(phases, needsGas):
		check.Detail, check.Fix = valveLeaks, "replace the valve, then restart the station"
	default:
		check.OK, check.Detail = true, "out"
	}
	return check
}

func (p *Payload) checkJoints() view.Check {
	check := view.Check{Name: "joints", Fix: "check the servos' power and cable, and arm.zero_count"}
	switch {
	case !p.limb.fresh:
		check.Detail = "no reading, or a servo reports a fault"
	case p.limb.pastAStop():
		check.Detail = "outside their limits; check arm.zero_count"
	case p.limb.stowed():
		check.OK, check.Detail = true, "stowed"
	default:
		check.OK, check.Detail = true, "not stowed; the arm folds before take-off"
	}
	return check
}
