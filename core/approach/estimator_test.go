package approach

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/flight"
	"falconer/core/geom"
	"falconer/core/vision"
)

// sway is a level vehicle swinging north and south, with a target drifting east.
type sway struct {
	navigator *flight.Navigator
	estimator Estimator
	rng       *rand.Rand
	now       time.Duration
	// navigationError is how wrong the autopilot's position and velocity are.
	navigationError float64
	shock           geom.Vec3 // in the next sample of the accelerometer
}

const swayRate, swaySize = 3.0, 0.1 // rad/s, m

func (s *sway) truth(at time.Duration) geom.Vec3 {
	seconds := at.Seconds()
	return geom.V(-swaySize*math.Sin(swayRate*seconds), 0.05*seconds, 0.6)
}

func (s *sway) see(offset geom.Vec3) {
	at := s.now - 50*time.Millisecond
	noise := geom.V(s.rng.NormFloat64(), s.rng.NormFloat64(), s.rng.NormFloat64()).Scale(0.002)
	fix := vision.Fix{
		Pose:       geom.Pose{Rotation: geom.Identity(), Position: s.truth(at).Add(noise).Add(offset)},
		Covariance: geom.Identity().Scale(0.002 * 0.002 / pixelVariance),
	}
	s.estimator.Observe(s.navigator, geom.Pose{Rotation: geom.Identity()}, fix, at)
}

// run returns the worst error of its last half.
func (s *sway) run(seconds float64, seen bool) (worst float64) {
	ticks := int(100 * seconds)
	for tick := range ticks {
		s.now += 10 * time.Millisecond
		sin, cos := math.Sincos(swayRate * s.now.Seconds())
		wander := s.navigationError * math.Sin(s.now.Seconds())
		motion := device.Motion{Position: geom.V(swaySize*sin+wander, 0, 0), Velocity: geom.V(swaySize*swayRate*cos+wander, 0, 0)}
		s.navigator.Update(s.now, &device.Autopilot{
			Motion:   device.Measured(motion, s.now),
			Attitude: device.Measured(device.Attitude{Rotation: geom.Identity()}, s.now),
			Force:    device.Measured(geom.V(0.05-swaySize*swayRate*swayRate*sin, 0, -geom.Gravity).Add(s.shock), s.now), // with a bias
		})
		s.shock = geom.Vec3{}
		if seen && tick%3 == 0 && s.now > 100*time.Millisecond {
			s.see(geom.Vec3{})
		}
		if tick > ticks/2 {
			worst = max(worst, s.estimator.Estimate(s.navigator.State.Inertial).Position.Sub(s.truth(s.now)).MaxAbs())
		}
	}
	return worst
}

func newSway(navigationError float64) *sway {
	return &sway{navigator: flight.NewNavigator(), rng: rand.New(rand.NewPCG(5, 6)), navigationError: navigationError}
}

func TestLateImagesAndNavigationErrorLeaveTheEstimateAlone(t *testing.T) {
	// Taking each image as it comes would be 15 mm off at the middle of a swing.
	clean, rough := newSway(0).run(10, true), newSway(0.3).run(10, true)
	if clean > 0.005 || math.Abs(rough-clean) > 1e-4 {
		t.Errorf("worst error %.4f m, and with 0.3 m of navigation error %.4f m", clean, rough)
	}
}

func TestOneWildFixNeitherStartsNorMovesATrack(t *testing.T) {
	s := newSway(0)
	s.run(0.2, false)
	s.see(geom.V(0.5, 0, 0))
	if s.estimator.Locked(s.now) {
		t.Fatal("locked on one fix")
	}
	s.run(3, true)
	s.run(0.02, false)
	s.see(geom.V(0.2, 0, 0))
	if worst := s.run(0.1, false); worst > 0.01 || !s.estimator.Locked(s.now) {
		t.Errorf("after a wild fix the error is %.3f m, locked = %v", worst, s.estimator.Locked(s.now))
	}
	s.run(0.7, false)
	if s.estimator.Locked(s.now) {
		t.Error("still locked 0.8 s after the last image")
	}
}

func TestAShockLosesNeitherTheTrackNorTrustInTheAccelerometer(t *testing.T) {
	s := newSway(0)
	s.run(3, true)
	s.shock = geom.V(20, 0, -60)
	for range 30 {
		s.run(0.03, true)
		if !s.estimator.Locked(s.now) || s.navigator.State.SmoothingS > 0 {
			t.Fatalf("at %v: locked = %v, smoothing %.2f s", s.now, s.estimator.Locked(s.now), s.navigator.State.SmoothingS)
		}
	}
	if worst := s.run(1, true); worst > 0.008 {
		t.Errorf("%.4f m off a second after the shock", worst)
	}
}
