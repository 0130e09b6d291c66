package calibration

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"falconer/core/profile"
	"falconer/core/vision"
)

const (
	format = 1
	// OpenCV's sample program saves every view's corners too.
	maxFileSize = 1 << 20
	maxSide     = 16384 // pixels
)

// ForCamera returns the calibration that a profile names, or its pinhole's if it names none.
func ForCamera(camera profile.Camera) (Calibration, error) {
	if camera.Calibration == "" {
		return Ideal(camera.Lens()), nil
	}
	c, err := load(camera.Calibration)
	if err != nil || c.Width > 0 {
		return c, err
	}
	c.Width, c.Height = camera.WidthPx, camera.HeightPx
	// A principal point is near the middle, which tells a calibration at another size.
	const leeway = 0.08
	if math.Abs(c.Centre.U/float64(c.Width)-0.5) > leeway || math.Abs(c.Centre.V/float64(c.Height)-0.5) > leeway {
		return c, fmt.Errorf("%s gives no image size, and its centre (%.0f, %.0f) does not suit the profile's %dx%d; "+
			"add image_width and image_height", camera.Calibration, c.Centre.U, c.Centre.V, c.Width, c.Height)
	}
	return c, nil
}

func load(path string) (Calibration, error) {
	file, err := os.Open(path)
	if err != nil {
		return Calibration{}, err
	}
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return Calibration{}, err
	}
	c, err := parse(data)
	if err != nil {
		return c, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func parse(data []byte) (Calibration, error) {
	if len(data) > maxFileSize {
		return Calibration{}, errors.New("the file is larger than the limit of 1 MiB")
	}
	file, err := readMapping(data)
	if err != nil {
		return Calibration{}, err
	}
	version, err := file.whole("falconer_format")
	if err != nil {
		return Calibration{}, err
	}
	if version > format {
		return Calibration{}, fmt.Errorf("falconer_format is %d, but this build reads up to %d", version, format)
	}
	var c Calibration
	if err := cmp.Or(c.readSize(file), c.readMatrix(file), c.readDistortion(file)); err != nil {
		return Calibration{}, err
	}
	return c, nil
}

func (c *Calibration) readSize(file mapping) error {
	var widthErr, heightErr error
	c.Width, widthErr = file.whole("image_width", "width")
	c.Height, heightErr = file.whole("image_height", "height")
	both, bothErr := file.matrix("camera_resolution")
	if len(both) == 2 && c.Width == 0 {
		c.Width, c.Height = int(both[0]), int(both[1])
	}
	if err := cmp.Or(widthErr, heightErr, bothErr); err != nil {
		return err
	}
	if absent := c.Width == 0 && c.Height == 0; !absent && (min(c.Width, c.Height) < 1 || max(c.Width, c.Height) > maxSide) {
		return fmt.Errorf("image_width and image_height must both be from 1 to %d, not %d and %d", maxSide, c.Width, c.Height)
	}
	return nil
}

func (c *Calibration) readMatrix(file mapping) error {
	names := []string{"camera_matrix", "k", "mtx"}
	k, err := file.matrix(names...)
	switch {
	case err != nil:
		return err
	case k == nil:
		return errors.New("there is no camera_matrix")
	case len(k) != 9:
		return file.errorf(names, "camera_matrix has %d values, not 9", len(k))
	case k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1:
		return file.errorf(names, "camera_matrix must have the rows [fx s cx], [0 fy cy] and [0 0 1]; is it transposed?")
	case k[0] < 1 || k[4] < 1:
		return file.errorf(names, "camera_matrix needs positive focal lengths, in pixels")
	case c.Width > 0 && (k[2] < 0 || k[5] < 0 || k[2] > float64(c.Width) || k[5] > float64(c.Height)):
		return file.errorf(names, "camera_matrix has its centre (%g, %g) outside the %dx%d image", k[2], k[5], c.Width, c.Height)
	}
	c.FocalU, c.Skew, c.FocalV, c.Centre = k[0], k[1], k[4], vision.Pixel{U: k[2], V: k[5]}
	return nil
}

func (c *Calibration) readDistortion(file mapping) error {
	names := []string{"distortion_coefficients", "dist_coeffs", "dist_coeff", "dist", "d"}
	d, err := file.matrix(names...)
	if err != nil {
		return err
	}
	if d == nil {
		return errors.New("there is no distortion_coefficients")
	}
	// YAML reads 0,28 in a list as 0 and 28, and no fitted coefficient is such a number.
	if i := slices.IndexFunc(d, func(k float64) bool { return k > 1 && k == math.Trunc(k) }); i > 0 && d[i-1] == math.Trunc(d[i-1]) {
		return file.errorf(names, "distortion_coefficients seems to have a decimal comma before %.0f; write a point", d[i])
	}
	if !slices.Contains([]int{4, 5, 8, 12, 14}, len(d)) {
		return file.errorf(names, "distortion_coefficients has %d values, not 4, 5, 8, 12 or 14", len(d))
	}
	used := len(d)
	for used > 0 && d[used-1] == 0 {
		used--
	}
	if used > Rational.Terms() {
		return file.errorf(names, "distortion_coefficients has thin-prism or tilt terms, which are not supported")
	}
	if c.Model, err = modelOf(file, len(d), used); err != nil {
		return err
	}
	if used > c.Model.Terms() || c.Model == Rational && len(d) < Rational.Terms() {
		return file.errorf(names, "distortion_model is %s, which has %d coefficients, but there are %d", c.Model, c.Model.Terms(), len(d))
	}
	copy(c.Distortion[:], d)
	return nil
}

// modelOf takes how many coefficients are given, and how many come before the trailing zeros.
func modelOf(file mapping, given, used int) (Model, error) {
	name, err := file.find("distortion_model")
	if err != nil {
		return "", err
	}
	if name != nil {
		return ParseModel(name.Value)
	}
	switch fisheye, flagged, err := file.flag("fisheye_model"); {
	case err != nil:
		return "", err
	case fisheye:
		return Equidistant, nil
	case given == Equidistant.Terms() && !flagged:
		return "", errors.New("four coefficients may be of either model; add distortion_model: plumb_bob or distortion_model: equidistant")
	case used > PlumbBob.Terms():
		return Rational, nil
	}
	return PlumbBob, nil
}

// ParseModel reads a model's name, as ROS and other tools spell it.
func ParseModel(name string) (Model, error) {
	switch fold(name) {
	case "plumbbob", "radtan":
		return PlumbBob, nil
	case "rationalpolynomial", "rational":
		return Rational, nil
	case "equidistant", "fisheye":
		return Equidistant, nil
	}
	return "", fmt.Errorf("unknown distortion model %.40q; use %s, %s or %s", name, PlumbBob, Rational, Equidistant)
}
