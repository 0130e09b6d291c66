//go:build opencv

package main

import (
	"errors"
	"image"
	"math"
	"slices"
	"testing"
	"time"

	"gocv.io/x/gocv"
	"golang.org/x/sys/unix"

	"falconer/core/aruco"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/testkit"
	"falconer/core/vision"
	"falconer/drivers/sim/render"
)

var lens = vision.Lens{Width: 800, Height: 600, Focal: 571.3, Centre: vision.Pixel{U: 400, V: 300}}

// The sensor's noise, in grey levels.
var videos = []struct {
	name  string
	noise float64
}{{"clean", 0}, {"noisy", 4}, {"very-noisy", 8}}

var usual = testkit.Must(aruco.Lookup("4x4_50"))

func draw(t testing.TB, picture *render.Picture) gocv.Mat {
	canvas := image.NewGray(image.Rect(0, 0, picture.Lens.Width, picture.Lens.Height))
	picture.Draw(canvas)
	grey := testkit.Must(gocv.NewMatFromBytes(picture.Lens.Height, picture.Lens.Width, gocv.MatTypeCV8U, canvas.Pix))
	t.Cleanup(func() { release(&grey) })
	return grey
}

// addParcel stands a parcel with three markers on a tray 1 m up, and returns their true images.
func addParcel(picture *render.Picture, north, east float64, firstID int) (truth []device.Marker) {
	lid := geom.Pose{Rotation: geom.Identity(), Position: geom.V(north, east, -1)}
	picture.Box(lid, geom.Down(0.05), geom.V(0.08, 0.064, 0.05), 150)
	for i := range 3 {
		square := vision.Square{ID: firstID + i, Centre: geom.V(0.055*float64(i-1), 0, 0), Size: 0.04}
		picture.Marker(lid, square.Corners(), testkit.Must(usual.Pattern(square.ID)))
		marker := device.Marker{ID: square.ID}
		for j, corner := range square.Corners() {
			marker.Corners[j], _ = picture.Lens.Project(picture.Eye.Unapply(lid.Apply(corner)))
		}
		truth = append(truth, marker)
	}
	return truth
}

func above(height float64) geom.Pose {
	return geom.Pose{Rotation: geom.Identity(), Position: geom.Down(-1 - height)}
}

// descent films a swaying, turning descent from 1 m above the lid to 0.15 m.
func descent(t testing.TB, frames int, noise float64) (video []gocv.Mat, truth [][]device.Marker) {
	for i := range frames {
		share := float64(i) / float64(frames-1)
		height := 1 - 0.85*share
		eye := above(height)
		eye.Rotation = geom.FromEuler(0.08*math.Sin(9*share), 0.08*math.Cos(7*share), 1.2*share)
		eye.Position.X += 0.2 * height * height * math.Cos(5*share)
		picture := render.Picture{Lens: lens, Eye: eye, Noise: noise, Seed: uint64(i)}
		truth = append(truth, addParcel(&picture, 0, 0, 0))
		video = append(video, draw(t, &picture))
	}
	return video, truth
}

const unrefined, subpixel = 0, 1

func openCVDefaults(t testing.TB, dictionary aruco.Dictionary, refinement int) *gocv.ArucoDetector {
	parameters := gocv.NewArucoDetectorParameters()
	parameters.SetCornerRefinementMethod(refinement)
	detector := gocv.NewArucoDetectorWithParams(gocv.GetPredefinedDictionary(gocv.ArucoDictionaryCode(dictionary.OpenCV)), parameters)
	t.Cleanup(func() { release(&detector) })
	return &detector
}

func ids(markers []device.Marker) (ids []int) {
	for _, marker := range markers {
		ids = append(ids, marker.ID)
	}
	slices.Sort(ids)
	return ids
}

// misses returns how far each corner is from that of the other marker with its id.
func misses(markers, others []device.Marker) (pixels []float64) {
	for _, marker := range markers {
		for _, other := range others {
			for i := 0; other.ID == marker.ID && i < len(marker.Corners); i++ {
				pixels = append(pixels, distance(marker.Corners[i], other.Corners[i]))
			}
		}
	}
	return pixels
}

func rms(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value * value
	}
	return math.Sqrt(sum / float64(len(values)))
}

