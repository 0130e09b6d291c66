package trials

import (
	"testing"

	"falconer/core/testkit"
)

// BenchmarkRun does the work of `falconer run tour` and `falconer run parcel --trials 20`, for a profiler.
func BenchmarkRun(b *testing.B) {
	for mission, count := range map[string]int{"tour": 1, "parcel": 20} {
		b.Run(mission, func(b *testing.B) {
			p, m := setup{mission: mission}.load(b)
			options := Options{Profile: p, Mission: m, Seed: 1, Trials: count, RunsDir: b.TempDir()}
			b.ReportAllocs()
			for b.Loop() {
				testkit.Check(b, Run(b.Context(), options, func(Result) {}))
			}
		})
	}
}
