package station

import (
	"time"

	"falconer/core/device"
	"falconer/core/mission"
	"falconer/core/safety"
	"falconer/core/view"
)

// checkEvery spaces the pre-flight checks, which lay the whole mission out.
const checkEvery = 250 * time.Millisecond

// leavePerch stands in for every mission, since they are all laid out from the ground.
var leavePerch = mission.Plan{
	Name: "leave the perch", Flies: true,
	Phases: []mission.Phase{{Kind: mission.Unperch, Name: "unperch"}, {Kind: mission.Land, Name: "land"}},
}

// check runs the pre-flight checks for the motor start or bench run that comes next.
func (s *Station) check() {
	t := &s.tick
	s.checkedAt = t.Now
	if s.run == nil {
		s.layOut()
	}
	phases, flies := s.ahead()
	checks := safety.Preflight(t.Now, t.Readings, s.vehicle, flies)
	for _, payload := range s.payloads {
		checks = append(checks, payload.Check(t, phases)...)
	}
	checks = append(checks, s.library.check(), s.checkLog())
	for i := range checks {
		if checks[i].OK {
			checks[i].Fix = ""
		}
	}
	s.checks = checks
}

// layOut plans the selected mission from where the vehicle is.
func (s *Station) layOut() {
	switch {
	case s.stranded:
		s.library.plan, s.library.refusal = leavePerch, ""
	case s.claw != nil:
		s.library.survey(&s.tick, s.claw.Mode())
	default:
		s.library.survey(&s.tick, device.ClawsUnknown)
	}
}

// ahead returns the phases still to come, and whether their mission flies.
func (s *Station) ahead() (phases []mission.Phase, flies bool) {
	switch {
	case s.run == nil:
		return s.library.plan.Phases, !onBench(s.library.plan)
	case s.run.piloted:
		return s.library.plan.Phases, true
	}
	return s.run.remaining(), s.run.plan.Flies
}

func (s *Station) checkLog() view.Check {
	if s.log.Fault != "" {
		return view.Check{Name: "log", Detail: view.Plain(s.log.Fault), Fix: "free some space in the state folder, or make it writable"}
	}
	return view.Check{Name: "log", OK: true, Detail: "ready"}
}
