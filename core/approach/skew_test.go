package approach

import (
	"math"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/flight"
	"falconer/core/geom"
	"falconer/core/vision"
)

func TestMisdatedImagesDoNotTurnRockingIntoMotion(t *testing.T) {
	const size, rate = 0.1, 8.0 // rad, rad/s
	target := geom.Down(0.7)
	attitude := func(at time.Duration) geom.Mat3 { return geom.FromEuler(size*math.Sin(rate*at.Seconds()), 0, 0) }
	for _, late := range []time.Duration{-20 * time.Millisecond, 0, 20 * time.Millisecond} {
		navigator, estimator, worst := flight.NewNavigator(), Estimator{}, 0.0
		for tick := 1; tick < 800; tick++ {
			now := time.Duration(tick) * 10 * time.Millisecond
			rolling := geom.V(size*rate*math.Cos(rate*now.Seconds()), 0, 0)
			navigator.Update(now, &device.Autopilot{
				Attitude: device.Measured(device.Attitude{Rotation: attitude(now), Rate: rolling}, now),
				Force:    device.Measured(attitude(now).Unapply(geom.Down(-geom.Gravity)), now),
			})
			if taken := now - 70*time.Millisecond; tick%3 == 0 && tick > 20 {
				seen := geom.Pose{Rotation: attitude(taken).Transpose(), Position: attitude(taken).Unapply(target)}
				estimator.Observe(navigator, geom.Pose{Rotation: geom.Identity()}, vision.Fix{Pose: seen}, taken+late)
			}
			if tick > 600 {
				worst = max(worst, estimator.Estimate(navigator.State.Inertial).Position.Sub(target).Norm())
			}
		}
		// Uncorrected, 20 ms would swing the target by 11 mm.
		if learnt := estimator.skew.seconds; math.Abs(learnt+late.Seconds()) > 0.003 || worst > 0.002 {
			t.Errorf("images dated %v late: learnt %.4f s, and the target moves by %.4f m", late, learnt, worst)
		}
	}
}
