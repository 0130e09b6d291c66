package jawcal

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"falconer/cmd/internal/vehicle"
	"falconer/configs"
	"falconer/core/device"
	"falconer/core/profile"
	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/drivers/sim"
)

// workbench is a simulated gripper on simulated time.
type workbench struct {
	truth  profile.Gripper
	world  *sim.World
	now    time.Duration
	onTick func()
}

func newWorkbench(seed uint64, faults []string, sets ...string) *workbench {
	p := testkit.Must(configs.LoadProfile(configs.Options{Vehicle: "courier", Sets: sets}))
	world := testkit.Must(vehicle.NewWorld(p, seed, faults))
	parcel := testkit.Must(configs.LoadMission("parcel", ""))
	world.Stage(testkit.Must(vehicle.SimulatedPlan(p, parcel))) // faults count from here
	return &workbench{truth: p.Gripper, world: world, onTick: func() {}}
}

func (w *workbench) next() time.Duration {
	w.now += station.Period
	w.world.Advance(w.now)
	w.onTick()
	return w.now
}

// run starts from settings that know nothing of the gripper but its travel.
func (w *workbench) run(ctx context.Context) (Result, error) {
	return Run(ctx, profile.Gripper{MaxDeg: w.truth.MaxDeg}, w.world.Port(device.GripperBoard), w.next)
}

// trueRate times the cruising jaws with a plain stopwatch, since the simulator draws their rate.
func (w *workbench) trueRate(t *testing.T) float64 {
	m := newMotor(w.truth, w.world.Port(device.GripperBoard), w.next)
	testkit.Check(t, m.connect(t.Context()))
	cruise := testkit.Must(m.toStop(t.Context(), closing)).moving()[40:]
	from, to := cruise[:10], last(cruise, 10)
	countsPerS := (meanCount(to) - meanCount(from)) / (to[0].at - from[0].at).Seconds()
	return countsPerS * w.truth.MaxDeg / float64(w.truth.ClosedCount-w.truth.OpenCount)
}

func TestFindsTheSimulatorsConstants(t *testing.T) {
	grippers := [][]string{
		nil,
		{"gripper.open_count=900", "gripper.closed_count=310", "gripper.rate_deg_per_s=60"},
		{"gripper.open_count=80", "gripper.closed_count=700", "gripper.rate_deg_per_s=15"},
	}
	for seed := range uint64(6) {
		w := newWorkbench(seed+1, nil, grippers[seed%3]...)
		result, err := w.run(t.Context())
		if err != nil || !result.Simulated {
			t.Fatalf("seed %d: %+v, %v", seed+1, result, err)
		}
		got, rate := result.Gripper, w.trueRate(t)
		t.Logf("seed %d: %.1f°/s of %.1f, lags %.3f and %.3f s, surge %.2f s",
			seed+1, got.RateDegPS, rate, got.SlowLagS, got.FastLagS, got.SurgeS)
		for _, figure := range []struct {
			name              string
			got, want, within float64
		}{
			{"open count", float64(got.OpenCount), float64(w.truth.OpenCount), 1},
			{"closed count", float64(got.ClosedCount), float64(w.truth.ClosedCount), 1},
			{"rate", got.RateDegPS, rate, 0.02 * rate},
			{"sum of the lags", got.SlowLagS + got.FastLagS, 0.126, 0.01},
			{"slow lag", got.SlowLagS, 0.083, 0.02},
			{"fast lag", got.FastLagS, 0.043, 0.02},
			{"running current", result.RunningA, 0.15, 0.02},
			{"stall current", result.StallA, 1.5, 0.05},
			{"threshold", got.ThresholdA, 0.6, 0.03},
			{"surge", got.SurgeS, 0.15, 0.04},
		} {
			if math.Abs(figure.got-figure.want) > figure.within {
				t.Errorf("seed %d: the %s is %g, want %g ± %g", seed+1, figure.name, figure.got, figure.want, figure.within)
			}
		}
	}
}

func TestAFaultEndsTheExerciseWithItsCause(t *testing.T) {
	for fault, want := range map[string]string{
		"gripper-loss@0": "no gripper board",
		"gripper-loss@3": "lost the gripper board",
		"gripper-jam@0":  "the jaws are free",
		"gripper-jam@5":  "they jam",
		"gripper-jam@10": "stray",
	} {
		if _, err := newWorkbench(1, []string{fault}).run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %q, got %v", fault, want, err)
		}
	}
}

func TestAnInterruptStopsTheMotorBeforeTheWatchdogWould(t *testing.T) {
	w := newWorkbench(1, nil)
	ctx, interrupt := context.WithCancel(t.Context())
	const midStroke = 2 * time.Second
	w.onTick = func() {
		if w.now == midStroke {
			interrupt()
		}
	}
	if _, err := w.run(ctx); !errors.Is(err, context.Canceled) || w.now > midStroke+100*time.Millisecond {
		t.Fatalf("ended at %v with %v", w.now, err)
	}
	// A new driver's first reports come before it has commanded anything.
	m := newMotor(w.truth, w.world.Port(device.GripperBoard), w.next)
	if err := m.connect(t.Context()); err != nil || m.latest.current > 0.05 || m.latest.count < 220 {
		t.Errorf("afterwards the board shows %+v, %v; want no current, in mid-stroke", m.latest, err)
	}
}
