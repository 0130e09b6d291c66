package mpc

import (
	"math"

	"falconer/core/geom"
	"falconer/core/qp"
)

// iterationsPerLimit scales a block's iteration limit to its size.
const iterationsPerLimit = 20

// signal is a quantity over the horizon that is affine in a block's variables:
// at index k it is free[k] + gain[k]·x.
type signal struct {
	gain  [][]float64 // rows leave off their trailing zeros
	free  []float64
	reach []float64 // the most that inputs within ±1 can add
}

// newSignal builds a signal from its response to a unit first input.
func newSignal(horizon int, impulse func(k int) float64) signal {
	s := signal{
		gain:  make([][]float64, horizon),
		free:  make([]float64, horizon),
		reach: make([]float64, horizon),
	}
	for k := range horizon {
		s.gain[k] = make([]float64, k+1)
		for j := range s.gain[k] {
			s.gain[k][j] = impulse(k - j)
			s.reach[k] += math.Abs(s.gain[k][j])
		}
	}
	return s
}

// rowLimits turns limits on the signal at index k into limits on its row. It
// drops those that no input can break, which spares the solver checking them.
func (s *signal) rowLimits(k int, low, high float64) (lower, upper float64) {
	lower, upper = low-s.free[k], high-s.free[k]
	if lower < -s.reach[k] {
		lower = math.Inf(-1)
	}
	if upper > s.reach[k] {
		upper = math.Inf(1)
	}
	return lower, upper
}

// inputSignal is the input itself.
func inputSignal(horizon int) signal {
	return newSignal(horizon, func(k int) float64 {
		if k == 0 {
			return 1
		}
		return 0
	})
}

// weighting gives a weight at index k when the block's binary turns on at switchAt.
type weighting func(k, switchAt int) float64

func steady(weight float64) weighting {
	return func(int, int) float64 { return weight }
}

// term is the weighted sum of a signal's squares.
type term struct {
	signal signal
	weight weighting
}

// plan is a solution of one block. An infeasible one has infinite cost, so that
// it loses every comparison.
type plan struct {
	cost, firstInput float64
}

var noPlan = plan{cost: math.Inf(1)}

func (p plan) feasible() bool { return !math.IsInf(p.cost, 1) }

// block is the QP of one input once the binaries are fixed.
type block struct {
	terms    []term
	hessians []*qp.Hessian // by switching index
	solver   *qp.Solver
	problem  qp.Problem
	constant float64   // the cost when every variable is zero
	x        []float64 // the latest feasible solution
	stalled  bool      // a solve has hit the iteration limit
}

// newBlock factorises the cost for every switching index from 0 to horizon.
func newBlock(horizon, variables int, terms []term, rows [][]float64) (block, error) {
	limits := variables + len(rows)
	solver, err := qp.NewSolver(variables, rows, iterationsPerLimit*limits)
	if err != nil {
		return block{}, err
	}
	hessians := make([]*qp.Hessian, horizon+1)
	for switchAt := range hessians {
		if hessians[switchAt], err = qp.Factorise(hessianOf(terms, variables, switchAt)); err != nil {
			return block{}, err
		}
	}
	return block{
		terms:    terms,
		hessians: hessians,
		solver:   solver,
		problem: qp.Problem{
			Gradient: make([]float64, variables),
			Lower:    make([]float64, limits),
			Upper:    make([]float64, limits),
		},
	}, nil
}

func hessianOf(terms []term, variables, switchAt int) [][]float64 {
	matrix := make([][]float64, variables)
	for i := range matrix {
		matrix[i] = make([]float64, variables)
	}
	for _, t := range terms {
		for k, row := range t.signal.gain {
			weight := t.weight(k, switchAt)
			for i, gain := range row {
				qp.AddScaled(matrix[i], row, 2*weight*gain)
			}
		}
	}
	return matrix
}

// price sets the cost from the terms' present free responses.
func (b *block) price(switchAt int) {
	b.problem.Hessian = b.hessians[switchAt]
	clear(b.problem.Gradient)
	b.constant = 0
	for _, t := range b.terms {
		for k, free := range t.signal.free {
			if free != 0 {
				weight := t.weight(k, switchAt)
				b.constant += weight * free * free
				qp.AddScaled(b.problem.Gradient, t.signal.gain[k], 2*weight*free)
			}
		}
	}
}

func (b *block) setLimits(index int, lower, upper float64) {
	b.problem.Lower[index], b.problem.Upper[index] = lower, upper
}

func (b *block) minimise() plan {
	result := b.solver.Solve(b.problem)
	if result.Outcome != qp.Optimal {
		b.stalled = b.stalled || result.Outcome == qp.IterationLimit
		return noPlan
	}
	b.x = result.X
	// The solver may leave an input beyond its limit by a rounding error.
	first := geom.Clamp(b.x[0], b.problem.Lower[0], b.problem.Upper[0])
	return plan{cost: b.constant + result.Cost, firstInput: first}
}
