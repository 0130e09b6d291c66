// Package flight knows where the vehicle is and steers it: along straight legs
// in the autopilot's local frame, or precisely after a reference.
package flight

import (
	"time"

	"falconer/core/device"
	"falconer/core/geom"
)

// StaleAfter is the age past which telemetry is not steered by.
const StaleAfter = 500 * time.Millisecond

// State is the autopilot's estimate, carried forward to the present.
type State struct {
	Position, Velocity geom.Vec3
	Attitude           geom.Mat3
	Rate               geom.Vec3 // body frame
	Acceleration       geom.Vec3
	// Course is the velocity with which Position really changes. The
	// autopilot's own may disagree with that by tenths of a metre a second.
	Course geom.Vec3
	// Bias is the dead reckoning's acceleration less the true one, as far as the receiver shows it.
	Bias geom.Vec3
	// Drag is the level acceleration that thrust does not explain, unfiltered.
	Drag geom.Vec3
	// SmoothingS is the time over which the accelerometer must be averaged to
	// be believed. It is zero on a vehicle that vibrates little.
	SmoothingS float64
	// ByReceiver says that the autopilot's position wanders, so that Position
	// and Course come from its satellite receiver instead.
	ByReceiver bool
	// Inertial is smooth from one instant to the next, which the rest is not.
	Inertial Inertial
}

// Shaken reports whether the vehicle vibrates so badly that its accelerometer tells little of the wind.
func (s *State) Shaken() bool { return s.SmoothingS > 2 }

// Inertial is dead reckoning from the gyro and accelerometer alone. Its
// position and velocity drift without bound, but never jump with the navigation
// estimate, so differences over a short time are very good.
type Inertial struct {
	At                 time.Duration
	Attitude           geom.Mat3
	Position, Velocity geom.Vec3
}

// Navigator turns telemetry into a [State], and remembers the recent past so
// that a late image can be placed where the vehicle was when it was taken.
type Navigator struct {
	State State

	history  [64]inertialStep // a ring of at least half a second
	newest   int
	started  bool
	motion   device.Sample[device.Motion]
	resets   int
	drift    Reference // the autopilot's position less the dead reckoning's
	sensors  inertialSensors
	receiver receiver
}

type inertialStep struct {
	Inertial
	rate, acceleration geom.Vec3
}

// NewNavigator returns a navigator that takes the vehicle to be level and at
// rest until told otherwise, as a gripper carried by hand nearly is.
func NewNavigator() *Navigator {
	n := &Navigator{State: State{Attitude: geom.Identity()}}
	for i := range n.history {
		n.history[i].Attitude = geom.Identity()
	}
	return n
}

// Update takes the latest telemetry. It returns how far the position estimate
// has just jumped, which is zero unless the autopilot's estimator reset.
func (n *Navigator) Update(now time.Duration, telemetry *device.Autopilot) (jump geom.Vec3) {
	if motion := telemetry.Motion; motion.Present {
		jump = n.jump(motion, telemetry.Resets)
		n.State.Velocity = motion.Value.Velocity
		n.State.Position = motion.Value.Position.AddScaled(motion.Value.Velocity, ahead(now, motion.At))
	}
	if attitude := telemetry.Attitude; attitude.Present {
		n.State.Rate = attitude.Value.Rate
		n.State.Attitude = attitude.Value.Rotation.Mul(geom.Exp(attitude.Value.Rate.Scale(ahead(now, attitude.At))))
		n.integrate(attitude, telemetry.Force)
	}
	dt := ahead(now, n.State.Inertial.At)
	n.State.Inertial = n.At(now)
	n.followCourse(dt, jump)
	if telemetry.Motion.Present {
		n.receiver.shift(jump)
		if n.receiver.wants(telemetry.GNSS) {
			n.receiver.observe(n, telemetry)
		}
		n.receiver.observePressure(n, telemetry.PressureAltitude)
		n.receiver.correct(dt, &n.State)
	}
	return jump
}

