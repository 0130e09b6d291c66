package vision

import "falconer/core/geom"

// Square is a printed marker that lies on a target's top face with its top
// edge toward the target's +x.
type Square struct {
	ID     int
	Centre geom.Vec3 // in the target's frame
	Size   float64   // length of a side
}

// Corners returns the corners in the target's frame, in ArUco's order:
// clockwise from the top left, as seen from above.
func (s Square) Corners() [4]geom.Vec3 {
	half := s.Size / 2
	return [4]geom.Vec3{
		s.Centre.Add(geom.V(half, -half, 0)),
		s.Centre.Add(geom.V(half, half, 0)),
		s.Centre.Add(geom.V(-half, half, 0)),
		s.Centre.Add(geom.V(-half, -half, 0)),
	}
}
