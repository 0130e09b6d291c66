package station

import (
	"falconer/core/mission"
	"falconer/core/task"
)

// taskFunc is a task whose state lives in a closure.
type taskFunc func(*task.Tick) task.Progress

func (f taskFunc) Step(t *task.Tick) task.Progress { return f(t) }

func doneWhen(done bool, detail string) task.Progress {
	return task.Progress{Done: done, Detail: detail}
}

// travel returns the task for a phase that needs no payload.
func (s *Station) travel(phase mission.Phase) task.Task {
	goal, heading := phase.Site.Position, s.tick.Pilot.Heading()
	if phase.Site.Oriented {
		heading = phase.Site.Heading
	}
	switch phase.Kind {
	case mission.Takeoff:
		// It never descends, since a pilot may have left it over a stand.
		var least float64
		if s.atRod() {
			least = s.vehicle.Control.StandOffM
		}
		return &takeoff{station: s, height: max(least, s.tick.Vehicle().Position.Z-goal.Z)}
	case mission.Unperch:
		return &takeoff{station: s, height: s.vehicle.Control.StandOffM}
	case mission.Goto:
		fly := s.tick.Pilot.Fly
		if s.run.offRoute {
			fly = s.tick.Pilot.Transit
			site := goal.Sub(s.origin) // which may be in the perch that the run began on
			goal.Z = min(goal.Z, s.origin.Z-s.run.plan.HeightToPass(site, site))
		}
		return taskFunc(func(*task.Tick) task.Progress { return doneWhen(fly(goal, heading), "flying") })
	case mission.Return:
		goal = goal.Add(s.home.Sub(s.origin).Level())
		return taskFunc(func(t *task.Tick) task.Progress { return doneWhen(t.Pilot.Transit(goal, heading), "flying home") })
	case mission.Land:
		return s.newLanding()
	}
	until := s.tick.Now + phase.Duration
	return taskFunc(func(t *task.Tick) task.Progress { return doneWhen(t.Now >= until, "waiting") })
}
