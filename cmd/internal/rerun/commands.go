package rerun

import (
	"cmp"
	"encoding/json"
	"strconv"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/view"
)

// Value is one command at one tick. In JSON it is a number or a string.
type Value struct {
	number float64
	word   string // empty for a number
}

func (v Value) String() string {
	return cmp.Or(view.Plain(v.word), strconv.FormatFloat(v.number, 'g', -1, 64))
}

// MarshalJSON implements [json.Marshaler].
func (v Value) MarshalJSON() ([]byte, error) {
	if v.word != "" {
		return json.Marshal(v.word)
	}
	return json.Marshal(v.number)
}

// number makes a word of what is not finite, so that it can be compared and printed.
func number(x float64) Value {
	if !geom.Finite(x) {
		return word(Value{number: x}.String())
	}
	return Value{number: x}
}

func angle(radians float64) Value  { return number(geom.Degrees(radians)) }
func word[T ~string](text T) Value { return Value{word: cmp.Or(string(text), "none")} }
func flag(on bool) Value           { return word(strconv.FormatBool(on)) }

// commands is every field of [device.Commands], as files show it: height upward, and degrees.
var commands = []struct {
	name string
	read func(*device.Commands) Value
}{
	{"order", func(c *device.Commands) Value { return word(c.Flight.Order) }},
	{"steering", func(c *device.Commands) Value { return word(c.Flight.Setpoint.Steering) }},
	{"north_mps", func(c *device.Commands) Value { return number(c.Flight.Setpoint.Velocity.X) }},
	{"east_mps", func(c *device.Commands) Value { return number(c.Flight.Setpoint.Velocity.Y) }},
	{"climb_mps", func(c *device.Commands) Value { return number(c.Flight.Setpoint.Velocity.Up()) }},
	{"north_mps2", func(c *device.Commands) Value { return number(c.Flight.Setpoint.Acceleration.X) }},
	{"east_mps2", func(c *device.Commands) Value { return number(c.Flight.Setpoint.Acceleration.Y) }},
	{"up_mps2", func(c *device.Commands) Value { return number(c.Flight.Setpoint.Acceleration.Up()) }},
	{"yaw_rate_deg_per_s", func(c *device.Commands) Value { return angle(c.Flight.Setpoint.YawRate) }},
	{"takeoff_height_m", func(c *device.Commands) Value { return number(c.Flight.TakeoffHeight) }},
	{"jaw_drive", func(c *device.Commands) Value { return number(c.JawDrive) }},
	{"valve", func(c *device.Commands) Value { return flag(c.Torch.Valve) }},
	{"igniter", func(c *device.Commands) Value { return flag(c.Torch.Igniter) }},
	{"heater", func(c *device.Commands) Value { return flag(c.Torch.Heater) }},
	{"prove_valve", func(c *device.Commands) Value { return flag(c.Torch.Prove) }},
	{"coupling_roll_nm", func(c *device.Commands) Value { return number(c.Torch.Coupling.X) }},
	{"coupling_pitch_nm", func(c *device.Commands) Value { return number(c.Torch.Coupling.Y) }},
	{"coupling_yaw_nm", func(c *device.Commands) Value { return number(c.Torch.Coupling.Z) }},
	{"arm_roll_deg_per_s", func(c *device.Commands) Value { return angle(c.ArmRates[0]) }},
	{"shoulder_deg_per_s", func(c *device.Commands) Value { return angle(c.ArmRates[1]) }},
	{"elbow_deg_per_s", func(c *device.Commands) Value { return angle(c.ArmRates[2]) }},
	{"move_legs", func(c *device.Commands) Value { return flag(c.Legs.Move) }},
	{"left_hip_deg", func(c *device.Commands) Value { return angle(c.Legs.Joints[0].Hip) }},
	{"left_knee_deg", func(c *device.Commands) Value { return angle(c.Legs.Joints[0].Knee) }},
	{"right_hip_deg", func(c *device.Commands) Value { return angle(c.Legs.Joints[1].Hip) }},
	{"right_knee_deg", func(c *device.Commands) Value { return angle(c.Legs.Joints[1].Knee) }},
	{"claws", func(c *device.Commands) Value { return word(c.Legs.Claws) }},
	{"carrier_wanted", func(c *device.Commands) Value { return flag(c.Carrier.Wanted) }},
	{"carrier_latch", func(c *device.Commands) Value { return word(c.Carrier.Latch) }},
	{"parameter", func(c *device.Commands) Value { return word(c.Parameter.Name) }},
	{"parameter_value", func(c *device.Commands) Value { return number(c.Parameter.Value) }},
	{"parameter_integer", func(c *device.Commands) Value { return flag(c.Parameter.Integer) }},
}
