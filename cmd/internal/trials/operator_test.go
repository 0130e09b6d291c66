package trials

import (
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/torch/arm"
	"falconer/core/view"
)

func (s *story) fromHome() float64 {
	return s.position().Level().Norm()
}

func TestWithNoOperatorContactWaitsAndTheVehicleComesHome(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s := newStory(t, setup{mission: "parcel", sets: sets})
		s.untilArmed()
		s.ask(view.Auto)
		s.alone = true
		s.until("the gate", func(now view.Status) bool { return now.Phase == "grasp" })
		s.wait(59 * time.Second)
		now := s.status()
		s.expect(now.Waiting && now.Phase == "grasp" && !now.Attached, "the grasp to wait")
		s.wait(2 * time.Second)
		s.expect(s.status().Phase == "return", "a return after 60 s")
		s.endsSafely("no operator for 60 s")
		s.expect(s.fromHome() < 0.5, "a landing at home")
	})
}

func TestAnOperatorWhoComesBackFindsTheMissionGoingOn(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.untilArmed()
	s.ask(view.Auto)
	s.alone = true
	s.wait(60 * time.Second)
	s.alone = false
	s.endsSafely(view.OutcomeComplete)
}

func TestAnUnattendedMissionNeedsNobody(t *testing.T) {
	s := newStory(t, setup{mission: "testdata/unattended.toml"})
	s.untilArmed()
	s.ask(view.Auto)
	s.alone = true
	s.endsSafely(view.OutcomeComplete)
}

func TestAPerchedVehicleWaitsForAnOperatorWithoutLimit(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.flyTo("unperch")
	s.alone = true
	s.wait(80 * time.Second)
	s.expect(s.status().Running && s.status().Waiting && s.snapshot().Claw.OnPerch, "the run to last")
}

func TestOperatorGatesStopAuto(t *testing.T) {
	s := newStory(t, setup{mission: "testdata/gates.toml"})
	s.untilArmed()
	s.ask(view.Auto)
	for _, gate := range []string{"gate", "claws"} {
		s.until(gate, func(now view.Status) bool { return now.Phase == gate })
		s.eachTick = func() { s.expect(!s.commands.Legs.Move && s.status().Phase == gate, "nothing to move") }
		s.wait(5 * time.Second)
		s.refused(view.Auto, "confirm first")
		s.refused(view.Next, "confirm first")
		s.expect(s.status().Next == view.Confirm && !s.status().Auto, "a confirmation to be offered")
		s.eachTick = nil
		s.ask(view.Confirm)
		s.wait(2 * time.Second)
		s.expect(s.status().Waiting, "the phase after the gate to wait")
		s.refused(view.Confirm, "nothing to confirm")
		s.ask(view.Auto)
	}
	s.endsSafely(view.OutcomeComplete)
}

func TestOneConsoleCommandsAndTheJournalSaysWho(t *testing.T) {
	first, second := view.Operator{Console: 1, Name: "first"}, view.Operator{Console: 2, Name: "second"}
	s := newStory(t, setup{mission: "parcel"})
	s.flyTo("approach")
	s.alone = true
	accepted := func(from view.Operator, verb view.Verb) bool {
		return s.send(view.Request{From: from, Verb: verb}) == nil
	}
	accepted(first, view.Present)
	accepted(second, view.Present)
	s.expect(!accepted(second, view.Next) && !accepted(tester, view.Next), "the others to watch")
	s.expect(accepted(second, view.Hold), "anyone to be able to hold")
	s.expect(s.send(view.Request{From: tester, Verb: view.Next, Take: true}) == nil, "--take to act")

	s.wait(4 * time.Second)
	s.expect(!accepted(first, view.Land), "a late request to be refused")
	accepted(second, view.Present)
	s.expect(accepted(second, view.Take) && s.status().Commander == "second", "the watcher to take command")
	s.expect(s.said("first commands") && s.said("second commands") && s.said("asked by second"), "the journal to say who")
}

func TestTheStatusFollowsAMission(t *testing.T) {
	type shown struct {
		ready, armed, flying, waiting, holding bool
		phase                                  string
		next                                   view.Verb
		outcome                                string
	}
	s := newStory(t, setup{mission: "parcel"})
	shows := func(want shown) {
		t.Helper()
		now := s.status()
		got := shown{now.Ready, now.Armed, now.Flying, now.Waiting, now.Holding, now.Phase, now.Next, now.Outcome}
		s.expect(got == want, "%+v", want)
	}
	s.step()
	shows(shown{})
	s.wait(2 * time.Second)
	shows(shown{ready: true, next: view.Arm})
	s.ask(view.Arm)
	shows(shown{phase: "takeoff"})
	s.flyTo("takeoff")
	shows(shown{armed: true, waiting: true, phase: "takeoff", next: view.Next})
	s.flyUntil("climbing")
	shows(shown{armed: true, flying: true, phase: "takeoff"})
	s.flyTo("approach")
	shows(shown{armed: true, flying: true, waiting: true, phase: "approach", next: view.Next})
	s.ask(view.Land)
	shows(shown{armed: true, flying: true, phase: "land"})
	s.expect(!s.said("holding"), "a landing not to be called a hold")
	s.ask(view.Hold)
	shows(shown{armed: true, flying: true, holding: true, phase: "land", next: view.Next})
	s.ask(view.Abort)
	shows(shown{armed: true, flying: true, holding: true, next: view.Return})
	s.ask(view.Land)
	s.endsSafely("landed on request")
	shows(shown{ready: true, next: view.Arm, outcome: "landed on request"})
}

func TestALowBatteryBringsTheVehicleHome(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.flyTo("carry")
	s.strike("battery-low")
	s.endsSafely("the battery is low")
	s.expect(s.fromHome() < 0.5 && s.snapshot().Gripper.Held, "a landing at home with the parcel")
	s.refused(view.Arm, "pre-flight")
}

func TestTheArmStaysStillAtAHandsOnGate(t *testing.T) {
	s := newStory(t, setup{mission: "walk", vehicle: "lab"})
	s.onRead = func(r *device.Readings) { r.Arm.Value.Angles[1] += 0.3 }
	s.wait(2 * time.Second)
	s.eachTick = func() { s.expect(s.commands.ArmRates == arm.Joints{}, "a still arm, not %v", s.commands.ArmRates) }
	s.ask(view.Arm, view.Hold)
	s.wait(time.Second)
	s.ask(view.Abort)
	s.endsSafely("aborted")
}
