package trials

import (
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/view"
)

func TestTheMotorStopWorksFromEveryState(t *testing.T) {
	states := []struct {
		name, mission string
		reach         func(*story)
	}{
		{"arming", "parcel", func(s *story) { s.play("arming", func(now view.Status) bool { return now.Running }) }},
		{"armed", "parcel", (*story).untilArmed},
		{"spinning up", "parcel", func(s *story) { s.flyUntil("spinning up") }},
		{"cruising", "parcel", (*story).getUnderWay},
		{"landing", "parcel", func(s *story) { s.flyTo("approach"); s.ask(view.Land); s.wait(time.Second) }},
		{"taken over", "parcel", func(s *story) {
			s.flyTo("approach")
			s.onRead = func(r *device.Readings) { r.Autopilot.Status.Value.Mode = device.ModeOther }
			s.untilTakenOver()
		}},
		{"falsely airborne", "parcel", func(s *story) {
			s.untilArmed()
			s.onRead = func(r *device.Readings) { r.Autopilot.Airborne.Value = true }
		}},
		{"lighting", "get-fire", func(s *story) { s.flyUntil("taking the flame") }},
		{"perched", "perch", func(s *story) { s.flyTo("rest") }},
		{"walking", "walk", func(s *story) { s.flyUntil("walking"); s.wait(time.Second) }},
	}
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		for _, state := range states {
			t.Run(state.name, func(t *testing.T) {
				s := newStory(t, setup{mission: state.mission, sets: sets})
				state.reach(s)
				s.expect(s.send(view.Request{From: tester, Verb: view.StopMotors}) != nil, "the stop to be guarded")
				s.eachTick = func() {
					c := s.commands
					still := !c.Torch.Valve && !c.Legs.Move && c.JawDrive == 0 && c.ArmRates == [3]float64{}
					s.expect(still, "the payloads to stop, not %+v", c)
				}
				s.ask(view.StopMotors)
				s.wait(200 * time.Millisecond)
				s.expect(!s.vehicle.World.Armed(), "the motors to stop")
				s.wait(3 * time.Second)
				now := s.status()
				s.expect(!s.vehicle.World.Armed() && !now.Running && !now.Flying && now.Outcome == "motor stop", "the run to end")
			})
		}
	})
}

func TestALostMotorStopLeavesTheVehicleInHand(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s := newStory(t, setup{mission: "parcel", sets: sets})
		s.getUnderWay()
		s.onWrite = func(c *device.Commands) { c.Flight.Order = device.OrderNone }
		s.ask(view.StopMotors)
		s.onWrite, s.onRead = nil, func(r *device.Readings) { r.Autopilot.Pending = device.OrderKill }
		s.wait(5 * time.Second)
		s.refused(view.Land, "being stopped")
		s.onRead = nil
		s.wait(time.Second)
		now := s.status()
		s.expect(now.Running && now.Flying && now.Holding && now.Detail == "the motors are still running", "the truth")
		s.expect(s.speed() < 0.3, "a hover")
		s.ask(view.Return)
		s.endsSafely("returned on request")
	})
}

func TestAMotorStopIsResentUntilTheLinkReturns(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s := newStory(t, setup{mission: "parcel", sets: sets})
		s.getUnderWay()
		s.strike("link-loss")
		s.ask(view.StopMotors)
		s.wait(2 * time.Second)
		s.expect(s.vehicle.World.Armed() && s.status().Armed && s.status().Running, "the run to last while the motors turn")
		s.wait(3 * time.Second)
		s.expect(!s.vehicle.World.Armed() && s.status().Outcome == "motor stop", "the stop to get through")
	})
}

func TestArmingCanBeCalledOffAtAnyMoment(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		for _, verb := range []view.Verb{view.Disarm, view.Abort} {
			for _, after := range []time.Duration{0, 50, 100, 1200, 1250, 1300, 2000} {
				s := newStory(t, setup{mission: "parcel", sets: sets})
				s.until("readiness", ready)
				s.ask(view.Arm)
				s.wait(after * time.Millisecond)
				s.ask(verb)
				s.refused(view.Next, "being stopped")
				s.wait(3 * time.Second)
				calledOff := !s.vehicle.World.Armed() && !s.said("elsewhere") && s.status().Ready
				s.expect(calledOff, "%s after %d ms to leave it disarmed", verb, after)
			}
		}
	})
}

func TestAHoldDuringSpinUpKeepsTheVehicleDown(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s := newStory(t, setup{mission: "parcel", sets: sets})
		s.flyUntil("spinning up")
		s.ask(view.Hold)
		s.eachTick = func() { s.expect(s.flightView().HeightM < 0.2, "it to stay down") }
		s.wait(6 * time.Second)
		if s.status().Flying { // the thrust was already rising
			s.ask(view.Land)
			s.endsSafely("landed on request")
			return
		}
		s.endsSafely("disarmed before take-off")
	})
}

func TestTheAutopilotDisarmsAnIdleVehicle(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s := newStory(t, setup{mission: "perch", sets: sets})
		s.untilArmed()
		s.endsSafely("disarmed before take-off")

		s.flyTo("unperch")
		s.untilArmed()
		s.wait(15 * time.Second)
		now := s.status()
		s.expect(now.Running && !now.Armed && now.Waiting && now.Next == view.Arm, "the run to wait on the perch")
		s.finish()
		s.endsSafely(view.OutcomeComplete)
	})
}

func TestEveryMotorStartNeedsChecksAndConfirmation(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.untilArmed()
	s.ask(view.Auto)
	s.until("the gate", func(now view.Status) bool { return now.Phase == "unperch" })
	s.wait(20 * time.Second)
	now := s.status()
	s.expect(now.Running && now.Waiting && now.Ready && !now.Auto && !s.vehicle.World.Armed(), "auto to stop on the perch")
	s.refused(view.Auto, "arm first")
	s.expect(s.send(view.Request{From: tester, Verb: view.Arm}) != nil, "arming to need confirmation")

	s.onRead = func(r *device.Readings) { r.Autopilot.Battery.Value.Percent = 20 }
	s.refused(view.Arm, "pre-flight: battery")
	now = s.status()
	s.expect(!now.Ready && now.Next == "" && now.Prompt == "Not ready: battery: 20%, at least 30%", "no offer to arm")
	s.onRead = nil
	s.untilArmed()
	s.wait(3 * time.Second)
	s.expect(s.status().Waiting && !s.status().Flying, "arming alone to start nothing")
}

func TestSimulatedPayloadsDoNotArmARealAutopilot(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.until("readiness", ready)
	s.onRead = func(r *device.Readings) {
		for i, link := range r.Links {
			r.Links[i].Simulated = link.Name != device.FlightController
		}
	}
	s.refused(view.Arm, "the autopilot does not show")
	s.expect(s.status().Simulated && !s.status().Ready, "the simulation to be marked")
}

func TestMotorsThatStopInFlightAreNotCalledALanding(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.flyTo("land")
	s.onWrite = func(c *device.Commands) { c.Flight.Order = device.OrderKill }
	s.wait(2 * time.Second)
	s.expect(s.status().Outcome == "the autopilot stopped the motors", "the truth")
}
