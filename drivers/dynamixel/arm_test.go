package dynamixel_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/profile"
	"falconer/core/torch/arm"
	"falconer/drivers/dynamixel"
	"falconer/drivers/dynamixel/servo"
)

const period = 10 * time.Millisecond

// The first servo's range crosses its count's wrap, the second is reversed
// with its zero on another turn, and the third is geared.
var settings = profile.Arm{
	ServoIDs: [3]int{4, 9, 2}, ZeroCount: [3]int{10, -9000, 2048}, CountsPerTurn: profile.Triple{4096, -4096, 16384},
	MinDeg: profile.Triple{-90, -135, -20}, MaxDeg: profile.Triple{90, 10, 110}, StowPathDeg: []profile.Triple{{0, -125, 105}},
}

// bench wires the driver to emulated servos that move at their goal rates.
type bench struct {
	driver   *dynamixel.Arm
	bus      *servo.Bus
	now      time.Duration
	angles   arm.Joints
	rates    arm.Joints
	commands device.Commands
	readings device.Readings
	link     device.Link

	cut        bool
	latency    time.Duration
	answers    []byte
	answerAt   time.Duration
	collisions int
	limpTicks  int
}

func newBench() *bench {
	b := &bench{driver: dynamixel.NewArm(settings), bus: servo.NewBus(settings), angles: arm.Joints{-0.5, -2, 1.7}}
	b.run(time.Second)
	b.limpTicks = 0
	return b
}

func (b *bench) run(d time.Duration) {
	for end := b.now + d; b.now < end; b.now += period {
		var powered [3]bool
		b.rates, powered = b.bus.Goals(b.now)
		if powered != [3]bool{true, true, true} {
			b.limpTicks++
		}
		for i := range b.angles {
			b.angles[i] += b.rates[i] * period.Seconds()
		}
		b.bus.Sense(b.angles, b.rates)
		if b.now >= b.answerAt {
			b.driver.Receive(b.now, b.answers)
			b.answers = b.answers[:0]
		}
		b.link = b.driver.Report(b.now, &b.readings)
		b.driver.Transmit(b.now, &b.commands, func(data []byte) {
			if len(b.answers) > 0 {
				b.collisions++
			}
			if !b.cut {
				b.bus.Receive(b.now, data, func(answer []byte) { b.answers, b.answerAt = append(b.answers, answer...), b.now+b.latency })
			}
		})
	}
}

func near(a, b arm.Joints, tolerance float64) bool {
	return max(math.Abs(a[0]-b[0]), math.Abs(a[1]-b[1]), math.Abs(a[2]-b[2])) <= tolerance
}

// expectTracking checks that the arm moves as commanded and is read truly.
func (b *bench) expectTracking(t *testing.T) {
	t.Helper()
	got := b.readings.Arm
	if b.link.Fault != "" || !got.Fresh(b.now, 5*period) || got.Value.Fault {
		t.Fatalf("%+v, %+v", b.link, got)
	}
	if !near(b.rates, b.commands.ArmRates, 0.013) || !near(got.Value.Rates, b.rates, 1e-9) || !near(got.Value.Angles, b.angles, 0.02) {
		t.Errorf("read %+v, but the arm is at %v moving at %v", got.Value, b.angles, b.rates)
	}
}

func (b *bench) expectNotices(t *testing.T, count int, text string) {
	t.Helper()
	if n := b.readings.Notices; len(n) != count || count > 0 && !strings.Contains(n[0].Text, text) {
		t.Errorf("notices %v, want %d of %q", n, count, text)
	}
}

func TestNewServosAreSetUpAndTrackAcrossTheirWraps(t *testing.T) {
	b := newBench()
	b.commands.ArmRates = arm.Joints{0.4, 0.5, -0.45}
	for range 40 {
		b.run(100 * time.Millisecond)
		b.expectTracking(t)
	}
	b.expectNotices(t, 0, "")
	if !b.link.Simulated || b.link.Dropped != 0 {
		t.Errorf("%+v", b.link)
	}
	if n := testing.AllocsPerRun(5, func() { b.run(time.Second) }); n != 0 {
		t.Errorf("%v allocations a second", n)
	}
}

func TestARestartedStationNeverLetsTheArmGoLimp(t *testing.T) {
	b := newBench()
	b.commands.ArmRates = arm.Joints{0.1, 0.1, 0.1}
	b.now += time.Minute
	b.driver = dynamixel.NewArm(settings)
	b.run(time.Second)
	b.driver.Reset()
	b.run(time.Second)
	b.expectTracking(t)
	if b.limpTicks != 0 {
		t.Errorf("limp for %d ticks", b.limpTicks)
	}
}

func TestTheArmRecoversFromAStallOfAnyLength(t *testing.T) {
	for stall := time.Duration(0); stall < 300*time.Millisecond; stall += 5 * time.Millisecond {
		b := newBench()
		b.commands.ArmRates = arm.Joints{0.1, 0.2, -0.1}
		b.run(100 * time.Millisecond)
		b.now += stall
		b.run(500 * time.Millisecond)
		b.expectTracking(t)
		if stall+period > 100*time.Millisecond {
			b.expectNotices(t, 3, "bus watchdog")
		} else {
			b.expectNotices(t, 0, "")
		}
	}
}

// No sync read follows the servos' clocks during a set-up, so a trip then is easily missed.
func TestTheArmRecoversFromAStallAtAnyStepOfItsSetUp(t *testing.T) {
	for ticks := range time.Duration(40) {
		b := newBench()
		b.commands.ArmRates = arm.Joints{0.1, 0.2, -0.1}
		b.driver.Reset()
		b.run(ticks * period)
		b.now += 150 * time.Millisecond
		b.run(time.Second)
		b.expectTracking(t)
	}
}

