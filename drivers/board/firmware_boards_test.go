package board

import (
	"math"
	"time"

	"falconer/core/claw/gait"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/parcel"
	"falconer/core/parcel/mpc"
)

// The wiring tables of docs/hardware.md.
const (
	closePin, openPin = 9, 10

	igniterPin, heaterPin        = 5, 6
	safetyValvePin, mainValvePin = 7, 8
	targetLitPin                 = 12

	perchedSwitchPin, extendedSwitchPin = 2, 3
	firstServoPin                       = 4
	toPerchedPin, toExtendedPin         = 8, 9
)

var (
	motorPins    = []int{closePin, openPin}
	torchPins    = []int{igniterPin, heaterPin, safetyValvePin, mainValvePin}
	actuatorPins = []int{toPerchedPin, toExtendedPin}
)

func (u *uno) expectNear(what string, got, want, within float64) {
	u.Helper()
	if math.Abs(got-want) > within {
		u.Errorf("%s is %.4g, want %.4g", what, got, want)
	}
}

// setJaws gives the potentiometer a count, and the ACS712 a current.
func (u *uno) setJaws(count int, amperes float64) {
	u.tell("analog 0 %.0f", (float64(count)+0.5)*5000/MaxCount)
	const zeroMillivolts = 2530 // off its nominal 2500, as a real one is
	u.tell("analog 1 %.0f", zeroMillivolts+185*amperes)
}

// drive is the bridge's mean output.
func (u *uno) drive() float64 { return u.pins[closePin].high - u.pins[openPin].high }

func gripperReports(u *uno) {
	u.setJaws(500, 0)
	u.run(400 * ms)
	u.expectNear("the angle", geom.Degrees(u.readings.Gripper.Value.Angle), 20, 0.01)
	u.expectNear("the current at rest", u.readings.Gripper.Value.Current, 0, 0.01)
	for _, amperes := range []float64{1.5, -0.65} {
		u.commands.JawDrive = math.Copysign(1, amperes)
		u.run(30 * ms)
		u.setJaws(500, amperes)
		u.run(30 * ms)
		u.expectNear("the current", u.readings.Gripper.Value.Current, math.Abs(amperes), 0.03)
	}
}

func gripperDrives(u *uno) {
	u.run(150 * ms)
	for _, drive := range []float64{0.15, 0.8, -0.4, -1, 0.5, 1, -0.9, 0} {
		u.commands.JawDrive = drive
		u.run(40 * ms)
		u.expectNear("the drive", u.drive(), drive, 0.02)
	}
	u.expectHigh("with no drive", motorPins)
}

// gripperStallsLikeItsEndpoint gives the firmware and the simulator's board the same story.
func gripperStallsLikeItsEndpoint(u *uno) {
	twin := gripperBench()
	u.setJaws(300, 0)
	u.run(400 * ms)
	twin.run(400 * ms)
	count := 300
	for _, part := range []struct {
		what           string
		drive, amperes float64
		countsPerTick  int
		unplugged      bool
		lasts          time.Duration
		want           float64
	}{
		{"moving under load", 1, 1, 1, false, 1300 * ms, 1},
		{"nearly stalled long enough", 1, 1.5, 0, false, 1100 * ms, 1},
		{"stalled", 1, 1.5, 0, false, 150 * ms, 0},
		{"cut, with the jaws springing back", 1, 0, -1, false, 100 * ms, 0},
		{"reversed, with a dead current sensor", -1, 0, 0, false, 1950 * ms, -1},
		{"still for too long", -1, 0, 0, false, 100 * ms, 0},
		{"unplugged", -1, 0, 0, true, 300 * ms, 0},
		{"plugged in again", -1, 0, 0, false, 50 * ms, -1},
	} {
		u.commands.JawDrive, twin.commands.JawDrive = part.drive, part.drive
		u.down, twin.downCut = intact, part.unplugged
		if part.unplugged {
			u.down = severed
		}
		for range part.lasts / reportPeriod {
			count += part.countsPerTick
			u.setJaws(count, part.amperes)
			twin.report = GripperReport{Count: uint16(count), Milliamps: uint16(1000 * part.amperes)}
			u.run(reportPeriod)
			twin.run(reportPeriod)
		}
		if simulated := twin.board.Command(twin.now); u.drive() != part.want || simulated != part.want {
			u.Errorf("%s: the firmware drives %v and the endpoint %v, want %v", part.what, u.drive(), simulated, part.want)
		}
	}
}

