//go:build opencv

package main

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gocv.io/x/gocv"

	"falconer/core/aruco"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/testkit"
	"falconer/core/vision"
)

// reprojection returns the rms error, in the photo's own pixels, of our pose from some corners and of OpenCV's pose.
func (p photo) reprojection(markers []device.Marker, theirs geom.Pose) (ourError, theirError float64) {
	seen, ideal := p.matches(markers)
	errorOf := func(pose geom.Pose) float64 {
		var errors []float64
		for _, match := range seen {
			at := pose.Apply(match.Model)
			errors = append(errors, distance(p.calibration().Project(at.X/at.Z, at.Y/at.Z), match.Image))
		}
		return rms(errors)
	}
	return errorOf(testkit.Must(vision.Solve(p.pinhole(), ideal)).Pose), errorOf(theirs)
}

func TestPhotographsGiveOpenCVsIDsAndNoWorseAPose(t *testing.T) {
	poses := 0
	for _, p := range photos(t) {
		dictionary, err := aruco.Lookup(p.Dictionary)
		if err != nil {
			continue // one has a dictionary of its own
		}
		grey := gocv.IMRead(publicVision(t, p.Image), gocv.IMReadGrayScale)
		found := testkit.Must(newTracker(dictionary).find(grey))
		release(&grey)
		if !slices.Equal(ids(found), ids(p.markers())) {
			t.Errorf("%s: found %v, want %v", p.Image, ids(found), ids(p.markers()))
			continue
		}
		t.Logf("%s: %d markers, at most %.2f px from OpenCV's", p.Image, len(found), slices.Max(misses(found, p.markers())))
		if p.pose() == nil {
			continue
		}
		poses++
		ours, theirsOnOurs := p.reprojection(found, p.pose().pose())
		oursOnTheirs, theirs := p.reprojection(p.markers(), p.pose().pose())
		t.Logf("  px rms on our corners: our pose %.4f, OpenCV's %.4f; on OpenCV's corners: %.4f, %.4f",
			ours, theirsOnOurs, oursOnTheirs, theirs)
		// We fit in undistorted pixels and OpenCV in distorted ones, so the two optima differ by a hair.
		const hair = 0.001
		if ours > theirsOnOurs+hair || oursOnTheirs > theirs+hair {
			t.Errorf("%s: our pose reprojects worse", p.Image)
		}
	}
	if poses != 4 {
		t.Errorf("compared %d poses, want 4", poses)
	}
}

// BenchmarkPhotograph pans over a photograph of six markers, enlarged to 800x600.
func BenchmarkPhotograph(b *testing.B) {
	original, large := gocv.IMRead(publicVision(b, "aruco/singlemarkersoriginal.jpg"), gocv.IMReadGrayScale), gocv.NewMat()
	defer release(&original, &large)
	const pan = 60
	testkit.Check(b, gocv.Resize(original, &large, image.Pt(lens.Width+pan, lens.Height+pan), 0, 0, gocv.InterpolationCubic))
	for _, v := range videos {
		b.Run(v.name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 1))
			var video []gocv.Mat
			for i := range pan {
				window := large.Region(image.Rect(i, i, i+lens.Width, i+lens.Height))
				grey := window.Clone()
				defer release(&window, &grey)
				pixels := testkit.Must(grey.DataPtrUint8())
				for j, level := range pixels {
					pixels[j] = uint8(geom.Clamp(math.Round(float64(level)+v.noise*random.NormFloat64()), 0, 255))
				}
				video = append(video, grey)
			}
			sideBySide(b, testkit.Must(aruco.Lookup("6x6_250")), video)
		})
	}
}
