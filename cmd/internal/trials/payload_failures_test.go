package trials

import (
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"falconer/cmd/internal/vehicle"
	"falconer/core/device"
	"falconer/core/mission"
	"falconer/core/station"
	"falconer/core/torch/arm"
	"falconer/core/view"
)

func holding(now view.Status) bool { return now.Holding }

func TestAStaleAccelerometerIsNotSteeredBy(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.flyUntil("descending")
	frozen := s.readings.Autopilot.Force
	s.onRead = func(r *device.Readings) { r.Autopilot.Force = frozen }
	s.wait(5 * time.Second)
	s.expect(s.status().TakenOver && s.said("acceleration") && s.vehicle.World.Verdict().Safe, "the autopilot's own hold")
}

func TestAPerchedVehicleDoesNotWalk(t *testing.T) {
	p, perch := setup{mission: "perch"}.load(t)
	_, walk := setup{mission: "walk"}.load(t)
	owner, err := station.New(p, []mission.Mission{perch, walk}, perch.Name)
	if err != nil {
		t.Fatal(err)
	}
	devices, err := vehicle.Open(p, owner, 1, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	s := &story{flight: &flight{station: owner, vehicle: devices, devices: devices}, t: t}
	s.flyTo("rest")
	s.ask(view.Abort)
	s.endsSafely("aborted")
	s.expect(s.send(view.Request{From: tester, Verb: view.Select, Text: walk.Name}) == nil, "walk to be selected")
	s.refused(view.Confirm, "on a perch")
}

func TestJawsThatStallBelowTheThresholdLoseTheirPower(t *testing.T) {
	s := newStory(t, setup{mission: "parcel", sets: []string{"gripper.threshold_a=3"}})
	s.flyTo("carry")
	s.expect(s.commands.JawDrive == 0 && s.station.Snapshot().Gripper.Held, "a held parcel and an unpowered motor")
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

func TestAPhaseThatNeverSettlesIsGivenUp(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.onWrite = func(c *device.Commands) { c.Flight.Setpoint.YawRate = 0 } // so it never lines up
	s.flyTo("approach")
	s.ask(view.Next)
	s.until("giving up", holding)
	s.expect(s.said("taking too long"), "the reason in the journal")
}

func TestFrozenJointsEndTheirPhase(t *testing.T) {
	s := newStory(t, setup{mission: "get-fire"})
	s.flyTo("approach")
	stowed := s.readings.Arm.Value
	s.onRead = func(r *device.Readings) { r.Arm.Value = stowed }
	s.ask(view.Next)
	s.until("giving up", holding)
	s.expect(s.said("did not unfold"), "the arm's failure in the journal")

	s = newStory(t, setup{mission: "walk"})
	s.wait(2 * time.Second)
	standing := s.readings.Legs.Value
	s.onRead = func(r *device.Readings) { r.Legs.Value = standing }
	s.flyUntil("walking")
	s.until("giving up", holding)
	s.expect(*s.vehicle.World.Verdict().Metrics.DistanceM < 0.3, "a stop within a few strides")
}

func TestAReleaseWithNoHeadingKeepsTheVehicles(t *testing.T) {
	file := filepath.Join(t.TempDir(), "errand.toml")
	text := `format = 1
vehicle = "courier"
return_height_m = 3
step = [{do="takeoff", height_m=2}, {do="grasp", north_m=4, east_m=0, height_m=1}, {do="release", north_m=4, east_m=4, height_m=1}, {do="return"}]`
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for seed := uint64(1); seed <= 4; seed++ {
		s := newStory(t, setup{mission: file, seed: seed})
		s.flyTo("release")
		before := s.station.Snapshot().Flight.HeadingDeg
		s.flyTo("return")
		turn := math.Remainder(s.station.Snapshot().Flight.HeadingDeg-before, 360)
		s.expect(math.Abs(turn) < 2, "no turn, not %.1f°", turn)
	}
}

func TestThePaperVariantAlsoGetsClearOnHold(t *testing.T) {
	s := newStory(t, setup{mission: "parcel", sets: []string{paperVariant, "sim.autopilot=ideal"}})
	s.play("closing jaws", func(view.Status) bool { return s.readings != nil && s.readings.Gripper.Value.Angle > 0.7 })
	s.ask(view.Hold)
	s.wait(8 * time.Second)
	snapshot := s.station.Snapshot()
	s.expect(snapshot.Gripper.State == "open" && snapshot.Flight.HeightM > 1.4, "open jaws above the parcel")
}

func TestTheClawActuatorObeysTheMotorStop(t *testing.T) {
	s := newStory(t, setup{mission: "walk", sets: []string{"claw.actuator=true"}})
	s.wait(2 * time.Second)
	s.flyUntil("switching the claws")
	s.wait(300 * time.Millisecond)
	s.ask(view.StopMotors)
	s.wait(3 * time.Second)
	s.expect(s.station.Snapshot().Claw.Mode == "unknown", "claws stopped half-way")
}

func TestASecondTourBeginsBySwitchingTheClawsBack(t *testing.T) {
	s := newStory(t, setup{mission: "tour"})
	s.finish()
	s.wait(3 * time.Second)
	s.expect(s.status().Next == view.Confirm && s.station.Snapshot().Phases[0].Name == "claws", "a gate for the claws")
	s.finish()
	s.endsSafely(view.OutcomeComplete)
}
