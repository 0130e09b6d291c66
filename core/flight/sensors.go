package flight

import (
	"math"

	"falconer/core/geom"
)

// inertialSensors measures the noise of the gyro and accelerometer, which
// vibration makes differ a hundredfold between vehicles, and leans on each only
// as far as it deserves.
type inertialSensors struct {
	force geom.Vec3 // specific force in the body frame, smoothed if need be

	lastRate, lastForce geom.Vec3
	gyroNoise           float64   // density, rad²/s
	forceNoise          geom.Vec3 // densities, m²/s³
	started             bool
}

const (
	// quietForce is the accelerometer's noise density up to which it is taken as it is.
	quietForce = 1.5e-3
	quietGyro  = 4e-6 // likewise
	// gustJerk is how fast drag wanders in gusty air, in m²/s⁵.
	gustJerk = 0.04
)

func (s *inertialSensors) update(dt float64, rate, force geom.Vec3) {
	const averageS = 2
	if s.started {
		turn, push, share := rate.Sub(s.lastRate), force.Sub(s.lastForce), geom.LagFraction(dt, averageS)
		// One sample counts for only so much: the shock of a touchdown is not noise.
		const mostTimes = 12
		gyro := min(turn.Dot(turn)/3*dt/2, mostTimes*max(s.gyroNoise, quietGyro))
		s.gyroNoise += (gyro - s.gyroNoise) * share
		accelerometer := push.Mul(push).Scale(dt / 2).Limit(mostTimes * max(s.forceNoise.Norm(), quietForce))
		s.forceNoise = s.forceNoise.Toward(accelerometer, share)
	}
	s.lastRate, s.lastForce, s.started = rate, force, true
	// Sideways a multirotor feels only drag, which is slow enough to be smoothed.
	s.force = s.force.Toward(force, geom.LagFraction(dt, s.smoothing()))
	s.force.Z = force.Z
}

func (s *inertialSensors) sideways() float64 { return (s.forceNoise.X + s.forceNoise.Y) / 2 }

// smoothing is the time constant, in seconds, that tells drag from noise. It
// errs long: noise that gets through is steered against as if it were wind.
func (s *inertialSensors) smoothing() float64 {
	return 10 * math.Sqrt(max(0, s.sideways()-quietForce)/gustJerk)
}

// gyroTrust is how long, in seconds, the gyro's attitude is better than the autopilot's.
func (s *inertialSensors) gyroTrust() float64 {
	const longestS = 1.5
	ratio := quietGyro / max(s.gyroNoise, quietGyro)
	return longestS * ratio * ratio
}

// drift returns the dead reckoning's noise densities. Smoothing takes the white
// noise out, and leaves the camera to find what the wind and tilt error do.
func (s *inertialSensors) drift() (acceleration, jerk geom.Vec3) {
	const halfwayS, unseenJerk = 0.5, 0.12
	smoothed := s.smoothing() / (s.smoothing() + halfwayS)
	white, wander := min(s.sideways(), quietForce)*(1-smoothed), unseenJerk*smoothed
	return geom.V(white, white, s.forceNoise.Z), geom.V(wander, wander, 0)
}
