package airframe

import (
	"fmt"
	"math"

	"falconer/core/geom"
	"falconer/core/profile"
)

const (
	// The capture window.
	windowPerScale    = 0.03 // m either side of the rod, for the paper's claw
	maxWindow         = 0.06
	captureHeadingDeg = 15
	captureSpeed      = 0.6 // m/s

	toeReach  = 0.05 // m ahead of and behind the soles, for the paper's claw
	clearRise = 0.01 // m above the rod, at which the claws have let go of it
	// fallDeg is how far past the slip angle the claws come off the rod.
	fallDeg = 30
)

// Perch is a level rod.
type Perch struct {
	// Top has its origin on the rod's top, with the rod along its right axis.
	Top                geom.Pose
	HalfLength, Radius float64
	// SlipAngle is the lean that the claws can hold with the motors off.
	SlipAngle float64
}

// axis returns a point on the rod's axis and its direction.
func (p Perch) axis() (point, direction geom.Vec3) {
	return p.Top.Apply(geom.Down(p.Radius)), p.Top.Rotation.Column(1)
}

// claws is the feet and the perch that they may meet.
type claws struct {
	soles         geom.Vec3 // in the body frame
	window, reach float64
	gripping      bool
	latch         latch

	perch    Perch
	hasPerch bool
	// around holds from capture until the soles are clear again, so that a
	// bounce is not judged as a new arrival.
	around bool
	depth  float64 // of the soles below the rod's top when it last carried them
}

func newClaws(claw profile.Claw) claws {
	return claws{
		soles:  claw.PositionM.Vec(),
		window: min(windowPerScale*claw.Scale, maxWindow),
		reach:  toeReach * claw.Scale,
		latch:  latch{preload: claw.LatchPreloadN, trip: claw.LatchTripN},
	}
}

// SetPerch puts a rod in the world, replacing any other.
func (b *Body) SetPerch(perch Perch) { b.claws.perch, b.claws.hasPerch = perch, true }

// ClearPerch removes the rod. A body that sat on it drops.
func (b *Body) ClearPerch() {
	b.claws.hasPerch, b.claws.around = false, false
	if b.state.OnPerch {
		b.state.OnPerch, b.state.Resting = false, false
	}
}

// SetGripping says whether the claws are in perch mode. At first they are not.
func (b *Body) SetGripping(gripping bool) { b.claws.gripping = gripping }

// Lean returns the angle from the vertical at which the rod's axis sees the
// centre of mass, in [0, π]. It is zero off the perch.
func (b *Body) Lean() float64 {
	if !b.state.OnPerch {
		return 0
	}
	radial := b.pendulum(b.loads()).radial
	return math.Atan2(radial.Level().Norm(), -radial.Z)
}

func (b *Body) soles() geom.Vec3 { return b.state.Position.Add(b.state.Attitude.Apply(b.claws.soles)) }

// meetPerch judges a flying body's contact with the rod.
func (b *Body) meetPerch(l loads) {
	c, s := &b.claws, &b.state
	if !c.hasPerch {
		return
	}
	soles := c.perch.Top.Unapply(b.soles())
	beside := math.Abs(soles.X) > c.perch.Radius+c.reach || math.Abs(soles.Y) > c.perch.HalfLength+c.reach
	if beside || soles.Z < -clearRise {
		c.around = false
	}
	if c.around {
		if soles.Z > c.depth && s.Velocity.Z > 0 {
			b.alight(l)
		}
		return
	}

	centre := c.perch.Top.Unapply(s.Position)
	span := b.Radius()
	rotorsTouch := math.Abs(centre.Z-c.perch.Radius) < c.perch.Radius &&
		math.Abs(centre.X) < c.perch.Radius+span && math.Abs(centre.Y) < c.perch.HalfLength+span
	feetTouch := !beside && soles.Z >= 0 && centre.Z < 0
	if rotorsTouch {
		b.wreck("hit the perch with the rotors")
	} else if feetTouch && b.crash == "" {
		if miss := b.missedCapture(soles); miss != "" {
			b.wreck("hit the perch " + miss)
			return
		}
		b.alight(l)
	}
}

// missedCapture says why soles that touch the rod, at the given place in its
// frame, do not close on it. It is empty if they do.
func (b *Body) missedCapture(soles geom.Vec3) string {
	c, s := &b.claws, &b.state
	// A rod is the same from either side.
	askew := geom.Degrees(math.Abs(math.Remainder(s.Attitude.Yaw()-c.perch.Top.Rotation.Yaw(), math.Pi)))
	switch {
	case !c.gripping:
		return "with the claws not in perch mode"
	case s.Velocity.Norm() > captureSpeed:
		return fmt.Sprintf("at %.1f m/s", s.Velocity.Norm())
	case soles.Z > clearRise:
		return "from the side"
	case math.Abs(soles.X) > c.window:
		return fmt.Sprintf("%.0f mm off its centre", 1000*math.Abs(soles.X))
	case math.Abs(soles.Y) > c.perch.HalfLength:
		return "at its end"
	case askew > captureHeadingDeg:
		return fmt.Sprintf("%.0f degrees askew", askew)
	}
	return ""
}
