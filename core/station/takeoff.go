package station

import (
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/task"
)

// climb is the setpoint with which the vehicle leaves the ground.
var climb = device.Setpoint{Steering: device.SteerVelocity, Velocity: geom.Down(-0.7)}

// takeoff climbs straight up, from the ground or from a perch. The autopilot
// ramps the thrust, which takes the weight off the claws and so opens them.
type takeoff struct {
	station *Station
	height  float64

	ordered, lifted bool
	stowingS        float64
	from            geom.Vec3
	orderedAt       time.Duration
}

func (o *takeoff) Step(t *task.Tick) task.Progress {
	if !o.ordered {
		o.stowingS += t.Dt
		if o.stowingS > secureLimit.Seconds() {
			return task.Failed("the arm did not stow")
		}
		if !o.station.secure() {
			return task.Doing("stowing the arm")
		}
		o.order(t)
	}
	if !o.lifted {
		return o.lift(t)
	}
	return doneWhen(t.Pilot.Fly(o.from.Sub(geom.Down(o.height)), t.Pilot.Heading()), "climbing")
}

// order asks for the take-off, unless an interrupted one has already left the ground.
func (o *takeoff) order(t *task.Tick) {
	control := &o.station.control
	o.ordered, o.from, o.orderedAt = true, t.Vehicle().Position, t.Now
	o.lifted = control.launched && t.Readings.Autopilot.Airborne.Value
	if !o.lifted {
		t.Commands.Flight.Order, t.Commands.Flight.TakeoffHeight = device.OrderTakeoff, o.height
	}
	control.launched, control.lifting, control.fromPerch = true, !o.lifted, o.station.perched()
}

// lift climbs until the autopilot and the position agree that the vehicle has left.
func (o *takeoff) lift(t *task.Tick) task.Progress {
	const liftedAboveM, patience = 0.12, 20 * time.Second
	autopilot := &t.Readings.Autopilot
	if autopilot.Failed == device.OrderTakeoff || t.Now-o.orderedAt > patience {
		return task.Failed("the vehicle did not leave the ground")
	}
	if o.station.perched() {
		t.Pilot.Steer(o.station.claw.LiftOff(t))
	} else {
		t.Pilot.Steer(climb)
	}
	risenM := o.from.Z - t.Vehicle().Position.Z
	o.lifted = autopilot.Pending == device.OrderNone && autopilot.Airborne.Value && risenM > liftedAboveM
	o.station.control.lifting = !o.lifted
	return task.Doing("spinning up")
}
