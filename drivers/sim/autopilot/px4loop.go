package autopilot

import "falconer/core/geom"

// px4Loop is PX4's velocity controller with its default gains. It has no
// position loop, so a velocity error makes the vehicle drift.
type px4Loop struct{ integral geom.Vec3 }

func (l *px4Loop) run(dt float64, wanted target, e *estimate) geom.Vec3 {
	const maxSpeed, maxClimb, maxDescent = 12, 3, 1.5 // m/s
	if wanted.accelerationOnly {
		l.integral = geom.Down(l.integral.Z)
		return wanted.acceleration
	}
	proportional, integral, derivative := geom.V(1.8, 1.8, 4), geom.V(0.4, 0.4, 2), geom.V(0.2, 0.2, 0)

	velocity := wanted.velocity.Level().Limit(maxSpeed)
	velocity.Z = geom.Clamp(wanted.velocity.Z, -maxClimb, maxDescent)
	miss := velocity.Sub(e.velocity)
	l.integral = l.integral.AddScaled(miss.Mul(integral), dt).Limit(geom.Gravity)
	return wanted.acceleration.Add(miss.Mul(proportional)).Add(l.integral).Sub(e.acceleration.Mul(derivative))
}

func (l *px4Loop) reset(*estimate) { l.integral = geom.Vec3{} }

func (l *px4Loop) offload(acceleration float64) { l.integral.Z += acceleration }
