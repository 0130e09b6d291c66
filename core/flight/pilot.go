package flight

import (
	"math"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
)

// Reference is where the vehicle should be now, and how that place moves.
type Reference struct{ Position, Velocity, Acceleration geom.Vec3 }

// Pilot makes one setpoint a tick. Between [Pilot.Begin] and [Pilot.Setpoint]
// a task calls one of its steering methods; if none does, the vehicle brakes
// and holds its place.
type Pilot struct {
	limits  profile.Vehicle
	state   *State
	tracker tracker

	dt             float64
	reference      Reference
	heading        float64
	setpoint, last device.Setpoint
	miss           float64
}

// NewPilot returns a pilot that steers by the given state as it changes.
func NewPilot(vehicle *profile.Profile, state *State) *Pilot {
	return &Pilot{limits: vehicle.Vehicle, state: state, tracker: newTracker(vehicle.Control)}
}

// Retune changes the precise law's gains, with no bump.
func (p *Pilot) Retune(control profile.Control) { p.tracker.retune(control) }

// Begin starts a tick of dt seconds.
func (p *Pilot) Begin(dt float64, firmware device.Firmware) {
	p.tracker.observe(dt, firmware, p.state, p.setpoint)
	p.dt, p.last, p.setpoint, p.miss = dt, p.setpoint, device.Setpoint{}, 0
}

// Setpoint ends the tick.
func (p *Pilot) Setpoint() device.Setpoint {
	if p.setpoint.Steering == device.SteerNone {
		p.advance(geom.Vec3{})
		p.cruise()
	}
	return p.setpoint
}

// Miss returns how far the vehicle is from this tick's reference, in metres.
func (p *Pilot) Miss() float64 { return p.miss }

// Heading returns the heading that is being held or turned to.
func (p *Pilot) Heading() float64 { return p.heading }

// Reset takes the vehicle's present motion as the reference.
func (p *Pilot) Reset() {
	p.reference = Reference{Position: p.state.Position, Velocity: p.state.Velocity}
	p.heading = p.state.Attitude.Yaw()
}

// Steer sends a setpoint as it is.
func (p *Pilot) Steer(setpoint device.Setpoint) {
	p.Reset()
	p.setpoint = setpoint
}

// Fly moves along a straight line to the goal and reports arrival.
func (p *Pilot) Fly(goal geom.Vec3, heading float64) (arrived bool) {
	p.heading = heading
	p.advance(p.speedToward(goal))
	p.cruise()
	return p.at(goal)
}

// Chase is [Pilot.Fly] after a goal that moves.
func (p *Pilot) Chase(goal, velocity geom.Vec3) {
	p.advance(velocity.Add(p.speedToward(goal)).Limit(p.limits.SpeedMps))
	p.cruise()
}

// Transit is [Pilot.Fly] that climbs first and descends last, so that it
// stays above whatever stands at either end.
func (p *Pilot) Transit(goal geom.Vec3, heading float64) (arrived bool) {
	const overhead, level = 0.4, 0.3 // metres
	here, via := p.reference.Position, goal
	switch away := goal.Sub(here); {
	case away.Level().Norm() < overhead:
	case away.Z < -level:
		via.X, via.Y = here.X, here.Y
	case away.Z > 0:
		via.Z = here.Z
	}
	p.Fly(via, heading)
	return p.at(goal)
}

// Hover is [Pilot.Fly] by the precise law. Coupling is an outside acceleration
// that is known in advance, to be cancelled.
func (p *Pilot) Hover(goal geom.Vec3, heading float64, coupling geom.Vec3) (arrived bool) {
	p.heading = heading
	p.advance(p.speedToward(goal))
	velocity := p.state.Course
	if p.tracker.paper {
		velocity = p.state.Velocity
	}
	p.track(Demand{
		Miss:         p.reference.Position.Sub(p.state.Position),
		MissRate:     p.reference.Velocity.Sub(velocity),
		Velocity:     p.reference.Velocity,
		Acceleration: p.reference.Acceleration.Sub(coupling),
	})
	return p.at(goal)
}

// Follow closes a miss that was measured against a target, by the precise law.
func (p *Pilot) Follow(demand Demand, heading float64) {
	p.Reset()
	p.heading = heading
	p.track(demand)
}

// Wind returns the level acceleration that the steady wind gives the vehicle.
func (p *Pilot) Wind() geom.Vec3 { return p.tracker.steady }

