package host

import (
	"time"

	"falconer/core/mission"
	"falconer/drivers/sim"
)

const (
	// judgingPeriod spaces the looks at a run whose motors are off, since a verdict is costly.
	judgingPeriod = 500 * time.Millisecond
	// settlingTime is how long work on the ground must stay done. A walk is near its mark before it stops.
	settlingTime = 3 * time.Second
)

// theatre is the part of [sim.World] that a stagehand uses.
type theatre interface {
	Stage(mission.Plan)
	Armed() bool
	Wrecked() bool
	Verdict() sim.Verdict
}

// stagehand sets a fresh scene for each run, and gives its verdict. With no station
// to ask, it takes a run to begin at an arming that the last one cannot account for.
type stagehand struct {
	world  theatre
	plan   mission.Plan
	judged func(sim.Verdict)

	armed        bool
	startsDue    int // armings that the present run has still to make
	flown, ended bool
	lookedAt     time.Duration
	undoneAt     time.Duration // of the latest look that found something left to do
}

func (s *stagehand) stage() {
	s.world.Stage(s.plan)
	s.flown, s.ended = false, false
}

func (s *stagehand) tend(now time.Duration) {
	wasArmed := s.armed
	s.armed = s.world.Armed()
	switch {
	case s.armed && !wasArmed:
		s.countArming()
	case !s.ended && now-s.lookedAt >= judgingPeriod:
		s.look(now)
	}
}

// look gives the verdict once the run has done all, or can do no more.
func (s *stagehand) look(now time.Duration) {
	s.lookedAt = now
	down := !s.armed && s.startsDue == 0 && (s.flown || !s.plan.Flies)
	if !down || !s.world.Verdict().Done {
		s.undoneAt = now
	}
	last := s.plan.Phases[len(s.plan.Phases)-1].Kind
	endsWithFlight := last == mission.Land || last == mission.Perch
	if s.world.Wrecked() || down && endsWithFlight || now-s.undoneAt >= settlingTime {
		s.announce()
	}
}

func (s *stagehand) countArming() {
	if s.startsDue == 0 {
		s.endRun()
		s.stage()
		for _, phase := range s.plan.Phases {
			if phase.Kind.StartsMotors() {
				s.startsDue++
			}
		}
	}
	s.startsDue, s.flown = max(0, s.startsDue-1), true
}

// endRun gives the verdict of a flight that was left unfinished.
func (s *stagehand) endRun() {
	if s.flown && !s.ended {
		s.announce()
	}
}

func (s *stagehand) announce() {
	s.ended = true
	s.judged(s.world.Verdict())
}
