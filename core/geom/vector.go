// Package geom holds the vectors, rotations and angles that the rest of
// Falconer shares. World axes are north-east-down and body axes are
// forward-right-down; lengths are metres and angles radians.
package geom

import "math"

// Gravity is the acceleration of free fall in m/s².
const Gravity = 9.81

// Vec3 is a point or direction in the frame that its user states.
type Vec3 struct{ X, Y, Z float64 }

// V builds a vector.
func V(x, y, z float64) Vec3 { return Vec3{X: x, Y: y, Z: z} }

// Down is a vector of the given length along the third axis.
func Down(length float64) Vec3 { return Vec3{Z: length} }

// FromArray is the inverse of [Vec3.Array].
func FromArray(a [3]float64) Vec3 { return Vec3{a[0], a[1], a[2]} }

// Array returns the components, for code that loops over axes.
func (a Vec3) Array() [3]float64 { return [3]float64{a.X, a.Y, a.Z} }

// Add returns a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a − b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Scale returns k·a.
func (a Vec3) Scale(k float64) Vec3 { return Vec3{k * a.X, k * a.Y, k * a.Z} }

// AddScaled returns a + k·b.
func (a Vec3) AddScaled(b Vec3, k float64) Vec3 { return a.Add(b.Scale(k)) }

// Mul multiplies axis by axis, as a diagonal gain does.
func (a Vec3) Mul(b Vec3) Vec3 { return Vec3{a.X * b.X, a.Y * b.Y, a.Z * b.Z} }

// Dot returns the inner product.
func (a Vec3) Dot(b Vec3) float64 { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

// Cross returns a × b.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X}
}

// Norm returns the length.
func (a Vec3) Norm() float64 { return math.Sqrt(a.Dot(a)) }

// Unit returns a scaled to length one, or zero for the zero vector.
func (a Vec3) Unit() Vec3 {
	length := a.Norm()
	if length == 0 {
		return Vec3{}
	}
	return a.Scale(1 / length)
}

// Limit shortens a to at most the given length, keeping its direction.
func (a Vec3) Limit(length float64) Vec3 {
	if norm := a.Norm(); norm > length {
		return a.Scale(length / norm)
	}
	return a
}

// Level returns a without its vertical part.
func (a Vec3) Level() Vec3 { return Vec3{X: a.X, Y: a.Y} }

// Up returns the upward part, as files and screens show it. It is never −0.
func (a Vec3) Up() float64 { return 0 - a.Z }

// Toward moves from a to b by the given fraction of the way.
func (a Vec3) Toward(b Vec3, fraction float64) Vec3 { return a.AddScaled(b.Sub(a), fraction) }

// MaxAbs returns the size of the largest component.
func (a Vec3) MaxAbs() float64 { return max(math.Abs(a.X), math.Abs(a.Y), math.Abs(a.Z)) }

// Finite reports whether no component is NaN or infinite.
func (a Vec3) Finite() bool { return Finite(a.X + a.Y + a.Z) }
