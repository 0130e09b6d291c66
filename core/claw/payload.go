// Package claw perches on a rod and walks, with the claw paper's passive claws.
package claw

import (
	"math"

	"falconer/core/approach"
	"falconer/core/claw/gait"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/profile"
	"falconer/core/task"
	"falconer/core/view"
)

// Payload is the claws, their legs and the camera that finds the perch.
type Payload struct {
	vehicle *profile.Profile
	sight   *approach.Sight
	planner *approach.Planner
	legs    gait.Model
	slip    float64 // the tilt at which the claws let go
	squeeze float64 // newtons, of one claw under its share of the weight

	mode    device.ClawMode
	wanted  device.ClawMode
	descent *approach.Descent
	// load is the part of the weight that the perch has been given.
	load    float64
	wind    geom.Vec3 // at touchdown, as an acceleration
	perched bool      // the motors were stopped on the perch, and it has not flown since
	walk    *walk
	command device.LegCommand
}

// New returns the claw payload of a vehicle.
func New(vehicle *profile.Profile, planner *approach.Planner) (*Payload, error) {
	grip, err := vehicle.Grip()
	if err != nil {
		return nil, err
	}
	slip, err := vehicle.SlipAngle()
	return &Payload{
		vehicle: vehicle, planner: planner, legs: vehicle.Legs.Model(), slip: slip, squeeze: grip.Squeeze,
		sight: approach.NewSight(vehicle.Camera, vehicle.Perch.Squares()),
	}, err
}

// Declare takes the operator's word for the mode of claws that hands switch.
func (p *Payload) Declare(mode device.ClawMode) {
	if !p.vehicle.Claw.Actuator {
		p.mode, p.wanted = mode, mode
	}
}

// Perched reports whether the perch bears the vehicle.
func (p *Payload) Perched() bool { return p.perched }

// Sense implements [task.Payload].
func (p *Payload) Sense(t *task.Tick) {
	p.command = device.LegCommand{}
	if p.vehicle.Claw.Actuator {
		p.mode = device.ClawsUnknown
		if t.Readings.Legs.Fresh(t.Now, task.StaleAfter) {
			p.mode = t.Readings.Legs.Value.Claws
		}
	}
	if p.descent != nil {
		p.descent.Sense(t)
	}
	const climbing = 0.25 // m/s
	if p.perched && t.Flying && t.Readings.Autopilot.Airborne.Value && t.Vehicle().Velocity.Z < -climbing {
		p.perched, p.load = false, 0
	}
}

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
	var centre geom.Vec3
	if p.vehicle.Torch.Fitted && t.Readings.Arm.Present {
		joints := t.Readings.Arm.Value
		centre = p.vehicle.Arm.Model().PaperInertia(joints.Angles, joints.Rates).Moment.Scale(1 / p.vehicle.Vehicle.MassKg)
	}
	lever := geom.FromYaw(heading).Unapply(attitude.Apply(centre).Sub(top.Add(geom.Down(radius))))
	return math.Atan2(lever.X, -lever.Z)
}

// Start implements [task.Payload].
func (p *Payload) Start(_ *task.Tick, phase mission.Phase) task.Task {
	switch phase.Kind {
	case mission.ApproachPerch, mission.Perch:
		if p.descent == nil || phase.Kind == mission.ApproachPerch {
			p.descent = approach.NewDescent(phase.Site, p.sight, p.vehicle.Claw.PositionM.Vec(), p.vehicle.Control, p.planner)
		}
		return &perching{Payload: p, onlyArrive: phase.Kind == mission.ApproachPerch}
	case mission.SwitchClaws:
		p.wanted = phase.Claws
		p.Declare(phase.Claws)
		return &switching{Payload: p}
	case mission.Walk:
		if p.walk == nil || p.walk.finished {
			p.walk = &walk{Payload: p, goal: phase.Distance, odometer: gait.NewOdometer(p.legs)}
		}
		p.walk.walker, p.walk.stopped = gait.NewWalker(p.legs), ""
		return p.walk
	}
	if !p.perched {
		p.descent = nil
	}
	return nil
}

// Secure implements [task.Payload].
func (p *Payload) Secure(t *task.Tick) bool {
	if p.walk != nil && p.walk.moving {
		p.walk.walker.Stop()
		p.walk.stride(t)
		return false
	}
	return p.perched || p.descent == nil || !p.descent.Low() || p.goAround(t)
}

// imbalance is the tilt beyond that which the wind at touchdown would bear. It
// is what turns the vehicle about the rod while the claws carry no load.
func (p *Payload) imbalance(t *task.Tick) float64 {
	return p.tilt(t) + geom.FromYaw(t.Vehicle().Attitude.Yaw()).Unapply(p.wind).X/geom.Gravity
}

