package sim

import (
	"math"

	"falconer/core/geom"
	"falconer/core/profile"
)

// course is the level motion of whatever bears a parcel.
type course struct {
	velocity geom.Vec3
	turn     float64 // rad/s, clockwise from above
}

// newCourse draws a heading. Its last digits choose the side of the turn, so
// that a seed's scene is the same whether or not it turns.
func newCourse(settings profile.Sim, c chance) course {
	heading := c.angle()
	side := math.Remainder(1e6*heading, 1)
	return course{
		velocity: geom.FromYaw(heading).Apply(geom.V(settings.ParcelSpeedMps, 0, 0)),
		turn:     math.Copysign(geom.Radians(settings.ParcelTurnDegPS), side),
	}
}

// move takes a pose some seconds along the course, which turns with it.
func (c *course) move(pose geom.Pose, seconds float64) geom.Pose {
	turn := geom.FromYaw(c.turn * seconds)
	c.velocity = turn.Apply(c.velocity)
	return geom.Pose{Rotation: turn.Mul(pose.Rotation), Position: pose.Position.AddScaled(c.velocity, seconds)}
}
