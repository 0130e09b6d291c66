package calibration

import (
	"fmt"
	"strings"

	"falconer/core/geom"
	"falconer/core/vision"
)

// Fit is a calibration and the views of a chessboard that it was made from.
type Fit struct {
	Calibration Calibration
	ErrorPx     float64 // rms reprojection error
	Views       []View
}

// View is one picture of the chessboard.
type View struct {
	Corners []vision.Pixel
	Tilt    float64 // of the board from the image's plane
}

// The image is judged in a grid of this many cells.
const gridColumns, gridRows = 8, 6

type grid [gridRows][gridColumns]bool

func (f Fit) covered() grid {
	var cells grid
	for _, view := range f.Views {
		for _, corner := range view.Corners {
			row := geom.Clamp(corner.V/float64(f.Calibration.Height)*gridRows, 0, gridRows-1)
			column := geom.Clamp(corner.U/float64(f.Calibration.Width)*gridColumns, 0, gridColumns-1)
			cells[int(row)][int(column)] = true
		}
	}
	return cells
}

// Coverage returns the share of the image that the board's corners have visited.
func (f Fit) Coverage() float64 {
	visited := 0.0
	for _, row := range f.covered() {
		for _, cell := range row {
			if cell {
				visited++
			}
		}
	}
	return visited / (gridRows * gridColumns)
}

// Doubts lists the reasons not to fly with the calibration, each with its remedy.
func (f Fit) Doubts() []string {
	const (
		mostErrorPx   = 1.0
		leastCoverage = 0.7
		leastTiltDeg  = 20
		leastViews    = 10
	)
	var doubts []string
	if len(f.Views) < leastViews {
		doubts = append(doubts, fmt.Sprintf("only %d views; take at least %d", len(f.Views), leastViews))
	}
	if f.ErrorPx > mostErrorPx {
		doubts = append(doubts, fmt.Sprintf("the error is over %g px; keep the board flat and still, or try another --model", mostErrorPx))
	}
	if f.Coverage() < leastCoverage {
		doubts = append(doubts, "poor coverage; show the board at the image's "+f.bareParts())
	}
	steepest := 0.0
	for _, view := range f.Views {
		steepest = max(steepest, view.Tilt)
	}
	if geom.Degrees(steepest) < leastTiltDeg {
		doubts = append(doubts, "the board always faces the camera, which leaves the focal length open; tilt it by 30 degrees")
	}
	return doubts
}

// bareParts names the ninths of the image that are less than three quarters visited.
func (f Fit) bareParts() string {
	names := [9]string{"top left", "top", "top right", "left", "middle", "right", "bottom left", "bottom", "bottom right"}
	var cells, visited [9]int
	for y, row := range f.covered() {
		for x, cell := range row {
			part := 3*(3*y/gridRows) + 3*x/gridColumns
			cells[part]++
			if cell {
				visited[part]++
			}
		}
	}
	var bare []string
	for part, name := range names {
		if 4*visited[part] < 3*cells[part] {
			bare = append(bare, name)
		}
	}
	return strings.Join(bare, ", ")
}
