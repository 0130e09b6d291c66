package station

import (
	"testing"
	"time"
)

func TestEveryTickThatIsMissedIsCounted(t *testing.T) {
	for interval, want := range map[time.Duration]uint64{Period / 2: 0, 2*Period - 1: 0, 2 * Period: 1, 3*Period - 1: 1, 10 * Period: 9} {
		var timing timing
		timing.add(interval, 0)
		if timing.shown.Skipped != want {
			t.Errorf("a gap of %v skips %d ticks, want %d", interval, timing.shown.Skipped, want)
		}
	}
}

func TestALateTickShowsForFiveSeconds(t *testing.T) {
	var timing timing
	timing.add(Period+7*time.Millisecond, 3*time.Millisecond)
	for range 499 {
		timing.add(Period, time.Millisecond)
	}
	if shown := timing.shown; shown.LateWorstMs != 7 || shown.LateP99Ms != 0 || shown.WorkWorstMs != 3 || shown.WorkP99Ms != 1 {
		t.Errorf("after five seconds: %+v", shown)
	}
	for range 100 {
		timing.add(Period, time.Millisecond)
	}
	if shown := timing.shown; shown.LateWorstMs != 0 || shown.WorkWorstMs != 1 {
		t.Errorf("after six: %+v", shown)
	}
}
