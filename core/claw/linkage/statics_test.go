package linkage

import (
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r2"
)

const unknowns = 40

// jointForce is an unknown force on a link: its x column, the y column after
// it, and a sign, as two links that share a joint feel opposite forces.
type jointForce struct {
	at     r2.Vec
	column int
	sign   float64
}

// freeBodies gathers the equilibrium equations of links and pins.
type freeBodies struct {
	a            *mat.Dense
	b            *mat.VecDense
	rows, column int
}

func (f *freeBodies) unknown(at r2.Vec) jointForce {
	f.column += 2
	return jointForce{at: at, column: f.column - 2, sign: 1}
}

func (f *freeBodies) pin(forces ...jointForce) {
	for _, force := range forces {
		f.a.Set(f.rows, force.column, force.sign)
		f.a.Set(f.rows+1, force.column+1, force.sign)
	}
	f.rows += 2
}

// link balances forces and moments about the first joint, where load presses down.
func (f *freeBodies) link(load float64, forces ...jointForce) {
	f.b.SetVec(f.rows+1, load)
	f.pin(forces...)
	for _, force := range forces {
		arm := r2.Sub(force.at, forces[0].at)
		f.a.Set(f.rows, force.column, -force.sign*arm.Y)
		f.a.Set(f.rows, force.column+1, force.sign*arm.X)
	}
	f.rows++
}

func (f *freeBodies) level(force jointForce) {
	f.a.Set(f.rows, force.column+1, 1)
	f.rows++
}

// fullSystem solves all ten links and four pins at once, assuming nothing
// about the direction of any link's force. It returns the forces on the pad.
func fullSystem(t *testing.T, s Shape) (onPad [5]r2.Vec) {
	t.Helper()
	f := freeBodies{a: mat.NewDense(unknowns, unknowns, nil), b: mat.NewVecDense(unknowns, nil)}
	gear, cross, pivot := f.unknown(s.Hoberman[0]), f.unknown(s.Hoberman[1]), f.unknown(s.Hoberman[2])
	arriving := f.unknown(s.Outer[0])
	f.link(paperWeight/2, gear, cross)
	f.link(0, jointForce{cross.at, cross.column, -1}, pivot, arriving)
	f.level(gear)
	f.level(pivot)

	var fromPad [5]jointForce
	for i, joint := range s.Outer {
		fromPad[i] = f.unknown(s.Hubs[i])
		ribEnd, linkStart, linkEnd := f.unknown(joint), f.unknown(joint), f.unknown(s.NextOuter(i))
		f.link(0, fromPad[i], ribEnd)
		f.link(0, linkStart, linkEnd)
		f.pin(arriving, ribEnd, linkStart)
		arriving = linkEnd
	}
	fromPad[4] = arriving
	if f.rows != unknowns || f.column != unknowns {
		t.Fatalf("%d equations in %d unknowns", f.rows, f.column)
	}

	var solution mat.VecDense
	if err := solution.SolveVec(f.a, f.b); err != nil {
		t.Fatal(err)
	}
	for i, force := range fromPad {
		onPad[i] = r2.Vec{X: -solution.AtVec(force.column), Y: -solution.AtVec(force.column + 1)}
	}
	return onPad
}

func TestDirectSolutionMatchesTheFullSystem(t *testing.T) {
	for diameter := 30.0; diameter <= 60; diameter += 2.5 {
		result := solve(t, onPerch(diameter))
		var carried float64
		for i, want := range fullSystem(t, result.Shape) {
			wantNear(t, "force error", r2.Norm(r2.Sub(result.PadForces[i], want)), 0, 1e-10)
			carried -= result.PadForces[i].Y
		}
		wantNear(t, "weight on one digit", carried, paperWeight/2, 1e-10)
	}
}
