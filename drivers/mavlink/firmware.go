package mavlink

import (
	"fmt"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/device"
)

// firmware is one family's flight modes, as its heartbeat numbers them.
type firmware struct {
	name                 device.Firmware
	computer, hold, land uint32
	modeNames            map[uint32]string
}

// PX4 packs a main mode and a sub-mode into the upper two bytes.
const (
	px4Main = 1 << 16
	px4Sub  = 1 << 24
	px4Auto = 4 * px4Main
)

var px4 = &firmware{
	name:     device.PX4,
	computer: 6 * px4Main,
	hold:     px4Auto + 3*px4Sub,
	land:     px4Auto + 6*px4Sub,
	modeNames: map[uint32]string{
		1 * px4Main:          "Manual",
		2 * px4Main:          "Altitude",
		3 * px4Main:          "Position",
		3*px4Main + 1*px4Sub: "Orbit",
		3*px4Main + 2*px4Sub: "Position Slow",
		px4Auto + 1*px4Sub:   "Ready",
		px4Auto + 2*px4Sub:   "Takeoff",
		px4Auto + 3*px4Sub:   "Hold",
		px4Auto + 4*px4Sub:   "Mission",
		px4Auto + 5*px4Sub:   "Return",
		px4Auto + 6*px4Sub:   "Land",
		px4Auto + 8*px4Sub:   "Follow Target",
		px4Auto + 9*px4Sub:   "Precision Land",
		5 * px4Main:          "Acro",
		6 * px4Main:          "Offboard",
		7 * px4Main:          "Stabilized",
		10 * px4Main:         "Termination",
		11 * px4Main:         "Altitude Cruise",
	},
}

// ArduCopter holds in Brake. Loiter follows the throttle stick, so it would
// sink with the stick down, and it counts as a pilot's mode.
var arduCopter = &firmware{
	name:     device.ArduCopter,
	computer: 4,
	hold:     17,
	land:     9,
	modeNames: map[uint32]string{
		0: "Stabilize", 1: "Acro", 2: "AltHold", 3: "Auto", 4: "Guided", 5: "Loiter", 6: "RTL",
		7: "Circle", 9: "Land", 11: "Drift", 13: "Sport", 14: "Flip", 15: "AutoTune", 16: "PosHold",
		17: "Brake", 18: "Throw", 19: "Avoid ADSB", 20: "Guided NoGPS", 21: "Smart RTL", 22: "FlowHold",
		23: "Follow", 24: "ZigZag", 25: "SystemID", 26: "Autorotate", 27: "Auto RTL", 28: "Turtle",
	},
}

// firmwareOf returns nil for ground stations, cameras and other autopilots.
func firmwareOf(autopilot common.MAV_AUTOPILOT) *firmware {
	switch autopilot {
	case common.MAV_AUTOPILOT_PX4:
		return px4
	case common.MAV_AUTOPILOT_ARDUPILOTMEGA:
		return arduCopter
	default:
		return nil
	}
}

// isCopter keeps out planes, rovers and submarines, whose ArduPilot mode
// numbers mean other things.
func isCopter(airframe common.MAV_TYPE) bool {
	switch airframe {
	case common.MAV_TYPE_QUADROTOR, common.MAV_TYPE_HEXAROTOR, common.MAV_TYPE_OCTOROTOR,
		common.MAV_TYPE_TRICOPTER, common.MAV_TYPE_DECAROTOR, common.MAV_TYPE_DODECAROTOR,
		common.MAV_TYPE_COAXIAL, common.MAV_TYPE_HELICOPTER, common.MAV_TYPE_GENERIC_MULTIROTOR:
		return true
	default:
		return false
	}
}

func (f *firmware) classify(mode uint32) device.Mode {
	switch mode {
	case f.computer:
		return device.ModeComputer
	case f.hold:
		return device.ModeHold
	case f.land:
		return device.ModeLand
	default:
		return device.ModeOther
	}
}

func (f *firmware) modeName(mode uint32) string {
	if name, known := f.modeNames[mode]; known {
		return name
	}
	return fmt.Sprintf("mode %d", mode)
}

// enter returns the command that selects a mode.
func (f *firmware) enter(mode uint32) common.MessageCommandLong {
	if mode == f.land {
		// PX4 would read zeros as a place to land.
		return common.MessageCommandLong{Command: common.MAV_CMD_NAV_LAND, Param4: unset, Param5: unset, Param6: unset, Param7: unset}
	}
	command := common.MessageCommandLong{
		Command: common.MAV_CMD_DO_SET_MODE,
		Param1:  float32(common.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED),
		Param2:  float32(mode),
	}
	if f == px4 {
		command.Param2, command.Param3 = float32(mode%px4Sub/px4Main), float32(mode/px4Sub)
	}
	return command
}
