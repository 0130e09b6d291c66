package calibration

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"falconer/core/profile"
	"falconer/core/testkit"
	"falconer/core/vision"
)

const sample = `%YAML:1.0
---
image_width: 640
image_height: 480
camera_matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 5.0e+02, 0., 321., 0.,
       505., 242., 0., 0., 1. ]
distortion_coefficients: !!opencv-matrix
   rows: 1
   cols: 5
   dt: d
   data: [ -0.2, 0.05, 1e-3, -2e-3, 0.01 ]
`

var sampleLoaded = Calibration{
	Width: 640, Height: 480, FocalU: 500, FocalV: 505, Centre: vision.Pixel{U: 321, V: 242},
	Model: PlumbBob, Distortion: [8]float64{-0.2, 0.05, 1e-3, -2e-3, 0.01},
}

func TestTheFormsOfOneCalibrationLoadAlike(t *testing.T) {
	for name, text := range map[string]string{
		"OpenCV":  sample,
		"Windows": "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":      strings.ReplaceAll(sample, "\n", "\r"),
		"spelling": strings.NewReplacer("camera_matrix", "cameraMatrix", "image_width: 640", "Image_Width: 640.0",
			"distortion_coefficients", "dist_coeffs").Replace(sample),
		"lists": "cameraResolution: [640, 480]\nmtx: [[500, 0, 321], [0, 505, 242], [0, 0, 1]]\ndist: [[-0.2, 0.05, 0.001, -0.002, 0.01]]",
		"topic": "width: 640\nheight: 480\ndistortion_model: \"plumb_bob\"\nD: [-0.2, 0.05, 0.001, -0.002, 0.01]\n" +
			"K: [500, 0, 321, 0, 505, 242, 0, 0, 1]\n---\n",
		"format 1": `falconer_format: 1
image_width: 640
image_height: 480
camera_matrix: {rows: 3, cols: 3, data: [500, 0, 321, 0, 505, 242, 0, 0, 1]}
distortion_model: plumb_bob
distortion_coefficients: {rows: 1, cols: 5, data: [-0.2, 0.05, 0.001, -0.002, 0.01]}`,
	} {
		if got, err := parse([]byte(text)); err != nil || got != sampleLoaded {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestInconsistenciesAreNamed(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"cols: 5", "cols: 8", "cols: 8, but holds 5"},
		{"---", "distortion_model: equidistant", "has 4 coefficients, but there are 5"},
		{"---", "distortion_model: rational_polynomial", "has 8 coefficients, but there are 5"},
		{"---", "distortion_model: omni", `unknown distortion model "omni"`},
		{"---", "falconer_format: 2", "reads up to 1"},
		{"---", "K: [1]", "given twice"},
		{"cols: 5\n   dt: d\n   data: [ -0.2,", "data: [", "either model"},
		{"image_width: 640", "image_width: 320", "outside the 320x480 image"},
		{"image_width: 640", "", "must both be"},
		{"0., 0., 1.", "321., 242., 1.", "transposed"},
		{"505.", ".nan", "line 10"},
		{"camera_matrix", "matrix", "no camera_matrix"},
		{"%YAML:1.0", "<?xml", "XML"},
		{"   rows: 3", "\trows: 3", "spaces, not tabs"},
	} {
		if _, err := parse([]byte(strings.Replace(sample, c.from, c.to, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: %v, want %q", c.to, err, c.want)
		}
	}
}

func TestNonsenseIsRefusedByNameAndLine(t *testing.T) {
	const clean = "mtx: [571.3, 0, 400, 0, 571.3, 300, 0, 0, 1]\ndist: [-0.28, 0.07, 0, 0, 0.01]\n"
	for _, c := range []struct{ from, to, want string }{
		{"571.3", "571,3", "line 1: camera_matrix has 10 values"},
		{"571.3", "-571.3", "line 1: camera_matrix needs positive"},
		{"0.07", ".nan", "line 2: distortion_coefficients"},
		// These make the eight values of another model.
		{"-0.28, 0.07, 0, 0, 0.01", "-0,28, 0,07, 0, 0, 0,01", "line 2: distortion_coefficients seems to have a decimal comma"},
	} {
		if _, err := parse([]byte(strings.Replace(clean, c.from, c.to, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.to, err, c.want)
		}
	}
}

func TestTabsAndNoBreakSpacesAreSpaces(t *testing.T) {
	c, err := parse([]byte("mtx:\n\tdata:\u00a0[571.3, 0, 400, 0, 571.3, 300, 0, 0, 1]\ndist:\t[-0.28, 0.07, 0, 0, 0.01]\n"))
	if err != nil || c.FocalU != 571.3 || c.Distortion[0] != -0.28 {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestTheFisheyeFlagIsNeverGuessed(t *testing.T) {
	const lens = "mtx: [571.3, 0, 400, 0, 571.3, 300, 0, 0, 1]\ndist: [-0.28, 0.07, 0, 0]\nfisheye_model: "
	for flag, want := range map[string]Model{
		"0": PlumbBob, "0.0": PlumbBob, "0.": PlumbBob, "False": PlumbBob, "no": PlumbBob, "Off": PlumbBob,
		"1": Equidistant, "1.0": Equidistant, "TRUE": Equidistant, "yes": Equidistant, "Y": Equidistant, "2": Equidistant,
		"": "", "null": "", "none": "", "[0]": "",
		"0\ndistortion_model: equidistant": Equidistant, "none\ndistortion_model: plumb_bob": PlumbBob,
	} {
		if c, err := parse([]byte(lens + flag)); c.Model != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", flag, c.Model, err)
		}
	}
}

func TestACalibrationWithNoSizeMustSuitTheProfile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "camera.yml")
	testkit.Check(t, os.WriteFile(path, []byte(strings.ReplaceAll(sample, "image_", "# ")), 0o600))
	if got, err := ForCamera(profile.Camera{Calibration: path, WidthPx: 640, HeightPx: 480}); err != nil || got != sampleLoaded {
		t.Errorf("%+v, %v", got, err)
	}
	if _, err := ForCamera(profile.Camera{Calibration: path, WidthPx: 800, HeightPx: 600}); err == nil {
		t.Error("a calibration at 640x480 was taken for 800x600")
	}
}

// wantInverse checks Undistort all over the image.
func wantInverse(t *testing.T, c Calibration) {
	t.Helper()
	for u := 0; u <= c.Width; u += 16 {
		for v := 0; v <= c.Height; v += 16 {
			ray, ok := c.Undistort(vision.Pixel{U: float64(u), V: float64(v)}, vision.Lens{Focal: 1})
			if back := c.Project(ray.U, ray.V); !ok || math.Hypot(back.U-float64(u), back.V-float64(v)) > 1e-5 {
				t.Fatalf("%s: (%d, %d) comes back as %v, %v", c.Model, u, v, back, ok)
			}
		}
	}
}

func TestUndistortInvertsEachModel(t *testing.T) {
	c := sampleLoaded
	wantInverse(t, c)
	c.Model, c.Distortion = Rational, [8]float64{0.3, -0.1, 1e-3, 0, 0, 0.6, -0.1, 0.01}
	wantInverse(t, c)
	c.Model, c.FocalU, c.FocalV, c.Distortion = Equidistant, 300, 300, [8]float64{0.02, -0.005}
	wantInverse(t, c)
}

func TestAPixelPastTheFoldHasNoRay(t *testing.T) {
	c := sampleLoaded
	c.Distortion = [8]float64{-0.5} // reaches 0.544 at most
	if ray, ok := c.Undistort(vision.Pixel{U: 321 + 500*0.6, V: 242}, vision.Lens{Focal: 1}); ok {
		t.Errorf("got %v", ray)
	}
}

func TestPublicCalibrationsLoadOrAreRefused(t *testing.T) {
	folder := testkit.Data(t, "public-vision", "calib")
	for name, want := range map[string]struct {
		model      Model
		focalU, k1 float64
	}{
		"euroc_cam0.yaml":             {PlumbBob, 458.654, -0.28341},
		"p22021_equidist.yaml":        {Equidistant, 470.34924, -0.00282},
		"tutorial_camera_charuco.yml": {PlumbBob, 452.51072, 0.12137},
		"tutorial_camera_params.yml":  {PlumbBob, 628.158, 0.09955},
	} {
		c, err := ForCamera(profile.Camera{Calibration: filepath.Join(folder, name), WidthPx: 640, HeightPx: 480})
		if err != nil || c.Model != want.model || math.Abs(c.FocalU-want.focalU) > 1e-5 || math.Abs(c.Distortion[0]-want.k1) > 1e-5 {
			t.Fatalf("%s: %+v, %v", name, c, err)
		}
		wantInverse(t, c)
	}
	_, err := load(filepath.Join(folder, "clover_fisheye_cam.yaml"))
	if err == nil || !strings.Contains(err.Error(), "cols: 8, but holds 14") {
		t.Errorf("clover_fisheye_cam.yaml: %v", err)
	}
}

func TestAPoorFitIsDoubted(t *testing.T) {
	var leftHalf []vision.Pixel
	for i := range 32 * 48 {
		leftHalf = append(leftHalf, vision.Pixel{U: float64(i % 32 * 10), V: float64(i / 32 * 10)})
	}
	fit := Fit{Calibration: sampleLoaded, ErrorPx: 2, Views: []View{{Corners: leftHalf}}}
	doubts := strings.Join(fit.Doubts(), "\n")
	for _, want := range []string{"only 1 views", "over 1 px", "top, top right, middle, right, bottom, bottom right", "tilt it"} {
		if fit.Coverage() != 0.5 || !strings.Contains(doubts, want) {
			t.Errorf("coverage %g, and no %q in %s", fit.Coverage(), want, doubts)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte(sampleLoaded.Encode()))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := parse(data)
		if err != nil {
			return
		}
		if again, err := parse([]byte(c.Encode())); err != nil || again != c {
			t.Errorf("%+v is saved as %+v, %v", c, again, err)
		}
		if ray, ok := c.Undistort(vision.Pixel{U: 10, V: 20}, vision.Lens{Focal: 1}); ok && math.IsNaN(ray.U+ray.V) {
			t.Errorf("%+v gives %v", c, ray)
		}
	})
}
