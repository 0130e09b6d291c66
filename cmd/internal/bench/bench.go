// Package bench measures whether this computer can hold the control rates. It
// reaches no real device.
package bench

import (
	"context"
	"fmt"
	"slices"
	"time"

	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/station"
)

// What a computer must do to be fit to fly.
const (
	// Every step runs inside one tick, whatever its own period, and shares it with the others.
	maxStep = station.Period / 2
	maxWork = station.Period / 2 // at the 99th percentile
	maxLate = station.Period / 2 // likewise
	// The station integrates no more than this of a pause.
	maxPause = 5 * station.Period
	// The log must catch up soon after its disk has stalled.
	minLogSpeed = 5 // times real time
)

// Report is a computer's figures.
type Report struct {
	Fit    bool     `json:"fit"`
	Faults []string `json:"faults"` // why it is not fit
	Steps  []Step   `json:"steps"`
	Loop   Loop     `json:"loop"`
	Log    Log      `json:"log"`
}

// Spread sums up some durations, in microseconds.
type Spread struct {
	MedianUS float64 `json:"median_us"`
	P99US    float64 `json:"p99_us"`
	P999US   float64 `json:"p999_us"`
	WorstUS  float64 `json:"worst_us"`
}

// spreadOf sorts the durations, of which there is at least one.
func spreadOf(durations []time.Duration) Spread {
	slices.Sort(durations)
	at := func(percent float64) float64 { return microseconds(geom.Percentile(durations, percent)) }
	return Spread{MedianUS: at(50), P99US: at(99), P999US: at(99.9), WorstUS: at(100)}
}

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

// Options sets up a measurement.
type Options struct {
	MPC     profile.MPC   // of the vehicle to be flown
	RunsDir string        // its disk is the one measured
	Watch   time.Duration // how long the loop runs in real time
}

// Run measures this computer on the built-in vehicle that has every payload.
func Run(ctx context.Context, options Options) (Report, error) {
	flight, err := newRehearsal(options.MPC)
	if err != nil {
		return Report{}, err
	}
	var report Report
	if report.Steps, err = timeSteps(flight.profile); err != nil {
		return Report{}, err
	}
	if report.Loop, report.Log, err = flight.measure(ctx, options); err != nil {
		return Report{}, err
	}
	report.judge()
	return report, nil
}

func (r *Report) judge() {
	r.Faults = []string{}
	limit := func(what string, gotUS float64, most time.Duration) {
		if gotUS > microseconds(most) {
			r.Faults = append(r.Faults, fmt.Sprintf("%s is %.1f ms, over the limit of %d ms", what, gotUS/1000, most.Milliseconds()))
		}
	}
	for _, step := range r.Steps {
		limit("the worst step of the "+step.Name, step.WorstUS, maxStep)
	}
	limit("the loop's p99 work", r.Loop.Work.P99US, maxWork)
	limit("the loop's p99 lateness", r.Loop.Late.P99US, maxLate)
	limit("the loop's worst lateness", r.Loop.Late.WorstUS, maxPause)
	if speed := r.Log.TimesRealTime; speed < minLogSpeed {
		r.Faults = append(r.Faults, fmt.Sprintf("the log is written at %.1f times real time, under the limit of %d", speed, minLogSpeed))
	}
	r.Fit = len(r.Faults) == 0
}
