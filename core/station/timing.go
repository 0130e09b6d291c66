package station

import (
	"slices"
	"time"

	"falconer/core/geom"
	"falconer/core/view"
)

// timing measures the loop over its last five seconds.
type timing struct {
	late, work [500]time.Duration // rings
	ticks      int64
	lastWork   time.Duration
	shown      view.Timing
}

// add takes a tick that began an interval after the last one and worked for a time.
func (t *timing) add(interval, work time.Duration) {
	const summaryEvery = 100 // ticks
	slot := t.ticks % int64(len(t.late))
	t.late[slot], t.work[slot], t.lastWork = max(0, interval-Period), work, work
	t.shown.Skipped += uint64(max(0, interval/Period-1))
	t.ticks++
	if t.ticks%summaryEvery == 0 {
		filled := min(t.ticks, int64(len(t.late)))
		late, work := t.late, t.work // copies, to be sorted
		t.shown.LateP99Ms, t.shown.LateWorstMs = tail(late[:filled])
		t.shown.WorkP99Ms, t.shown.WorkWorstMs = tail(work[:filled])
	}
}

// tail sorts the durations, and returns the 99th percentile and the largest in milliseconds.
func tail(durations []time.Duration) (p99, worst float64) {
	slices.Sort(durations)
	return 1000 * geom.Percentile(durations, 99).Seconds(), 1000 * durations[len(durations)-1].Seconds()
}
