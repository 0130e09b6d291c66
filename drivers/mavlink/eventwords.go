package mavlink

// wording explains one of PX4's events, which carry no text. Each %s takes the
// next argument.
type wording struct {
	words     string
	arguments []argument
}

func say(words string, arguments ...argument) wording { return wording{words, arguments} }

// checkWords is for the findings of the pre-arm checks, by their names less "check_".
var checkWords = map[string]wording{
	"accel_missing":           say("accelerometer %s is absent", byteNumber),
	"accel_no_data":           say("accelerometer %s is silent", byteNumber),
	"accel_not_calibrated":    say("accelerometer %s needs calibrating", byteNumber),
	"imu_accel_inconsistent":  say("accelerometer %s differs from the others by %s m/s²", byteNumber, decimal),
	"gyro_missing":            say("gyroscope %s is absent", byteNumber),
	"gyro_no_data":            say("gyroscope %s is silent", byteNumber),
	"gyro_not_calibrated":     say("gyroscope %s needs calibrating", byteNumber),
	"imu_gyro_inconsistent":   say("gyroscope %s differs from the others", byteNumber),
	"baro_missing":            say("barometer %s is absent", byteNumber),
	"baro_no_data":            say("barometer %s is silent", byteNumber),
	"mag_missing":             say("compass %s is absent", byteNumber),
	"mag_no_data":             say("compass %s is silent", byteNumber),
	"mag_not_calibrated":      say("compass %s needs calibrating", byteNumber),
	"mag_fault":               say("compass %s upsets the estimator", byteNumber),
	"mag_consistency":         say("the compasses differ by %s degrees", shortNumber),
	"mag_sys_has_mag_missing": say("the compass count is %s, but SYS_HAS_MAG asks for %s", byteNumber, byteNumber),
	"distance_sensor_missing": say("range finder %s is absent", byteNumber),
	"distance_sensor_invalid": say("range finder %s is silent", byteNumber),
	"gnss_receiver_no_fix":    say("satellite receiver %s has no fix", byteNumber),
	"gnss_receiver_offline":   say("satellite receiver %s is silent", byteNumber),

	"battery_low":                 say("the battery is low"),
	"battery_critical":            say("the battery is critically low"),
	"battery_emergency":           say("the battery is nearly empty"),
	"battery_unhealthy":           say("the battery is not healthy"),
	"battery_rem_flight_time_low": say("the battery has little flight time left"),
	"battery_missing":             say("battery %s is not detected", byteNumber),
	"battery_disconnected":        say("battery %s is unplugged", byteNumber),
	"battery_fault":               say("battery %s reports a fault", byteNumber),
	"avionics_power_low":          say("the autopilot's supply is only %s V", decimal),
	"avionics_power_high":         say("the autopilot's supply is too high, at %s V", decimal),
	"avionics_power_missing":      say("no power module is detected"),
	"missing_system_power":        say("the autopilot's supply is not measured"),

	"escs_offline":                     say("motor controller %s is silent", byteNumber),
	"escs_not_all_armed":               say("a motor controller did not arm"),
	"escs_telem_missing":               say("the motor controllers send no telemetry"),
	"failure_detector_arm_esc":         say("motor controller %s reports a fault", byteNumber),
	"failure_detector_roll":            say("the vehicle is rolled too far"),
	"failure_detector_pitch":           say("the vehicle is pitched too far"),
	"failure_detector_imbalanced_prop": say("a propeller is out of balance"),

	"cpuload_too_high":          say("the autopilot's processor is %s% busy", decimal),
	"ram_usage_too_high":        say("the autopilot's memory is %s% full", decimal),
	"missing_cpuload":           say("the autopilot's load is not measured"),
	"missing_fmu_sdcard":        say("the autopilot has no memory card"),
	"hardfault_present":         say("the memory card holds the record of a crash"),
	"armable_configuration":     say("COM_ARMABLE forbids arming"),
	"system_safety_button":      say("the safety button has not been pressed"),
	"system_usb_connected":      say("a USB cable is plugged in"),
	"system_flight_term_active": say("the flight was terminated"),
	"system_no_global_pos":      say("arming needs a global position"),
	"system_no_home_pos":        say("arming needs a home position"),
	"system_arm_auth_failed":    say("the arming authority refuses"),
	"open_drone_id_missing":     say("no remote identification is detected"),
	"parachute_missing":         say("no parachute is detected"),
	"wind_too_high":             say("the wind is too strong, at %s m/s", decimal),
	"flight_time_limit":         say("the flight time is used up"),

	"man_control_kill_engaged":  say("the kill switch prevents arming"),
	"man_control_rtl_engaged":   say("the return switch is on"),
	"rc_dl_no_dllink":           say("no ground station is heard"),
	"rc_min_too_small":          say("radio channel %s needs calibrating", byteNumber),
	"rc_max_too_high":           say("radio channel %s needs calibrating", byteNumber),
	"rc_trim_too_small":         say("radio channel %s needs calibrating", byteNumber),
	"rc_trim_too_high":          say("radio channel %s needs calibrating", byteNumber),
	"gf_no_home":                say("the fence needs a home position"),
	"gf_violation_max_alt":      say("the vehicle is above the fence"),
	"gf_violation_max_hor_dist": say("the vehicle is beyond the fence"),
	"gf_violation_custom_gf":    say("the vehicle is at or beyond the drawn fence"),

	"modes_angular_velocity":           say("there is no estimate of the turn rates"),
	"modes_attitude":                   say("there is no attitude estimate"),
	"modes_local_pos":                  say("there is no local position"),
	"modes_local_alt":                  say("there is no height estimate"),
	"modes_global_pos":                 say("there is no global position"),
	"modes_home_position":              say("home is not set"),
	"modes_offboard_no_attitude":       say("offboard lacks an attitude estimate"),
	"modes_offboard_no_local_position": say("offboard lacks a position estimate"),
	"modes_offboard_no_local_velocity": say("offboard lacks a velocity estimate"),

	"estimator_missing_data":              say("the estimator has no data yet"),
	"estimator_heading_not_stable":        say("the heading estimate has not settled"),
	"estimator_heading_no_source":         say("nothing measures the heading"),
	"estimator_hor_vel_not_stable":        say("the level velocity estimate has not settled"),
	"estimator_vert_vel_not_stable":       say("the climb rate estimate has not settled"),
	"estimator_hor_pos_not_stable":        say("the position estimate has not settled"),
	"estimator_hgt_not_stable":            say("the height estimate has not settled"),
	"estimator_low_position_accuracy":     say("the position estimate is rough"),
	"estimator_position_failure_imminent": say("the position estimate is about to fail"),
	"estimator_mag_interference":          say("the compass is disturbed"),
	"estimator_mag_fault":                 say("the estimator has given up the compass"),
	"estimator_high_accel_bias":           say("the accelerometer's bias is large"),
	"estimator_high_gyro_bias":            say("the gyroscope's bias is large"),

	"estimator_gps_generic":                   say("the satellite position is poor"),
	"estimator_gps_not_fusing":                say("the estimator does not use the satellites"),
	"estimator_gps_fix_too_low":               say("the satellite fix is too poor"),
	"estimator_gps_num_sats_too_low":          say("too few satellites are in view"),
	"estimator_gps_pdop_too_high":             say("the satellites in view are badly spread"),
	"estimator_gps_hor_pos_err_too_high":      say("the satellite position is too rough"),
	"estimator_gps_vert_pos_err_too_high":     say("the satellite height is too rough"),
	"estimator_gps_speed_acc_too_low":         say("the satellite speed is too rough"),
	"estimator_gps_hor_pos_drift_too_high":    say("the satellite position drifts"),
	"estimator_gps_vert_pos_drift_too_high":   say("the satellite height drifts"),
	"estimator_gps_hor_speed_drift_too_high":  say("the satellite speed drifts"),
	"estimator_gps_vert_speed_drift_too_high": say("the satellite climb rate drifts"),
	"estimator_gps_jammed":                    say("the satellite signal is jammed"),
	"estimator_gps_jamming_critical":          say("the satellite signal is jammed"),
	"estimator_gps_spoofed":                   say("the satellite signal is false"),
}

