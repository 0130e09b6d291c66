package mpc

import (
	"math"

	"falconer/core/qp"
)

// window is an interval that an error must stay in, less the margin.
type window struct{ centre, radius float64 }

func (w window) at(k int) (low, high float64) {
	radius := w.radius - margin(k)
	return w.centre - radius, w.centre + radius
}

// motion is the block of one position axis or of yaw.
type motion struct {
	block
	horizon          int
	deviation, input signal
	box, near        window
	approach         float64 // ±1 on the approach axis of a grasp, otherwise 0
	passedWeight     float64
}

func newMotion(deviation signal, errorWeight weighting, inputWeight, box float64) (*motion, error) {
	horizon := len(deviation.free)
	input := inputSignal(horizon)
	terms := []term{{deviation, errorWeight}, {input, steady(inputWeight)}}
	b, err := newBlock(horizon, horizon, terms, deviation.gain)
	if err != nil {
		return nil, err
	}
	for k := range horizon {
		b.setLimits(k, -1, 1)
	}
	return &motion{
		block:     b,
		horizon:   horizon,
		deviation: deviation,
		input:     input,
		box:       window{radius: box},
		near:      window{radius: math.Inf(1)},
	}, nil
}

// newAxis builds the block of a position axis from the model's impulse response.
func newAxis(p Params, impulse []State, axis int) (*motion, error) {
	w := p.Weights
	offset := newSignal(p.Horizon, func(k int) float64 { return impulse[k].Offset.Array()[axis] })
	position := w.Position.Array()[axis]
	weight := func(k, closedAt int) float64 {
		weight := position
		if axis == 1 && k == p.Horizon-1 {
			weight = w.TerminalY
		}
		if k >= closedAt {
			weight += w.CloseError
		}
		return weight
	}
	// The state's last input is the previous step's input, so the two weights add.
	m, err := newMotion(offset, weight, w.Velocity+w.VelocityInput, p.Box)
	if err != nil {
		return nil, err
	}
	m.near.radius = p.MaxSpeed * p.LeadTime
	m.passedWeight = w.Passed
	return m, nil
}

func newYaw(p Params, impulse []State) (*motion, error) {
	yaw := newSignal(p.Horizon, func(k int) float64 { return impulse[k].YawError })
	return newMotion(yaw, steady(p.Weights.Yaw), p.Weights.YawInput, p.YawBox)
}

// earliest returns an index before which the error cannot enter w to stay.
func (m *motion) earliest(w window) int {
	for k := m.horizon - 1; k >= 0; k-- {
		low, high := w.at(k)
		free, reach := m.deviation.free[k], m.deviation.reach[k]+qp.Tolerance
		if free+reach < low || free-reach > high {
			return k + 1
		}
	}
	return 0
}

// errorAt evaluates the latest solution.
func (m *motion) errorAt(k int) float64 {
	return m.deviation.free[k] + qp.Dot(m.deviation.gain[k], m.x)
}

// settled returns the index from which the latest solution stays in w, given
// that it does so from index known.
func (m *motion) settled(w window, known int) int {
	for k := known - 1; k >= 0; k-- {
		low, high := w.at(k)
		if e := m.errorAt(k); e < low || e > high {
			return k + 1
		}
	}
	return 0
}

// solve keeps the error near from nearAt, in the box from boxAt, and short of
// the box's far side before passedAt.
func (m *motion) solve(nearAt, boxAt, passedAt int) plan {
	for k := range m.horizon {
		low, high := math.Inf(-1), math.Inf(1)
		if k >= nearAt {
			low, high = m.near.at(k)
		}
		boxLow, boxHigh := m.box.at(k)
		if k >= boxAt || (k < passedAt && m.approach < 0) {
			low = max(low, boxLow)
		}
		if k >= boxAt || (k < passedAt && m.approach > 0) {
			high = min(high, boxHigh)
		}
		lower, upper := m.deviation.rowLimits(k, low, high)
		m.setLimits(m.horizon+k, lower, upper)
	}
	return m.minimise()
}

// graspPlan is a plan with the index from which it happens to be near.
type graspPlan struct {
	plan
	nearFrom int
}

// solveGrasp finds the best time to count as past the parcel, which concerns no
// other block, and includes its charge in the cost.
func (m *motion) solveGrasp(nearAt, closedAt int) graspPlan {
	best := graspPlan{plan: noPlan}
	for passedAt := 0; passedAt <= closedAt; passedAt++ {
		candidate := m.solve(nearAt, closedAt, passedAt)
		if candidate.cost >= best.cost {
			break // passing later only adds constraints
		}
		passedAt = m.firstOvershoot(passedAt, closedAt)
		candidate.cost += m.passedWeight * float64(closedAt-passedAt)
		if candidate.cost < best.cost {
			best = graspPlan{candidate, m.settled(m.near, nearAt)}
		}
	}
	return best
}

// firstOvershoot returns the first index in [from, to) at which the latest
// solution is beyond the box along the approach, or else to.
func (m *motion) firstOvershoot(from, to int) int {
	if m.approach == 0 {
		return to
	}
	for k := from; k < to; k++ {
		if _, farSide := m.box.at(k); m.approach*m.errorAt(k) > farSide {
			return k
		}
	}
	return to
}
