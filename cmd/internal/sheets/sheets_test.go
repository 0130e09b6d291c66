package sheets

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"falconer/configs"
	"falconer/core/aruco"
	"falconer/core/profile"
	"falconer/core/testkit"
)

const pixelsPerMm = 4

func lab(sets ...string) *profile.Profile {
	return testkit.Must(configs.LoadProfile(configs.Options{Sets: sets}))
}

// poppler passes a set's PDF through one of Poppler's programs.
func poppler(t *testing.T, set Set, program string, args ...string) []byte {
	t.Helper()
	_, err := exec.LookPath(program)
	testkit.NeedTool(t, err)
	var pdf bytes.Buffer
	testkit.Must(set.Write(&pdf))
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stdin = &pdf
	return testkit.Must(command.Output())
}

type page struct{ *image.Gray }

func render(t *testing.T, set Set, number int) page {
	t.Helper()
	only := fmt.Sprint(number)
	picture := poppler(t, set, "pdftoppm", "-png", "-gray", "-r", fmt.Sprint(25.4*pixelsPerMm), "-f", only, "-l", only, "-")
	decoded := testkit.Must(png.Decode(bytes.NewReader(picture)))
	grey := image.NewGray(decoded.Bounds())
	draw.Draw(grey, grey.Rect, decoded, image.Point{}, draw.Src)
	return page{grey}
}

func (p page) black(at image.Point) bool {
	return at.In(p.Bounds()) && p.GrayAt(at.X, at.Y).Y < 128
}

func (p page) whiteAt(xMm, yMm float64) bool {
	return !p.black(image.Pt(int(xMm*pixelsPerMm), int(yMm*pixelsPerMm)))
}

// blots returns the bounds of the joined areas of ink that are over 20 mm wide, from the top down.
func (p page) blots() (found []rectangle) {
	visited := image.NewGray(p.Bounds())
	for i := range p.Bounds().Dx() * p.Bounds().Dy() {
		start := image.Pt(i%p.Bounds().Dx(), i/p.Bounds().Dx())
		if !p.black(start) {
			continue
		}
		var bounds image.Rectangle
		for open := []image.Point{start}; len(open) > 0; open = open[1:] {
			if at := open[0]; p.black(at) && visited.GrayAt(at.X, at.Y).Y == 0 {
				visited.SetGray(at.X, at.Y, color.Gray{Y: 1})
				bounds = bounds.Union(image.Rect(at.X, at.Y, at.X+1, at.Y+1))
				for near := range 9 {
					open = append(open, at.Add(image.Pt(near%3-1, near/3-1)))
				}
			}
		}
		mm := func(pixels int) float64 { return float64(pixels) / pixelsPerMm }
		if blot := (rectangle{mm(bounds.Min.X), mm(bounds.Min.Y), mm(bounds.Dx()), mm(bounds.Dy())}); blot.width > 20 {
			found = append(found, blot)
		}
	}
	return found
}

// shows reports whether a marker is printed at a place, with white all round.
func (p page) shows(at rectangle, pattern aruco.Pattern) bool {
	cells := len(pattern)
	cell := at.width / float64(cells)
	for row := -1; row <= cells; row++ {
		for column := -1; column <= cells; column++ {
			white := min(row, column) < 0 || max(row, column) == cells || pattern[row][column]
			if p.whiteAt(at.x+(float64(column)+0.5)*cell, at.y+(float64(row)+0.5)*cell) != white {
				return false
			}
		}
	}
	return true
}

func wantMm(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 0.51 {
		t.Errorf("%s is %.2f mm, want %g", what, got, want)
	}
}

