// Package linkage solves the claw paper's passive claw on a round perch: the
// shape it takes, how hard it squeezes and how far it can tilt before it slips.
//
// The claw is seen along the perch, with the origin at the perch's centre and
// y upward. Only the right digit is solved, as the left one mirrors it. Units
// are metres, newtons and radians.
package linkage

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"falconer/core/geom"
)

// Pad chooses how the toe pad passes the ribs' forces to the perch.
type Pad uint8

const (
	// Chain treats the pad as pinned chords, which grip by their tension.
	Chain Pad = iota
	// Rigid sums the ribs' forces alone, as the paper does.
	Rigid
)

// String returns "chain" or "rigid".
func (p Pad) String() string {
	if p == Rigid {
		return "rigid"
	}
	return "chain"
}

// ParsePad is the inverse of [Pad.String], in any letter case.
func ParsePad(name string) (Pad, error) {
	for _, pad := range []Pad{Chain, Rigid} {
		if strings.EqualFold(name, pad.String()) {
			return pad, nil
		}
	}
	return Chain, fmt.Errorf("pad must be %s or %s, not %q", Chain, Rigid, name)
}

// Case is one claw on one perch.
type Case struct {
	// Diameter is the perch's, from 30 to 60 mm times Scale.
	Diameter float64
	// Load is the mass on this one claw, in kilograms.
	Load float64
	// Friction is the static coefficient between the bare pad and the perch.
	Friction float64
	// Lever is the load's height above the top of the perch. Scale leaves it alone.
	Lever float64
	// Scale multiplies the paper's lengths, and its square the rated load.
	Scale float64
	// Talons double the friction.
	Talons bool
	Pad    Pad
}

// Paper returns the paper's slip test: 300 g on a 40 mm perch. The friction is
// calibrated to that test, since the paper gives none.
func Paper() Case {
	return Case{Diameter: 0.040, Load: 0.3, Friction: 0.5, Lever: 0.2, Scale: 1}
}

// Result is a claw at rest on its perch.
type Result struct {
	// Squeeze is the level force with which each side presses on the perch.
	Squeeze float64
	// MaxTilt is the lean about the perch at which the claw slips.
	MaxTilt float64
	// HobermanForce is the compression in the first outer link (the claw paper, eq. 1).
	HobermanForce float64
	// PadForces are the forces of the linkage on the pad at each hub.
	PadForces [5]r2.Vec
	Shape     Shape
	// Warnings say where the claw or its model is past its limits.
	Warnings []string
}

const (
	// The perches that the paper's claw fits, and the kilograms it is built for.
	minDiameter, maxDiameter = 0.030, 0.060
	ratedLoad                = 0.4
	// talonFactor is the middle of the 1.5 to 2.5 that the paper measured.
	talonFactor = 2
	// rounding keeps a value on a limit from failing by its last bit.
	rounding = 1e-9
)

// Solve returns the claw's shape and grip, or why the case is impossible.
func Solve(c Case) (Result, error) {
	if err := c.validate(); err != nil {
		return Result{}, err
	}
	shape, err := wrap(c.Diameter/2, c.Scale)
	if err != nil {
		return Result{}, err
	}
	weight := c.Load * geom.Gravity
	result := Result{Shape: shape}
	result.PadForces, result.HobermanForce = shape.padForces(weight)

	var hold grip
	if c.Pad == Rigid {
		hold = shape.rigidGrip(result.PadForces, c.Diameter/c.Scale)
	} else {
		hold = shape.chainGrip(result.PadForces)
	}
	friction := c.Friction
	if c.Talons {
		friction *= talonFactor
	}
	result.Squeeze = hold.squeeze
	// Leaning by θ, the weight's moment grows with sin θ, while only its part
	// cos θ still drives the linkage and so the friction of both digits.
	result.MaxTilt = math.Atan2(friction*shape.Radius*2*hold.normal, weight*(shape.Radius+c.Lever))

	if rated := ratedLoad * c.Scale * c.Scale; c.Load > rated*(1+rounding) {
		result.Warnings = append(result.Warnings,
			fmt.Sprintf("overload: %.4g kg is above the claw's rated %.4g kg", c.Load, rated))
	}
	if hold.liftOff {
		result.Warnings = append(result.Warnings,
			"lift-off: part of the pad leaves the perch; figures are approximate")
	}
	return result, nil
}

func (c Case) validate() error {
	for _, field := range []struct {
		name, unit       string
		value, low, high float64
	}{
		{"scale", "", c.Scale, 0.1, 100},
		{"perch diameter", " mm", 1000 * c.Diameter, 1000 * minDiameter * c.Scale, 1000 * maxDiameter * c.Scale},
		{"load", " kg", c.Load, 0.001, 10000},
		{"friction", "", c.Friction, 0, 10},
		{"lever", " mm", 1000 * c.Lever, 0, 100000},
	} {
		if !(field.value >= field.low-rounding && field.value <= field.high+rounding) {
			return fmt.Errorf("%s must be from %.6g to %.6g%s, not %.6g", field.name, field.low, field.high, field.unit, field.value)
		}
	}
	if c.Pad > Rigid {
		return fmt.Errorf("unknown pad model %d", c.Pad)
	}
	return nil
}
