package linkage

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// The paper's dimensions, in millimetres.
const (
	topLink, crossLink, driveLink = 35, 35, 28.22 // h1, h2 and h3
	gearRadius                    = 4
	sole                          = 4
	// elbowAngle is the fixed angle γ between h2 and h3, in radians.
	elbowAngle = 150 * math.Pi / 180
)

var (
	outerLinks  = [4]float64{22.91, 17.45, 14.21, 9.89}
	ribs        = [4]float64{25.19, 19.93, 16.34, 12.31}
	padSegments = [4]float64{15.71, 13.09, 10.47, 11.88}
)

// Shape places the right digit's joints.
type Shape struct {
	// Radius is the perch's.
	Radius float64
	// Hubs are the paper's T0 to T4, along the pad from the top of the perch to the tip.
	Hubs [5]r2.Vec
	// Outer are L0 to L3. A rib joins each to its hub, and an outer link to the
	// next one, or the last to the tip.
	Outer [4]r2.Vec
	// Hoberman are H0 to H2, from the gear that takes the load down to the
	// scissor's pivot. One bent link runs from H1 through H2 to L0.
	Hoberman [3]r2.Vec
}

// NextOuter returns the far end of the outer link that starts at Outer[i].
func (s Shape) NextOuter(i int) r2.Vec {
	if i+1 < len(s.Outer) {
		return s.Outer[i+1]
	}
	return s.Hubs[len(s.Hubs)-1]
}

// wrap lays the pad on the perch, and from its tip back finds every other joint.
func wrap(radius, scale float64) (Shape, error) {
	mm := scale / 1000
	s := Shape{Radius: radius}
	bearing := math.Pi / 2
	s.Hubs[0] = r2.Vec{Y: radius + sole*mm}
	for i, segment := range padSegments {
		bearing -= segment * mm / radius
		s.Hubs[i+1] = polar(radius+sole*mm, bearing)
	}
	for i := len(s.Outer) - 1; i >= 0; i-- {
		s.Outer[i] = apex(s.Hubs[i], s.NextOuter(i), ribs[i]*mm, outerLinks[i]*mm)
	}
	pivot := above(s.Outer[0], 0, driveLink*mm)
	// The linkage is a scissor, so the right digit's upper joints lie on the left.
	cross := r2.Add(pivot, polar(crossLink*mm, angle(r2.Sub(s.Outer[0], pivot))-elbowAngle))
	gear := above(cross, -gearRadius*mm, topLink*mm)
	s.Hoberman = [3]r2.Vec{gear, cross, pivot}

	// Each joint builds on the one before, so any triangle that fails shows in the last.
	if math.IsNaN(gear.Y) {
		return Shape{}, fmt.Errorf("the links cannot close around a perch of %.4g mm", 2000*radius)
	}
	return s, nil
}

func polar(length, angle float64) r2.Vec {
	sin, cos := math.Sincos(angle)
	return r2.Vec{X: length * cos, Y: length * sin}
}

func angle(v r2.Vec) float64 { return math.Atan2(v.Y, v.X) }

// apex returns the point at the given distances from p and q, left of the way from p to q.
func apex(p, q r2.Vec, fromP, fromQ float64) r2.Vec {
	base := r2.Sub(q, p)
	length := r2.Norm(base)
	opening := math.Acos((length*length + fromP*fromP - fromQ*fromQ) / (2 * fromP * length))
	return r2.Add(p, polar(fromP, angle(base)+opening))
}

// above returns the upper point of the vertical through x that is length away from p.
func above(p r2.Vec, x, length float64) r2.Vec {
	across := x - p.X
	return r2.Vec{X: x, Y: p.Y + math.Sqrt(length*length-across*across)}
}
