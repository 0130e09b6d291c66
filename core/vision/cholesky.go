package vision

import "math"

// symmetric holds the lower triangle of a matrix of up to six rows. Unlike
// gonum's types it stays off the heap, which matters on every frame.
type symmetric [6][6]float64

// cholesky is a lower triangular factor with its diagonal inverted.
type cholesky struct {
	lower [6][6]float64
	size  int
}

// factor factorises the leading size rows, with the diagonal scaled by
// 1 + damping. It returns false unless they are clearly positive definite.
func (s *symmetric) factor(size int, damping float64) (cholesky, bool) {
	const leastPivot = 1e-13 // relative to the diagonal
	c := cholesky{size: size}
	for i := range size {
		pivot := s[i][i] * (1 + damping)
		for j := range i {
			sum := s[i][j]
			for k := range j {
				sum -= c.lower[i][k] * c.lower[j][k]
			}
			c.lower[i][j] = sum * c.lower[j][j]
			pivot -= c.lower[i][j] * c.lower[i][j]
		}
		if !(pivot > leastPivot*s[i][i]) {
			return cholesky{}, false
		}
		c.lower[i][i] = 1 / math.Sqrt(pivot)
	}
	return c, true
}

func (c *cholesky) solve(x [6]float64) [6]float64 {
	for i := range c.size {
		for j := range i {
			x[i] -= c.lower[i][j] * x[j]
		}
		x[i] *= c.lower[i][i]
	}
	for i := c.size - 1; i >= 0; i-- {
		for j := i + 1; j < c.size; j++ {
			x[i] -= c.lower[j][i] * x[j]
		}
		x[i] *= c.lower[i][i]
	}
	return x
}

// leastSquares gathers the rows of an overdetermined system with up to six unknowns.
type leastSquares struct {
	normal symmetric
	right  [6]float64
}

func (l *leastSquares) add(row [6]float64, value float64) {
	for i := range row {
		l.right[i] += row[i] * value
		for j := range i + 1 {
			l.normal[i][j] += row[i] * row[j]
		}
	}
}

func (l *leastSquares) solve(unknowns int) ([6]float64, bool) {
	factors, ok := l.normal.factor(unknowns, 0)
	return factors.solve(l.right), ok
}
