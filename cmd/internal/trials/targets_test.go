package trials

import (
	"math"
	"slices"
	"testing"

	"falconer/core/testkit"
)

// batch is trials of one built-in mission. These are small samples of what
// docs/results.md measures, enough to catch a controller that has got worse.
type batch []Result

func flyBatch(t *testing.T, name string, count int, sets ...string) batch {
	t.Helper()
	return flySeeds(t, name, 1, count, sets...)
}

func flySeeds(t *testing.T, name string, first uint64, count int, sets ...string) batch {
	t.Helper()
	p, m := setup{mission: name, sets: sets}.load(t)
	var results batch
	options := Options{Profile: p, Mission: m, Seed: first, Trials: count}
	testkit.Check(t, Run(t.Context(), options, func(r Result) { results = append(results, r) }))
	for _, r := range results {
		if !r.Safe {
			t.Errorf("%s, seed %d, was unsafe: %s", name, r.Seed, r.Reason)
		}
	}
	return results
}

func (b batch) successRate() float64 {
	successes := 0
	for _, r := range b {
		if r.Success {
			successes++
		}
	}
	return float64(successes) / float64(len(b))
}

func (b batch) values(metric string) (values []float64) {
	for _, r := range b {
		for _, m := range r.Metrics.List() {
			if m.Name == metric {
				values = append(values, m.Value)
			}
		}
	}
	slices.Sort(values)
	return values
}

func (b batch) median(metric string) float64 {
	values := b.values(metric)
	return values[len(values)/2]
}

func (b batch) mean(metric string) (mean float64) {
	values := b.values(metric)
	for _, value := range values {
		mean += value / float64(len(values))
	}
	return mean
}

const (
	paperVariant   = "control.variant=paper"
	floatingTarget = "sim.target_floating=true"
)

func TestThePapersMPCFliesTable2OnItsOwnModelOnly(t *testing.T) {
	ideal := flyBatch(t, "parcel", 1, paperVariant, "sim.autopilot=ideal")[0]
	if !ideal.Success || math.Abs(ideal.Metrics.TaskTimeS-14) > 1 {
		t.Errorf("on the paper's model: %+v", ideal)
	}
	if rate := flyBatch(t, "parcel", 5, paperVariant).successRate(); rate > 0.2 {
		t.Errorf("the paper's MPC succeeds in %.0f%% of trials, so the simulator has become kinder than real firmware", 100*rate)
	}
}

func TestMissionsSucceed(t *testing.T) {
	for _, c := range []struct {
		mission string
		trials  int
		set     string
	}{
		{"parcel", 20, "sim.autopilot=px4"},
		{"parcel", 10, "sim.autopilot=arducopter"},
		{"parcel", 5, "sim.navigation=rough"},
		{"parcel", 10, "sim.parcel_speed_mps=1"},
		{"parcel", 3, "sim.parcel_turn_deg_per_s=10"},
		{"perch", 20, "sim.autopilot=px4"},
		{"relay", 3, "sim.autopilot=arducopter"},
		{"relay", 3, "autopilot.cancels_coupling=false"},
		{"get-fire", 1, "sim.camera=rendered"},
		{"tour", 4, "sim.autopilot=px4"},
	} {
		if rate := flyBatch(t, c.mission, c.trials, c.set).successRate(); rate < 0.95 {
			t.Errorf("%s with %s succeeds in %.0f%% of trials", c.mission, c.set, 100*rate)
		}
	}
}

// Steering by the autopilot's own position, the median is 25 cm.
func TestAShakenVehicleStillFindsTheDropPoint(t *testing.T) {
	if drop := flyBatch(t, "parcel", 7, "sim.navigation=shaken").median("drop_error_m"); drop > 0.10 {
		t.Errorf("the parcel is let go %.2f m from its tray", drop)
	}
}

func TestTheIgnitionModelGivesThePapersTableVI(t *testing.T) {
	for _, c := range []struct {
		mission, floating string
		rate, seconds     float64
	}{
		{"get-fire", "false", 1, 5.27},
		{"get-fire", "true", 1, 10.23},
		{"make-fire", "false", 8.0 / 9, 16.92},
		{"make-fire", "true", 7.0 / 11, 24.54},
	} {
		results := flyBatch(t, c.mission, 50, paperVariant, "sim.target_floating="+c.floating)
		rate, seconds := results.successRate(), results.mean("light_time_s")
		if math.Abs(rate-c.rate) > 0.15 || math.Abs(seconds/c.seconds-1) > 0.25 {
			t.Errorf("%s, floating %s: %.0f%% in %.1f s; the paper has %.0f%% in %.1f s",
				c.mission, c.floating, 100*rate, seconds, 100*c.rate, c.seconds)
		}
	}
}

func TestTheTipIsTwiceAsPreciseAsThePapers(t *testing.T) {
	tip := func(sets ...string) float64 {
		return flyBatch(t, "get-fire", 11, append(sets, "sim.wind_mps=4.4")...).median("tip_p95_m")
	}
	if ours, paper := tip(floatingTarget), tip(floatingTarget, paperVariant); ours > 0.01 || ours > paper/2 {
		t.Errorf("floating: %.4f m against the paper's %.4f m", ours, paper)
	}
	if ours, paper := tip(), tip(paperVariant); ours > paper {
		t.Errorf("fixed: %.4f m against the paper's %.4f m", ours, paper)
	}
}

func TestMakeFireOnAFloatingTarget(t *testing.T) {
	calm := flyBatch(t, "make-fire", 20, floatingTarget)
	if rate, seconds := calm.successRate(), calm.mean("light_time_s"); rate < 0.95 || seconds > 18 {
		t.Errorf("%.0f%% lit in %.1f s", 100*rate, seconds)
	}
	if hover := flyBatch(t, "make-fire", 11, floatingTarget, "sim.wind_mps=9.4").median("hover_p95_m"); hover > 0.10 {
		t.Errorf("at 9.4 m/s the hover error is %.3f m", hover)
	}
}

func TestWalkingKeepsThePapersSpeed(t *testing.T) {
	walks := flyBatch(t, "walk", 5)
	speeds := walks.values("speed_mps")
	if walks.successRate() < 1 || len(speeds) != len(walks) {
		t.Fatalf("not every walk finished: %+v", walks)
	}
	for _, speed := range speeds {
		if math.Abs(speed/0.087-1) > 0.05 {
			t.Errorf("walked at %.4f m/s", speed)
		}
	}
}
