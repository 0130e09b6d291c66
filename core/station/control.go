package station

import (
	"fmt"
	"time"

	"falconer/core/device"
	"falconer/core/flight"
	"falconer/core/geom"
	"falconer/core/mission"
)

// control is who has the vehicle.
type control struct {
	armed     bool
	arming    bool
	engaged   bool // the station steers
	launched  bool // it has asked the vehicle to leave the ground, and has not seen it disarm
	takenOver bool
	// mode is what the station has asked for. Until the autopilot shows it, the
	// mode that it came from is no sign of a take-over.
	mode, leaving device.Mode
	settled       bool
	homeKnown     bool
	brakeUntil    time.Duration // zero velocity is sent until then, although not engaged
}

// request orders a mode.
func (s *Station) request(order device.Order, mode device.Mode) {
	c := &s.control
	s.order = device.FlightCommand{Order: order}
	c.mode, c.leaving, c.settled, c.engaged = mode, s.tick.Readings.Autopilot.Status.Value.Mode, false, true
}

// supervise follows the autopilot: arming, take-overs and failing telemetry.
func (s *Station) supervise(jump geom.Vec3) {
	t, c := &s.tick, &s.control
	autopilot := &t.Readings.Autopilot
	status, wasArmed := autopilot.Status.Value, c.armed
	c.armed = status.Armed
	switch {
	case c.armed && !wasArmed:
		s.armed()
	case !c.armed && wasArmed:
		s.disarmed()
	case c.arming && autopilot.Failed != device.OrderNone:
		s.cancelArming("the autopilot refused to arm")
	}
	if s.run == nil && !c.armed && autopilot.Motion.Present {
		s.origin, c.homeKnown = t.Vehicle().Position, true
	}
	if jump != (geom.Vec3{}) {
		s.jumped(jump)
	}
	if !c.armed || !c.engaged {
		return
	}
	c.settled = c.settled || status.Mode == c.mode
	switch {
	case status.Mode != c.mode && (c.settled || status.Mode != c.leaving):
		s.yield(fmt.Sprintf("the pilot or a failsafe switched to %s", status.ModeName))
	case autopilot.Failed == device.OrderLand:
		s.request(device.OrderEngage, device.ModeComputer)
		s.interrupt("the autopilot refused to land")
	case autopilot.Failed == device.OrderEngage:
		s.yield("the autopilot refused to hand over")
	case !s.positionFresh() && c.launched && c.mode != device.ModeLand:
		s.blinded()
	}
}

func (s *Station) positionFresh() bool {
	t := &s.tick
	return t.Readings.Autopilot.Motion.Fresh(t.Now, flight.StaleAfter) && t.Readings.Autopilot.Attitude.Fresh(t.Now, flight.StaleAfter)
}

func (s *Station) armed() {
	c := &s.control
	if c.arming {
		c.arming = false
		s.say(device.Info, "armed")
		return
	}
	if s.run == nil {
		s.begin(mission.Plan{Name: "manual", Flies: true, ReturnHeight: s.library.plan.ReturnHeight})
		s.run.diverted = "flown by the pilot"
	}
	s.yield("the vehicle was armed from elsewhere")
}

func (s *Station) disarmed() {
	c := &s.control
	flew, takenOver := c.launched, c.takenOver
	*c = control{homeKnown: c.homeKnown}
	s.say(device.Info, "disarmed")
	s.latchGas(latchedByDisarming)
	if s.run == nil {
		return
	}
	phase := s.run.phase()
	switch {
	case takenOver:
		s.finish("taken over")
	case phase != nil && phase.Kind == mission.Land && flew:
		s.complete()
	case phase != nil && phase.Kind == mission.Perch && s.perched():
		s.complete()
	case flew && !s.perched():
		s.finish("the motors stopped in flight")
	case s.run.index == 0 || phase == nil:
		s.finish("disarmed before take-off")
	default:
		s.run.stop()
	}
}

func (s *Station) cancelArming(reason string) {
	s.control.arming, s.control.engaged = false, false
	s.say(device.Warning, "%s", reason)
	if s.run != nil && s.run.index == 0 {
		s.finish(reason)
	}
}

// yield gives the vehicle up. Nothing more is sent to the autopilot until the
// operator confirms resume.
func (s *Station) yield(reason string) {
	c := &s.control
	c.engaged, c.launched, c.takenOver = false, false, true
	s.order = device.FlightCommand{Order: device.OrderCancel}
	s.latchGas("a take-over")
	for _, payload := range s.payloads {
		payload.Abandon()
	}
	s.interrupt(reason)
}

// blinded stops the vehicle when its telemetry is too old to steer by. Silence
// would not: both autopilots fly on at the last velocity.
func (s *Station) blinded() {
	const brakeFor = time.Second
	t := &s.tick
	// With the whole link down, a mode request could arrive late and override a failsafe.
	linkAlive := t.Readings.Autopilot.Attitude.Fresh(t.Now, flight.StaleAfter/2)
	s.yield("the autopilot's position is stale")
	s.control.brakeUntil = t.Now + brakeFor
	if linkAlive {
		s.order.Order = device.OrderHold
	}
}

// jumped holds where the vehicle now seems to be, and moves every remembered
// place with the estimate, since the world itself has not moved.
func (s *Station) jumped(jump geom.Vec3) {
	for name, position := range s.library.captured {
		s.library.captured[name] = position.Add(jump)
	}
	if s.run == nil {
		return
	}
	s.origin = s.origin.Add(jump)
	s.tick.Pilot.Reset()
	if s.control.launched && s.control.mode != device.ModeLand {
		for _, payload := range s.payloads {
			payload.Shift(jump)
		}
		s.interrupt(fmt.Sprintf("the position estimate jumped %.1f m", jump.Norm()))
	}
}

// Shutdown hands a flying vehicle to the autopilot's own hold, and disarms one
// on the ground. Keep ticking until [Station.Released].
func (s *Station) Shutdown() {
	c := s.control
	s.latchGas("shutdown")
	if !c.engaged || c.mode == device.ModeLand {
		return
	}
	s.yield("the station is shutting down")
	s.order.Order = device.OrderDisarm
	if c.launched {
		s.order.Order, s.control.brakeUntil = device.OrderHold, s.tick.Now+time.Second
	}
}

// Released reports whether the autopilot has answered every order.
func (s *Station) Released() bool {
	return s.order.Order == device.OrderNone && s.tick.Commands.Flight.Order == device.OrderNone &&
		s.tick.Readings.Autopilot.Pending == device.OrderNone
}

const latchedByDisarming = "disarming"

func (s *Station) latchGas(reason string) {
	if s.torch != nil {
		s.torch.Burner().Lock(reason)
	}
}

func (s *Station) gasLatch() string {
	if s.torch == nil {
		return ""
	}
	return s.torch.Burner().Latch
}

func (s *Station) freeGas() {
	if s.torch != nil {
		s.torch.Burner().Latch = ""
	}
}

func (s *Station) perched() bool { return s.claw != nil && s.claw.Perched() }

// flying is the cautious view: the station's own, or else the autopilot's.
func (s *Station) flying() bool {
	return s.control.armed && (s.control.launched || s.tick.Readings.Autopilot.Airborne.Value && !s.control.engaged)
}
