package parcel

import (
	"fmt"
	"slices"

	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/task"
	"falconer/core/view"
)

// Check implements [task.Payload]. It also notes whether the carrier will be needed.
func (p *Payload) Check(t *task.Tick, phases []mission.Phase) []view.Check {
	checks := []view.Check{p.checkJaws(phases), p.checkMargin(phases)}
	p.expecting = slices.ContainsFunc(phases, func(phase mission.Phase) bool { return phase.Carrier })
	if p.expecting {
		checks = append(checks, p.carrier.check(t))
	}
	return checks
}

func (p *Payload) checkJaws(phases []mission.Phase) view.Check {
	const slack = 0.1 // radians past a stop
	g := p.gripper
	next := slices.IndexFunc(phases, func(phase mission.Phase) bool {
		return phase.Kind == mission.Grasp || phase.Kind == mission.Release || phase.Kind == mission.Perch
	})
	check := view.Check{
		Name: "jaws", Detail: string(g.State()),
		Fix: "take any parcel out with open-jaws, and check the gripper board and its potentiometer",
	}
	switch {
	case !g.Fresh:
		check.Detail = "no reading"
	case g.loaded() && next >= 0 && phases[next].Kind != mission.Release:
		check.Detail = "holding a parcel; take it out with open-jaws"
	case g.Reading.Angle < -slack || g.Reading.Angle > geom.Radians(p.vehicle.Gripper.MaxDeg)+slack:
		check.Detail = "the angle is outside their travel; check the potentiometer"
	default:
		check.OK = true
	}
	return check
}

// checkMargin asks whether the jaws can bear the parcel, if they are to carry one.
func (p *Payload) checkMargin(phases []mission.Phase) view.Check {
	sizing := p.vehicle.JawLoad().Size()
	carries := p.gripper.Held() || slices.ContainsFunc(phases, func(phase mission.Phase) bool { return phase.Kind == mission.Grasp })
	return view.Check{
		Name: "payload", OK: sizing.Holds() || !carries,
		Detail: fmt.Sprintf("margin %.2f: %g kg of at most %.2f kg", sizing.Margin, p.vehicle.Parcel.MassKg, sizing.MaxMass),
		Fix:    "carry less, or correct gripper.motor_torque_nm, gear_ratio and friction; see falconer design gripper",
	}
}
