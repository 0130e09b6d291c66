package autopilot

import (
	"math"

	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/drivers/sim/airframe"
)

const (
	idleThrottle = 0.03 // share of full thrust, armed on the ground
	takeoffTilt  = 12 * math.Pi / 180
	hoverFilter  = 5.0 // s, in which the hover thrust is learnt
	// hoverGate is the relative disagreement above which a measured hover
	// thrust is taken for contact and ignored.
	hoverGate = 0.25
)

// velocityLoop turns a target into a wanted acceleration.
type velocityLoop interface {
	run(dt float64, wanted target, e *estimate) geom.Vec3
	// reset forgets all that it has integrated, and starts from the estimate.
	reset(e *estimate)
	// offload adds to its vertical integral, so that a new hover thrust causes no bump.
	offload(acceleration float64)
}

// cascade is the control loops from a target down to the rotors.
type cascade struct {
	spec     airframe.Spec
	firmware *firmware
	// cancels selects the torch paper's law in place of the stock one.
	cancels  bool
	velocity velocityLoop
	stock    stockAttitude

	hover  float64 // N, as far as it has been learnt
	lift   float64 // the thrust last wanted, before limits, relative to hover
	thrust float64 // N, last sent to the rotors

	level            geom.Vec3 // the level acceleration that the stock loop tilts for
	heading, yawRate float64
}

func newCascade(p *profile.Profile, f *firmware) *cascade {
	c := &cascade{spec: airframe.Nominal(p), firmware: f, cancels: p.Autopilot.CancelsCoupling, velocity: &copterLoop{}}
	if f.isPX4() {
		c.velocity = &px4Loop{}
	}
	return c
}

func (c *cascade) run(dt float64, wanted target, f *flight, e *estimate, coupling geom.Vec3) airframe.Wrench {
	if !f.airborne() {
		c.rest(e)
		if f.stage == idling {
			c.thrust = idleThrottle * c.spec.MaxThrust
		}
		return airframe.Wrench{Thrust: c.thrust}
	}

	acceleration := c.accelerate(dt, wanted, f, e)
	c.lift = 1 - acceleration.Z/geom.Gravity
	c.turn(dt, wanted.yawRate, e)
	floor, maxTilt := c.firmware.minThrottle, c.firmware.maxTilt
	if f.stage == ramping {
		// The ground holds the body, so the attitude error must not be integrated.
		floor, maxTilt, c.stock = idleThrottle, takeoffTilt, stockAttitude{}
	}

	var wrench airframe.Wrench
	if c.cancels {
		wrench = paperLaw(acceleration, c.heading, e, coupling, c.hover/geom.Gravity, c.spec.Inertia)
	} else {
		// Stock firmware tilts as if the thrust were always that of a hover.
		c.level = c.level.Toward(acceleration.Level(), geom.LagFraction(dt, c.firmware.tiltLag))
		down := thrustAxis(geom.Down(geom.Gravity).Sub(c.level), maxTilt)
		wrench.Thrust = c.hover * c.lift / down.Z
		wrench.Torque = c.stock.torque(dt, attitudeFor(down, c.heading), c.yawRate, e, c.spec)
	}
	c.thrust = max(min(wrench.Thrust, c.spec.MaxThrust)*f.ramp, floor*c.spec.MaxThrust)
	wrench.Thrust = c.thrust
	return wrench
}

// rest keeps every loop ready to start from where the vehicle stands.
func (c *cascade) rest(e *estimate) {
	c.velocity.reset(e)
	c.stock, c.level = stockAttitude{}, geom.Vec3{}
	c.hover, c.lift, c.thrust = c.spec.Mass*geom.Gravity, 0, 0
	c.heading, c.yawRate = e.attitude.Yaw(), 0
}

// accelerate returns the acceleration to fly.
func (c *cascade) accelerate(dt float64, wanted target, f *flight, e *estimate) geom.Vec3 {
	if f.grounded {
		c.velocity.reset(e)
		return geom.Down(geom.Gravity)
	}
	if f.stage == ramping {
		c.velocity.reset(e)
	} else {
		c.learnHover(dt, e)
	}
	if c.cancels && wanted.accelerationOnly {
		c.velocity.reset(e)
		return wanted.acceleration
	}
	return c.velocity.run(dt, wanted, e)
}

// learnHover compares the thrust with the specific force that it causes.
func (c *cascade) learnHover(dt float64, e *estimate) {
	expected := geom.Gravity * c.thrust / c.hover
	excess := (expected + e.force.Z) / geom.Gravity
	if math.Abs(excess) < hoverGate {
		change := excess * dt / hoverFilter
		c.hover *= 1 + change
		c.velocity.offload(change * geom.Gravity)
	}
}

// turn shapes the commanded yaw rate and carries the wanted heading along.
func (c *cascade) turn(dt, yawRate float64, e *estimate) {
	const maxRate, maxLead = 1.5, 0.7 // rad/s and rad
	change := geom.LagFraction(dt, c.firmware.yawLag) * (geom.Clamp(yawRate, -maxRate, maxRate) - c.yawRate)
	limit := c.firmware.yawAcceleration * dt
	c.yawRate += geom.Clamp(change, -limit, limit)
	yaw := e.attitude.Yaw()
	c.heading = yaw + geom.Clamp(geom.Wrap(c.heading+c.yawRate*dt-yaw), -maxLead, maxLead)
}
