package trials

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"falconer/configs"
	"falconer/core/device"
	"falconer/core/mission"
	"falconer/core/profile"
	"falconer/core/station"
	"falconer/core/view"
)

// setup describes a story. Only the mission is needed.
type setup struct {
	mission string // a built-in's name, or a file
	vehicle string // the mission's own by default
	sets    []string
	faults  []string // NAME@SECONDS, from when the run begins
	seed    uint64
}

func (c setup) load(t testing.TB) (*profile.Profile, mission.Mission) {
	t.Helper()
	m, err := configs.LoadMission(c.mission, "")
	if err != nil {
		t.Fatal(err)
	}
	p, err := configs.LoadProfile(configs.Options{Vehicle: cmp.Or(c.vehicle, m.Vehicle), Sets: c.sets})
	if err != nil {
		t.Fatal(err)
	}
	return p, m
}

// onBothAutopilots runs a test once for each firmware, handing it the setting.
func onBothAutopilots(t *testing.T, test func(t *testing.T, sets []string)) {
	for _, name := range []string{"px4", "arducopter"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, []string{"sim.autopilot=" + name})
		})
	}
}

// tap sits between the station and the vehicle, to spoil what passes.
type tap struct {
	station.Devices
	readings *device.Readings // of the last tick
	onRead   func(*device.Readings)
	onWrite  func(*device.Commands)
}

func (p *tap) Read(now time.Duration) *device.Readings {
	readings := *p.Devices.Read(now)
	if p.readings = &readings; p.onRead != nil {
		p.onRead(p.readings)
	}
	return p.readings
}

func (p *tap) Write(now time.Duration, commands device.Commands) {
	if p.onWrite != nil {
		p.onWrite(&commands)
	}
	p.Devices.Write(now, commands)
}

// story is a flight with a test as its operator.
type story struct {
	*flight
	tap
	t testing.TB

	alone    bool   // the operator sends no sign of life
	eachTick func() // runs after every tick
	began    time.Duration
}

var tester = view.Operator{Name: "tester"}

// newStory returns a vehicle that has just been switched on.
func newStory(t testing.TB, c setup) *story {
	t.Helper()
	p, m := c.load(t)
	f, err := newFlight(p, m, cmp.Or(c.seed, 1), c.faults)
	if err != nil {
		t.Fatal(err)
	}
	s := &story{flight: f, t: t, tap: tap{Devices: f.devices}}
	f.devices = &s.tap
	return s
}

// storyWithFault plays the opening, and has the fault strike as it ends. It is
// played twice, the first time to find that moment.
func storyWithFault(t testing.TB, c setup, fault string, opening func(*story)) *story {
	t.Helper()
	rehearsal := newStory(t, c)
	opening(rehearsal)
	c.faults = append(slices.Clone(c.faults), fmt.Sprintf("%s@%.2f", fault, (rehearsal.now-rehearsal.began).Seconds()))
	s := newStory(t, c)
	opening(s)
	return s
}

func (s *story) status() view.Status { return s.station.Status() }

// send runs one tick with a request, and returns any refusal.
func (s *story) send(request view.Request) error {
	_, wasRunning := s.station.Plan()
	err := s.tick(request)
	if _, running := s.station.Plan(); running && !wasRunning {
		s.began = s.now
	}
	if s.eachTick != nil {
		s.eachTick()
	}
	return err
}

// try sends a confirmed verb.
func (s *story) try(verb view.Verb) error {
	return s.send(view.Request{From: tester, Verb: verb, Confirmed: true})
}

// ask sends verbs that must be accepted, one a tick.
func (s *story) ask(verbs ...view.Verb) {
	s.t.Helper()
	for _, verb := range verbs {
		if err := s.try(verb); err != nil {
			s.fail("%s was refused: %v", verb, err)
		}
	}
}

// refused sends a verb whose refusal must contain the reason.
func (s *story) refused(verb view.Verb, reason string) {
	s.t.Helper()
	if err := s.try(verb); err == nil || !strings.Contains(err.Error(), reason) {
		s.fail("%s: got %v, want a refusal with %q", verb, err, reason)
	}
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

// finish answers every gate until the mission ends.
func (s *story) finish() {
	s.t.Helper()
	s.play("a run", func(now view.Status) bool { return now.Running })
	s.play("the end", func(now view.Status) bool { return !now.Running })
}

// endsSafely waits for the run to end with the outcome, and for a safe verdict.
func (s *story) endsSafely(outcome string) {
	s.t.Helper()
	s.until("the end", func(now view.Status) bool { return !now.Running })
	s.wait(time.Second)
	s.expect(s.status().Outcome == outcome, "the outcome %q", outcome)
	s.expect(s.vehicle.World.Verdict().Safe && !s.vehicle.World.Armed(), "a safe verdict with the motors off")
}

// said reports whether the journal has a line with the text.
func (s *story) said(text string) bool {
	return slices.ContainsFunc(s.station.Snapshot().Messages, func(m view.Message) bool { return strings.Contains(m.Text, text) })
}

func (s *story) expect(holds bool, format string, args ...any) {
	s.t.Helper()
	if !holds {
		s.fail("expected "+format, args...)
	}
}

// fail ends the test with the status, the verdict and the last of the journal.
func (s *story) fail(format string, args ...any) {
	s.t.Helper()
	snapshot := s.station.Snapshot()
	var journal strings.Builder
	for _, m := range snapshot.Messages[max(0, len(snapshot.Messages)-12):] {
		fmt.Fprintf(&journal, "\n%7.2f %s: %s", m.TimeS, m.From, m.Text)
	}
	s.t.Fatalf("at %v: %s\n%+v\nverdict: %s%s", s.now, fmt.Sprintf(format, args...), snapshot.Status, s.vehicle.World.Verdict().Reason, &journal)
}
