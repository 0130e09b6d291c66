package station

import (
	"time"

	"falconer/core/device"
	"falconer/core/geom"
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
		return &takeoff{station: s, height: s.tick.Vehicle().Position.Z - goal.Z}
	case mission.Unperch:
		return &takeoff{station: s, height: s.vehicle.Control.StandOffM}
	case mission.Goto:
		return taskFunc(func(t *task.Tick) task.Progress { return doneWhen(t.Pilot.Fly(goal, heading), "flying") })
	case mission.Return:
		return taskFunc(func(t *task.Tick) task.Progress { return doneWhen(t.Pilot.Transit(goal, heading), "flying home") })
	case mission.Land:
		return &landing{station: s}
	}
	until := s.tick.Now + phase.Duration
	return taskFunc(func(t *task.Tick) task.Progress { return doneWhen(t.Now >= until, "waiting") })
}

// takeoff climbs straight up, from the ground or from a perch. The autopilot
// ramps the thrust, which takes the weight off the claws and so opens them.
type takeoff struct {
	station *Station
	height  float64

	ordered, lifted bool
	from            geom.Vec3
	orderedAt       time.Duration
}

func (o *takeoff) Step(t *task.Tick) task.Progress {
	const (
		liftSpeed, liftedAbove = 0.7, 0.12 // m/s, m
		patience               = 20 * time.Second
	)
	autopilot, control := &t.Readings.Autopilot, &o.station.control
	if !o.ordered {
		if !o.station.secure() {
			return task.Doing("stowing the arm")
		}
		o.ordered, o.from, o.orderedAt = true, t.Vehicle().Position, t.Now
		o.lifted = control.launched && autopilot.Airborne.Value
		if !o.lifted {
			t.Commands.Flight.Order, t.Commands.Flight.TakeoffHeight = device.OrderTakeoff, o.height
		}
		control.launched = true
	}
	if !o.lifted {
		if autopilot.Failed == device.OrderTakeoff || t.Now-o.orderedAt > patience {
			control.launched = autopilot.Airborne.Value
			return task.Failed("the vehicle did not leave the ground")
		}
		lift := device.Setpoint{Steering: device.SteerVelocity, Velocity: geom.Down(-liftSpeed)}
		if o.station.perched() {
			lift = o.station.claw.LiftOff(t)
		}
		t.Pilot.Steer(lift)
		o.lifted = autopilot.Pending == device.OrderNone && autopilot.Airborne.Value && o.from.Z-t.Vehicle().Position.Z > liftedAbove
		return task.Doing("spinning up")
	}
	return doneWhen(t.Pilot.Fly(o.from.Sub(geom.Down(o.height)), t.Pilot.Heading()), "climbing")
}

// landing stops the vehicle and leaves the touchdown to the autopilot, which
// disarms; that, and never the "landed" flag, ends the phase.
type landing struct {
	station *Station
	spentS  float64
	ordered bool
}

func (l *landing) Step(t *task.Tick) task.Progress {
	const slow, patienceS = 0.3, 8
	if !l.ordered {
		if l.spentS += t.Dt; t.Vehicle().Velocity.Norm() > slow && l.spentS < patienceS {
			return task.Doing("slowing down")
		}
		l.ordered = true
		l.station.request(device.OrderLand, device.ModeLand)
	}
	t.Pilot.Steer(device.Setpoint{Steering: device.SteerVelocity})
	return doneWhen(!l.station.control.armed, "landing")
}
