// Package jawcal calibrates the gripper from a short exercise of its empty jaws.
package jawcal

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/drivers/board"
	"falconer/drivers/link"
)

const (
	opening, closing = -1.0, 1.0
	// restTime lets the motor run down, and clears the board's stall cut-out.
	restTime = 400 * time.Millisecond
)

// Result is what the exercise showed.
type Result struct {
	// Gripper is the settings that were given, with the measured ones replaced.
	Gripper          profile.Gripper
	RunningA, StallA float64
	MisfitDeg        float64 // root mean square, between the fitted motor and the jaws
	Simulated        bool    // by the board's own word
}

// Run drives the jaws to both stops and to and fro, and leaves them open. Next
// waits for the next tick of 10 ms and returns its time. However Run ends, the
// last thing that it sends is a stop.
func Run(ctx context.Context, settings profile.Gripper, port link.Port, next func() time.Duration) (Result, error) {
	m := newMotor(settings, port, next)
	defer m.stop()
	if err := m.connect(ctx); err != nil {
		return Result{}, err
	}
	var strokes [3]stroke
	for i, drive := range []float64{opening, closing, opening} {
		var err error
		if strokes[i], err = m.toStop(ctx, drive); err != nil {
			return Result{}, err
		}
	}
	result := Result{Gripper: settings, Simulated: m.simulated}
	if err := result.takeStops(strokes[0], strokes[1], strokes[2]); err != nil {
		return Result{}, err
	}
	if err := result.takeCurrents(strokes[1]); err != nil {
		return Result{}, err
	}
	pulses, err := m.pulse(ctx, strokes[1])
	if err != nil {
		return Result{}, err
	}
	if err := result.takeMotor(pulses); err != nil {
		return Result{}, err
	}
	_, err = m.toStop(ctx, opening)
	return result, err
}

// takeStops is given a stroke to the open stop, one to the closed, and one back.
func (r *Result) takeStops(first, closed, open stroke) error {
	const leastCounts, repeatShare = 40, 0.05
	from, to := int(math.Round(open.end)), int(math.Round(closed.end))
	switch travel := math.Abs(closed.end - open.end); {
	case travel < leastCounts:
		return fmt.Errorf("the potentiometer moved by %.0f counts, and needs %d: check it, the motor's power and that the jaws are free",
			travel, leastCounts)
	case min(from, to) == 0 || max(from, to) == board.MaxCount:
		return fmt.Errorf("the potentiometer reads from %d to %d, so it runs out before the jaws do: turn it on its shaft", from, to)
	case math.Abs(first.end-open.end) > repeatShare*travel:
		return fmt.Errorf("the jaws opened to count %.0f and then to %.0f: they jam, or the potentiometer slips", first.end, open.end)
	}
	r.Gripper.OpenCount, r.Gripper.ClosedCount = from, to
	return nil
}

// takeCurrents puts the threshold a third of the way from running to stalled,
// since a sagging battery lowers the stall current far more than the other.
func (r *Result) takeCurrents(closed stroke) error {
	const leastGapA, surgeRoom = 0.1, 1.5
	moving := closed.moving()
	r.RunningA, r.StallA = medianCurrent(moving[len(moving)/2:]), medianCurrent(last(closed.samples, stillTicks))
	if r.StallA < 2*r.RunningA || r.StallA < r.RunningA+leastGapA {
		return fmt.Errorf("the motor draws %.2f A running and %.2f A stalled, too alike to show a grip: check the current sensor",
			r.RunningA, r.StallA)
	}
	g := &r.Gripper
	g.ThresholdA = rounded(r.RunningA+(r.StallA-r.RunningA)/3, 2)
	var surge time.Duration
	for _, s := range moving[:len(moving)/2] {
		if s.current > g.ThresholdA {
			surge = s.at - moving[0].at
		}
	}
	g.SurgeS = max(g.SurgeS, rounded(surgeRoom*surge.Seconds(), 2))
	return nil
}

func (r *Result) takeMotor(pulses []sample) error {
	const worstShare = 0.03 // of the travel
	g, fitted := &r.Gripper, fitMotor(pulses)
	degPerCount := g.MaxDeg / float64(g.ClosedCount-g.OpenCount)
	r.MisfitDeg = fitted.misfit * math.Abs(degPerCount)
	if r.MisfitDeg > worstShare*g.MaxDeg {
		return fmt.Errorf("the jaws stray %.1f° from the best model of their motor: look for binding, backlash or a noisy potentiometer",
			r.MisfitDeg)
	}
	g.RateDegPS = rounded(fitted.rate*degPerCount, 1)
	g.SlowLagS, g.FastLagS = rounded(max(fitted.lags[0], fitted.lags[1]), 3), rounded(min(fitted.lags[0], fitted.lags[1]), 3)
	return nil
}

func rounded(value float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(value*scale) / scale
}

func medianCurrent(samples []sample) float64 {
	values := make([]float64, len(samples))
	for i, s := range samples {
		values[i] = s.current
	}
	slices.Sort(values)
	return geom.Percentile(values, 50)
}

func last(samples []sample, count int) []sample { return samples[len(samples)-count:] }
