// Package sheets prints markers and chessboards at true size, as PDF. Lengths
// on paper are millimetres, to the right and down from a top left corner.
package sheets

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"falconer/core/aruco"
	"falconer/core/geom"
	"falconer/core/vision"
)

const (
	mmPerMetre = 1000
	// rim is the white that a label leaves round its marker, as a share of the marker's side.
	rim = 1.0 / 6
	// captionSize is the side of the square that names a piece after it is cut out.
	captionSize = 13
)

type rectangle struct{ x, y, width, height float64 }

func (r rectangle) grown(by float64) rectangle {
	return rectangle{r.x - by, r.y - by, r.width + 2*by, r.height + 2*by}
}

func (r rectangle) overlaps(o rectangle) bool {
	return r.x < o.x+o.width && o.x < r.x+r.width && r.y < o.y+o.height && o.y < r.y+r.height
}

// block is a pattern of cells and its place on a piece.
type block struct {
	rectangle
	cells aruco.Pattern
}

// piece is one thing to cut out.
type piece struct {
	title, advice string
	name          string // stays on the piece, where there is room
	face          vision.Face
	cut           rectangle
	prints        []block
	centred       bool // its marker is placed by measuring, so its centre lines are shown
	uncut         bool // it stays on its page, and has no way up
}

func (p piece) hasRoomForCaption() bool {
	caption := rectangle{0, 0, captionSize, captionSize}
	return p.cut.x == 0 && p.cut.y == 0 && min(p.cut.width, p.cut.height) >= captionSize &&
		!slices.ContainsFunc(p.prints, func(m block) bool { return m.grown(rim * m.width).overlaps(caption) })
}

// toward names a direction along one of a target's axes.
func toward(direction geom.Vec3) string {
	for face, word := range [...]string{"up", "forward", "right", "back", "left", "down"} {
		if direction.Dot(vision.Face(face).Outward()) > 0 {
			return word
		}
	}
	return ""
}

func millimetres(length float64) string { return fmt.Sprintf("%g", math.Round(10*length)/10) }

// wholeFace is a piece that covers one face of a box.
func wholeFace(face vision.Face, box geom.Vec3, squares []vision.Square, patterns map[int]aruco.Pattern) piece {
	width, height := face.Extent(box.Scale(mmPerMetre))
	p := piece{name: strings.ToUpper(face.String()), face: face, cut: rectangle{0, 0, width, height}}
	right, up := face.Axes()
	var ids []string
	for _, square := range squares {
		corner, size := square.Corners()[0].Scale(mmPerMetre), square.Size*mmPerMetre
		place := rectangle{width/2 + corner.Dot(right), height/2 - corner.Dot(up), size, size}
		p.prints = append(p.prints, block{place, patterns[square.ID]})
		ids = append(ids, fmt.Sprint(square.ID))
	}
	p.title = fmt.Sprintf("Parcel, %s face: id %s", face, strings.Join(ids, ", "))
	p.advice = fmt.Sprintf("Cut on the dashed line. It covers the whole face, %s x %s mm.", millimetres(width), millimetres(height))
	return p
}

// tabSide is where a label has the tab for its caption, which must be out of the way of the row.
type tabSide int

const (
	tabLeft tabSide = iota
	tabAbove
)

// label is a piece with one marker, to be placed by measuring from origin.
func label(square vision.Square, pattern aruco.Pattern, name, origin string, tab tabSide) piece {
	size := square.Size * mmPerMetre
	white := rim * size
	p := piece{name: fmt.Sprintf("%s %d", name, square.ID), face: square.Face, centred: true}
	marker := rectangle{white + captionSize + 1, white, size, size}
	if tab == tabAbove {
		marker.x, marker.y = marker.y, marker.x
	}
	p.cut, p.prints = rectangle{0, 0, marker.x + size + white, marker.y + size + white}, []block{{marker, pattern}}

	where := "at " + origin
	right, up := square.Face.Axes()
	offset := right.Scale(square.Centre.Dot(right)).AddScaled(up, square.Centre.Dot(up))
	if offset.Norm() > 0 {
		where = fmt.Sprintf("%s mm %s, measured from %s", millimetres(offset.Norm()*mmPerMetre), toward(offset), origin)
	}
	p.advice = fmt.Sprintf("Put the marker's centre, where the ticks cross, %s.", where)
	return p
}

// tiles cuts a piece into equal parts that are no larger than room.
func (p piece) tiles(room rectangle) []piece {
	columns, rows := math.Ceil(p.cut.width/room.width), math.Ceil(p.cut.height/room.height)
	if columns*rows == 1 {
		return []piece{p}
	}
	width, height := p.cut.width/columns, p.cut.height/rows
	var parts []piece
	for row := range int(rows) {
		for column := range int(columns) {
			part := p
			part.title += fmt.Sprintf(", row %d of %g, column %d of %g: join edge to edge", row+1, rows, column+1, columns)
			part.cut = rectangle{float64(column) * width, float64(row) * height, width, height}
			parts = append(parts, part)
		}
	}
	return parts
}
