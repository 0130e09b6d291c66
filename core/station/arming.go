package station

import (
	"cmp"

	"falconer/core/device"
	"falconer/core/mission"
	"falconer/core/view"
)

const outcomeMotorStop = "motor stop"

func (s *Station) arm() {
	if s.run == nil || s.gasLatch() == latchedByDisarming {
		s.freeGas()
	}
	if s.run == nil {
		s.begin(s.library.plan)
	}
	if !s.run.phase().Kind.StartsMotors() {
		return
	}
	s.control.arming, s.run.holding = true, false
	s.request(device.OrderArm, device.ModeComputer)
}

// stop orders a disarm or a motor stop. The run stands still until the answer,
// and the station keeps what control it has, in case the motors run on.
func (s *Station) stop(order device.Order) {
	s.order = device.FlightCommand{Order: order}
	if c := &s.control; c.armed || c.arming {
		c.stopping = order
	}
}

// stopping reports whether the motors have been told to stop, by anyone here.
func (s *Station) stopping() bool {
	return s.control.stopping != device.OrderNone || s.order.Order == device.OrderKill || s.autopilot().Pending == device.OrderKill
}

// stopMotors stops everything that moves, at once and whatever the state.
func (s *Station) stopMotors() {
	s.latchGas("the motor stop")
	switch c := s.control; {
	case s.run == nil:
		s.abandon()
	case !c.armed && !c.arming:
		s.finish(outcomeMotorStop)
	case !s.landing():
		s.pause("stopping the motors")
	}
	s.stop(device.OrderKill)
}

// followArming keeps the run in step with the autopilot's armed flag.
func (s *Station) followArming() {
	c, autopilot := &s.control, s.autopilot()
	wasArmed, answered := c.armed, c.stopping != device.OrderNone && autopilot.Pending == device.OrderNone
	c.armed = autopilot.Status.Value.Armed
	if c.armed != wasArmed {
		s.newGate()
	}
	switch {
	case c.armed && !wasArmed:
		s.armed()
	case !c.armed && (wasArmed || answered):
		s.disarmed()
	case answered:
		s.stopFailed()
	case c.arming && autopilot.Failed != device.OrderNone:
		s.armingFailed()
	}
}

func (s *Station) armed() {
	const returnHeightM = 3 // when the selected mission names none
	if s.control.arming {
		s.control.arming = false
		s.say(device.Info, "armed")
		return
	}
	if s.run != nil && !s.run.plan.Flies && s.homeKnown {
		s.rest() // a bench mission has moved the vehicle since it began
	}
	if s.run == nil {
		s.begin(mission.Plan{Name: view.MissionManual, Flies: true, ReturnHeight: s.library.plan.ReturnHeight})
		s.run.piloted = true
	}
	s.yield("the vehicle was armed from elsewhere")
	s.say(device.Warning, "%s", s.run.reason)
	// What was left of a mission was laid out for a vehicle at rest.
	s.run.plan.ReturnHeight = cmp.Or(s.run.plan.ReturnHeight, returnHeightM)
	s.run.replan("armed from elsewhere")
}

func (s *Station) disarmed() {
	was, landed := s.control, s.landing()
	s.control = control{}
	s.say(device.Info, "disarmed")
	s.latchGas(latchedByDisarming)
	r := s.run           // there is always one while the motors run
	r.watch.battery = "" // the next flight's is checked afresh
	switch phase := r.phase(); {
	case was.stopping == device.OrderKill:
		s.finish(outcomeMotorStop)
	case was.takenOver:
		s.finish("taken over")
	case was.launched && !landed && !s.perched():
		s.finish("the autopilot stopped the motors")
	case phase == nil:
		s.finish(r.diverted)
	case phase.Kind == mission.Land && landed, phase.Kind == mission.Perch && s.perched():
		s.complete()
	case phase.Kind.StartsMotors() && r.index > 0:
		r.stop()
	case !phase.Kind.StartsMotors(): // a pilot set it down, and it was resumed there
		s.finish("taken over")
	default:
		s.finish("disarmed before take-off")
	}
}

func (s *Station) stopFailed() {
	const reason = "the motors are still running"
	s.control.stopping = device.OrderNone
	s.say(device.Alarm, reason)
	s.run.reason = reason
}

func (s *Station) armingFailed() {
	const reason = "the autopilot did not arm"
	s.control = control{}
	if s.run.index == 0 {
		s.finish(reason)
		return
	}
	s.say(device.Warning, reason)
}
