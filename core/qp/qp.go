// Package qp solves small, dense, strictly convex quadratic programs
//
//	minimise ½·xᵀHx + gᵀx  subject to  lower ≤ (x, A·x) ≤ upper
//
// by the dual active-set method of Goldfarb and Idnani. It starts from the
// unconstrained optimum and enforces one violated constraint at a time.
// [Factorise] and [NewSolver] allocate; [Solver.Solve] does not.
package qp

import (
	"fmt"
	"math"
)

// Tolerance is how far a solution may pass a limit, in that limit's own units.
const Tolerance = 1e-9

const (
	minPivot    = 1e-14 // of the diagonal entry; below it H counts as singular
	minFreePart = 1e-20 // of a normal's squared length; below it the active set spans the normal
	minRate     = 1e-13 // a multiplier that falls more slowly is taken as steady
	minRowNorm  = 1e-12 // lets a row of zeros be ranked like any other
)

// Outcome says how a solve ended.
type Outcome uint8

// The outcomes. The zero value is none of them.
const (
	Optimal        Outcome = iota + 1 // the result holds the minimum
	Infeasible                        // no point meets every limit
	IterationLimit                    // the solver stopped before it knew
)

// String names the outcome.
func (o Outcome) String() string {
	switch o {
	case Optimal:
		return "optimal"
	case Infeasible:
		return "infeasible"
	case IterationLimit:
		return "iteration limit"
	}
	return "unsolved"
}

// Problem is the part of a program that may change from solve to solve.
type Problem struct {
	Hessian  *Hessian
	Gradient []float64 // finite
	// Lower and Upper limit each variable and then each row of A. An absent
	// limit is an infinity, and equal limits make an equality.
	Lower, Upper []float64
}

// Result is the answer to a Problem. X and Cost are set only when it is Optimal.
type Result struct {
	Outcome Outcome
	X       []float64 // overwritten by the solver's next solve
	Cost    float64
}

// Solver solves programs that share the matrix A. It serves one goroutine.
type Solver struct {
	rows          [][]float64
	inverseNorms  []float64
	maxIterations int

	active     activeSet
	x          []float64
	cost       float64
	iterations int

	coordinates, move, rates []float64 // scratch for enforce
}

// NewSolver keeps the rows of A, each of which may leave off its trailing zeros.
// A solve may change the active set at most maxIterations times.
func NewSolver(variables int, rows [][]float64, maxIterations int) (*Solver, error) {
	if variables < 1 {
		return nil, fmt.Errorf("%d variables, want at least one", variables)
	}
	inverseNorms := make([]float64, len(rows))
	for i, row := range rows {
		if len(row) > variables {
			return nil, fmt.Errorf("row %d has %d entries for %d variables", i, len(row), variables)
		}
		norm := math.Sqrt(Dot(row, row))
		if math.IsNaN(norm) || math.IsInf(norm, 0) {
			return nil, fmt.Errorf("row %d is not finite", i)
		}
		inverseNorms[i] = 1 / max(norm, minRowNorm)
	}
	return &Solver{
		rows:          rows,
		inverseNorms:  inverseNorms,
		maxIterations: maxIterations,
		active:        newActiveSet(variables, variables+len(rows)),
		x:             make([]float64, variables),
		coordinates:   make([]float64, variables),
		move:          make([]float64, variables),
		rates:         make([]float64, variables),
	}, nil
}

// Solve minimises p. The result depends on no earlier solve. It panics if the
// sizes in p are not the solver's.
func (s *Solver) Solve(p Problem) Result {
	n, limits := len(s.x), len(s.x)+len(s.rows)
	if len(p.Hessian.inverseFactor) != n || len(p.Gradient) != n || len(p.Lower) != limits || len(p.Upper) != limits {
		panic("qp: problem and solver differ in size")
	}
	for i, lower := range p.Lower {
		if lower > p.Upper[i]+Tolerance {
			return Result{Outcome: Infeasible}
		}
	}
	s.cost = p.Hessian.minimise(s.x, p.Gradient)
	s.active.reset(p.Hessian)
	s.iterations = 0
	for {
		worst, found := s.worstViolation(p.Lower, p.Upper)
		if !found {
			return Result{Outcome: Optimal, X: s.x, Cost: s.cost}
		}
		if outcome := s.enforce(worst); outcome != Optimal {
			return Result{Outcome: outcome}
		}
	}
}

// violation is a constraint whose value must change by shortfall.
type violation struct {
	constraint int
	shortfall  float64
}

// worstViolation finds the limit that x is farthest beyond.
func (s *Solver) worstViolation(lower, upper []float64) (worst violation, found bool) {
	n := len(s.x)
	farthest := 0.0
	for i, active := range s.active.contains {
		if active || (lower[i] < -math.MaxFloat64 && upper[i] > math.MaxFloat64) {
			continue
		}
		var value, scale float64
		if i < n {
			value, scale = s.x[i], 1
		} else {
			value, scale = Dot(s.rows[i-n], s.x), s.inverseNorms[i-n]
		}
		var shortfall float64
		switch {
		case value < lower[i]-Tolerance:
			shortfall = lower[i] - value
		case value > upper[i]+Tolerance:
			shortfall = upper[i] - value
		}
		if distance := math.Abs(shortfall) * scale; distance > farthest {
			worst, farthest = violation{i, shortfall}, distance
		}
	}
	return worst, farthest > 0
}

// enforce raises the violated constraint's multiplier until the constraint is
// met, dropping each active one whose multiplier reaches zero on the way.
// Optimal means that x is again the optimum over the active set.
func (s *Solver) enforce(v violation) Outcome {
	gap, multiplier := math.Abs(v.shortfall), 0.0
	for s.iterations < s.maxIterations {
		s.iterations++
		curvature := s.project(v)
		leaving, growth := s.active.firstToLeave(s.rates, s.coordinates)
		met := curvature > 0 && gap <= growth*curvature
		if met {
			growth = gap / curvature
		}
		if math.IsInf(growth, 1) {
			return Infeasible
		}
		AddScaled(s.x, s.move, growth)
		AddScaled(s.active.multipliers, s.rates[:len(s.active.members)], -growth)
		s.cost += growth * curvature * (multiplier + growth/2)
		multiplier += growth
		gap -= growth * curvature
		if met {
			s.active.add(v.constraint, multiplier, s.coordinates, s.move)
			return Optimal
		}
		s.active.remove(leaving)
	}
	return IterationLimit
}

// project sets the coordinates of the violated constraint's inward normal and
// the move of x per unit of its multiplier. It returns how fast that move closes
// the gap, which is zero when the active constraints allow no move.
func (s *Solver) project(v violation) float64 {
	sign := math.Copysign(1, v.shortfall)
	row := v.constraint - len(s.x)
	for j, vector := range s.active.basis {
		if row < 0 {
			s.coordinates[j] = sign * vector[v.constraint]
		} else {
			s.coordinates[j] = sign * Dot(s.rows[row], vector)
		}
	}
	clear(s.move)
	size := len(s.active.members)
	fixed, free := s.coordinates[:size], s.coordinates[size:]
	curvature := Dot(free, free)
	if curvature <= minFreePart*Dot(fixed, fixed) {
		return 0
	}
	for j, part := range free {
		if part != 0 {
			AddScaled(s.move, s.active.basis[size+j], part)
		}
	}
	return curvature
}
