package sim

import (
	"image"
	"time"

	"falconer/core/aruco"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/vision"
	"falconer/drivers/sim/render"
)

const (
	shutterTime = 4 * time.Millisecond
	sensorNoise = 4 // grey levels, in an ideal world too

	cardboardGrey, rodGrey, padGrey = 150, 90, 50
)

// Detector finds the markers in the down camera's rendered images.
type Detector interface {
	// Show hands over an image taken at a time. Any goroutine may call draw.
	Show(at time.Duration, draw func(*image.Gray))
	// Found returns what was in the oldest image not yet returned, if it is ready.
	Found() (device.Frame, bool)
}

// RenderFor has the down camera draw its images, with these markers by id, for
// a detector. With none it goes back to reporting image points.
func (w *World) RenderFor(detector Detector, patterns map[int]aruco.Pattern) {
	c := w.downCamera
	c.studio, c.stuck = nil, false
	if detector != nil {
		c.studio = &studio{detector: detector, patterns: patterns, compose: w.composePicture}
	}
}

// studio is what a camera needs to render its images.
type studio struct {
	detector Detector
	patterns map[int]aruco.Pattern
	compose  func() *render.Picture

	// The last exposure, from which the image's motion is known.
	lastAt      time.Duration
	lastEye     geom.Pose
	lastSubject *parcel
	lastPlace   geom.Vec3 // of that parcel
}

// composePicture paints the nearest perch, the held or nearest parcel, and the jaws' pads.
func (w *World) composePicture() *render.Picture {
	c, body := w.downCamera, w.pose()
	picture := &render.Picture{Lens: c.lens, Eye: body.Mul(c.mount), Noise: sensorNoise, Seed: c.chance.Uint64()}
	if near := nearest(w.perches, body.Position); near != nil {
		rod := near.rod
		picture.Box(rod.Top, geom.Down(rod.Radius), geom.V(rod.Radius, rod.HalfLength, rod.Radius), rodGrey)
		w.paintMarkers(picture, rod.Top, c.perchSquares)
	}
	subject := w.parcelInView()
	if w.gripper != nil {
		w.paintJaws(picture, subject)
	}
	picture.Smear = c.studio.smear(w.now, picture, subject)
	return picture
}

// paintJaws paints the pads and the parcel, which may be nil, with the nearer last.
func (w *World) paintJaws(picture *render.Picture, subject *parcel) {
	shape, jaws := w.parcels.shape(), w.gripper.frame(w.pose())
	paintPads := func() {
		for _, pad := range w.gripper.pads() {
			picture.Box(jaws, pad.centre, pad.half, padGrey)
		}
	}
	padsInFront := subject == nil || subject.pose.Unapply(jaws.Position).Z < -shape.half.Z
	if !padsInFront {
		paintPads()
	}
	if subject != nil {
		picture.Box(subject.pose, shape.centre, shape.half, cardboardGrey)
		w.paintMarkers(picture, subject.pose, w.downCamera.parcelSquares)
	}
	if padsInFront {
		paintPads()
	}
}

func (w *World) paintMarkers(picture *render.Picture, pose geom.Pose, squares []vision.Square) {
	if w.faults.markersHidden {
		return
	}
	for _, square := range squares {
		picture.Marker(pose, square.Corners(), w.downCamera.studio.patterns[square.ID])
	}
}

// smear returns how far the parcel's image moves during an exposure, or if it
// is out of view, that of a point 1 m in front of the lens.
func (s *studio) smear(now time.Duration, picture *render.Picture, subject *parcel) vision.Pixel {
	place := picture.Eye.Apply(geom.V(0, 0, 1))
	before := place
	if subject != nil && subject == s.lastSubject {
		if _, inView := picture.Lens.Project(picture.Eye.Unapply(subject.pose.Position)); inView {
			place, before = subject.pose.Position, s.lastPlace
		}
	}
	to, _ := picture.Lens.Project(picture.Eye.Unapply(place))
	from, known := picture.Lens.Project(s.lastEye.Unapply(before))
	share := float64(shutterTime) / float64(max(now-s.lastAt, shutterTime))
	s.lastAt, s.lastEye, s.lastSubject = now, picture.Eye, subject
	if subject != nil {
		s.lastPlace = subject.pose.Position
	}
	if !known {
		return vision.Pixel{}
	}
	return vision.Pixel{U: share * (to.U - from.U), V: share * (to.V - from.V)}
}
