package mavlink_test

import (
	"math"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/drivers/mavlink"
)

const (
	px4        = common.MAV_AUTOPILOT_PX4
	arduCopter = common.MAV_AUTOPILOT_ARDUPILOTMEGA
	setMode    = common.MAV_CMD_DO_SET_MODE
	armDisarm  = common.MAV_CMD_COMPONENT_ARM_DISARM
	takeoff    = common.MAV_CMD_NAV_TAKEOFF
)

func TestPX4ArmsAfterAStreamAndAModeChange(t *testing.T) {
	b := connected(t, px4)
	b.steer()
	b.order(device.OrderArm, 1150*ms)
	b.wantOrders(device.OrderArm)
	b.wantSent(setMode, 0)

	b.run(350 * ms)
	b.wantOrders(device.OrderNone)
	b.wantSent(setMode, 1)
	b.wantSent(armDisarm, 1)
	want := device.Status{Firmware: device.PX4, Armed: true, Mode: device.ModeComputer, ModeName: "Offboard"}
	if got := b.readings.Autopilot.Status.Value; got != want || b.sent(armDisarm)[0].Param2 != 0 {
		t.Errorf("status %+v after %+v", got, b.sent(armDisarm)[0])
	}

	b.order(device.OrderTakeoff, 2*tick)
	b.wantOrders(device.OrderNone)
}

func TestPX4IsNotEngagedWithoutSetpoints(t *testing.T) {
	b := flyingPX4(t, px4Hold)
	b.order(device.OrderEngage, 6*time.Second)
	b.wantOrders(device.OrderNone, device.OrderEngage)
	b.wantSent(setMode, 0)
	b.wantNotice("stream of setpoints")
}

func TestLostCommandsAreResentAndNumbered(t *testing.T) {
	b := connected(t, arduCopter)
	b.lose(armDisarm, 2)
	b.order(device.OrderArm, 2*time.Second)
	b.wantOrders(device.OrderNone)
	b.wantSent(armDisarm, 3)
	if got := b.sent(armDisarm)[2].Confirmation; got != 2 {
		t.Errorf("confirmation %d", got)
	}
}

func TestOrdersThatFailSayWhy(t *testing.T) {
	for words, arrange := range map[string]func(*bench){
		"could not arm: ArduCopter refused the command (failed)": func(b *bench) { b.answer(armDisarm, common.MAV_RESULT_FAILED) },
		"refused Guided mode (denied)":                           func(b *bench) { b.answer(setMode, common.MAV_RESULT_DENIED) },
		"accepted the command but did not carry it out":          func(b *bench) { b.answer(armDisarm, common.MAV_RESULT_ACCEPTED) },
		"did not answer": func(b *bench) { b.deaf = true },
	} {
		b := connected(t, arduCopter)
		arrange(b)
		b.order(device.OrderArm, 8*time.Second)
		b.wantOrders(device.OrderNone, device.OrderArm)
		b.wantNotice(words)
		if len(b.sent(armDisarm)) > 1 {
			t.Errorf("%s: an answered command was repeated", words)
		}
	}
}

func TestStateConfirmsAnOrderWhoseAnswerIsLost(t *testing.T) {
	b := flyingPX4(t, px4Offboard)
	b.intercept = func(m *common.MessageCommandLong) bool { b.obey(m); return true }
	b.order(device.OrderLand, 200*ms)
	b.wantOrders(device.OrderNone)
	if land := b.sent(common.MAV_CMD_NAV_LAND)[0]; !math.IsNaN(float64(land.Param5)) {
		t.Errorf("the landing names a place: %+v", land)
	}
}

func TestRefusalAddressedToAnotherStationIsIgnored(t *testing.T) {
	b := flyingPX4(t, px4Offboard)
	b.lose(setMode, 1)
	b.order(device.OrderHold, 50*ms)
	b.say(&common.MessageCommandAck{Command: setMode, Result: common.MAV_RESULT_DENIED, TargetSystem: 255, TargetComponent: 190})
	b.run(time.Second)
	b.wantOrders(device.OrderNone)
}

func TestTakeOverEndsTheResends(t *testing.T) {
	b := flyingPX4(t, px4Offboard)
	b.lose(setMode, 1)
	b.order(device.OrderHold, 50*ms)
	b.mode = px4Position
	b.say(&common.MessageCurrentMode{CustomMode: px4Position})
	b.run(3 * time.Second)
	b.wantOrders(device.OrderNone, device.OrderHold)
	b.wantSent(setMode, 1)
	b.wantNotice("the mode changed to Position")
}

func TestCancelSendsNothingMore(t *testing.T) {
	b := connected(t, arduCopter)
	b.order(device.OrderArm, tick)
	b.order(device.OrderCancel, 6*time.Second)
	b.wantOrders(device.OrderNone)
	b.wantSent(armDisarm, 0)
}

func TestAnOrderUndoesTheOneStillOnItsWay(t *testing.T) {
	b := flyingPX4(t, px4Offboard)
	b.steer()
	b.run(2 * time.Second)
	b.order(device.OrderHold, tick)
	b.order(device.OrderEngage, 2*time.Second)
	b.wantOrders(device.OrderNone)
	if b.mode != px4Offboard {
		t.Errorf("left in mode %#x", b.mode)
	}

	b = connected(t, arduCopter)
	b.mode = acGuided
	b.run(time.Second)
	b.order(device.OrderArm, tick)
	b.order(device.OrderDisarm, 2*time.Second)
	b.wantOrders(device.OrderNone)
	if b.armed || b.sent(armDisarm)[0].Param1 != 1 {
		t.Errorf("armed %v after %+v", b.armed, b.sent(armDisarm)[0])
	}
}

