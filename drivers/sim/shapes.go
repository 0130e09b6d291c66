package sim

import (
	"math"

	"falconer/core/geom"
)

// box has its edges along the axes of the frame that it is given in.
type box struct{ centre, half geom.Vec3 }

func (b box) contains(point geom.Vec3) bool {
	offset := point.Sub(b.centre)
	return math.Abs(offset.X) < b.half.X && math.Abs(offset.Y) < b.half.Y && math.Abs(offset.Z) < b.half.Z
}

// blocks reports whether the straight line between two points meets the box.
func (b box) blocks(from, to geom.Vec3) bool {
	start, step, half := from.Sub(b.centre).Array(), to.Sub(from).Array(), b.half.Array()
	enter, leave := 0.0, 1.0
	for axis := range start {
		if step[axis] == 0 {
			if math.Abs(start[axis]) > half[axis] {
				return false
			}
			continue
		}
		near, far := (-half[axis]-start[axis])/step[axis], (half[axis]-start[axis])/step[axis]
		enter, leave = max(enter, min(near, far)), min(leave, max(near, far))
	}
	return enter <= leave
}

// segment is a straight line of some length between two points.
type segment struct{ from, to geom.Vec3 }

// distanceTo returns how close two segments come.
func (s segment) distanceTo(other segment) float64 {
	u, v, apart := s.to.Sub(s.from), other.to.Sub(other.from), s.from.Sub(other.from)
	uu, uv, vv := u.Dot(u), u.Dot(v), v.Dot(v)
	along := 0.0 // parallel segments may start anywhere
	if skew := uu*vv - uv*uv; skew > 1e-12 {
		along = geom.Clamp((uv*v.Dot(apart)-vv*u.Dot(apart))/skew, 0, 1)
	}
	alongOther := geom.Clamp((uv*along+v.Dot(apart))/vv, 0, 1)
	along = geom.Clamp((uv*alongOther-u.Dot(apart))/uu, 0, 1)
	return apart.AddScaled(u, along).AddScaled(v, -alongOther).Norm()
}

// relative returns inner's pose as seen from frame, both being in one outer frame.
func relative(frame, inner geom.Pose) geom.Pose {
	return geom.Pose{Rotation: frame.Rotation.Transpose().Mul(inner.Rotation), Position: frame.Unapply(inner.Position)}
}

// shifted returns a pose's frame moved to one of its own points.
func shifted(pose geom.Pose, point geom.Vec3) geom.Pose {
	return geom.Pose{Rotation: pose.Rotation, Position: pose.Apply(point)}
}
