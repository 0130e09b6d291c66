package mavlink_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/drivers/mavlink"
	"falconer/drivers/mavlink/wire"
)

// intervals returns the last interval asked for each message, in microseconds.
func (b *bench) intervals() map[uint32]float32 {
	asked := map[uint32]float32{}
	for _, m := range b.sent(common.MAV_CMD_SET_MESSAGE_INTERVAL) {
		asked[uint32(m.Param1)] = m.Param2
	}
	return asked
}

func (b *bench) sayAs(system uint8, msg message.Message) {
	b.far.Send(b.now, wire.NewCodec(system, 1).Encode(nil, msg))
}

func TestOnlyTheFirstCopterIsHeard(t *testing.T) {
	b := newBench(t, px4)
	b.mute = true
	b.sayAs(255, &common.MessageHeartbeat{Type: common.MAV_TYPE_GCS})
	b.sayAs(3, &common.MessageHeartbeat{Type: common.MAV_TYPE_FIXED_WING, Autopilot: arduCopter})
	b.run(time.Second)
	if b.readings.Autopilot.Status.Present || !strings.Contains(b.health.Fault, "not a copter") {
		t.Fatalf("link %+v", b.health)
	}

	b.mute, b.armed = false, true
	b.run(time.Second)
	b.mute = true
	b.run(5 * time.Second)
	b.sayAs(4, &common.MessageHeartbeat{Type: common.MAV_TYPE_QUADROTOR, Autopilot: arduCopter})
	b.run(100 * ms)
	if status := b.readings.Autopilot.Status.Value; status.Firmware != device.PX4 || !strings.Contains(b.health.Fault, "stopped") {
		t.Errorf("left a flying vehicle for another: %+v, %+v", status, b.health)
	}
	beat := receivedOf[*common.MessageHeartbeat](b)[0]
	if beat.Type != 18 || beat.Autopilot != 8 {
		t.Errorf("the station's heartbeat is %+v", beat)
	}
}

func TestTelemetryFromAnUnknownAutopilotPromptsAHeartbeat(t *testing.T) {
	b := newBench(t, px4)
	b.now = tick // just after a regular heartbeat
	b.driver = mavlink.New(profile.Autopilot{TelemetryHz: 50, SystemID: vehicleSystem})
	b.intercept = func(m *common.MessageCommandLong) bool { return m.Param1 != 0 }
	b.run(200 * ms)
	if !b.readings.Autopilot.Status.Present {
		t.Errorf("no heartbeat came of %+v", b.sent(common.MAV_CMD_REQUEST_MESSAGE))
	}
}

func TestTheSystemIDPicksAmongCopters(t *testing.T) {
	b := newBench(t, px4)
	b.driver, b.mute = mavlink.New(profile.Autopilot{TelemetryHz: 50, SystemID: vehicleSystem}), true
	b.sayAs(4, &common.MessageHeartbeat{Type: common.MAV_TYPE_QUADROTOR, Autopilot: arduCopter})
	b.run(time.Second)
	if !strings.Contains(b.health.Fault, "system 4 is heard") {
		t.Errorf("link %+v", b.health)
	}
	b.mute = false
	b.run(time.Second)
	if b.readings.Autopilot.Status.Value.Firmware != device.PX4 || b.health.Fault != "" {
		t.Errorf("link %+v", b.health)
	}
}

func TestStreamsAreRequestedAgain(t *testing.T) {
	for name, upset := range map[string]func(*bench){
		"reopened port": func(b *bench) { b.driver.Reset() },
		"reboot":        func(b *bench) { b.boot = time.Second },
		"silence":       func(b *bench) { b.mute = true; b.run(5 * time.Second); b.mute, b.received = false, nil },
		"truth wanted":  func(b *bench) { b.driver.WantTruth() },
	} {
		b := flyingPX4(t, px4Hold)
		b.received = nil
		upset(b)
		b.run(1500 * ms)
		asked := b.intervals()
		wantTruth := float32(1e6)
		if name == "truth wanted" {
			wantTruth = 20000
		}
		if asked[32] != 20000 || asked[30] != 20000 || asked[105] != 20000 || asked[115] != wantTruth || asked[108] != wantTruth {
			t.Errorf("%s: asked for %v", name, asked)
		}
	}
}

func TestOnlyMissingStreamsAreChased(t *testing.T) {
	b := connected(t, arduCopter)
	b.run(5 * time.Second)
	if asked := b.intervals(); asked[30] == 0 || asked[32] != 0 || asked[108] != 0 {
		t.Errorf("asked for %v", asked)
	}
}

func TestStampsFollowADriftingClock(t *testing.T) {
	for rate, limit := range map[float64]time.Duration{1: 0, 1.0001: ms, 0.9: 15 * ms, 1.1: 15 * ms} {
		b := connected(t, px4)
		b.bootRate = rate
		for range 6000 {
			b.run(tick)
			if b.stampError().Abs() > limit {
				t.Fatalf("at rate %v a stamp is off by %v after %v", rate, b.stampError(), b.now)
			}
		}
	}
}

