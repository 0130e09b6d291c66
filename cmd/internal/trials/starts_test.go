package trials

import (
	"math"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/view"
)

// These stories are about a mission or a flight that does not start where it was laid out from.

// perchedBefore leaves lab on a perch 1.5 m up, with a mission of these steps selected.
func perchedBefore(t *testing.T, sets []string, steps string) (s *story, perch geom.Vec3) {
	const top = "claws = 'perched'\nreturn_height_m = 3"
	first := setup{mission: "perch", vehicle: "lab", sets: sets}
	s = newStoryWithEveryMission(t, first, setup{mission: missionOf(t, "lab", top, steps)})
	s.flyTo("rest")
	s.ask(view.Abort)
	s.endsSafely("aborted")
	s.submit(view.Request{Verb: view.Select, Text: "skips"}, "")
	s.wait(2 * time.Second)
	return s, s.position()
}

// staysOff fails if the vehicle comes down to a perch that it has left.
func (s *story) staysOff(perch geom.Vec3) {
	var left bool
	s.eachTick = func() {
		from := s.position().Sub(perch)
		left = left || -from.Z > 0.25
		s.expect(!left || from.Level().Norm() > 1 || -from.Z > 0.15, "to keep off the perch, not to be %v from it", from)
	}
}

func TestAMissionBegunOnAPerchMeasuresHeightsFromTheGround(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s, _ := perchedBefore(t, sets, `{ do = "takeoff", height_m = 1 }, { do = "grasp", north_m = 4, east_m = 0, height_m = 0.5 },
			{ do = "release", north_m = 4, east_m = 3, height_m = 0.5 }, { do = "return" }`)
		s.flyTo("land")
		s.expect(s.verdict().Safe, "the parcel to be set down, not dropped")
		s.finish()
		s.endsSafely(view.OutcomeComplete)
	})
}

func TestAMissionBegunOnAPerchKeepsOffIt(t *testing.T) {
	s, perch := perchedBefore(t, nil, `{ do = "takeoff", height_m = 1 }, { do = "goto", north_m = 3, east_m = 0 },
		{ do = "goto", north_m = -3, east_m = 0 }, { do = "goto", north_m = 0, east_m = 0 }, { do = "land" }`)
	s.staysOff(perch)
	s.finish()
	s.endsSafely(view.OutcomeComplete)
}

func TestAVehicleEngagedOverItsPerchLandsBesideIt(t *testing.T) {
	s, perch := perchedBefore(t, nil, `{ do = "takeoff", height_m = 1 }, { do = "land" }`)
	s.staysOff(perch)
	flown := device.FlightCommand{Order: device.OrderArm, Setpoint: device.Setpoint{Steering: device.SteerVelocity}}
	s.onWrite = func(c *device.Commands) { c.Flight, flown.Order = flown, device.OrderNone }
	s.untilTakenOver()
	flown.Order, flown.TakeoffHeight, flown.Setpoint.Velocity = device.OrderTakeoff, 1, geom.Down(-0.8)
	s.until("the climb", func(view.Status) bool { return perch.Z-s.position().Z > 1.2 })
	flown.Order, flown.Setpoint.Velocity = device.OrderHold, geom.Vec3{}
	s.wait(4 * time.Second)
	s.onWrite = nil
	s.ask(view.Engage)
	s.finish()
	s.endsSafely(view.OutcomeComplete)
}

// steered flies the vehicle at a velocity, as a pilot would, until it is somewhere.
func (s *story) steered(velocity geom.Vec3, there func(view.Flight) bool) {
	s.t.Helper()
	setpoint := device.Setpoint{Steering: device.SteerVelocity, Velocity: velocity}
	s.onWrite = func(c *device.Commands) { c.Flight.Setpoint = setpoint }
	s.until("the pilot's goal", func(view.Status) bool { return there(s.flightView()) })
	s.onWrite = nil
}

func TestATakeOffThatIsTakenUpAgainDoesNotDescend(t *testing.T) {
	s := newStory(t, setup{mission: missionOf(t, "courier", "return_height_m = 4", `{ do = "takeoff", height_m = 1.5 },
		{ do = "grasp", north_m = 3, east_m = 0, height_m = 2.5 }, { do = "return" }`)})
	s.flyUntil("climbing")
	s.ask(view.Hold)
	s.steered(geom.Down(-1), func(at view.Flight) bool { return at.HeightM > 3.5 })
	s.steered(geom.V(0.5, 0, 0), func(at view.Flight) bool { return at.NorthM > 2.8 })
	s.strike("takeover")
	s.untilTakenOver()
	s.wait(2 * time.Second)
	s.keepsOff(3, 0, 2.5)
	s.ask(view.Resume, view.Next)
	s.flyTo("approach")
}

