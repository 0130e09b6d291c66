package geom

import "math"

// TwoLinks places the end of two hinged links in a plane, at a point along and
// across the first link's rest direction. It returns that link's angle and the
// second's from it, in [0, π]. For a point out of reach it returns false, and
// links that point at it.
func TwoLinks(first, second, along, across float64) (angle, fold float64, reached bool) {
	cosFold := (along*along + across*across - first*first - second*second) / (2 * first * second)
	fold = math.Acos(Clamp(cosFold, -1, 1))
	sin, cos := math.Sincos(fold)
	return math.Atan2(across, along) - math.Atan2(second*sin, first+second*cos), fold, math.Abs(cosFold) <= 1
}