// Imbalance returns the level acceleration that tilt and wind now give together.
func (p *Pilot) Imbalance() geom.Vec3 { return p.tracker.thrust.Add(p.tracker.drag) }

// Trim returns the level acceleration that a setpoint needs to balance the
// wind. It is zero for an autopilot that always does that itself.
func (p *Pilot) Trim() geom.Vec3 {
	if !p.tracker.direct {
		return geom.Vec3{}
	}
	return p.tracker.steady.Scale(-1)
}

// Pace returns the velocity that the vehicle was last asked for, or failing
// that its own. The autopilot's estimate of it may be off for minutes at a time.
func (p *Pilot) Pace() geom.Vec3 {
	if p.last.Steering == device.SteerVelocity {
		return p.last.Velocity
	}
	return p.state.Velocity
}

func (p *Pilot) track(demand Demand) {
	p.setpoint = p.tracker.steer(p.dt, demand)
	p.setpoint.YawRate, p.miss = p.yawRate()+demand.YawRate, demand.Miss.Norm()
}

func (p *Pilot) at(goal geom.Vec3) bool {
	// The reference must be there; the vehicle only as near as gusts allow.
	const referenceM, vehicleM, headingRad = 0.05, 0.3, 0.1
	return goal.Sub(p.reference.Position).Norm() < referenceM && goal.Sub(p.state.Position).Norm() < vehicleM &&
		math.Abs(p.headingMiss()) < headingRad
}

// speedToward returns the fastest velocity toward the goal from which the reference
// can still stop there gently.
func (p *Pilot) speedToward(goal geom.Vec3) geom.Vec3 {
	const settleRate = 1.0 // 1/s, over the last part
	away, braking := goal.Sub(p.reference.Position), p.limits.AccelerationMps2/2
	distance := away.Norm()
	speed := settleRate * distance
	if linear := braking / (settleRate * settleRate); distance > linear {
		speed = math.Sqrt(braking * (2*distance - linear))
	}
	velocity := away.Unit().Scale(min(speed, p.limits.SpeedMps))
	if climb := math.Abs(velocity.Z); climb > p.limits.ClimbMps {
		return velocity.Scale(p.limits.ClimbMps / climb)
	}
	return velocity
}

// advance moves the reference one tick toward a velocity, with bounded
// acceleration and jerk.
func (p *Pilot) advance(velocity geom.Vec3) {
	const (
		velocityLagS, jerkLagS = 0.3, 0.1
		leashM                 = 1.0 // a vehicle that is held back does not race to catch up
	)
	r := &p.reference
	wanted := velocity.Sub(r.Velocity).Scale(1 / velocityLagS).Limit(p.limits.AccelerationMps2)
	r.Acceleration = r.Acceleration.Toward(wanted, geom.LagFraction(p.dt, jerkLagS))
	r.Velocity = r.Velocity.AddScaled(r.Acceleration, p.dt)
	lead := r.Position.AddScaled(r.Velocity, p.dt).Sub(p.state.Position)
	r.Position = p.state.Position.Add(lead.Limit(leashM))
}

// cruise follows the reference through the autopilot's own velocity loop,
// which fails more gently than the precise law if the station falls silent.
func (p *Pilot) cruise() {
	const gain, mostError = 0.9, 0.6 // 1/s, m/s
	miss := p.reference.Position.Sub(p.state.Position)
	p.miss = miss.Norm()
	p.setpoint = device.Setpoint{
		Steering:     device.SteerVelocity,
		Velocity:     p.reference.Velocity.AddScaled(miss, gain),
		Acceleration: p.reference.Acceleration,
		YawRate:      p.yawRate(),
	}
	if p.state.ByReceiver {
		// The autopilot holds its own idea of the velocity, so it is given that idea's error.
		p.setpoint.Velocity = p.setpoint.Velocity.Add(p.state.Velocity.Sub(p.state.Course).Level().Limit(mostError))
	}
}

func (p *Pilot) yawRate() float64 {
	const gain, limit = 1.2, 0.6 // 1/s, rad/s
	return geom.Clamp(gain*p.headingMiss(), -limit, limit)
}

// headingMiss returns how far the vehicle has yet to turn.
func (p *Pilot) headingMiss() float64 { return geom.Wrap(p.heading - p.state.Attitude.Yaw()) }