func TestMotorStopOutranksEverything(t *testing.T) {
	b := flyingPX4(t, px4Position)
	b.order(device.OrderEngage, 100*ms)
	b.answer(armDisarm, common.MAV_RESULT_TEMPORARILY_REJECTED)
	b.order(device.OrderKill, 100*ms)
	b.order(device.OrderCancel, 100*ms)
	b.order(device.OrderLand, 100*ms)
	b.wantOrders(device.OrderKill, device.OrderLand)

	b.intercept = nil
	b.run(300 * ms)
	b.wantOrders(device.OrderNone, device.OrderLand)
	if stop := b.sent(armDisarm)[0]; b.armed || stop.Param1 != 0 || stop.Param2 != 21196 {
		t.Errorf("armed %v after %+v", b.armed, stop)
	}
}

func TestMotorStopIsSentToASilentAutopilot(t *testing.T) {
	b := flyingPX4(t, px4Offboard)
	b.mute = true
	b.run(5 * time.Second)
	b.order(device.OrderKill, 50*ms)
	if b.armed {
		t.Error("still armed")
	}
}

func TestOrderWithNoAutopilotFails(t *testing.T) {
	b := newBench(t, px4)
	b.mute = true
	b.order(device.OrderArm, 2*tick)
	b.wantOrders(device.OrderNone, device.OrderArm)
}

func takingOff(t *testing.T) *bench {
	b := connected(t, arduCopter)
	b.steer()
	b.order(device.OrderArm, time.Second)
	b.commands.Flight.TakeoffHeight = 2
	b.say(&common.MessageGlobalPositionInt{RelativeAlt: 500})
	b.order(device.OrderTakeoff, 30*ms)
	b.received = nil
	return b
}

func TestArduCopterTakesOffUndisturbed(t *testing.T) {
	b := takingOff(t)
	b.intercept = func(m *common.MessageCommandLong) bool { return m.Command == takeoff } // the answer is lost
	b.run(100 * ms)
	b.landed = common.MAV_LANDED_STATE_TAKEOFF
	b.run(4 * time.Second)
	b.wantOrders(device.OrderTakeoff)
	b.wantSent(takeoff, 1)
	if height := b.sent(takeoff)[0].Param7; height != 2.5 || len(b.setpoints()) != 0 {
		t.Errorf("climbing to %v m above home, with %d setpoints", height, len(b.setpoints()))
	}

	b.landed = common.MAV_LANDED_STATE_IN_AIR
	b.run(100 * ms)
	b.wantOrders(device.OrderNone)
	if len(b.setpoints()) == 0 {
		t.Error("setpoints did not resume")
	}
}

func TestTakeoffEndsWhenThePilotTakesOver(t *testing.T) {
	b := takingOff(t)
	b.mode = acLoiter
	b.run(200 * ms)
	b.wantOrders(device.OrderNone, device.OrderTakeoff)
}

func TestSetpointStream(t *testing.T) {
	b := flyingPX4(t, px4Offboard)
	b.commands.Torch.Coupling = geom.V(7, 8, 9)
	b.commands.Flight.Setpoint = device.Setpoint{
		Steering: device.SteerVelocity, Velocity: geom.V(1, 2, 3), Acceleration: geom.V(4, 5, 6), YawRate: 0.5,
	}
	b.run(990 * ms)
	b.commands.Flight.Setpoint.Steering = device.SteerAcceleration
	b.run(tick) // between two regular setpoints
	b.commands.Flight.Setpoint.Steering = device.SteerNone
	b.run(time.Second)

	setpoints, torques := b.setpoints(), receivedOf[*common.MessageDebugVect](b)
	if len(setpoints) != 51 || len(torques) != 51 {
		t.Fatalf("%d setpoints and %d torques", len(setpoints), len(torques))
	}
	want := common.MessageSetPositionTargetLocalNed{
		TimeBootMs: setpoints[0].TimeBootMs, TargetSystem: vehicleSystem, TargetComponent: 1, CoordinateFrame: 1,
		TypeMask: 1031, Vx: 1, Vy: 2, Vz: 3, Afx: 4, Afy: 5, Afz: 6, YawRate: 0.5,
	}
	if *setpoints[0] != want {
		t.Errorf("got %+v", setpoints[0])
	}
	if last := setpoints[50]; last.TypeMask != 1087 || last.Vx != 0 || last.Afz != 6 {
		t.Errorf("got %+v", last)
	}
	if torque := torques[0]; torque.Name != "COUPLING" || torque.X != 7 || torque.Z != 9 {
		t.Errorf("got %+v", torque)
	}
}

func TestCouplingIsSentOnlyToFirmwareThatCancelsIt(t *testing.T) {
	b := newBench(t, px4)
	b.driver = mavlink.New(profile.Autopilot{TelemetryHz: 50})
	b.steer()
	b.run(time.Second)
	if len(b.setpoints()) == 0 || len(receivedOf[*common.MessageDebugVect](b)) != 0 {
		t.Error("want setpoints and no torques")
	}
}

func TestNonFiniteSetpointBecomesAStop(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(-1), 1e300} {
		b := flyingPX4(t, px4Offboard)
		b.commands.Flight.Setpoint = device.Setpoint{Steering: device.SteerAcceleration, Acceleration: geom.V(1, bad, 0)}
		b.commands.Torch.Coupling.X = bad
		b.run(time.Second)
		if m := b.setpoints()[0]; m.TypeMask != 1031 || m.Afx != 0 || m.Afy != 0 || len(b.notices) != 2 {
			t.Errorf("%v: sent %+v with notices %v", bad, m, b.notices)
		}
		if torque := receivedOf[*common.MessageDebugVect](b)[0]; torque.X != 0 {
			t.Errorf("%v: sent %+v", bad, torque)
		}
	}
}
