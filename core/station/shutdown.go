package station

import "falconer/core/device"

// Shutdown gets clear of any contact and hands a flying vehicle to the
// autopilot's own hold. It disarms one on the ground, and lets a landing go
// on. Keep ticking until [Station.Released].
func (s *Station) Shutdown() {
	s.closing = true
	s.latchGas("shutdown")
}

// close takes the next step of a shutdown.
func (s *Station) close() {
	const reason = "the station shut down"
	r := s.run
	if r == nil || r.closed || s.landing() || s.stopping() {
		return
	}
	switch {
	case r.diverted != reason:
		r.diverted = reason
		s.divert(reason)
	case !r.securing:
		r.closed = true
		if s.control.launched {
			s.park(reason, 0)
			s.say(device.Warning, "holding: %s", reason)
		}
	}
}

// Released reports whether a shutdown has packed up and the autopilot has
// answered every order.
func (s *Station) Released() bool {
	packed := s.run == nil || s.run.closed || s.landing()
	return packed && s.tick.Commands.Flight.Order == device.OrderNone && s.autopilot().Pending == device.OrderNone
}

// lastResort is what to tell the autopilot when the controllers have failed.
func (s *Station) lastResort() device.FlightCommand {
	switch c := s.control; {
	case s.order.Order == device.OrderKill:
		return s.order
	case c.parking, c.engaged && c.launched && (!s.landing() || s.order.Order != device.OrderNone):
		return device.FlightCommand{Order: device.OrderHold, Setpoint: device.Setpoint{Steering: device.SteerVelocity}}
	case !c.engaged || s.landing() && s.order.Order == device.OrderNone:
		return device.FlightCommand{}
	}
	return device.FlightCommand{Order: device.OrderDisarm}
}
