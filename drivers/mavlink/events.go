package mavlink

import (
	"fmt"
	"hash/fnv"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/device"
)

// routineEvents say that some mode could not run now. PX4 repeats them with
// every report of its checks, whichever mode is in use.
var routineEvents = map[uint32]string{
	eventID("check_modes_offboard_signal_lost"): "no offboard setpoints are arriving",
	eventID("check_modes_manual_control"):       "no pilot's controls are connected",
	eventID("check_modes_mission"):              "no autopilot mission is loaded",
}

// eventWords explains the events that matter most. An EVENT carries no text.
var eventWords = map[uint32]string{
	eventID("commander_arm_denied_resolve_failures"):     "arming denied because a check fails",
	eventID("commander_arm_denied_calibrating"):          "arming denied during calibration",
	eventID("commander_arm_denied_throttle_unsafe"):      "arming denied by the throttle stick's position",
	eventID("commander_disarm_denied_not_landed"):        "disarming denied in the air",
	eventID("commander_modeswitch_not_avail"):            "the requested mode cannot run now",
	eventID("commander_kill_sw_engaged"):                 "the kill switch is on",
	eventID("check_man_control_kill_engaged"):            "the kill switch prevents arming",
	eventID("commander_failsafe_enter"):                  "a failsafe has taken over",
	eventID("commander_failsafe_enter_generic"):          "a failsafe has taken over",
	eventID("commander_failsafe_enter_hold"):             "a failsafe is holding before it acts",
	eventID("commander_failsafe_enter_generic_hold"):     "a failsafe is holding before it acts",
	eventID("commander_failsafe_enter_warn"):             "a failsafe warns but does not act",
	eventID("commander_failsafe_enter_generic_warn"):     "a failsafe warns but does not act",
	eventID("commander_failsafe_enter_low_bat"):          "the battery is low",
	eventID("check_battery_low"):                         "the battery is low",
	eventID("check_battery_critical"):                    "the battery is critically low",
	eventID("check_battery_emergency"):                   "the battery is nearly empty",
	eventID("check_battery_missing"):                     "no battery is detected",
	eventID("check_modes_attitude"):                      "there is no attitude estimate",
	eventID("check_modes_local_pos"):                     "there is no local position",
	eventID("check_modes_local_alt"):                     "there is no height estimate",
	eventID("check_modes_global_pos"):                    "there is no global position",
	eventID("check_modes_home_position"):                 "home is not set",
	eventID("check_modes_offboard_no_local_velocity"):    "offboard lacks a velocity estimate",
	eventID("check_estimator_missing_data"):              "the estimator has no data yet",
	eventID("check_estimator_heading_not_stable"):        "the heading estimate has not settled",
	eventID("check_estimator_heading_no_source"):         "nothing measures the heading",
	eventID("check_estimator_hor_vel_not_stable"):        "the level velocity estimate has not settled",
	eventID("check_estimator_vert_vel_not_stable"):       "the climb rate estimate has not settled",
	eventID("check_estimator_hor_pos_not_stable"):        "the position estimate has not settled",
	eventID("check_estimator_hgt_not_stable"):            "the height estimate has not settled",
	eventID("check_estimator_mag_interference"):          "the compass is disturbed",
	eventID("check_estimator_high_accel_bias"):           "the accelerometer's bias is large",
	eventID("check_estimator_high_gyro_bias"):            "the gyroscope's bias is large",
	eventID("check_estimator_gps_fix_too_low"):           "the satellite fix is too poor",
	eventID("check_estimator_gps_num_sats_too_low"):      "too few satellites are in view",
	eventID("check_estimator_position_failure_imminent"): "the position estimate is about to fail",
}

// eventID numbers an event as PX4 does: 24 bits of its name's hash, under the
// autopilot's component id.
func eventID(name string) uint32 {
	hash := fnv.New32a()
	hash.Write([]byte(name))
	return 1<<24 | hash.Sum32()&0xffffff
}

func (d *Driver) handleEvent(arrived time.Duration, m *common.MessageEvent) {
	if m.Id == checkSummaryID {
		d.vehicle.handleCheckSummary(m)
		return
	}
	// The upper four bits are the level for the autopilot's own log.
	severity := rank(common.MAV_SEVERITY(m.LogLevels & 0x0f))
	if severity == device.Info {
		return
	}
	text := fmt.Sprintf("event %d", m.Id)
	if words, routine := routineEvents[m.Id]; routine {
		if !d.notices.routine[m.Id] {
			d.notices.routine[m.Id] = true
			d.notices.post(device.Info, text+": "+words)
		}
		return
	}
	if words, known := eventWords[m.Id]; known {
		text += ": " + words
	}
	d.notices.postSparingly(arrived, severity, text)
}
