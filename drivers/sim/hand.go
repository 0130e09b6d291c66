package sim

import (
	"math"

	"falconer/core/geom"
	"falconer/core/mission"
)

const (
	// Top speeds in m/s and rad/s, and the rate in 1/s at which the hand closes
	// the last of a distance.
	carrySpeed = 0.3
	lowerSpeed = 0.12
	turnSpeed  = 0.6
	handGain   = 2.5
	handLag    = 0.1 // s

	handPause = 1.5 // s above a target
	// The hand has arrived within this many metres and radians.
	handTolerance = 0.005
	// Heights in metres from which the hand lowers the vehicle.
	aboveParcel = 0.4
	aboveTorch  = 0.1
	// The jaws are open enough with this many metres to spare.
	spareGap = 0.04

	tremorReach = 0.001 // m
	tremorAngle = 0.002 // rad
)

// errand is one target that the hand takes the vehicle to.
type errand struct {
	parcel *parcel // or
	target *target
}

// hand carries the disarmed vehicle through a bench mission.
type hand struct {
	errands []errand
	home    geom.Vec3

	position, velocity geom.Vec3 // without the tremor
	heading, turnRate  float64
	seconds            float64
	paused             float64
	lowering           bool
}

// pickUp returns a hand for the staged targets, or nil if the plan needs none.
func (w *World) pickUp(plan mission.Plan, errands []errand) *hand {
	if plan.Flies || len(errands) == 0 {
		return nil
	}
	body := w.pose()
	home := body.Position.Level().Sub(geom.Down(w.profile.Vehicle.GearHeightM))
	return &hand{errands: errands, home: home, position: body.Position, heading: body.Rotation.Yaw()}
}

// carryByHand moves the vehicle on, and lets go of it back where it stood.
func (w *World) carryByHand() {
	h := w.hand
	for len(h.errands) > 0 && h.errands[0].done() {
		h.errands, h.lowering, h.paused = h.errands[1:], false, 0
	}
	if len(h.errands) > 0 {
		w.runErrand(h.errands[0])
	} else if h.moveTo(h.home, h.heading, carrySpeed) {
		w.body.Place(h.position, geom.FromYaw(h.heading), dt)
		w.hand = nil
		return
	}
	h.seconds += dt
	tremor := geom.V(math.Sin(7.1*h.seconds), math.Sin(9.7*h.seconds), math.Sin(5.3*h.seconds))
	if w.profile.Sim.Ideal() {
		tremor = geom.Vec3{}
	}
	attitude := geom.FromEuler(tremorAngle*tremor.Y, tremorAngle*tremor.X, h.heading)
	w.body.Place(h.position.AddScaled(tremor, tremorReach), attitude, dt)
}

func (e errand) done() bool {
	if e.target != nil {
		return e.target.done()
	}
	return e.parcel.state == parcelGone || e.parcel.state == parcelHeld && e.parcel.tray == nil
}

func (w *World) runErrand(e errand) {
	h := w.hand
	if e.target != nil {
		place := e.target.mooring
		place.Position.Z -= e.target.above
		h.bring(w.profile.Arm.WorkPointM.Vec(), place, aboveTorch, true)
		return
	}
	if e.parcel.state == parcelHeld {
		// Off the stand, to wait for the release.
		h.moveTo(geom.V(h.position.X, h.position.Y, e.parcel.standZ-w.profile.Gripper.PositionM[2]-aboveParcel), h.heading, lowerSpeed)
		return
	}
	open := w.gripper.gap() > w.profile.Parcel.WidthM+spareGap
	if shutOnNothing := w.gripper.gap() < w.profile.Parcel.WidthM; shutOnNothing {
		h.lowering = false
	}
	h.bring(w.profile.Gripper.PositionM.Vec(), e.parcel.pose, aboveParcel, open)
}

// bring takes a point of the vehicle to above a place, pauses, and lowers it
// into the place once that is allowed.
func (h *hand) bring(point geom.Vec3, place geom.Pose, above float64, mayLower bool) {
	goal, heading := place.Apply(point.Scale(-1)), place.Rotation.Yaw()
	if h.lowering {
		h.moveTo(goal, heading, lowerSpeed)
		return
	}
	goal.Z -= above
	// Rising first keeps the jaws out of the parcel.
	if h.position.Z > goal.Z+above/2 {
		goal.X, goal.Y = h.position.X, h.position.Y
	}
	h.paused = lasted(h.paused, h.moveTo(goal, heading, carrySpeed))
	h.lowering = mayLower && h.paused >= handPause
}

// moveTo takes one step toward a goal and reports whether the hand is there.
func (h *hand) moveTo(goal geom.Vec3, heading, speed float64) bool {
	offset, turn := goal.Sub(h.position), geom.Wrap(heading-h.heading)
	fraction := geom.LagFraction(dt, handLag)
	h.velocity = h.velocity.Toward(offset.Scale(handGain).Limit(speed), fraction)
	h.turnRate += fraction * (geom.Clamp(handGain*turn, -turnSpeed, turnSpeed) - h.turnRate)
	h.position = h.position.AddScaled(h.velocity, dt)
	h.heading += h.turnRate * dt
	return offset.Norm() < handTolerance && math.Abs(turn) < handTolerance
}
