// Package trials flies missions in simulated time and reports what the
// simulator saw.
package trials

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"falconer/cmd/internal/vehicle"
	"falconer/configs"
	"falconer/core/mission"
	"falconer/core/profile"
	"falconer/core/view"
	"falconer/drivers/sim"
	"falconer/logs"
)

// Options describes a batch of trials, whose seeds count up from Seed.
type Options struct {
	Profile *profile.Profile
	Mission mission.Mission
	Seed    uint64
	Trials  int
	Faults  []string // NAME@SECONDS
	RunsDir string   // empty keeps no logs
}

// Result is one trial.
type Result struct {
	Seed      uint64  `json:"seed"`
	Success   bool    `json:"success"`
	Safe      bool    `json:"safe"`
	Reason    string  `json:"reason"`
	DurationS float64 `json:"duration_s"`
	Log       string  `json:"log"`
	Metrics   Metrics `json:"metrics"`
}

// Metrics is the simulator's, and the time that the work took.
type Metrics struct {
	sim.Metrics
	// TaskTimeS leaves out the first take-off and the last landing.
	TaskTimeS float64 `json:"task_time_s"`
}

// List returns the values that apply, in a fixed order.
func (m Metrics) List() []sim.Metric {
	return append(m.Metrics.List(), sim.Metric{Name: "task_time_s", Value: m.TaskTimeS})
}

// Run flies the trials on every core and reports each in seed order. It
// stops at the first error, or when the context ends.
func Run(ctx context.Context, options Options, each func(Result)) error {
	plan, err := vehicle.SimulatedPlan(options.Profile, options.Mission)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	workers := runtime.GOMAXPROCS(0)
	group.SetLimit(workers + 1)
	// Room to run ahead of a slow trial without holding every result.
	pending := make(chan chan Result, 16*workers)
	group.Go(func() error {
		for next := range pending {
			if result, ok := <-next; ok && ctx.Err() == nil {
				each(result)
			}
		}
		return ctx.Err()
	})
	for i := 0; i < options.Trials && ctx.Err() == nil; i++ {
		done := make(chan Result, 1)
		pending <- done
		group.Go(func() error {
			defer close(done)
			result, err := options.trial(ctx, plan, options.Seed+uint64(i))
			if err == nil {
				done <- result
			}
			return err
		})
	}
	close(pending)
	return group.Wait()
}

// trial keeps the log of a single trial, or of a failed one among several. A
// seed fixes a run, so a failure is flown again to record it and the rest pay nothing.
func (o Options) trial(ctx context.Context, plan mission.Plan, seed uint64) (Result, error) {
	if o.Trials > 1 || o.RunsDir == "" {
		result, err := o.fly(ctx, plan, seed, nil)
		if err != nil || ctx.Err() != nil || result.Success || o.RunsDir == "" {
			return result, cmp.Or(err, ctx.Err())
		}
	}
	recorder := logs.NewRecorder(o.RunsDir, logs.Header{
		Profile: configs.Encode(vehicle.Simulated(o.Profile)), Missions: map[string]string{o.Mission.Name: o.Mission.Text}, Lossless: true,
	})
	result, err := o.fly(ctx, plan, seed, recorder)
	if closeErr := recorder.Close(); closeErr != nil && err == nil {
		err = fmt.Errorf("recording seed %d: %w", seed, closeErr)
	}
	name := recorder.State().Run
	if name == "" {
		return result, err
	}
	result.Log = filepath.Join(o.RunsDir, name+logs.Extension)
	switch {
	case result.Success:
	case ctx.Err() != nil:
		err = cmp.Or(err, setReview(result.Log, logs.Review{Verdict: logs.Void, Note: fmt.Sprintf("seed %d: interrupted", seed)}))
	case err == nil:
		err = setReview(result.Log, o.reviewOf(result))
	}
	return result, cmp.Or(err, ctx.Err())
}

func setReview(path string, review logs.Review) error {
	_, err := logs.Revise(path, func(stored *logs.Review) { *stored = review })
	return err
}

// reviewOf passes on the simulator's judgement of a bad trial, which the
// station's outcome may not show. Logs that were kept only for failing are
// void, since a success rate over them would always be zero.
func (o Options) reviewOf(result Result) logs.Review {
	review := logs.Review{Verdict: logs.Failure, Note: fmt.Sprintf("seed %d: %.400s", result.Seed, result.Reason)}
	if o.Trials > 1 {
		review.Verdict = logs.Void
		review.Note += fmt.Sprintf(" (kept from %d trials because it failed)", o.Trials)
	}
	return review
}

func (o Options) fly(ctx context.Context, plan mission.Plan, seed uint64, recorder *logs.Recorder) (Result, error) {
	f, err := newFlight(o.Profile, o.Mission, seed, o.Faults)
	if err != nil {
		return Result{}, err
	}
	f.recorder, f.vehicle.KeepTraffic = recorder, recorder != nil
	result := f.judge(ctx, plan)
	result.Seed = seed
	return result, f.vehicle.Close()
}

// judge has the script fly the mission, and returns the simulator's verdict.
func (f *flight) judge(ctx context.Context, plan mission.Plan) Result {
	operator := script{plan: plan}
	operator.fly(ctx, f)
	result := Result{DurationS: (f.now - operator.began).Seconds()}
	// A moment more shows a valve that was to close, or a fall after the motors stop.
	f.idle(time.Second)

	verdict, outcome := f.vehicle.World.Verdict(), f.station.Status().Outcome
	result.Success, result.Safe = verdict.Done && verdict.Safe && outcome == view.OutcomeComplete, verdict.Safe
	result.Metrics = Metrics{Metrics: verdict.Metrics, TaskTimeS: (operator.workUntil - operator.workFrom).Seconds()}
	result.Reason = verdict.Reason
	if verdict.Safe && outcome != view.OutcomeComplete {
		result.Reason = cmp.Or(operator.trouble, outcome, verdict.Reason)
	}
	return result
}
