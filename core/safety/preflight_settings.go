package safety

import (
	"fmt"
	"math"
	"slices"

	"falconer/core/device"
	"falconer/core/profile"
	"falconer/core/view"
)

// copterSwitches is the parameters that give ArduCopter's radio channels a job.
var copterSwitches = func() (names []string) {
	for channel := 5; channel <= 16; channel++ {
		names = append(names, fmt.Sprintf("RC%d_OPTION", channel))
	}
	return names
}()

// settingRule judges some of the autopilot's parameters. Its verdict has a fix
// only if they are dangerous.
type settingRule struct {
	name  string
	reads []string
	judge func(settings, *profile.Profile) (detail, fix string)
}

const (
	setpointLossCheck = "setpoint loss"
	fenceCheck        = "autopilot fence"
	killSwitchCheck   = "kill switch"
)

var settingRules = map[device.Firmware][]settingRule{
	device.PX4: {
		{setpointLossCheck, []string{"COM_OBL_RC_ACT", "COM_OF_LOSS_T"}, px4SetpointLoss},
		{fenceCheck, []string{"GF_ACTION", "GF_MAX_HOR_DIST", "GF_MAX_VER_DIST"}, px4Fence},
		{killSwitchCheck, []string{"RC_MAP_KILL_SW"}, px4KillSwitch},
	},
	device.ArduCopter: {
		{setpointLossCheck, []string{"GUID_TIMEOUT"}, copterSetpointLoss},
		{fenceCheck, []string{"FENCE_ENABLE", "FENCE_AUTOENABLE", "FENCE_TYPE", "FENCE_ACTION"}, copterFence},
		{killSwitchCheck, copterSwitches, copterKillSwitch},
		{"arming checks", []string{"ARMING_CHECK"}, copterArmingChecks},
	},
}

// ParametersRead lists the autopilot's parameters that [Preflight] reads.
func ParametersRead(firmware device.Firmware) []string {
	var names []string
	for _, rule := range settingRules[firmware] {
		names = append(names, rule.reads...)
	}
	return names
}

// settings reads a parameter that the firmware lacks as zero, which is off.
type settings struct{ *device.Parameters }

func (s settings) value(name string) float64 {
	parameter, _ := s.Find(name)
	return parameter.Value
}

func (s settings) lacks(name string) bool {
	_, found := s.Find(name)
	return !found
}

func (rule settingRule) check(parameters *device.Parameters, vehicle *profile.Profile) view.Check {
	s := settings{parameters}
	if !s.Complete() && slices.ContainsFunc(rule.reads, s.lacks) {
		return failed(rule.name, "the autopilot's parameters are still being read", "wait a few seconds")
	}
	detail, fix := rule.judge(s, vehicle)
	return view.Check{Name: rule.name, OK: fix == "", Detail: detail, Fix: fix}
}

func px4SetpointLoss(s settings, vehicle *profile.Profile) (detail, fix string) {
	const returns, lands, holds = 3, 4, 5
	const safeAction = "set COM_OBL_RC_ACT to 5 (hold) or 4 (land)"
	switch action, wait := s.value("COM_OBL_RC_ACT"), s.value("COM_OF_LOSS_T"); {
	case action > holds:
		return fmt.Sprintf("COM_OBL_RC_ACT is %g: losing the station stops the motors", action), safeAction
	case action <= returns:
		// The pilot's modes fall through to Return when no radio is heard.
		return fmt.Sprintf("COM_OBL_RC_ACT is %g: losing the station can end in a climb at full speed", action), safeAction
	case wait > vehicle.Autopilot.MaxSetpointLossS:
		return waitsTooLong("COM_OF_LOSS_T", wait, vehicle)
	case action == lands:
		return fmt.Sprintf("lands after %g s", wait), ""
	default:
		return fmt.Sprintf("holds after %g s", wait), ""
	}
}

func copterSetpointLoss(s settings, vehicle *profile.Profile) (detail, fix string) {
	switch wait := s.value("GUID_TIMEOUT"); {
	case s.lacks("GUID_TIMEOUT"):
		return "this firmware has no GUID_TIMEOUT", "update ArduCopter"
	case wait > vehicle.Autopilot.MaxSetpointLossS:
		return waitsTooLong("GUID_TIMEOUT", wait, vehicle)
	default:
		return fmt.Sprintf("hovers after %g s", wait), ""
	}
}

