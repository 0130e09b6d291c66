package station

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"falconer/core/device"
	"falconer/core/mission"
	"falconer/core/safety"
	"falconer/core/task"
	"falconer/core/view"
)

// Submit carries out a request, or returns why it is refused. Either way the
// journal says who asked.
func (s *Station) Submit(request view.Request) error {
	now := s.tick.Now
	err := s.operators.Admit(request, now)
	if request.Verb == view.Present || request.Verb == view.Leave {
		return nil
	}
	if err == nil {
		s.check()
		err = safety.Check(request, s.situation())
	}
	asked := strings.TrimSpace(fmt.Sprintf("%s %s", request.Verb, request.Text))
	if request.Verb == view.Mark {
		asked = strings.TrimSuffix("mark: "+request.Text, ": ")
	}
	if err == nil {
		s.journal.add(now, device.Info, request.From.Name, asked)
		err = s.obey(request)
	}
	if err != nil {
		s.journal.add(now, device.Warning, request.From.Name, asked+" refused: "+err.Error())
		return errors.New(view.Plain(err.Error()))
	}
	return nil
}

func (s *Station) situation() safety.Situation {
	c := s.control
	situation := safety.Situation{
		Armed: c.armed, Arming: c.arming, Flying: s.flying(), Perched: s.perched(), TakenOver: c.takenOver,
		PositionFresh: s.positionFresh(), HomeKnown: c.homeKnown, GasLatch: s.gasLatch(), HasJaws: s.parcel != nil,
		Running: s.run != nil, Waiting: s.run == nil || !s.run.started, Question: s.question() != "",
	}
	if s.run != nil {
		situation.Phase = s.run.phase()
	} else if phases := s.library.plan.Phases; len(phases) > 0 {
		situation.Phase = &phases[0]
	}
	if failed := slices.IndexFunc(s.checks, func(check view.Check) bool { return !check.OK }); failed >= 0 {
		situation.Failed = &s.checks[failed]
	}
	return situation
}

// question returns what the phase under way would take the operator's word for.
func (s *Station) question() string {
	if s.run == nil || !s.run.started {
		return ""
	}
	if vouchable, ok := s.run.task.(task.Vouchable); ok {
		return vouchable.Question()
	}
	return ""
}

// obey carries out a request that has passed the safety check.
func (s *Station) obey(request view.Request) error {
	switch request.Verb {
	case view.Arm:
		s.arm()
	case view.Disarm:
		s.order = device.FlightCommand{Order: device.OrderDisarm}
		if s.control.arming {
			s.cancelArming("arming was cancelled")
		}
	case view.Next, view.Auto, view.Confirm:
		s.proceed(request.Verb)
	case view.Hold:
		s.interrupt("asked by " + request.From.Name)
	case view.Land:
		s.divert("landed on request", mission.Land)
	case view.Return:
		s.divert("returned on request", mission.Return, mission.Land)
	case view.Abort:
		s.abort()
	case view.Resume:
		s.resume()
	case view.GasOff:
		s.freeGas() // so that the operator's latch is the one that stands
		s.latchGas("gas-off")
	case view.StopMotors:
		s.stopMotors()
	case view.OpenJaws:
		s.parcel.Unload()
	case view.Select:
		defer s.check()
		return s.library.choose(request.Text)
	case view.Capture:
		defer s.check()
		return s.capture(request.Text)
	}
	return nil
}

func (s *Station) arm() {
	if s.run == nil {
		s.begin(s.library.plan)
	}
	if !s.run.phase().Kind.StartsMotors() {
		return
	}
	if s.gasLatch() == latchedByDisarming {
		s.freeGas()
	}
	s.control.arming, s.run.holding = true, false
	s.request(device.OrderArm, device.ModeComputer)
}

func (s *Station) proceed(verb view.Verb) {
	if s.run == nil {
		s.begin(s.library.plan)
	}
	r := s.run
	r.auto = r.auto || verb == view.Auto
	switch vouchable, _ := r.task.(task.Vouchable); {
	case !r.started:
		r.holding, r.released = false, verb == view.Confirm || r.phase().Text == ""
	case verb == view.Confirm:
		vouchable.Vouch()
	}
}

func (s *Station) abort() {
	s.latchGas("an abort")
	s.divert("aborted")
	switch {
	case s.control.arming:
		s.order = device.FlightCommand{Order: device.OrderDisarm}
		s.cancelArming("arming was cancelled")
	case s.control.armed && !s.flying():
		s.order = device.FlightCommand{Order: device.OrderDisarm}
	}
}

func (s *Station) resume() {
	s.freeGas()
	if c := &s.control; c.takenOver {
		c.takenOver, c.launched = false, s.tick.Readings.Autopilot.Airborne.Value
		s.request(device.OrderEngage, device.ModeComputer)
		s.run.reason = "resumed"
	}
}

// stopMotors stops everything that moves, at once and whatever the state.
func (s *Station) stopMotors() {
	s.latchGas("the motor stop")
	if s.run != nil {
		s.finish("motor stop")
	}
	for _, payload := range s.payloads {
		payload.Abandon()
	}
	s.control = control{armed: s.control.armed, homeKnown: s.control.homeKnown}
	s.order = device.FlightCommand{Order: device.OrderKill}
}

func (s *Station) capture(name string) error {
	if err := s.library.capture(name, s.tick.Vehicle().Position); err != nil {
		return err
	}
	if place := s.tick.Readings.Autopilot.Place; place.Present {
		s.say(device.Info, "%s: latitude_deg = %.7f, longitude_deg = %.7f", name, place.Value.LatitudeDeg, place.Value.LongitudeDeg)
	}
	return nil
}
