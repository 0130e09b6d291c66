package sheets

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"falconer/core/aruco"
	"falconer/core/profile"
	"falconer/core/vision"
)

// Set is the sheets for one target.
type Set struct {
	paper  Paper
	about  string // at the foot of every page
	pieces []piece
}

// Parcel returns the six faces of the profile's box. A face that is too large
// for the paper gives a label for each of its markers.
func Parcel(p *profile.Profile, paper Paper) (Set, error) {
	squares, box := p.BoxSquares(), p.Parcel.Dimensions()
	patterns, err := p.Camera.Patterns(squares)
	if err != nil {
		return Set{}, err
	}
	size := box.Scale(mmPerMetre)
	set := Set{paper: paper, about: fmt.Sprintf("Box of %s x %s x %s mm, dictionary %s",
		millimetres(size.X), millimetres(size.Y), millimetres(size.Z), p.Camera.Dictionary)}
	for face := range vision.Bottom + 1 {
		own := slices.DeleteFunc(slices.Clone(squares), func(s vision.Square) bool { return s.Face != face })
		if whole := wholeFace(face, box, own, patterns); len(own) > 0 && len(whole.tiles(paper.room())) == 1 {
			set.pieces = append(set.pieces, whole)
			continue
		}
		for _, square := range own {
			one := label(square, patterns[square.ID], strings.ToUpper(face.String()), "the middle of the face", tabLeft)
			one.title = fmt.Sprintf("Parcel, %s face: id %d", face, square.ID)
			set.pieces = append(set.pieces, one.tiles(paper.room())...)
		}
	}
	return set, nil
}

// Perch returns a label for each marker on the profile's perch.
func Perch(p *profile.Profile, paper Paper) (Set, error) {
	if !p.Perch.Markers.Spaced() {
		return Set{}, profile.KeyError{
			Key: "perch.markers.offsets_m", Reason: "needs markers with a quarter of size_m of white between them",
		}
	}
	squares := p.Perch.Squares()
	patterns, err := p.Camera.Patterns(squares)
	if err != nil {
		return Set{}, err
	}
	set := Set{paper: paper, about: "Perch, dictionary " + p.Camera.Dictionary}
	for _, square := range squares {
		one := label(square, patterns[square.ID], "PERCH", "the perching point", tabAbove)
		one.title = fmt.Sprintf("Perch: id %d. Keep it flat and level on the left-to-right rod", square.ID)
		set.pieces = append(set.pieces, one.tiles(paper.room())...)
	}
	return set, nil
}

// Chessboard returns the largest board with these inner corners that fits on a page.
func Chessboard(columns, rows int, paper Paper) (Set, error) {
	const whiteMm, leastSquareMm = 5, 5 // the page's margin is white too
	across, down := min(columns, rows)+1, max(columns, rows)+1
	room := paper.room().grown(-whiteMm)
	square := math.Floor(min(room.width/float64(across), room.height/float64(down)))
	if square < leastSquareMm {
		return Set{}, fmt.Errorf("a board of %dx%d would have squares under %d mm on %s", columns, rows, leastSquareMm, paper.Name)
	}
	cells := make(aruco.Pattern, down)
	for row := range cells {
		for column := range across {
			cells[row] = append(cells[row], (row+column)%2 == 1)
		}
	}
	board := rectangle{0, 0, square * float64(across), square * float64(down)}
	return Set{
		paper: paper, about: fmt.Sprintf("For falconer calibrate camera --board %dx%d", columns, rows),
		pieces: []piece{{
			title:  fmt.Sprintf("Chessboard: %d x %d inner corners, squares of %g mm", columns, rows, square),
			advice: "Glue the whole page to something flat and stiff.",
			cut:    board.grown(whiteMm), prints: []block{{board, cells}}, uncut: true,
		}},
	}, nil
}
