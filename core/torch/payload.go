// Package torch lights one torch from another with a three-joint arm.
package torch

import (
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/profile"
	"falconer/core/task"
	"falconer/core/torch/arm"
)

// Payload is the arm, the torch and the infrared camera.
type Payload struct {
	vehicle *profile.Profile
	burner  *Burner
	limb    *limb
	eye     *eye

	alarm     string // the burner's, on this tick
	step      int    // of the mission; after a skip, the visit may be to an earlier one's torch
	oldSignal bool   // the target's signal has been on since an earlier step, so it is another torch's
	visit     *visit
	lighting  *lighting
	coupling  geom.Vec3 // the arm's push on the airframe, as an acceleration
}

// What the operator is told of faults that several places find.
const (
	armSilent  = "the arm does not answer"
	valveLeaks = "the main gas valve does not close"
	valveStuck = "the torch still burns with the valve closed"
)

// New returns the torch payload of a vehicle.
func New(vehicle *profile.Profile) (*Payload, error) {
	eye, err := newEye(vehicle)
	return &Payload{vehicle: vehicle, burner: NewBurner(vehicle.Torch), limb: newLimb(vehicle.Arm), eye: eye}, err
}

// Burner returns the gas rules, for the station's latch.
func (p *Payload) Burner() *Burner { return p.burner }

// Near reports whether the vehicle is within the arm's reach of a target.
func (p *Payload) Near() bool { return p.visit != nil && p.visit.near }

// Sense implements [task.Payload].
func (p *Payload) Sense(t *task.Tick) {
	p.alarm = p.burner.Sense(t.Now, t.Dt, t.Readings.Torch)
	p.oldSignal = p.oldSignal && p.burner.Reading.TargetLit
	p.limb.sense(t.Now, t.Readings.Arm)
	// Blobs seen far from the site are another torch's, or snow.
	const nearM = 3.0
	if p.visit != nil && (!t.Flying || p.visit.mean.position.Sub(t.Vehicle().Position).Norm() < nearM) {
		p.look(t)
	}
}

func (p *Payload) look(t *task.Tick) {
	for _, frame := range t.Readings.Frames {
		if frame.Camera != device.TorchCamera || t.Now-frame.At > task.StaleAfter {
			continue
		}
		fix, found := p.eye.locate(t, frame)
		if !found {
			continue
		}
		if behind := p.vehicle.Torch.OwnMarkerM; behind > 0 && p.limb.working && p.limb.fresh && !p.vehicle.Control.Paper() {
			p.eye.calibrate(p.limb.model.AlongTorch(p.limb.anglesAfter(frame.At-t.Now), behind))
		}
		p.visit.guide.observe(t, p.eye.mount, fix, frame.At)
	}
}

// Start implements [task.Payload].
func (p *Payload) Start(_ *task.Tick, phase mission.Phase) task.Task {
	sameStep := phase.Step == p.step
	p.step, p.lighting = phase.Step, nil
	if !sameStep || phase.Kind == mission.ApproachTorch { // the last mission may have ended on the same step
		p.oldSignal = p.burner.Reading.TargetLit
	}
	switch phase.Kind {
	case mission.ApproachTorch:
		p.visit = newVisit(phase.Site, p.vehicle)
		return arrival{p}
	case mission.GetFire, mission.MakeFire:
		if p.visit == nil || !sameStep {
			p.visit = newVisit(phase.Site, p.vehicle)
		}
		p.visit.searching = task.Streak{} // the phase may have given up looking before
		p.lighting = &lighting{Payload: p, above: p.vehicle.Torch.GetFireAboveM}
		if phase.Kind == mission.MakeFire {
			p.lighting.making, p.lighting.above = true, p.vehicle.Torch.MakeFireAboveM
		}
		return p.lighting
	case mission.Stow:
		p.burner.Prove()
		return &stowing{Payload: p}
	}
	p.visit = nil
	return nil
}

// Secure implements [task.Payload]. The arm folds only once the flame is out,
// since the stow pose is nearer the rotors.
func (p *Payload) Secure(t *task.Tick) bool {
	p.burner.Close()
	p.lighting = nil
	free := p.visit == nil || p.visit.leave(t)
	switch {
	case !p.limb.fresh:
		return free
	case p.burner.Lit && p.burner.Fresh:
		if p.limb.working {
			p.limb.deploy()
		}
		return free && p.burner.Stuck()
	}
	return (p.limb.stowed() || p.limb.stow()) && free
}

// Abandon implements [task.Payload].
func (p *Payload) Abandon() {
	p.burner.Shut()
	p.visit, p.lighting = nil, nil
}

// Shift implements [task.Payload].
func (p *Payload) Shift(jump geom.Vec3) {
	if v := p.visit; v != nil {
		v.mean.position, v.retreat = v.mean.position.Add(jump), v.retreat.Add(jump)
		v.sum.position = v.sum.position.AddScaled(jump, v.sumS)
	}
}

// Command implements [task.Payload].
func (p *Payload) Command(t *task.Tick) {
	t.Commands.Torch = p.burner.Command(t.Dt)
	t.Commands.ArmRates = p.limb.rates
	if t.Readings.Arm.Present {
		t.Commands.Torch.Coupling = p.couple(t)
	}
}

// couple returns the arm's torque on the airframe, and notes its force. The force is that of the paper's
// model. So is the torque in its variant; Falconer's adds the joints' acceleration, which it has commanded.
func (p *Payload) couple(t *task.Tick) (torque geom.Vec3) {
	l, motion := p.limb, arm.Motion{Attitude: t.Vehicle().Attitude, Rate: t.Vehicle().Rate}
	exact := !p.vehicle.Control.Paper() && l.fresh
	if !exact || p.visit != nil { // only the hover at a target uses the force
		var force geom.Vec3
		force, torque = l.model.PaperInertia(l.reading.Angles, l.reading.Rates).Coupling(motion)
		p.coupling = force.Scale(1 / p.vehicle.Vehicle.MassKg)
	}
	if exact {
		_, torque = l.inertia().Coupling(motion)
	}
	return torque
}

// tracking reports whether the tip is pursuing the fire point.
func (p *Payload) tracking() bool {
	return p.lighting != nil && (p.lighting.stage == closingIn || p.lighting.stage == burning)
}

// Lighting returns the hover set-point while a lighting's clock runs.
func (p *Payload) Lighting() (hover geom.Vec3, underWay bool) {
	if p.lighting == nil || p.lighting.stage != burning {
		return geom.Vec3{}, false
	}
	return p.lighting.hover, true
}