// gripperLetsContactBeSeen closes on a parcel under the station's own logic,
// with the longest surge that a profile may set.
func gripperLetsContactBeSeen(u *uno) {
	settings := testGripper
	settings.ThresholdA, settings.SurgeS = 0.6, 1
	const parcelCount = 400 // 40 degrees
	params := mpc.PaperParams()
	params.JawClose = geom.Radians(40)
	jaws := parcel.NewGripper(settings, params)

	count, amperes := parcelCount+50, 0.0
	for jaws.Grip == parcel.Free && u.now < 3*time.Second {
		amperes = 0
		if u.drive() > 0.5 && count > parcelCount {
			count, amperes = count-2, 0.15
		} else if u.drive() > 0.5 {
			amperes = 1.5
		}
		u.setJaws(count, amperes)
		u.run(reportPeriod)
		jaws.Sense(u.now, reportPeriod.Seconds(), u.readings.Gripper)
		if u.now > 400*ms {
			jaws.Drive(1)
		}
		u.commands.JawDrive = jaws.Command()
	}
	if jaws.Grip != parcel.Holding || jaws.Reading.Current < settings.ThresholdA {
		u.Errorf("grip %q at %v A", jaws.Grip, jaws.Reading.Current)
	}
}

func torchReports(u *uno) {
	const conversion = 130 * ms
	u.tell("analog 0 750")
	u.run(4 * conversion)
	if !u.readings.Torch.Value.FlameFault || u.readings.Torch.Value.TargetLit {
		u.Errorf("with nothing connected: %+v", u.readings.Torch)
	}
	u.expectNear("the cabin", u.readings.Torch.Value.Cabin, 25, 0.6)

	// The temperatures and their bits are from table 4 of the MAX31855's data sheet.
	for bits, want := range map[string]float64{"64001900": 1600, "064C1900": 100.75, "FFF0EC00": -1, "F060C900": -250} {
		u.tell("thermocouple %s", bits)
		u.run(conversion)
		u.expectNear("the flame", u.readings.Torch.Value.Flame, want, 0.06)
	}
	for _, broken := range []string{"00011901", "00000000"} {
		u.tell("thermocouple 3E801900")
		u.run(conversion)
		u.tell("thermocouple %s", broken)
		u.run(conversion)
		if u.readings.Torch.Value.FlameFault || u.readings.Torch.Value.Flame != 1000 {
			u.Errorf("after one bad reading: %+v", u.readings.Torch)
		}
		u.run(2 * conversion)
		if !u.readings.Torch.Value.FlameFault {
			u.Errorf("%s is no fault", broken)
		}
	}

	u.tell("input %d 0", targetLitPin)
	u.commands.Torch.Valve = true
	u.run(40 * ms)
	u.expectHigh("gas alone", torchPins, safetyValvePin, mainValvePin)
	if got := u.readings.Torch.Value; !got.TargetLit || !got.Valve || got.Heater {
		u.Errorf("%+v", got)
	}
	u.commands.Torch = device.TorchCommand{Prove: true}
	u.run(40 * ms)
	u.expectHigh("proving", torchPins, safetyValvePin)
	u.down = severed
	u.run(Watchdog + reportPeriod)
	u.expectHigh("proving, with no commands", torchPins)
}

