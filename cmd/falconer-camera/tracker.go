//go:build opencv

package main

import (
	"errors"
	"image"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"falconer/core/aruco"
	"falconer/core/device"
	"falconer/core/vision"
)

const (
	// sweepEvery images the whole frame is searched at full size even while all
	// is well, for new markers that are too small for the half-size search.
	sweepEvery = 10
	// largeCell is the size in pixels of a marker's cells from which corner
	// refinement ends in the same place wherever it starts.
	largeCell = 5.3
	// A region is this many pixels wider each way than a marker that was seen in
	// this image, or in the one before.
	seenMargin, trackedMargin = 14, 30
)

// tracker finds markers in a video for a fraction of the cost of OpenCV's
// defaults, which spend their time on the contours of noise and texture.
//
// It searches each image at half size, with a threshold set above the noise,
// which finds large markers wherever they enter. Small ones are searched for at
// full size in the regions where they last were. If one is lost, or none is in
// view, it falls back to the whole frame.
type tracker struct {
	searcher
	half       gocv.Mat
	sinceSweep int

	// The image in hand, what is found in it so far, and what was in the one before.
	grey        gocv.Mat
	light       lighting
	found, last []device.Marker
}

func newTracker(dictionary aruco.Dictionary) *tracker {
	return &tracker{searcher: newSearcher(dictionary), half: gocv.NewMat()}
}

// find returns the markers in the next image, valid until the next call.
func (t *tracker) find(grey gocv.Mat) ([]device.Marker, error) {
	pixels, err := grey.DataPtrUint8()
	if err != nil {
		return nil, err
	}
	t.grey, t.light, t.last, t.found = grey, lightingOf(pixels), t.found, nil
	for _, step := range []func() error{t.searchHalfSize, t.follow, t.sweep, t.searchBesideNewcomers} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return t.found, nil
}

func (t *tracker) searchHalfSize() error {
	size := image.Pt(t.grey.Cols(), t.grey.Rows()).Div(2)
	even := t.grey.Region(image.Rectangle{Max: size.Mul(2)})
	defer release(&even)
	if err := gocv.Resize(even, &t.half, size, 0, 0, gocv.InterpolationArea); err != nil {
		return err
	}
	rough, err := t.search(t.half, quickAtHalfSize(t.light))
	toFullImage(rough, 2, vision.Pixel{U: 0.5, V: 0.5})
	return errors.Join(err, t.confirm(rough))
}

// follow looks for the last image's other markers near where they were.
func (t *tracker) follow() error {
	for _, marker := range t.last {
		if near(t.found, marker, trackedMargin) {
			continue
		}
		if err := t.measure(marker, trackedMargin); err != nil {
			return err
		}
	}
	return nil
}

// sweep searches the whole frame at full size, if that is due.
func (t *tracker) sweep() error {
	lost := slices.ContainsFunc(t.last, func(marker device.Marker) bool { return !near(t.found, marker, trackedMargin) })
	t.sinceSweep++
	if !lost && len(t.last) > 0 && t.sinceSweep < sweepEvery {
		return nil
	}
	t.sinceSweep = 0
	rough, err := t.search(t.grey, quick(t.light))
	return errors.Join(err, t.confirm(rough))
}

// searchBesideNewcomers looks thoroughly round each small marker that has just
// appeared. Markers come in groups, and at this size a quick search misses some.
func (t *tracker) searchBesideNewcomers() error {
	const reach = 4 // sides
	var searched image.Rectangle
	for _, marker := range t.found {
		if t.cell(marker) >= largeCell || near(t.last, marker, trackedMargin) || bounds(marker).In(searched) {
			continue
		}
		margin := int(reach * side(marker))
		searched = bounds(marker).Inset(-margin / 2)
		rough, err := t.searchRegion(marker, margin)
		if err := errors.Join(err, t.confirm(rough)); err != nil {
			return err
		}
	}
	return nil
}

// confirm takes in those of a quick search's markers that are not yet found.
func (t *tracker) confirm(rough []device.Marker) error {
	for _, marker := range rough {
		if near(t.found, marker, 0) {
			continue
		}
		refined, settled, err := t.settle(t.grey, marker)
		if err == nil && (!settled || t.cell(refined) < largeCell) {
			err = t.measure(marker, seenMargin)
		}
		if err != nil {
			return err
		}
		if !near(t.found, marker, 0) {
			t.found = append(t.found, refined)
		}
	}
	return nil
}

// measure takes in a marker just as OpenCV's defaults would place it, if they find it.
func (t *tracker) measure(expected device.Marker, margin int) error {
	markers, err := t.searchRegion(expected, margin)
	for _, marker := range markers {
		if marker.ID == expected.ID && !near(t.found, marker, 0) {
			refined, err := t.refine(t.grey, marker, usualWindow)
			t.found = append(t.found, refined)
			return err
		}
	}
	return err
}

// searchRegion searches thoroughly round a marker's place, for markers of about its size.
func (t *tracker) searchRegion(expected device.Marker, margin int) ([]device.Marker, error) {
	const leastShare = 0.6 // of the expected side
	// A region that leaves the image would abort the process.
	area := bounds(expected).Inset(-margin).Intersect(image.Rect(0, 0, t.grey.Cols(), t.grey.Rows()))
	if area.Empty() {
		return nil, nil
	}
	region := t.grey.Region(area)
	defer release(&region)
	markers, err := t.search(region, thorough(leastShare*side(expected)))
	toFullImage(markers, 1, vision.Pixel{U: float64(area.Min.X), V: float64(area.Min.Y)})
	return markers, err
}

// toFullImage converts markers from a shrunken or cropped image, whose first pixel is at origin in the full one.
func toFullImage(markers []device.Marker, scale float64, origin vision.Pixel) {
	for m := range markers {
		for i, corner := range markers[m].Corners {
			markers[m].Corners[i] = vision.Pixel{U: scale*corner.U + origin.U, V: scale*corner.V + origin.V}
		}
	}
}

func side(marker device.Marker) float64 {
	perimeter := 0.0
	for i, corner := range marker.Corners {
		perimeter += distance(corner, marker.Corners[(i+1)%4])
	}
	return perimeter / 4
}

func distance(a, b vision.Pixel) float64 { return math.Hypot(a.U-b.U, a.V-b.V) }

func bounds(marker device.Marker) (area image.Rectangle) {
	for _, corner := range marker.Corners {
		x, y := int(corner.U), int(corner.V)
		area = area.Union(image.Rect(x, y, x+1, y+1))
	}
	return area
}

// near reports whether a marker is among those found, give or take a margin.
// The id alone does not tell, since two parcels may be in view.
func near(found []device.Marker, marker device.Marker, margin int) bool {
	return slices.ContainsFunc(found, func(other device.Marker) bool {
		return other.ID == marker.ID && bounds(other).Overlaps(bounds(marker).Inset(-margin))
	})
}
