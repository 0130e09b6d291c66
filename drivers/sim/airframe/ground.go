package airframe

import (
	"fmt"

	"falconer/core/geom"
)

// What the landing gear survives.
const (
	MaxImpactSpeed   = 2.0 // m/s
	maxImpactTiltDeg = 25
)

const (
	settleTime  = 0.08 // s, for the second foot to follow the first
	standingGap = 1e-4 // m
)

// clearance is the gear's height above the ground.
func (b *Body) clearance() float64 { return -b.state.Position.Z - b.gearHeight }

// meetGround stops a body that has flown into the ground.
func (b *Body) meetGround() {
	if b.clearance() > 0 {
		return
	}
	s := &b.state
	s.Position.Z = -b.gearHeight
	if s.Velocity.Z < 0 {
		return
	}
	if speed := s.Velocity.Norm(); speed > MaxImpactSpeed {
		b.wreck(fmt.Sprintf("hit the ground at %.1f m/s", speed))
	}
	if tilt := geom.Degrees(s.Attitude.Tilt()); tilt > maxImpactTiltDeg {
		b.wreck(fmt.Sprintf("hit the ground tilted by %.0f degrees", tilt))
	}
	s.Velocity, s.Rate, s.Resting = geom.Vec3{}, geom.Vec3{}, true
}

// stand keeps the body where it is and lets it down onto all of its gear.
func (b *Body) stand(dt float64) {
	s := &b.state
	roll, pitch, yaw := s.Attitude.Euler()
	left := 1 - geom.LagFraction(dt, settleTime)
	settled := geom.FromEuler(roll*left, pitch*left, yaw)
	s.Rate = rateBetween(s.Attitude, settled, dt)
	s.Attitude, s.Velocity = settled, geom.Vec3{}
}
