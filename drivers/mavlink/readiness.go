package mavlink

import (
	"encoding/binary"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
)

// PX4's pre-arm bit speaks only for the present mode. After a landing that is
// Offboard with no setpoints, or Land, and the bit stays clear on a sound
// vehicle. The summary of its checks covers every mode, and Takeoff mode needs
// the same estimates as Offboard.
const (
	armableModesOffset = 9 // in the summary's arguments
	takeoffModeBit     = 1 << 17
	checkPeriod        = 2 * time.Second
)

var checkSummaryID = eventID("commander_arming_check_summary")

func (v *vehicle) handleCheckSummary(m *common.MessageEvent) {
	v.canTakeOff = binary.LittleEndian.Uint32(m.Arguments[armableModesOffset:])&takeoffModeBit != 0
}

// requestChecks has a PX4 that is not ready report its checks. Unasked, it
// does so only when they change, which may have been before the station started.
func (d *Driver) requestChecks(now time.Duration) {
	v := d.vehicle
	failing := v.readings.Healthy.Fresh(now, checkPeriod) && !v.readings.Healthy.Value
	if v.firmware == px4 && failing && !v.armed() && v.checks.due(now, checkPeriod) {
		d.queueCommand(common.MessageCommandLong{Command: common.MAV_CMD_RUN_PREARM_CHECKS})
	}
}
