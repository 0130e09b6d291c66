//go:build opencv

package main

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gocv.io/x/gocv"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/testkit"
	"falconer/core/vision"
	"falconer/drivers/camera"
	"falconer/drivers/camera/calibration"
	"falconer/drivers/camera/process"
	"falconer/drivers/sim/render"
)

// TestMain lets the test binary stand in for the program.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && (os.Args[1] == "detect" || os.Args[1] == "calibrate") {
		main()
		return
	}
	os.Exit(m.Run())
}

var barrel = calibration.Calibration{
	Width: 640, Height: 480, FocalU: 520, FocalV: 524, Centre: vision.Pixel{U: 326, V: 233},
	Model: calibration.PlumbBob, Distortion: [8]float64{-0.25, 0.08, 0.001, -0.0005},
}

// wide is a pinhole that sees all that the real lenses here do.
var wide = vision.Lens{Width: 1200, Height: 900, Focal: 600, Centre: vision.Pixel{U: 600, V: 450}}

// bender returns a function that shows a picture of the wide pinhole's as a real lens would see it.
func bender(t *testing.T, c calibration.Calibration) func(*render.Picture) gocv.Mat {
	us, vs := gocv.NewMatWithSize(c.Height, c.Width, gocv.MatTypeCV32F), gocv.NewMatWithSize(c.Height, c.Width, gocv.MatTypeCV32F)
	t.Cleanup(func() { release(&us, &vs) })
	u, v := testkit.Must(us.DataPtrFloat32()), testkit.Must(vs.DataPtrFloat32())
	for i := range u {
		ideal, _ := c.Undistort(vision.Pixel{U: float64(i % c.Width), V: float64(i / c.Width)}, wide)
		u[i], v[i] = float32(ideal.U), float32(ideal.V)
	}
	return func(picture *render.Picture) gocv.Mat {
		bent := gocv.NewMat()
		t.Cleanup(func() { release(&bent) })
		testkit.Check(t, gocv.Remap(draw(t, picture), &bent, &us, &vs, gocv.InterpolationLinear, gocv.BorderConstant, color.RGBA{}))
		return bent
	}
}

func writeVideo(t *testing.T, frames ...gocv.Mat) string {
	path := filepath.Join(t.TempDir(), "clip.avi")
	writer := testkit.Must(gocv.VideoWriterFile(path, "FFV1", 100, frames[0].Cols(), frames[0].Rows(), false))
	defer release(writer)
	for _, frame := range frames {
		testkit.Check(t, writer.Write(frame))
	}
	return path
}

// watch runs a job as the station does, until it has given ten images or a fault.
func watch(t *testing.T, job process.Job) (frames []device.Frame, link device.Link) {
	start := time.Now()
	clock := func() time.Duration { return time.Since(start) }
	job.Dictionary, job.MemoryLimitMB = usual.Name, 500
	port, driver := process.StartCapture(testkit.Must(os.Executable()), job, clock), camera.ForProfile(job.Camera, &profile.Profile{})
	defer release(port)
	for len(frames) < 10 && !strings.HasPrefix(link.Fault, "restarting") {
		time.Sleep(10 * time.Millisecond)
		if clock() > 30*time.Second {
			t.Fatalf("%d images, %+v", len(frames), link)
		}
		var readings device.Readings
		port.Receive(clock(), driver.Receive)
		readings.Links = append(readings.Links, driver.Report(clock(), &readings))
		port.Report(&readings)
		for _, frame := range readings.Frames {
			frames = append(frames, device.Frame{Markers: slices.Clone(frame.Markers), Blobs: slices.Clone(frame.Blobs)})
		}
		link = readings.Links[0]
	}
	return frames, link
}

func TestAVideoThroughARealLensArrivesInThePinhole(t *testing.T) {
	bend := bender(t, barrel)
	picture := render.Picture{Lens: wide, Eye: above(0.5), Noise: 3}
	truth := addParcel(&picture, 0.2, 0.14, 0)
	first := bend(&picture)
	picture.Seed++
	job := process.Job{Camera: device.DownCamera, Source: writeVideo(t, first, bend(&picture)), Calibration: barrel, Pinhole: wide}
	frames, link := watch(t, job)
	if link.Fault != "" || !link.Simulated {
		t.Fatalf("%+v", link)
	}
	for _, frame := range frames {
		if miss := rms(misses(frame.Markers, truth)); len(frame.Markers) != 3 || miss > 0.7 {
			t.Errorf("%d markers, %.2f px out", len(frame.Markers), miss)
		}
	}
}

