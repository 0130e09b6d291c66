package parcel

import (
	"math"
	"time"

	"falconer/core/approach"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/parcel/mpc"
	"falconer/core/task"
)

// meeting is the vehicle's visit to the carrier, from the rendezvous until the
// two are apart again. It outlives the tasks, since a hold must end it safely.
type meeting struct {
	payload *Payload

	// near is set from when the camera guides the vehicle until it is clear
	// again. Only then may it come closer than the carrier's separations.
	near      bool
	leaving   bool      // it has broken off, and is not yet clear
	exchange  *exchange // nil until the jaws grip
	wind      geom.Vec3 // the acceleration that balanced it before any contact
	searching task.Streak
	pinching  task.Streak
	steeredAt time.Duration // the last tick on which it flew the vehicle
}

// leaveMps is how fast the vehicle climbs away from the carrier.
const leaveMps = 0.6

// rendezvous flies to above the carrier by its telemetry, and from there by the camera.
func (m *meeting) rendezvous(t *task.Tick) task.Progress {
	const (
		matchedMps           = 0.4
		spareM, higherM      = 0.2, 0.6 // over the headroom; and over that, for a wider view
		lookHigherS, giveUpS = 3.0, 15.0
	)
	p := m.payload
	p.gripper.Drive(-1)
	target, seen := p.descent.Target()
	// A track lost up here, where the vehicles are still apart, is only looked for again.
	joins := target.Velocity.Norm() < matchedMps && target.Position.Level().Norm() < overheadM/2
	m.near = seen && (m.near || joins)
	if m.near {
		m.searching = task.Streak{}
		return p.descent.Arrive(t, "parcel")
	}

	goal := p.carrier.parcel()
	goal.Z = p.carrier.position.Z - p.vehicle.CarrierHeadroom() - spareM
	searched := m.searching.Update(goal.Sub(t.Vehicle().Position).Level().Norm() < overheadM, t.Dt)
	if searched > lookHigherS {
		goal.Z -= higherM
	}
	m.chase(t, goal)
	switch {
	case searched > giveUpS:
		return task.Failed("no parcel in sight on the carrier")
	case searched > 0:
		return task.Doing("looking for the parcel")
	}
	return task.Doing("flying to the carrier")
}

// chase flies to a goal that moves with the carrier, and turns to lie along the parcel.
func (m *meeting) chase(t *task.Tick, goal geom.Vec3) {
	const gain, turnGain, maxTurn, paceLagS = 0.7, 1.2, 0.6, 0.25 // 1/s, 1/s, rad/s, s
	c, limits, vehicle := &m.payload.carrier, m.payload.vehicle.Vehicle, t.Vehicle()
	away := goal.Sub(vehicle.Position)
	// No faster than leaves room to brake gently.
	closing := away.Level().Scale(gain).Limit(math.Sqrt(limits.AccelerationMps2 / 2 * away.Level().Norm()))
	velocity := c.velocity.Add(closing).Limit(limits.SpeedMps)
	if away.Z < 0 || away.Level().Norm() < c.settings.SeparationM { // it comes down last
		velocity.Z = geom.Clamp(2*gain*away.Z, -limits.ClimbMps, limits.ClimbMps)
	}
	turn := math.Remainder(c.attitude.Yaw()-vehicle.Attitude.Yaw(), math.Pi)
	acceleration := velocity.Sub(t.Pilot.Pace()).Scale(1 / paceLagS).Limit(limits.AccelerationMps2)
	t.Pilot.Steer(device.Setpoint{
		Steering: device.SteerVelocity, YawRate: geom.Clamp(turnGain*turn, -maxTurn, maxTurn),
		Velocity: t.Pilot.Pace().AddScaled(acceleration, t.Dt), Acceleration: acceleration,
	})
}

// sense tells the descent where to look, and learns from what it sees.
func (m *meeting) sense(t *task.Tick) {
	p := m.payload
	if p.descent == nil || m.exchange != nil || p.gripper.Held() {
		return
	}
	if target, seen := p.descent.Target(); seen && p.descent.Fresh(t) {
		p.carrier.sighted(t.Vehicle().Position.Add(target.Position), t.Dt)
	}
	if !m.near {
		p.descent.Site = mission.Site{Position: p.carrier.parcel(), Heading: t.Pilot.Heading(), Oriented: true}
	}
	if !p.gripper.Seating() {
		m.wind = t.Pilot.Trim()
	}
}

// sharing begins the exchange when the jaws grip, and reports whether it is under way.
func (m *meeting) sharing(t *task.Tick) bool {
	p := m.payload
	if m.exchange == nil && m.near && p.gripper.Held() {
		m.exchange = newExchange(t, p.vehicle, p.gripper, &p.carrier, m.wind)
	}
	return m.exchange != nil && !m.exchange.over()
}

// leave takes one step away from the carrier, and reports whether the vehicle
// is clear. It keeps pace as it rises, since braking would drag the jaws
// across the parcel.
func (m *meeting) leave(t *task.Tick) (free bool) {
	p := m.payload
	m.steeredAt, m.leaving = t.Now, true
	if m.sharing(t) {
		m.exchange.step(t, false)
		return false
	}
	p.gripper.Drive(-1)
	if !m.near || !t.Flying || !p.carrier.known || p.carrier.below(t) > p.vehicle.CarrierHeadroom() {
		m.near, m.leaving, m.exchange = false, false, nil
		return true
	}
	climb := min(leaveMps, p.vehicle.Vehicle.ClimbMps)
	if p.gripper.pinching(&m.pinching, t.Dt) {
		climb = 0
	}
	if m.exchange != nil {
		t.Pilot.Steer(m.exchange.pace(t, climb))
	} else if !m.followOut(t, climb) {
		m.rise(t, climb)
	}
	return false
}

// rise climbs at the pace that the carrier last reported.
func (m *meeting) rise(t *task.Tick, climb float64) {
	t.Pilot.Steer(device.Setpoint{
		Steering: device.SteerVelocity, Velocity: m.payload.carrier.velocity.Sub(geom.Down(climb)), Acceleration: m.wind,
	})
}

// followOut steers by the camera while the pads may be beside the parcel, and reports whether it did.
func (m *meeting) followOut(t *task.Tick, climb float64) bool {
	p := m.payload
	if p.descent == nil {
		return false
	}
	request := approach.Request{Phase: mpc.Travel}
	if climb > 0 {
		request.Above = p.vehicle.Control.StandOffM
	}
	alignment, _ := p.descent.Alignment(t)
	return p.descent.Fresh(t) && alignment.Offset.Z < p.vehicle.Control.StandOffM/2 && p.descent.Follow(t, request) == nil
}
