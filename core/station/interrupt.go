package station

import (
	"time"

	"falconer/core/device"
	"falconer/core/mission"
)

// secureLimit bounds getting clear, so that a jammed payload cannot keep the
// vehicle in the air.
const secureLimit = 20 * time.Second

// liftSettle is how long a lift-off takes to show, or to clear a perch.
const liftSettle = 600 * time.Millisecond

// interrupt stops the phase, gets clear of any contact and waits for the operator.
func (s *Station) interrupt(reason string) {
	s.pause(reason)
	s.say(device.Warning, "holding: %s", reason)
}

// pause is interrupt without the message.
func (s *Station) pause(reason string) {
	r, c := s.run, &s.control
	// Disarmed and between phases, hands may be on the vehicle, so nothing starts to move.
	handsOn := !c.armed && !r.started
	r.stop()
	r.holding, r.reason = true, reason
	s.newGate()
	if handsOn {
		s.closeGas()
	} else {
		s.packUp()
	}
	switch {
	case c.lifting:
		// ArduCopter would climb on; a setpoint stops it once the order is dropped.
		c.launched, r.liftUntil = s.autopilot().Airborne.Value, s.tick.Now+liftSettle
		if s.autopilot().Pending == device.OrderTakeoff {
			s.order = device.FlightCommand{Order: device.OrderCancel}
		}
	case s.landing() && !s.touchedDown():
		s.request(device.OrderEngage, device.ModeComputer)
		c.callingOff = true
	}
}

// packUp has the payloads get clear and stow before anything else happens.
func (s *Station) packUp() {
	if r := s.run; !r.securing {
		r.securing, r.secureBy = true, s.tick.Now+secureLimit
	}
}

// divert gives up the rest of the mission for the given phases, which follow
// without stopping. A vehicle that has not left the ground is disarmed instead.
func (s *Station) divert(reason string, kinds ...mission.Kind) {
	r := s.run
	if s.landing() && len(kinds) == 1 {
		if len(r.remaining()) > 1 { // it is doing just that, so only what would follow changes
			r.replan(reason, kinds...)
		}
		return
	}
	s.pause(reason)
	if c := s.control; c.engaged && !c.launched {
		kinds = nil
		s.stop(device.OrderDisarm)
	}
	r.replan(reason, kinds...)
	r.auto, r.holding = len(kinds) > 0, len(kinds) == 0
}

// getClear takes one step out of contact, and reports whether nothing more is needed.
func (s *Station) getClear() bool {
	r := s.run
	if s.stillLifting() {
		return false
	}
	if !r.securing {
		return true
	}
	if !s.secure() {
		if s.tick.Now < r.secureBy || s.shared() { // flying on would tear a parcel that two vehicles hold
			return false
		}
		s.say(device.Alarm, "the payloads have not packed up in %v; going on without that", secureLimit)
	}
	r.securing = false
	return true
}

// secure reports whether every payload has packed up.
func (s *Station) secure() bool {
	secured := true
	for _, payload := range s.payloads {
		secured = payload.Secure(&s.tick) && secured
	}
	return secured
}

// stillLifting follows a take-off that was interrupted after the thrust began
// to rise. One from a perch is seen through: with the weight off the claws,
// the wind would roll the vehicle round the rod.
func (s *Station) stillLifting() bool {
	r, c, t := s.run, &s.control, &s.tick
	switch {
	case !c.lifting || !c.launched || r.started:
		return false
	case s.atRod():
		r.liftUntil = t.Now + liftSettle
		t.Pilot.Steer(s.claw.LiftOff(t))
	case t.Now >= r.liftUntil:
		c.lifting = false
	case c.fromPerch:
		t.Pilot.Steer(climb)
	}
	return c.lifting
}

// abandon makes the payloads stop and forget their targets.
func (s *Station) abandon() {
	s.jog = jog{}
	for _, payload := range s.payloads {
		payload.Abandon()
	}
}
