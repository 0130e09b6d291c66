package autopilot

import "falconer/core/geom"

// copterLoop is ArduCopter's guided mode with its default gains. Setpoints
// steer a jerk-limited reference, which position and velocity loops follow.
// An acceleration alone is integrated into that reference too.
type copterLoop struct {
	position, velocity, acceleration geom.Vec3 // of the reference
	// The integral's level part sums velocity error, and its vertical part
	// acceleration error.
	integral geom.Vec3
}

const (
	copterJerk                 = 5.0 // m/s³
	copterLevelAcceleration    = 2.5 // m/s²
	copterVerticalAcceleration = 1.0
)

func (l *copterLoop) run(dt float64, wanted target, e *estimate) geom.Vec3 {
	const (
		leash                       = 2.0 // m that the reference may lead by
		levelIntegral, trimIntegral = 1.0, 2.0
		levelDerivative             = 0.25
	)
	l.shape(dt, wanted)
	lead := l.position.Sub(e.position).Limit(leash)
	l.position = e.position.Add(lead)

	miss := l.velocity.Add(lead).Sub(e.velocity)
	demand := l.acceleration.Add(miss.Mul(geom.V(2, 2, 5)))
	lagging := l.acceleration.Sub(e.acceleration).Level()
	growth := miss.Level().Scale(levelIntegral).Add(geom.Down(trimIntegral * (demand.Z - e.acceleration.Z)))
	l.integral = l.integral.AddScaled(growth, dt).Limit(geom.Gravity)
	return demand.Add(l.integral).AddScaled(lagging, levelDerivative)
}

// shape moves the reference toward the target.
func (l *copterLoop) shape(dt float64, wanted target) {
	goal := wanted.acceleration
	if !wanted.accelerationOnly {
		miss := wanted.velocity.Sub(l.velocity)
		goal = goal.Add(closing(miss.Level(), copterLevelAcceleration)).
			Add(closing(geom.Down(miss.Z), copterVerticalAcceleration))
	}
	change := goal.Sub(l.acceleration)
	l.acceleration = l.acceleration.Add(change.Level().Limit(copterJerk * dt)).Add(geom.Down(change.Z).Limit(copterJerk * dt))
	l.velocity = l.velocity.AddScaled(l.acceleration, dt)
	l.position = l.position.AddScaled(l.velocity, dt)
}

// closing returns the acceleration that removes a velocity error. Its gain
// lets the acceleration fall from the limit at no more than the jerk limit.
func closing(miss geom.Vec3, maxAcceleration float64) geom.Vec3 {
	return miss.Scale(copterJerk / maxAcceleration).Limit(maxAcceleration)
}

func (l *copterLoop) reset(e *estimate) { *l = copterLoop{position: e.position, velocity: e.velocity} }

func (l *copterLoop) offload(acceleration float64) { l.integral.Z += acceleration }
