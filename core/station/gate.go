package station

import (
	"falconer/core/device"
	"falconer/core/mission"
	"falconer/core/task"
	"falconer/core/view"
)

func (s *Station) atOperatorGate() bool {
	phase := s.run.phase()
	return phase == nil || phase.Text != "" || phase.Kind.StartsMotors() && !s.control.armed || phase.Kind.NeedsGas() && s.gasLatch() != ""
}

// due reports whether the phase at the gate needs nothing more from an operator.
func (s *Station) due() bool {
	r, phase := s.run, s.run.phase()
	if phase == nil || r.holding {
		return false
	}
	mayTouch := (r.plan.Unattended || s.operators.Attached(s.tick.Now)) && s.alarms.BarToContact() == ""
	return (r.released || r.auto && !s.atOperatorGate()) && (mayTouch || !phase.Kind.Contact())
}

// mayStart reports whether the phase is due and the autopilot would obey it.
func (s *Station) mayStart() bool {
	c := s.control
	if s.run.putOffs > 0 && s.alarms.Lasts(s.run.putOffBy) {
		return false
	}
	obeyed := s.obeyed() && s.autopilot().Pending != device.OrderEngage && s.order.Order == device.OrderNone
	return s.due() && (!c.armed || c.parked || c.engaged && obeyed)
}

func (s *Station) repeat() {
	r := s.run
	r.index--
	r.auto, r.released, r.holding = false, false, false
	r.offRoute = r.offRoute || r.phase().Kind != mission.Wait // the leg was checked from its own start
	s.newGate()
}

func (s *Station) skip() {
	r := s.run
	if r.phase().Kind.Contact() {
		s.pause("skipping") // the next phase expects to find the vehicle clear of this one's target
	}
	r.auto, r.released = false, false
	s.complete()
	r.offRoute = true
}

// newGate notes that next, confirm and their like have just come to mean something else.
func (s *Station) newGate() { s.gateAt = s.tick.Now }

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
