package qp

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var inf = math.Inf(1)

// planted is a program built backwards from its optimality conditions.
type planted struct {
	rows    [][]float64
	problem Problem
	x       []float64
	cost    float64
}

func randomVector(random *rand.Rand, n int) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = random.NormFloat64()
	}
	return v
}

// randomHessian has eigenvalues spread from 1 to condition.
func randomHessian(random *rand.Rand, n int, condition float64) [][]float64 {
	matrix := square(n)
	var axes [][]float64
	for k := range n {
		axis := randomVector(random, n)
		for _, earlier := range axes {
			AddScaled(axis, earlier, -Dot(axis, earlier)/Dot(earlier, earlier))
		}
		axes = append(axes, axis)
		eigenvalue := math.Pow(condition, float64(k)/float64(max(n-1, 1)))
		for i := range n {
			AddScaled(matrix[i], axis, eigenvalue*axis[i]/Dot(axis, axis))
		}
	}
	return matrix
}

// plant makes about the given share of the constraints tight at the optimum.
// Some of those are repeated rows or equalities, or have a zero multiplier.
func plant(t testing.TB, random *rand.Rand, n, m int, condition, tight float64) planted {
	t.Helper()
	matrix := randomHessian(random, n, condition)
	hessian, err := Factorise(matrix)
	if err != nil {
		t.Fatal(err)
	}
	normals := square(n)
	for i := range n {
		normals[i][i] = 1
	}
	for range m {
		row := randomVector(random, 1+random.IntN(n))
		if random.IntN(10) == 0 {
			row = normals[random.IntN(len(normals))]
		}
		normals = append(normals, row)
	}
	x, gradient := randomVector(random, n), make([]float64, n)
	lower, upper := make([]float64, n+m), make([]float64, n+m)
	for i, normal := range normals {
		value := Dot(normal, x)
		lower[i], upper[i] = value-0.01-random.Float64(), value+0.01+random.Float64()
		if random.Float64() > tight {
			continue
		}
		multiplier := 10 * random.Float64()
		switch random.IntN(5) {
		case 0:
			lower[i], upper[i] = value, value
		case 1:
			lower[i], multiplier = value, 0
		case 2:
			lower[i], upper[i] = value, inf
		default:
			upper[i], multiplier = value, -multiplier
		}
		AddScaled(gradient, normal, multiplier)
	}
	cost := 0.0
	for i, row := range matrix {
		gradient[i] -= Dot(row, x)
		cost += x[i] * (Dot(row, x)/2 + gradient[i])
	}
	return planted{normals[n:], Problem{hessian, gradient, lower, upper}, x, cost}
}

func (p planted) solver(t testing.TB, maxIterations int) *Solver {
	t.Helper()
	solver, err := NewSolver(len(p.x), p.rows, maxIterations)
	if err != nil {
		t.Fatal(err)
	}
	return solver
}

// excess is the most by which x passes a limit.
func (p planted) excess(x []float64) float64 {
	values := slices.Clone(x)
	for _, row := range p.rows {
		values = append(values, Dot(row, x))
	}
	excess := 0.0
	for i, value := range values {
		excess = max(excess, p.problem.Lower[i]-value, value-p.problem.Upper[i])
	}
	return excess
}

func TestFindsPlantedOptima(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 3000 {
		condition := math.Pow(10, 6*random.Float64())
		p := plant(t, random, 1+random.IntN(25), random.IntN(50), condition, 0.6*random.Float64())
		got := p.solver(t, 1000).Solve(p.problem)
		if got.Outcome != Optimal {
			t.Fatalf("trial %d: %v", trial, got.Outcome)
		}
		if math.Abs(got.Cost-p.cost) > 1e-8*(1+math.Abs(p.cost)) {
			t.Errorf("trial %d: cost %v, want %v", trial, got.Cost, p.cost)
		}
		if excess := p.excess(got.X); excess > Tolerance {
			t.Errorf("trial %d: a limit is passed by %g", trial, excess)
		}
		// Nearly dependent tight rows magnify the tolerance on the limits.
		for i, want := range p.x {
			if math.Abs(got.X[i]-want) > 1e-5 {
				t.Fatalf("trial %d: x = %v, want %v", trial, got.X, p.x)
			}
		}
	}
}

func TestFindsPlantedContradictions(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for trial := range 1000 {
		n := 1 + random.IntN(20)
		p := plant(t, random, n, 3+random.IntN(20), 1e3, 0.2)
		// Three rows have floors, so their sum cannot stay below the floors' sum.
		sum, floor := make([]float64, n), 0.0
		for i, row := range p.rows[:3] {
			AddScaled(sum, row, 1)
			floor += p.problem.Lower[n+i]
		}
		p.rows = append(p.rows, sum)
		p.problem.Lower = append(p.problem.Lower, -inf)
		p.problem.Upper = append(p.problem.Upper, floor-1e-4)
		if got := p.solver(t, 1000).Solve(p.problem); got.Outcome != Infeasible || got.X != nil {
			t.Fatalf("trial %d: %+v", trial, got)
		}
	}
}

func TestDegenerateLimits(t *testing.T) {
	hessian, err := Factorise([][]float64{{2}})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		lower, upper []float64
		want         Outcome
	}{
		"no limits":        {[]float64{-inf, -inf}, []float64{inf, inf}, Optimal},
		"crossed limits":   {[]float64{1, -inf}, []float64{0, inf}, Infeasible},
		"zero row allowed": {[]float64{1, 0}, []float64{2, 0}, Optimal},
		"zero row refused": {[]float64{1, 0.1}, []float64{2, 1}, Infeasible},
	} {
		p := planted{rows: [][]float64{{0}}, x: []float64{0}}
		if got := p.solver(t, 10).Solve(Problem{hessian, []float64{1}, c.lower, c.upper}); got.Outcome != c.want {
			t.Errorf("%s: %v, want %v", name, got.Outcome, c.want)
		}
	}
}

func TestStopsAtIterationLimit(t *testing.T) {
	p := plant(t, rand.New(rand.NewPCG(3, 3)), 20, 20, 100, 0.4)
	if got := p.solver(t, 2).Solve(p.problem); got.Outcome != IterationLimit || got.X != nil {
		t.Errorf("got %+v", got)
	}
}

func TestSolveRepeatsWithoutAllocating(t *testing.T) {
	p := plant(t, rand.New(rand.NewPCG(4, 4)), 20, 40, 100, 0.3)
	solver := p.solver(t, 1000)
	first := slices.Clone(solver.Solve(p.problem).X)
	allocations := testing.AllocsPerRun(10, func() {
		if !slices.Equal(solver.Solve(p.problem).X, first) {
			t.Error("the answer changed")
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestRefusesBadMatrices(t *testing.T) {
	for name, matrix := range map[string][][]float64{
		"indefinite": {{1, 2}, {2, 1}},
		"singular":   {{1, 1}, {1, 1}},
		"NaN":        {{math.NaN()}},
		"infinite":   {{inf}},
	} {
		if _, err := Factorise(matrix); !errors.Is(err, ErrNotConvex) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := Factorise([][]float64{{1, 0}}); err == nil {
		t.Error("accepted a matrix that is not square")
	}
	for _, row := range [][]float64{{1, 2, 3}, {inf}} {
		if _, err := NewSolver(2, [][]float64{row}, 10); err == nil {
			t.Errorf("accepted the row %v", row)
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	p := plant(b, rand.New(rand.NewPCG(5, 5)), 20, 20, 100, 0.3)
	solver := p.solver(b, 1000)
	for b.Loop() {
		solver.Solve(p.problem)
	}
}
