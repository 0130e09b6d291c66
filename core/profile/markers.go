package profile

import (
	"slices"

	"falconer/core/geom"
	"falconer/core/vision"
)

const (
	// withRim is the side of a marker with the white that a detector needs round it, in its own sides.
	withRim = 1.25
	// printSlack, in metres, is finer than any printer.
	printSlack = 1e-6
)

// MarkerRow is equal square markers in a line on a target's top, numbered
// upward from FirstID.
type MarkerRow struct {
	FirstID  int       `toml:"first_id" range:"0,1000"`
	SizeM    float64   `toml:"size_m" range:"0.005,1"`
	OffsetsM []float64 `toml:"offsets_m" range:"-2,2"`
}

func (r MarkerRow) squares(origin, direction geom.Vec3) []vision.Square {
	squares := make([]vision.Square, len(r.OffsetsM))
	for i, offset := range r.OffsetsM {
		squares[i] = vision.Square{ID: r.FirstID + i, Centre: origin.AddScaled(direction, offset), Size: r.SizeM}
	}
	return squares
}

// Spaced reports whether the row has markers, each with its own white rim.
func (r MarkerRow) Spaced() bool {
	offsets := slices.Sorted(slices.Values(r.OffsetsM))
	for i := 1; i < len(offsets); i++ {
		if offsets[i]-offsets[i-1] < withRim*r.SizeM-printSlack {
			return false
		}
	}
	return len(offsets) > 0
}

// endID is the first id past the row's.
func (r MarkerRow) endID() int { return r.FirstID + len(r.OffsetsM) }

func (r MarkerRow) has(id int) bool { return id >= r.FirstID && id < r.endID() }

func (r MarkerRow) overlaps(other MarkerRow) bool {
	return max(r.FirstID, other.FirstID) < min(r.endID(), other.endID())
}
