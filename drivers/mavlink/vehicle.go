package mavlink

import (
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/device"
	"falconer/drivers/mavlink/wire"
)

// vehicle is what is known of one autopilot since it booted.
type vehicle struct {
	system, component uint8
	firmware          *firmware
	clock             bootClock
	streams           streamPlan

	readings device.Autopilot
	newest   bootTimes
	truth    device.Sample[Truth]

	mode         uint32 // as the firmware numbers it
	armedAt      time.Duration
	landed       common.MAV_LANDED_STATE
	aboveHome    device.Sample[float64] // metres, stamped on arrival
	resetCounter device.Sample[uint8]
	canTakeOff   bool // by the last summary of PX4's checks
	preArmBit    bool
	heardAt      time.Duration

	parameters parameterStore
	navigation navigation
	objections objections

	checks, poll, version pacer
}

func (v *vehicle) report(now time.Duration) device.Autopilot {
	v.readings.Parameters = v.parameters.current(now)
	v.readings.Degraded, v.readings.Objections = v.degraded(), v.objections.current(now)
	return v.readings
}

// bootTimes holds the boot time of each stamped reading.
type bootTimes struct{ motion, attitude, force, place time.Duration }

func (v *vehicle) is(system, component uint8) bool {
	return v.system == system && v.component == component
}

func (v *vehicle) armed() bool { return v.readings.Status.Value.Armed }

// idling reports whether the vehicle is armed on the ground, where it may
// disarm by itself.
func (v *vehicle) idling() bool { return v.armed() && v.landed == common.MAV_LANDED_STATE_ON_GROUND }

func (v *vehicle) silent(now time.Duration) bool {
	return !v.readings.Status.Fresh(now, wire.SilenceLimit)
}

// reconnect allows for all that may have changed while the link was down. On
// the ground that includes a real autopilot taking a simulator's place.
func (v *vehicle) reconnect() {
	v.streams.restart()
	v.parameters.restart(len(v.parameters.names))
	v.clock.unanswered, v.canTakeOff = 0, false
	if !v.armed() {
		v.truth = device.Sample[Truth]{}
	}
}

func (v *vehicle) handleHeartbeat(arrived time.Duration, beat *common.MessageHeartbeat) {
	armed := beat.BaseMode&common.MAV_MODE_FLAG_SAFETY_ARMED != 0
	if armed && !v.armed() {
		v.armedAt = arrived
	}
	v.readings.Status = device.Measured(device.Status{Firmware: v.firmware.name, Armed: armed}, arrived)
	v.setMode(beat.CustomMode)
}

func (v *vehicle) setMode(mode uint32) {
	v.mode = mode
	status := &v.readings.Status.Value
	status.Mode, status.ModeName = v.firmware.classify(mode), v.firmware.modeName(mode)
}
