package approach

import (
	"errors"
	"math"
	"strings"
	"time"

	"falconer/core/flight"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/parcel/mpc"
	"falconer/core/profile"
	"falconer/core/task"
	"falconer/core/view"
)

// Alignment is the target as the tool meets it, along the vehicle's heading.
type Alignment struct {
	Offset   geom.Vec3 // the target less the tool: forward, right, down
	Velocity geom.Vec3 // of the target, from the vehicle
	Yaw      float64   // the target's heading less the vehicle's, within a quarter turn
}

// Descent lowers a tool onto a site from above: the jaws onto a parcel, or the
// claws onto a perch. It flies the planner's plan on the estimator's estimate.
type Descent struct {
	Site    mission.Site
	Attempt int // at contact, counted from 1, for the console
	// Spacing is the distance from the site to the nearest like target, or zero for none.
	Spacing float64

	sight    *Sight // nil for an unmarked site, which is found by navigation alone
	tool     geom.Vec3
	control  profile.Control
	planner  *Planner
	estimate Estimator

	target    Relative
	seen      bool
	following bool             // the plan is anchored to the target
	lever     geom.Vec3        // the tool from the centre, along the vehicle's heading, without quick tilting
	drift     geom.Vec3        // the target's velocity as a setpoint would have to give it
	lagged    flight.Reference // the plan, as late as the vehicle answers
	trail     trail
	searching task.Streak
	settled   task.Streak
	low       bool // the tool has left the stand-off, so it must rise before it goes anywhere
	rising    bool
	riseTo    geom.Vec3
	detail    string // of the last tick
}

// ErrLost says that the camera no longer shows the target.
var ErrLost = errors.New("lost sight of the markers")

// NewDescent prepares to bring the tool, given in the body frame, to the site.
func NewDescent(site mission.Site, sight *Sight, tool geom.Vec3, control profile.Control, planner *Planner) *Descent {
	return &Descent{Site: site, sight: sight, tool: tool, control: control, planner: planner, lever: geom.Down(tool.Z)}
}

// Sense updates the estimate. Call it once a tick, before steering.
func (d *Descent) Sense(t *task.Tick) {
	const leverLagS, driftLagS = 1.0, 1.5
	vehicle := t.Vehicle()
	heading := geom.FromYaw(vehicle.Inertial.Attitude.Yaw())
	// Steering the tool itself would feed tilt back: to go forward the
	// vehicle pitches down, which first swings the tool back.
	d.lever = d.lever.Toward(heading.Unapply(vehicle.Inertial.Attitude.Apply(d.tool)), geom.LagFraction(t.Dt, leverLagS))
	if d.sight == nil {
		d.seen = true
		d.target = Relative{Position: d.Site.Position.Sub(vehicle.Position), Velocity: vehicle.Course.Scale(-1), Heading: d.heading(t)}
		return
	}
	d.track(t)
	d.followTrail(t)
	d.seen = d.estimate.Locked(t.Now)
	if !d.seen {
		d.following = false
		return
	}
	d.target = d.estimate.Estimate(vehicle.Inertial)
	// A box or a rod is as good turned half round.
	d.target.Heading = heading.Yaw() + math.Remainder(d.target.Heading-heading.Yaw(), math.Pi)
	if d.following {
		d.drift = d.drift.Toward(t.Pilot.Pace().Add(d.target.Velocity), geom.LagFraction(t.Dt, driftLagS))
		d.Site = mission.Site{Position: vehicle.Position.Add(d.target.Position), Heading: d.target.Heading, Oriented: true}
	}
}

// ExpectBuffeting says that the target itself flies, with this density of acceleration in m²/s³.
func (d *Descent) ExpectBuffeting(density float64) { d.estimate.Buffeting = density }

// Target returns the estimate, or false when the target is not in sight.
func (d *Descent) Target() (Relative, bool) { return d.target, d.seen }

