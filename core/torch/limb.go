package torch

import (
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/task"
	"falconer/core/torch/arm"
)

// limb moves the arm: along the stow path in joint space, or by its tip inside
// the workspace. It stands still on any tick that gives it no order.
type limb struct {
	model arm.Model
	route []geom.Vec3 // joint poses from the work point to the stow pose

	reading device.Arm
	fresh   bool
	rates   arm.Joints
	next    int // into route, or offRoute
	stowing bool
	working bool // it has reached the work point and not left the workspace since
}

// offRoute says that the arm must join its route afresh.
const offRoute = -1

// poseWithin is how near, in radians, counts as at a pose.
const poseWithin = 0.03

func newLimb(settings profile.Arm) *limb {
	l := &limb{model: settings.Model(), next: offRoute, stowing: true}
	work, _ := l.model.Inverse(settings.WorkPointM.Vec()) // the profile was validated
	l.route = append(l.route, geom.FromArray(work))
	for _, pose := range settings.StowPath() {
		l.route = append(l.route, geom.FromArray(pose))
	}
	return l
}

func (l *limb) sense(now time.Duration, sample device.Sample[device.Arm]) {
	l.rates = arm.Joints{}
	l.fresh = sample.Fresh(now, task.StaleAfter) && !sample.Value.Fault
	if l.fresh {
		l.reading = sample.Value
		l.reading.Angles = l.anglesAfter(now - sample.At)
	}
}

// anglesAfter carries the reading forward, or back, at its rates.
func (l *limb) anglesAfter(span time.Duration) arm.Joints {
	return geom.FromArray(l.reading.Angles).AddScaled(geom.FromArray(l.reading.Rates), span.Seconds()).Array()
}

// pastAStop reports a joint that reads well beyond its end stop.
func (l *limb) pastAStop() bool {
	const slack = 0.1 // radians
	for i, angle := range l.reading.Angles {
		if angle < l.model.Min[i]-slack || angle > l.model.Max[i]+slack {
			return true
		}
	}
	return false
}

func (l *limb) tip() geom.Vec3 { return l.model.Tip(l.reading.Angles) }

// inertia returns the arm's inertia as its joints take up this tick's rates.
func (l *limb) inertia() arm.Inertia {
	const takeUpS = 0.08
	acceleration := geom.FromArray(l.rates).Sub(geom.FromArray(l.reading.Rates)).Scale(1 / takeUpS).Limit(l.model.MaxAcceleration)
	return l.model.Inertia(l.reading.Angles, l.reading.Rates, acceleration.Array())
}

func (l *limb) from(pose geom.Vec3) geom.Vec3 { return pose.Sub(geom.FromArray(l.reading.Angles)) }

func (l *limb) stowed() bool { return l.fresh && l.from(l.route[len(l.route)-1]).MaxAbs() < poseWithin }

// stow and deploy move along the route and report arrival.
func (l *limb) stow() bool   { return l.travel(true) }
func (l *limb) deploy() bool { return l.travel(false) }

func (l *limb) travel(stowing bool) (arrived bool) {
	const gain, passWithin = 4, 0.1 // 1/s; radians
	if !l.fresh {
		return false
	}
	if l.next == offRoute || stowing != l.stowing {
		l.stowing, l.next = stowing, l.nearest()
	}
	last, step := 0, -1
	if stowing {
		last, step, l.working = len(l.route)-1, 1, false
	}
	away := l.from(l.route[l.next])
	if l.next != last && away.MaxAbs() < passWithin {
		l.next += step
	}
	l.rates = away.Scale(gain).Limit(l.model.MaxRate / 3).Array()
	arrived = l.next == last && away.MaxAbs() < poseWithin
	l.working = l.working || arrived && !stowing
	return arrived
}

// nearest returns where the arm joins the route. From inside the workspace that is the work point.
func (l *limb) nearest() int {
	if l.working {
		return 0
	}
	best := 0
	for i, pose := range l.route {
		if l.from(pose).Norm() < l.from(l.route[best]).Norm() {
			best = i
		}
	}
	return best
}

// reachable returns the point nearest a goal to which the tip may be sent: in
// the workspace, and well below its top, which is the plane of the rotors.
func (l *limb) reachable(goal geom.Vec3) geom.Vec3 {
	const margin, belowRotors = 0.015, 0.12 // metres
	goal.Z = max(goal.Z, l.model.Base.Z+belowRotors)
	return l.model.ClampToWorkspace(goal, margin)
}

// move gives the tip a velocity in the body frame, less any part that would
// carry it out of bounds.
func (l *limb) move(velocity geom.Vec3) {
	const lookAheadS, maxSpeed = 0.12, 1.0
	if !l.fresh {
		return
	}
	tip := l.tip()
	velocity = l.reachable(tip.AddScaled(velocity.Limit(maxSpeed), lookAheadS)).Sub(tip).Scale(1 / lookAheadS)
	l.rates = l.model.Rates(l.reading.Angles, velocity)
}

// depth returns how far the arm's lowest point is below the airframe's centre.
func (l *limb) depth(angles arm.Joints) (lowest float64) {
	for _, point := range l.model.Skeleton(angles) {
		lowest = max(lowest, point.Z)
	}
	return lowest
}
