package station

import (
	"time"

	"falconer/core/device"
	"falconer/core/safety"
)

// liftTime is for how long a vehicle must climb, to be clear of a perch or a carrier, before it is stopped.
func (s *Station) liftTime(action safety.Action) time.Duration {
	if action == safety.LiftPark || action == safety.LiftBrake || s.atRod() {
		return 400 * time.Millisecond
	}
	return 0
}

// park leaves the vehicle in the autopilot's own hold.
func (s *Station) park(reason string, liftFor time.Duration) {
	s.part(reason, liftFor)
	s.control.parking = true
}

// part gives the vehicle up and stops it. Silence would not: both autopilots
// fly on at the last velocity.
func (s *Station) part(reason string, liftFor time.Duration) {
	// The braking is brief, since any setpoint takes PX4 out of its failsafe again.
	const brakeFor = 400 * time.Millisecond
	s.yield(reason)
	s.control.liftUntil = s.tick.Now + liftFor
	s.control.brakeUntil = s.control.liftUntil + brakeFor
}

// parting returns what is still sent to a vehicle that has just been given up.
func (s *Station) parting() device.Setpoint {
	c, t, obeyed := &s.control, &s.tick, s.obeyed()
	if c.parking && t.Now >= c.liftUntil {
		// In any mode but the station's own, a pilot or a failsafe has come first.
		own := obeyed || c.callingOff && s.autopilot().Status.Value.Mode == device.ModeLand
		c.parking, c.parked = false, own && c.stopping == device.OrderNone
		if c.parked {
			t.Commands.Flight.Order = device.OrderHold
		}
	}
	switch {
	case obeyed && t.Now < c.liftUntil:
		return s.liftOff()
	case obeyed && t.Now < c.brakeUntil:
		return device.Setpoint{Steering: device.SteerVelocity}
	}
	return device.Setpoint{}
}

// liftOff parts from the carrier or the perch.
func (s *Station) liftOff() device.Setpoint {
	if s.parcel != nil {
		if setpoint, fromCarrier := s.parcel.LiftOff(s.tick.Now); fromCarrier || s.claw == nil {
			return setpoint
		}
	}
	return s.claw.LiftOff(&s.tick)
}