func TestLateTelemetryIsOld(t *testing.T) {
	b := connected(t, px4)
	b.lag = 800 * ms
	b.run(2 * time.Minute)
	if age := b.now - b.readings.Autopilot.Motion.At; age < b.lag || b.stampError() != 0 {
		t.Errorf("age %v, stamp off by %v", age, b.stampError())
	}
}

func TestFrozenTelemetryAges(t *testing.T) {
	for _, rate := range []float64{1, 0} {
		b := connected(t, px4)
		b.frozen, b.bootRate = true, rate
		b.run(5 * time.Second)
		if b.readings.Autopilot.Motion.Fresh(b.now, 5*time.Second) || b.readings.Autopilot.Resets != 0 {
			t.Errorf("clock rate %v: %+v at %v", rate, b.readings.Autopilot, b.now)
		}
	}
}

func TestRebootIsAResetAndEndsTheOrder(t *testing.T) {
	b := connected(t, px4)
	b.steer()
	b.order(device.OrderArm, 100*ms)
	b.boot = time.Second
	b.run(2 * time.Second)
	b.wantOrders(device.OrderNone, device.OrderArm)
	b.wantNotice("restarted")
	if a := b.readings.Autopilot; a.Resets != 1 || !a.Motion.Fresh(b.now, 50*ms) || b.stampError() != 0 {
		t.Errorf("%+v at %v", a, b.now)
	}
}

func TestDeafAutopilotIsAFault(t *testing.T) {
	b := connected(t, px4)
	b.deaf = true
	b.run(5 * time.Second)
	if !strings.Contains(b.health.Fault, "does not answer") {
		t.Errorf("link %+v", b.health)
	}
	b.deaf = false
	b.run(200 * ms)
	if b.health.Fault != "" {
		t.Errorf("link %+v", b.health)
	}
}

func TestNonsenseIsDroppedAndCounted(t *testing.T) {
	b := connected(t, px4)
	nan, boot := float32(math.NaN()), uint32(b.boot/ms)
	nonsense := []message.Message{
		&common.MessageLocalPositionNed{TimeBootMs: boot + 5, Vz: nan},
		&common.MessageLocalPositionNed{TimeBootMs: boot + 3_600_000},
		&common.MessageAttitude{TimeBootMs: boot, Yaw: float32(math.Inf(1))},
		&common.MessageAttitudeQuaternion{TimeBootMs: boot},
		&common.MessageHighresImu{TimeUsec: math.MaxUint64},
		&common.MessageGlobalPositionInt{TimeBootMs: boot, Lat: 91e7},
		&common.MessageSimState{Q1: 1, Alt: nan},
	}
	b.say(nonsense...)
	b.run(100 * ms)
	a := b.readings.Autopilot
	believed := b.health.Simulated || a.Attitude.Present || a.Force.Present || a.Place.Present || b.stampError() != 0
	if believed || b.health.Dropped != uint64(len(nonsense)) {
		t.Errorf("link %+v, readings %+v", b.health, a)
	}
}

func TestUnits(t *testing.T) {
	b := connected(t, arduCopter)
	boot := uint32(b.boot / ms)
	b.say(
		&common.MessageScaledImu{TimeBootMs: boot, Xacc: 100, Zacc: -1000},
		&common.MessageAttitudeQuaternion{TimeBootMs: boot, Q1: -0.5, Q2: -0.5, Q3: -0.5, Q4: -0.5},
		&common.MessageSysStatus{VoltageBattery: 12600, BatteryRemaining: -1},
	)
	b.run(100 * ms)
	a := b.readings.Autopilot
	if a.Force.Value.Sub(geom.V(0.98, 0, -9.81)).Norm() > 0.01 || a.Battery.Value != (device.Battery{Volts: 12.6}) {
		t.Errorf("force %v, battery %+v", a.Force.Value, a.Battery.Value)
	}
	// A third of a turn about the diagonal takes x to y.
	if nose := a.Attitude.Value.Rotation.Apply(geom.V(1, 0, 0)); nose.Sub(geom.V(0, 1, 0)).Norm() > 1e-9 {
		t.Errorf("the nose points along %v", nose)
	}
}

func TestTruthMarksTheLinkAndStaysOutOfTheReadings(t *testing.T) {
	for _, msg := range []message.Message{
		&common.MessageSimState{Q1: 1, Lat: 473977420, LatInt: 473977421, LonInt: 85455940, Alt: 488.5, Vd: -1.5},
		&common.MessageHilStateQuaternion{AttitudeQuaternion: [4]float32{1}, Lat: 473977421, Lon: 85455940, Alt: 488500, Vz: -150},
	} {
		b, twin := connected(t, px4), connected(t, px4)
		b.say(msg)
		b.run(100 * ms)
		twin.run(100 * ms)
		truth := b.driver.Truth().Value
		if truth.Place != (geom.LatLon{LatitudeDeg: 47.3977421, LongitudeDeg: 8.545594}) || truth.Altitude != 488.5 || truth.Velocity.Z != -1.5 {
			t.Errorf("%T gave %+v", msg, truth)
		}
		if !b.health.Simulated || twin.health.Simulated || !reflect.DeepEqual(b.readings, twin.readings) {
			t.Errorf("%T: link %+v, readings %+v", msg, b.health, b.readings)
		}

		b.driver.Reset() // another autopilot may have been plugged in
		b.run(tick)
		if b.health.Simulated {
			t.Error("still simulated")
		}
	}
}

