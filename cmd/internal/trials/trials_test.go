package trials

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"

	"falconer/cmd/internal/vehicle"
	"falconer/core/testkit"
	"falconer/drivers/sim"
	"falconer/logs"
)

func runTrial(t *testing.T, c setup, runsDir string) (result Result) {
	t.Helper()
	p, m := c.load(t)
	options := Options{Profile: p, Mission: m, Seed: 1, Trials: 1, Faults: c.faults, RunsDir: runsDir}
	testkit.Check(t, Run(t.Context(), options, func(r Result) { result = r }))
	return result
}

func TestEveryFaultEndsATrialWithItsReason(t *testing.T) {
	trials := map[string]struct {
		mission, at string
		reason      string // empty for a success
	}{
		"pilot-takeover":  {mission: "parcel", at: "10", reason: "the pilot or a failsafe switched to"},
		"estimator-jump":  {mission: "parcel", at: "10", reason: "the position estimate jumped"},
		"pose-freeze":     {mission: "parcel", at: "10", reason: "position is stale"},
		"false-landed":    {mission: "parcel", at: "20"},
		"link-loss":       {mission: "parcel", at: "10", reason: "telemetry has stopped"},
		"camera-loss":     {mission: "parcel", at: "10"},
		"gripper-loss":    {mission: "parcel", at: "10", reason: "gripper: the board is silent"},
		"gripper-jam":     {mission: "parcel", at: "10", reason: "jammed"},
		"parcel-slip":     {mission: "parcel", at: "10"},
		"marker-hidden":   {mission: "parcel", at: "10", reason: "no parcel in sight"},
		"battery-low":     {mission: "parcel", at: "10", reason: "the battery is low"},
		"gust":            {mission: "parcel", at: "10"},
		"flame-out":       {mission: "get-fire", at: "10"},
		"valve-stuck":     {mission: "get-fire", at: "10", reason: "the main gas valve does not close"},
		"torch-loss":      {mission: "get-fire", at: "10", reason: "get-fire failed"},
		"cold-cabin":      {mission: "get-fire", at: "0", reason: "Not ready: cabin"},
		"camera-freeze":   {mission: "parcel", at: "10"},
		"board-reset":     {mission: "parcel", at: "10", reason: "gripper: "},
		"fix-loss":        {mission: "parcel", at: "10", reason: "navigation is degraded"},
		"radio-loss":      {mission: "parcel", at: "10"},
		"arm-refused":     {mission: "parcel", at: "0", reason: "did not arm"},
		"solver-overrun":  {mission: "parcel", at: "10", reason: "overrun"},
		"disk-full":       {mission: "parcel", at: "10"},
		"operator-loss":   {mission: "parcel", at: "3", reason: "no operator"},
		"joint-loss":      {mission: "get-fire", at: "10", reason: "the arm does not answer"},
		"carrier-loss":    {mission: "handover", at: "10", reason: "link is lost"},
		"carrier-stuck":   {mission: "handover", at: "0", reason: "did not let go"},
		"carrier-refuses": {mission: "handover", at: "0", reason: "refused to let go"},
		"slope":           {mission: "walk", at: "2", reason: "a pitch of"},
	}
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		for _, fault := range sim.FaultNames() {
			want, known := trials[fault]
			if !known {
				t.Fatalf("no trial has the fault %s", fault)
			}
			got := runTrial(t, setup{mission: want.mission, sets: sets, faults: []string{fault + "@" + want.at}}, "")
			if !got.Safe || got.Success != (want.reason == "") || !strings.Contains(got.Reason, want.reason) || got.DurationS > 120 {
				t.Errorf("%s: success %v, safe %v after %.0f s: %s", fault, got.Success, got.Safe, got.DurationS, got.Reason)
			}
		}
	})
}

func TestASeedFixesATrialWithOrWithoutALog(t *testing.T) {
	c := setup{mission: "tour", faults: []string{"takeover@70"}}
	bare, logged := runTrial(t, c, ""), runTrial(t, c, t.TempDir())
	if logged.Log == "" {
		t.Error("no log was kept")
	}
	logged.Log = ""
	if !reflect.DeepEqual(bare, logged) {
		t.Errorf("without a log: %+v\nwith one: %+v", bare, logged)
	}
}

func TestABadTrialsLogIsAFailureAloneAndVoidFromABatch(t *testing.T) {
	p, m := setup{mission: "walk"}.load(t)
	for count, want := range map[int]logs.Verdict{1: logs.Failure, 2: logs.Void} {
		options := Options{Profile: p, Mission: m, Seed: 1, Trials: count, Faults: []string{"slope@2"}, RunsDir: t.TempDir()}
		testkit.Check(t, Run(t.Context(), options, func(Result) {}))
		runs, err := logs.List(options.RunsDir)
		if err != nil || len(runs) != count {
			t.Fatalf("%d trials left %v, %v", count, runs, err)
		}
		for _, run := range runs {
			if run.Verdict != want || !strings.Contains(run.Note, "a pitch of") {
				t.Errorf("of %d trials, %s has the review %+v", count, run.Name, run.Review)
			}
		}
	}
}

// interruptedAfter is a context that is cancelled once it has been asked so many times.
type interruptedAfter struct {
	context.Context
	looks int
}

func (c *interruptedAfter) Err() error {
	c.looks--
	if c.looks < 0 {
		return context.Canceled
	}
	return nil
}

func TestAnInterruptedTrialDoesNotCountAsAFailure(t *testing.T) {
	p, m := setup{mission: "walk"}.load(t)
	options := Options{Profile: p, Mission: m, Trials: 1, RunsDir: t.TempDir()}
	ctx := &interruptedAfter{Context: t.Context(), looks: 500}
	if _, err := options.trial(ctx, testkit.Must(vehicle.SimulatedPlan(p, m)), 1); !errors.Is(err, context.Canceled) {
		t.Errorf("the trial ended with %v", err)
	}
	runs := testkit.Must(logs.List(options.RunsDir))
	if len(runs) != 1 || runs[0].Review != (logs.Review{Verdict: logs.Void, Note: "seed 1: interrupted"}) {
		t.Errorf("it left %+v", runs)
	}
}

func TestABatchThatIsCutShortSaysSo(t *testing.T) {
	p, m := setup{mission: "walk"}.load(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := Run(ctx, Options{Profile: p, Mission: m, Trials: 3}, func(r Result) { t.Errorf("got %+v", r) })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("no trial was flown, and the error is %v", err)
	}
}
