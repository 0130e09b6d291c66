package trials

import (
	"testing"
	"time"

	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/core/view"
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

func TestSteadyFlightAllocatesNothing(t *testing.T) {
	s := newStory(t, setup{mission: "tour"})
	s.flyTo("carry")
	s.ask(view.Return)
	s.flyUntil("flying home")
	// The simulator is left out: the station is handed the same readings, as if new.
	readings, now := *s.readings, s.now
	readings.Frames, readings.Notices = nil, nil
	tick := func() {
		now += 10 * time.Millisecond
		a := &readings.Autopilot
		a.Motion.At, a.Attitude.At, a.Force.At = now, now, now
		readings.Gripper.At, readings.Torch.At, readings.Arm.At, readings.Legs.At = now, now, now, now
		s.station.Sense(now, &readings, station.LogState{})
		s.station.Act()
	}
	second := func() {
		for range 100 {
			tick()
		}
	}
	// Only the plot of the gripper's current grows, now and then.
	if allocations := testing.AllocsPerRun(5, second); allocations > 0 {
		t.Errorf("a second of ticks allocates %g times", allocations)
	}
	const onePerPayloadAndItself = 4
	if allocations := testing.AllocsPerRun(100, func() { tick(); s.snapshot() }); allocations > onePerPayloadAndItself {
		t.Errorf("a snapshot allocates %g times", allocations)
	}
	s.expect(s.status().Flying && !s.status().Holding, "the flight to have been steady")
}

func BenchmarkCheckpoint(b *testing.B) {
	s := newStory(b, setup{mission: "tour"})
	s.finish()
	var checkpoints station.Checkpoints
	for b.Loop() {
		s.station.Sense(s.now, s.readings, station.LogState{})
		s.now += time.Minute
		checkpoints.Take(s.station)
	}
}
