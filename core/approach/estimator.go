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
	Acceleration  geom.Vec3
	Heading, Turn float64 // and its rate
}

// Estimator tracks a target in the frame of the vehicle's dead reckoning, with
// a constant-acceleration Kalman filter on each axis. In that frame the
// vehicle's quick motion is known, and what is left to estimate is smooth: the
// target's motion and the accelerometer's drift. The zero Estimator has seen nothing.
type Estimator struct {
	// Buffeting is the density, in m²/s³, of the acceleration of a target that flies.
	Buffeting float64

	axes     [3]flight.Axis
	heading  flight.Axis
	skew     skew
	at       time.Duration // of the last accepted fix
	accepted int           // since the track began
	rejected int           // in a row
}

const (
	// LostAfter is how long a track outlives its last fix.
	LostAfter = 600 * time.Millisecond

	pixelVariance = 0.25 // px²
	fixesToLock   = 6    // so that no glint starts a track

	headingVariance = 4e-4 // rad², of one fix
	// How far from standing still a new target may be.
	speedVariance, accelerationVariance, turnVariance = 0.5, 0.01, 0.02
)

// sighting is one fix in the frame of the dead reckoning, axis by axis.
type sighting struct {
	position, variance [3]float64
	// How far one second of misdating would have moved it, by the vehicle's turning and by its travel.
	swept, carried    [3]float64
	heading, distance float64
}

// Observe takes one fix from a camera that is mounted as given.
func (e *Estimator) Observe(navigator *flight.Navigator, mount geom.Pose, fix vision.Fix, at time.Duration) {
	then := navigator.At(e.skew.date(at))
	seen := place(navigator, then, mount, fix)
	switch {
	case e.accepted == 0 || at-e.at > LostAfter || e.rejected > min(e.accepted, fixesToLock):
		e.begin(seen, then.Velocity.Sub(navigator.State.Course), navigator.State.Bias)
		e.at, e.accepted, e.rejected = at, 1, 0
	case at <= e.at: // out of order
	case e.update(navigator, seen, (at - e.at).Seconds()):
		e.at, e.rejected = at, 0
		e.accepted++
	default:
		e.doubt()
	}
}

// place takes a fix from the camera's frame to the dead reckoning's, as that was when the image was taken.
func place(navigator *flight.Navigator, then flight.Inertial, mount geom.Pose, fix vision.Fix) sighting {
	target := geom.Pose{Rotation: then.Attitude, Position: then.Position}.Mul(mount).Mul(fix.Pose)
	seen := sighting{
		position: target.Position.Array(), heading: target.Rotation.Yaw(), distance: fix.Pose.Position.Norm(),
		swept: sweep(navigator, then.At, mount.Apply(fix.Pose.Position)), carried: then.Velocity.Array(),
	}
	floor := 0.0005 + 0.001*seen.distance // metres of error from attitude and timing
	if navigator.State.Shaken() {
		// The filter is then quick, and would steer after every error of attitude.
		floor += 0.012 * seen.distance * seen.distance
	}
	camera := then.Attitude.Mul(mount.Rotation)
	covariance := camera.Mul(fix.Covariance).Mul(camera.Transpose())
	for i := range seen.variance {
		seen.variance[i] = pixelVariance*covariance[i][i] + floor*floor
	}
	return seen
}

// begin starts a track, given how a target that stands still moves in the dead reckoning's frame.
func (e *Estimator) begin(seen sighting, velocity, acceleration geom.Vec3) {
	for i := range e.axes {
		state := geom.V(seen.position[i], velocity.Array()[i], acceleration.Array()[i])
		e.axes[i] = flight.NewAxis(state, geom.V(seen.variance[i], speedVariance, accelerationVariance))
		e.skew.shadow[i].State = geom.V(seen.swept[i], 0, 0)
	}
	e.heading = flight.NewAxis(geom.V(seen.heading, 0, 0), geom.V(headingVariance, turnVariance, 0))
}

// update moves the track on by dt seconds to a sighting. It changes nothing unless that is believed.
func (e *Estimator) update(navigator *flight.Navigator, seen sighting, dt float64) (believed bool) {
	acceleration, jerk := navigator.Drift()
	acceleration = acceleration.Add(geom.V(1, 1, 1).Scale(e.Buffeting))
	axes := e.axes
	for i := range axes {
		axes[i].Predict(dt, acceleration.Array()[i], jerk.Array()[i])
		if !axes[i].Fits(seen.position[i], seen.variance[i]) {
			return false
		}
	}
	later := e.skew.observe(&axes, seen, dt)
	for i := range axes {
		axes[i].Correct(seen.position[i], seen.variance[i])
		// The track is redated with the images. The dead reckoning's speed drifts
		// without bound, so a millisecond of its travel may be decimetres.
		axes[i].State = axes[i].State.AddScaled(e.skew.shadow[i].State, later)
		axes[i].State.X += seen.carried[i] * later
	}
	e.axes = axes

	e.heading.Predict(dt, 0, 0)
	if heading := e.heading.State.X + geom.Wrap(seen.heading-e.heading.State.X); e.heading.Fits(heading, headingVariance) {
		e.heading.Correct(heading, headingVariance)
	}
	return true
}

// doubt follows a fix that was not believed. The fix may be wild, or a shock too
// brief for the accelerometer's samples may have changed the velocity; widening
// that lets the next fix decide.
func (e *Estimator) doubt() {
	const shock = 0.3 // m/s
	e.rejected++
	for i := range e.axes {
		e.axes[i].Doubt(shock)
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
	ahead := (vehicle.At - e.skew.date(e.at)).Seconds()
	for i, axis := range e.axes {
		state := axis.After(ahead)
		position[i], velocity[i], acceleration[i] = state.X, state.Y, state.Z
	}
	heading := e.heading.After(ahead)
	return Relative{
		Position:     geom.FromArray(position).Sub(vehicle.Position),
		Velocity:     geom.FromArray(velocity).Sub(vehicle.Velocity),
		Acceleration: geom.FromArray(acceleration),
		Heading:      geom.Wrap(heading.X),
		Turn:         heading.Y,
	}
}
