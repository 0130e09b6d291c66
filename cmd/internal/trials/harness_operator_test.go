package trials

import (
	"strings"
	"time"

	"falconer/core/mission"
	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/core/view"
)

// What a story's operator does and waits for.

func ready(now view.Status) bool { return now.Ready }

func holding(now view.Status) bool { return now.Holding }

func ended(now view.Status) bool { return !now.Running }

// send runs one tick with a request, and returns any refusal.
func (s *story) send(request view.Request) error {
	err := s.tick(request)
	if s.eachTick != nil {
		s.eachTick()
	}
	return err
}

// try sends a confirmed verb.
func (s *story) try(verb view.Verb) error {
	return s.send(view.Request{From: tester, Verb: verb, Confirmed: true})
}

// submit sends a confirmed request whose refusal must contain the reason. With no reason it must be accepted.
func (s *story) submit(request view.Request, reason string) {
	s.t.Helper()
	request.From, request.Confirmed = tester, true
	if err := s.send(request); (err == nil) != (reason == "") || err != nil && !strings.Contains(err.Error(), reason) {
		s.fail("%+v: got %v, want %q", request, err, reason)
	}
}

// ask sends verbs that must be accepted, one a tick.
func (s *story) ask(verbs ...view.Verb) {
	s.t.Helper()
	for _, verb := range verbs {
		s.submit(view.Request{Verb: verb}, "")
	}
}

// refused sends a verb whose refusal must contain the reason.
func (s *story) refused(verb view.Verb, reason string) {
	s.t.Helper()
	s.submit(view.Request{Verb: verb}, reason)
}

// strike has a fault begin on the next tick.
func (s *story) strike(fault string) {
	s.t.Helper()
	if _, err := s.vehicle.World.Strike(fault); err != nil {
		s.t.Fatal(err)
	}
}

// restart puts a new station on the same vehicle.
func (s *story) restart(c setup) {
	s.t.Helper()
	p, m := c.load(s.t)
	fresh, err := station.New(p, []mission.Mission{m}, m.Name)
	testkit.Check(s.t, err)
	s.station = fresh
}

func (s *story) step() {
	var request view.Request
	if !s.alone && s.now%time.Second == 0 {
		request = view.Request{From: tester, Verb: view.Present}
	}
	_ = s.send(request) // being present is never refused
}

func (s *story) wait(span time.Duration) {
	for end := s.now + span; s.now < end; {
		s.step()
	}
}

// until waits for a condition, for five minutes at most.
func (s *story) until(what string, done func(view.Status) bool) {
	s.t.Helper()
	for end := s.now + 5*time.Minute; !done(s.status()); s.step() {
		if s.now > end || s.vehicle.World.Wrecked() {
			s.fail("never reached: %s", what)
		}
	}
}

func (s *story) untilArmed() {
	s.t.Helper()
	s.until("readiness", ready)
	s.ask(view.Arm)
	s.until("armed", func(now view.Status) bool { return now.Armed })
}

func (s *story) untilTakenOver() {
	s.t.Helper()
	s.until("a take-over", func(now view.Status) bool { return now.TakenOver })
}

// play answers every gate, in one run, until the condition holds.
func (s *story) play(what string, done func(view.Status) bool) {
	s.t.Helper()
	for begun := s.status().Running; ; begun = true {
		s.until(what, func(now view.Status) bool {
			return done(now) || now.Holding || begun && !now.Running || now.Next != "" && (now.Waiting || now.Ready)
		})
		now := s.status()
		if done(now) {
			return
		}
		s.expect(!now.Holding && now.Running == begun, "to reach: %s", what)
		s.ask(now.Next)
	}
}

// flyTo steps through the mission until it waits at a phase's gate.
func (s *story) flyTo(phase string) {
	s.t.Helper()
	s.play("the gate of "+phase, func(now view.Status) bool { return now.Phase == phase && now.Waiting })
}

// flyUntil steps through the mission until a phase shows a detail.
func (s *story) flyUntil(detail string) {
	s.t.Helper()
	s.play(detail, func(now view.Status) bool { return now.Detail == detail })
}

// getUnderWay flies a parcel mission as far as cruising toward the parcel.
func (s *story) getUnderWay() {
	s.flyTo("approach")
	s.ask(view.Auto)
	s.wait(3 * time.Second)
}

func (s *story) flyUntilGas() {
	s.play("the gas", func(view.Status) bool { return s.commands.Torch.Valve })
}

// finish answers every gate until the mission ends.
func (s *story) finish() {
	s.t.Helper()
	s.play("a run", func(now view.Status) bool { return now.Running })
	s.play("the end", ended)
}

// endsSafely waits for the run to end with the outcome, and for a safe verdict.
func (s *story) endsSafely(outcome string) {
	s.t.Helper()
	s.until("the end", ended)
	s.wait(time.Second)
	s.expect(s.status().Outcome == outcome, "the outcome %q", outcome)
	s.expect(s.verdict().Safe && !s.vehicle.World.Armed(), "a safe verdict with the motors off")
}
