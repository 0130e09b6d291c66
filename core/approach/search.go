package approach

import (
	"math"
	"time"

	"falconer/core/geom"
	"falconer/core/task"
)

// trail is where a target was last seen in the autopilot's frame, and how it moved.
type trail struct {
	position, velocity geom.Vec3
	at                 time.Duration
}

func (r *trail) known() bool { return r.at > 0 }

// followTrail notes each new image of the target, also before the track is good enough to fly by.
func (d *Descent) followTrail(t *task.Tick) {
	age, ever := d.estimate.Age(t.Now)
	if at := t.Now - age; ever && at > d.trail.at {
		vehicle := t.Vehicle()
		target := d.estimate.Estimate(vehicle.Inertial)
		d.trail = trail{position: vehicle.Position.Add(target.Position), velocity: vehicle.Course.Add(target.Velocity).Level(), at: at}
	}
}

// expected returns where the target should be by now, and its velocity.
func (d *Descent) expected(t *task.Tick) (position, velocity geom.Vec3) {
	const (
		stillMps = 0.2 // a glimpse does not tell less than this from standing still
		trustedS = 6
	)
	if !d.trail.known() {
		return d.Site.Position, geom.Vec3{}
	}
	if d.trail.velocity.Norm() < stillMps {
		return d.trail.position, geom.Vec3{}
	}
	since := (t.Now - d.trail.at).Seconds()
	if since < trustedS {
		velocity = d.trail.velocity
	}
	return d.trail.position.AddScaled(d.trail.velocity, min(since, trustedS)), velocity
}

// track takes this tick's images, but not another target's markers: those seen
// far from the site, or halfway to a like target's.
func (d *Descent) track(t *task.Tick) {
	const nearM = 2.0
	expected, velocity := d.expected(t)
	toTarget := expected.Sub(t.Vehicle().Position)
	seeking := t.Flying && !d.following
	if seeking && toTarget.Level().Norm() >= nearM {
		return
	}
	within := math.Inf(1)
	if seeking && d.Spacing > 0 && velocity == (geom.Vec3{}) {
		within = d.Spacing / 2
	}
	d.sight.Track(t, &d.estimate, toTarget, within)
}

// search flies to where the target should be. It looks from higher up, where
// the view is wider, for one that moves or is not found at once.
func (d *Descent) search(t *task.Tick, name string) task.Progress {
	const lookHigherS, giveUpS, higherM, overheadM = 3.0, 15.0, 0.9, 0.5
	position, velocity := d.expected(t)
	goal := d.above(t, d.control.StandOffM).Add(position.Sub(d.Site.Position))
	searched := d.searching.Update(d.trail.known() || goal.Sub(t.Vehicle().Position).Level().Norm() < overheadM, t.Dt)
	if searched > giveUpS {
		d.searching = task.Streak{} // the phase may be started again, on this same descent
		if d.sight.Tilted(t.Now) {
			return task.Failed("the %s is tilted or lies on its side", name)
		}
		return task.Failed("no %s in sight", name)
	}
	if searched > lookHigherS || velocity != (geom.Vec3{}) {
		goal.Z -= higherM
	}
	if velocity == (geom.Vec3{}) {
		t.Pilot.Transit(goal, d.heading(t))
	} else {
		t.Pilot.Chase(goal, velocity)
	}
	if searched > 0 {
		return d.doing("looking for the ", name)
	}
	return d.doing("flying to the ", name)
}
