// Package vision turns image points into the pose of a target. Camera axes are
// right, down and forward; a target's are forward, right and down. Lengths are
// metres. The same input always gives the same answer.
package vision

import (
	"fmt"
	"math"

	"falconer/core/geom"
)

// Pixel is a place in an image: U to the right and V downward, with whole
// numbers at the centres of pixels.
type Pixel struct{ U, V float64 }

func (p Pixel) finite() bool { return geom.V(p.U, p.V, 0).Finite() }

func (p Pixel) distanceSquared(q Pixel) float64 {
	du, dv := p.U-q.U, p.V-q.V
	return du*du + dv*dv
}

// Lens is a pinhole camera. Points are undistorted before they reach it.
type Lens struct {
	Width, Height int
	Focal         float64 // pixels
	Centre        Pixel
}

// nearestDepth, in metres, is the least depth that counts as in front.
const nearestDepth = 1e-6

// Project returns the image of a point in the camera frame, and whether the
// point is in front of the lens and inside the image.
func (l Lens) Project(point geom.Vec3) (Pixel, bool) {
	if point.Z < nearestDepth {
		return Pixel{}, false
	}
	p := l.pinhole(point)
	return p, p.U >= 0 && p.V >= 0 && p.U <= float64(l.Width-1) && p.V <= float64(l.Height-1)
}

// Ray returns the unit vector from the lens through a pixel.
func (l Lens) Ray(p Pixel) geom.Vec3 { return l.atUnitDepth(p).Unit() }

func (l Lens) pinhole(point geom.Vec3) Pixel {
	scale := l.Focal / point.Z
	return Pixel{U: l.Centre.U + scale*point.X, V: l.Centre.V + scale*point.Y}
}

func (l Lens) atUnitDepth(p Pixel) geom.Vec3 {
	return geom.V((p.U-l.Centre.U)/l.Focal, (p.V-l.Centre.V)/l.Focal, 1)
}

func (l Lens) check() error {
	if l.Width <= 0 || l.Height <= 0 || !(l.Focal > 0) || math.IsInf(l.Focal, 0) || !l.Centre.finite() {
		return fmt.Errorf("lens needs a positive size and focal length and a finite centre, not %+v", l)
	}
	return nil
}
