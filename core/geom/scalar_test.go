package geom

import (
	"math"
	"testing"
	"time"
)

func TestAPercentileIsTheNearestRank(t *testing.T) {
	sorted := []int{15, 20, 35, 40, 50}
	for percent, want := range map[float64]int{5: 15, 20.1: 20, 30: 20, 40: 20, 50: 35, 100: 50} {
		if got := Percentile(sorted, percent); got != want {
			t.Errorf("percentile %g is %d, want %d", percent, got, want)
		}
	}
}

func TestOnlyNaNAndTheInfinitiesAreNotFinite(t *testing.T) {
	for x, want := range map[float64]bool{0: true, -math.MaxFloat64: true, math.NaN(): false, math.Inf(1): false, math.Inf(-1): false} {
		if Finite(x) != want {
			t.Errorf("Finite(%g) is not %t", x, want)
		}
	}
}

func TestSecondsAreRoundedAndNotCut(t *testing.T) {
	if got := Seconds(1.001); got != 1001*time.Millisecond {
		t.Errorf("got %v", got)
	}
}
