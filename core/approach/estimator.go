// Package approach brings a part of the vehicle to a target that a camera
// sees. The target is estimated relative to the vehicle, so the error of the
// navigation estimate never enters.
package approach

import (
	"time"

	"falconer/core/flight"
	"falconer/core/geom"
	"falconer/core/vision"
)

// Relative is a target from the vehicle's centre, on world axes.
type Relative struct {
	Position, Velocity geom.Vec3
	// Acceleration is the target's own, less the accelerometer's bias.
	Acceleration geom.Vec3
	Heading      float64
}

// Estimator tracks a target in the frame of the vehicle's dead reckoning, with
// a constant-acceleration Kalman filter on each axis. In that frame the
// vehicle's quick motion is known, and what is left to estimate is smooth: the
// target's motion and the accelerometer's drift. The zero Estimator has seen nothing.
type Estimator struct {
	axes     [3]axisFilter
	heading  float64
	at       time.Duration // of the last accepted fix
	accepted int           // since the track began
	rejected int           // in a row
}

const (
	// LostAfter is how long a track outlives its last fix.
	LostAfter = 600 * time.Millisecond

	pixelVariance = 0.25 // px²
	jerkDensity   = 2e-3 // m²/s⁵: a swell, and the drift of tilt error
	fixesToLock   = 6    // so that no glint starts a track
	gateSigmas    = 5
)

// Observe takes one fix from a camera that is mounted as given.
func (e *Estimator) Observe(navigator *flight.Navigator, mount geom.Pose, fix vision.Fix, at time.Duration) {
	then := navigator.At(at)
	target := geom.Pose{Rotation: then.Attitude, Position: then.Position}.Mul(mount).Mul(fix.Pose)
	camera := then.Attitude.Mul(mount.Rotation)
	covariance := camera.Mul(fix.Covariance).Mul(camera.Transpose())
	floor := 0.0005 + 0.001*fix.Pose.Position.Norm() // metres of error from attitude and timing
	var variance [3]float64
	for i := range variance {
		variance[i] = pixelVariance*covariance[i][i] + floor*floor
	}
	measured := target.Position.Array()

	if e.accepted == 0 || at-e.at > LostAfter || e.rejected > min(e.accepted, fixesToLock) {
		standing := then.Velocity.Sub(navigator.State.Velocity).Array()
		for i := range e.axes {
			e.axes[i] = newAxisFilter(measured[i], standing[i], variance[i])
		}
		e.heading, e.at, e.accepted, e.rejected = target.Rotation.Yaw(), at, 1, 0
		return
	}
	if at <= e.at {
		return
	}
	axes := e.axes
	acceleration, jerk := navigator.Drift()
	for i := range axes {
		axes[i].predict((at - e.at).Seconds(), acceleration.Array()[i], jerk.Array()[i])
		if !axes[i].correct(measured[i], variance[i]) {
			e.doubt()
			return
		}
	}
	e.axes, e.at, e.rejected = axes, at, 0
	e.accepted++
	e.heading += geom.Wrap(target.Rotation.Yaw()-e.heading) * max(0.1, 1/float64(e.accepted))
}

// doubt follows a fix that was not believed. The fix may be wild, or a shock too
// brief for the accelerometer's samples may have changed the velocity; widening
// that lets the next fix decide.
func (e *Estimator) doubt() {
	const shock = 0.3 // m/s
	e.rejected++
	for i := range e.axes {
		e.axes[i].covariance[1][1] += shock * shock
	}
}

// Locked reports whether the track is old enough, and fresh enough, to fly by.
func (e *Estimator) Locked(now time.Duration) bool {
	return e.accepted >= fixesToLock && now-e.at <= LostAfter
}

// Age returns the time since the last accepted image, or false before the first.
func (e *Estimator) Age(now time.Duration) (time.Duration, bool) { return now - e.at, e.accepted > 0 }

// Estimate predicts the target at the moment of the dead reckoning.
func (e *Estimator) Estimate(vehicle flight.Inertial) Relative {
	var position, velocity, acceleration [3]float64
	step := transition((vehicle.At - e.at).Seconds())
	for i, axis := range e.axes {
		state := step.Apply(axis.state)
		position[i], velocity[i], acceleration[i] = state.X, state.Y, state.Z
	}
	return Relative{
		Position:     geom.FromArray(position).Sub(vehicle.Position),
		Velocity:     geom.FromArray(velocity).Sub(vehicle.Velocity),
		Acceleration: geom.FromArray(acceleration),
		Heading:      geom.Wrap(e.heading),
	}
}

// axisFilter's state is position, velocity and acceleration along one axis.
type axisFilter struct {
	state      geom.Vec3
	covariance geom.Mat3
}

func newAxisFilter(position, velocity, variance float64) axisFilter {
	const speed, acceleration = 0.5, 0.1 // how far from standing still a new target may be
	return axisFilter{geom.V(position, velocity, 0), geom.Diagonal(geom.V(variance, speed*speed, acceleration*acceleration))}
}

func transition(dt float64) geom.Mat3 { return geom.Mat3{{1, dt, dt * dt / 2}, {0, 1, dt}, {0, 0, 1}} }

func (f *axisFilter) predict(dt, accelerationNoise, jerkNoise float64) {
	const leastNoise = 2e-4 // m²/s³, for what sampling and timing lose
	step := transition(dt)
	byAcceleration, byJerk := geom.V(dt/2, 1, 0), geom.V(dt*dt/6, dt/2, 1)
	f.state = step.Apply(f.state)
	f.covariance = step.Mul(f.covariance).Mul(step.Transpose()).
		Add(geom.Outer(byAcceleration, byAcceleration).Scale((accelerationNoise + leastNoise) * dt)).
		Add(geom.Outer(byJerk, byJerk).Scale((jerkNoise + jerkDensity) * dt))
}

// correct reports false for a measurement too far off to be believed.
func (f *axisFilter) correct(position, variance float64) bool {
	const alwaysBelieved = 0.02 // metres
	surprise, spread := position-f.state.X, f.covariance[0][0]+variance
	if surprise*surprise > gateSigmas*gateSigmas*spread+alwaysBelieved*alwaysBelieved {
		return false
	}
	gain := f.covariance.Column(0).Scale(1 / spread)
	f.state = f.state.AddScaled(gain, surprise)
	f.covariance = f.covariance.Add(geom.Outer(gain, gain).Scale(-spread))
	return true
}
