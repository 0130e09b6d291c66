package trials

import (
	"math"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/view"
)

// staysSilent asks for everything that could move the vehicle, and expects
// nothing to reach the autopilot.
func (s *story) staysSilent() {
	s.t.Helper()
	s.eachTick = func() {
		s.expect(s.commands.Flight == device.FlightCommand{}, "silence, not %+v", s.commands.Flight)
		s.expect(s.readings.Autopilot.Pending == device.OrderNone, "no order to be resent")
	}
	for _, verb := range []view.Verb{view.Arm, view.Disarm, view.Next, view.Auto, view.Hold, view.Return, view.Abort, view.Confirm} {
		s.refused(verb, "confirm resume")
	}
	s.expect(s.send(view.Request{From: tester, Verb: view.Resume}) != nil, "resume to need confirmation")
	s.wait(2 * time.Second)
	s.eachTick = nil
}

func TestATakeOverSilencesTheStationUntilResume(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s := newStory(t, setup{mission: "parcel", sets: sets})
		s.getUnderWay()
		s.strike("takeover")
		s.untilTakenOver()
		s.refused(view.Land, "confirm resume")
		s.staysSilent()
		s.alone = true
		s.eachTick = func() { s.expect(s.commands.Flight == device.FlightCommand{}, "silence with no operator too") }
		s.wait(65 * time.Second)
		s.alone, s.eachTick = false, nil
		now := s.status()
		s.expect(now.Flying && now.Holding && !now.Auto && now.Next == view.Resume, "a status that offers resume")

		s.ask(view.Resume)
		s.wait(4 * time.Second)
		s.expect(s.status().Holding && s.speed() < 0.3, "resume to hold, not to go on")
		s.ask(view.Next)
		s.finish()
		s.endsSafely(view.OutcomeComplete)
	})
}

func TestATakeOverWhileLandingIsNotFought(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s := newStory(t, setup{mission: "parcel", sets: sets})
		s.flyTo("approach")
		s.ask(view.Land)
		s.wait(time.Second)
		s.strike("takeover")
		s.untilTakenOver()
		s.staysSilent()
	})
}

func TestARestartInFlightSendsNothing(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		c := setup{mission: "parcel", sets: sets}
		s := newStory(t, c)
		s.flyTo("release")
		s.restart(c)
		s.onWrite = func(c *device.Commands) { s.expect(c.JawDrive == 0, "no jaw to move") }
		s.untilTakenOver()
		s.expect(s.snapshot().Gripper.Held && s.status().Next == view.Resume, "the load to be found, and resume offered")
		s.staysSilent()
		s.expect(s.status().Flying && s.status().Mission == "manual", "a run for the flight that it found")
		s.ask(view.Resume)
		s.refused(view.Return, "the arming point is unknown")
		s.refused(view.Next, "no phase is left")
		s.ask(view.Land)
		s.endsSafely("armed from elsewhere")
		s.expect(s.snapshot().Gripper.Held, "the parcel to be kept")
	})
}

func TestArmingFromElsewhereGivesUpABenchMission(t *testing.T) {
	s := newStory(t, setup{mission: "walk"})
	s.flyUntil("walking")
	s.onRead = func(r *device.Readings) { r.Autopilot.Status.Value.Armed = true }
	s.untilTakenOver()
	s.staysSilent()
	s.ask(view.Resume)
	s.refused(view.Next, "no phase is left")
}

func TestALostLinkIsLeftToTheFailsafe(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		for _, sets := range [][]string{sets, {sets[0], longestSetpointLoss}} {
			s := newStory(t, setup{mission: "parcel", sets: sets})
			s.getUnderWay()
			s.strike("link-loss")
			s.untilTakenOver()
			s.refused(view.Resume, "stale")
			s.refused(view.Land, "confirm resume")
			s.expect(s.status().Next == "", "nothing to be offered")
			s.wait(500 * time.Millisecond)
			s.staysSilent()
			s.until("the link", func(now view.Status) bool { return now.Next == view.Resume })
			s.staysSilent()
			s.ask(view.Resume, view.Return)
			s.endsSafely("returned on request")
		}
	})
}

func TestALandingOrderIsDroppedWithTheLink(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.flyTo("approach")
	s.wait(3 * time.Second)
	s.strike("link-loss")
	s.ask(view.Land)
	s.untilTakenOver()
	s.wait(4 * time.Second)
	s.expect(s.flightView().Mode == "Hold", "the failsafe to stand, not %s", s.flightView().Mode)
}

