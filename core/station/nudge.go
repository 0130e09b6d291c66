package station

import (
	"falconer/core/geom"
	"falconer/core/safety"
	"falconer/core/task"
	"falconer/core/view"
)

// nudged keeps a waiting vehicle where the operator has moved it.
type nudged struct {
	goal    geom.Vec3
	heading float64
}

func (n *nudged) Step(t *task.Tick) task.Progress {
	return doneWhen(t.Pilot.Fly(n.goal, n.heading), "")
}

func (s *Station) hover() safety.Hover {
	t, vehicle := &s.tick, s.tick.Vehicle()
	hover := safety.Hover{
		Position: vehicle.Position.Sub(s.origin), Velocity: vehicle.Velocity, Heading: t.Pilot.Heading(),
		Fence: s.vehicle.Fence, ClearanceM: s.vehicle.Control.StandOffM,
	}
	hover.Goal = hover.Position
	if s.run != nil {
		hover.Targets = s.run.targets
		if earlier, moved := s.run.task.(*nudged); moved {
			hover.Goal = earlier.goal.Sub(s.origin)
		}
	}
	return hover
}

func (s *Station) nudge(by view.Offset) {
	hover := s.hover()
	s.run.task = &nudged{goal: hover.Nudged(by).Add(s.origin), heading: geom.Wrap(hover.Heading + geom.Radians(by.TurnDeg))}
	s.run.offRoute = true
}