// followCourse tracks how the dead reckoning drifts from the autopilot's
// position, with a third-order filter, and corrects its velocity by that.
func (n *Navigator) followCourse(dt float64, jump geom.Vec3) {
	const bandwidth, lostM = 2.0, 1.0 // rad/s, m
	state, drift := &n.State, &n.drift
	gap := state.Position.Sub(state.Inertial.Position)
	drift.Position = drift.Position.AddScaled(drift.Velocity, dt).Add(jump)
	surprise := gap.Sub(drift.Position)
	if surprise.Norm() > lostM {
		*drift, surprise = Reference{Position: gap, Velocity: state.Velocity.Sub(state.Inertial.Velocity)}, geom.Vec3{}
	}
	drift.Position = drift.Position.AddScaled(surprise, 2*bandwidth*dt)
	drift.Velocity = drift.Velocity.AddScaled(drift.Acceleration.AddScaled(surprise, 2*bandwidth*bandwidth), dt)
	drift.Acceleration = drift.Acceleration.AddScaled(surprise, bandwidth*bandwidth*bandwidth*dt)
	state.Course, state.Bias = state.Inertial.Velocity.Add(drift.Velocity), geom.Vec3{}
}

// ahead is the time in seconds over which a sample is carried forward.
func ahead(now, at time.Duration) float64 { return min(now-at, StaleAfter).Seconds() }

func (n *Navigator) jump(motion device.Sample[device.Motion], resets int) geom.Vec3 {
	// Metres. A smaller step counts when the autopilot owns up to a reset.
	threshold := 0.5
	if resets != n.resets {
		threshold = 0.15
	}
	last := n.motion
	if last.Present && motion.At == last.At {
		return geom.Vec3{}
	}
	n.motion, n.resets = motion, resets
	if !last.Fresh(motion.At, StaleAfter) {
		return geom.Vec3{}
	}
	speed := last.Value.Velocity.Toward(motion.Value.Velocity, 0.5)
	surprise := motion.Value.Position.Sub(last.Value.Position.AddScaled(speed, (motion.At - last.At).Seconds()))
	if surprise.Norm() < threshold {
		return geom.Vec3{}
	}
	return surprise
}

func (n *Navigator) integrate(attitude device.Sample[device.Attitude], force device.Sample[geom.Vec3]) {
	const snapRad = 0.1 // a larger disagreement with the gyro is an estimator reset
	last := n.history[n.newest]
	if n.started && attitude.At <= last.At {
		return
	}
	dt := ahead(attitude.At, last.At)
	reported := attitude.Value.Rotation
	n.sensors.update(dt, attitude.Value.Rate, force.Value)
	next := inertialStep{Inertial: Inertial{At: attitude.At}, rate: attitude.Value.Rate}
	next.Attitude = last.Attitude.Mul(geom.Exp(last.rate.Toward(next.rate, 0.5).Scale(dt)))
	if gap := next.Attitude.Transpose().Mul(reported); !n.started || gap.Angle() > snapRad {
		next.Attitude = reported
	} else {
		next.Attitude = next.Attitude.Mul(geom.Exp(gap.Vee().Scale(geom.LagFraction(dt, n.sensors.gyroTrust())))).Orthonormal()
	}
	n.State.Drag, n.State.SmoothingS = geom.Vec3{}, n.sensors.smoothing()
	if force.Fresh(attitude.At, StaleAfter) {
		// Taking the thrust axis from the autopilot counts its quick tilt errors as drag, to be cancelled alike.
		specific, thrustAxis := next.Attitude.Apply(n.sensors.force), reported.Column(2)
		next.acceleration = specific.Add(geom.Down(geom.Gravity))
		n.State.Drag = specific.AddScaled(thrustAxis, -specific.Z/max(thrustAxis.Z, 0.5)).Level()
	}
	next.Velocity = last.Velocity.AddScaled(last.acceleration.Toward(next.acceleration, 0.5), dt)
	next.Position = last.Position.AddScaled(last.Velocity.Toward(next.Velocity, 0.5), dt)
	n.State.Acceleration = next.acceleration
	n.newest, n.started = (n.newest+1)%len(n.history), true
	n.history[n.newest] = next
}

// Drift returns how fast the dead reckoning goes wrong on each world axis, as
// densities of white acceleration (m²/s³) and white jerk (m²/s⁵).
func (n *Navigator) Drift() (acceleration, jerk geom.Vec3) { return n.sensors.drift() }

// At returns the dead reckoning at a moment of the last half second, or just ahead.
func (n *Navigator) At(t time.Duration) Inertial {
	step := n.history[n.newest]
	for back := 1; step.At > t && back < len(n.history); back++ {
		step = n.history[(n.newest-back+len(n.history))%len(n.history)]
	}
	dt := ahead(t, step.At)
	return Inertial{
		At:       t,
		Attitude: step.Attitude.Mul(geom.Exp(step.rate.Scale(dt))),
		Position: step.Position.AddScaled(step.Velocity, dt),
		Velocity: step.Velocity.AddScaled(step.acceleration, dt),
	}
}
