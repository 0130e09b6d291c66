package gait

import "math"

// groundTolerance is how much higher than the other, in metres, a foot can be
// and still bear weight.
const groundTolerance = 0.001

// Point is a place on the ground, in metres from below the middle of the hips.
type Point struct{ Forward, Right float64 }

// Polygon is a convex outline, clockwise as seen from above.
type Polygon []Point

// Area returns the enclosed area in m².
func (p Polygon) Area() float64 {
	var twice float64
	for i, corner := range p {
		next := p[(i+1)%len(p)]
		twice += corner.Forward*next.Right - next.Forward*corner.Right
	}
	return twice / 2
}

// SupportPolygon returns the convex hull of the feet that are on level ground.
func (m Model) SupportPolygon(legs [2]Leg) Polygon {
	leftForward, leftDepth := m.Foot(legs[0])
	rightForward, rightDepth := m.Foot(legs[1])
	left := m.footprint(leftForward, -m.Width/2)
	right := m.footprint(rightForward, m.Width/2-m.FootWidth)
	switch {
	case leftDepth > rightDepth+groundTolerance:
		return left
	case rightDepth > leftDepth+groundTolerance:
		return right
	case leftForward > rightForward:
		return Polygon{left[0], left[1], right[1], right[2], right[3], left[3]}
	case rightForward > leftForward:
		return Polygon{left[0], right[0], right[1], right[2], left[2], left[3]}
	}
	return Polygon{left[0], right[1], right[2], left[3]}
}

// footprint returns one foot's corners, starting at the front left.
func (m Model) footprint(forward, leftEdge float64) Polygon {
	front, back, rightEdge := forward+m.FootLength/2, forward-m.FootLength/2, leftEdge+m.FootWidth
	return Polygon{{front, leftEdge}, {front, rightEdge}, {back, rightEdge}, {back, leftEdge}}
}

// TippingAngle returns the pitch, in radians, past which the standing vehicle falls over.
func (m Model) TippingAngle() float64 { return math.Atan2(m.FootLength/2, m.CentreHeight) }
