package autopilot

import (
	"math"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/geom"
)

// forceCode in the second parameter of an arm or disarm command overrides a refusal.
const forceCode = 21196

func (a *Autopilot) execute(cmd *common.MessageCommandLong) common.MAV_RESULT {
	switch cmd.Command {
	case common.MAV_CMD_COMPONENT_ARM_DISARM:
		if cmd.Param1 == 1 {
			return a.commandArm(cmd.Param2 == forceCode)
		}
		return a.commandDisarm(cmd.Param2 == forceCode)
	case common.MAV_CMD_DO_SET_MODE:
		return a.commandMode(cmd)
	case common.MAV_CMD_NAV_TAKEOFF:
		return a.commandTakeoff(float64(cmd.Param7))
	case common.MAV_CMD_NAV_LAND:
		a.choose(a.firmware.landMode)
		return common.MAV_RESULT_ACCEPTED
	case common.MAV_CMD_NAV_RETURN_TO_LAUNCH:
		a.choose(a.firmware.returnMode)
		return common.MAV_RESULT_ACCEPTED
	case common.MAV_CMD_SET_MESSAGE_INTERVAL, common.MAV_CMD_REQUEST_MESSAGE:
		return a.commandStream(cmd)
	case common.MAV_CMD_RUN_PREARM_CHECKS:
		a.reportChecks()
		return common.MAV_RESULT_ACCEPTED
	default:
		return common.MAV_RESULT_UNSUPPORTED
	}
}

func (a *Autopilot) commandArm(forced bool) common.MAV_RESULT {
	if a.Armed() {
		return common.MAV_RESULT_ACCEPTED
	}
	obstacle := a.armingObstacle()
	if a.faults.refusesArming {
		obstacle = "Compasses inconsistent"
	}
	switch {
	case obstacle == "" || (forced && !a.firmware.isPX4()):
		a.arm()
		return common.MAV_RESULT_ACCEPTED
	case a.firmware.isPX4():
		a.warn("Arming denied: health checks fail", common.MessageEvent{Id: eventArmingDenied})
		if a.faults.refusesArming {
			const degrees = 47
			a.sendFinding(eventCompassesDiffer, degrees)
		}
		a.reportChecks()
	default:
		a.warn("Arm: "+obstacle, common.MessageEvent{})
	}
	return a.firmware.refusal
}

func (a *Autopilot) commandDisarm(forced bool) common.MAV_RESULT {
	if a.flight.airborne() && !forced {
		return a.firmware.refusal
	}
	if a.Armed() {
		a.disarm()
	}
	return common.MAV_RESULT_ACCEPTED
}

func (a *Autopilot) commandMode(cmd *common.MessageCommandLong) common.MAV_RESULT {
	number := whole(cmd.Param2)
	if a.firmware.isPX4() {
		number = px4Number(number, whole(cmd.Param3))
	}
	if whole(cmd.Param1)&uint32(common.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED) == 0 {
		return a.firmware.refusal
	}
	for _, m := range a.firmware.modes {
		if m.number != number {
			continue
		}
		if a.firmware.isPX4() && m.task == obeying && a.Armed() && !a.streaming() {
			break
		}
		if a.firmware.isPX4() && m == a.firmware.takeoffMode {
			return a.commandTakeoff(math.NaN())
		}
		a.choose(m)
		return common.MAV_RESULT_ACCEPTED
	}
	return a.firmware.refusal
}

// commandTakeoff takes an altitude above sea level on PX4, which accepts one
// that it is already above, and a height above home on ArduCopter.
func (a *Autopilot) commandTakeoff(altitude float64) common.MAV_RESULT {
	const px4DefaultHeight = 2.5 // m
	if a.firmware.isPX4() {
		z := OriginAltitude - altitude - a.navigation.shift.Z
		if !geom.Finite(altitude) {
			z = a.navigation.position.Z - px4DefaultHeight
		}
		a.choose(a.firmware.takeoffMode)
		a.startClimb(z)
		return common.MAV_RESULT_ACCEPTED
	}

	z := a.modes.home.Z - altitude
	above := z < a.navigation.position.Z && !math.IsInf(z, 0)
	if a.flight.stage != idling || a.modes.active.task != obeying || !above {
		return a.firmware.refusal
	}
	a.setpoint.present = false
	a.startClimb(z)
	return common.MAV_RESULT_ACCEPTED
}

// commandStream sets a message's interval, or sends it once.
func (a *Autopilot) commandStream(cmd *common.MessageCommandLong) common.MAV_RESULT {
	s := a.telemetry.stream(whole(cmd.Param1))
	if s == nil && a.firmware.isPX4() {
		return common.MAV_RESULT_FAILED
	}
	if s == nil {
		return common.MAV_RESULT_DENIED
	}
	if cmd.Command == common.MAV_CMD_REQUEST_MESSAGE {
		a.publish(s)
		return common.MAV_RESULT_ACCEPTED
	}

	switch {
	case a.firmware.isPX4() && s.id == heartbeatID:
		return common.MAV_RESULT_FAILED
	case !a.firmware.isPX4() && cmd.Param3 != 0:
		return common.MAV_RESULT_DENIED
	case cmd.Param2 < 0:
		s.interval = 0
	case cmd.Param2 == 0:
		s.interval = s.usual
	default:
		s.interval = time.Duration(whole(cmd.Param2)) * time.Microsecond
	}
	if s.interval > 0 {
		s.interval = max(s.interval, s.shortest)
	}
	s.due = a.now
	return common.MAV_RESULT_ACCEPTED
}

// whole reads an integer from a command's parameter. One out of range, or not
// a number, reads as zero.
func whole(parameter float32) uint32 {
	if parameter >= 0 && parameter < math.MaxUint32 {
		return uint32(parameter)
	}
	return 0
}