func TestAServoThatRestartsWhileAnotherIsAwaitedIsNotLeftLimp(t *testing.T) {
	b := newBench()
	b.commands.ArmRates = arm.Joints{0.1, 0.2, -0.1}
	b.bus.Silence(0, b.now+2*time.Second)
	b.run(1500 * time.Millisecond)
	b.bus.Reboot(2, b.now)
	b.run(1500 * time.Millisecond)
	b.expectTracking(t)
}

func TestALostAnswerDoesNotMoveAnArmWithAHardwareError(t *testing.T) {
	b := newBench()
	b.commands.ArmRates = arm.Joints{0.1, 0.2, -0.1}
	b.bus.Fail(1, servo.Overload)
	b.run(time.Second)
	b.answers = nil
	for range 10 {
		b.run(period)
		if b.rates != (arm.Joints{}) {
			t.Fatalf("rates %v", b.rates)
		}
	}
}

func TestACutCableStopsTheArmUntilItIsMended(t *testing.T) {
	b := newBench()
	b.commands.ArmRates = arm.Joints{0.1, 0.2, -0.1}
	b.run(100 * time.Millisecond)
	b.cut = true
	b.run(120 * time.Millisecond)
	if b.rates != (arm.Joints{}) || b.link.Fault == "" {
		t.Errorf("rates %v, %+v", b.rates, b.link)
	}
	b.run(time.Second)
	b.cut = false
	b.run(500 * time.Millisecond)
	b.expectTracking(t)
}

func TestARebootedServoIsNamedAndSetUpAgain(t *testing.T) {
	for joint, name := range []string{"servo 4", "servo 9", "servo 2"} {
		b := newBench()
		b.commands.ArmRates = arm.Joints{0.3, 0.2, -0.6}
		b.run(2 * time.Second)
		b.bus.Reboot(joint, b.now+2*time.Second)
		b.run(1900 * time.Millisecond)
		if !strings.HasPrefix(b.link.Fault, name+" does not answer") || b.rates != (arm.Joints{}) {
			t.Errorf("%+v, rates %v", b.link, b.rates)
		}
		b.run(600 * time.Millisecond)
		b.expectTracking(t)
		b.expectNotices(t, 1, name+" restarted")
	}
}

func TestAHardwareErrorStopsTheArmUntilThePowerIsCycled(t *testing.T) {
	b := newBench()
	b.commands.ArmRates = arm.Joints{0.1, 0.2, -0.1}
	b.bus.Fail(1, servo.Overheating|servo.Overload)
	b.run(time.Second)
	b.expectNotices(t, 1, "servo 9 has a hardware error (overheating, overload)")
	if got := b.readings.Arm; !got.Value.Fault || !got.Fresh(b.now, 2*period) || b.rates != (arm.Joints{}) || b.link.Fault == "" {
		t.Errorf("%+v, rates %v, %+v", got, b.rates, b.link)
	}
	b.bus.Reboot(1, b.now)
	b.run(time.Second)
	b.expectTracking(t)
}

func TestASlowAdapterCausesNoCollision(t *testing.T) {
	b := newBench()
	b.latency, b.commands.ArmRates = 17*time.Millisecond, arm.Joints{0.1, 0.2, -0.1}
	b.driver.Reset()
	b.run(2 * time.Second)
	b.expectTracking(t)
	if b.collisions != 0 || b.link.Dropped != 0 {
		t.Errorf("%d collisions, %+v", b.collisions, b.link)
	}
}

func TestServosBehindASlowAdapterDoNotSetEachOtherUpForEver(t *testing.T) {
	b := newBench()
	b.latency, b.commands.ArmRates = 17*time.Millisecond, arm.Joints{0.1, 0.2, -0.1}
	b.bus.Reboot(2, b.now+300*time.Millisecond)
	b.run(3 * time.Second)
	b.expectTracking(t)
	b.expectNotices(t, 1, "servo 2 restarted")
}

func TestRatesBeyondALimitKeepTheirDirection(t *testing.T) {
	b := newBench()
	b.commands.ArmRates = arm.Joints{1, 0, -1.5}
	b.run(50 * time.Millisecond)
	const limit = 128 * 0.229 * 2 * math.Pi / 60 / 4 // the geared joint's
	if !near(b.rates, arm.Joints{limit / 1.5, 0, -limit}, 0.013) {
		t.Errorf("rates %v", b.rates)
	}
	b.commands.ArmRates[1] = math.NaN()
	b.run(50 * time.Millisecond)
	if b.rates != (arm.Joints{}) {
		t.Errorf("rates %v for a command that is no number", b.rates)
	}
}

// FuzzAnswers puts one well-framed packet of rubbish on the bus, both ways.
func FuzzAnswers(f *testing.F) {
	f.Add(uint8(3), uint8(4), uint8(dynamixel.Status), []byte{0x87})
	f.Add(uint8(50), uint8(dynamixel.Broadcast), uint8(dynamixel.SyncRead), []byte{255, 255, 255, 255, 4})
	f.Fuzz(func(t *testing.T, ticks, id, instruction uint8, parameters []byte) {
		b := newBench()
		b.driver.Reset()
		b.run(time.Duration(ticks%64) * period)
		data := dynamixel.Packet{ID: id, Instruction: dynamixel.Instruction(instruction), Parameters: parameters}.Append(nil)
		b.driver.Receive(b.now, data)
		b.bus.Receive(b.now, data, func([]byte) {})
		b.run(2 * time.Second)
		if !b.readings.Arm.Fresh(b.now, 5*period) {
			t.Errorf("the arm is not read any more: %+v", b.link)
		}
	})
}
