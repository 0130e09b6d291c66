package autopilot_test

import (
	"math"
	"strings"
	"testing"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/core/geom"
)

const armDisarm = common.MAV_CMD_COMPONENT_ARM_DISARM

func TestEveryVehicleFliesAndLandsOnEveryAutopilot(t *testing.T) {
	for _, vehicle := range []string{"courier", "percher", "torchbearer", "lab"} {
		for flavour, disarmsAfter := range map[string][2]float64{px4: {2.9, 4.5}, copter: {1.5, 4}, ideal: {2.9, 3.1}} {
			for seed, navigation := range []string{"rtk", "rough"} {
				t.Run(vehicle+" "+flavour+" "+navigation, func(t *testing.T) {
					b := hovering(t, vehicle, flavour, uint64(seed), "sim.navigation="+navigation)
					b.within("speed in a hover", b.velocity().Norm(), 0, 0.25+0.4*float64(seed))
					b.expect(b.refusal(), armDisarm, 0)
					b.expect(accepted, common.MAV_CMD_NAV_LAND, 0, 0, 0, nan, nan, nan, nan)
					if state := b.landedState(); state != common.MAV_LANDED_STATE_LANDING {
						t.Errorf("landed state %v", state)
					}
					b.until("touchdown", 15, func() bool { return b.body.State().Resting })
					b.within("time to disarm", b.until("disarm", 10, b.disarmed), disarmsAfter[0], disarmsAfter[1]+2*float64(seed))
					b.intact()

					// PX4 goes back to offboard; ArduCopter stays in land, and cannot arm there.
					b.run(1)
					if flavour == copter {
						b.expect(b.refusal(), armDisarm, 1)
					}
					if mode := b.mode(); mode != px4Offboard && mode != copterLand {
						t.Errorf("mode %#x after landing", mode)
					}
				})
			}
		}
	}
}

func TestArmingIsRefusedUntilTheChecksPass(t *testing.T) {
	onBoth(t, func(t *testing.T, flavour string) {
		b := newBench(t, "courier", flavour, 1)
		healthy := func() bool {
			return request[*common.MessageSysStatus](b).OnboardControlSensorsHealth&common.MAV_SYS_STATUS_PREARM_CHECK != 0
		}
		b.expect(b.refusal(), armDisarm, 1)
		text, event := last[*common.MessageStatustext](b), last[*common.MessageEvent](b)
		if flavour == copter && !strings.HasPrefix(text.Text, "Arm: ") || flavour == px4 && (text != nil || event == nil) {
			t.Errorf("explained by text %+v and event %+v", text, event)
		}
		b.within("time to be ready", b.until("ready", 1, healthy), 0.3, 1)

		b.pilot.DrainBattery()
		b.send(&common.MessageHeartbeat{Type: common.MAV_TYPE_GCS})
		b.expect(b.refusal(), armDisarm, 1)
		if healthy() || last[*common.MessageStatustext](b) == nil {
			t.Error("a flat battery went unreported")
		}
		// Only ArduCopter lets the force code skip its checks.
		b.expect(map[string]common.MAV_RESULT{px4: b.refusal(), copter: accepted}[flavour], armDisarm, 1, 21196)
	})
}

func TestTheHeartbeatTrailsTheAcknowledgementAndIdlingDisarms(t *testing.T) {
	for flavour, limit := range map[string]float64{px4: 11, copter: 10} {
		b := newBench(t, "courier", flavour, 1)
		b.run(0.1)
		b.arm()
		if stale := b.mode() == px4Hold; stale != (flavour == px4) {
			t.Errorf("%s: mode %#x just after the acknowledgement", flavour, b.mode())
		}
		lag := b.until("armed flag", 1, func() bool {
			return last[*common.MessageHeartbeat](b).BaseMode&common.MAV_MODE_FLAG_SAFETY_ARMED != 0
		})
		b.within("lag of the armed flag", lag, 0.5, 1)
		b.within("idle time", lag+b.until("disarm", 12, b.disarmed), limit-0.1, limit+0.1)
	}
}

func TestOffboardNeedsAStream(t *testing.T) {
	b := newBench(t, "courier", px4, 1)
	b.run(1)
	b.engage(accepted)
	b.expect(b.refusal(), armDisarm, 1)

	b = hovering(t, "courier", px4, 1)
	b.expect(accepted, common.MAV_CMD_DO_SET_MODE, 1, 4, 3)
	b.setpoint = nil
	b.run(1.5)
	b.engage(b.refusal())
}

func TestPX4ReturnsWhenSetpointsStopAndComesBackUnasked(t *testing.T) {
	b := hovering(t, "courier", px4, 1, "autopilot.max_setpoint_loss_s=1")
	b.send(&common.MessageParamSet{ParamId: "COM_OBL_RC_ACT", ParamType: common.MAV_PARAM_TYPE_INT32}) // PX4's default, 0
	b.fly(geom.V(1, 0, 0), 0)
	b.run(3)
	b.setpoint = nil
	b.run(0.85)
	b.within("speed in the silence", b.velocity().X, 0.85, 1.15)
	b.run(2.5)
	b.within("climb", -b.velocity().Z, 2.4, 3)
	if m := request[*common.MessageCurrentMode](b); b.mode() != px4Return || m.IntendedCustomMode != px4Offboard {
		t.Errorf("mode %#x, %+v", b.mode(), m)
	}
	b.fly(geom.Vec3{}, 0)
	b.until("offboard", 0.11, func() bool { return request[*common.MessageCurrentMode](b).CustomMode == px4Offboard })

	b.setpoint = nil
	b.until("return height", 15, func() bool { return b.height() > 17.4 })
	b.until("disarm", 40, b.disarmed)
	b.within("distance from home", b.body.State().Position.Level().Norm(), 0, 0.3)
	b.intact()
}

