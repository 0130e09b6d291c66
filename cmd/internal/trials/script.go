package trials

import (
	"cmp"
	"context"
	"fmt"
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

	began     time.Duration
	running   bool
	trouble   string // the first thing that went wrong
	troubleAt time.Duration
	// The mission between its first take-off and its last landing.
	workFrom, workUntil time.Duration
}

// Simulated time.
const (
	readyLimit = 5 * time.Second
	// gateLimit is how long a gate may refuse its answer, or a pilot keep the vehicle.
	gateLimit = 20 * time.Second
	// phaseLimit bounds a phase, beyond the time that it is meant to take.
	phaseLimit = 5 * time.Minute
)

// fly runs the mission to its end, or to a crash.
func (s *script) fly(ctx context.Context, f *flight) {
	const lookEvery = 5 * station.Period
	var phase int
	var since time.Duration
	var refusal error
	for ctx.Err() == nil && !f.vehicle.World.Wrecked() {
		if f.now%lookEvery != 0 {
			_ = f.tick(view.Request{}) // there is no request to refuse
			continue
		}
		status := f.station.Status()
		if status.Running && !s.running {
			s.running, s.began, since = true, f.now-lookEvery, f.now
		}
		if status.PhaseIndex != phase {
			phase, since = status.PhaseIndex, f.now
		}
		s.watch(status, f.now)
		switch stuck := f.now - since; {
		case s.running && !status.Running && !status.Armed:
			return
		case !s.running && stuck > readyLimit, status.Waiting && refusal != nil && stuck > gateLimit:
			s.note(fmt.Sprint(refusal), f.now)
			return
		case stuck > phaseLimit+s.expected(phase), status.TakenOver && f.now-s.troubleAt > gateLimit:
			s.note(status.Phase+" did not finish", f.now)
			return
		}
		request := view.Request{From: view.Operator{Name: "run"}, Verb: s.decide(status, f.now, f.now-since), Confirmed: true}
		if err := f.tick(request); request.Verb != view.Present {
			refusal = err
		}
	}
}

func (s *script) expected(index int) time.Duration {
	const slowestFlight, slowestWalk = 0.1, 0.005 // m/s
	if index >= len(s.plan.Phases) {
		return 0
	}
	phase := s.plan.Phases[index]
	return phase.Duration + time.Duration(phase.Leg/slowestFlight+math.Abs(phase.Distance)/slowestWalk)*time.Second
}

func (s *script) watch(status view.Status, now time.Duration) {
	if status.Holding {
		s.note(status.Detail, now)
	}
	if !status.Running || status.PhaseIndex >= len(s.plan.Phases) {
		return
	}
	if kind := s.plan.Phases[status.PhaseIndex].Kind; kind != mission.Takeoff && kind != mission.Land {
		s.workFrom, s.workUntil = cmp.Or(s.workFrom, now), now
	}
}

func (s *script) note(trouble string, now time.Duration) {
	if s.trouble == "" {
		s.trouble, s.troubleAt = trouble, now
	}
}

func (s *script) decide(status view.Status, now, waited time.Duration) view.Verb {
	// Asking while a check fails would fill the journal; once a second gets the reason.
	unready := !status.Ready && !status.Armed && (status.Next == view.Arm || !status.Running)
	switch {
	case unready && (waited < readyLimit-time.Second || waited%time.Second != 0):
		return view.Present
	case status.TakenOver:
		// The pilot, or the autopilot's own hold, has the vehicle for a while first.
		if away := now - s.troubleAt; away >= 5*time.Second && away%time.Second == 0 {
			return view.Resume
		}
	case status.Holding && status.Flying:
		return view.Return
	case status.Holding && status.Next != "":
		return view.Abort
	case status.Next == view.Next:
		return view.Auto
	case status.Next != "" && (status.Waiting || !s.running):
		return status.Next
	}
	return view.Present
}
