package trials

import (
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/view"
)

const shortPerch = "testdata/short-perch.toml"

func TestOnlyALatchKeepsAGustFromTopplingAPerchedVehicle(t *testing.T) {
	for preload, holds := range map[string]bool{"700": true, "0": false} {
		s := newStory(t, setup{mission: shortPerch, sets: []string{"claw.latch_preload_n=" + preload}})
		s.flyTo("rest")
		s.strike("gust")
		s.wait(3 * time.Second)
		s.expect(s.verdict().Safe == holds, "a preload of %s N to hold: %v", preload, holds)
	}
}

func TestAVehicleResumedOnTheRodClimbsClear(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s := newStory(t, setup{mission: shortPerch, sets: sets})
		s.flyUntil(touchdown)
		s.wait(200 * time.Millisecond)
		rod := s.flightView().HeightM
		s.strike("pilot-takeover")
		s.wait(3 * time.Second)
		s.ask(view.Resume)
		s.wait(5 * time.Second)
		s.expect(s.flightView().HeightM > rod+0.3, "a hover clear of the rod at %.2f m, not at %.2f m", rod, s.flightView().HeightM)
		s.ask(view.Land)
		s.until("the end", ended)
		s.expect(s.verdict().Safe, "a landing beside the perch")
	})
}

func TestAVehicleThatLosesItsPositionJustAboveTheRodLiftsClear(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.flyUntil("descending")
	s.until("the pause", func(view.Status) bool { return s.snapshot().Target.UpM > -0.045 })
	s.strike("pose-freeze")
	s.until("parking", func(now view.Status) bool { return now.TakenOver })
	s.expect(s.commands.Flight.Setpoint.Velocity.Z < 0, "a climb before the autopilot's hold")
	s.wait(30 * time.Second)
	s.expect(s.verdict().Safe, "a hover that never meets the rod")
}

func TestARestartOnAPerchLeavesItAndLandsBesideIt(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		c := setup{mission: "perch", sets: sets}
		s := newStory(t, c)
		s.flyTo("unperch")
		perch := s.position()
		s.restart(c)
		s.wait(2 * time.Second)
		s.expect(s.snapshot().Claw.OnPerch && s.status().Mission == "leave the perch", "the perch to be noticed")
		s.finish()
		s.endsSafely(view.OutcomeComplete)
		away := s.position().Sub(perch)
		s.expect(away.Level().Norm() > 1.5 && away.Z > 1, "a landing on the ground beside it")
		s.expect(s.status().Mission == "perch", "the selected mission to be back")
	})
}

func TestAVehicleThatLosesItsPositionHalfPerchedLiftsClear(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.flyUntil("unloading the thrust")
	var steepest float64
	s.strike("pose-freeze")
	s.onWrite = func(c *device.Commands) { steepest = min(steepest, c.Flight.Setpoint.Velocity.Z) }
	s.untilAlarm("stale navigation")
	s.wait(10 * time.Second)
	s.expect(steepest < 0, "a climb before the hold")
	s.expect(s.readings.Autopilot.Status.Value.Mode == device.ModeHold && s.verdict().Safe, "a safe hover in the autopilot's hold")
}

func TestALinkLostWhileLeavingAPerchEndsClearOfIt(t *testing.T) {
	for _, after := range []time.Duration{time.Second, 1300 * time.Millisecond} {
		s := newStory(t, setup{mission: "perch", vehicle: "lab"})
		s.flyTo("unperch")
		s.flyUntil("spinning up")
		s.wait(after)
		s.strike("link-loss")
		s.until("the link", func(now view.Status) bool { return now.Next == view.Resume })
		s.ask(view.Resume)
		s.wait(5 * time.Second)
		s.ask(view.Return)
		s.endsSafely("returned on request")
	}
}
