// Package rerun feeds a run's readings and requests through the controllers
// again, and compares their commands with the recorded ones.
package rerun

import (
	"context"
	"fmt"

	"falconer/cmd/internal/usage"
	"falconer/configs"
	"falconer/core/profile"
	"falconer/core/station"
	"falconer/core/view"
	"falconer/logs"
)

// foreignTolerance is allowed, in each command's own unit, for a log from another
// build or architecture. Compilers for arm64 fuse multiply-adds, which round differently.
const foreignTolerance = 1e-6

// Verdict is how a rerun compares with its run.
type Verdict string

// The verdicts. Only the first two are agreement.
const (
	Exact      Verdict = "exact"
	Close      Verdict = "within tolerance"
	Different  Verdict = "different"
	Incomplete Verdict = "incomplete" // what could be compared agrees, but ticks were dropped
)

// Report is the result of a rerun. Its times count from the log's first record.
type Report struct {
	Run           string   `json:"run"`
	Verdict       Verdict  `json:"verdict"`
	Agrees        bool     `json:"agrees"`
	Sets          []string `json:"sets"`
	RecordedBuild string   `json:"recorded_build"`
	Build         string   `json:"build"`
	Tolerance     float64  `json:"tolerance"`
	Unfinished    bool     `json:"unfinished"` // the log is cut off, or still being written

	FromS          float64 `json:"from_s"`
	ToS            float64 `json:"to_s"`
	Ticks          uint64  `json:"ticks"` // that were compared
	DifferingTicks uint64  `json:"differing_ticks"`
	// LostTicks were dropped from the log, or follow such a gap.
	LostTicks uint64 `json:"lost_ticks"`

	First    *Difference `json:"first"`    // beyond the tolerance; nil for none
	Commands []Deviation `json:"commands"` // those that differ at all
}

// rerun is one under way.
type rerun struct {
	Report
	vehicle *profile.Profile
	station *station.Station // nil until a checkpoint, and after a gap
	refusal error            // of the last checkpoint
	tallies []tally          // for each of commands
}

// Run reruns a log, with each section.key=value of sets changed in its profile.
func Run(ctx context.Context, log *logs.Log, sets []string) (Report, error) {
	switch {
	case log.Tlog:
		return Report{}, usage.Errorf("%s is a telemetry log; only Falconer's own runs can be rerun", log.Name)
	case log.Format == 1:
		return Report{}, usage.Errorf(
			"%s has log format 1, which holds neither the exact readings nor the station's state, so it cannot be rerun", log.Name)
	case log.ProfileText == "":
		return Report{}, usage.Errorf("%s ends before its profile", log.Name)
	}
	vehicle, err := configs.RecordedProfile(log.ProfileText, sets)
	if err != nil {
		return Report{}, usage.Error{Cause: err}
	}
	r := &rerun{vehicle: vehicle, tallies: make([]tally, len(commands)), Report: Report{
		Run: log.Name, Sets: append([]string{}, sets...), RecordedBuild: log.Build, Build: logs.Build(), Unfinished: log.Unfinished,
	}}
	if r.RecordedBuild != r.Build {
		r.Tolerance = foreignTolerance
	}
	switch err := log.Turns(ctx, r.take); {
	case err != nil:
		return Report{}, err
	case r.Ticks > 0:
		return r.finish(), nil
	case r.refusal != nil:
		return Report{}, usage.Errorf("the station of %s cannot be rebuilt: %w", log.Name, r.refusal)
	}
	return Report{}, usage.Errorf(
		"%s has no checkpoint of the station to start from: it ends too soon, or was exported without raw/station", log.Name)
}

func (r *rerun) take(recorded logs.Turn) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the controllers failed at %.2f s: %v", recorded.At.Seconds(), cause)
		}
	}()
	if recorded.Missing > 0 {
		r.station = nil
	}
	if recorded.Checkpoint != nil {
		r.station, r.refusal = station.Restore(r.vehicle, recorded.Checkpoint)
		if r.refusal != nil {
			r.station = nil
		}
	}
	if started := r.Ticks > 0; started { // what comes before the first checkpoint is not lost
		r.LostTicks += recorded.Missing
		if r.station == nil {
			r.LostTicks++
		}
	}
	if r.station != nil {
		r.play(recorded)
	}
	return nil
}

func (r *rerun) play(recorded logs.Turn) {
	again := recorded.Turn
	r.station.Play(&again)
	phase := r.station.Snapshot().Phase // taken on every tick, as it was in the run
	r.ToS = recorded.At.Seconds()
	if r.Ticks == 0 {
		r.FromS = r.ToS
	}
	r.Ticks++
	if again.Commands == recorded.Commands {
		return
	}
	differs := false
	for i, c := range commands {
		was, is := c.read(&recorded.Commands), c.read(&again.Commands)
		if !r.tallies[i].add(was, is, r.ToS, r.Tolerance) {
			continue
		}
		differs = true
		if r.First == nil {
			r.First = &Difference{TimeS: r.ToS, Phase: view.Plain(phase), Command: c.name, Recorded: was, Rerun: is}
		}
	}
	if differs {
		r.DifferingTicks++
	}
}

func (r *rerun) finish() Report {
	r.Commands = []Deviation{}
	for i, t := range r.tallies {
		if t.unequal {
			r.Commands = append(r.Commands, t.deviation(commands[i].name, r.Ticks))
		}
	}
	switch {
	case r.First != nil:
		r.Verdict = Different
	case r.LostTicks > 0:
		r.Verdict = Incomplete
	case len(r.Commands) > 0:
		r.Verdict, r.Agrees = Close, true
	default:
		r.Verdict, r.Agrees = Exact, true
	}
	return r.Report
}
