package claw

import (
	"math"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/task"
)

// Unloading reports whether the perch bears part of the weight, and the motors are not yet being stopped.
func (p *Payload) Unloading() bool { return p.load > 0 && !p.perched }

// AtRod reports whether the claws are on the rod, or so near that a hover would drift into it.
func (p *Payload) AtRod() bool { return p.atRod }

// followPerch notices the motors stopping, and the vehicle being flown or carried off its perch.
func (p *Payload) followPerch(t *task.Tick) {
	const climbingMps, aboveM, carriedOffM = 0.25, 0.25, 1.0
	autopilot, vehicle := &t.Readings.Autopilot, t.Vehicle()
	p.stopping = p.stopping && autopilot.Status.Value.Armed
	// The height tells of a climb that was missed, as in a gap of the telemetry.
	risen := vehicle.Velocity.Z < -climbingMps || p.perchedAt.Z-vehicle.Position.Z > aboveM
	flownOff := autopilot.Status.Value.Armed && autopilot.Airborne.Value && risen
	if p.perched && !p.stopping && (flownOff || vehicle.Position.Sub(p.perchedAt).Norm() > carriedOffM) {
		p.perched, p.load = false, 0
		if !t.Flying { // hands or a pilot took it off, so the station has no rod to climb from
			p.descent = nil
		}
	}
}

// followRod goes by position once the descent is given up, as after a take-over.
func (p *Payload) followRod(t *task.Tick) {
	const clearM, asideM = 0.15, 1.0
	here := t.Vehicle().Position
	if p.perched {
		p.atRod, p.atRodFrom = true, p.perchedAt
		return
	}
	if p.descent != nil && p.descent.Low() {
		if alignment, seen := p.descent.Alignment(t); seen && alignment.Offset.Z < clearM {
			p.atRod, p.atRodFrom = true, here.Add(geom.Down(alignment.Offset.Z))
			return
		}
	}
	moved := here.Sub(p.atRodFrom)
	p.atRod = p.atRod && t.Readings.Autopilot.Status.Value.Armed && -moved.Z < clearM && moved.Norm() < asideM
}

// FindPerch watches a disarmed vehicle, and reports true when the camera shows
// that it sits on a perch that it was not flown to, as after a restart.
func (p *Payload) FindPerch(t *task.Tick) (found bool) {
	const withinM, steadyS = 0.03, 0.2 // the first for the paper's claw
	if p.perched {
		return false
	}
	if p.lookout == nil {
		p.lookout = p.newDescent(mission.Site{})
	}
	p.lookout.Sense(t)
	alignment, seen := p.lookout.Alignment(t)
	within := withinM * math.Sqrt(p.vehicle.Claw.Scale)
	onRod := seen && math.Abs(alignment.Offset.Z) < within && math.Abs(alignment.Offset.X) < 2*within
	if p.seated.Update(onRod, t.Dt) < steadyS {
		return false
	}
	p.perched, p.load, p.perchedAt = true, 1, t.Vehicle().Position
	p.wind, p.trim = geom.Vec3{}, geom.Vec3{} // those were another perch's
	p.descent, p.lookout, p.seated = p.lookout, nil, task.Streak{}
	p.descent.Lower()
	p.Declare(device.ClawsPerched)
	return true
}