func TestInfraredSpotsArrive(t *testing.T) {
	var video []gocv.Mat
	for i := range 2 {
		grey := gocv.Zeros(lens.Height, lens.Width, gocv.MatTypeCV8U)
		defer release(&grey)
		testkit.Check(t, gocv.Circle(&grey, image.Pt(200, 100+i), 4, color.RGBA{B: 255}, -1))
		video = append(video, grey)
	}
	frames, link := watch(t, process.Job{
		Camera: device.TorchCamera, Source: writeVideo(t, video...), Calibration: calibration.Ideal(lens), Pinhole: lens, BlobThreshold: 60,
	})
	if link.Fault != "" || len(frames[0].Blobs) != 1 || distance(frames[0].Blobs[0], vision.Pixel{U: 200, V: 100}) > 0.1 {
		t.Errorf("%+v, %+v", link, frames)
	}
}

func TestAUselessSourceIsTheLinksFault(t *testing.T) {
	still := draw(t, &render.Picture{Lens: lens, Eye: above(1)})
	video, text := writeVideo(t, still, still, still), filepath.Join(t.TempDir(), "notes.txt")
	testkit.Check(t, os.WriteFile(text, []byte("no video"), 0o600))
	for want, job := range map[string]process.Job{
		"frozen":                 {Source: video, Calibration: calibration.Ideal(lens)},
		"the images are 800x600": {Source: video, Calibration: barrel},
		"no such file":           {Source: video + ".gone", Calibration: barrel},
		"not a video":            {Source: text, Calibration: barrel},
		"not a V4L2 camera":      {Source: os.DevNull, Calibration: barrel},
	} {
		job.Camera = device.DownCamera
		if _, link := watch(t, job); !strings.Contains(link.Fault, want) {
			t.Errorf("%+v, want %q", link, want)
		}
	}
}

func TestOnlyNewImagesAreFresh(t *testing.T) {
	var w freezeWatch
	for i, c := range []struct {
		pixels string
		stamp  float64
		fresh  bool
	}{{"ab", 1, true}, {"ab", 2, false}, {"ba", 1, false}, {"ba", 3, true}, {"aa", 4, true}, {"aa", 5, true}, {"aa", 5, false}} {
		if fresh := testkit.Must(w.check([]byte(c.pixels), exposure{stamp: c.stamp})); fresh != c.fresh {
			t.Errorf("image %d: fresh is %v", i, fresh)
		}
	}
}

func TestABuffersStampGivesItsAge(t *testing.T) {
	for stampMs, want := range map[float64]time.Duration{99_960: 40 * time.Millisecond, 0: 0, 1.7e12: 0, 5: 0} {
		if got := bufferAge(stampMs, 100*time.Second); got != want {
			t.Errorf("stamp %g: %v", stampMs, got)
		}
	}
}

// chessboards saves views of a board with 9x6 inner corners, spread by a share of the whole image.
func chessboards(t *testing.T, c calibration.Calibration, spread float64) (folder string) {
	square := func(x, y, halfX, halfY float64) [4]geom.Vec3 {
		return [4]geom.Vec3{
			geom.V(x+halfX, y-halfY, 0), geom.V(x+halfX, y+halfY, 0), geom.V(x-halfX, y+halfY, 0), geom.V(x-halfX, y-halfY, 0),
		}
	}
	var black [][4]geom.Vec3
	for i := range 70 {
		if column, row := i%10, i/10; (column+row)%2 == 0 {
			black = append(black, square(0.03*(float64(column)-4.5), 0.03*(float64(row)-3), 0.015, 0.015))
		}
	}
	folder, bend := t.TempDir(), bender(t, c)
	for i := range 12 {
		across, down := spread*(float64(i%4)/1.5-1), spread*(float64(i/4)-1)
		tilt := geom.FromEuler(0.4*math.Sin(float64(2*i)), 0.4*math.Cos(float64(2*i)), 0)
		board := geom.Pose{Rotation: tilt, Position: geom.V(0.21*across, 0.16*down, -1)}
		picture := render.Picture{Lens: wide, Eye: above(0.62), Noise: 3, Seed: uint64(i)}
		picture.Paint(board, 220, square(0, 0, 0.18, 0.135))
		picture.Paint(board, 30, black...)
		if !gocv.IMWrite(filepath.Join(folder, fmt.Sprint(i, ".png")), bend(&picture)) {
			t.Fatal("cannot save a picture")
		}
	}
	return folder
}

