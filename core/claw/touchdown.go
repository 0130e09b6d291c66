package claw

import (
	"math"

	"falconer/core/approach"
	"falconer/core/geom"
	"falconer/core/parcel/mpc"
	"falconer/core/task"
)

// judgeWindS is how long the wind is averaged before perching is given up for it.
const judgeWindS = 20

// windLeanDeg is the mean lean that the wind has called for. Gusts grow with
// it, and past some size one of them puts the claws beside the rod.
func (p *perching) windLeanDeg() float64 {
	return geom.Degrees(math.Atan(p.windSum.Norm() / p.windS / geom.Gravity))
}

// windy asks for a margin until the wind has been watched for long enough to tell a lull.
func (p *perching) windy() bool {
	const firstMargin = 0.35
	return p.windLeanDeg() > p.vehicle.Claw.MaxWindLeanDeg*(1-firstMargin*max(0, 1-p.windS/judgeWindS))
}

// window is how far across the rod, in metres, the claws should come down.
func (p *perching) window() float64 { return min(0.02*p.vehicle.Claw.Scale, 0.04) }

// The shares of the window within which the claws must be.
const (
	commitShare = 0.4 // to begin the last stretch
	sagShare    = 0.7 // to go on waiting, if they have sunk halfway to the rod
	touchShare  = 1.3 // as they meet it
	seatedShare = 2   // while it takes the weight
)

// lastStretch returns from how high, in metres, and how fast, in m/s, the claws
// come down. The paper's vehicle must outrun the gusts. A large one can afford
// to wait where an autopilot's hold would keep it clear of the rod, and to sink
// slowly enough to turn back.
func (p *perching) lastStretch() (above, sinkMps float64) {
	return 0.036 + 0.104*p.largeness(), 0.45 - 0.2*p.largeness()
}

// largeness is 0 for the paper's claws, and 1 from seven times their size.
func (p *perching) largeness() float64 { return geom.Clamp((p.vehicle.Claw.Scale-1)/6, 0, 1) }

// easeTo brings a large vehicle from the stand-off down to a height so gently
// that an autopilot, flying its last setpoint on a dead link, stops short of the rod.
func (p *perching) easeTo(above float64) float64 {
	const lagS = 1.3
	if p.stage != descending || p.largeness() == 0 {
		return above
	}
	lags := p.spentS / (lagS * p.largeness())
	return above + (p.vehicle.Control.StandOffM-above)*(1+lags)*math.Exp(-lags)
}

// descend waits just above the rod for a calm moment, and then covers the rest
// too quickly for a gust to matter.
func (p *perching) descend(t *task.Tick) task.Progress {
	const (
		touchWithin, alongWithin  = 0.01, 0.05 // metres above the rod, and along it
		askewDeg                  = 5
		sinkS, steadyS, patienceS = 0.3, 0.05, 30
	)
	pauseAbove, sinkMps := p.lastStretch()
	alignment, _ := p.descent.Alignment(t)
	offset := alignment.Offset
	across := max(math.Abs(offset.X), math.Abs(offset.X+sinkS*alignment.Velocity.X))
	atTouch := math.Abs(offset.X + offset.Z/sinkMps*alignment.Velocity.X)
	square := math.Abs(offset.Y) < alongWithin && math.Abs(alignment.Yaw) < geom.Radians(askewDeg) && p.descent.Fresh(t)
	p.wind, p.trim = t.Pilot.Wind(), t.Pilot.Trim()

	request := approach.Request{Phase: mpc.Travel, Above: p.easeTo(pauseAbove)}
	switch {
	case p.stage == touching && offset.Z > touchWithin && p.struck(t):
		return p.missed(t, "a gust has struck")
	case p.stage == touching && offset.Z > touchWithin && atTouch > touchShare*p.window():
		return p.missed(t, "drifting off the perch")
	case p.stage == descending && offset.Z < pauseAbove/2 && across > sagShare*p.window():
		return p.missed(t, "sinking beside the perch")
	case offset.Z < touchWithin && math.Abs(offset.X) < touchShare*p.window() && square:
		p.enter(unloading)
		return p.unload(t)
	case offset.Z < touchWithin:
		return p.missed(t, "blown off the perch")
	case p.spentS > patienceS:
		return p.missed(t, "never steady enough to touch down")
	case p.stage == touching:
		request.Sink = sinkMps
	case p.windy():
		request.Above, p.spentS = p.vehicle.Control.StandOffM/2, 0
	default:
		poised := square && offset.Z < 1.1*pauseAbove && across < commitShare*p.window()
		if p.aligned.Update(poised && p.balanced(t) && calm(t, alignment), t.Dt) > steadyS {
			p.enter(touching)
		}
	}
	if err := p.descent.Follow(t, request); err != nil {
		return p.missed(t, err.Error())
	}
	return task.Doing("descending")
}

// balanced reports whether the vehicle would rest well inside its limits if it touched now.
func (p *perching) balanced(t *task.Tick) bool {
	return math.Abs(p.tilt(t)) < p.tiltLimit() && math.Abs(p.imbalance(t)) < restShare*p.tiltLimit()/2
}

// struck reports a gust that would carry the claws past the rod before they reach it.
func (p *perching) struck(t *task.Tick) bool {
	const gustMps2 = 1.5
	return t.Vehicle().Drag.Sub(p.wind).Level().Norm() > gustMps2
}

// calm reports whether nothing is about to move the claws across the rod.
func calm(t *task.Tick, alignment approach.Alignment) bool {
	const speed, acceleration, pitchRate = 0.03, 0.2, 0.06 // m/s, m/s², rad/s
	push := headingFrame(t).Unapply(t.Pilot.Imbalance())
	return math.Abs(alignment.Velocity.X) < speed && math.Abs(push.X) < acceleration && math.Abs(t.Vehicle().Rate.Y) < pitchRate
}
