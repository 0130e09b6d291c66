package trials

import (
	"math"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/view"
)

func TestTheLandedFlagIsNoProofOfAPerch(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.flyUntil("descending")
	s.onRead = func(r *device.Readings) { r.Autopilot.Airborne.Value = false }
	s.until("the rod", func(view.Status) bool {
		s.expect(s.status().Armed && s.status().Phase == "perch", "the motors running above the rod")
		return s.snapshot().Target.UpM > -0.02
	})
}

func TestPerchingGoesAroundWhenTheMarginRunsOut(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.flyUntil("unloading the thrust")
	s.strike("gust")
	s.finish()
	s.endsSafely(view.OutcomeComplete)
	s.expect(s.said("going around") && s.verdict().Done, "a go-around and then a perch")
}

func TestTheThrustComesOffGradually(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.flyUntil("unloading the thrust")
	began, last := s.now, s.commands.Flight.Setpoint.Acceleration.Z
	s.until("the motors stopping", func(now view.Status) bool {
		unloaded := s.commands.Flight.Setpoint.Acceleration.Z
		s.expect(unloaded >= last && unloaded-last < 0.1, "small steps, not %.2f to %.2f m/s²", last, unloaded)
		last = unloaded
		return now.Detail != "unloading the thrust"
	})
	s.expect(s.now-began > 2*time.Second && last > 6, "most of the weight on the perch before the stop")
}

func TestWalkingStopsBeforeItTips(t *testing.T) {
	s := newStory(t, setup{mission: "walk", faults: []string{"slope@3"}})
	s.wait(2 * time.Second)
	s.flyUntil("walking")
	s.until("the stop", holding)
	s.wait(2 * time.Second)
	claw := s.snapshot().Claw
	s.expect(s.said("too near") && !claw.Walking && math.Abs(claw.TiltDeg) < 20.1, "a stop short of 20.1°, not at %.1f°", claw.TiltDeg)
	s.expect(s.verdict().Safe, "the vehicle upright")
}

func TestAHeldWalkCoversOnlyWhatIsLeft(t *testing.T) {
	s := newStory(t, setup{mission: "walk"})
	s.wait(2 * time.Second)
	s.flyUntil("walking")
	s.wait(8 * time.Second)
	s.ask(view.Hold)
	s.wait(3 * time.Second)
	s.expect(!s.snapshot().Claw.Walking, "the legs still")
	s.ask(view.Next)
	s.endsSafely(view.OutcomeComplete)
	distance := *s.verdict().Metrics.DistanceM
	s.expect(math.Abs(distance-2) < 0.03, "2 m, not %.3f m", distance)
}

func TestNoWalkingOrPerchingInTheWrongMode(t *testing.T) {
	for mission, phase := range map[string]string{"walk": "walk", "perch": "perch"} {
		s := newStory(t, setup{mission: mission, sets: []string{"claw.actuator=true"}})
		s.wait(2 * time.Second)
		s.flyTo(phase)
		s.onRead = func(r *device.Readings) { r.Legs.Value.Claws = device.ClawsUnknown }
		s.ask(view.Next)
		s.wait(time.Second)
		s.expect(s.status().Holding && s.said("the claws are unknown") && !s.commands.Legs.Move, "a refusal to %s", phase)
	}
}

func TestALostMotorStopOnThePerchIsAskedAgain(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.onWrite = func(commands *device.Commands) {
		if commands.Flight.Order == device.OrderKill {
			commands.Flight.Order = device.OrderNone
		}
	}
	s.flyUntil("stopping the motors")
	s.wait(time.Second)
	s.ask(view.Hold)
	s.wait(time.Second)
	s.onWrite = nil
	s.wait(time.Second)
	s.expect(!s.status().Armed && s.snapshot().Claw.OnPerch && s.verdict().Safe, "a perched vehicle with its motors off")
}

func TestGoingAroundBlindStillLeavesThePerch(t *testing.T) {
	s := newStory(t, setup{mission: "perch", sets: []string{"sim.autopilot=arducopter"}})
	s.flyUntil("unloading the thrust")
	s.wait(1800 * time.Millisecond)
	s.onRead = func(r *device.Readings) { r.Frames = nil }
	s.until("giving up", func(now view.Status) bool { return now.Holding || !now.Running })
	s.expect(s.status().Flying && s.verdict().Safe, "a vehicle in the air")
}

func TestAMissionBegunOnAPerchReturnsToTheGround(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.flyTo("rest")
	s.ask(view.Abort)
	s.endsSafely("aborted")
	perch := s.position()
	s.wait(3 * time.Second)
	s.flyTo("approach")
	s.ask(view.Return)
	s.until("the end", ended)
	landed := s.position()
	s.expect(landed.Norm() < 0.5 && !s.vehicle.World.Wrecked(), "a landing at home, not at %v by the perch at %v", landed, perch)
}

func TestPerchingIsGivenUpInTooMuchWind(t *testing.T) {
	s := newStory(t, setup{mission: "perch", sets: []string{"sim.wind_mps=5"}})
	s.flyTo("perch")
	s.ask(view.Next)
	s.until("giving up", holding)
	s.expect(s.said("too windy") && s.verdict().Metrics.TiltDeg == nil, "no touch of the perch")
}

// Each of these flights met the rod off its centre when only a sudden gust turned the descent back.
func TestADescentThatDriftsOrSagsIsTurnedBack(t *testing.T) {
	for _, c := range []struct {
		mission, set string
		seed         uint64
	}{{"tour", "sim.autopilot=arducopter", 484}, {"perch", "sim.wind_mps=3", 40029}} {
		flySeeds(t, c.mission, c.seed, 1, c.set) // which fails the test for an unsafe trial
	}
}

func TestAPerchedVehicleDoesNotWalk(t *testing.T) {
	s := newStoryWithEveryMission(t, setup{mission: "perch"})
	s.flyTo("rest")
	s.ask(view.Abort)
	s.endsSafely("aborted")
	s.submit(view.Request{Verb: view.Select, Text: "walk"}, "")
	s.refused(view.Confirm, "on a perch")
}

func TestTheClawActuatorObeysTheMotorStop(t *testing.T) {
	s := newStory(t, setup{mission: "walk", sets: []string{"claw.actuator=true"}})
	s.wait(2 * time.Second)
	s.flyUntil("switching the claws")
	s.wait(300 * time.Millisecond)
	s.ask(view.StopMotors)
	s.wait(3 * time.Second)
	s.expect(s.snapshot().Claw.Mode == "unknown", "claws stopped half-way")
}
