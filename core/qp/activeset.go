package qp

import (
	"math"
	"slices"
)

// activeSet holds the constraints that are met with equality, and factors of
// their normals N. The basis vectors are the columns of a matrix J with
// JᵀHJ = I and JᵀN = [R; 0], so those after the first len(members) span the
// moves that disturb no member. Updates are orthogonal, which keeps nearly
// parallel constraints apart.
type activeSet struct {
	members     []int
	multipliers []float64
	contains    []bool      // by constraint
	basis       [][]float64 // columns of J
	triangle    [][]float64 // columns of R
}

func newActiveSet(variables, constraints int) activeSet {
	return activeSet{
		members:     make([]int, 0, variables),
		multipliers: make([]float64, 0, variables),
		contains:    make([]bool, constraints),
		basis:       square(variables),
		triangle:    square(variables),
	}
}

func (a *activeSet) reset(h *Hessian) {
	a.members = a.members[:0]
	a.multipliers = a.multipliers[:0]
	clear(a.contains)
	for i, row := range h.inverseFactor {
		copy(a.basis[i], row)
	}
}

// firstToLeave finds the member whose multiplier reaches zero first as that of
// a new constraint grows, and the growth at which it does: +Inf if none ever
// does. It leaves in rates how fast each multiplier falls.
func (a *activeSet) firstToLeave(rates, coordinates []float64) (position int, growth float64) {
	copy(rates, coordinates[:len(a.members)])
	growth = math.Inf(1)
	for j := len(a.members) - 1; j >= 0; j-- {
		column := a.triangle[j]
		rates[j] /= column[j]
		AddScaled(rates, column[:j], -rates[j])
		if rates[j] > minRate && a.multipliers[j] < growth*rates[j] {
			position, growth = j, a.multipliers[j]/rates[j]
		}
	}
	return position, growth
}

// add takes in a constraint, given its normal's coordinates in the basis and the
// move that their free part describes. One Householder reflection turns that
// part onto a single basis vector. Both slices are overwritten.
func (a *activeSet) add(constraint int, multiplier float64, coordinates, move []float64) {
	size := len(a.members)
	free := coordinates[size:]
	diagonal := -math.Copysign(math.Sqrt(Dot(free, free)), free[0])
	copy(a.triangle[size], coordinates[:size])
	a.triangle[size][size] = diagonal

	free[0] -= diagonal
	AddScaled(move, a.basis[size], -diagonal)
	scale := 1 / (diagonal * free[0])
	for j, part := range free {
		if part != 0 {
			AddScaled(a.basis[size+j], move, scale*part)
		}
	}
	a.members = append(a.members, constraint)
	a.multipliers = append(a.multipliers, multiplier)
	a.contains[constraint] = true
}

// remove drops a member and makes R triangular again by Givens rotations.
func (a *activeSet) remove(position int) {
	a.contains[a.members[position]] = false
	a.members = slices.Delete(a.members, position, position+1)
	a.multipliers = slices.Delete(a.multipliers, position, position+1)
	size := len(a.members)
	spare := a.triangle[position]
	copy(a.triangle[position:size], a.triangle[position+1:])
	a.triangle[size] = spare

	for j := position; j < size; j++ {
		top, below := a.triangle[j][j], a.triangle[j][j+1]
		length := math.Sqrt(top*top + below*below)
		cos, sin := top/length, below/length
		for _, column := range a.triangle[j:size] {
			column[j], column[j+1] = rotate(column[j], column[j+1], cos, sin)
		}
		first, second := a.basis[j], a.basis[j+1]
		for i := range first {
			first[i], second[i] = rotate(first[i], second[i], cos, sin)
		}
	}
}

func rotate(x, y, cos, sin float64) (float64, float64) {
	return cos*x + sin*y, cos*y - sin*x
}