func TestEstimatorResetsAreCounted(t *testing.T) {
	b := connected(t, px4)
	b.say(&common.MessageOdometry{ResetCounter: 255}, &common.MessageOdometry{ResetCounter: 255}, &common.MessageOdometry{})
	b.say(&common.MessageStatustext{Text: "EKF3 lane switch 1"}, &common.MessageStatustext{Text: "EKF3 IMU0 is using GPS"})
	b.run(100 * ms)
	if got := b.readings.Autopilot.Resets; got != 2 {
		t.Errorf("%d resets, want 2", got)
	}
}

func TestLeavingLandIsNotShownBeforeTheDisarm(t *testing.T) {
	b := flyingPX4(t, px4Land)
	b.landed = common.MAV_LANDED_STATE_ON_GROUND
	b.run(100 * ms)
	b.mode, b.armed = px4Hold, false
	b.say(&common.MessageCurrentMode{CustomMode: px4Hold})
	for range 15 {
		b.run(tick)
		if status := b.readings.Autopilot.Status.Value; status.Armed && status.Mode != device.ModeLand {
			t.Fatalf("status %+v", status)
		}
	}
	if b.readings.Autopilot.Status.Value.Armed {
		t.Error("the disarm was not seen")
	}
}

func TestPX4IsHealthyIfOnlyItsModePreventsArming(t *testing.T) {
	b := connected(t, px4)
	// The summary of the checks, with its bit for Takeoff mode set and then clear.
	for _, armable := range []uint8{0x02, 0xfd} {
		b.say(&common.MessageEvent{Id: 27825120, LogLevels: 0x88, Arguments: [40]uint8{11: armable}}, &common.MessageSysStatus{})
		b.run(100 * ms)
		if got := b.readings.Autopilot.Healthy.Value; got != (armable == 0x02) {
			t.Errorf("healthy is %v for modes %#x", got, armable)
		}
	}
	b.wantSent(common.MAV_CMD_RUN_PREARM_CHECKS, 1)
}

func (b *bench) texts() (texts []string) {
	for _, notice := range b.notices {
		texts = append(texts, string(notice.Severity)+" "+notice.Text)
	}
	return texts
}

func TestTextChunksAreJoined(t *testing.T) {
	b := connected(t, px4)
	a50, b50 := strings.Repeat("a", 50), strings.Repeat("b", 50)
	b.say(
		&common.MessageStatustext{Severity: 2, Text: a50}, &common.MessageStatustext{Severity: 2, ChunkSeq: 1, Text: "end\t"},
		&common.MessageStatustext{Severity: 6, Text: "No ap_message for mavlink id (115)"},
		&common.MessageStatustext{Severity: 4, Id: 1, Text: a50}, &common.MessageStatustext{Severity: 4, Id: 1, ChunkSeq: 2, Text: "gap"},
		&common.MessageStatustext{Severity: 6, Id: 2, Text: b50},
	)
	b.run(time.Second)
	if want := []string{"alarm " + a50 + "end", "warning " + a50 + "…gap", "info " + b50}; !slices.Equal(b.texts(), want) {
		t.Errorf("got %q", b.texts())
	}
}

func TestEventsAreShownWithoutFlooding(t *testing.T) {
	b := connected(t, px4)
	for range 50 {
		b.say(
			&common.MessageEvent{Id: 16910493, LogLevels: 0x62}, &common.MessageEvent{Id: 28241790, LogLevels: 0x33},
			&common.MessageEvent{Id: 31382480, LogLevels: 0x44, Arguments: [40]uint8{4: 6}}, &common.MessageEvent{Id: 7, LogLevels: 0x64},
			&common.MessageEvent{Id: 8, LogLevels: 0x26},
		)
		b.run(100 * ms)
	}
	want := []string{
		"alarm event 16910493: arming denied because a check fails", "info event 28241790: no offboard setpoints are arriving",
		"warning event 31382480: a failsafe has taken over with Return", "warning event 7 (warning)", "info event 8 (info)",
	}
	if !slices.Equal(b.texts(), want) {
		t.Errorf("got %q", b.texts())
	}

	b.notices = nil
	for id := range uint32(500) {
		b.say(&common.MessageEvent{Id: 100 + id})
		b.run(tick / 10)
	}
	b.run(100 * ms)
	if shown := uint64(len(b.notices)); shown > 100 || shown+b.health.Dropped != 500 {
		t.Errorf("%d shown and %d dropped of 500", shown, b.health.Dropped)
	}
}

func BenchmarkSimulatedSecond(b *testing.B) {
	bench := flyingPX4(b, px4Offboard)
	bench.steer()
	b.ReportAllocs()
	for b.Loop() {
		bench.run(time.Second)
		bench.received = bench.received[:0]
	}
}
