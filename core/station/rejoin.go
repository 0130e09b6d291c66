package station

import (
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/task"
)

// rejoining puts a climb before a phase that sets out from off the mission's
// route, if its leg would run into a stand. Only the route itself was checked.
func (s *Station) rejoining(phase mission.Phase, own task.Task) task.Task {
	t := &s.tick
	if !s.run.offRoute || !t.Flying || s.perched() || phase.Kind != mission.Goto && !phase.Kind.OnTarget() {
		return own
	}
	above, blocked := s.overStands(phase.Site.Position)
	if !blocked {
		return own
	}
	return taskFunc(func(t *task.Tick) task.Progress {
		if t.Pilot.Fly(above, t.Pilot.Heading()) {
			s.run.task = own
		}
		return task.Doing("climbing to clear a target")
	})
}

// overStands returns the place overhead from which a level leg to the goal
// clears every stand, or false if it does so from here.
func (s *Station) overStands(goal geom.Vec3) (above geom.Vec3, blocked bool) {
	const spareM = 0.2
	here := s.tick.Vehicle().Position.Sub(s.origin)
	height := s.run.plan.HeightToPass(here, goal.Sub(s.origin))
	return here.Level().Sub(geom.Down(height + spareM)).Add(s.origin), height > max(0, -here.Z)
}

// strayed reports whether the phase that has just ended leaves the vehicle off
// the route, as a parcel that moves does.
func (s *Station) strayed() bool {
	const withinM = 1.0
	phase := s.run.phase()
	away := s.tick.Vehicle().Position.Sub(s.origin).Sub(phase.Site.Position).Level().Norm() > withinM
	switch phase.Kind {
	case mission.Grasp, mission.Release:
		return away
	case mission.Takeoff: // hands or a pilot may have moved it
		return away || s.run.offRoute
	case mission.Goto, mission.Return, mission.ApproachParcel, mission.Carry, mission.ApproachTorch, mission.ApproachPerch:
		return false
	case mission.Walk: // along a heading that only the field knows
		return true
	}
	return s.run.offRoute
}