func TestADeviceMustShowANewViewAndHoldItStill(t *testing.T) {
	at := func(u float64) []vision.Pixel { return []vision.Pixel{{U: u}} }
	for name, c := range map[string]struct {
		corners, previous []vision.Pixel
		live, want        bool
	}{
		"new and still":       {at(300), at(301), true, true},
		"moving":              {at(300), at(310), true, false},
		"just come into view": {at(300), nil, true, false},
		"seen before":         {at(110), at(110), true, false},
		"no board":            {nil, at(300), true, false},
		"the next photograph": {at(300), at(100), false, true},
	} {
		views := collector{live: c.live, size: image.Pt(800, 600), views: [][]vision.Pixel{at(100)}, previous: c.previous}
		if got := views.wants(c.corners); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestChessboardsGiveBackTheLens(t *testing.T) {
	fisheye := barrel
	fisheye.Model, fisheye.Distortion = calibration.Equidistant, [8]float64{0.05, -0.02}
	for _, c := range []struct {
		truth  calibration.Calibration
		model  calibration.Model
		spread float64
	}{{barrel, calibration.PlumbBob, 1}, {fisheye, calibration.Equidistant, 1}, {barrel, calibration.Rational, 0.3}} {
		job := process.ChessboardJob{Source: chessboards(t, c.truth, c.spread), Columns: 9, Rows: 6, Model: c.model}
		fit := testkit.Must(process.Calibrate(t.Context(), testkit.Must(os.Executable()), job, func(string) {}))
		worst := 0.0
		for _, ray := range [][2]float64{{0, 0}, {0.3, 0}, {-0.3, 0.2}, {0, -0.2}} {
			worst = max(worst, distance(fit.Calibration.Project(ray[0], ray[1]), c.truth.Project(ray[0], ray[1])))
		}
		doubts := strings.Join(fit.Doubts(), "; ")
		t.Logf("%s: %d views, %.2f px rms, rays within %.2f px, coverage %.2f %s",
			c.model, len(fit.Views), fit.ErrorPx, worst, fit.Coverage(), doubts)
		if fit.ErrorPx > 0.3 || worst > 2 || c.spread == 1 && doubts != "" || c.spread < 1 && !strings.Contains(doubts, "poor coverage") {
			t.Errorf("%s: got %+v", c.model, fit.Calibration)
		}
	}
}

func TestAFolderWithNoPicturesIsNotBlamedOnTheBoard(t *testing.T) {
	job := process.ChessboardJob{Source: t.TempDir(), Columns: 9, Rows: 6}
	_, err := process.Calibrate(t.Context(), testkit.Must(os.Executable()), job, func(string) {})
	if err == nil || !strings.Contains(err.Error(), "holds no picture") {
		t.Errorf("got %v", err)
	}
}

// The models are checked against OpenCV's, which its undistortion maps hold.
func TestTheLensModelsAreOpenCVs(t *testing.T) {
	c := barrel
	c.Model, c.Distortion = calibration.Rational, [8]float64{0.2, -0.1, 0.003, -0.002, 0.01, 0.5, -0.12, 0.02}
	matrix := func(rows int, values ...float64) gocv.Mat {
		m := gocv.NewMatWithSize(rows, len(values)/rows, gocv.MatTypeCV64F)
		t.Cleanup(func() { release(&m) })
		copy(testkit.Must(m.DataPtrFloat64()), values)
		return m
	}
	k, us, vs, none := matrix(3, c.FocalU, 0, c.Centre.U, 0, c.FocalV, c.Centre.V, 0, 0, 1), gocv.NewMat(), gocv.NewMat(), gocv.NewMat()
	defer release(&us, &vs, &none)
	d, size := matrix(1, c.Distortion[:]...), image.Pt(c.Width, c.Height)
	testkit.Check(t, gocv.InitUndistortRectifyMap(k, d, none, k, size, int(gocv.MatTypeCV32F), us, vs))
	for _, at := range []image.Point{{0, 0}, {600, 30}, {200, 470}} {
		theirs := vision.Pixel{U: float64(us.GetFloatAt(at.Y, at.X)), V: float64(vs.GetFloatAt(at.Y, at.X))}
		if ours := c.Project((float64(at.X)-c.Centre.U)/c.FocalU, (float64(at.Y)-c.Centre.V)/c.FocalV); distance(ours, theirs) > 0.001 {
			t.Errorf("at %v: %v, and OpenCV %v", at, ours, theirs)
		}
	}
}
