package sim

import (
	"cmp"
	"math"
	"slices"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/vision"
)

const leastMarkerSide = 10 // pixels

// downCamera finds the square markers on parcels and perches.
type downCamera struct {
	camera
	parcelSquares, perchSquares []vision.Square
	jaws                        *gripper // nil without one
}

// parcelInView returns the parcel in the jaws, or else the nearest, or nil.
func (w *World) parcelInView() *parcel {
	if w.parcels == nil {
		return nil
	}
	return cmp.Or(w.parcels.held, w.parcels.nearest(w.pose().Position))
}

func (w *World) lookDown() device.Frame {
	if w.faults.markersHidden {
		return device.Frame{}
	}
	body := w.pose()
	return device.Frame{Markers: w.downCamera.see(body, w.parcelInView(), nearest(w.perches, body.Position))}
}

// see returns the markers of the nearest parcel and perch, either of which may
// be nil. A held parcel fills the view.
func (c *downCamera) see(body geom.Pose, subject *parcel, near *perch) []device.Marker {
	var markers []device.Marker
	if subject != nil {
		markers = c.appendVisible(markers, relative(body, subject.pose), c.parcelSquares)
		subject.seen = subject.seen || slices.ContainsFunc(markers, c.onLid)
		if subject.state == parcelHeld {
			return markers
		}
	}
	if near != nil {
		markers = c.appendVisible(markers, relative(body, near.rod.Top), c.perchSquares)
	}
	return markers
}

func (c *downCamera) onLid(marker device.Marker) bool {
	return slices.ContainsFunc(c.parcelSquares, func(s vision.Square) bool { return s.ID == marker.ID && s.Face == vision.Top })
}

// appendVisible takes the target's pose in the body frame.
func (c *downCamera) appendVisible(markers []device.Marker, target geom.Pose, squares []vision.Square) []device.Marker {
	eye := target.Unapply(c.mount.Position)
	for _, square := range squares {
		if !square.Readable(eye) {
			continue
		}
		if marker, whole := c.image(target, square); whole {
			markers = append(markers, marker)
		}
	}
	return markers
}

func (c *downCamera) image(target geom.Pose, square vision.Square) (marker device.Marker, whole bool) {
	marker.ID = square.ID
	for i, corner := range square.Corners() {
		point := target.Apply(corner)
		pixel, inView := c.project(point)
		if !inView || c.behindPad(point) {
			return marker, false
		}
		marker.Corners[i] = pixel
	}
	return marker, breadth(marker.Corners) >= leastMarkerSide && !c.behindPad(target.Apply(square.Centre))
}

// breadth is the distance across a marker's image at its narrowest. A slanted
// one can be a sliver though all its sides are long.
func breadth(c [4]vision.Pixel) float64 {
	area := ((c[2].U-c[0].U)*(c[3].V-c[1].V) - (c[2].V-c[0].V)*(c[3].U-c[1].U)) / 2
	longest := 0.0
	for i, corner := range c {
		next := c[(i+1)%len(c)]
		longest = max(longest, math.Hypot(next.U-corner.U, next.V-corner.V))
	}
	return area / longest
}

func (c *downCamera) behindPad(point geom.Vec3) bool {
	if c.jaws == nil {
		return false
	}
	origin := c.jaws.spec.PositionM.Vec()
	eye, point := c.mount.Position.Sub(origin), point.Sub(origin)
	pads := c.jaws.pads()
	return pads[0].blocks(eye, point) || pads[1].blocks(eye, point)
}