func TestAFrozenPoseStopsTheVehicleWhichCanStillLand(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s := newStory(t, setup{mission: "parcel", sets: sets})
		s.getUnderWay()
		s.strike("pose-freeze")
		s.wait(600 * time.Millisecond)
		s.eachTick = func() {
			sent := s.commands.Flight.Setpoint
			s.expect(sent.Velocity.Norm() == 0 && sent.Acceleration.Norm() == 0, "no setpoint from a stale pose")
		}
		s.wait(3 * time.Second)
		shown := s.flightView()
		s.expect(shown.Stale && shown.AgeS > 3, "the age to show")
		s.expect(s.readings.Autopilot.Status.Value.Mode == device.ModeHold, "the autopilot's own hold")
		s.refused(view.Resume, "stale")
		s.refused(view.Return, "confirm resume")
		s.expect(s.status().Next == view.Land, "land to be offered")
		s.ask(view.Land)
		s.endsSafely("landed on request")
		s.refused(view.Arm, "position")
	})
}

func TestABlindLandingIsNotOfferedOverATarget(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.flyTo("perch")
	s.strike("pose-freeze")
	s.wait(3 * time.Second)
	s.expect(s.status().TakenOver && s.status().Next == "", "no offer to land on the perch")
}

func TestThePilotOverrulesABlindLandingThatHasNotBegun(t *testing.T) {
	s := newStory(t, setup{mission: "get-fire"})
	s.flyUntilGas()
	s.strike("pose-freeze")
	s.wait(time.Second)
	s.ask(view.Land)
	s.expect(s.status().Detail == "getting clear", "the arm to stow first")
	s.onRead = func(r *device.Readings) { r.Autopilot.Status.Value.Mode = device.ModeOther }
	s.staysSilent()
	s.onRead = nil
	s.wait(15 * time.Second)
	s.staysSilent()
	s.refused(view.Land, "confirm resume")
}

func TestARunawayIsStoppedInsideTheFence(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		for _, velocity := range []geom.Vec3{geom.V(2, 0, 0), geom.Down(-1)} {
			s := newStory(t, setup{mission: "perch", sets: append(sets, "fence.radius_m=10", "fence.ceiling_m=6")})
			s.flyTo("approach")
			s.onWrite = func(c *device.Commands) {
				c.Flight.Setpoint = device.Setpoint{Steering: device.SteerVelocity, Velocity: velocity}
			}
			s.until("a hold", func(now view.Status) bool { return now.Detail == "about to leave the fence" })
			s.onWrite = nil
			s.wait(5 * time.Second)
			s.ask(view.Return)
			s.endsSafely("returned on request")
		}
	})
}

func TestAnEstimatorJumpHoldsAtTheNewEstimate(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s := newStory(t, setup{mission: "parcel", sets: sets})
		s.flyTo("grasp")
		s.strike("estimator-jump")
		before := s.flightView()
		s.eachTick = func() { s.expect(s.speed() < 0.5, "no chase of the old place") }
		s.wait(4 * time.Second)
		s.eachTick = nil
		after := s.flightView()
		s.expect(s.status().Holding && s.said("jumped 2.0 m"), "a hold that names the jump")
		s.expect(math.Hypot(after.NorthM-before.NorthM, after.EastM-before.EastM) < 0.4, "the arming point to move with the estimate")
		s.ask(view.Next)
		s.finish()
		s.endsSafely(view.OutcomeComplete)
		s.expect(s.verdict().Done, "the parcel to be delivered")
	})
}

func TestAFalseLandedFlagChangesNothing(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		for name, detail := range map[string]string{"parcel": "lowering", "perch": "descending"} {
			s := newStory(t, setup{mission: name, sets: sets})
			s.flyUntil(detail)
			s.strike("false-landed")
			phase := s.status().Phase
			s.wait(time.Second)
			s.expect(!s.readings.Autopilot.Airborne.Value, "the flag to be false")
			s.expect(s.status().Flying && s.status().Phase == phase, "%s to go on in the air", phase)
			s.refused(view.Disarm, "in the air")
			s.finish()
			s.endsSafely(view.OutcomeComplete)
		}
	})
}

func TestResumeDoesNotBelieveLandedAtHeight(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.getUnderWay()
	s.strike("takeover")
	s.untilTakenOver()
	s.onRead = func(r *device.Readings) { r.Autopilot.Airborne.Value = false }
	s.ask(view.Resume)
	s.refused(view.Disarm, "in the air")
}

func TestAStaleAccelerometerIsNotSteeredBy(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.flyUntil("descending")
	frozen := s.readings.Autopilot.Force
	s.onRead = func(r *device.Readings) { r.Autopilot.Force = frozen }
	s.wait(5 * time.Second)
	s.expect(s.status().TakenOver && s.said("acceleration") && s.verdict().Safe, "the autopilot's own hold")
}
