package jaws

import "falconer/core/geom"

// count is how many jaws share the parcel's weight and the motor's torque.
const count = 2

// Load is a parcel in the jaws, with the drive that squeezes it.
type Load struct {
	Mass         float64 // kg
	Friction     float64 // static, between pad and parcel
	Acceleration float64 // the greatest upward, on top of gravity, m/s²
	Arm          float64 // m
	MotorTorque  float64 // at stall, before the gears, N·m
	GearRatio    float64 // motor turns for one of a jaw
	Efficiency   float64 // of the gears, up to 1
}

// Sizing is what a load needs of each jaw, and what the drive gives.
type Sizing struct {
	NeededForce  float64 // N
	NeededTorque float64 // N·m
	MinGearRatio float64 // for gears with no loss
	GripForce    float64 // N, with the motor stalled
	MaxMass      float64 // kg
	Margin       float64 // MaxMass over the load's mass
}

// Size applies the parcel paper's eqs. 1, 2 and 8. As printed, eqs. 1 and 8 both
// leave out the number of jaws.
func (l Load) Size() Sizing {
	needed := l.Mass * (geom.Gravity + l.Acceleration) / (count * l.Friction)
	grip := l.MotorTorque * l.GearRatio * l.Efficiency / (count * l.Arm)
	return Sizing{
		NeededForce:  needed,
		NeededTorque: needed * l.Arm,
		MinGearRatio: count * needed * l.Arm / l.MotorTorque,
		GripForce:    grip,
		MaxMass:      l.Mass * grip / needed,
		Margin:       grip / needed,
	}
}

// Holds reports whether the parcel stays in the jaws.
func (s Sizing) Holds() bool { return s.Margin >= 1 }
