package mavlink_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/core/device"
	"falconer/drivers/mavlink/wire"
)

func TestTheSimulatedAutopilotServesEveryReading(t *testing.T) {
	onBothSimulators(t, func(r *rehearsal) {
		r.wantReady()
		a := r.readings.Autopilot
		if a.Version != r.either("1.18.0", "4.6.2") || a.GNSS.Value.Fix != device.FixRTK || !a.Radio.Value ||
			!a.Parameters.Complete() || a.UTC.Present || a.Inspector != nil {
			r.Errorf("%+v", a)
		}

		date := time.Date(2031, 5, 6, 7, 8, 9, 0, time.UTC)
		r.pilot.SetDate(date)
		toldAt := r.now
		r.pilot.LoseRadio(true)
		r.run(2 * time.Second)
		a = r.readings.Autopilot
		if off := a.UTC.Value.Sub(date) - (a.UTC.At - toldAt); off.Abs() > 2*tick || a.Radio.Value {
			r.Errorf("the time is off by %v; radio %v", off, a.Radio)
		}
	})
}

func TestRatesAreRestoredWithinTwoSecondsOfAReboot(t *testing.T) {
	onBothSimulators(t, func(r *rehearsal) {
		r.pilot.Reboot()
		r.run(2 * time.Second)
		r.wantNotice("restarted")
		r.wantReady()

		r.driver.Inspect()
		r.run(2500 * ms)
		flows := r.readings.Autopilot.Inspector.Flows
		i := slices.IndexFunc(flows, func(f device.Flow) bool { return f.Name == "LOCAL_POSITION_NED" })
		if i < 0 || flows[i].RateHz < 49 || flows[i].RateHz > 51 || flows[i].Fields[0].Name != "time_boot_ms" {
			r.Errorf("flows %+v", flows)
		}
	})
}

func TestARefusedArmShowsItsResultAndItsReason(t *testing.T) {
	onBothSimulators(t, func(r *rehearsal) {
		r.pilot.RefuseArming(true)
		r.order(device.OrderArm)
		r.wantNotice(r.either("refused the command (temporarily rejected)", "refused the command (failed)"))
		r.wantNotice(r.either("the compasses differ by 47 degrees", "Arm: Compasses inconsistent"))
	})
}

func TestPreflightSaysWhyTheAutopilotIsNotReady(t *testing.T) {
	onBothSimulators(t, func(r *rehearsal) {
		r.pilot.DrainBattery()
		r.run(time.Second)
		if first := r.failedChecks()[0]; first.Name != "pre-arm" || !strings.Contains(first.Detail, "attery") {
			r.Errorf("%+v", first)
		}
	})
}

func TestALostFixDegradesNavigationUntilItReturns(t *testing.T) {
	onBothSimulators(t, func(r *rehearsal) {
		r.order(device.OrderArm)
		for _, lost := range []bool{true, false} {
			r.pilot.LoseFix(lost)
			r.run(500 * ms)
			if got := r.readings.Autopilot.Degraded; (got != "") != lost {
				r.Errorf("lost is %v, and degraded is %q", lost, got)
			}
		}
	})
}

func TestWhatDegradesNavigation(t *testing.T) {
	const sound = 0x3f
	for _, c := range []struct {
		name, want    string
		before, after common.GPS_FIX_TYPE
		flags         common.ESTIMATOR_STATUS_FLAGS
		lasts         time.Duration
	}{
		{"indoors", "", 0, 0, sound, 2 * time.Second},
		{"fixed to float", "", 6, 5, sound, 2 * time.Second},
		{"at rest", "", 3, 3, sound | common.ESTIMATOR_CONST_POS_MODE, 2 * time.Second},
		{"short glitch", "", 3, 3, sound | common.ESTIMATOR_GPS_GLITCH, 800 * ms},
		{"long glitch", "rejects", 3, 3, sound | common.ESTIMATOR_GPS_GLITCH, 2 * time.Second},
		{"corrections lost", "RTK", 6, 3, sound, 200 * ms},
		{"no position", "level position", 0, 0, 0x27, 2 * time.Second},
	} {
		b := connected(t, px4)
		b.say(&common.MessageGpsRawInt{FixType: c.before})
		b.armed = true
		b.run(time.Second)
		for range c.lasts / (100 * ms) {
			b.say(&common.MessageGpsRawInt{FixType: c.after}, &common.MessageEstimatorStatus{Flags: c.flags})
			b.run(100 * ms)
		}
		if got := b.readings.Autopilot.Degraded; !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: degraded is %q", c.name, got)
		}
	}
}

