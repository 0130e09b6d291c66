package mpc

import (
	"math"

	"falconer/core/qp"
)

// One slack, in radians, softens the jaw limits that a measured state may
// already break.
const (
	slackPrice       = 1e4
	slackSquarePrice = 1e3
	maxSlack         = 10
)

// jawBlock is the block of the jaw motor. Its variables are the inputs and then
// the slack. Its rows, a horizon of each, are the next angle's soft ceiling, soft
// floor and hard floor.
type jawBlock struct {
	block
	params      *Params
	angle, rate signal // the angle is relative to the phase's reference
	next        signal // the angle one step later, which every limit applies to
	start       Jaws
	tailSlope   float64 // cost per radian of the last next angle above tailOrigin
	tailOrigin  float64
}

// newJawBlock adds earlyWeight to the input's weight before the switching index.
func newJawBlock(p *Params, impulse []State, earlyWeight float64) (*jawBlock, error) {
	n := p.Horizon
	j := &jawBlock{
		params: p,
		angle:  newSignal(n, func(k int) float64 { return impulse[k].Jaws.Angle }),
		rate:   newSignal(n, func(k int) float64 { return impulse[k].Jaws.Rate }),
		next:   newSignal(n, func(k int) float64 { return p.nextAngle(impulse[k].Jaws) }),
	}
	withSlack := func(gain []float64, share float64) []float64 {
		row := make([]float64, n+1)
		copy(row, gain)
		row[n] = share
		return row
	}
	rows := make([][]float64, 3*n)
	for k, gain := range j.next.gain {
		rows[k], rows[n+k], rows[2*n+k] = withSlack(gain, -1), withSlack(gain, 1), gain
	}
	inputWeight := func(k, switchAt int) float64 {
		if k < switchAt {
			return p.Weights.JawInput + earlyWeight
		}
		return p.Weights.JawInput
	}
	var err error
	j.block, err = newBlock(n, n+1, []term{
		{j.angle, steady(p.Weights.JawAngle)},
		{j.rate, steady(p.Weights.JawRate)},
		{inputSignal(n), inputWeight},
		{signal{gain: [][]float64{withSlack(nil, 1)}}, steady(slackSquarePrice)},
	}, rows)
	return j, err
}

// load sets what a phase fixes, given the path with no input.
func (j *jawBlock) load(phase Phase, start Jaws, coasting []State) {
	p := j.params
	reference, lowest, highest := 0.0, -1.0, 1.0
	j.start, j.tailSlope, j.tailOrigin = start, 0, 0
	switch phase {
	case Carry:
		reference, lowest, highest = p.JawClose, 0, 0
	case Grasp:
		reference = p.JawClose
		j.tailSlope, j.tailOrigin = -p.tailSlope(), p.JawClose
	case Release:
		highest = 0
		j.tailSlope = p.tailSlope()
	}
	for k := range coasting {
		jaws := coasting[k].Jaws
		j.angle.free[k] = jaws.Angle - reference
		j.rate.free[k] = jaws.Rate
		j.next.free[k] = p.nextAngle(jaws)
		j.setLimits(k, lowest, highest)
	}
	j.setLimits(p.Horizon, 0, maxSlack)
	// Reversing the motor in the step that makes contact would drop the parcel.
	if phase == Grasp && start.Angle < p.JawClose && p.JawClose <= p.nextAngle(start) {
		j.setLimits(0, 1, 1)
	}
}

// closedAngle is the least next angle that counts as closed at index k.
func (j *jawBlock) closedAngle(k int) float64 {
	return j.params.JawClose + j.params.Guard + margin(k)
}

// earliestClosed returns an index before which the jaws cannot close to stay.
func (j *jawBlock) earliestClosed() int {
	for k := j.params.Horizon - 1; k >= 0; k-- {
		if j.next.free[k]+j.next.reach[k]+qp.Tolerance < j.closedAngle(k) {
			return k + 1
		}
	}
	return 0
}

// solveFree keeps the jaws within their travel and no more.
func (j *jawBlock) solveFree() plan { return j.solveRelease(0) }

// solveRelease holds the jaws shut before openAt.
func (j *jawBlock) solveRelease(openAt int) plan {
	p := j.params
	for k := range p.Horizon {
		floor := 0.0
		if k < openAt {
			floor = max(floor, min(j.start.Angle, p.JawClose))
		}
		j.limitAngle(k, floor, p.JawMax, math.Inf(-1))
	}
	return j.solve(openAt)
}

// solveGrasp makes the jaws wait before nearAt and keeps them clear of the
// parcel before closedAt and on it from then on.
func (j *jawBlock) solveGrasp(nearAt, closedAt int) plan {
	p := j.params
	for k := range p.Horizon {
		ceiling, hardFloor := p.JawClose-p.Guard, math.Inf(-1)
		if k >= closedAt {
			ceiling, hardFloor = p.JawMax, j.closedAngle(k)
		}
		if k < nearAt {
			ceiling = min(ceiling, p.JawPre)
		}
		j.limitAngle(k, 0, ceiling, hardFloor)
	}
	return j.solve(nearAt)
}

func (j *jawBlock) limitAngle(k int, softFloor, softCeiling, hardFloor float64) {
	n := j.params.Horizon
	lower, upper := j.next.rowLimits(k, softFloor, softCeiling)
	row := n + 1 + k
	j.setLimits(row, math.Inf(-1), upper)
	j.setLimits(row+n, lower, math.Inf(1))
	j.setLimits(row+2*n, hardFloor-j.next.free[k], math.Inf(1))
}

func (j *jawBlock) solve(switchAt int) plan {
	n := j.params.Horizon
	j.price(switchAt)
	j.problem.Gradient[n] = slackPrice
	qp.AddScaled(j.problem.Gradient, j.next.gain[n-1], j.tailSlope)
	j.constant += j.tailSlope * (j.next.free[n-1] - j.tailOrigin)
	return j.minimise()
}
