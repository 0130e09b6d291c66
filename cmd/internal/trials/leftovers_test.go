package trials

import (
	"math"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/view"
)

// These stories are about what one phase, flight or mission leaves behind for a later one.

// does flies the rest of the mission, every task of which the simulator must see done.
func (s *story) does() {
	s.t.Helper()
	s.finish()
	s.endsSafely(view.OutcomeComplete)
	s.expect(s.verdict().Done, "every task to be done")
}

func TestEachStepTakesItsOwnOfTwoNearTargets(t *testing.T) {
	for _, c := range []struct{ vehicle, top, steps string }{
		{"courier", "", `{ do = "grasp", north_m = 5.2, east_m = 0, height_m = 0.5 }, { do = "release", north_m = 4, east_m = 3, height_m = 0.5 },
			{ do = "grasp", north_m = 4, east_m = 0, height_m = 0.5 }, { do = "release", north_m = 2, east_m = 3, height_m = 0.5 }`},
		{"percher", "claws = 'perched'", `{ do = "perch", north_m = 3, east_m = 0, height_m = 1.5, heading_deg = 0 }, { do = "unperch" },
			{ do = "perch", north_m = 4.5, east_m = 0, height_m = 1.5, heading_deg = 0 }, { do = "unperch" }`},
		{"torchbearer", "", `{ do = "light", fire = "make", north_m = 5, east_m = 0, height_m = 1.5, heading_deg = 0 },
			{ do = "light", fire = "make", north_m = 5, east_m = 1.2, height_m = 1.5, heading_deg = 0 }`},
	} {
		t.Run(c.vehicle, func(t *testing.T) {
			t.Parallel()
			steps := `{ do = "takeoff", height_m = 2 }, ` + c.steps + `, { do = "return" }`
			newStory(t, setup{mission: missionOf(t, c.vehicle, "return_height_m = 3\n"+c.top, steps)}).does()
		})
	}
}

func TestALandingMovesOffEveryTarget(t *testing.T) {
	s := newStory(t, setup{mission: missionOf(t, "courier", "return_height_m = 3", `{ do = "takeoff", height_m = 2 },
		{ do = "grasp", north_m = 4, east_m = 0, height_m = 0.5 }, { do = "release", north_m = 6, east_m = 0, height_m = 0.5 },
		{ do = "return" }`)})
	s.flyTo("release")
	s.ask(view.Land)
	s.endsSafely("landed on request")
	at := s.flightView()
	s.expect(min(math.Hypot(at.NorthM-4, at.EastM), math.Hypot(at.NorthM-6, at.EastM)) > 1.6, "to land clear of both, not at %+v", at)
}

func TestALandingClearsATallStandOnItsWayAside(t *testing.T) {
	s := newStory(t, setup{mission: missionOf(t, "courier", "return_height_m = 4", `{ do = "takeoff", height_m = 3.5 },
		{ do = "grasp", north_m = 6, east_m = 0, height_m = 0.5 }, { do = "release", north_m = 4.4, east_m = 0, height_m = 2.5 },
		{ do = "return" }`)})
	s.flyTo("grasp")
	s.keepsOff(4.4, 0, 2.5)
	s.ask(view.Land)
	s.endsSafely("landed on request")
}

func TestRepeatedLegsClearTheStands(t *testing.T) {
	s := newStory(t, setup{mission: missionOf(t, "courier", "return_height_m = 5", `{ do = "takeoff", height_m = 2 },
		{ do = "goto", north_m = 2, east_m = 0 }, { do = "goto", north_m = 5, east_m = 4 }, { do = "goto", north_m = 8, east_m = 0 },
		{ do = "grasp", north_m = 5, east_m = 0, height_m = 3 }, { do = "return" }`)})
	s.flyTo("approach")
	s.keepsOff(5, 0, 3)
	s.ask(view.Repeat, view.Repeat, view.Repeat, view.Next)
	s.until("the first leg's end", func(now view.Status) bool { return now.Waiting })
}

func TestAnInterruptedReleaseKeepsItsLoadUntilTheDropPoint(t *testing.T) {
	stiff := func(c *device.Commands) { c.JawDrive = 0 }
	for name, interrupt := range map[string]func(*story){
		"a jam": func(*story) {},
		"a silent board": func(s *story) {
			s.onRead = func(r *device.Readings) { r.Gripper.Present = false }
		},
		"a take-over": struckBy("takeover"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStory(t, setup{mission: "parcel"})
			s.flyTo("release")
			s.onWrite = stiff
			s.play("the first push", func(view.Status) bool { return s.commands.JawDrive < 0 })
			interrupt(s)
			s.until("giving up", holding)
			s.wait(6 * time.Second)
			s.onRead, s.onWrite = nil, nil
			s.wait(time.Second)
			if s.status().TakenOver {
				s.ask(view.Resume)
				s.wait(time.Second)
			}
			s.submit(view.Request{Verb: view.Nudge, Nudge: view.Offset{UpM: 1}}, "")
			s.wait(3 * time.Second)
			s.ask(view.Next)
			s.does()
		})
	}
}

func TestALoadLeftInTheJawsBarsAPerch(t *testing.T) {
	s := newStoryWithEveryMission(t, setup{mission: "parcel", vehicle: "lab"})
	s.flyTo("carry")
	s.ask(view.Land)
	s.endsSafely("landed on request")
	s.submit(view.Request{Verb: view.Select, Text: "perch"}, "")
	s.wait(2 * time.Second)
	s.refused(view.Arm, "holding a parcel")
}

