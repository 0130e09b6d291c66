package trials

import (
	"math"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/view"
)

// descentTiming returns how long into the grasp the jaws are half-way down, and
// how far above the parcel they are when they start to close.
func descentTiming(t *testing.T, sets ...string) (halfwayS, closingAtM float64) {
	s := newStory(t, setup{mission: "parcel", sets: append(sets, "sim.wind_mps=0")})
	s.flyTo("grasp")
	s.wait(5 * time.Second)
	s.ask(view.Next)
	start := s.now
	s.until("the jaws closing and half-way down", func(view.Status) bool {
		snapshot := s.snapshot()
		if height := -snapshot.Target.UpM; closingAtM == 0 && snapshot.Gripper.AngleDeg > 25 {
			closingAtM = height
		} else if halfwayS == 0 && height < 0.35 {
			halfwayS = (s.now - start).Seconds()
		}
		return halfwayS != 0 && closingAtM != 0
	})
	t.Logf("%v: half-way at %.2f s, closing %.2f m up", sets, halfwayS, closingAtM)
	return halfwayS, closingAtM
}

func TestTheMPCsWeightsShapeThePathAndTheJawTiming(t *testing.T) {
	halfway, closing := descentTiming(t)
	if slow, _ := descentTiming(t, "mpc.height_weight=4"); slow < halfway+0.5 {
		t.Errorf("half-way down after %.2f s, and with a light height weight after %.2f s", halfway, slow)
	}
	sameHalfway, late := descentTiming(t, "mpc.jaw_input_weight=200")
	if late > closing-0.1 || math.Abs(sameHalfway-halfway) > 0.3 {
		t.Errorf("the jaws closed %.2f m up, and with a costly motor %.2f m up (half-way at %.2f and %.2f s)",
			closing, late, halfway, sameHalfway)
	}
}

func TestTheMotorHasNoPowerWhileCarrying(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.flyUntil("lifting the parcel")
	s.onWrite = func(commands *device.Commands) {
		s.expect(commands.JawDrive == 0, "no drive, not %v", commands.JawDrive)
	}
	s.flyUntil("lowering the parcel")
	s.onWrite = nil
	s.finish()
	s.endsSafely(view.OutcomeComplete)
}

func TestAMissedGrabBacksOffAndTriesAgain(t *testing.T) {
	s := newStory(t, setup{mission: "parcel", faults: []string{"parcel-slip@0"}})
	s.finish()
	s.endsSafely(view.OutcomeComplete)
	verdict := s.verdict()
	s.expect(s.said("closed on nothing") && verdict.Done && *verdict.Metrics.Attempts == 2, "success at the second attempt")
}

func TestGraspingGivesUpAfterThreeRetries(t *testing.T) {
	s := newStory(t, setup{mission: "parcel", sets: []string{"control.retries=3"}})
	s.onRead = func(r *device.Readings) { // as if each grab met no parcel
		if r.Gripper.Value.Angle > 0.8 {
			r.Gripper.Value.Angle += 0.3
		}
	}
	s.flyTo("grasp")
	s.ask(view.Next)
	s.until("giving up", holding)
	s.expect(s.said("missed the parcel 4 times") && s.status().Flying, "a hold after four attempts")
}

func TestTheJawsWaitForMeasuredAlignment(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.flyUntil("waiting for alignment")
	s.onRead = func(r *device.Readings) { r.Frames = nil }
	s.eachTick = func() {
		gripper := s.snapshot().Gripper
		s.expect(gripper.GapM > gripper.ParcelM+0.02, "the pads clear of the parcel with no camera, not a gap of %.3f m", gripper.GapM)
	}
	s.until("giving up", holding)
	s.expect(s.said("lost sight"), "the loss in the journal")
}

func TestJawsThatStallBelowTheThresholdLoseTheirPower(t *testing.T) {
	s := newStory(t, setup{mission: "parcel", sets: []string{"gripper.threshold_a=3"}})
	s.flyTo("carry")
	s.expect(s.commands.JawDrive == 0 && s.snapshot().Gripper.Held, "a held parcel and an unpowered motor")
}

func TestAReleaseWithNoHeadingKeepsTheVehicles(t *testing.T) {
	file := missionFile(t, `format = 1
vehicle = "courier"
return_height_m = 3
step = [
  { do = "takeoff", height_m = 2 },
  { do = "grasp", north_m = 4, east_m = 0, height_m = 1 },
  { do = "release", north_m = 4, east_m = 4, height_m = 1 },
  { do = "return" },
]`)
	for seed := uint64(1); seed <= 4; seed++ {
		s := newStory(t, setup{mission: file, seed: seed})
		s.flyTo("release")
		before := s.snapshot().Flight.HeadingDeg
		s.flyTo("return")
		turn := math.Remainder(s.snapshot().Flight.HeadingDeg-before, 360)
		s.expect(math.Abs(turn) < 2, "no turn, not %.1f°", turn)
	}
}

func TestThePaperVariantAlsoGetsClearOnHold(t *testing.T) {
	s := newStory(t, setup{mission: "parcel", sets: []string{paperVariant, "sim.autopilot=ideal"}})
	s.play("closing jaws", func(view.Status) bool { return s.readings != nil && s.readings.Gripper.Value.Angle > 0.7 })
	s.ask(view.Hold)
	s.wait(8 * time.Second)
	snapshot := s.snapshot()
	s.expect(snapshot.Gripper.State == "open" && snapshot.Flight.HeightM > 1.4, "open jaws above the parcel")
}

func TestTheJawsWorkOnTheBench(t *testing.T) {
	s := newStory(t, setup{mission: missionFile(t, `format = 1
vehicle = "courier"
step = [{ do = "grasp" }, { do = "release" }]`)})
	s.eachTick = func() { s.expect(!s.vehicle.World.Armed(), "the motors to stay off") }
	s.finish()
	s.endsSafely(view.OutcomeComplete)
	s.expect(s.verdict().Done, "the parcel to be taken and let go")
}
