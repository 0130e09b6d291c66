package trials

import (
	"cmp"
	"context"
	"math"
	"time"

	"falconer/core/mission"
	"falconer/core/station"
	"falconer/core/view"
)

// script is the operator of a trial. It answers every gate at once. When the
// station stops for a fault it does not try again, but brings the vehicle home.
type script struct {
	plan mission.Plan

	began   time.Duration
	running bool
	trouble string        // the first thing that went wrong
	heldAt  time.Duration // when the station last had the vehicle
	// The mission between its first take-off and its last landing.
	workFrom, workUntil time.Duration

	phase   int
	waiting bool          // at its gate
	since   time.Duration // when either last changed
	armings int           // asked for in this phase
}

// mostArmings is how often the script tries to arm in one phase.
const mostArmings = 3

// Simulated time.
const (
	lookEvery  = 5 * station.Period
	readyLimit = 5 * time.Second
	// pilotTime is how long the pilot, or the autopilot's own hold, is left the vehicle.
	pilotTime = 5 * time.Second
	// gateLimit is how long a gate may stay shut, or the vehicle be out of the station's hands.
	gateLimit = 20 * time.Second
	// phaseLimit bounds a phase, beyond the time that it is meant to take.
	phaseLimit = 5 * time.Minute
)

// fly runs the mission to its end, or to a crash.
func (s *script) fly(ctx context.Context, f *flight) {
	for ctx.Err() == nil && !f.vehicle.World.Wrecked() {
		if f.now%lookEvery != 0 {
			f.idle(station.Period)
			continue
		}
		status := f.station.Status()
		s.follow(status, f.now)
		if f.vehicle.Disturbance().OperatorLost {
			s.since = f.now // the station is on its own, and has its own limits
		} else if status.Next == view.Arm {
			s.armings++
		}
		if s.over(status, f.now) {
			return
		}
		// What is refused is asked again, until one of the limits.
		_ = f.tick(view.Request{From: view.Operator{Name: "run"}, Verb: s.decide(status, f.now), Confirmed: true})
	}
}

// over reports whether the run has ended, or has passed a limit and is given up.
func (s *script) over(status view.Status, now time.Duration) bool {
	switch stuck := now - s.since; {
	case s.running && !status.Running && !status.Armed:
	case s.armings > mostArmings:
		s.note("the autopilot did not arm")
	case !s.running && stuck > readyLimit, status.Waiting && stuck > gateLimit:
		s.note(status.Prompt)
	case stuck > phaseLimit+s.expected(s.phase), now-s.heldAt > gateLimit:
		s.note(status.Phase + " did not finish")
	default:
		return false
	}
	return true
}

// expected is the longest that a phase is meant to take.
func (s *script) expected(index int) time.Duration {
	const slowestFlight, slowestWalk = 0.1, 0.005 // m/s
	if index >= len(s.plan.Phases) {
		return 0
	}
	phase := s.plan.Phases[index]
	return phase.Duration + time.Duration(phase.Leg/slowestFlight+math.Abs(phase.Distance)/slowestWalk)*time.Second
}

// follow keeps up with the run's progress and its troubles.
func (s *script) follow(status view.Status, now time.Duration) {
	if status.Running && !s.running {
		s.running, s.began, s.since = true, now-lookEvery, now
	}
	if status.PhaseIndex != s.phase {
		s.phase, s.armings, s.since = status.PhaseIndex, 0, now
	}
	if status.Waiting != s.waiting {
		s.waiting, s.since = status.Waiting, now
	}
	if status.Holding {
		s.note(status.Detail)
	}
	if status.Next == view.Disarm {
		s.note(status.Prompt)
	}
	if !status.TakenOver {
		s.heldAt = now
	}
	if !status.Running || status.PhaseIndex >= len(s.plan.Phases) {
		return
	}
	if kind := s.plan.Phases[status.PhaseIndex].Kind; kind != mission.Takeoff && kind != mission.Land {
		s.workFrom, s.workUntil = cmp.Or(s.workFrom, now), now
	}
}

func (s *script) note(trouble string) { s.trouble = cmp.Or(s.trouble, trouble) }

func (s *script) decide(status view.Status, now time.Duration) view.Verb {
	switch {
	case status.TakenOver && now-s.heldAt < pilotTime:
	case status.Holding && !status.TakenOver && status.Flying && status.Next != "":
		return view.Return
	case status.Holding && !status.TakenOver && !status.Flying && status.Phase != "":
		return view.Abort
	case status.Next == view.Next:
		return view.Auto
	case status.Next != "" && (status.Waiting || status.TakenOver || !s.running):
		return status.Next
	}
	return view.Present
}