// Alignment returns the measured alignment, or false when the target is not in sight.
func (d *Descent) Alignment(t *task.Tick) (Alignment, bool) {
	attitude := t.Vehicle().Inertial.Attitude
	heading := geom.FromYaw(attitude.Yaw())
	return Alignment{
		Offset:   heading.Unapply(d.target.Position.Sub(attitude.Apply(d.tool))),
		Velocity: heading.Unapply(d.target.Velocity),
		Yaw:      geom.Wrap(d.target.Heading - attitude.Yaw()),
	}, d.seen
}

// Fresh reports whether an image is recent enough to confirm contact by.
func (d *Descent) Fresh(t *task.Tick) bool {
	age, _ := d.estimate.Age(t.Now)
	return d.sight == nil || d.seen && age < 200*time.Millisecond
}

// Plan returns the MPC's latest answer.
func (d *Descent) Plan() mpc.Solution { return d.planner.Solution }

// heading returns the site's, which for a site with none is that of the vehicle as it sets out.
func (d *Descent) heading(t *task.Tick) float64 {
	if !d.Site.Oriented {
		d.Site.Heading, d.Site.Oriented = t.Pilot.Heading(), true
	}
	return d.Site.Heading
}

// above returns where the vehicle's centre puts the tool at a height over the site.
func (d *Descent) above(t *task.Tick, height float64) geom.Vec3 {
	return d.Site.Position.Sub(geom.Down(height)).Sub(geom.FromYaw(d.heading(t)).Apply(d.lever))
}

// Arrive flies to the stand-off over the target and stays there. It is done
// while the vehicle is lined up, and fails if the target is not to be found.
func (d *Descent) Arrive(t *task.Tick, name string) task.Progress {
	alignment, seen := d.Alignment(t)
	if !t.Flying {
		if seen {
			return task.Done()
		}
		return d.doing("carry the camera over the ", name)
	}
	if d.sight == nil {
		if t.Pilot.Transit(d.above(t, d.control.StandOffM), d.heading(t)) {
			return task.Done()
		}
		return d.doing("flying to the ", name)
	}
	// Matching a much faster target would tilt the camera off it.
	const joinMps = 0.8
	if !d.following && (!seen || alignment.Velocity.Level().Norm() > joinMps) {
		return d.search(t, name)
	}
	d.searching = task.Streak{}
	if err := d.Follow(t, Request{Phase: mpc.Travel, Above: d.control.StandOffM}); err != nil {
		return task.Failed("%v", err)
	}
	const levelM, heightM, askewDeg, steadyS = 0.08, 0.2, 5, 0.3
	miss := alignment.Offset.Sub(geom.Down(d.control.StandOffM))
	linedUp := miss.Level().Norm() < levelM && math.Abs(miss.Z) < heightM && math.Abs(alignment.Yaw) < geom.Radians(askewDeg)
	if d.settled.Update(linedUp, t.Dt) > steadyS {
		return task.Done()
	}
	return d.doing("lining up over the ", name)
}

// doing joins the words only when they change, since a tick must not allocate.
func (d *Descent) doing(action, name string) task.Progress {
	if rest, same := strings.CutPrefix(d.detail, action); !same || rest != name {
		d.detail = action + name
	}
	return task.Doing(d.detail)
}