func TestOnlySatellitesGiveTheTime(t *testing.T) {
	clock := &common.MessageSystemTime{TimeUnixUsec: 1_900_000_000_000_000}
	for _, c := range []struct {
		firmware common.MAV_AUTOPILOT
		fix      common.GPS_FIX_TYPE
		trusted  bool
	}{{px4, 3, false}, {arduCopter, 1, false}, {arduCopter, 3, true}} {
		b := connected(t, c.firmware)
		b.say(&common.MessageGpsRawInt{TimeUsec: uint64(b.boot.Microseconds()), FixType: c.fix}, clock)
		b.run(100 * ms)
		if utc := b.readings.Autopilot.UTC; utc.Present != c.trusted {
			t.Errorf("%+v gives %+v", c, utc)
		}
	}
}

// The wall clock of a synctest bubble starts in 2000, and sleeping moves it
// while the station's own clock stands still.
func TestSteppingTheWallClockChangesNoByteSent(t *testing.T) {
	fly := func(t *testing.T, step func()) (frames []message.Message) {
		b := signedBench(t)
		b.steer()
		for range 4 {
			b.run(time.Second)
			step()
		}
		if b.health.Fault != "" || len(b.setpoints()) < 190 {
			t.Errorf("link %+v after %d setpoints", b.health, len(b.setpoints()))
		}
		return receivedOf[message.Message](b)
	}
	today := fly(t, func() {})
	synctest.Test(t, func(t *testing.T) {
		stepped := fly(t, func() { time.Sleep(time.Hour) })
		if !slices.Equal(encodeAll(today), encodeAll(stepped)) {
			t.Error("what is sent depends on the wall clock")
		}
	})
	for _, msg := range today {
		if _, isTime := msg.(*common.MessageSystemTime); isTime {
			t.Error("the station sent the time")
		}
	}
}

func encodeAll(messages []message.Message) (data []byte) {
	codec := wire.NewCodec(vehicleSystem, 1)
	for _, msg := range messages {
		data = codec.Encode(data, msg)
	}
	return data
}

// telemetryTick returns one tick of a flying vehicle's traffic, through a driver
// that is equipped as in a live station.
func telemetryTick(t testing.TB) func() {
	b := flyingPX4(t, px4Offboard)
	b.steer()
	b.driver.Inspect()
	data := encodeAll([]message.Message{
		&common.MessageLocalPositionNed{X: 1, Vz: 1}, &common.MessageAttitude{Yawspeed: 1}, &common.MessageHighresImu{Zacc: -9.8},
		&common.MessageOdometry{Quality: 1}, &common.MessageSysStatus{BatteryRemaining: 50}, &common.MessageServoOutputRaw{Servo4Raw: 1500},
	})
	return func() {
		b.driver.Receive(b.now, data)
		b.driver.Report(b.now, &b.readings)
		b.driver.Transmit(b.now, &b.commands, func([]byte) {})
	}
}

func TestTelemetryAllocatesNothing(t *testing.T) {
	run := telemetryTick(t)
	for range 100 { // past the inspector's report, which is not a cost of each tick
		run()
	}
	if allocations := testing.AllocsPerRun(100, run); allocations != 0 {
		t.Errorf("%v allocations a tick", allocations)
	}
}

func BenchmarkSixMessages(b *testing.B) {
	run := telemetryTick(b)
	b.ReportAllocs()
	for b.Loop() {
		run()
	}
}
