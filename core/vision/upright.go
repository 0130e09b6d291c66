package vision

import (
	"math"

	"falconer/core/geom"
)

// levelFrame returns a rotation whose third column is the unit vector down.
func levelFrame(down geom.Vec3) geom.Mat3 {
	const nearlyParallel = 0.7 // the cosine of about 45°
	if math.Abs(down.X) > nearlyParallel {
		return geom.FromDown(down, geom.V(0, 1, 0))
	}
	return geom.FromDown(down, geom.V(1, 0, 0))
}

// uprightStart minimises the distances from the points to their rays. With
// h = (cos heading, sin heading, 1) the best place for the points' centre is
// linear in h and the remaining cost is quadratic, so a ring of headings is
// cheap to try.
func uprightStart(lens Lens, matches []Match, level geom.Mat3) (geom.Pose, bool) {
	const headings = 36
	centre := modelCentre(matches)
	var offRaySum, coupling, cost geom.Mat3
	for _, match := range matches {
		offRay := geom.Flattening(level.Unapply(lens.Ray(match.Image)))
		m := match.Model.Sub(centre)
		turned := geom.Mat3{{m.X, -m.Y, 0}, {m.Y, m.X, 0}, {0, 0, m.Z}}
		miss := offRay.Mul(turned)
		offRaySum = offRaySum.Add(offRay)
		coupling = coupling.Add(miss)
		cost = cost.Add(turned.Transpose().Mul(miss))
	}
	inverse, ok := offRaySum.Inverse()
	if !ok {
		return geom.Pose{}, false
	}
	place := inverse.Mul(coupling).Scale(-1)
	cost = cost.Add(coupling.Transpose().Mul(place))
	place = level.Mul(place)

	var best geom.Vec3
	least, found := 0.0, false
	advance := geom.FromYaw(2 * math.Pi / headings)
	h := geom.V(1, 0, 1)
	for range headings {
		if c := h.Dot(cost.Apply(h)); (!found || c < least) && place.Apply(h).Z > 0 {
			best, least, found = h, c, true
		}
		h = advance.Apply(h)
	}
	rotation := level.Mul(geom.FromYaw(math.Atan2(best.Y, best.X)))
	return geom.Pose{Rotation: rotation, Position: place.Apply(best).Sub(rotation.Apply(centre))}, found
}
