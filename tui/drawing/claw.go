package drawing

import (
	"gonum.org/v1/gonum/spatial/r2"

	"falconer/core/claw/linkage"
)

// The inks in which [Claw] draws.
const (
	InkPerch = iota
	InkRib
	InkOuterLink
	InkHoberman
	InkPad
)

// member is a straight piece of the claw.
type member struct {
	from, to r2.Vec
	ink      int
}

// members lists both digits' pieces, in the order in which to draw them.
func members(shape linkage.Shape) []member {
	var right []member
	for i, joint := range shape.Outer {
		right = append(right, member{shape.Hubs[i], joint, InkRib})
	}
	for i, joint := range shape.Outer {
		right = append(right, member{joint, shape.NextOuter(i), InkOuterLink})
	}
	gear, cross, pivot := shape.Hoberman[0], shape.Hoberman[1], shape.Hoberman[2]
	right = append(right,
		member{r2.Vec{Y: gear.Y}, gear, InkHoberman},
		member{gear, cross, InkHoberman},
		member{cross, pivot, InkHoberman},
		member{pivot, shape.Outer[0], InkHoberman},
	)
	for i := range len(shape.Hubs) - 1 {
		right = append(right, member{shape.Hubs[i], shape.Hubs[i+1], InkPad})
	}

	both := make([]member, 0, 2*len(right))
	for _, m := range right {
		both = append(both, m, member{mirror(m.from), mirror(m.to), m.ink})
	}
	return both
}

func mirror(p r2.Vec) r2.Vec { return r2.Vec{X: -p.X, Y: p.Y} }

// bounds returns the least window that holds the perch and the claw.
func bounds(shape linkage.Shape) Window {
	w := Window{MinX: -shape.Radius, MaxX: shape.Radius, MinY: -shape.Radius, MaxY: shape.Radius}
	for _, m := range members(shape) {
		w.MinX, w.MaxX = min(w.MinX, m.from.X, m.to.X), max(w.MaxX, m.from.X, m.to.X)
		w.MinY, w.MaxY = min(w.MinY, m.from.Y, m.to.Y), max(w.MaxY, m.from.Y, m.to.Y)
	}
	return w
}

// Claw fits the canvas to the claw and draws it on its perch, seen along the perch.
func Claw(canvas *Canvas, result linkage.Result) {
	canvas.Fit(bounds(result.Shape))
	canvas.Circle(0, 0, result.Shape.Radius, InkPerch)
	for _, m := range members(result.Shape) {
		canvas.Line(m.from.X, m.from.Y, m.to.X, m.to.Y, m.ink)
	}
}
