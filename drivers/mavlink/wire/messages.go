package wire

import (
	"math"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/geom"
)

// Component ids.
const (
	Companion = uint8(common.MAV_COMP_ID_ONBOARD_COMPUTER) // the station's, on every link
	Autopilot = uint8(common.MAV_COMP_ID_AUTOPILOT1)
)

// SilenceLimit is how long a vehicle counts as heard. It allows for two lost heartbeats.
const SilenceLimit = 3500 * time.Millisecond

// Heartbeat returns the station's own.
func Heartbeat() *common.MessageHeartbeat {
	return &common.MessageHeartbeat{
		Type:           common.MAV_TYPE_ONBOARD_CONTROLLER,
		Autopilot:      common.MAV_AUTOPILOT_INVALID,
		SystemStatus:   common.MAV_STATE_ACTIVE,
		MavlinkVersion: 3,
	}
}

// StreamRequest asks for a type of message to be repeated. It is yet to be addressed.
func StreamRequest(id uint32, hertz float64) common.MessageCommandLong {
	return common.MessageCommandLong{
		Command: common.MAV_CMD_SET_MESSAGE_INTERVAL,
		Param1:  float32(id),
		Param2:  float32(1e6 / hertz), // microseconds
	}
}

// FromDegreesE7 takes units of 1e-7 degrees, and refuses what is not on the globe.
func FromDegreesE7(latitude, longitude float64) (geom.LatLon, bool) {
	place := geom.LatLon{LatitudeDeg: latitude / 1e7, LongitudeDeg: longitude / 1e7}
	return place, math.Abs(place.LatitudeDeg) <= 90 && math.Abs(place.LongitudeDeg) <= 180
}