func TestAVehicleMovedBetweenFlightsClearsTheStands(t *testing.T) {
	s := newStory(t, setup{mission: missionOf(t, "courier", "return_height_m = 4", `{ do = "takeoff", height_m = 1.5 },
		{ do = "goto", north_m = 0, east_m = 1 }, { do = "land" }, { do = "takeoff", name = "again", height_m = 1.5 },
		{ do = "goto", name = "leg", north_m = 0, east_m = 6 }, { do = "grasp", north_m = 3, east_m = 3, height_m = 2.5 }, { do = "return" }`)})
	s.flyTo("land")
	s.steered(geom.V(1, -0.2, 0), func(at view.Flight) bool { return at.NorthM > 5.5 })
	s.flyTo("again")
	s.keepsOff(3, 3, 2.5)
	s.flyTo("approach")
}

func TestATakeOffThatTheStationMissedLeavesTheArmingPointUnknown(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s := newStory(t, setup{mission: "parcel", sets: sets})
		s.until("readiness", ready)
		// The telemetry stops for the climb, and its position is back before its next heartbeat.
		last := s.readings.Autopilot
		s.onRead = func(r *device.Readings) { r.Autopilot = last }
		flown := device.FlightCommand{Order: device.OrderArm, Setpoint: device.Setpoint{Steering: device.SteerVelocity}}
		s.onWrite = func(c *device.Commands) { c.Flight, flown.Order = flown, device.OrderNone }
		s.wait(4 * time.Second)
		flown.Order, flown.TakeoffHeight, flown.Setpoint.Velocity = device.OrderTakeoff, 1, geom.Down(-0.8)
		s.wait(8 * time.Second)
		flown.Order, flown.Setpoint.Velocity = device.OrderHold, geom.Vec3{}
		s.wait(3 * time.Second)
		s.onRead = func(r *device.Readings) { r.Autopilot.Status = last.Status }
		s.wait(time.Second / 2)
		s.onRead, s.onWrite = nil, nil
		s.untilTakenOver()
		s.refused(view.Engage, "did not see where the vehicle was armed")
		s.ask(view.Resume)
		s.refused(view.Return, "the arming point is unknown")
	})
}

func TestAPilotWhoArmsDuringABenchMissionReturnsToWhereThatWas(t *testing.T) {
	s := newStory(t, setup{mission: "walk"})
	s.wait(2 * time.Second)
	s.flyUntil("walking")
	s.until("a metre's walk", func(view.Status) bool { return s.flightView().NorthM > 1 })
	s.onRead = func(r *device.Readings) { r.Autopilot.Status.Value.Armed = true }
	s.untilTakenOver()
	s.expect(math.Abs(s.flightView().NorthM) < 0.1, "to be at the arming point, not at %+v", s.flightView())
}

func TestAutoStartsNoFlightPhaseOnTheGround(t *testing.T) {
	s := newStory(t, setup{sets: []string{"sim.autopilot=arducopter"}, mission: missionOf(t, "courier", "return_height_m = 3",
		`{ do = "takeoff", height_m = 2 }, { do = "grasp", north_m = 4, east_m = 0, height_m = 0.5 }, { do = "goto", north_m = 1, east_m = 0 },
		{ do = "wait", seconds = 0.5 }, { do = "release", north_m = 4, east_m = 3, height_m = 0.5 }, { do = "return" }`)})
	s.flyTo("wait")
	s.steered(geom.Down(0.4), func(view.Flight) bool { return !s.readings.Autopilot.Airborne.Value })
	s.strike("takeover")
	s.untilTakenOver()
	s.ask(view.Resume)
	s.wait(time.Second / 2)
	s.onWrite = func(c *device.Commands) { s.expect(c.JawDrive == 0, "the jaws to keep their load") }
	s.refused(view.Auto, "on the ground")
	s.wait(3 * time.Second)
}

func TestTheLastRunsSignalDoesNotVouchForABenchLighting(t *testing.T) {
	s := newStory(t, setup{mission: missionOf(t, "torchbearer", "", `{ do = "light", fire = "make" }`)})
	s.does()
	s.onRead = func(r *device.Readings) { r.Torch.Value.TargetLit = true } // its radio is still in range
	s.until("readiness", ready)
	s.ask(view.Arm)
	s.flyUntil("lighting the target")
}

func TestAFaultStruckByHandEndsWithItsRun(t *testing.T) {
	s := newStory(t, setup{mission: missionOf(t, "courier", "return_height_m = 2", `{ do = "takeoff", height_m = 1.5 }, { do = "land" }`)})
	s.flyUntil("climbing")
	s.strike("takeover")
	s.untilTakenOver()
	s.ask(view.Resume, view.Land)
	s.endsSafely("landed on request")
	s.does()
}