func TestArduCopterFliesOnForThreeSecondsThenHoversInGuided(t *testing.T) {
	b := hovering(t, "courier", copter, 1)
	b.send(&common.MessageParamSet{ParamId: "GUID_TIMEOUT", ParamValue: 3}) // ArduCopter's default
	b.fly(geom.V(1, 0, 0), 0)
	b.run(4)
	start := b.body.State().Position.X
	b.setpoint = nil
	b.run(8)
	b.within("distance flown", b.body.State().Position.X-start, 3.2, 4.2)
	if b.mode() != copterGuided {
		t.Errorf("mode %d", b.mode())
	}
	b.send(target(0x407, geom.V(1, 0, 0), geom.Vec3{}, 0))
	b.run(1.5)
	b.within("speed on a resumed setpoint", b.velocity().X, 0.8, 1.2)
	b.send(target(0x407, geom.V(math.NaN(), 0, 0), geom.Vec3{}, 0))
	b.run(2)
	b.within("speed after a bad one", b.velocity().X, -0.15, 0.15)
}

func TestArduCoptersTakeoffRules(t *testing.T) {
	takeoff := func(b *bench, want common.MAV_RESULT) {
		b.expect(want, common.MAV_CMD_NAV_TAKEOFF, 0, 0, 0, 0, 0, 0, 2)
	}
	b := newBench(t, "courier", copter, 1)
	takeoff(b, b.refusal())
	b.arm()
	b.fly(geom.Down(-1), 0)
	takeoff(b, accepted)
	b.run(6)
	b.within("height when setpoints flow", b.height(), 0, 0)

	b = newBench(t, "courier", copter, 1)
	b.arm()
	b.setpoint = nil
	takeoff(b, accepted)
	b.within("lift-off", b.until("lift-off", 5, func() bool { return b.height() > 0.02 }), 2.8, 3.8)
	if state := b.landedState(); state != common.MAV_LANDED_STATE_TAKEOFF {
		t.Errorf("landed state %v", state)
	}
	takeoff(b, b.refusal())
	b.until("in air", 5, func() bool { return b.landedState() == common.MAV_LANDED_STATE_IN_AIR })
	b.run(4)
	b.within("height", b.height(), 1.85, 2.15)
}

func TestPX4TakesOffToAnAltitudeAboveSeaLevel(t *testing.T) {
	b := newBench(t, "courier", px4, 1)
	b.arm()
	b.expect(accepted, common.MAV_CMD_NAV_TAKEOFF, 0, 0, 0, nan, nan, nan, 3)
	b.run(5)
	b.within("height", b.height(), 0, 0)
	b.expect(accepted, common.MAV_CMD_NAV_TAKEOFF, 0, 0, 0, nan, nan, nan, nan)
	b.within("ramp", b.until("lift-off", 3, func() bool { return b.height() > 0.02 }), 0.8, 2)
	b.run(8)
	b.within("height", b.height(), 2.3, 2.7)
	if b.mode() != px4Hold {
		t.Errorf("mode %#x", b.mode())
	}
}

func TestAPilotOutranksSetpointsButNotAModeCommand(t *testing.T) {
	onBoth(t, func(t *testing.T, flavour string) {
		b := hovering(t, "courier", flavour, 1)
		b.fly(geom.V(1, 0, 0), 0)
		b.run(3)
		b.pilot.TakeOver()
		b.run(5)
		b.within("speed", b.velocity().Norm(), 0, 0.25)
		if mode := b.mode(); mode != px4Position && mode != copterLoiter {
			t.Errorf("mode %#x", mode)
		}
		b.engage(accepted)
		b.run(3)
		b.within("speed", b.velocity().X, 0.85, 1.15)
	})
}

func TestAForcedDisarmFallsWhileReportingTheGround(t *testing.T) {
	for _, flavour := range []string{px4, copter, ideal} {
		b := hovering(t, "courier", flavour, 1)
		b.expect(accepted, armDisarm, 0, 21196)
		if state := b.landedState(); state != common.MAV_LANDED_STATE_ON_GROUND || b.height() < 2 {
			t.Errorf("%s: %v at %.1f m", flavour, state, b.height())
		}
		b.until("crash", 2, func() bool { return b.body.Crash() != "" })
	}
}

// Under `falconer sim` any program may talk to the autopilot.
func FuzzNoNumberInAMessageSpoilsTheTrueState(f *testing.F) {
	for i, command := range []common.MAV_CMD{common.MAV_CMD_NAV_TAKEOFF, common.MAV_CMD_DO_SET_MODE, setInterval} {
		for _, value := range []float32{nan, float32(math.Inf(-1)), math.MaxFloat32} {
			f.Add(uint8(i), uint16(command), uint16(0x43F), value, float32(1))
		}
	}
	f.Fuzz(func(t *testing.T, flavour uint8, command, mask uint16, x, y float32) {
		b := hovering(t, "torchbearer", []string{px4, copter, ideal}[flavour%3], 1)
		wanted := geom.V(float64(x), float64(y), float64(x))
		b.setpoint = func() message.Message { return target(common.POSITION_TARGET_TYPEMASK(mask), wanted, wanted, wanted.X) }
		b.send(&common.MessageDebugVect{Name: "COUPLING", X: x, Y: y})
		b.send(&common.MessageParamSet{ParamId: "GUID_TIMEOUT", ParamValue: x})
		b.run(0.3)
		b.send(&common.MessageCommandLong{Command: common.MAV_CMD(command), Param1: y, Param2: x, Param3: y, Param7: x})
		b.run(1)
		if s := b.body.State(); !s.Position.Add(s.Velocity).Add(s.Rate).Finite() {
			t.Errorf("the state is %+v", s)
		}
	})
}
