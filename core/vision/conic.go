package vision

import (
	"math"

	"falconer/core/geom"
)

// conic is a symmetric 3×3 matrix C, standing for the curve pᵀCp = 0.
type conic struct{ xx, yy, zz, xy, xz, yz float64 }

// form returns pᵀCq.
func (c conic) form(p, q geom.Vec3) float64 {
	return p.X*(c.xx*q.X+c.xy*q.Y+c.xz*q.Z) +
		p.Y*(c.xy*q.X+c.yy*q.Y+c.yz*q.Z) +
		p.Z*(c.xz*q.X+c.yz*q.Y+c.zz*q.Z)
}

func (c conic) adjugate() conic {
	return conic{
		xx: c.yy*c.zz - c.yz*c.yz, yy: c.xx*c.zz - c.xz*c.xz, zz: c.xx*c.yy - c.xy*c.xy,
		xy: c.xz*c.yz - c.xy*c.zz, xz: c.xy*c.yz - c.xz*c.yy, yz: c.xy*c.xz - c.xx*c.yz,
	}
}

// inner returns the trace of the two matrices' product.
func (c conic) inner(d conic) float64 {
	return c.xx*d.xx + c.yy*d.yy + c.zz*d.zz + 2*(c.xy*d.xy+c.xz*d.xz+c.yz*d.yz)
}

// degenerateBlend returns a singular blend of a and b, and whichever of the
// two is less like it. Those meet at the same points as a and b.
func degenerateBlend(a, b conic) (singular, other conic) {
	adjugateA, adjugateB := a.adjugate(), b.adjugate()
	determinantA, determinantB := a.inner(adjugateA)/3, b.inner(adjugateB)/3
	if math.Abs(determinantB) < math.Abs(determinantA) {
		return degenerateBlend(b, a)
	}
	if determinantA == 0 {
		return a, b
	}
	k := cubicRoot(a.inner(adjugateB)/determinantB, b.inner(adjugateA)/determinantB, determinantA/determinantB)
	singular = conic{
		xx: a.xx + k*b.xx, yy: a.yy + k*b.yy, zz: a.zz + k*b.zz,
		xy: a.xy + k*b.xy, xz: a.xz + k*b.xz, yz: a.yz + k*b.yz,
	}
	if math.Abs(k) > 1 {
		return singular, a
	}
	return singular, b
}

// cubicRoot returns a real root of x³ + ax² + bx + c: of three, the one
// farthest from the others.
func cubicRoot(a, b, c float64) float64 {
	q := (a*a - 3*b) / 9
	r := (2*a*a*a - 9*a*b + 27*c) / 54
	if excess := r*r - q*q*q; excess >= 0 {
		u := -math.Copysign(math.Cbrt(math.Abs(r)+math.Sqrt(excess)), r)
		if u == 0 {
			return -a / 3
		}
		return u + q/u - a/3
	}
	radius := math.Sqrt(q)
	angle := math.Acos(min(math.Abs(r)/(q*radius), 1))
	return -math.Copysign(2*radius*math.Cos(angle/3), r) - a/3
}

// split returns the two lines that make up a singular conic and the point
// where they cross, or false when they are not real.
func (c conic) split() (lines [2]geom.Vec3, crossing geom.Vec3, ok bool) {
	// The adjugate is minus the crossing's outer product with itself.
	adjugate := c.adjugate()
	crossing, diagonal := geom.V(adjugate.xx, adjugate.xy, adjugate.xz), adjugate.xx
	if math.Abs(adjugate.yy) > math.Abs(diagonal) {
		crossing, diagonal = geom.V(adjugate.xy, adjugate.yy, adjugate.yz), adjugate.yy
	}
	if math.Abs(adjugate.zz) > math.Abs(diagonal) {
		crossing, diagonal = geom.V(adjugate.xz, adjugate.yz, adjugate.zz), adjugate.zz
	}
	if !(diagonal < 0) {
		return lines, crossing, false
	}
	crossing = crossing.Scale(1 / math.Sqrt(-diagonal))

	// Adding the crossing's skew matrix leaves the outer product of the lines.
	product := geom.Mat3{{c.xx, c.xy, c.xz}, {c.xy, c.yy, c.yz}, {c.xz, c.yz, c.zz}}.Add(geom.Skew(crossing))
	row, column, largest := 0, 0, 0.0
	for i := range 3 {
		for j := range 3 {
			if size := math.Abs(product[i][j]); size > largest {
				row, column, largest = i, j, size
			}
		}
	}
	return [2]geom.Vec3{geom.FromArray(product[row]), product.Column(column)}, crossing, true
}
