// Package noise holds the simulator's random processes. Each draws from the
// generator that it is handed, so a seed fixes a run.
package noise

import (
	"math"
	"math/rand/v2"

	"falconer/core/geom"
)

// Spread returns a factor drawn uniformly from 1 ± fraction.
func Spread(rng *rand.Rand, fraction float64) float64 {
	return 1 + fraction*(2*rng.Float64()-1)
}

// White returns three independent normal draws with the given standard deviation.
func White(rng *rand.Rand, deviation float64) geom.Vec3 {
	return geom.V(rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()).Scale(deviation)
}

// GaussMarkov is a first-order random process on three independent axes.
type GaussMarkov struct {
	rng         *rand.Rand
	deviation   geom.Vec3
	correlation float64
	value       geom.Vec3

	// For the last length of step: the share of the value that outlasts it, and the deviation of what is new.
	dt, kept, renewed float64
}

// NewGaussMarkov returns a process with the given standard deviations and
// correlation time in seconds. It starts from its steady distribution.
func NewGaussMarkov(rng *rand.Rand, deviation geom.Vec3, correlation float64) *GaussMarkov {
	return &GaussMarkov{rng: rng, deviation: deviation, correlation: correlation, value: White(rng, 1).Mul(deviation), kept: 1}
}

// Step advances by dt seconds and returns the new value. The update is exact,
// so the statistics do not depend on dt.
func (g *GaussMarkov) Step(dt float64) geom.Vec3 {
	if dt != g.dt {
		g.dt, g.kept = dt, math.Exp(-dt/g.correlation)
		g.renewed = math.Sqrt(1 - g.kept*g.kept)
	}
	g.value = White(g.rng, g.renewed).Mul(g.deviation).AddScaled(g.value, g.kept)
	return g.value
}
