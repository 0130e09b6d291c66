package sim

import (
	"fmt"
	"math"

	"falconer/core/geom"
	"falconer/core/profile"
)

// Lengths are metres.
const (
	grabReach      = 0.04
	grabHeadingDeg = 10
	palmRoom       = 0.05 // above the lid of a seated parcel
	clearOfLid     = 0.10 // at which a strike is forgotten
	attemptReach   = 0.30
	letGoSlack     = 0.002
	nudgeReach     = 0.015
	nudgeDeg       = 3
)

type parcelState uint8

const (
	parcelWaiting parcelState = iota
	parcelHeld
	parcelGone // onto a tray or the ground
)

// parcel is one box and what has become of it.
type parcel struct {
	state   parcelState
	pose    geom.Pose // in the world
	seat    geom.Pose // in the jaws' frame, while held
	standZ  float64   // of its centre when staged
	course  course    // of what bears it, once seen
	seen    bool      // by the down camera
	latched bool      // to a carrier, whether or not the jaws hold it too

	tray      *geom.Vec3 // nil when the plan never releases it
	grabError *float64   // at the last closing near it
	dropError *float64
	miss      string // why that closing failed

	strike   string // what the jaws hit on the way in
	visiting bool   // the jaws are down round it
	tried    bool   // and have closed there
	pads     [2]padContact
}

type padContact struct{ touching, aboveLid bool }

// parcels is the boxes of a plan and their contact with the jaws.
type parcels struct {
	spec    profile.Parcel
	jaws    *gripper
	chance  chance
	strikes bool // count; the ideal world has none
	slip    bool // the next grab fails

	all      []*parcel
	held     *parcel
	attempts int
	lastGap  float64 // of the jaws, a step ago
}

// heldWidth is zero with empty jaws.
func (ps *parcels) heldWidth() float64 {
	if ps.held == nil {
		return 0
	}
	return ps.spec.WidthM
}

// load is the mass in the jaws.
func (ps *parcels) load() float64 {
	if ps.held == nil || ps.held.latched {
		return 0
	}
	return ps.spec.MassKg
}

// shape is a parcel in its own frame.
func (ps *parcels) shape() box {
	return box{half: geom.V(ps.spec.LengthM, ps.spec.WidthM, ps.spec.HeightM).Scale(0.5)}
}

// nearest returns the closest waiting parcel, the earliest of equals, or nil.
func (ps *parcels) nearest(point geom.Vec3) *parcel {
	var found *parcel
	least := math.Inf(1)
	for _, p := range ps.all {
		if distance := p.pose.Position.Sub(point).Norm(); p.state == parcelWaiting && distance < least {
			found, least = p, distance
		}
	}
	return found
}

func (ps *parcels) step(body geom.Pose) {
	for _, p := range ps.all {
		if p.seen && p.state == parcelWaiting {
			p.pose = p.course.move(p.pose, dt)
		}
	}
	frame, gap := ps.jaws.frame(body), ps.jaws.gap()
	if ps.held != nil {
		ps.carry(frame, gap)
	} else if p := ps.nearest(frame.Position); p != nil {
		ps.touch(p, frame)
		if ps.lastGap > ps.spec.WidthM && gap <= ps.spec.WidthM {
			ps.closeOn(p, frame)
		}
	}
	ps.lastGap = gap
}

func (ps *parcels) carry(frame geom.Pose, gap float64) {
	p := ps.held
	p.pose = frame.Mul(p.seat)
	if gap < ps.spec.WidthM+letGoSlack {
		return
	}
	ps.held = nil
	if p.latched {
		p.state = parcelWaiting
		return
	}
	p.state = parcelGone
	if p.tray != nil {
		p.dropError = new(p.pose.Position.Sub(*p.tray).Norm())
	}
}

// touch follows the open jaws round a waiting parcel.
func (ps *parcels) touch(p *parcel, frame geom.Pose) {
	jaws := relative(p.pose, frame)
	aboveLid := -ps.spec.HeightM/2 - (jaws.Position.Z + ps.jaws.spec.PadHeightM/2)
	if aboveLid > clearOfLid {
		p.strike = ""
	}
	if aboveLid > clearOfLid || jaws.Position.Norm() > attemptReach {
		p.visiting, p.tried, p.pads = false, false, [2]padContact{}
		return
	}
	centre := frame.Unapply(p.pose.Position)
	between := math.Abs(centre.X) < (ps.spec.LengthM+padLength)/2 && math.Abs(centre.Y) < (ps.spec.WidthM+ps.jaws.gap())/2+padThickness
	if between && aboveLid < 0 && !p.visiting {
		p.visiting = true
		ps.attempts++
	}
	strike := ps.padStrike(p, jaws)
	if between && centre.Z < -palmRoom {
		strike = "the lid hit the palm"
	}
	if ps.strikes && p.strike == "" {
		p.strike = strike
	}
}

// padStrike says how a pad has just hit the parcel, given the jaws' pose in
// the parcel's frame. It is empty if none has.
func (ps *parcels) padStrike(p *parcel, jaws geom.Pose) string {
	shape, strike := ps.shape(), ""
	for i, pad := range ps.jaws.pads() {
		now, before := contactOf(pad, jaws, shape), p.pads[i]
		p.pads[i] = now
		switch {
		case !now.touching || before.touching:
		case before.aboveLid:
			strike = "a pad came down on the lid"
		case !ps.jaws.closing():
			strike = "a pad hit the parcel's side"
		}
	}
	return strike
}

// contactOf probes a pad at its corners and the middles of its long edges.
func contactOf(pad box, jaws geom.Pose, shape box) padContact {
	contact := padContact{aboveLid: true}
	for _, x := range [...]float64{-1, 0, 1} {
		for _, corner := range [...]geom.Vec3{geom.V(x, -1, -1), geom.V(x, 1, -1), geom.V(x, -1, 1), geom.V(x, 1, 1)} {
			point := jaws.Apply(pad.centre.Add(pad.half.Mul(corner)))
			contact.touching = contact.touching || shape.contains(point)
			contact.aboveLid = contact.aboveLid && point.Z <= -shape.half.Z
		}
	}
	return contact
}

// closeOn judges the moment at which the gap reaches the parcel's width.
func (ps *parcels) closeOn(p *parcel, frame geom.Pose) {
	seat := relative(frame, p.pose)
	distance := seat.Position.Norm()
	if distance > attemptReach {
		return
	}
	if !p.visiting || p.tried {
		ps.attempts++
	}
	p.visiting, p.tried, p.grabError = true, true, &distance

	askew := math.Remainder(seat.Rotation.Yaw(), math.Pi)
	switch {
	case p.strike != "":
		p.miss = p.strike
	case distance > grabReach:
		p.miss = fmt.Sprintf("the jaws closed %.0f mm from its centre", 1000*distance)
	case math.Abs(askew) > geom.Radians(grabHeadingDeg):
		p.miss = fmt.Sprintf("the jaws closed %.0f degrees askew", geom.Degrees(math.Abs(askew)))
	case ps.slip:
		p.miss, ps.slip = "it slipped from the pads", false
	default:
		// The pads centre a loose box and square it up.
		if !p.latched {
			seat.Position.Y, seat.Rotation = 0, geom.FromYaw(seat.Rotation.Yaw()-askew)
		}
		p.state, p.seat, ps.held = parcelHeld, seat, p
		return
	}
	p.pose.Position = p.pose.Position.Add(ps.chance.withinEach(nudgeReach).Level())
	p.pose.Rotation = p.pose.Rotation.Mul(geom.FromYaw(ps.chance.within(geom.Radians(nudgeDeg))))
}
