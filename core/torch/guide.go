package torch

import (
	"time"

	"falconer/core/approach"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/task"
	"falconer/core/vision"
)

// guide estimates the target torch and turns the tip's error into a velocity.
// Vectors are from the vehicle's centre, in the body frame.
type guide interface {
	observe(t *task.Tick, mount geom.Pose, fix vision.Fix, at time.Duration)
	// target returns the target's tip, raised by the given height, and its
	// heading in the world; false when it is not in sight.
	target(t *task.Tick, above float64) (position geom.Vec3, heading float64, seen bool)
	// pursue returns the tip velocity that takes the tip to the goal.
	pursue(t *task.Tick, tip, goal geom.Vec3) geom.Vec3
}

// relativeGuide is Falconer's. It predicts the target relative to the vehicle
// and feeds that motion forward, so feedback has only the remainder to fix.
type relativeGuide struct {
	estimator approach.Estimator
	cancelled bool // the autopilot is sent the arm's torque
}

func (g *relativeGuide) observe(t *task.Tick, mount geom.Pose, fix vision.Fix, at time.Duration) {
	g.estimator.Observe(t.Navigator, mount, fix, at)
}

func (g *relativeGuide) target(t *task.Tick, above float64) (geom.Vec3, float64, bool) {
	vehicle := t.Vehicle().Inertial
	estimate := g.estimator.Estimate(vehicle)
	return vehicle.Attitude.Unapply(estimate.Position.Sub(geom.Down(above))), estimate.Heading, g.estimator.Locked(t.Now)
}

func (g *relativeGuide) pursue(t *task.Tick, tip, goal geom.Vec3) geom.Vec3 {
	// Moving the arm turns the airframe the other way. Unless the autopilot
	// cancels that, chasing the sway in full would sustain it.
	gain, swayShare := 6.0, 0.6 // 1/s
	if g.cancelled && t.Readings.Autopilot.Status.Value.Firmware == device.PX4 {
		gain, swayShare = 11, 1
	}
	vehicle := t.Vehicle()
	drift := vehicle.Inertial.Attitude.Unapply(g.estimator.Estimate(vehicle.Inertial).Velocity)
	sway := vehicle.Rate.Cross(goal).Scale(swayShare)
	return drift.Sub(sway).AddScaled(goal.Sub(tip), gain)
}

// paperGuide is the torch paper's eqs. 9 and 10, corrected: each image fixes
// the goal in the navigation frame until the next, and a PD law chases it.
type paperGuide struct {
	position geom.Vec3 // world
	heading  float64
	at       time.Duration
	seen     bool

	miss, missRate geom.Vec3
	pursuedAt      time.Duration
}

func (g *paperGuide) observe(t *task.Tick, mount geom.Pose, fix vision.Fix, at time.Duration) {
	vehicle := t.Vehicle()
	target := geom.Pose{Rotation: vehicle.Attitude, Position: vehicle.Position}.Mul(mount).Mul(fix.Pose)
	g.position, g.heading, g.at, g.seen = target.Position, target.Rotation.Yaw(), at, true
}

func (g *paperGuide) target(t *task.Tick, above float64) (geom.Vec3, float64, bool) {
	vehicle := t.Vehicle()
	position := vehicle.Attitude.Unapply(g.position.Sub(geom.Down(above)).Sub(vehicle.Position))
	return position, g.heading, g.seen && t.Now-g.at <= approach.LostAfter
}

func (g *paperGuide) pursue(t *task.Tick, tip, goal geom.Vec3) geom.Vec3 {
	const proportional, derivative, filterS = 6, 0.1, 0.05
	vehicle := t.Vehicle()
	miss := vehicle.Attitude.Apply(goal.Sub(tip))
	if t.Now-g.pursuedAt > task.StaleAfter {
		g.miss, g.missRate = miss, geom.Vec3{}
	}
	g.missRate = g.missRate.Toward(miss.Sub(g.miss).Scale(1/t.Dt), geom.LagFraction(t.Dt, filterS))
	g.miss, g.pursuedAt = miss, t.Now
	wanted := miss.Scale(proportional).AddScaled(g.missRate, derivative)
	return vehicle.Attitude.Unapply(wanted.Sub(vehicle.Velocity)).Sub(vehicle.Rate.Cross(tip))
}
