package sim

import (
	"falconer/core/geom"
	"falconer/drivers/sim/airframe"
)

const (
	// The parcel between two vehicles is a spring, in N/m, and a damper, in N·s/m.
	parcelStiffness, parcelDamping = 600.0, 8.0
	// The same against twisting, for each radian, up to the torque in N·m at which the pads slip.
	twistStiffness, twistDamping, slipTorque = 8.0, 0.2, 0.6
	// tearStretch, in metres, is a pull of 12 N.
	tearStretch = 0.02
	// cradleReach is how far beside its seat, in metres, a loose parcel still rests on the cradle.
	cradleReach = 0.08
	// latchReach is how near its seat it must be for the closing latch to catch it.
	latchReach = 0.02
	// The latch opens or shuts in this many seconds, give or take this share of them.
	latchTravelS, latchSpread = 0.3, 0.3
)

// cradle is the seat on top of the carrier, and the latch that keeps a parcel on it.
type cradle struct {
	seat     geom.Vec3 // the parcel's centre in the carrier's frame
	parcelKg float64
	travelS  float64
	stuck    bool // the latch does not move

	parcel *parcel // nil when the carrier has none to give
	open   float64 // from 0, shut, to 1
	mishap string  // what has become of the parcel that should not have
}

func (c *cradle) load(p *parcel) {
	c.parcel, c.open, p.latched = p, 0, true
}

// touchCarrier lets the two vehicles act on each other through the parcel.
func (w *World) touchCarrier() {
	c := w.carrier
	if w.collides() {
		w.wreck("collided with the carrier")
	}
	if how := c.body.Crash(); how != "" {
		w.wreck("the carrier " + how)
	}
	strain := c.cradle.step(c.pilot.Releasing, c.body.State(), w.body.State())
	c.body.Pull(strain)
	w.body.Pull(strain.Opposite())
	c.body.SetLoad(0)
	if p := c.cradle.parcel; p != nil && p.latched {
		c.body.SetLoad(c.cradle.parcelKg)
	} else if p != nil && p.state == parcelGone && w.parcels.held == p {
		w.parcels.held = nil
	}
}

// step moves the latch, and returns what the other vehicle does to the carrier through the parcel.
func (c *cradle) step(releasing bool, carrier, other airframe.State) airframe.Strain {
	p := c.parcel
	if p == nil || p.state == parcelGone {
		return airframe.Strain{}
	}
	seat := shifted(carrier.Pose(), c.seat)
	if p.state == parcelWaiting {
		p.pose = seat
	}
	stretch := p.pose.Position.Sub(seat.Position)
	c.moveLatch(releasing, stretch)
	if p.state != parcelHeld {
		return airframe.Strain{}
	}
	parting := other.VelocityAt(p.pose.Position).Sub(carrier.VelocityAt(seat.Position))
	force := stretch.Scale(parcelStiffness).AddScaled(parting, parcelDamping)
	switch {
	case p.latched && stretch.Norm() > tearStretch:
		c.lose("the parcel was torn between the vehicles")
	case p.latched:
		twist := p.pose.Rotation.Mul(seat.Rotation.Transpose()).Vee()
		twisting := other.Attitude.Apply(other.Rate).Sub(carrier.Attitude.Apply(carrier.Rate))
		torque := twist.Scale(twistStiffness).AddScaled(twisting, twistDamping)
		return airframe.Strain{Force: force, Torque: torque.Limit(slipTorque)}
	case stretch.Z > 0 && stretch.Z < cradleReach && stretch.Level().Norm() < cradleReach:
		return airframe.Strain{Force: geom.Down(max(0, force.Z))} // an open cradle can only push
	}
	return airframe.Strain{}
}

func (c *cradle) moveLatch(releasing bool, stretch geom.Vec3) {
	travel := -dt / c.travelS
	if releasing {
		travel = -travel
	}
	before := c.open
	if !c.stuck {
		c.open = geom.Clamp(c.open+travel, 0, 1)
	}
	switch p := c.parcel; {
	case c.open == 1 && p.state == parcelWaiting:
		c.lose("the carrier let go before the parcel was gripped")
	case c.open == 1:
		p.latched = false
	case c.open == 0 && before > 0 && stretch.Norm() < latchReach:
		p.latched = true
	}
}

func (c *cradle) lose(how string) {
	c.mishap, c.parcel.state, c.parcel.latched = how, parcelGone, false
}