func torchGuardsItsHeater(u *uno) {
	u.commands.Torch.Heater = true
	u.run(150 * ms)
	for millivolts, want := range map[int][]int{0: nil, 300: {heaterPin}, 1000: {heaterPin}, 1200: nil} {
		u.tell("analog 0 %d", millivolts)
		u.run(40 * ms)
		u.expectHigh("heating", torchPins, want...)
		if u.readings.Torch.Value.Heater != (want != nil) {
			u.Errorf("at %d mV: %+v", millivolts, u.readings.Torch)
		}
	}
}

func (u *uno) setFeedback(millivolts ...int) {
	for joint, value := range millivolts {
		u.tell("analog %d %d", joint, value)
	}
}

func (u *uno) expectPulses(when string, microseconds ...float64) {
	u.Helper()
	for joint, want := range microseconds {
		u.expectNear("a pulse "+when, u.pins[firstServoPin+joint].pulseMicros, want, 15)
	}
}

func legsAt(hipDeg, kneeDeg float64) device.LegCommand {
	leg := gait.Leg{Hip: geom.Radians(hipDeg), Knee: geom.Radians(kneeDeg)}
	return device.LegCommand{Move: true, Joints: [2]gait.Leg{leg, leg}}
}

func legsMoveAndHold(u *uno) {
	u.setFeedback(1500, 1200, 1400, 0)
	u.run(200 * ms)
	u.expectPulses("at the start, with one wire loose", 1500, 1200, 1400, 0)
	joints := u.readings.Legs.Value.Joints
	u.expectNear("the left hip", geom.Degrees(joints[0].Hip), -35, 0.7)
	u.expectNear("the left knee", geom.Degrees(joints[0].Knee), 38, 0.7)
	u.expectNear("the right hip", geom.Degrees(joints[1].Hip), -26, 0.7)

	u.commands.Legs = legsAt(-44, 170)
	u.run(60 * ms)
	u.expectPulses("with the knees at their limit", 1400, 2000, 1600, 1000)
	u.commands.Legs = legsAt(-44, 47)
	u.setFeedback(1380, 1300, 1600, 1700)
	u.run(60 * ms)
	u.down = severed
	u.run(400 * ms)
	u.expectPulses("with no commands", 1400, 1300, 1600, 1700)
	held := 0.0
	for range 20 {
		u.run(reportPeriod)
		held += u.pins[firstServoPin].high * 10_000
	}
	u.expectNear("the number of pulses in 0.2 s", held/1400, 10, 0.3)
}

func legsStopPushing(u *uno) {
	u.setFeedback(1400, 1800, 1600, 1700)
	u.commands.Legs = legsAt(-44, 47)
	u.run(time.Second)
	u.expectPulses("at first", 1400, 1300, 1600, 1700)
	u.run(500 * ms)
	u.expectPulses("with the left knee blocked", 1400, 1800, 1600, 1700)
}

func legsSwitchTheClaws(u *uno) {
	u.tell("input %d 0", perchedSwitchPin)
	u.commands.Legs.Claws = device.ClawsPerched
	u.run(200 * ms)
	u.expectHigh("at the end stop", actuatorPins)
	if got := u.readings.Legs.Value.Claws; got != device.ClawsPerched {
		u.Errorf("the claws are %s", got)
	}

	u.commands.Legs.Claws = device.ClawsHyperextended
	u.tell("input %d 1", perchedSwitchPin)
	u.run(30 * ms)
	u.expectHigh("on the way", actuatorPins, toExtendedPin)
	u.expectNear("a jammed stroke, in seconds,", u.timeUntilLow(toExtendedPin).Seconds(), 4, 0.05)

	u.tell("input %d 0", extendedSwitchPin)
	u.run(30 * ms)
	if u.readings.Legs.Value.Claws != device.ClawsHyperextended {
		u.Errorf("the claws are %s", u.readings.Legs.Value.Claws)
	}
}
