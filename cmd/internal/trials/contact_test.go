package trials

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/view"
)

// watchInvariants checks on every tick what must hold whatever is asked.
func (s *story) watchInvariants() {
	var takenOverAt time.Duration
	s.eachTick = func() {
		now, sent := s.status(), s.commands.Flight
		s.expect(now.Running || !now.Armed, "a run whenever the motors turn")
		s.expect(!now.Waiting || !now.Holding, "waiting and holding to exclude each other")
		s.expect(!now.TakenOver || !s.commands.Torch.Valve, "no gas after a take-over")
		if !now.TakenOver {
			takenOverAt = s.now
		}
		if s.now-takenOverAt > time.Second {
			s.expect(sent.Setpoint == device.Setpoint{}, "no setpoint after a take-over")
			s.expect(sent.Order == device.OrderNone || sent.Order == device.OrderKill, "no order after a take-over but the motor stop")
		}
		if sent.Order == device.OrderLand && !s.said("have not packed up") {
			torch := s.snapshot().Torch
			s.expect(torch == nil || torch.Arm == "stowed" || torch.Stale || torch.Lit, "a stowed arm before landing")
		}
	}
}

// windUp ends the run by whatever the status offers, without going on with the mission.
func (s *story) windUp() {
	s.t.Helper()
	for end := s.now + 3*time.Minute; s.status().Running && !s.vehicle.World.Wrecked(); s.wait(500 * time.Millisecond) {
		s.expect(s.now < end, "the run to end")
		switch now := s.status(); {
		case strings.Contains(now.Prompt, "the pilot should fly clear"):
			return // there is no pilot here
		case now.TakenOver && now.Next != "", now.Phase == "" && now.Next != "":
			s.ask(now.Next)
		case !now.TakenOver && (now.Waiting || now.Holding || now.Phase != "return" && now.Phase != "land"):
			_ = s.try(view.Abort) // if it is refused for now, it is asked again
		}
	}
	s.wait(time.Second)
}

// moment is a time in a mission flown gate by gate.
type moment struct {
	at     time.Duration
	status view.Status
}

// shows reports whether the mission is doing the same thing in both.
func (m moment) shows(other view.Status) bool {
	return m.status.PhaseIndex == other.PhaseIndex && m.status.Detail == other.Detail && m.status.Waiting == other.Waiting
}

// moments returns one in each thing that the mission does, and one at each gate.
func moments(t *testing.T, c setup) []moment {
	s := newStory(t, c)
	var found []moment
	var last moment
	s.eachTick = func() {
		now := s.status()
		if last.shows(now) {
			return
		}
		repeat := slices.ContainsFunc(found, func(m moment) bool { return m.shows(last.status) })
		if last.status.Running && !repeat && (last.status.Waiting || last.status.Detail != "") {
			found = append(found, moment{(last.at + s.now - 1) / 2, last.status})
		}
		last = moment{s.now, now}
	}
	s.finish()
	return found
}

// interruptAt gives one of hold, land, return and abort at a moment.
func interruptAt(t *testing.T, c setup, m moment, verb view.Verb) {
	s := newStory(t, c)
	s.play("the moment", func(view.Status) bool { return s.now >= m.at.Truncate(10*time.Millisecond) })
	s.watchInvariants()
	before := s.snapshot()
	perched := before.Claw != nil && before.Claw.OnPerch && before.Phase != "unperch"
	refusal := s.try(verb)
	mayRefuse := perched || !before.Flying || before.Phase == "land" || before.Phase == "unperch"
	s.expect(refusal == nil || mayRefuse, "%s to be accepted: %v", verb, refusal)
	if verb == view.Hold {
		s.wait(8 * time.Second)
	}
	s.windUp()
	after, height := s.snapshot(), -s.position().Z
	s.expect(s.verdict().Safe && !s.vehicle.World.Armed(), "a safe end")
	s.expect(!perched || after.Claw.OnPerch && height > 1, "a perched vehicle to stay perched")
	s.expect(after.Claw != nil && after.Claw.OnPerch || height < 0.3, "it to end on the ground")
	if before.Gripper != nil && before.Gripper.Held && before.Phase != "release" {
		s.expect(after.Gripper.Held, "the parcel to be kept")
	}
}

var thorough = flag.Bool("thorough", false, "try every interruption at every moment, and many more seeds")

var interruptions = []view.Verb{view.Hold, view.Land, view.Return, view.Abort}

// The verbs and autopilots take turns over the moments. With -thorough each
// moment gets all of them.
func TestHoldLandReturnAndAbortAreSafeThroughout(t *testing.T) {
	for _, name := range []string{"parcel", "relay", "perch", "walk", "tour"} {
		for a, autopilot := range autopilots {
			t.Run(name+"/"+autopilot, func(t *testing.T) {
				t.Parallel()
				c, turns := setup{mission: name, sets: []string{"sim.autopilot=" + autopilot}}, 8
				if name == "tour" {
					turns = 104 // its phases are the others', and it takes long to reach them
				}
				for i, m := range moments(t, c) {
					for v, verb := range interruptions {
						if *thorough || (5*i+v+4*a)%turns == 0 {
							what := fmt.Sprintf("%s/%s/%s", m.status.Phase, m.status.Detail, verb)
							t.Run(what, func(t *testing.T) { interruptAt(t, c, m, verb) })
						}
					}
				}
			})
		}
	}
}

func TestAHoldDuringUnperchingLeavesTheVehicleOnThePerchOrClearOfIt(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		for _, after := range []time.Duration{0, 500 * time.Millisecond} {
			s := newStory(t, setup{mission: "perch", sets: sets})
			s.flyTo("unperch")
			rest := s.flightView().HeightM
			s.play("rising thrust", func(view.Status) bool { return s.readings.Autopilot.Airborne.Value })
			s.wait(after)
			s.ask(view.Hold)
			s.wait(6 * time.Second)
			now := s.snapshot()
			risen := now.Flight.HeightM > rest+0.3
			s.expect(now.Holding && now.Flying == risen && now.Flying != now.Claw.OnPerch, "one or the other after %v", after)
			s.ask(now.Next)
			s.finish()
			s.endsSafely(view.OutcomeComplete)
		}
	})
}
