package qp

import (
	"errors"
	"fmt"
	"math"
)

// ErrNotConvex reports a Hessian that is not positive definite.
var ErrNotConvex = errors.New("hessian is not positive definite")

// Hessian is a factorised positive definite matrix H. It never changes, so
// solvers may share it.
type Hessian struct {
	// inverseFactor holds the rows of L⁻¹, where H = L·Lᵀ. They are orthonormal
	// in the inner product that H defines.
	inverseFactor [][]float64
}

// Factorise prepares a symmetric matrix, of which it reads the lower triangle.
func Factorise(matrix [][]float64) (*Hessian, error) {
	n := len(matrix)
	inverse := square(n)
	factorRow := make([]float64, n)
	for i, row := range matrix {
		if len(row) != n {
			return nil, fmt.Errorf("hessian row %d has %d entries, want %d", i, len(row), n)
		}
		for j := range i {
			factorRow[j] = Dot(inverse[j][:j+1], row)
		}
		pivot := row[i] - Dot(factorRow[:i], factorRow)
		if math.IsNaN(pivot) || pivot <= minPivot*math.Abs(row[i]) {
			return nil, fmt.Errorf("%w: pivot %d is %g", ErrNotConvex, i, pivot)
		}
		scale := 1 / math.Sqrt(pivot)
		inverse[i][i] = scale
		for j := range i {
			AddScaled(inverse[i], inverse[j][:j+1], -scale*factorRow[j])
		}
	}
	return &Hessian{inverseFactor: inverse}, nil
}

// minimise writes the unconstrained optimum to x and returns its cost.
func (h *Hessian) minimise(x, gradient []float64) float64 {
	clear(x)
	cost := 0.0
	for i, row := range h.inverseFactor {
		slope := Dot(row[:i+1], gradient)
		AddScaled(x, row[:i+1], -slope)
		cost -= slope * slope / 2
	}
	return cost
}
