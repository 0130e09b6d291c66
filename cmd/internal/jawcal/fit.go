package jawcal

import (
	"math"

	"falconer/core/geom"
	"falconer/core/parcel/jaws"
)

// The range of gripper.slow_lag_s and fast_lag_s.
const leastLag, mostLag = 0.005, 0.5

// model is a motor, and how well it explains the samples.
type model struct {
	lags   jaws.Lags
	rate   float64 // counts a second at full drive
	misfit float64 // root mean square, counts
}

// fitMotor finds the least-squares motor for samples that begin at rest. The
// data fix the lags' sum far better than its split, so it searches those two,
// on ever finer grids. The link's delay counts as lag, as it does for the MPC.
func fitMotor(samples []sample) model {
	const levels, reach = 7, 3
	best := model{misfit: math.Inf(1)}
	sum, share := mostLag, 0.25 // the share is the fast lag's
	sumStep, shareStep := sum/reach, share/reach
	for range levels {
		aboutSum, aboutShare := sum, share
		for i := -reach; i <= reach; i++ {
			for j := -reach; j <= reach; j++ {
				trySum, tryShare := aboutSum+float64(i)*sumStep, aboutShare+float64(j)*shareStep
				lags := jaws.Lags{geom.Clamp(trySum*(1-tryShare), leastLag, mostLag), geom.Clamp(trySum*tryShare, leastLag, mostLag)}
				if fitted := fitRate(samples, lags); fitted.misfit < best.misfit {
					best, sum, share = fitted, trySum, tryShare
				}
			}
		}
		sumStep, shareStep = sumStep/reach, shareStep/1.5
	}
	return best
}

// fitRate regresses the counts on the travel that these lags predict.
func fitRate(samples []sample, lags jaws.Lags) model {
	type change struct{ at, by float64 }
	var changes []change
	var drive, sumT, sumTT, sumTC, sumCC float64
	mean := meanCount(samples)
	for _, s := range samples {
		travel := 0.0
		for _, c := range changes {
			travel += c.by * lags.Travel(max(0, s.reportedAt.Seconds()-c.at))
		}
		count := s.count - mean
		sumT += travel
		sumTT += travel * travel
		sumTC += travel * count
		sumCC += count * count
		if s.drive != drive {
			changes, drive = append(changes, change{s.at.Seconds(), s.drive - drive}), s.drive
		}
	}
	n := float64(len(samples))
	rate := sumTC / (sumTT - sumT*sumT/n)
	return model{lags: lags, rate: rate, misfit: math.Sqrt(max(0, sumCC-rate*sumTC) / n)}
}
