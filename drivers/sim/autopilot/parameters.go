package autopilot

import (
	"math"
	"slices"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/geom"
	"falconer/core/profile"
)

// parameter is one setting. Only those for lost setpoints change what the
// autopilot does.
type parameter struct {
	name  string
	value float64
	kind  common.MAV_PARAM_TYPE
}

const (
	int8Kind  = common.MAV_PARAM_TYPE_INT8
	int16Kind = common.MAV_PARAM_TYPE_INT16
	int32Kind = common.MAV_PARAM_TYPE_INT32
	realKind  = common.MAV_PARAM_TYPE_REAL32
)

// newParameters is a vehicle set up as the pre-flight checks demand.
func newParameters(f *firmware, p *profile.Profile) []parameter {
	radius, ceiling := math.Ceil(1.2*p.Fence.RadiusM), math.Ceil(1.2*p.Fence.CeilingM)
	timeout := p.Autopilot.MaxSetpointLossS
	if f.isPX4() {
		return []parameter{
			{"BAT1_N_CELLS", cells, int32Kind}, {"BAT_LOW_THR", lowCharge, realKind},
			{"COM_DISARM_LAND", 2, realKind}, {"COM_DISARM_PRFLT", 10, realKind}, {"COM_LOW_BAT_ACT", 0, int32Kind},
			{"COM_OBL_RC_ACT", 5, int32Kind}, {"COM_OF_LOSS_T", timeout, realKind}, {"COM_RC_IN_MODE", 3, int32Kind},
			{"COM_SPOOLUP_TIME", 1, realKind}, {"GF_ACTION", 2, int32Kind},
			{"GF_MAX_HOR_DIST", radius, realKind}, {"GF_MAX_VER_DIST", ceiling, realKind},
			{"MAV_1_MODE", 2, int32Kind}, {"MAV_SYS_ID", systemID, int32Kind}, {"MIS_TAKEOFF_ALT", 2.5, realKind},
			{"MPC_LAND_SPEED", f.landSpeed, realKind}, {"MPC_THR_MIN", f.minThrottle, realKind},
			{"MPC_TILTMAX_AIR", 45, realKind}, {"MPC_XY_CRUISE", cruiseSpeed, realKind}, {"MPC_XY_P", f.holdGain, realKind},
			{"RC_MAP_KILL_SW", 7, int32Kind}, {"RTL_RETURN_ALT", f.returnHeight, realKind},
			{"SDLOG_MODE", -1, int32Kind}, {"SER_TEL2_BAUD", 921600, int32Kind},
		}
	}
	return []parameter{
		{"SYSID_THISMAV", systemID, int16Kind}, {"RTL_ALT", 100 * f.returnHeight, int32Kind},
		{"LAND_SPEED", 100 * f.landSpeed, int16Kind}, {"DISARM_DELAY", 10, int8Kind}, {"ANGLE_MAX", 3000, int16Kind},
		{"ARMING_CHECK", 1, int32Kind}, {"BATT_MONITOR", 4, int8Kind}, {"BRD_RTC_TYPES", 1, int8Kind},
		{"SERIAL2_PROTOCOL", 2, int8Kind}, {"SERIAL2_BAUD", 921, int32Kind},
		{"FENCE_ENABLE", 1, int8Kind}, {"FENCE_TYPE", 7, int8Kind}, {"FENCE_ACTION", 4, int8Kind},
		{"FENCE_ALT_MAX", ceiling, realKind}, {"FENCE_RADIUS", radius, realKind}, {"FENCE_AUTOENABLE", 0, int8Kind},
		{"RC5_OPTION", 0, int16Kind}, {"RC6_OPTION", 0, int16Kind}, {"RC7_OPTION", 31, int16Kind}, {"RC8_OPTION", 0, int16Kind},
		{"PSC_POSXY_P", f.holdGain, realKind}, {"WPNAV_SPEED", 100 * cruiseSpeed, realKind},
		{"GUID_OPTIONS", 4, int32Kind}, {"GUID_TIMEOUT", timeout, realKind},
	}
}

func (a *Autopilot) parameterIndex(name string) int {
	return slices.IndexFunc(a.parameters, func(p parameter) bool { return p.name == name })
}

// applyParameters leaves PX4 in Return for every action but hold and land. That
// is where the pilot's modes end with no radio.
func (a *Autopilot) applyParameters() {
	const longestTimeoutS = 60
	const lands, holds = 4, 5 // as COM_OBL_RC_ACT numbers them
	value := func(name string) float64 { return a.parameters[a.parameterIndex(name)].value }
	seconds := func(name string) time.Duration {
		return time.Duration(min(value(name), longestTimeoutS) * float64(time.Second))
	}
	f := a.firmware
	if !f.isPX4() {
		f.streamTimeout = seconds("GUID_TIMEOUT")
		return
	}
	f.streamTimeout = seconds("COM_OF_LOSS_T")
	switch value("COM_OBL_RC_ACT") {
	case lands:
		f.lossMode = f.landMode
	case holds:
		f.lossMode = f.holdMode
	default:
		f.lossMode = f.returnMode
	}
}

// sendParameter says nothing of one that does not exist.
func (a *Autopilot) sendParameter(index int) {
	if index < 0 || index >= len(a.parameters) {
		return
	}
	p := a.parameters[index]
	value := float32(p.value)
	if a.firmware.isPX4() && p.kind != realKind {
		value = math.Float32frombits(uint32(int32(p.value)))
	}
	a.send(&common.MessageParamValue{
		ParamId: p.name, ParamValue: value, ParamType: p.kind, ParamCount: uint16(len(a.parameters)), ParamIndex: uint16(index),
	})
}

func (a *Autopilot) readParameter(msg *common.MessageParamRequestRead) {
	if msg.ParamIndex < 0 {
		a.sendParameter(a.parameterIndex(msg.ParamId))
	} else {
		a.sendParameter(int(msg.ParamIndex))
	}
}

// setParameter has PX4 ignore the wrong type, and ArduCopter convert it.
func (a *Autopilot) setParameter(msg *common.MessageParamSet) {
	index := a.parameterIndex(msg.ParamId)
	if index < 0 || a.firmware.isPX4() && msg.ParamType != a.parameters[index].kind {
		return
	}
	p, value := &a.parameters[index], float64(msg.ParamValue)
	switch {
	case p.kind != realKind && a.firmware.isPX4():
		p.value = float64(int32(math.Float32bits(msg.ParamValue)))
	case !geom.Finite(value):
		return
	case p.kind != realKind:
		p.value = math.Trunc(value)
	default:
		p.value = value
	}
	a.applyParameters()
	a.sendParameter(index)
}