// silenceAutopilot stops the telemetry for a while. It comes back in a frame whose origin has moved, as after a change of battery.
func (s *story) silenceAutopilot(moved geom.Vec3) {
	last := s.readings.Autopilot
	s.onRead = func(r *device.Readings) { r.Autopilot = last }
	s.wait(10 * time.Second)
	s.onRead = func(r *device.Readings) {
		r.Autopilot.Motion.Value.Position = r.Autopilot.Motion.Value.Position.Sub(moved)
	}
	s.wait(2 * time.Second)
}

func TestAnAutopilotRestartedBetweenFlightsEndsTheRun(t *testing.T) {
	s := newStory(t, setup{mission: missionOf(t, "courier", "return_height_m = 2", `{ do = "takeoff", height_m = 1.5 },
		{ do = "goto", north_m = 5, east_m = 0 }, { do = "land" }, { do = "takeoff", name = "again", height_m = 1.5 }, { do = "return" }`)})
	s.flyTo("again")
	s.silenceAutopilot(geom.Vec3{})
	s.expect(s.status().Running && s.status().Next == view.Arm, "a mere gap to change nothing")
	s.silenceAutopilot(s.position())
	s.expect(s.status().Outcome == "the arming point was lost", "the run to end")
}

func TestCapturedPointsFollowAJumpButNotARestartOfTheAutopilot(t *testing.T) {
	s := newStory(t, setup{mission: missionOf(t, "courier", "return_height_m = 2\npoints = { spot = { height_m = 1.5 } }",
		`{ do = "takeoff", height_m = 1.5 }, { do = "goto", at = "spot" }, { do = "land" }`)})
	s.wait(3 * time.Second)
	s.submit(view.Request{Verb: view.Capture, Text: "spot"}, "")
	s.onRead = func(r *device.Readings) { r.Autopilot.Motion.Value.Position.X += 3 }
	s.wait(time.Second)
	s.does()
	s.expect(math.Abs(s.position().X-3) < 0.5, "to land where it stood, not at %v", s.position())
	s.silenceAutopilot(geom.V(5, 0, 0))
	s.refused(view.Arm, "capture the point spot")
}

func TestALandingAskedForAtSpeedDoesNotStopOverATarget(t *testing.T) {
	for _, set := range []string{"sim.autopilot=px4", "sim.autopilot=arducopter", "sim.navigation=shaken"} {
		t.Run(set, func(t *testing.T) {
			t.Parallel()
			s := newStory(t, setup{sets: []string{set}, mission: missionOf(t, "percher", "claws = 'perched'\nreturn_height_m = 3",
				`{ do = "takeoff", height_m = 2.5 }, { do = "wait", seconds = 10 }, { do = "goto", north_m = 12, east_m = 0 },
				{ do = "perch", north_m = 7, east_m = 0, height_m = 1.5, heading_deg = 0 }`)})
			s.play("2.3 m from the perch", func(view.Status) bool { return s.flightView().NorthM > 4.7 })
			s.expect(s.said(steersByReceiver) == (set == "sim.navigation=shaken"), "only a shaken vehicle to fly its own descent")
			s.keepsOff(7, 0, 1.8)
			s.ask(view.Land)
			s.endsSafely("landed on request")
		})
	}
}

func TestAVehicleThatMeetsTheRodAskewGoesAround(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.flyUntil("descending")
	s.until("the last stretch", func(view.Status) bool { return s.snapshot().Target.UpM > -0.02 })
	s.onRead = func(r *device.Readings) { // it seems to be spun round between two images
		attitude := &r.Autopilot.Attitude.Value
		attitude.Rotation, r.Frames = geom.FromYaw(geom.Radians(8)).Mul(attitude.Rotation), nil
	}
	s.until("going around", func(now view.Status) bool { return now.Detail == "going around" })
	s.onRead = nil
	s.expect(s.said("blown off the perch"), "the reason")
	s.does()
}

func TestAVehicleSetDownBesideItsPerchDoesNotStartPerching(t *testing.T) {
	s := newStory(t, setup{mission: "perch", sets: []string{"sim.autopilot=arducopter"}})
	s.flyTo("perch")
	s.steered(geom.V(-0.7, 0, 0), func(view.Flight) bool { return s.fromHome() < 3 || s.flightView().NorthM < 0 })
	s.steered(geom.Down(0.4), func(view.Flight) bool { return !s.readings.Autopilot.Airborne.Value })
	s.strike("takeover")
	s.untilTakenOver()
	s.ask(view.Resume)
	s.wait(time.Second / 2)
	s.refused(view.Next, "on the ground")
}

func TestEngageFoldsAnArmThatIsOut(t *testing.T) {
	s := newStory(t, setup{mission: "get-fire"})
	s.pilotClimbs()()
	s.onRead = func(r *device.Readings) { r.Arm.Value.Angles[1] += 0.3 }
	s.ask(view.Engage)
	s.wait(time.Second / 10)
	s.expect(s.commands.ArmRates[1] < 0, "the shoulder to fold, not %v", s.commands.ArmRates)
}
