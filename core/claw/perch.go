package claw

import (
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/task"
)

// perching sets the claws on the rod, gives it the weight little by little,
// and stops the motors. The evidence for being perched is that the camera
// shows the claws on the rod and they stay there with the thrust taken away;
// the autopilot's "landed" flag plays no part.
type perching struct {
	*Payload
	onlyArrive bool

	stage    perchStage
	attempts int
	spentS   float64 // in this stage
	aligned  task.Streak
	windSum  geom.Vec3 // the wind's acceleration, integrated while descending
	windS    float64
	miss     string // why the last attempt failed
}

type perchStage uint8

const (
	liningUp   perchStage = iota
	descending            // to the pause above the rod, and waiting there
	touching              // covering the last stretch
	unloading
	resting
	goingAround
)

func (p *perching) enter(stage perchStage) { p.stage, p.spentS, p.aligned = stage, 0, task.Streak{} }

func (p *perching) Step(t *task.Tick) task.Progress {
	p.spentS += t.Dt
	if p.perched {
		p.stage = resting
	} else if p.mode != device.ClawsPerched {
		return task.Failed("the claws are %s, not in perch mode", p.mode)
	}
	switch p.stage {
	case liningUp:
		progress := p.descent.Arrive(t, "perch")
		if p.onlyArrive || !progress.Done {
			return progress
		}
		p.attempts++
		p.descent.Attempt = p.attempts
		p.enter(descending)
		return task.Doing("descending")
	case descending, touching:
		p.windSum, p.windS = p.windSum.AddScaled(t.Pilot.Wind(), t.Dt), p.windS+t.Dt
		if p.stage == descending && p.windy() && p.windS > judgeWindS {
			return task.Failed("too windy: the vehicle leans %.1f°, and claw.max_wind_lean_deg is %g",
				p.windLeanDeg(), p.vehicle.Claw.MaxWindLeanDeg)
		}
		return p.descend(t)
	case unloading:
		return p.unload(t)
	case resting:
		if p.stopping {
			p.stopMotors(t)
			return task.Doing("stopping the motors")
		}
		return task.Done()
	default:
		if !p.goAround(t) {
			return task.Doing("going around")
		}
		if p.attempts > p.vehicle.Control.Retries {
			return task.Failed("went around %d times; last: %s", p.attempts, p.miss)
		}
		p.enter(liningUp)
		return task.Doing("lining up again")
	}
}

// restShare is the part of the tilt limit by which the vehicle may be out of
// balance and still leave the perch upright.
const restShare = 0.45

func (p *perching) missed(t *task.Tick, why string) task.Progress {
	t.Say(device.Warning, "going around: "+why)
	p.miss = why
	p.enter(goingAround)
	p.goAround(t)
	return task.Doing("going around")
}