func TestTheLidIsPrintedAtTrueSize(t *testing.T) {
	for name, c := range map[string]struct {
		width, height float64
		dictionary    string
	}{"a4": {210, 297, "4x4_50"}, "letter": {215.9, 279.4, "apriltag_36h11"}} {
		sheet := render(t, testkit.Must(Parcel(lab("camera.dictionary="+c.dictionary), testkit.Must(ParsePaper(name)))), 1)
		wantMm(t, "the page's width", float64(sheet.Bounds().Dx())/pixelsPerMm, c.width)
		wantMm(t, "the page's height", float64(sheet.Bounds().Dy())/pixelsPerMm, c.height)
		blots := sheet.blots()
		markers := slices.DeleteFunc(slices.Clone(blots), func(b rectangle) bool { return math.Abs(b.width-b.height) > 1 || b.width < 35 })
		if len(markers) != 3 {
			t.Fatalf("%s: %v", name, blots)
		}
		for i, marker := range markers {
			wantMm(t, "a marker", marker.width, 40)
			wantMm(t, "its place in the row", marker.y-markers[0].y, 55*float64(i))
			// The last id is foremost, and forward is up the page.
			if !sheet.shows(marker, testkit.Must(testkit.Must(aruco.Lookup(c.dictionary)).Pattern(2-i))) {
				t.Errorf("%s: marker %d is misdrawn", name, 2-i)
			}
		}
		wantMm(t, "the ruler", blots[len(blots)-1].width, 100)
	}
}

func TestTheChessboardHasItsCornersAndSize(t *testing.T) {
	board := render(t, testkit.Must(Chessboard(9, 6, testkit.Must(ParsePaper("letter")))), 1).blots()[0]
	wantMm(t, "seven squares", board.width, 140)
	wantMm(t, "ten squares", board.height, 200)
}

func TestTheLongestTextsStayInsideTheMargins(t *testing.T) {
	p, paper := lab("camera.dictionary=aruco_original"), testkit.Must(ParsePaper("a4"))
	row := profile.MarkerRow{FirstID: 1000, SizeM: 0.2, OffsetsM: []float64{-0.3125}}
	p.Perch.Markers, p.Parcel = row, profile.Parcel{LengthM: 1, WidthM: 1, HeightM: 1, Markers: row}
	const pointsPerMm = 72 / 25.4
	wordEnds := regexp.MustCompile(`xMax="([\d.]+)".*>(.*)</word>`)
	for _, set := range []Set{testkit.Must(Perch(p, paper)), testkit.Must(Parcel(p, paper)), testkit.Must(Chessboard(9, 6, paper))} {
		words := wordEnds.FindAllStringSubmatch(string(poppler(t, set, "pdftotext", "-bbox", "-", "-")), -1)
		if len(words) == 0 {
			t.Fatalf("%s: no text", set.about)
		}
		for _, word := range words {
			if right := testkit.Must(strconv.ParseFloat(word[1], 64)) / pointsPerMm; right > paper.width-margin {
				t.Errorf("%s: %q ends at %.0f mm", set.about, word[2], right)
			}
		}
	}
}

func TestALargeBoxGetsLabelsAndALargeMarkerTiles(t *testing.T) {
	p, paper := lab(), testkit.Must(ParsePaper("a4"))
	p.Parcel = profile.Parcel{LengthM: 0.9, WidthM: 0.5, HeightM: 0.3, Markers: profile.MarkerRow{SizeM: 0.2, OffsetsM: []float64{-0.3, 0}}}
	set := testkit.Must(Parcel(p, paper))
	text := string(poppler(t, set, "pdftotext", "-", "-"))
	for _, want := range []string{"300 mm back, measured from the middle", "id 1, row 2 of 2, column 2 of 2", "bottom face: id 6"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in the sheets", want)
		}
	}
	border := 0.0
	for number := 1; number <= 2; number++ {
		sheet := render(t, set, number)
		y := int((sheet.blots()[0].y + 10) * pixelsPerMm)
		for x := range sheet.Rect.Dx() {
			// Ink with none near it is the dashed line.
			if sheet.black(image.Pt(x, y)) && (sheet.black(image.Pt(x-3, y)) || sheet.black(image.Pt(x+3, y))) {
				border += 1.0 / pixelsPerMm
			}
		}
	}
	wantMm(t, "the top of a marker in two halves", border, 200)
}
