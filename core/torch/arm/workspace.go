package arm

import (
	"math"

	"falconer/core/geom"
)

// Workspace is the part of a spherical shell about the base that lies in a
// forward wedge and at most Height below the base (the torch paper, eq. 1).
type Workspace struct {
	Height float64
	// Azimuth is the wedge's full angle, below π.
	Azimuth              float64
	MinRadius, MaxRadius float64
}

// clearance is the distance from an offset inside to the nearest face, and
// negative outside.
func (w Workspace) clearance(offset geom.Vec3) float64 {
	sin, cos := math.Sincos(w.Azimuth / 2)
	radius := offset.Norm()
	toSide := offset.X*sin - math.Abs(offset.Y)*cos
	return min(offset.Z, w.Height-offset.Z, radius-w.MinRadius, w.MaxRadius-radius, toSide)
}

// InWorkspace reports whether the tip lies in the task workspace. The joint
// limits put a small part of it out of reach, which [Model.Inverse] detects.
func (m Model) InWorkspace(tip geom.Vec3) bool {
	return m.Workspace.clearance(tip.Sub(m.Base)) >= 0
}

// ClampToWorkspace returns a point near tip that is at least margin metres
// inside every face, or tip itself if it already is. The margin is capped at
// half the workspace's thickness.
func (m Model) ClampToWorkspace(tip geom.Vec3, margin float64) geom.Vec3 {
	const rounding = 1e-9
	w := m.Workspace
	margin = geom.Clamp(margin, 0, min(w.Height, w.MaxRadius-w.MinRadius)/2-rounding)
	offset := tip.Sub(m.Base)
	if w.clearance(offset) >= margin {
		return tip
	}
	margin += rounding
	inner, outer := w.MinRadius+margin, w.MaxRadius-margin
	// Closer than this to the vertical through the base, the wedge is too narrow.
	narrowest := margin / math.Sin(w.Azimuth/2)

	// Depth, level distance and azimuth are settled in turn, each within what
	// the earlier ones leave, so no later step undoes an earlier one.
	offset = offset.Unit().Scale(geom.Clamp(offset.Norm(), inner, outer))
	depth := geom.Clamp(offset.Z, margin, min(w.Height-margin, otherSide(outer, narrowest)))
	level := geom.Clamp(offset.Level().Norm(), max(otherSide(inner, depth), narrowest), otherSide(outer, depth))
	widest := w.Azimuth/2 - math.Asin(min(margin/level, 1))
	sin, cos := math.Sincos(geom.Clamp(math.Atan2(offset.Y, offset.X), -widest, widest))
	return m.Base.Add(geom.V(level*cos, level*sin, depth))
}

// otherSide completes a right triangle, or returns zero when there is none.
func otherSide(hypotenuse, side float64) float64 {
	return math.Sqrt(max(hypotenuse*hypotenuse-side*side, 0))
}