// LiftOff is the setpoint that leaves a perch. The claws' grip fades with their
// load, so the wind rolls a vehicle that lingers with thrust near its weight.
// It leaves briskly, pulling against its lean and the wind that it landed in.
func (p *Payload) LiftOff(t *task.Tick) device.Setpoint {
	const climb, thrust = 0.7, 5.0 // m/s, m/s²
	// Turning about the rod takes more torque than turning in free air, so more tilt is asked for.
	const leverage, mostPull, leadS = 2.0, 2.5, 0.3
	soon := p.imbalance(t) - leadS*t.Vehicle().Rate.Y // pitching up leans it back
	pull := geom.FromYaw(t.Vehicle().Attitude.Yaw()).Apply(geom.V(-leverage*geom.Gravity*soon, 0, 0)).Limit(mostPull)
	return device.Setpoint{Steering: device.SteerVelocity, Velocity: geom.Down(-climb), Acceleration: pull.Sub(geom.Down(thrust))}
}

// goAround takes the weight back and climbs clear, and reports when it is.
func (p *Payload) goAround(t *task.Tick) (free bool) {
	p.load = 0
	const touchingWithin = 0.025 // metres
	if alignment, seen := p.descent.Alignment(t); seen && alignment.Offset.Z < touchingWithin {
		t.Pilot.Steer(p.LiftOff(t))
		// An autopilot that has taken the perch for the ground must be told to take off.
		if autopilot := t.Readings.Autopilot; !autopilot.Airborne.Value && autopilot.Pending == device.OrderNone {
			t.Commands.Flight.Order, t.Commands.Flight.TakeoffHeight = device.OrderTakeoff, p.vehicle.Control.StandOffM
		}
		return false
	}
	return p.descent.Rise(t)
}

// Abandon implements [task.Payload].
func (p *Payload) Abandon() {
	if !p.perched {
		p.descent, p.load = nil, 0
	}
	if p.walk != nil {
		p.walk.moving, p.walk.finished = false, true
	}
}

// Shift implements [task.Payload].
func (p *Payload) Shift(jump geom.Vec3) { p.descent.Shift(jump) }

// Command implements [task.Payload].
func (p *Payload) Command(t *task.Tick) {
	t.Commands.Legs = p.command
	t.Commands.Legs.Claws = p.wanted
}

// Check implements [task.Payload].
func (p *Payload) Check(_ *task.Tick, phases []mission.Phase) []view.Check {
	if !p.vehicle.Claw.Actuator {
		return nil
	}
	check := view.Check{Name: "claws", OK: true, Detail: p.mode.String()}
	for _, phase := range phases {
		if phase.Kind == mission.SwitchClaws {
			break
		}
		if need := modeFor(phase.Kind); need != device.ClawsUnknown && need != p.mode {
			check.OK, check.Detail = false, p.mode.String()+", but "+phase.Name+" needs "+need.String()
		}
	}
	return []view.Check{check}
}

func modeFor(kind mission.Kind) device.ClawMode {
	switch kind {
	case mission.Perch:
		return device.ClawsPerched
	case mission.Walk:
		return device.ClawsHyperextended
	}
	return device.ClawsUnknown
}

// Show implements [task.Payload].
func (p *Payload) Show(t *task.Tick, snapshot *view.Snapshot) {
	legs := t.Readings.Legs
	left, right := legs.Value.Joints[0], legs.Value.Joints[1]
	shown := &view.Claw{
		Mode: p.mode.String(), OnPerch: p.perched, DiameterMm: p.vehicle.Perch.DiameterMm, SqueezeN: p.squeeze * p.load,
		TiltDeg: geom.Degrees(p.tilt(t)), TiltLimitDeg: geom.Degrees(p.tiltLimit()), SlipDeg: geom.Degrees(p.slip),
		HasLegs: p.vehicle.Legs.Fitted, Absent: !legs.Present, Stale: p.vehicle.Legs.Fitted && !legs.Fresh(t.Now, task.StaleAfter),
		LeftHipDeg: geom.Degrees(left.Hip), LeftKneeDeg: geom.Degrees(left.Knee),
		RightHipDeg: geom.Degrees(right.Hip), RightKneeDeg: geom.Degrees(right.Knee),
	}
	if p.mode == device.ClawsHyperextended {
		shown.TiltDeg, shown.SupportCm2 = geom.Degrees(-pitch(t)), 1e4*p.legs.SupportPolygon(legs.Value.Joints).Area()
		shown.TiltLimitDeg, shown.SlipDeg = geom.Degrees(p.pitchLimit()), geom.Degrees(p.legs.TippingAngle())
	}
	if w := p.walk; w != nil {
		shown.Walking, shown.GaitPct, shown.DistanceM, shown.GoalM = w.moving, 100*w.walker.Phase(), w.distance, w.goal
	}
	snapshot.Claw = shown
	if p.descent != nil {
		snapshot.Target = p.descent.Show(t, "perch")
	}
}
