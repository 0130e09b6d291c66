package safety

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"falconer/core/device"
	"falconer/core/profile"
	"falconer/core/view"
)

type values map[string]float64

// factory is each firmware's defaults.
var factory = map[device.Firmware]values{
	device.PX4: {"COM_OBL_RC_ACT": 0, "COM_OF_LOSS_T": 1, "GF_ACTION": 2, "GF_MAX_HOR_DIST": 0, "GF_MAX_VER_DIST": 0, "RC_MAP_KILL_SW": 0},
	device.ArduCopter: {
		"GUID_TIMEOUT": 3, "FENCE_ENABLE": 0, "FENCE_AUTOENABLE": 0, "FENCE_TYPE": 7, "FENCE_ACTION": 1, "RC7_OPTION": 0, "ARMING_CHECK": 1,
	},
}

var strict = profile.Profile{
	Autopilot: profile.Autopilot{RequireRadio: true, RequireKillSwitch: true, RequireFence: true, MaxSetpointLossS: 0.3},
	Fence:     profile.Fence{RadiusM: 100, CeilingM: 30},
}

func readingsWith(firmware device.Firmware, set values) *device.Readings {
	readings := fitReadings()
	readings.Autopilot.Status.Value.Firmware = firmware
	list := &device.Parameters{Total: len(set)}
	for _, name := range slices.Sorted(maps.Keys(set)) {
		list.List = append(list.List, device.Parameter{Name: name, Value: set[name]})
	}
	readings.Autopilot.Parameters = list
	return &readings
}

func failures(readings *device.Readings, vehicle profile.Profile) []view.Check {
	return slices.DeleteFunc(Preflight(checkedAt, readings, &vehicle, true), func(c view.Check) bool { return c.OK })
}

// followFixes does what the first failed check says until none fails, and returns the names set.
func followFixes(t *testing.T, firmware device.Firmware, set values) (names []string) {
	t.Helper()
	for range 10 {
		failed := failures(readingsWith(firmware, set), strict)
		if len(failed) == 0 {
			return names
		}
		var name string
		var value float64
		if _, err := fmt.Sscanf(failed[0].Fix, "set %s to %g", &name, &value); err != nil {
			t.Fatalf("%+v names no parameter and value: %v", failed[0], err)
		}
		set[name], names = value, append(names, name)
	}
	t.Fatalf("the fixes do not end: %v", names)
	return nil
}

func TestTheFixesLeadFromEachDangerousSettingToASafeOne(t *testing.T) {
	for firmware, dangers := range map[device.Firmware][]values{
		device.PX4: {
			{"COM_OBL_RC_ACT": 0}, {"COM_OBL_RC_ACT": 3}, {"COM_OBL_RC_ACT": 6}, {"COM_OBL_RC_ACT": 7}, {"COM_OF_LOSS_T": 0.31},
			{"GF_ACTION": 1}, {"GF_ACTION": 4}, {"GF_MAX_HOR_DIST": 0}, {"GF_MAX_VER_DIST": 0}, {"RC_MAP_KILL_SW": 0},
		},
		device.ArduCopter: {
			{"GUID_TIMEOUT": 0.31}, {"FENCE_ENABLE": 0}, {"FENCE_ACTION": 0}, {"FENCE_TYPE": 1}, {"FENCE_TYPE": 6}, {"RC7_OPTION": 7}, {"ARMING_CHECK": 0},
		},
	} {
		safe := maps.Clone(factory[firmware])
		followFixes(t, firmware, safe)
		for _, danger := range dangers {
			set := maps.Clone(safe)
			maps.Copy(set, danger)
			if got := followFixes(t, firmware, set); !slices.Equal(got, slices.Collect(maps.Keys(danger))) {
				t.Errorf("%v had %v set", danger, got)
			}
		}
	}
}

func TestWhatCanBeWaived(t *testing.T) {
	for firmware, set := range factory {
		readings := readingsWith(firmware, set)
		readings.Autopilot.Radio.Value = false
		expect := func(vehicle profile.Profile, want string) {
			t.Helper()
			var names []string
			for _, check := range failures(readings, vehicle) {
				names = append(names, check.Name)
			}
			if got := strings.Join(names, ", "); got != want {
				t.Errorf("%s fails %q, want %q", firmware, got, want)
			}
		}
		expect(strict, "radio, setpoint loss, autopilot fence, kill switch")
		expect(profile.Profile{}, "setpoint loss")
		readings.Links[0].Simulated = true
		expect(strict, "setpoint loss, autopilot fence")
	}
}

func TestUnreadParametersFailTheirChecks(t *testing.T) {
	readings := readingsWith(device.PX4, nil)
	readings.Autopilot.Parameters = nil
	if failed := failures(readings, strict); len(failed) != 3 || !strings.Contains(failed[0].Detail, "being read") {
		t.Errorf("%+v", failed)
	}
}
