package autopilot

import (
	"math"
	"math/rand/v2"

	"falconer/core/geom"
	"falconer/drivers/sim/airframe"
	"falconer/drivers/sim/noise"
)

// shaking is the error of an estimator on an airframe that vibrates more than
// it was tuned for. The figures are those of PX4 in its own simulator, SIH.
type shaking struct {
	tilt, velocity, position geom.Vec3 // errors of the estimate
	receiver                 *noise.GaussMarkov
	// The satellite receiver is not shaken, and so is better than the estimate.
	fixPosition, fixVelocity geom.Vec3
}

func newShaking(rng *rand.Rand) *shaking {
	return &shaking{receiver: noise.NewGaussMarkov(rng, geom.V(0.025, 0.025, 0.037), 0.45)}
}

func (s *shaking) spoil(dt float64, rng *rand.Rand, truth airframe.State, e *estimate) {
	const (
		tiltS, velocityS, positionS = 10, 4, 1 // how long each error lasts
		reportedShare               = 0.6      // of the gyro's noise, that shows in the body rate
	)
	white := func(x, y, z float64) geom.Vec3 { return noise.White(rng, 1).Mul(geom.V(x, y, z)) }
	s.fixPosition = e.position.Add(s.receiver.Step(dt))
	s.fixVelocity = e.velocity.Add(white(0.02, 0.02, 0)) // m/s
	if truth.Resting {
		s.velocity = s.velocity.Scale(1 - dt/positionS)
	} else {
		gyro := white(0.13, 0.068, 0.03)      // rad/s
		walk := white(0.1, 0.16, 0.12)        // m/s in a second
		accelerometer := white(0.3, 1.2, 1.0) // m/s²
		s.tilt = s.tilt.Scale(1-dt/tiltS).AddScaled(gyro, dt)
		s.velocity = s.velocity.Scale(1-dt/velocityS).AddScaled(walk, math.Sqrt(dt))
		e.rate, e.force = e.rate.AddScaled(gyro, reportedShare), e.force.Add(accelerometer)
	}
	s.position = s.position.Scale(1-dt/positionS).AddScaled(s.velocity, dt)
	e.attitude = e.attitude.Mul(geom.Exp(s.tilt))
	e.velocity, e.position = e.velocity.Add(s.velocity), e.position.Add(s.position)
}
