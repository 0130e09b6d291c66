package sim

import (
	"fmt"
	"time"

	"falconer/core/geom"
	"falconer/drivers/sim/airframe"
)

const (
	// The place comes in steps of about 1 cm, which the vehicle does not take.
	// Within followStep of it the integrated velocity is believed, and of any
	// more disagreement the share followBlend.
	followStep  = 0.008
	followBlend = 0.04
	// followReach is how long a pose is extrapolated. After a longer gap the
	// next pose is taken as it is.
	followReach = 200 * time.Millisecond
	// Within this many metres of the first pose's height the vehicle is at the
	// ground: standing if disarmed, crashing if it comes down too fast.
	followGround = 0.1
)

// follower turns the coarse poses of another simulator into continuous motion.
type follower struct {
	started        bool
	ground         geom.LatLon
	groundAltitude float64
	armed          bool
	walked         geom.Vec3 // on the legs, which the other simulator knows nothing of

	at                               time.Duration
	position, velocity, acceleration geom.Vec3 // from the first pose
	attitude                         geom.Mat3
	rate                             geom.Vec3
}

// Follow moves the body to the true pose from a real autopilot's own
// simulator, measured at the given time. The altitude is in metres upward, and
// the first pose is taken to be on the ground at the local frame's origin. It
// has no effect while the world plays the autopilot itself.
func (w *World) Follow(place geom.LatLon, altitude float64, attitude geom.Mat3, velocity geom.Vec3, at time.Duration, armed bool) {
	f := &w.follower
	if !f.started {
		*f = follower{started: true, ground: place, groundAltitude: altitude, at: at, velocity: velocity, attitude: attitude}
	}
	f.armed = armed
	if at <= f.at {
		return
	}
	measured := f.ground.OffsetTo(place).Add(geom.Down(f.groundAltitude - altitude))
	if at-f.at <= followReach {
		seconds := (at - f.at).Seconds()
		predicted := f.position.AddScaled(f.velocity.Add(velocity), seconds/2)
		gap := measured.Sub(predicted)
		f.position = predicted.AddScaled(gap.Sub(gap.Level().Limit(followStep)), followBlend)
		// Both are differences of coarse values, so half of each change is kept.
		f.acceleration = f.acceleration.Toward(velocity.Sub(f.velocity).Scale(1/seconds), 0.5)
		f.rate = f.rate.Toward(f.attitude.Transpose().Mul(attitude).Vee().Scale(1/seconds), 0.5)
	} else {
		f.position, f.acceleration, f.rate = measured, geom.Vec3{}, geom.Vec3{}
	}
	f.at, f.velocity, f.attitude = at, velocity, attitude
}

// followPose takes the body through one step of the followed motion.
func (w *World) followPose() {
	f := &w.follower
	if !f.started {
		w.body.Step(dt, airframe.Wrench{})
		return
	}
	pose := f.pose(w.now + timeStep)
	if -pose.Position.Z < followGround {
		if f.velocity.Z > airframe.MaxImpactSpeed {
			w.wreck(fmt.Sprintf("hit the ground at %.1f m/s", f.velocity.Norm()))
		}
		if !f.armed {
			pose.Position.Z = 0
		}
	}
	w.body.Place(pose.Position.Add(f.walked).Add(w.localOrigin()), pose.Rotation, dt)
}

// pose extrapolates to now, from the first pose.
func (f *follower) pose(now time.Duration) geom.Pose {
	age := min(max(now-f.at, -followReach), followReach).Seconds()
	return geom.Pose{
		Rotation: f.attitude.Mul(geom.Exp(f.rate.Scale(age))),
		Position: f.position.AddScaled(f.velocity, age).AddScaled(f.acceleration, age*age/2),
	}
}
