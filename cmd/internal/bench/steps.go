package bench

import (
	"fmt"
	"runtime"
	"time"

	"golang.org/x/sys/unix"

	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/station"
)

// cameraPeriod is that of a camera at 30 frames a second.
const cameraPeriod = time.Second / 30

// Step is one controller's or estimator's processor time for a step.
type Step struct {
	Name     string  `json:"name"`
	PeriodMS float64 `json:"period_ms"`
	Spread
}

// stage is a controller or an estimator, on the inputs of a scene.
type stage struct {
	name   string
	period time.Duration
	step   func() error
}

// stages lists the estimators and then the controllers. Later ones use what
// earlier ones found.
func (s *scene) stages() []stage {
	return []stage{
		{"navigator", station.Period, s.navigate},
		{"marker pose", cameraPeriod, s.solveMarkers},
		{"torch pose", cameraPeriod, s.locateTorch},
		{"target filter", cameraPeriod, s.filterTarget},
		{"MPC", geom.Seconds(s.jaws.Step), s.plan},
		{"tracker", station.Period, s.track},
		{"arm", station.Period, s.moveArm},
		{"gait", station.Period, s.walk},
	}
}

// timeSteps counts processor time, since waiting for a core shows in the loop's lateness.
func timeSteps(vehicle *profile.Profile) ([]Step, error) {
	const rounds = 1000
	s, err := newScene(vehicle)
	if err != nil {
		return nil, err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	stages := s.stages()
	times := make([][]time.Duration, len(stages))
	for range rounds {
		s.advance()
		for i, stage := range stages {
			began := threadTime()
			err := stage.step()
			took := threadTime() - began
			if err != nil {
				return nil, fmt.Errorf("%s: %w", stage.name, err)
			}
			times[i] = append(times[i], took)
		}
	}
	steps := make([]Step, len(stages))
	for i, stage := range stages {
		steps[i] = Step{Name: stage.name, PeriodMS: microseconds(stage.period) / 1000, Spread: spreadOf(times[i])}
	}
	return steps, nil
}

func threadTime() time.Duration {
	var used unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &used) // every Linux has this clock
	return time.Duration(used.Nano())
}
