package vision

import (
	"math"

	"falconer/core/geom"
)

// triangle is three model points, prepared for finding their pose from three
// rays.
type triangle struct {
	centre geom.Vec3
	sides  geom.Vec3 // squared lengths, each opposite the corner of that index
	toOwn  geom.Mat3 // from the model's axes to the triangle's
}

func newTriangle(a, b, c geom.Vec3) triangle {
	return triangle{
		centre: a.Add(b).Add(c).Scale(1.0 / 3),
		sides:  squaredSides(a, b, c),
		toOwn:  geom.FromForward(b.Sub(a), c.Sub(a)).Transpose(),
	}
}

func squaredSides(a, b, c geom.Vec3) geom.Vec3 {
	bc, ac, ab := c.Sub(b), c.Sub(a), b.Sub(a)
	return geom.V(bc.Dot(bc), ac.Dot(ac), ab.Dot(ab))
}

// poses appends the poses, at most four, that put the corners on three unit rays.
//
// The law of cosines on each side gives two homogeneous conics in the three
// ranges. Some blend of the two is a pair of lines, and each line meets a conic
// in at most two solutions.
func (t *triangle) poses(rays [3]geom.Vec3, poses []geom.Pose) []geom.Pose {
	cos12, cos02, cos01 := rays[1].Dot(rays[2]), rays[0].Dot(rays[2]), rays[0].Dot(rays[1])
	ratio02, ratio01 := t.sides.Y/t.sides.X, t.sides.Z/t.sides.X
	pair, other := degenerateBlend(
		conic{xx: 1, yy: 1 - ratio01, zz: -ratio01, xy: -cos01, yz: ratio01 * cos12},
		conic{xx: 1, yy: -ratio02, zz: 1 - ratio02, xz: -cos02, yz: ratio02 * cos12},
	)
	lines, crossing, ok := pair.split()
	if !ok {
		return poses
	}
	for _, line := range lines {
		along := line.Cross(crossing)
		a, b, c := other.form(crossing, crossing), other.form(crossing, along), other.form(along, along)
		discriminant := b*b - a*c
		if discriminant <= 0 {
			// Noise can push two close solutions off the real line; try their midpoint.
			poses = t.appendPose(poses, rays, crossing.Scale(-b).AddScaled(along, a))
			continue
		}
		q := -b - math.Copysign(math.Sqrt(discriminant), b)
		poses = t.appendPose(poses, rays, crossing.Scale(q).AddScaled(along, a))
		poses = t.appendPose(poses, rays, crossing.Scale(c).AddScaled(along, q))
	}
	return poses
}

// appendPose scales ranges to the triangle's size, and appends its pose if it
// is in front of the lens and has about the right shape.
func (t *triangle) appendPose(poses []geom.Pose, rays [3]geom.Vec3, ranges geom.Vec3) []geom.Pose {
	const mostDistortion = 0.04 // of the sum of the squared sides
	if !(ranges.X*ranges.Y > 0 && ranges.X*ranges.Z > 0) {
		return poses
	}
	a, b, c := rays[0].Scale(ranges.X), rays[1].Scale(ranges.Y), rays[2].Scale(ranges.Z)
	sides := squaredSides(a, b, c)
	size := t.sides.X + t.sides.Y + t.sides.Z
	scaleSquared := size / (sides.X + sides.Y + sides.Z)
	if !(sides.Scale(scaleSquared).Sub(t.sides).Norm() < mostDistortion*size) {
		return poses
	}
	scale := math.Copysign(math.Sqrt(scaleSquared), ranges.X)
	rotation := geom.FromForward(b.Sub(a).Scale(scale), c.Sub(a).Scale(scale)).Mul(t.toOwn)
	centre := a.Add(b).Add(c).Scale(scale / 3)
	return append(poses, geom.Pose{Rotation: rotation, Position: centre.Sub(rotation.Apply(t.centre))})
}
