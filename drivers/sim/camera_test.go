package sim

import (
	"math"
	"slices"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/testkit"
	"falconer/core/vision"
)

// film hands over the frames of some seconds as they arrive.
func (s *story) film(seconds float64, see func(device.Frame)) {
	s.each = func() {
		for _, frame := range s.readings.Frames {
			see(frame)
		}
	}
	s.run(seconds)
	s.each = nil
}

func (s *story) markersInView() (most int) {
	s.film(0.3, func(frame device.Frame) { most = max(most, len(frame.Markers)) })
	return most
}

// blobCounts returns the fewest and most blobs in a frame.
func (s *story) blobCounts() (fewest, most float64) {
	fewest = math.Inf(1)
	s.film(5, func(frame device.Frame) {
		fewest, most = min(fewest, float64(len(frame.Blobs))), max(most, float64(len(frame.Blobs)))
	})
	return fewest, most
}

func TestFramesAreLateNoisyAndSometimesLost(t *testing.T) {
	s := courier.begin(t, delivery)
	s.descend(geom.Down(-0.81), 0) // the lens is 0.95 m above the lid
	var frames, sum, squares float64
	s.film(60, func(frame device.Frame) {
		if age := s.clock - frame.At; age < 50*time.Millisecond || age > 60*time.Millisecond {
			t.Fatalf("a frame is %v old", age)
		}
		u := frame.Markers[1].Corners[0].U
		frames, sum, squares = frames+1, sum+u, squares+u*u
	})
	mean := sum / frames
	wantBetween(t, "the share of frames lost", 1-frames/1800, 0.035, 0.065)
	wantBetween(t, "the noise in pixels", math.Sqrt(squares/frames-mean*mean), 0.47, 0.53)
	// A degree and 3 mm of mounting error are worth 12 pixels here.
	wantBetween(t, "the mounting's bias in pixels", math.Abs(mean-(400-571.3*0.02/0.95)), 0.1, 12.5)
}

func TestFrameIsStampedWhenItWasTaken(t *testing.T) {
	s := setup{vehicle: "courier", scripted: true, sets: []string{"sim.autopilot=ideal"}}.begin(t, delivery)
	s.descend(geom.V(0, -0.5, -0.86), 0) // the lens is 1 m above the lid
	start := s.clock - tick/2            // the speed rises over the tick before
	s.speed = geom.V(0, 1, 0)
	s.run(0.5)
	s.film(0.3, func(frame device.Frame) {
		want := 400 + 571.3*(0.5-(frame.At-start).Seconds()-0.02)
		wantBetween(t, "the corner's error in pixels", frame.Markers[1].Corners[0].U-want, -0.3, 0.3)
	})
}

func TestWhatHidesAMarker(t *testing.T) {
	for _, c := range []struct {
		name   string
		offset geom.Vec3
		want   int
	}{
		{"at the stand-off", geom.Down(-0.7), 3},
		{"seated, with the outer ones cut by the edge", geom.Vec3{}, 1},
		{"too small", geom.Down(-2.5), 0},
		{"out of view", geom.V(0.6, 0, -0.7), 0},
		{"behind a pad", geom.V(0, 0.15, -0.11), 1}, // only the side shows
	} {
		s := setup{vehicle: "courier", scripted: true, sets: []string{"sim.autopilot=ideal"}}.begin(t, delivery)
		s.descend(c.offset, 0)
		if got := s.markersInView(); got != c.want {
			t.Errorf("%s: %d markers, want %d", c.name, got, c.want)
		}
		if c.name == "behind a pad" {
			s.downCamera.jaws = nil
			if s.markersInView() <= c.want {
				t.Error("without the jaws the markers are still hidden")
			}
		}
	}
}

