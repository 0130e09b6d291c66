package profile

import (
	"math"
	"slices"

	"falconer/core/aruco"
	"falconer/core/geom"
	"falconer/core/vision"
)

// BoxSquares returns all the parcel's markers: the row along the lid, then one
// in the middle of each other face.
func (p *Profile) BoxSquares() []vision.Square {
	const (
		share   = 0.75 // of the face's shorter edge, which leaves a white cell all round
		largest = 0.12 // m; with its white rim it fits on one page
	)
	squares, box := p.Parcel.Squares(), p.Parcel.Dimensions()
	for i, id := range p.faceIDs() {
		face := vision.Front + vision.Face(i)
		squares = append(squares, vision.Square{
			ID: id, Face: face, Centre: face.Outward().Mul(box).Scale(0.5),
			Size: min(share*min(face.Extent(box)), largest),
		})
	}
	return squares
}

// faceIDs returns the ids that follow the lid's. They pass over the perch's,
// fitted or not, and go round at the dictionary's end, so that any choice of
// ids for the two rows stays valid.
func (p *Profile) faceIDs() []int {
	const faces = int(vision.Bottom)
	lid, perch := p.Parcel.Markers, p.Perch.Markers
	end := math.MaxInt
	// Another detector may know markers that the dictionary lacks.
	if dictionary, err := aruco.Lookup(p.Camera.Dictionary); err == nil && lid.endID() <= dictionary.Size {
		end = dictionary.Size
	}
	var ids []int
	for step := len(lid.OffsetsM); step < end && len(ids) < faces; step++ {
		if id := (lid.FirstID + step) % end; !perch.has(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Dimensions returns the box's length, width and height.
func (p Parcel) Dimensions() geom.Vec3 { return geom.V(p.LengthM, p.WidthM, p.HeightM) }

// FittingRow returns the lid's row if it fits the lid. Otherwise it lays out a
// new one, with no more markers and one in the middle, which is in view at contact.
func (p Parcel) FittingRow() MarkerRow {
	row := p.Markers
	label := withRim*row.SizeM - printSlack
	overhangs := func(offset float64) bool { return 2*math.Abs(offset)+label > p.LengthM }
	if row.Spaced() && label <= p.WidthM && !slices.ContainsFunc(row.OffsetsM, overhangs) {
		return row
	}
	wholeMm := func(length float64) float64 { return math.Floor(1000*(length+printSlack)) / 1000 }
	row.SizeM = min(row.SizeM, wholeMm(min(p.LengthM, p.WidthM)/withRim))
	outer := wholeMm((p.LengthM - withRim*row.SizeM) / 2)
	row.OffsetsM = []float64{-outer, 0, outer}
	if !row.Spaced() || len(p.Markers.OffsetsM) < len(row.OffsetsM) {
		row.OffsetsM = []float64{0}
	}
	return row
}
