package dynamixel

import (
	"math"
	"time"
)

// Item is an entry of the X-series control table.
type Item struct{ Address, Size uint16 }

// The items in use. Those below TorqueEnable are in EEPROM, which is locked
// while the torque is on.
var (
	ModelNumber     = Item{0, 2}
	OperatingMode   = Item{11, 1}
	VelocityLimit   = Item{44, 4}
	TorqueEnable    = Item{64, 1}
	HardwareError   = Item{70, 1}
	BusWatchdog     = Item{98, 1}
	GoalVelocity    = Item{104, 4}
	RealtimeTick    = Item{120, 2}
	PresentVelocity = Item{128, 4}
	PresentPosition = Item{132, 4}
)

// Values and units of the control table.
const (
	VelocityMode    = 1  // of OperatingMode
	WatchdogTripped = -1 // of BusWatchdog; goals are refused until it is set to zero
	WatchdogUnit    = 20 * time.Millisecond
	TickWrap        = 1 << 15 // RealtimeTick counts milliseconds up to here
	CountsPerTurn   = 4096    // of the servo's own shaft
	// SimulatedModel is the ModelNumber by which an emulated servo owns up.
	SimulatedModel = 0x7FC0

	countsPerSecond = 0.229 / 60 * CountsPerTurn // in one unit of velocity
)

// Get reads the item, as a signed number, from bytes that start at its address.
func (i Item) Get(data []byte) int {
	value := int(int8(data[i.Size-1]))
	for at := int(i.Size) - 2; at >= 0; at-- {
		value = value<<8 | int(data[at])
	}
	return value
}

// Append adds a value of the item's size to out.
func (i Item) Append(out []byte, value int) []byte {
	for at := range i.Size {
		out = append(out, byte(value>>(8*at)))
	}
	return out
}

// Gearing is a servo's counts in one turn of its joint, negative where it
// turns against the joint.
type Gearing float64

// PerCount returns the joint's radians in one count of position.
func (g Gearing) PerCount() float64 { return 2 * math.Pi / float64(g) }

// PerVelocityUnit returns the joint's radians a second in one unit of velocity.
func (g Gearing) PerVelocityUnit() float64 { return countsPerSecond * g.PerCount() }