func TestAVehicleTakenDownFromItsPerchForgetsIt(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.flyTo("unperch")
	s.ask(view.Abort)
	s.until("the end", ended)
	// The same station goes on with a vehicle on the ground, which it is shown being carried to.
	perch, from := s.position(), s.now
	standing := newStory(t, setup{mission: "perch"})
	standing.wait(s.now)
	standing.station = s.station
	s = standing
	s.onRead = func(r *device.Readings) {
		motion := &r.Autopilot.Motion.Value
		motion.Position = perch.Toward(motion.Position, min(1, (s.now-from).Seconds()/20))
	}
	s.wait(22 * time.Second)
	s.expect(!s.snapshot().Claw.OnPerch, "to be off the perch")
	s.untilArmed()
	s.onWrite = func(c *device.Commands) { s.expect(c.Flight.Order != device.OrderTakeoff, "no take-off on a hold") }
	s.ask(view.Hold)
	s.wait(time.Second)
}

func TestALightingThatFoundNoTorchLooksAgain(t *testing.T) {
	s := newStory(t, setup{mission: "get-fire"})
	s.flyTo("approach")
	s.onRead = func(r *device.Readings) {
		r.Frames = append([]device.Frame(nil), r.Frames...)
		for i := range r.Frames {
			r.Frames[i].Blobs = nil
		}
	}
	s.ask(view.Skip, view.Next)
	s.until("giving up", holding)
	s.wait(10 * time.Second)
	s.onRead = nil
	s.ask(view.Next)
	s.does()
}

const twoFlights = `{ do = "takeoff", height_m = 1.5 }, { do = "goto", north_m = 3, east_m = 0 }, { do = "return" },
	{ do = "wait", seconds = 1 }, { do = "takeoff", height_m = 1.5 }, { do = "land" }`

func flatBattery(r *device.Readings) { r.Autopilot.Battery.Value.Percent = 5 }

func TestALowBatteryOnTheWayHomeEndsTheMissionThere(t *testing.T) {
	s := newStory(t, setup{mission: missionOf(t, "courier", "return_height_m = 2", twoFlights)})
	s.flyUntil("flying home")
	s.onRead = flatBattery
	s.endsSafely("the battery is low")
}

func TestALowBatteryOnTheLastWayHomeOnlyHurriesIt(t *testing.T) {
	s := newStory(t, setup{mission: missionOf(t, "courier", "return_height_m = 2",
		`{ do = "takeoff", height_m = 1.5 }, { do = "goto", north_m = 3, east_m = 0 }, { do = "return" }`)})
	s.flyUntil("flying home")
	s.onRead = flatBattery
	s.endsSafely(view.OutcomeComplete)
}

func TestALowBatteryIsNotHeldAgainstTheNextFlight(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.flyUntil("unloading the thrust")
	s.onRead = flatBattery
	s.flyTo("unperch")
	s.refused(view.Arm, "battery")
	s.onRead = nil
	s.does()
}

func TestEachLandingMayBePutOff(t *testing.T) {
	s := newStory(t, setup{mission: missionOf(t, "courier", "return_height_m = 2", twoFlights)})
	gust := func() {
		s.flyUntil("landing")
		s.strike("gust")
		s.wait(time.Second)
		s.expect(s.status().Detail != "landing", "the landing to be put off")
		s.ask(view.Hold)
		s.wait(15 * time.Second)
		s.ask(view.Next)
	}
	gust()
	gust()
	gust()
	s.flyTo("wait")
	gust()
}

func TestTheLastTorchsSignalDoesNotVouchForTheNext(t *testing.T) {
	s := newStory(t, setup{mission: missionOf(t, "torchbearer", "return_height_m = 3", `{ do = "takeoff", height_m = 2 },
		{ do = "light", fire = "make", north_m = 5, east_m = 0, height_m = 1.5, heading_deg = 0 },
		{ do = "light", fire = "make", north_m = 5, east_m = 2, height_m = 1.5, heading_deg = 0 }, { do = "return" }`)})
	s.flyUntil("backing away")
	s.onRead = func(r *device.Readings) { r.Torch.Value.TargetLit = true } // its radio is still in range
	s.flyUntil("lighting the target")
	s.wait(20 * time.Second)
	s.ask(view.Confirm)
	s.does()
}

func TestAVehicleResumedOnTheGroundStartsNoFlightPhase(t *testing.T) {
	s := newStory(t, setup{mission: "parcel", sets: []string{"sim.autopilot=arducopter"}})
	s.flyTo("carry")
	s.ask(view.Skip)
	s.onWrite = func(c *device.Commands) { // as a pilot would set it down
		c.Flight.Setpoint = device.Setpoint{Steering: device.SteerVelocity, Velocity: geom.V(-0.7, 0, 0.4)}
		if s.flightView().HeightM < 0.5 {
			c.Flight.Setpoint.Velocity.X = 0
		}
	}
	s.until("the ground", func(view.Status) bool { return !s.readings.Autopilot.Airborne.Value })
	s.onWrite = nil
	s.strike("takeover")
	s.untilTakenOver()
	s.ask(view.Resume)
	s.wait(time.Second / 2)
	s.expect(s.status().Next == view.Disarm, "to be offered disarming")
	s.refused(view.Next, "on the ground")
	s.ask(view.Disarm)
	s.endsSafely("taken over")
}

func TestNoWaitIsRepeatedWithTheMotorsIdling(t *testing.T) {
	s := newStory(t, setup{mission: missionOf(t, "courier", "return_height_m = 2", twoFlights)})
	s.flyTo("wait")
	s.flyTo("takeoff")
	s.untilArmed()
	s.refused(view.Repeat, "disarm first")
}
