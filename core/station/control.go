package station

import (
	"fmt"
	"time"

	"falconer/core/device"
	"falconer/core/flight"
	"falconer/core/geom"
	"falconer/core/safety"
)

// control is who has the vehicle. Disarming clears it.
type control struct {
	armed     bool
	arming    bool
	stopping  device.Order // a disarm or motor stop whose answer is awaited
	engaged   bool         // the station steers
	launched  bool         // it takes the vehicle to be in the air
	lifting   bool         // it has ordered a take-off, and the vehicle is not yet clear
	fromPerch bool         // that take-off began on a perch

	takenOver bool
	// parked is a take-over by the autopilot's hold, at the station's own request.
	parked bool
	mode   device.Mode // what the station has asked for
	// A vehicle that is given up is lifted off its perch until the first time, and braked until the second.
	liftUntil, brakeUntil time.Duration
	callingOff            bool // the last request was to leave the station's own landing
	parking               bool // the autopilot's hold is to be asked for after the lift
}

// request orders a mode, and with that takes the vehicle.
func (s *Station) request(order device.Order, mode device.Mode) {
	c := &s.control
	if c.takenOver {
		c.launched = s.aloft()
	}
	s.order = device.FlightCommand{Order: order}
	c.mode, c.engaged, c.takenOver = mode, true, false
	c.parked, c.parking, c.callingOff = false, false, false
}

func (s *Station) autopilot() *device.Autopilot { return &s.tick.Readings.Autopilot }

// obeyed reports whether the autopilot is in the mode that follows setpoints.
func (s *Station) obeyed() bool { return s.autopilot().Status.Value.Mode == device.ModeComputer }

// supervise follows the autopilot: arming, take-overs and failing telemetry.
func (s *Station) supervise(jump geom.Vec3) {
	c, autopilot := &s.control, s.autopilot()
	s.followArming()
	if jump != (geom.Vec3{}) {
		s.jumped(jump)
	}
	if !c.armed && !c.arming && autopilot.Motion.Present {
		s.followOrigin()
	}
	status := autopilot.Status.Value
	if c.parked && status.Mode != device.ModeHold && autopilot.Pending != device.OrderHold {
		c.parked = false
		s.pause(s.run.reason) // a landing that was asked for is off
	}
	if !c.armed || !c.engaged {
		return
	}
	if c.lifting && !s.run.started {
		c.launched = autopilot.Airborne.Value // the take-off was called off, perhaps too late
	}
	// While a mode is being asked for, the driver fails the order if anyone else picks one.
	switching := autopilot.Pending == device.OrderEngage || autopilot.Pending == device.OrderLand
	switch {
	case autopilot.Failed == device.OrderLand && status.Mode == device.ModeComputer:
		c.mode = device.ModeComputer
		s.meet(safety.FailedPhase, "the autopilot refused to land")
	case autopilot.Failed == device.OrderEngage:
		s.meet(safety.TakeOver, "the autopilot did not hand over, and is in "+status.ModeName)
	case status.Mode != c.mode && !switching && !s.touchedDown():
		s.meet(safety.TakeOver, "the pilot or a failsafe switched to "+status.ModeName)
	case s.positionFresh() || !c.launched:
	case !s.linkAlive() && (c.mode != device.ModeLand || switching):
		s.meet(safety.LostLink, "the autopilot's telemetry has stopped")
	case c.mode != device.ModeLand:
		s.meet(safety.StaleNavigation, "the autopilot's position is stale, or its attitude or acceleration")
	}
}

func (s *Station) positionFresh() bool {
	return s.autopilot().StateAge(s.tick.Now) <= flight.StaleAfter
}

func (s *Station) linkAlive() bool {
	return s.autopilot().Attitude.Fresh(s.tick.Now, flight.StaleAfter/2)
}

// yield gives the vehicle up. Nothing more is sent to the autopilot until the
// operator confirms resume.
func (s *Station) yield(reason string) {
	c := &s.control
	c.engaged, c.launched, c.lifting, c.takenOver = false, false, false, true
	s.order = device.FlightCommand{Order: device.OrderCancel}
	s.latchGas(latchedByTakeOver)
	s.abandon()
	s.pause(reason)
}

// resume takes the vehicle back or, when the station has it, frees the gas.
func (s *Station) resume() {
	s.newGate()
	if !s.control.takenOver {
		s.freeGas()
		return
	}
	if s.gasLatch() == latchedByTakeOver {
		s.freeGas()
	}
	s.request(device.OrderEngage, device.ModeComputer)
	s.run.reason = "resumed"
	// A vehicle found hovering with its claws at the rod must not be held there. One that
	// seems not to have left is watched too: after a lost link "landed" may be old news.
	if c := &s.control; s.atRod() || !c.launched {
		c.lifting, c.fromPerch = true, s.atRod()
	}
}

// jumped holds where the vehicle now seems to be, and moves every remembered
// place with the estimate, since the world itself has not moved.
func (s *Station) jumped(jump geom.Vec3) {
	for name, position := range s.library.captured {
		s.library.captured[name] = position.Add(jump)
	}
	s.origin, s.home = s.origin.Add(jump), s.home.Add(jump)
	s.tick.Pilot.Reset()
	for _, payload := range s.payloads {
		payload.Shift(jump)
	}
	if s.control.launched {
		s.meet(safety.EstimatorJump, fmt.Sprintf("the position estimate jumped %.1f m", jump.Norm()))
	}
}

func (s *Station) perched() bool { return s.claw != nil && s.claw.Perched() }

func (s *Station) atRod() bool { return s.claw != nil && s.claw.AtRod() }

// aloft judges a vehicle that someone else has flown. "Landed" alone is not believed.
func (s *Station) aloft() bool {
	const groundWithinM = 0.5
	high := s.homeKnown && !s.perched() && s.origin.Z-s.tick.Vehicle().Position.Z > groundWithinM
	return high || s.autopilot().Airborne.Value
}

func (s *Station) flying() bool {
	c := s.control
	return c.armed && (c.launched || c.takenOver && s.aloft())
}