func TestOnlyFacesTurnedToTheCameraAreSeen(t *testing.T) {
	c := courier.begin(t, bench()).downCamera
	for rollDeg, want := range map[float64][]int{0: {0, 1, 2}, 12: {0, 1, 2}, 45: {0, 1, 2, 6}, -45: {0, 1, 2, 4}, 90: {6}, 180: {7}} {
		box := geom.Pose{Rotation: geom.FromEuler(geom.Radians(rollDeg), 0, 0), Position: geom.Down(1)}
		var got []int
		for _, marker := range c.appendVisible(nil, box, c.parcelSquares) {
			got = append(got, marker.ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("rolled by %g°: markers %v, want %v", rollDeg, got, want)
		}
	}
}

func TestHeldParcelHidesThePerch(t *testing.T) {
	s := setup{vehicle: "lab", scripted: true}.begin(t, flight(phaseAt(mission.Grasp, 3, 0, 1), phaseAt(mission.Perch, 8, 0, 1)))
	s.descend(geom.Vec3{}, 0)
	s.driveJaws(1)
	s.fly(geom.Vec3{}, s.perches[0].rod.Top.Position.Sub(geom.Down(1.5)), 3)
	highest := -1
	s.film(0.3, func(frame device.Frame) {
		for _, marker := range frame.Markers {
			highest = max(highest, marker.ID)
		}
	})
	wantBetween(t, "the highest marker id with a parcel held", float64(highest), 0, 2)
	s.driveJaws(-1)
	wantBetween(t, "the markers without", float64(s.markersInView()), 3, 3)
}

func TestTorchCameraShowsTheTargetToTheRealSolver(t *testing.T) {
	for _, mode := range []string{"points", "rendered"} {
		s := setup{vehicle: "torchbearer", scripted: true, sets: []string{"sim.camera=" + mode}}.begin(t, getFire)
		s.unstow()
		s.tipTo(s.targets[0], geom.Vec3{})
		solver, err := vision.NewConstellation(s.profile.TorchCamera.Lens(), s.profile.Torch.TargetMarkers())
		testkit.Check(t, err)
		eye := s.pose().Mul(s.torchCamera.mount)
		found := 0.0
		s.film(1, func(frame device.Frame) {
			fix, _, err := solver.Locate(frame.Blobs, eye.Rotation.Unapply(geom.Down(1)), nil)
			if err == nil && eye.Apply(fix.Pose.Position).Sub(s.targets[0].pose.Position).Norm() < 0.01 {
				found++
			}
		})
		wantBetween(t, mode+": the frames in a second that find it", found, 24, 30)
	}
}

func TestWhatTheTorchCameraSees(t *testing.T) {
	s := torchbearer.begin(t, getFire)
	s.unstow()
	target := s.targets[0]
	want := func(what string, blobs float64) {
		t.Helper()
		fewest, most := s.blobCounts()
		wantBetween(t, what+": the fewest blobs", fewest, blobs, blobs)
		wantBetween(t, what+": the most, with glints", most, blobs+1, blobs+2)
	}
	want("far away", 1)
	s.tipTo(target, geom.Vec3{})
	want("at work", 7)

	// Put the torch's tip halfway between the lens and one reflector.
	tip, lens := s.arm.tip, s.torchCamera.mount.Position
	s.fly(lens.Toward(tip, 1.5), target.pose.Apply(s.torchCamera.reflectors[0]), 1)
	want("one behind the torch", 6)

	s.heading += math.Pi
	s.fly(tip, target.firePoint(), 2)
	want("from the wrong side", 1)
}

func TestSegmentDistanceAgreesWithSampling(t *testing.T) {
	c := newChance(1, "segments", false)
	for range 200 {
		a, b := segment{c.withinEach(1), c.withinEach(1)}, segment{c.withinEach(1), c.withinEach(1)}
		least := math.Inf(1)
		for i := range 101 * 101 {
			least = min(least, a.from.Toward(a.to, float64(i/101)/100).Sub(b.from.Toward(b.to, float64(i%101)/100)).Norm())
		}
		wantBetween(t, "the distance", a.distanceTo(b), least-0.02, least+1e-12)
	}
}
