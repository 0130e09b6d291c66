package claw

import (
	"math"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/task"
)

// headingFrame is level and faces as the vehicle does, so its x axis crosses the rod.
func headingFrame(t *task.Tick) geom.Mat3 { return geom.FromYaw(t.Vehicle().Attitude.Yaw()) }

// tiltLimit is where a perching attempt is given up.
func (p *Payload) tiltLimit() float64 { return p.slip * (1 - p.vehicle.Claw.TiltMarginPct/100) }

// tilt returns how far the centre of mass leans about the rod's axis, forward
// being positive. An off-centre grip leans the vehicle although it is level.
func (p *Payload) tilt(t *task.Tick) float64 {
	attitude := t.Vehicle().Inertial.Attitude
	soles, radius := p.vehicle.Claw.PositionM.Vec(), p.vehicle.Perch.DiameterMm/2000
	heading, top := attitude.Yaw(), attitude.Apply(soles)
	if p.descent != nil && p.descent.Low() {
		if perch, seen := p.descent.Target(); seen {
			heading, top = perch.Heading, perch.Position
		}
	}
	var centre geom.Vec3 // of mass, which an arm moves off the airframe's
	if p.vehicle.Torch.Fitted && t.Readings.Arm.Present {
		centre = p.vehicle.Arm.Model().Moment(t.Readings.Arm.Value.Angles).Scale(1 / p.vehicle.Vehicle.MassKg)
	}
	lever := geom.FromYaw(heading).Unapply(attitude.Apply(centre).Sub(top.Add(geom.Down(radius))))
	return math.Atan2(lever.X, -lever.Z)
}

// imbalance is the tilt beyond that which the wind at touchdown would bear. It
// is what turns the vehicle about the rod while the claws carry no load.
func (p *Payload) imbalance(t *task.Tick) float64 {
	return p.tilt(t) + headingFrame(t).Unapply(p.wind).X/geom.Gravity
}

// LiftOff is the setpoint that leaves a perch. The claws' grip fades with their
// load, so the wind rolls a vehicle that lingers with thrust near its weight.
// It leaves briskly, pulling against its lean and the wind that it landed in.
func (p *Payload) LiftOff(t *task.Tick) device.Setpoint {
	const climb, thrust = 0.7, 5.0 // m/s, m/s²
	// Turning about the rod takes more torque than turning in free air, so more tilt is asked for.
	const leverage, mostPull, leadS = 2.0, 2.5, 0.3
	soon := p.imbalance(t) - leadS*t.Vehicle().Rate.Y // pitching up leans it back
	pull := headingFrame(t).Apply(geom.V(-leverage*geom.Gravity*soon, 0, 0)).Limit(mostPull)
	return device.Setpoint{Steering: device.SteerVelocity, Velocity: geom.Down(-climb), Acceleration: pull.Sub(geom.Down(thrust))}
}

// goAround takes the weight back and climbs clear, and reports when it is.
func (p *Payload) goAround(t *task.Tick) (free bool) {
	p.load = 0
	// An autopilot that has taken the perch for the ground must be told to take off.
	autopilot := &t.Readings.Autopilot
	if !autopilot.Airborne.Value && autopilot.Pending == device.OrderNone {
		t.Commands.Flight.Order, t.Commands.Flight.TakeoffHeight = device.OrderTakeoff, p.vehicle.Control.StandOffM
	}
	// A gentle rise would leave it sinking onto the rod, or lingering there.
	const touchingWithin, risingMps = 0.025, 0.1 // metres, m/s
	alignment, seen := p.descent.Alignment(t)
	if seen && alignment.Offset.Z < touchingWithin || p.atRod && (!seen || t.Vehicle().Velocity.Z > -risingMps) {
		escape := p.LiftOff(t)
		// ArduCopter eases into a velocity, but the torch paper's law takes an acceleration at once.
		if p.vehicle.Autopilot.CancelsCoupling && autopilot.Status.Value.Firmware != device.PX4 {
			escape.Steering = device.SteerAcceleration
		}
		t.Pilot.Steer(escape)
		return false
	}
	return p.descent.Rise(t)
}
