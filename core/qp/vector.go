package qp

// Dot returns the inner product of a with as many entries of b.
func Dot(a, b []float64) float64 {
	b = b[:len(a)]
	sum := 0.0
	for i, value := range a {
		sum += value * b[i]
	}
	return sum
}

// AddScaled adds k·a to the first len(a) entries of sum.
func AddScaled(sum, a []float64, k float64) {
	sum = sum[:len(a)]
	for i, value := range a {
		sum[i] += k * value
	}
}

// square returns an n×n matrix of zeros in one block of memory.
func square(n int) [][]float64 {
	entries := make([]float64, n*n)
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = entries[i*n : (i+1)*n]
	}
	return rows
}
