package bench

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"falconer/configs"
	"falconer/core/profile"
)

func lab(t *testing.T) *profile.Profile {
	t.Helper()
	vehicle, err := configs.LoadProfile(configs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return vehicle
}

func TestTheMPCAndTrackerStepsAllocateNothing(t *testing.T) {
	s, err := newScene(lab(t))
	if err != nil {
		t.Fatal(err)
	}
	contacts := 0
	for range 200 { // a second for each autopilot
		s.advance()
		for _, stage := range s.stages() {
			allocations := testing.AllocsPerRun(1, func() { err = stage.step() })
			if err != nil || allocations > 0 && (stage.name == "MPC" || stage.name == "tracker") {
				t.Fatalf("%s at %v: %v allocations, %v", stage.name, s.now, allocations, err)
			}
		}
		contacts += min(s.planner.Solution.ContactStep, 1)
	}
	if contacts == 0 || !s.target.Locked(s.now) || s.setpoint.Acceleration.Norm() == 0 {
		t.Errorf("the scene gave the steps no work: %d contacts, setpoint %+v", contacts, s.setpoint)
	}
}

func TestARunMeasuresEverythingAndLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	options := Options{MPC: lab(t).MPC, RunsDir: filepath.Join(dir, "state", "runs"), Watch: 100 * time.Millisecond}
	report, err := Run(t.Context(), options)
	if err != nil || report.Loop.Ticks != 10 || report.Loop.Work.MedianUS <= 0 || report.Log.MBPerS <= 0 || len(report.Steps) != 8 {
		t.Errorf("got %+v, %v", report, err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(cancelled, options); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted run gave %v", err)
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestEachLimitMakesAComputerUnfit(t *testing.T) {
	for want, spoil := range map[string]func(*Report){
		"":               func(*Report) {},
		"MPC is 5.1 ms":  func(r *Report) { r.Steps[0].WorstUS = 5100 },
		"p99 work":       func(r *Report) { r.Loop.Work.P99US = 6000 },
		"p99 lateness":   func(r *Report) { r.Loop.Late.P99US = 6000 },
		"worst lateness": func(r *Report) { r.Loop.Late.WorstUS = 51000 },
		"the log":        func(r *Report) { r.Log.TimesRealTime = 4 },
	} {
		report := Report{Steps: []Step{{Name: "MPC"}}, Log: Log{TimesRealTime: 50}}
		spoil(&report)
		report.judge()
		if report.Fit != (want == "") || !strings.Contains(strings.Join(report.Faults, ""), want) {
			t.Errorf("want %q, got %+v", want, report)
		}
	}
}

func TestLatenessIsTheExcessOverThePeriod(t *testing.T) {
	const ms = time.Millisecond
	if got := lateness([]time.Duration{0, 10 * ms, 23 * ms, 30 * ms}); got.MedianUS != 0 || got.WorstUS != 3000 {
		t.Errorf("got %+v", got)
	}
}
