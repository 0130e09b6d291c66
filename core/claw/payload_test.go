package claw

import (
	"math"
	"strings"
	"testing"
	"time"

	"falconer/configs"
	"falconer/core/device"
	"falconer/core/flight"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/task"
	"falconer/core/testkit"
)

// bench is a disarmed vehicle whose leg servos reach each command in one tick.
type bench struct {
	*Payload
	tick   task.Tick
	pitch  float64
	frozen bool // the servos do not move
	silent bool // the leg board does not report
}

func newBench(vehicle string, sets ...string) *bench {
	profile := testkit.Must(configs.LoadProfile(configs.Options{Vehicle: vehicle, Sets: append(sets, "legs.servo_lag_s=0")}))
	b := &bench{
		Payload: testkit.Must(New(profile, nil)),
		tick:    task.Tick{Dt: 0.01, Readings: &device.Readings{}, Navigator: flight.NewNavigator()},
	}
	b.tick.Readings.Legs.Value.Joints = b.legs.Stand()
	b.step(func() {})
	return b
}

// step runs one tick, with act in the place of the phase's task.
func (b *bench) step(act func()) {
	t := &b.tick
	t.Now += 10 * time.Millisecond
	t.Readings.Autopilot.Attitude = device.Measured(device.Attitude{Rotation: geom.FromEuler(0, b.pitch, 2)}, t.Now)
	if !b.silent {
		t.Readings.Legs = device.Measured(t.Readings.Legs.Value, t.Now)
	}
	t.Navigator.Update(t.Now, &t.Readings.Autopilot)
	b.Sense(t)
	act()
	b.Command(t)
	if t.Commands.Legs.Move && !b.frozen {
		t.Readings.Legs.Value.Joints = t.Commands.Legs.Joints
	}
}

// finish steps until the progress is final, for at most the given seconds.
func (b *bench) finish(seconds float64, step func(*task.Tick) task.Progress) (progress task.Progress) {
	for end := b.tick.Now + geom.Seconds(seconds); b.tick.Now < end && !progress.Done && !progress.Failed; {
		b.step(func() { progress = step(&b.tick) })
	}
	return progress
}

func TestTiltIsTheLeanOfTheCentreOfMassAboutTheRodsAxis(t *testing.T) {
	// The percher's centre is 160 mm above its soles, which are 20 mm above the axis.
	for _, pitchDeg := range []float64{0, 10, -25} {
		b := newBench("percher")
		b.pitch = geom.Radians(pitchDeg)
		b.step(func() {})
		sin, cos := math.Sincos(b.pitch)
		if got, want := b.tilt(&b.tick), math.Atan2(-160*sin, 160*cos+20); math.Abs(got-want) > 1e-9 {
			t.Errorf("pitched up by %g°: a tilt of %.2f°, want %.2f°", pitchDeg, geom.Degrees(got), geom.Degrees(want))
		}
	}
}

func TestAnArmThatReachesOutLeansALevelVehicle(t *testing.T) {
	b := newBench("lab")
	work, _ := b.vehicle.Arm.Model().Inverse(b.vehicle.Arm.WorkPointM.Vec())
	b.tick.Readings.Arm = device.Measured(device.Arm{Angles: b.vehicle.Arm.Stowed()}, 0)
	stowedDeg := geom.Degrees(b.tilt(&b.tick))
	b.tick.Readings.Arm.Value.Angles = work
	// Its 22 N·m put the centre of 35 kg 64 mm forward: 14 mm ahead of the claws, about 0.8 m below.
	if outDeg := geom.Degrees(b.tilt(&b.tick)); math.Abs(stowedDeg) > 0.3 || math.Abs(outDeg-1) > 0.1 {
		t.Errorf("a tilt of %.2f° stowed and %.2f° at the work point, want about 0° and 1°", stowedDeg, outDeg)
	}
}

func TestAWalkStopsWithItsFeetTogetherAtEachObstacle(t *testing.T) {
	for reason, obstruct := range map[string]func(*bench){
		"not hyperextended":  func(b *bench) { b.Declare(device.ClawsPerched) },
		"motors are armed":   func(b *bench) { b.tick.Readings.Autopilot.Status.Value.Armed = true },
		"board is silent":    func(b *bench) { b.silent = true },
		"no progress":        func(b *bench) { b.frozen = true },
		"too near the 20.1°": func(b *bench) { b.pitch = geom.Radians(-14) },
	} {
		b := newBench("percher")
		b.Declare(device.ClawsHyperextended)
		walk := b.Start(&b.tick, mission.Phase{Kind: mission.Walk, Distance: 2})
		if progress := b.finish(2, walk.Step); progress.Detail != "walking" {
			t.Fatalf("after 2 s: %+v", progress)
		}
		obstruct(b)
		progress := b.finish(3, walk.Step)
		if !progress.Failed || !strings.Contains(progress.Detail, reason) || b.tick.Commands.Legs.Joints != b.legs.Stand() {
			t.Errorf("%s: %+v, with the legs sent to %v", reason, progress, b.tick.Commands.Legs.Joints)
		}
	}
}

func TestAJogMovesOneJointAndStopsNearTipping(t *testing.T) {
	const rightHip = 2
	b := newBench("percher")
	want := b.legs.Stand()
	want[1].Hip += 0.1
	jog := func(t *task.Tick) task.Progress { return b.Jog(t, rightHip, want[1].Hip) }
	if progress := b.finish(1, jog); !progress.Done || b.tick.Readings.Legs.Value.Joints != want {
		t.Errorf("%+v at %v, want done at %v", progress, b.tick.Readings.Legs.Value.Joints, want)
	}
	b.pitch, want[1].Hip = geom.Radians(14), 0
	if progress := b.finish(1, jog); !progress.Failed || b.tick.Commands.Legs.Move {
		t.Errorf("at a pitch of 14°: %+v and %+v", progress, b.tick.Commands.Legs)
	}
}

func TestPreflightKnowsWhatEachModeAndAPerchAllow(t *testing.T) {
	type kinds = []mission.Kind
	for _, row := range []struct {
		mode    device.ClawMode
		perched bool
		kinds   kinds
		refusal string
	}{
		{device.ClawsPerched, false, kinds{mission.Takeoff, mission.Perch}, ""},
		{device.ClawsHyperextended, false, kinds{mission.Takeoff, mission.Perch}, "perch needs perched"},
		{device.ClawsUnknown, false, kinds{mission.Walk}, "walk needs hyperextended"},
		{device.ClawsPerched, false, kinds{mission.SwitchClaws, mission.Walk}, ""},
		{device.ClawsPerched, true, kinds{mission.SwitchClaws, mission.Walk}, "switch-claws would drop"},
		{device.ClawsPerched, true, kinds{mission.Unperch, mission.Land, mission.SwitchClaws, mission.Walk}, ""},
	} {
		b := newBench("percher", "claw.actuator=true")
		b.mode, b.perched = row.mode, row.perched
		var phases []mission.Phase
		for _, kind := range row.kinds {
			phases = append(phases, mission.Phase{Kind: kind, Name: string(kind)})
		}
		if check := b.Check(&b.tick, phases)[0]; check.OK != (row.refusal == "") || !strings.Contains(check.Detail, row.refusal) {
			t.Errorf("%+v: got %+v", row, check)
		}
	}
}