// routineWords says that some mode could not run now. PX4 repeats these with
// every report of its checks, whichever mode is in use.
var routineWords = map[string]wording{
	"modes_offboard_signal_lost": say("no offboard setpoints are arriving"),
	"modes_manual_control":       say("no pilot's controls are connected"),
	"modes_mission":              say("no autopilot mission is loaded"),
	"modes_cannot_takeoff":       say("some modes cannot be armed in"),
}

// commanderWords is for events by their names less "commander_".
var commanderWords = map[string]wording{
	"arm_denied_resolve_failures": say("arming denied because a check fails"),
	"arm_denied_calibrating":      say("arming denied during calibration"),
	"arm_denied_throttle_unsafe":  say("arming denied by the throttle stick's position"),
	"disarm_denied_not_landed":    say("disarming denied in the air"),
	"modeswitch_not_avail":        say("the requested mode cannot run now"),
	"armed_by":                    say("armed"),
	"disarmed_by":                 say("disarmed"),
	"takeoff_detected":            say("off the ground"),
	"landing_detected":            say("on the ground"),
	"landing_current_pos":         say("landing here"),
	"rtl":                         say("returning home"),
	"kill_sw_engaged":             say("the kill switch is on"),
	"kill_sw_disengaged":          say("the kill switch is off"),
	"rc_override":                 say("the pilot moved the sticks and has control"),
	"rc_lost":                     say("the pilot's radio is lost"),
	"rc_regained":                 say("the pilot's radio is back after %s s", decimal),
	"gcs_lost":                    say("the ground station is lost"),
	"dl_regained":                 say("the ground station is back"),
	"mission_comp_lost":           say("the onboard computer was lost"),
	"onboard_ctrl_regained":       say("the onboard computer is back"),

	"failsafe_enter":                      say("a failsafe has taken over with %s, for %s", skipModes, failsafeAction, failsafeCause),
	"failsafe_enter_generic":              say("a failsafe has taken over with %s", skipModes, failsafeAction),
	"failsafe_enter_autopilot_disengaged": say("a failsafe has handed over to the pilot in %s", skipModes, failsafeAction),
	"failsafe_enter_warn":                 say("a failsafe warns of %s", skipModes, failsafeCause),
	"failsafe_enter_generic_warn":         say("a failsafe warns but does not act"),
	"failsafe_enter_low_bat":              say("the battery is low"),
	"failsafe_enter_crit_bat_warn":        say("the battery is critically low"),
	"failsafe_enter_crit_low_bat_warn":    say("the battery is nearly empty"),

	"failsafe_enter_hold":         say("a failsafe holds: %s follows in %s s, for %s", skipModes, failsafeAction, shortNumber, failsafeCause),
	"failsafe_enter_generic_hold": say("a failsafe holds: %s follows in %s s", skipModes, failsafeAction, shortNumber),
}

var (
	failsafeActions = []string{
		"no action", "a warning", "Position mode", "Altitude mode", "Stabilized mode",
		"Hold", "Return", "Land", "a blind descent", "disarming", "termination",
	}
	failsafeCauses = []string{
		"a failed check", "a lost radio", "a lost ground station", "a low battery",
		"a critical battery", "an empty battery", "little flight time left",
	}
	levelNames = []string{"emergency", "alert", "critical", "error", "warning", "notice", "info"}
)
