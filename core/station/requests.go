package station

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"falconer/core/device"
	"falconer/core/mission"
	"falconer/core/safety"
	"falconer/core/view"
)

// Submit carries out a request, or returns why it is refused. Either way the
// journal says who asked.
func (s *Station) Submit(request view.Request) error {
	now := s.tick.Now
	// Lateness comes first, since admitting a request can move command.
	err := safety.Timely(request, now, s.gateAt)
	if err == nil {
		err = s.operators.Admit(request, now)
		for _, news := range s.operators.News() {
			s.say(device.Info, "%s", news)
		}
	}
	if request.Verb == view.Present || request.Verb == view.Leave {
		return nil
	}
	if request.From.WatchOnly {
		return err // it must not be able to push messages out of the journal
	}
	if err == nil {
		err = safety.Check(request, s.situation())
	}
	// The checks are up to a quarter of a second old: too old to start on, but enough to refuse on.
	if err == nil && (request.Verb == view.Arm || request.Verb == view.Engage || s.run == nil && movesOn(request.Verb)) {
		s.check()
		err = safety.Check(request, s.situation())
	}
	asked := describe(request)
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

// describe puts a request into words for the journal.
func describe(request view.Request) string {
	switch by := request.Nudge; request.Verb {
	case view.Mark:
		return strings.TrimSuffix("mark: "+request.Text, ": ")
	case view.Nudge:
		return fmt.Sprintf("nudge %.3g m forward, %.3g m right, %.3g m up, turn %.3g°", by.ForwardM, by.RightM, by.UpM, by.TurnDeg)
	case view.Jog, view.Tune, view.SetParameter:
		return fmt.Sprintf("%s %s %.7g", request.Verb, request.Text, request.Value)
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s", request.Verb, request.Text))
}

func movesOn(verb view.Verb) bool {
	return verb == view.Next || verb == view.Auto || verb == view.Confirm
}

func (s *Station) situation() safety.Situation {
	c := s.control
	situation := safety.Situation{
		Armed: c.armed, Arming: c.arming, Flying: s.flying(), Perched: s.perched(), AtRod: s.atRod(), TakenOver: c.takenOver,
		Stopping: s.stopping(), Closing: s.closing, TouchedDown: s.touchedDown(),
		Parked:        c.parked && !s.positionFresh() && s.linkAlive() && s.autopilot().Pending == device.OrderNone,
		PositionFresh: s.positionFresh(), HomeKnown: s.homeKnown, GasLatch: s.gasLatch(), HasJaws: s.parcel != nil,
		Running: s.run != nil, Waiting: s.run == nil || !s.run.started, Question: s.question() != "",
		Loaded: s.parcel != nil && s.parcel.Gripping(), InContact: s.inContact(), Hover: s.hover(),
		BarToContact: s.alarms.BarToContact(), Recording: s.recording, LogFault: s.log.Fault,
	}
	if phases := s.library.plan.Phases; len(phases) > 0 {
		situation.Phase, situation.OpensWithTakeoff = &phases[0], phases[0].Kind == mission.Takeoff
	}
	if r := s.run; r != nil {
		situation.Phase, situation.Diverted, situation.Piloted = r.phase(), r.diverted != "", r.piloted && r.phase() == nil
		if r.index > 0 {
			situation.Previous = &r.plan.Phases[r.index-1]
		}
	}
	if failed := slices.IndexFunc(s.checks, func(check view.Check) bool { return !check.OK }); failed >= 0 {
		situation.Failed = &s.checks[failed]
	}
	return situation
}

// obey carries out a request that has passed the safety check.
func (s *Station) obey(request view.Request) error {
	switch request.Verb {
	case view.Arm:
		s.arm()
	case view.Disarm:
		s.stop(device.OrderDisarm)
	case view.Next, view.Auto, view.Confirm:
		s.proceed(request.Verb)
	case view.Hold:
		s.interrupt("asked by " + request.From.Name)
	case view.Land:
		s.divert("landed on request", mission.Land)
	case view.Return:
		s.divert("returned on request", mission.Return, mission.Land)
	case view.Abort:
		s.latchGas("an abort")
		s.divert("aborted")
	case view.Resume:
		if s.control.takenOver {
			s.run.offRoute = true // the pilot may have flown anywhere
		}
		s.resume()
	case view.GasOff:
		s.freeGas() // so that the operator's latch is the one that stands
		s.latchGas("gas-off")
	case view.StopMotors:
		s.stopMotors()
	case view.OpenJaws:
		s.parcel.Unload()
	case view.Engage:
		s.engage()
	case view.Nudge:
		s.nudge(request.Nudge)
	case view.Repeat:
		s.repeat()
	case view.Skip:
		s.skip()
	case view.Jog:
		return s.startJog(request.Text, request.Value)
	case view.Tune:
		return s.tune(request.Text, request.Value)
	case view.SetParameter:
		return s.setParameter(request.Text, request.Value)
	case view.RecordStart, view.RecordStop:
		s.recording = request.Verb == view.RecordStart
	case view.Select:
		s.newGate()
		defer s.check()
		return s.library.choose(request.Text)
	case view.Capture:
		defer s.check()
		return s.capture(request.Text)
	}
	return nil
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

// inContact reports whether the vehicle is, or may still be, within reach of something.
func (s *Station) inContact() bool {
	return s.run != nil && s.run.securing || s.control.lifting || s.torch != nil && s.torch.Near()
}
