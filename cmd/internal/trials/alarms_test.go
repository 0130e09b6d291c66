package trials

import (
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/view"
	"falconer/drivers/sim"
)

// untilAlarm waits for the cause to be in force and in the journal.
func (s *story) untilAlarm(cause string) {
	s.t.Helper()
	for end := s.now + 2*time.Minute; !s.alarmed(cause); s.step() {
		s.expect(s.now < end && s.status().Running, "the alarm %q", cause)
	}
	s.expect(s.journalHasAlarm(), "the alarm in the journal")
}

func TestEveryFaultRaisesItsAlarm(t *testing.T) {
	stories := map[string]struct{ mission, during, cause string }{
		"pilot-takeover":  {"parcel", "flying to the parcel", "take-over"},
		"estimator-jump":  {"parcel", "flying to the parcel", "estimator jump"},
		"pose-freeze":     {"parcel", "flying to the parcel", "stale navigation"},
		"fix-loss":        {"parcel", "flying to the parcel", "degraded navigation"},
		"link-loss":       {"parcel", "flying to the parcel", "lost link"},
		"radio-loss":      {"parcel", "flying to the parcel", "lost radio"},
		"false-landed":    {"parcel", "flying to the parcel", "false landed"},
		"battery-low":     {"parcel", "flying to the parcel", "low battery"},
		"gust":            {"parcel", "flying to the parcel", "gust"},
		"solver-overrun":  {"parcel", "flying to the parcel", "solver overrun"},
		"disk-full":       {"parcel", "flying to the parcel", "full disk"},
		"operator-loss":   {"parcel", "flying to the parcel", "lost operator"},
		"gripper-loss":    {"parcel", "flying to the parcel", "lost board"},
		"board-reset":     {"parcel", "flying to the parcel", "lost board"},
		"camera-loss":     {"parcel", "lowering", "lost camera"},
		"camera-freeze":   {"parcel", "lowering", "lost camera"},
		"marker-hidden":   {"parcel", "lowering", "lost target"},
		"gripper-jam":     {"parcel", "lowering", "jammed grip"},
		"parcel-slip":     {"parcel", "lowering", "slipping grip"},
		"flame-out":       {"relay", "taking the flame", "flame-out"},
		"torch-loss":      {"get-fire", "closing in", "flame-out"},
		"valve-stuck":     {"get-fire", "taking the flame", "stuck valve"},
		"cold-cabin":      {"get-fire", "climbing", "cold cabin"},
		"joint-loss":      {"get-fire", "climbing", "lost joint"},
		"carrier-loss":    {"handover", "climbing", "failed phase"},
		"carrier-stuck":   {"handover", "climbing", "failed phase"},
		"carrier-refuses": {"handover", "climbing", "failed phase"},
		"slope":           {"walk", "walking", "failed phase"},
	}
	for _, fault := range sim.FaultNames() {
		want, known := stories[fault]
		if !known {
			if fault != "arm-refused" { // no run is left to have an alarm; its trial names the reason
				t.Errorf("%s has no story", fault)
			}
			continue
		}
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			s := newStory(t, setup{mission: want.mission})
			s.flyUntil(want.during)
			s.ask(view.Auto)
			s.expect(len(s.snapshot().Alarms) == 0, "no alarm before the fault: %v", s.snapshot().Alarms)
			s.strike(fault)
			s.untilAlarm(want.cause)
		})
	}
}

func TestATourWithNoFaultRaisesNoAlarm(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s := newStory(t, setup{mission: "tour", sets: sets})
		s.finish()
		for _, m := range s.snapshot().Messages {
			s.expect(m.Severity != device.Alarm, "no alarm, not %q", m.Text)
		}
	})
}

func TestAlarmsClearAsTheTableSays(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.flyTo("grasp")
	s.strike("solver-overrun")
	s.untilAlarm("solver overrun")
	s.refused(view.Next, "no contact while")
	s.wait(7 * time.Second)
	s.expect(!s.alarmed("solver overrun") && s.status().Holding, "the alarm to clear by itself, and the hold to stand")

	s.strike("estimator-jump")
	s.strike("pilot-takeover")
	s.wait(3 * time.Second)
	alarms := s.snapshot().Alarms
	s.expect(len(alarms) == 2 && alarms[0].Cause == "take-over", "two alarms, the graver first: %v", alarms)
	s.ask(view.Resume)
	s.wait(time.Second)
	s.expect(!s.alarmed("take-over") && s.alarmed("estimator jump"), "resume to clear only its own")
	s.ask(view.Next)
	s.wait(5 * time.Second)
	s.expect(len(s.snapshot().Alarms) == 0, "the next phase to clear the other")
}

func TestAnOperatorCanOverruleTheReturnForALowBattery(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.flyTo("grasp")
	s.strike("battery-low")
	s.untilAlarm("low battery")
	s.ask(view.Hold)
	s.wait(5 * time.Second)
	s.expect(s.status().Holding && s.alarmed("low battery"), "the hold and the alarm to stand")
}

func TestALostBoardDoesNotStopAReturn(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.flyTo("grasp")
	s.ask(view.Return)
	s.strike("gripper-loss")
	s.untilAlarm("lost board")
	s.endsSafely("returned on request")
}

func TestABoardResetNeverOpensALoadedGripper(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.flyUntil("flying to the drop point")
	s.eachTick = func() { s.expect(s.commands.JawDrive == 0, "still jaws") }
	s.strike("board-reset")
	s.untilAlarm("lost board")
	s.wait(5 * time.Second)
	s.expect(s.said("was reset") && !s.alarmed("lost board") && s.snapshot().Gripper.Held, "the reset to be reported, and the parcel kept")
	s.ask(view.Next)
	s.flyTo("release")
	s.eachTick = nil
	s.finish()
	s.endsSafely(view.OutcomeComplete)
}

func TestAFailingLogRaisesTheAlarmInARunByHand(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.wait(time.Second)
	s.ask(view.RecordStart)
	s.turn.Requests, s.turn.Log.Fault = nil, "cannot record the run"
	s.station.Play(&s.turn)
	s.expect(s.alarmed("full disk") && s.journalHasAlarm(), "an alarm")
	s.step()
	s.expect(!s.alarmed("full disk"), "the alarm to clear with its cause")
}
