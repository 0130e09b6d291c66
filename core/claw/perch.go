package claw

import (
	"fmt"
	"math"

	"falconer/core/approach"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/parcel/mpc"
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
	trim     geom.Vec3
	miss     string
}

type perchStage uint8

const (
	liningUp perchStage = iota
	descending
	touching
	unloading
	stopping
	goingAround
)

func (p *perching) enter(stage perchStage) { p.stage, p.spentS, p.aligned = stage, 0, task.Streak{} }

func (p *perching) Step(t *task.Tick) task.Progress {
	p.spentS += t.Dt
	if p.perched {
		p.stage = stopping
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
		return p.descend(t)
	case unloading:
		return p.unload(t)
	case stopping:
		if t.Readings.Autopilot.Status.Value.Armed {
			p.press(t)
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

// window is how far across the rod, in metres, the claws may come down.
func (p *perching) window() float64 { return min(0.02*p.vehicle.Claw.Scale, 0.04) }

func (p *perching) descend(t *task.Tick) task.Progress {
	const (
		pauseAbove, pressBelow = 0.05, 0.15 // metres; aiming below the rod makes the touch firm
		touchWithin            = 0.012
		patienceS              = 30
	)
	alignment, _ := p.descent.Alignment(t)
	offset := alignment.Offset
	across := max(math.Abs(offset.X), math.Abs(offset.X+0.4*alignment.Velocity.X))
	square := math.Abs(offset.Y) < 0.05 && math.Abs(alignment.Yaw) < geom.Radians(5) && p.descent.Fresh(t)

	request := approach.Request{Phase: mpc.Travel, Above: pauseAbove}
	switch {
	case offset.Z < touchWithin && math.Abs(offset.X) < p.window() && square:
		p.trim = t.Pilot.Trim()
		p.enter(unloading)
		return p.unload(t)
	case offset.Z < touchWithin:
		return p.missed(t, "blown off the perch")
	case p.stage == descending && p.spentS > patienceS:
		return p.missed(t, "never steady enough to touch down")
	case p.stage == descending:
		steady := square && offset.Z < 2*pauseAbove && across < p.window()/2 && math.Abs(p.tilt(t)) < p.tiltLimit()
		if p.aligned.Update(steady, t.Dt) > 0.1 {
			p.enter(touching)
		}
	case offset.Z > pauseAbove/2 && (!square || across > p.window()): // any lower, and it would touch before it could turn back
		p.enter(descending)
	default:
		request.Above = -pressBelow
	}
	if err := p.descent.Follow(t, request); err != nil {
		return p.missed(t, err.Error())
	}
	return task.Doing("descending")
}

func (p *perching) unload(t *task.Tick) task.Progress {
	const (
		rampS, proveS = 1.5, 0.6
		sinkLimit     = 0.02 // metres below the rod's top, for the paper's claw
	)
	alignment, seen := p.descent.Alignment(t)
	tilt := math.Abs(p.tilt(t))
	switch {
	case !seen:
		return p.missed(t, approach.ErrLost.Error())
	case tilt > p.tiltLimit():
		return p.missed(t, fmt.Sprintf("a tilt of %.1f° used up the margin", geom.Degrees(tilt)))
	case math.Abs(alignment.Offset.Z) > sinkLimit*math.Sqrt(p.vehicle.Claw.Scale) || math.Abs(alignment.Offset.X) > 2*p.window():
		return p.missed(t, "the claws are not on the perch")
	}
	p.load = min(1, 0.1+0.9*p.spentS/rampS)
	p.press(t)
	if p.spentS > rampS+proveS && p.descent.Fresh(t) {
		p.perched = true
		t.Commands.Flight.Order = device.OrderKill
		t.Say(device.Info, fmt.Sprintf("perched at a tilt of %.1f°; stopping the motors", geom.Degrees(tilt)))
	}
	return task.Doing("unloading the thrust")
}

// press takes the thrust away in step with the load, and the lean into the wind with it.
func (p *perching) press(t *task.Tick) {
	const mostUnloaded = 0.7 // the rest of the thrust keeps the attitude loop in command
	t.Pilot.Steer(device.Setpoint{
		Steering:     device.SteerAcceleration,
		Acceleration: p.trim.Scale(1 - p.load).Add(geom.Down(mostUnloaded * p.load * geom.Gravity)),
	})
}

func (p *perching) missed(t *task.Tick, why string) task.Progress {
	t.Say(device.Warning, "going around: "+why)
	p.miss = why
	p.enter(goingAround)
	return task.Doing("going around")
}