// Follow advances the plan and steers after it. On the bench, where a hand
// moves the vehicle, the plan starts afresh from each measurement.
func (d *Descent) Follow(t *task.Tick, request Request) error {
	const maxMiss = 0.3 // metres; past this the plan is no guide
	if !d.seen {
		return ErrLost
	}
	vehicle, plan := t.Vehicle(), d.planner
	yaw := vehicle.Inertial.Attitude.Yaw()
	offset, velocity := geom.FromYaw(yaw).Apply(d.lever).Sub(d.target.Position), d.target.Velocity.Scale(-1)
	if !d.following || !t.Flying || d.lagged.Position.Sub(offset).Norm() > maxMiss {
		d.drift = vehicle.Velocity.Add(d.target.Velocity)
		plan.Anchor(offset, velocity, geom.Wrap(yaw-d.target.Heading))
		d.lagged, d.following = flight.Reference{Position: offset, Velocity: velocity}, true
	}
	d.low, d.rising = d.low || request.Above < d.control.StandOffM, false
	if err := plan.Advance(t.Dt, request); err != nil {
		return err
	}
	// The feed-forward acts late, so the vehicle is held to the plan as it was that long ago.
	lag := geom.LagFraction(t.Dt, d.control.ResponseS)
	d.lagged.Position = d.lagged.Position.Toward(plan.Offset, lag)
	d.lagged.Velocity = d.lagged.Velocity.Toward(plan.Velocity, lag)
	demand := flight.Demand{
		Miss:         d.lagged.Position.Sub(offset),
		MissRate:     d.lagged.Velocity.Sub(velocity),
		Velocity:     plan.Velocity.Add(d.drift),
		Acceleration: plan.Acceleration.Add(d.target.Acceleration),
		YawRate:      d.target.Turn,
		Far:          -offset.Z > 1.2*d.control.StandOffM,
	}
	if request.Sink > 0 {
		demand.Miss.Z, demand.MissRate.Z, demand.Velocity.Z = 0, request.Sink-velocity.Z, request.Sink
	}
	t.Pilot.Follow(demand, d.target.Heading+plan.YawError)
	return nil
}

// Shift moves the remembered places with a jump of the position estimate. It
// may be called on a nil Descent.
func (d *Descent) Shift(jump geom.Vec3) {
	if d != nil {
		d.Site.Position, d.riseTo = d.Site.Position.Add(jump), d.riseTo.Add(jump)
		d.trail.position = d.trail.position.Add(jump)
	}
}

// Lower says that another controller is taking the tool down to the site.
func (d *Descent) Lower() { d.low = true }

// Low reports whether the tool may be touching something.
func (d *Descent) Low() bool { return d.low }

// BackOff returns to the stand-off, still following the target if it is in
// sight, and reports whether the tool is clear.
func (d *Descent) BackOff(t *task.Tick) (free bool) {
	if !t.Flying || d.rising || !d.following || d.Follow(t, Request{Phase: mpc.Travel, Above: d.control.StandOffM}) != nil {
		return d.Rise(t)
	}
	alignment, _ := d.Alignment(t)
	d.low = d.low && alignment.Offset.Z < d.control.StandOffM/2
	return !d.low
}

// Rise climbs straight up to the stand-off by navigation alone, as it must
// once the target is in the jaws, and reports whether the tool is clear.
func (d *Descent) Rise(t *task.Tick) (free bool) {
	const coastS = 0.5 // to come to rest
	position := t.Vehicle().Position
	if !d.rising {
		d.rising, d.following = true, false
		d.riseTo = position.AddScaled(t.Vehicle().Velocity.Level(), coastS)
		d.riseTo.Z = min(position.Z, d.above(t, d.control.StandOffM).Z)
	}
	t.Pilot.Fly(d.riseTo, t.Pilot.Heading())
	d.low = d.low && t.Flying && position.Z-d.riseTo.Z > d.control.StandOffM/4
	return !d.low
}

// Show describes the target for the console.
func (d *Descent) Show(t *task.Tick, kind view.TargetKind) view.Target {
	shown := view.Target{Kind: kind, Attempt: d.Attempt}
	if alignment, seen := d.Alignment(t); seen && d.sight != nil {
		age, _ := d.estimate.Age(t.Now)
		shown.Seen, shown.AgeS, shown.Markers = true, age.Seconds(), d.sight.Markers
		shown.ForwardM, shown.RightM, shown.UpM = alignment.Offset.X, alignment.Offset.Y, -alignment.Offset.Z
		shown.HeadingDeg = geom.Degrees(alignment.Yaw)
	}
	return shown
}
