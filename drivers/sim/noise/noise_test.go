package noise_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"falconer/core/geom"
	"falconer/drivers/sim/noise"
)

func TestGaussMarkovHasItsDeviationAndCorrelationTimeAtAnyStep(t *testing.T) {
	const deviation, correlation, samples = 3.0, 0.2, 40_000
	for _, steps := range []int{1, 10} {
		process := noise.NewGaussMarkov(rand.New(rand.NewPCG(1, 2)), geom.V(deviation, 0, 1), correlation)
		var power, product float64
		var last, value geom.Vec3
		for range samples {
			for range steps {
				value = process.Step(correlation / float64(steps))
			}
			power += value.X * value.X / samples
			product += value.X * last.X / samples
			last = value
		}
		if math.Abs(math.Sqrt(power)-deviation) > 0.05 || math.Abs(product/power-1/math.E) > 0.02 || last.Y != 0 {
			t.Errorf("%d steps: deviation %.3f, correlation %.3f, silent axis %g", steps, math.Sqrt(power), product/power, last.Y)
		}
	}
}

func TestSpreadFillsItsRange(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	low, high := 1.0, 1.0
	for range 2000 {
		factor := noise.Spread(rng, 0.1)
		low, high = min(low, factor), max(high, factor)
	}
	if low < 0.9 || low > 0.902 || high > 1.1 || high < 1.098 {
		t.Errorf("drew from %.4f to %.4f, want 0.9 to 1.1", low, high)
	}
}
