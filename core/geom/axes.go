package geom

// FromDown returns the rotation whose z axis is the unit vector down, and whose
// x axis is as near as it can be to ahead. The two must not be parallel.
func FromDown(down, ahead Vec3) Mat3 {
	right := down.Cross(ahead).Unit()
	return FromColumns(right.Cross(down), right, down)
}

// FromForward returns the rotation whose x axis is along forward, and whose y
// axis is as near as it can be to aside. The two must not be parallel.
func FromForward(forward, aside Vec3) Mat3 {
	x, z := forward.Unit(), forward.Cross(aside).Unit()
	return FromColumns(x, z.Cross(x), z)
}

// Flattening returns the matrix that projects onto the plane with a unit normal.
func Flattening(normal Vec3) Mat3 { return Identity().Add(Outer(normal, normal.Scale(-1))) }

// Reflection returns the matrix that mirrors in the plane with a unit normal.
func Reflection(normal Vec3) Mat3 { return Identity().Add(Outer(normal, normal.Scale(-2))) }

// AngleTo returns how far one rotation is from another, in [0, π].
func (m Mat3) AngleTo(n Mat3) float64 { return m.Transpose().Mul(n).Angle() }
