package autopilot_test

import (
	"math"
	"testing"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/geom"
)

const setInterval = common.MAV_CMD_SET_MESSAGE_INTERVAL

func TestStreamsComeAtTheIntervalAskedFor(t *testing.T) {
	const localPosition = 32
	for flavour, want := range map[string]struct {
		identity common.MAV_AUTOPILOT
		unknown  common.MAV_RESULT
	}{px4: {12, common.MAV_RESULT_FAILED}, ideal: {12, common.MAV_RESULT_FAILED}, copter: {3, common.MAV_RESULT_DENIED}} {
		b := newBench(t, "courier", flavour, 1)
		b.run(2)
		if last[*common.MessageHeartbeat](b).Autopilot != want.identity || (flavour == copter) != (len(b.counts) == 1) {
			t.Errorf("%s: sent %v unasked", flavour, b.latest)
		}
		for interval, count := range map[float32]float64{20_000: 100, 33_333: 60, -1: 0} {
			b.expect(accepted, setInterval, localPosition, interval)
			clear(b.counts)
			b.run(2)
			b.within("positions in 2 s", float64(b.counts[localPosition]), count, count)
			b.within("heartbeats in 2 s", float64(b.counts[0]), 2, 2)
		}
		b.expect(want.unknown, setInterval, 9999, 20_000)
		b.expect(common.MAV_RESULT_UNSUPPORTED, common.MAV_CMD_DO_PARACHUTE)
	}
}

func TestTimesyncGivesTheClockOfTheTelemetry(t *testing.T) {
	b := newBench(t, "courier", px4, 1)
	b.send(&common.MessageTimesync{Ts1: 1234})
	stamp := request[*common.MessageAttitude](b).TimeBootMs
	if reply := last[*common.MessageTimesync](b); reply.Ts1 != 1234 || reply.Tc1 != int64(stamp)*1e6 || stamp < 1000 {
		t.Errorf("reply %+v beside a stamp of %d ms", reply, stamp)
	}
}

func TestTelemetryDescribesTheFlight(t *testing.T) {
	onBoth(t, func(t *testing.T, flavour string) {
		b := hovering(t, "courier", flavour, 1)
		b.fly(geom.V(1, -2, 0), 0.4)
		b.run(10)
		truth := b.body.State()
		near := func(what string, latitude, longitude int32) {
			place := geom.LatLon{LatitudeDeg: float64(latitude) / 1e7, LongitudeDeg: float64(longitude) / 1e7}
			offset := b.profile.Sim.Place().OffsetTo(place)
			b.within(what, offset.Sub(truth.Position.Level()).Norm(), 0, 0.1)
		}
		global := request[*common.MessageGlobalPositionInt](b)
		near("global position error", global.Lat, global.Lon)
		b.within("height error", float64(-request[*common.MessageLocalPositionNed](b).Z)-b.height(), -0.08, 0.08)

		q := request[*common.MessageAttitudeQuaternion](b)
		axis := geom.V(float64(q.Q2), float64(q.Q3), float64(q.Q4))
		attitude := geom.Exp(axis.Unit().Scale(2 * math.Atan2(axis.Norm(), float64(q.Q1))))
		b.within("attitude error", attitude.AngleTo(truth.Attitude), 0, 0.04)

		if flavour == px4 {
			state := request[*common.MessageHilStateQuaternion](b)
			near("true position error", state.Lat, state.Lon)
			b.within("specific force", float64(request[*common.MessageHighresImu](b).Zacc), -10.1, -9.6)
		} else {
			state := request[*common.MessageSimState](b)
			near("true position error", state.LatInt, state.LonInt)
			b.within("specific force in mg", float64(request[*common.MessageScaledImu](b).Zacc), -1030, -980)
		}
		b.within("battery", float64(request[*common.MessageSysStatus](b).BatteryRemaining), 97, 99)
	})
}

func TestNavigationErrorsHaveTheirSize(t *testing.T) {
	for navigation, deviation := range map[string]float64{"rtk": 0.02, "rough": 0.2} {
		b := newBench(t, "courier", px4, 1, "sim.navigation="+navigation)
		var power float64
		for range 200 {
			b.run(0.6)
			m := request[*common.MessageLocalPositionNed](b)
			power += float64(m.Vx*m.Vx+m.Vy*m.Vy+m.Vz*m.Vz) / 600
		}
		b.within(navigation+" velocity error", math.Sqrt(power), 0.85*deviation, 1.15*deviation)
	}
}

func TestFaultsSpoilTheTelemetryButNotTheFlight(t *testing.T) {
	b := hovering(t, "courier", px4, 1)
	b.pilot.TakeOver()
	start, before := b.body.State().Position, request[*common.MessageOdometry](b)
	b.pilot.JumpEstimate(geom.V(2, 0, 0))
	after := request[*common.MessageOdometry](b)
	b.within("jump", float64(after.X-before.X), 1.99, 2.01)
	b.within("resets", float64(after.ResetCounter-before.ResetCounter), 1, 1)

	frozen := *request[*common.MessageLocalPositionNed](b)
	b.pilot.FreezePosition(true)
	b.pilot.ClaimLanded(true)
	b.run(3)
	if *request[*common.MessageLocalPositionNed](b) != frozen || b.landedState() != common.MAV_LANDED_STATE_ON_GROUND {
		t.Error("the faults do not show")
	}
	b.pilot.FreezePosition(false)
	b.pilot.ClaimLanded(false)
	if *request[*common.MessageLocalPositionNed](b) == frozen || b.landedState() != common.MAV_LANDED_STATE_IN_AIR {
		t.Error("the faults do not clear")
	}
	b.within("distance moved", b.body.State().Position.Sub(start).Norm(), 0, 0.3)
}

func TestACarriedVehicleIsSensedButNotDriven(t *testing.T) {
	b := newBench(t, "courier", px4, 1)
	b.pilot.Drives = false
	for range 2 {
		b.body.Place(geom.V(1, 0, -1.3), geom.Identity(), tick.Seconds())
	}
	b.run(1)
	b.within("height", b.height(), 0.999, 1.001)
	b.within("reported height", float64(-request[*common.MessageLocalPositionNed](b).Z), 0.9, 1.1)
}

func TestASeedFixesAFlight(t *testing.T) {
	end := func(seed uint64) geom.Vec3 { return hovering(t, "lab", px4, seed).body.State().Position }
	if first, again, other := end(1), end(1), end(2); first != again || first == other {
		t.Errorf("seeds 1, 1 and 2 ended at %v, %v and %v", first, again, other)
	}
}

func TestAStepWithoutMessagesDoesNotAllocate(t *testing.T) {
	for _, flavour := range []string{px4, copter, ideal} {
		b := hovering(t, "lab", flavour, 1)
		if n := testing.AllocsPerRun(100, func() { b.pilot.Step(b.now, tick.Seconds(), b.body) }); n != 0 {
			t.Errorf("%s: %g allocations a step", flavour, n)
		}
	}
}
