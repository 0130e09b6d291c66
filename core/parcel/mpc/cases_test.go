package mpc

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"falconer/core/geom"
)

// referenceCase is a problem with the answer that DAQP 0.8.3 gave for its MIQP.
type referenceCase struct {
	Horizon        int        `json:"horizon"`
	Lag            float64    `json:"lag_s"`
	Phase          string     `json:"phase"`
	Jaws           [4]float64 `json:"jaws"`
	Offset         [3]float64 `json:"offset"`
	Velocity       [3]float64 `json:"velocity"`
	LastInput      [3]float64 `json:"last_input"`
	YawError       float64    `json:"yaw_error"`
	TargetVelocity [3]float64 `json:"target_velocity"`
	Approach       string     `json:"approach"`
	Cost           float64    `json:"cost"`
	FirstInput     [5]float64 `json:"first_input"`
}

func readCases(t testing.TB) []referenceCase {
	t.Helper()
	data, err := os.ReadFile("testdata/mpc-cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var cases []referenceCase
	for line := range strings.Lines(string(data)) {
		var c referenceCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	if len(cases) != 180 {
		t.Fatalf("read %d cases, want 180", len(cases))
	}
	return cases
}

func (c referenceCase) params() Params {
	p := PaperParams()
	p.Horizon, p.Lag = c.Horizon, c.Lag
	return p
}

func (c referenceCase) problem() Problem {
	approach := Axis{Index: int(c.Approach[1] - 'x'), Sign: 1}
	if c.Approach[0] == '-' {
		approach.Sign = -1
	}
	return Problem{
		Phase: map[string]Phase{"A": Travel, "B": Grasp, "C": Release}[c.Phase],
		State: State{
			Jaws:      Jaws{c.Jaws[0], c.Jaws[1], c.Jaws[2], c.Jaws[3]},
			Offset:    geom.FromArray(c.Offset),
			Velocity:  geom.FromArray(c.Velocity),
			LastInput: geom.FromArray(c.LastInput),
			YawError:  c.YawError,
		},
		TargetVelocity: geom.FromArray(c.TargetVelocity),
		Approach:       approach,
	}
}

func mustNew(t testing.TB, p Params) *Solver {
	t.Helper()
	solver, err := New(p)
	if err != nil {
		t.Fatal(err)
	}
	return solver
}

func mustSolve(t testing.TB, solver *Solver, problem Problem) Solution {
	t.Helper()
	solution, err := solver.Solve(problem)
	if err != nil {
		t.Fatalf("%v\n%+v\n%+v", err, solver.params, problem)
	}
	return solution
}

func (u Input) parts() [5]float64 {
	return [5]float64{u.Jaw, u.Velocity.X, u.Velocity.Y, u.Velocity.Z, u.YawRate}
}

func sameCost(got, want float64) bool { return math.Abs(got-want) <= 1e-6*max(1, math.Abs(want)) }

func sameInput(got, want [5]float64) bool {
	for i := range got {
		if math.Abs(got[i]-want[i]) > 1e-5 {
			return false
		}
	}
	return true
}

func TestReferenceCases(t *testing.T) {
	for i, c := range readCases(t) {
		got := mustSolve(t, mustNew(t, c.params()), c.problem())
		if !sameCost(got.Cost, c.Cost) || !sameInput(got.Input.parts(), c.FirstInput) {
			t.Errorf("line %d: got %+v, want cost %v and input %v", i+1, got, c.Cost, c.FirstInput)
		}
	}
}

func ExampleSolver_Solve() {
	solver, err := New(PaperParams())
	if err != nil {
		panic(err)
	}
	// Full speed along y, 55 cm short of the parcel, with the jaws closing.
	state := State{
		Jaws:      Jaws{Angle: 0.7, Rate: 0.6, LastRate: 0.6, LastInput: 1},
		Offset:    geom.V(0, -0.55, 0),
		Velocity:  geom.V(0, 1.5, 0),
		LastInput: geom.V(0, 1, 0),
	}
	best, err := solver.Solve(Problem{Phase: Grasp, State: state, Approach: ApproachAxis(state.Offset.Scale(-1))})
	if err != nil {
		panic(err)
	}
	fmt.Printf("jaw input %.4f, contact at step %d, cost %.4f\n", best.Input.Jaw, best.ContactStep, best.Cost)
	// Output: jaw input 0.9447, contact at step 5, cost 176.8352
}
