package sim

import (
	"math"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/drivers/sim/airframe"
)

const (
	switchTime     = 1.5 // s, for the actuator to go from one mode to the other
	perchedTime    = 1.0 // s with the motors off, for a perching to count
	frictionSpread = 0.2
	// The rod reaches this many metres to each side for the paper's claw.
	perchHalfLength = 0.3
)

// claws is the mode of the two claws.
type claws struct {
	actuated bool
	goal     device.ClawMode
	travel   float64 // from 0, perched, to 1, hyperextended
}

// set puts the claws in a mode at once.
func (c *claws) set(mode device.ClawMode) {
	c.goal, c.travel = device.ClawsPerched, 0
	if mode == device.ClawsHyperextended {
		c.goal, c.travel = mode, 1
	}
}

// command runs the actuator, which stops when told no mode. Without one the crew's hands obey.
func (c *claws) command(mode device.ClawMode) {
	switch {
	case c.actuated:
		c.goal = mode
	case mode != device.ClawsUnknown:
		c.set(mode)
	}
}

func (c *claws) step() {
	switch c.goal {
	case device.ClawsPerched:
		c.travel = max(0, c.travel-dt/switchTime)
	case device.ClawsHyperextended:
		c.travel = min(1, c.travel+dt/switchTime)
	case device.ClawsUnknown:
	}
}

// mode is unknown between the end stops.
func (c *claws) mode() device.ClawMode {
	switch c.travel {
	case 0:
		return device.ClawsPerched
	case 1:
		return device.ClawsHyperextended
	}
	return device.ClawsUnknown
}

// sensed is what the actuator's end switches say.
func (c *claws) sensed() device.ClawMode {
	if !c.actuated {
		return device.ClawsUnknown
	}
	return c.mode()
}

// perch is one rod and the vehicle's visit to it.
type perch struct {
	rod       airframe.Perch
	mustLeave bool

	stillFor     float64 // s on it with the motors off
	rested, left bool
}

func newRod(p *profile.Profile, top geom.Pose, slipAngle float64, c chance) airframe.Perch {
	return airframe.Perch{
		Top: top, HalfLength: perchHalfLength * max(1, math.Sqrt(p.Claw.Scale)), Radius: p.Perch.DiameterMm / 2000,
		SlipAngle: math.Atan(math.Tan(slipAngle) * c.spread(frictionSpread)),
	}
}

func (p *perch) place() geom.Vec3 { return p.rod.Top.Position }

func (p *perch) done() bool { return p.rested && (p.left || !p.mustLeave) }

// observe follows the vehicle while this is the nearest perch.
func (p *perch) observe(body airframe.State, armed bool) {
	p.stillFor = lasted(p.stillFor, body.OnPerch && !armed)
	p.rested = p.rested || p.stillFor >= perchedTime
	p.left = p.left || p.rested && armed && !body.Resting
}
