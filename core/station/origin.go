package station

import (
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
)

// followOrigin keeps track of the arming point while the vehicle is disarmed.
func (s *Station) followOrigin() {
	const unheardAfter = 4 * time.Second // pre-flight has failed by then
	const movedM = 0.5
	r, t := s.run, &s.tick
	switch {
	case !s.autopilot().Status.Fresh(t.Now, unheardAfter):
		s.unheard()
	case r == nil:
		s.rest()
	case !r.lastHeard.Present || !s.positionFresh():
	case r.plan.Flies && t.Vehicle().Position.Sub(r.lastHeard.Value).Norm() > movedM:
		s.finish("the arming point was lost")
	default:
		r.lastHeard.Present, s.homeKnown = false, !s.stranded
	}
}

// unheard doubts every remembered place. A silent autopilot may have been flown
// away, or restarted with a new local frame, as by a change of battery.
func (s *Station) unheard() {
	s.homeKnown = false
	if r := s.run; r != nil && !r.lastHeard.Present {
		r.lastHeard = device.Measured(s.tick.Vehicle().Position, s.tick.Now)
	}
	if len(s.library.captured) > 0 {
		clear(s.library.captured)
		s.library.listPoints()
		s.say(device.Warning, "the captured points are forgotten, since the autopilot may have restarted")
	}
}

// rest takes the place of a disarmed vehicle for the next run's origin. Under a perch that is on the ground.
func (s *Station) rest() {
	found := s.claw != nil && s.claw.FindPerch(&s.tick)
	s.stranded = s.perched() && (s.stranded || found)
	here := s.tick.Vehicle().Position
	s.origin, s.homeKnown, s.perchHeight = here, !s.stranded, device.Sample[float64]{}
	switch {
	case !s.perched():
		s.home = here
	case !s.stranded:
		s.origin.Z = s.home.Z
	}
	if s.perched() {
		s.perchHeight = device.Measured(s.origin.Z-here.Z, s.tick.Now)
	}
	if found {
		s.say(device.Warning, "the vehicle is on a perch, and the ground is unknown")
		s.check()
	}
}

// avoidPerch adds the perch on which the run began to what it keeps off, since no route was checked against that.
func (s *Station) avoidPerch() {
	if r := s.run; s.perchHeight.Present {
		top := geom.Down(-s.perchHeight.Value)
		r.targets = append(r.targets, top)
		r.plan.Stands = append([]mission.Stand{mission.PerchStand(top, s.vehicle)}, r.plan.Stands...)
	}
}
