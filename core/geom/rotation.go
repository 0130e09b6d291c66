package geom

import "math"

// Mat3 is a 3×3 matrix, row first. As a rotation its columns are the rotated
// frame's axes.
type Mat3 [3][3]float64

// Identity is the rotation that changes nothing.
func Identity() Mat3 { return Diagonal(V(1, 1, 1)) }

// Diagonal puts d on the diagonal.
func Diagonal(d Vec3) Mat3 { return Mat3{{d.X, 0, 0}, {0, d.Y, 0}, {0, 0, d.Z}} }

// FromColumns builds a matrix from its columns.
func FromColumns(x, y, z Vec3) Mat3 {
	return Mat3{{x.X, y.X, z.X}, {x.Y, y.Y, z.Y}, {x.Z, y.Z, z.Z}}
}

// Skew returns the matrix that takes b to a × b.
func Skew(a Vec3) Mat3 { return Mat3{{0, -a.Z, a.Y}, {a.Z, 0, -a.X}, {-a.Y, a.X, 0}} }

// Outer returns a·bᵀ.
func Outer(a, b Vec3) Mat3 { return FromColumns(a.Scale(b.X), a.Scale(b.Y), a.Scale(b.Z)) }

// FromEuler turns by yaw about z, then pitch about y, then roll about x.
func FromEuler(roll, pitch, yaw float64) Mat3 {
	sr, cr := math.Sincos(roll)
	sp, cp := math.Sincos(pitch)
	sy, cy := math.Sincos(yaw)
	return Mat3{
		{cy * cp, cy*sp*sr - sy*cr, cy*sp*cr + sy*sr},
		{sy * cp, sy*sp*sr + cy*cr, sy*sp*cr - cy*sr},
		{-sp, cp * sr, cp * cr},
	}
}

// FromYaw turns about z alone.
func FromYaw(yaw float64) Mat3 {
	s, c := math.Sincos(yaw)
	return Mat3{{c, -s, 0}, {s, c, 0}, {0, 0, 1}}
}

// Exp turns about the vector by its length (Rodrigues' formula).
func Exp(rotation Vec3) Mat3 {
	angle := rotation.Norm()
	if angle < 1e-8 {
		return Identity().Add(Skew(rotation))
	}
	a := rotation.Scale(1 / angle)
	s, c := math.Sincos(angle)
	k := 1 - c
	return Mat3{
		{1 - (a.Z*a.Z+a.Y*a.Y)*k, a.X*a.Y*k - a.Z*s, a.X*a.Z*k + a.Y*s},
		{a.X*a.Y*k + a.Z*s, 1 - (a.Z*a.Z+a.X*a.X)*k, a.Y*a.Z*k - a.X*s},
		{a.X*a.Z*k - a.Y*s, a.Y*a.Z*k + a.X*s, 1 - (a.Y*a.Y+a.X*a.X)*k},
	}
}

// Column returns column i.
func (m Mat3) Column(i int) Vec3 { return Vec3{m[0][i], m[1][i], m[2][i]} }

// Apply returns m·v.
func (m Mat3) Apply(v Vec3) Vec3 {
	return Vec3{
		m[0][0]*v.X + m[0][1]*v.Y + m[0][2]*v.Z,
		m[1][0]*v.X + m[1][1]*v.Y + m[1][2]*v.Z,
		m[2][0]*v.X + m[2][1]*v.Y + m[2][2]*v.Z,
	}
}

// Unapply returns mᵀ·v, which undoes a rotation.
func (m Mat3) Unapply(v Vec3) Vec3 {
	return Vec3{m.Column(0).Dot(v), m.Column(1).Dot(v), m.Column(2).Dot(v)}
}

// Mul returns m·n.
func (m Mat3) Mul(n Mat3) Mat3 {
	var product Mat3
	for i := range 3 {
		for j := range 3 {
			product[i][j] = m[i][0]*n[0][j] + m[i][1]*n[1][j] + m[i][2]*n[2][j]
		}
	}
	return product
}

// Add returns m + n.
func (m Mat3) Add(n Mat3) Mat3 {
	for i := range 3 {
		for j := range 3 {
			m[i][j] += n[i][j]
		}
	}
	return m
}

// Scale returns k·m.
func (m Mat3) Scale(k float64) Mat3 {
	for i := range 3 {
		for j := range 3 {
			m[i][j] *= k
		}
	}
	return m
}

// Transpose returns mᵀ.
func (m Mat3) Transpose() Mat3 {
	return Mat3{m.Column(0).Array(), m.Column(1).Array(), m.Column(2).Array()}
}

// Inverse returns m⁻¹, or false when m is singular.
func (m Mat3) Inverse() (Mat3, bool) {
	x, y, z := m.Column(0), m.Column(1), m.Column(2)
	determinant := x.Dot(y.Cross(z))
	if determinant == 0 {
		return Mat3{}, false
	}
	return Mat3{y.Cross(z).Array(), z.Cross(x).Array(), x.Cross(y).Array()}.Scale(1 / determinant), true
}

// Vee returns the vector of m's antisymmetric part: for a rotation, its axis
// times the sine of its angle.
func (m Mat3) Vee() Vec3 {
	return Vec3{m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1]}.Scale(0.5)
}

// Angle returns how far a rotation turns, in [0, π].
func (m Mat3) Angle() float64 {
	return math.Atan2(m.Vee().Norm(), (m[0][0]+m[1][1]+m[2][2]-1)/2)
}

// Euler is the inverse of [FromEuler].
func (m Mat3) Euler() (roll, pitch, yaw float64) {
	return math.Atan2(m[2][1], m[2][2]), math.Asin(Clamp(-m[2][0], -1, 1)), m.Yaw()
}

// Yaw returns the heading of the rotated x axis.
func (m Mat3) Yaw() float64 { return math.Atan2(m[1][0], m[0][0]) }

// Tilt returns the angle between the rotated z axis and the vertical.
func (m Mat3) Tilt() float64 { return math.Acos(Clamp(m[2][2], -1, 1)) }

// Orthonormal removes the rounding error that gathers in an integrated rotation.
func (m Mat3) Orthonormal() Mat3 {
	z := m.Column(2).Unit()
	y := z.Cross(m.Column(0)).Unit()
	return FromColumns(y.Cross(z), y, z)
}

// Pose places one frame in another.
type Pose struct {
	Rotation Mat3
	Position Vec3
}

// Apply takes a point from the placed frame to the outer one.
func (p Pose) Apply(point Vec3) Vec3 { return p.Rotation.Apply(point).Add(p.Position) }

// Unapply takes a point from the outer frame to the placed one.
func (p Pose) Unapply(point Vec3) Vec3 { return p.Rotation.Unapply(point.Sub(p.Position)) }

// Mul places inner, which is given in p's frame, in p's outer frame.
func (p Pose) Mul(inner Pose) Pose {
	return Pose{Rotation: p.Rotation.Mul(inner.Rotation), Position: p.Apply(inner.Position)}
}
