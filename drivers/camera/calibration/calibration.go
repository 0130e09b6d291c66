// Package calibration reads and writes a camera's calibration, in OpenCV's and
// ROS's YAML, and takes the lens's distortion out of image points.
package calibration

import (
	"math"

	"falconer/core/vision"
)

// Model is a kind of lens distortion, by its name in ROS.
type Model string

// The models.
const (
	PlumbBob    Model = "plumb_bob"           // k1 k2 p1 p2 k3
	Rational    Model = "rational_polynomial" // and k4 k5 k6
	Equidistant Model = "equidistant"         // k1 k2 k3 k4
)

// Terms returns how many coefficients the model has.
func (m Model) Terms() int {
	switch m {
	case Rational:
		return 8
	case Equidistant:
		return 4
	}
	return 5
}

// Calibration maps rays to a real camera's pixels.
type Calibration struct {
	Width, Height  int // zero when the file does not say
	FocalU, FocalV float64
	Skew           float64
	Centre         vision.Pixel
	Model          Model
	Distortion     [8]float64 // zero past the model's terms
}

// Ideal returns the calibration of a camera that is the pinhole.
func Ideal(lens vision.Lens) Calibration {
	return Calibration{Width: lens.Width, Height: lens.Height, FocalU: lens.Focal, FocalV: lens.Focal, Centre: lens.Centre, Model: PlumbBob}
}

// Project returns the pixel of the ray through (x, y) at unit depth.
func (c Calibration) Project(x, y float64) vision.Pixel {
	x, y = c.distort(x, y)
	return vision.Pixel{U: c.Centre.U + c.FocalU*x + c.Skew*y, V: c.Centre.V + c.FocalV*y}
}

func (c Calibration) distort(x, y float64) (float64, float64) {
	d, r2 := c.Distortion, x*x+y*y
	if c.Model == Equidistant {
		if r2 == 0 {
			return 0, 0
		}
		angle := math.Atan(math.Sqrt(r2))
		a2 := angle * angle
		scale := angle * (1 + a2*(d[0]+a2*(d[1]+a2*(d[2]+a2*d[3])))) / math.Sqrt(r2)
		return scale * x, scale * y
	}
	radial := (1 + r2*(d[0]+r2*(d[1]+r2*d[4]))) / (1 + r2*(d[5]+r2*(d[6]+r2*d[7])))
	return radial*x + 2*d[2]*x*y + d[3]*(r2+2*x*x), radial*y + d[2]*(r2+2*y*y) + 2*d[3]*x*y
}

// Undistort returns where the pinhole would have seen a pixel's ray. It fails
// where the model has no ray, as past the fold of a polynomial or at 90 degrees.
func (c Calibration) Undistort(seen vision.Pixel, pinhole vision.Lens) (vision.Pixel, bool) {
	const (
		maxSteps    = 50
		nudge       = 1e-7
		tolerance   = 1e-9
		widest      = 12   // the tangent of 85 degrees
		longestStep = 0.25 // at unit depth; more in proportion beyond 45 degrees
	)
	wantY := (seen.V - c.Centre.V) / c.FocalV
	wantX := (seen.U - c.Centre.U - c.Skew*wantY) / c.FocalU
	// Newton's method goes out from the axis in short steps, to stay on this side of any fold.
	var x, y float64
	for range maxSteps {
		atX, atY := c.distort(x, y)
		missX, missY := wantX-atX, wantY-atY
		if math.Hypot(missX, missY) < tolerance {
			return vision.Pixel{U: pinhole.Centre.U + pinhole.Focal*x, V: pinhole.Centre.V + pinhole.Focal*y}, true
		}
		rightX, rightY := c.distort(x+nudge, y)
		downX, downY := c.distort(x, y+nudge)
		xx, yx := (rightX-atX)/nudge, (rightY-atY)/nudge
		xy, yy := (downX-atX)/nudge, (downY-atY)/nudge
		determinant := xx*yy - xy*yx
		if !(determinant > 0) || math.Hypot(x, y) > widest {
			break
		}
		stepX, stepY := (yy*missX-xy*missY)/determinant, (xx*missY-yx*missX)/determinant
		share := min(1, longestStep*max(1, math.Hypot(x, y))/math.Hypot(stepX, stepY))
		x, y = x+share*stepX, y+share*stepY
	}
	return vision.Pixel{}, false
}