func waitsTooLong(name string, wait float64, vehicle *profile.Profile) (detail, fix string) {
	detail = fmt.Sprintf("%s is %g: the last setpoint is flown that many seconds", name, wait)
	return detail, fmt.Sprintf("set %s to %g", name, vehicle.Autopilot.MaxSetpointLossS)
}

const orWithoutFence = "; indoors, set autopilot.require_fence = false"

func px4Fence(s settings, vehicle *profile.Profile) (detail, fix string) {
	const warns, terminates = 1, 4
	// A little beyond the station's own fence, so that the station stops first.
	beyond := func(metres float64) float64 { return math.Ceil(1.2 * metres) }
	action, radius, ceiling := s.value("GF_ACTION"), s.value("GF_MAX_HOR_DIST"), s.value("GF_MAX_VER_DIST")
	switch {
	case action == terminates:
		return "GF_ACTION is 4: a breach stops the motors", "set GF_ACTION to 2 (hold)"
	case action > warns && radius > 0 && ceiling > 0:
		return fmt.Sprintf("%g m out, %g m up", radius, ceiling), ""
	case !vehicle.Autopilot.RequireFence:
		return "none; not required", ""
	case action <= warns:
		return fmt.Sprintf("GF_ACTION is %g: a breach stops nothing", action), "set GF_ACTION to 2 (hold)" + orWithoutFence
	case radius <= 0:
		return "GF_MAX_HOR_DIST is 0: there is no limit",
			fmt.Sprintf("set GF_MAX_HOR_DIST to %g%s", beyond(vehicle.Fence.RadiusM), orWithoutFence)
	default:
		return "GF_MAX_VER_DIST is 0: there is no ceiling",
			fmt.Sprintf("set GF_MAX_VER_DIST to %g%s", beyond(vehicle.Fence.CeilingM), orWithoutFence)
	}
}

func copterFence(s settings, vehicle *profile.Profile) (detail, fix string) {
	const ceiling, circle, polygon = 1, 2, 4
	kinds := int(s.value("FENCE_TYPE"))
	switch {
	case s.value("FENCE_ENABLE") == 0 && s.value("FENCE_AUTOENABLE") == 0:
		detail, fix = "FENCE_ENABLE is 0: the fence is off", "set FENCE_ENABLE to 1"
	case s.value("FENCE_ACTION") == 0:
		detail, fix = "FENCE_ACTION is 0: a breach stops nothing", "set FENCE_ACTION to 4 (brake)"
	case kinds&ceiling == 0 || kinds&(circle|polygon) == 0:
		detail = fmt.Sprintf("FENCE_TYPE is %d: the fence has no ceiling or no wall", kinds)
		fix = fmt.Sprintf("set FENCE_TYPE to %d", kinds|ceiling|circle)
	default:
		return "on, with a wall and a ceiling", ""
	}
	if !vehicle.Autopilot.RequireFence {
		return "none; not required", ""
	}
	return detail, fix + orWithoutFence
}

func px4KillSwitch(s settings, _ *profile.Profile) (detail, fix string) {
	if channel := s.value("RC_MAP_KILL_SW"); channel > 0 {
		return fmt.Sprintf("on channel %g", channel), ""
	}
	return "RC_MAP_KILL_SW is 0: the pilot has none", "set RC_MAP_KILL_SW to 7 for a switch on channel 7, or likewise for another"
}

func copterKillSwitch(s settings, _ *profile.Profile) (detail, fix string) {
	// The emergency stop, the motor interlock, and the switches that disarm in flight.
	stopsMotors := []float64{31, 32, 81, 153, 154, 165}
	for _, name := range copterSwitches {
		if option := s.value(name); slices.Contains(stopsMotors, option) {
			return fmt.Sprintf("%s is %g", name, option), ""
		}
	}
	return "no RCn_OPTION stops the motors", "set RC7_OPTION to 31 for a switch on channel 7, or likewise for another"
}

// copterArmingChecks matters because readiness is read from their result.
func copterArmingChecks(s settings, _ *profile.Profile) (detail, fix string) {
	if !s.lacks("ARMING_CHECK") && s.value("ARMING_CHECK") == 0 {
		return "ARMING_CHECK is 0: the autopilot checks nothing", "set ARMING_CHECK to 1"
	}
	return "on", ""
}
