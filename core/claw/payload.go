// Package claw perches on a rod and walks, with the claw paper's passive claws.
package claw

import (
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

	step    int // of the mission; after a skip, the descent or the walk may be an earlier one's
	mode    device.ClawMode
	descent *approach.Descent
	// load is the part of the weight that the perch has been given.
	load      float64
	wind      geom.Vec3 // at touchdown, as an acceleration
	trim      geom.Vec3 // the lean into that wind, as an acceleration
	perched   bool      // the motors were stopped on the perch, and it has not flown since
	stopping  bool      // they have been asked to, and still turn
	perchedAt geom.Vec3
	atRod     bool              // the claws are on it or just above, whoever has the vehicle
	atRodFrom geom.Vec3         // where the vehicle is when they touch it
	lookout   *approach.Descent // for a perch under a vehicle at rest
	seated    task.Streak       // the lookout has shown the claws on one
	walk      *walk
	command   device.LegCommand // for this tick
	commanded bool              // the legs were told to move on the last tick
	jogged    [2]gait.Leg       // where a jog is sending them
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
		p.mode = mode
	}
}

// Mode returns the claws' mode, as sensed or as last vouched for.
func (p *Payload) Mode() device.ClawMode { return p.mode }

// Perched reports whether the perch bears the vehicle.
func (p *Payload) Perched() bool { return p.perched }

// Sense implements [task.Payload].
func (p *Payload) Sense(t *task.Tick) {
	p.commanded, p.command = p.command.Move, device.LegCommand{}
	if p.vehicle.Claw.Actuator {
		p.mode = device.ClawsUnknown
		if legsFresh(t) {
			p.mode = t.Readings.Legs.Value.Claws
		}
	}
	if p.descent != nil {
		p.descent.Sense(t)
	}
	p.followPerch(t)
	p.followRod(t)
}

// Start implements [task.Payload].
func (p *Payload) Start(_ *task.Tick, phase mission.Phase) task.Task {
	sameStep := phase.Step == p.step
	p.step = phase.Step
	switch phase.Kind {
	case mission.ApproachPerch, mission.Perch:
		if p.descent == nil || !sameStep || phase.Kind == mission.ApproachPerch {
			p.descent = p.newDescent(phase.Site)
			p.descent.Spacing = phase.Spacing
		}
		return &perching{Payload: p, onlyArrive: phase.Kind == mission.ApproachPerch}
	case mission.SwitchClaws:
		p.Declare(phase.Claws)
		return &switching{Payload: p, wanted: phase.Claws}
	case mission.Walk:
		if p.walk == nil || !sameStep || p.walk.finished {
			p.walk = &walk{Payload: p, goal: phase.Distance, odometer: gait.NewOdometer(p.legs)}
		}
		p.walk.walker, p.walk.stopped, p.walk.stuck.Streak = gait.NewWalker(p.legs), "", task.Streak{}
		return p.walk
	}
	if !p.perched {
		p.descent = nil
	}
	return nil
}

func (p *Payload) newDescent(site mission.Site) *approach.Descent {
	return approach.NewDescent(site, p.sight, p.vehicle.Claw.PositionM.Vec(), p.vehicle.Control, p.planner)
}

// Secure implements [task.Payload].
func (p *Payload) Secure(t *task.Tick) bool {
	if p.walk != nil && p.walk.moving {
		p.walk.walker.Stop()
		p.walk.stride(t)
		return false
	}
	if p.stopping {
		p.stopMotors(t)
		return false
	}
	return p.perched || p.descent == nil || !p.descent.Low() || p.goAround(t)
}

// Abandon implements [task.Payload].
func (p *Payload) Abandon() {
	p.stopping = false
	if !p.perched {
		p.descent, p.load = nil, 0
	}
	if p.walk != nil {
		p.walk.moving, p.walk.finished = false, true
	}
}

// Shift implements [task.Payload].
func (p *Payload) Shift(jump geom.Vec3) {
	p.descent.Shift(jump)
	p.perchedAt, p.atRodFrom = p.perchedAt.Add(jump), p.atRodFrom.Add(jump)
}

// Command implements [task.Payload].
func (p *Payload) Command(t *task.Tick) {
	t.Commands.Legs = p.command
	if !p.vehicle.Claw.Actuator {
		t.Commands.Legs.Claws = p.mode
	}
}

// Show implements [task.Payload].
func (p *Payload) Show(t *task.Tick, snapshot *view.Snapshot) {
	legs := t.Readings.Legs
	left, right := legs.Value.Joints[0], legs.Value.Joints[1]
	shown := &view.Claw{
		Mode: p.mode.String(), OnPerch: p.perched, DiameterMm: p.vehicle.Perch.DiameterMm, SqueezeN: p.squeeze * p.load,
		TiltDeg: geom.Degrees(p.tilt(t)), TiltLimitDeg: geom.Degrees(p.tiltLimit()), SlipDeg: geom.Degrees(p.slip),
		HasLegs: p.vehicle.Legs.Fitted, Absent: !legs.Present, Stale: p.vehicle.Legs.Fitted && !legsFresh(t),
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
		snapshot.Target = p.descent.Show(t, view.TargetPerch)
	}
}
