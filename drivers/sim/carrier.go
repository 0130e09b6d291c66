package sim

import (
	"math"
	"time"

	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/profile"
	"falconer/drivers/sim/airframe"
	"falconer/drivers/sim/autopilot"
)

const (
	carrierKg = 2.5
	// carrierDelay is a telemetry radio's, each way.
	carrierDelay = 60 * time.Millisecond
	// The carrier gathers speed over this many seconds.
	carrierStartS = 2.0
	// Past this distance from the meeting place, in metres, it turns back on this radius.
	carrierRange, carrierTurnRadius = 25.0, 8.0
	// carrierParking is how far south it stands, in metres, while no hand-over is staged.
	carrierParking = 10.0
)

// carrier is the second vehicle of a hand-over.
type carrier struct {
	wire   *wire
	body   *airframe.Body
	pilot  *autopilot.Cruiser
	cradle cradle

	powered, flying bool
	offCourse       geom.Vec3 // the lasting error of its navigation
	meeting         geom.Vec3 // where it waits to set off
	goal            geom.Pose
	course          course
	underWay        float64 // the share of its speed that it has gathered
}

func newCarrier(p *profile.Profile, wire *wire, beside *airframe.Body, c chance) *carrier {
	own := carrierProfile(*p)
	made := &carrier{
		wire: wire, body: airframe.New(own, c.Rand), pilot: autopilot.NewCruiser(own, wire, c.Rand),
		cradle: cradle{seat: own.Gripper.PositionM.Vec(), parcelKg: p.Parcel.MassKg, travelS: latchTravelS * c.spread(latchSpread)},
	}
	made.body.ShareWind(beside)
	made.park(p.Vehicle.GearHeightM)
	return made
}

// carrierProfile turns our vehicle's profile into that of a bare PX4 vehicle with its load on top.
func carrierProfile(p profile.Profile) *profile.Profile {
	if p.Sim.Ideal() {
		p.Sim.WindMps = 0
	}
	p.Sim.Autopilot = "px4"
	p.Vehicle.MassKg = carrierKg
	p.Torch.Fitted, p.Autopilot.CancelsCoupling = false, false
	p.Gripper.PositionM = profile.Triple{0, 0, -p.Carrier.ParcelHeightM}
	return &p
}

func (c *carrier) park(gearHeight float64) {
	c.flying, c.cradle.parcel, c.cradle.mishap = false, nil, ""
	c.pilot.Park()
	c.body.Hover(geom.Pose{Rotation: geom.Identity(), Position: geom.V(-carrierParking, 0, -gearHeight)})
}

// stageCarrier has the carrier hover with a parcel at the phase's site.
func (s *stager) stageCarrier(phase mission.Phase, p *parcel) {
	c := s.world.carrier
	c.goal = geom.Pose{Rotation: p.pose.Rotation, Position: p.pose.Position.Sub(c.cradle.seat)}
	// It believes itself to be at the site.
	c.offCourse = s.ground.Add(phase.Site.Position).Sub(p.pose.Position)
	c.meeting, c.underWay = c.goal.Position, 0
	c.course, p.course = p.course, course{} // the parcel moves only with the carrier
	c.powered, c.flying = true, true
	c.pilot.Releasing = false
	c.cradle.load(p)
	c.body.SetLoad(c.cradle.parcelKg)
	c.body.Hover(c.goal)
	c.pilot.Launch(c.body)
}

// flyCarrier moves the carrier on by one step. It is switched on by a staged
// hand-over or by the station's first word, so other missions pay nothing for it.
func (w *World) flyCarrier() {
	c := w.carrier
	if !c.powered {
		c.wire.Receive(w.now, func(time.Duration, []byte) { c.powered = true })
		return
	}
	misreport := c.offCourse
	if f := &w.follower; f.started {
		c.pilot.Locate(f.ground)
		misreport.Z += autopilot.OriginAltitude - f.groundAltitude
	}
	c.pilot.Misreport(misreport)
	if c.flying && (c.underWay > 0 || -w.gear().Z > takeoffHeight) {
		c.advance()
	}
	c.pilot.Step(w.now, dt, c.body, c.goal, c.course.velocity.Scale(c.underWay))
}

// advance moves the carrier's goal along its course, which it flies blind to the other vehicle.
func (c *carrier) advance() {
	const homeward = -0.9 // the cosine between its course and the way out, at which it stops turning
	c.underWay = min(1, c.underWay+dt/carrierStartS)
	flown, out := c.course, c.goal.Position.Sub(c.meeting)
	if out.Norm() > carrierRange && out.Unit().Dot(flown.velocity.Unit()) > homeward {
		flown.turn = math.Copysign(flown.velocity.Norm()/carrierTurnRadius, flown.turn)
	}
	c.goal = flown.move(c.goal, c.underWay*dt)
	c.course.velocity = flown.velocity
}

// collides reports whether the vehicle touches the carrier, which is a disc as
// wide as its rotors with a mast on it. The vehicle is a like disc, and four feet.
func (w *World) collides() bool {
	const (
		halfThickness = 0.08 // m
		footShare     = 0.5  // of the vehicle's radius, at which its feet stand
	)
	c, own := w.carrier, w.pose()
	frame := c.body.State().Pose()
	gear, radius := w.profile.Vehicle.GearHeightM, w.body.Radius()
	if !c.flying || own.Position.Sub(frame.Position).Norm() > radius+gear+c.body.Radius()+c.cradle.seat.Norm() {
		return false
	}
	// Side by side, the whole height from its feet to its rotors counts.
	centre := frame.Unapply(own.Position)
	overlapping := centre.Level().Norm() < radius+c.body.Radius()
	if overlapping && centre.Z+gear > halfThickness && centre.Z < 2*halfThickness {
		return true
	}
	for _, foot := range [...]geom.Vec3{geom.V(1, 0, 0), geom.V(0, 1, 0), geom.V(-1, 0, 0), geom.V(0, -1, 0)} {
		point := frame.Unapply(own.Apply(foot.Scale(footShare * radius).Add(geom.Down(gear))))
		if point.Level().Norm() < c.body.Radius() && math.Abs(point.Z) < halfThickness {
			return true
		}
	}
	// The mast and the parcel on it reach the vehicle's rotors.
	top := own.Unapply(frame.Apply(c.cradle.seat))
	return top.Level().Norm() < radius && top.Z < halfThickness && centre.Z < 0
}
