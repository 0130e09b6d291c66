package station

import (
	"falconer/core/device"
	"falconer/core/mission"
	"falconer/core/safety"
)

// meet looks a cause up in the safety table, and does what that says. Every
// automatic reaction to trouble goes through here.
func (s *Station) meet(cause safety.Cause, text string) {
	action, due := s.alarms.Meet(cause, s.state(), text, s.tick.Now)
	if due {
		s.tick.Say(device.Alarm, s.carryOut(action, cause, text)+text)
	}
}

// meetAny is meet for a text that is empty while the cause is absent.
func (s *Station) meetAny(cause safety.Cause, text string) {
	if text != "" {
		s.meet(cause, text)
	}
}

// state returns the safety table's column.
func (s *Station) state() safety.State {
	switch {
	case s.claw != nil && s.claw.Unloading(), s.perched() && s.control.lifting:
		return safety.HalfPerched
	case s.perched():
		return safety.Perched
	case s.torch != nil && s.torch.Burner().Hot():
		return safety.Lit
	case s.shared():
		return safety.Shared
	case s.parcel != nil && s.parcel.Loaded():
		return safety.Loaded
	}
	return safety.Free
}

// shared reports whether the jaws grip a parcel that the carrier may still hold.
func (s *Station) shared() bool { return s.parcel != nil && s.parcel.Shared() }

// carryOut returns the words that put what it did before the reason.
func (s *Station) carryOut(action safety.Action, cause safety.Cause, reason string) string {
	switch action {
	case safety.CloseGas:
		s.closeGas()
		return ""
	case safety.PutOff:
		return s.putOffLanding(cause, reason)
	case safety.Hold:
		if s.control.takenOver || s.landing() || s.homeward() && !safety.Table()[cause].StopsReturn {
			return ""
		}
		s.pause(reason)
	case safety.Return:
		return s.comeHome(reason)
	case safety.Park, safety.LiftPark:
		s.park(reason, s.liftTime(action))
	case safety.Brake, safety.LiftBrake:
		s.part(reason, s.liftTime(action))
	case safety.Yield:
		s.yield(reason)
	default:
		return ""
	}
	return "holding: "
}

// homeward reports whether the vehicle is returning or landing, or is about to.
func (s *Station) homeward() bool {
	r, phase := s.run, s.run.phase()
	return phase != nil && (phase.Kind == mission.Return || phase.Kind == mission.Land) && (r.started || r.auto || r.released)
}

func (s *Station) comeHome(reason string) string {
	switch {
	case !s.tick.Flying || s.closing:
		return ""
	case s.homeward():
		s.run.auto = true
		s.run.endAtLanding(reason)
		return ""
	case s.homeKnown:
		s.divert(reason, mission.Return, mission.Land)
		return "returning: "
	}
	s.divert(reason, mission.Land)
	return "landing: "
}

// clearAlarms ends those that have nothing left to wait for.
func (s *Station) clearAlarms() {
	s.alarms.Clear(safety.ByItself)
	if !s.control.takenOver {
		s.alarms.Clear(safety.OnResume)
	}
	if s.operators.Attached(s.tick.Now) {
		s.alarms.Clear(safety.OnOperator)
	}
}
