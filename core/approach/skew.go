package approach

import (
	"math"
	"time"

	"falconer/core/flight"
	"falconer/core/geom"
)

// skew learns how much later the images are really taken than their dates say.
// Ten milliseconds place an image with the wrong attitude, so that the
// vehicle's own rocking looks like motion of the target, and is steered after.
//
// It is the second stage of a two-stage Kalman filter. The shadow is what the
// track would make of one second of skew alone.
type skew struct {
	seconds     float64
	information float64        // 1/s²
	shadow      [3]flight.Axis // only their states, since the gains are the track's
}

func (s *skew) date(at time.Duration) time.Duration {
	return at + time.Duration(s.seconds*float64(time.Second))
}

// sweep returns how fast the vehicle's turning moves a point of the body frame.
// It looks forward, since the attitude's past noise is in the track already.
func sweep(navigator *flight.Navigator, at time.Duration, point geom.Vec3) [3]float64 {
	const span = 30 * time.Millisecond
	moved := navigator.At(at + span).Attitude.Apply(point).Sub(navigator.At(at).Attitude.Apply(point))
	return moved.Scale(1 / span.Seconds()).Array()
}

// observe takes a sighting, and the track as predicted dt seconds on to it. It
// returns how many seconds later than before the images now seem to be taken.
func (s *skew) observe(track *[3]flight.Axis, seen sighting, dt float64) (later float64) {
	const tellingRate = 0.15 // rad/s; less rocking than this is mostly the gyro's noise
	for i, axis := range track {
		shadow := axis
		shadow.State = s.shadow[i].After(dt)
		if shadowSurprise := seen.swept[i] - shadow.State.X; math.Abs(shadowSurprise) > tellingRate*seen.distance {
			later += s.learn(seen.position[i]-axis.State.X, shadowSurprise, axis.Spread(seen.variance[i]))
		}
		shadow.Correct(seen.swept[i], seen.variance[i])
		s.shadow[i].State = shadow.State
	}
	return later
}

// learn compares one axis's surprise with the shadow's, before either is corrected.
func (s *skew) learn(surprise, shadowSurprise, spread float64) (change float64) {
	const expectedS, mostS, forgetting = 0.01, 0.04, 1e-3
	s.information += shadowSurprise*shadowSurprise/spread - forgetting*s.information
	change = -surprise * shadowSurprise / spread / (s.information + 1/(expectedS*expectedS))
	change = geom.Clamp(change, -mostS-s.seconds, mostS-s.seconds)
	s.seconds += change
	return change
}
