package vision

import "falconer/core/geom"

// Match pairs a point in the target's frame with the place where it was seen.
type Match struct {
	Model geom.Vec3
	Image Pixel
}

// Fix is one measurement of a target.
type Fix struct {
	// Pose places the target's frame in the camera's.
	Pose geom.Pose
	// Points is how many matches the pose rests on.
	Points int
	// Covariance, in m², is that of Pose.Position in the camera frame for 1 px
	// of noise on each image coordinate. Scale it by the real noise's variance.
	Covariance geom.Mat3
}