func TestTrackingFindsWhatOpenCVsDefaultsFind(t *testing.T) {
	gocv.SetNumThreads(1)
	for _, v := range videos {
		video, truth := descent(t, 40, v.noise)
		tracked, defaults := newTracker(usual), openCVDefaults(t, usual, subpixel)
		var apart, ourErrors, theirErrors []float64
		for i, grey := range video {
			ours, theirs := testkit.Must(tracked.find(grey)), testkit.Must(detectMarkers(defaults, grey))
			if len(ours) == 0 || !slices.Equal(ids(theirs), ids(ours)) {
				t.Errorf("%s, image %d: found %v, and OpenCV %v", v.name, i, ids(ours), ids(theirs))
			}
			apart = append(apart, misses(ours, theirs)...)
			ourErrors, theirErrors = append(ourErrors, misses(ours, truth[i])...), append(theirErrors, misses(theirs, truth[i])...)
		}
		t.Logf("%s: %d corners, at most %.2f px from OpenCV's; from the truth %.2f px rms, and OpenCV's %.2f",
			v.name, len(apart), slices.Max(apart), rms(ourErrors), rms(theirErrors))
		if slices.Max(apart) > 0.5 {
			t.Errorf("%s: want corners within 0.5 px of OpenCV's", v.name)
		}
	}
}

func TestMarkersThatAppearOrJumpArePickedUp(t *testing.T) {
	for _, c := range []struct {
		name         string
		height, jump float64
		late         int
	}{{"large", 0.5, 0, 0}, {"small", 1.2, 0, sweepEvery}, {"small, with a jolt", 1.2, 0.2, 0}} {
		tracked := newTracker(usual)
		for i := range 3 + c.late {
			picture := render.Picture{Lens: lens, Eye: above(c.height), Noise: 4, Seed: uint64(i)}
			if i < 2 {
				addParcel(&picture, 0, 0, 0)
			} else {
				addParcel(&picture, -c.jump, 0, 0)
				addParcel(&picture, 0.22, 0.2, 10)
			}
			grey := draw(t, &picture)
			found := ids(testkit.Must(tracked.find(grey)))
			if i < 2+c.late {
				continue
			}
			want := ids(testkit.Must(detectMarkers(openCVDefaults(t, usual, unrefined), grey)))
			if len(want) < 4 || slices.ContainsFunc(want, func(id int) bool { return !slices.Contains(found, id) }) {
				t.Errorf("%s: found %v, and OpenCV %v", c.name, found, want)
			}
		}
	}
}

func TestAMarkerMayLeaveByAnyEdge(t *testing.T) {
	for _, way := range []geom.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
		tracked := newTracker(usual)
		var counts []int
		for reach := 0.2; reach < 0.56; reach += 0.05 {
			picture := render.Picture{Lens: lens, Eye: above(0.6)}
			addParcel(&picture, reach*way.X, reach*way.Y, 0)
			counts = append(counts, len(testkit.Must(tracked.find(draw(t, &picture)))))
		}
		if counts[0] != 3 || counts[len(counts)-1] != 0 {
			t.Errorf("toward %v: found %v", way, counts)
		}
	}
}

func TestThePatternsAreOpenCVs(t *testing.T) {
	for _, name := range aruco.Names() {
		d := testkit.Must(aruco.Lookup(name))
		theirs := gocv.NewMat()
		for _, id := range []int{0, 1, d.Size / 2, d.Size - 1} {
			testkit.Check(t, gocv.ArucoGenerateImageMarker(gocv.ArucoDictionaryCode(d.OpenCV), id, d.Cells, theirs, 1))
			for i, white := range slices.Concat(testkit.Must(d.Pattern(id))...) {
				if white != (theirs.GetUCharAt(i/d.Cells, i%d.Cells) > 0) {
					t.Fatalf("%s, marker %d, cell %d", name, id, i)
				}
			}
		}
		release(&theirs)
	}
}

func cpuTime(b *testing.B, work func()) time.Duration {
	var before, after unix.Timespec
	err := unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &before)
	work()
	testkit.Check(b, errors.Join(err, unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &after)))
	return time.Duration(after.Nano() - before.Nano())
}

// sideBySide reports the CPU time of an image. The defaults are spared corner refinement, and the tracker is not.
func sideBySide(b *testing.B, dictionary aruco.Dictionary, video []gocv.Mat) {
	gocv.SetNumThreads(1)
	var ours, theirs time.Duration
	for b.Loop() {
		tracked, defaults := newTracker(dictionary), openCVDefaults(b, dictionary, unrefined)
		for _, grey := range video {
			ours += cpuTime(b, func() { testkit.Must(tracked.find(grey)) })
			theirs += cpuTime(b, func() { testkit.Must(detectMarkers(defaults, grey)) })
		}
	}
	images := float64(b.N * len(video))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*ours.Seconds()/images, "tracked-ms")
	b.ReportMetric(1000*theirs.Seconds()/images, "defaults-ms")
	b.ReportMetric(theirs.Seconds()/ours.Seconds(), "times-faster")
}

func BenchmarkDescent(b *testing.B) {
	for _, v := range videos {
		b.Run(v.name, func(b *testing.B) {
			video, _ := descent(b, 60, v.noise)
			sideBySide(b, usual, video)
		})
	}
}
