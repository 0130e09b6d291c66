//go:build opencv

package main

import (
	"errors"
	"image"
	"math"

	"gocv.io/x/gocv"

	"falconer/core/aruco"
	"falconer/core/device"
	"falconer/core/vision"
)

// searcher is OpenCV's marker detector, with a choice of how hard it looks.
type searcher struct {
	dictionary aruco.Dictionary
	patterns   gocv.ArucoDictionary
	parameters gocv.ArucoDetectorParameters
}

// newSearcher's memory lasts as long as the process: gocv cannot free dictionaries or parameters.
func newSearcher(dictionary aruco.Dictionary) searcher {
	patterns := gocv.GetPredefinedDictionary(gocv.ArucoDictionaryCode(dictionary.OpenCV))
	return searcher{dictionary, patterns, gocv.NewArucoDetectorParameters()}
}

// effort is how one search is made. Lengths are pixels.
type effort struct {
	narrowest, widest int     // threshold windows, tried in steps of 10
	darker            float64 // grey levels below its window's mean that make a pixel black
	leastSide         float64
	border            int // that a marker must keep from the image's edge
	// Of two outlines nearer than this share of their perimeter, only the outer
	// is read. That may be the rim of the marker's label.
	apart float64
}

// thorough has OpenCV's default thresholds.
func thorough(leastSide float64) effort {
	return effort{narrowest: 3, widest: 23, darker: 7, leastSide: leastSide, border: 3, apart: 0.125}
}

// quick has one window, too narrow for texture to show in. Its threshold is
// above the noise, and follows the light as a marker's edges do.
func quick(light lighting) effort {
	return effort{narrowest: 5, widest: 5, darker: max(2, light.level/12, 3*light.noise), leastSide: 8, border: 3, apart: 0.04}
}

// quickAtHalfSize allows for halving, which halves the noise and makes both edges and texture steeper.
func quickAtHalfSize(light lighting) effort {
	how := quick(lighting{level: 1.75 * light.level, noise: light.noise / 2})
	how.leastSide, how.border = 11, 1
	return how
}

// lighting is an image's mean and its sensor's deviation, in grey levels.
type lighting struct{ level, noise float64 }

// lightingOf takes the noise from the median curvature of a sample of the pixels.
func lightingOf(pixels []uint8) lighting {
	const (
		stride             = 197            // a prime, so that the samples fall in every column
		medianPerDeviation = 0.6745 * 2.449 // a second difference has √6 times the noise
	)
	var counts [2*math.MaxUint8 + 1]int
	var samples, sum int
	for i := 2; i < len(pixels); i += stride {
		curvature := int(pixels[i-2]) - 2*int(pixels[i-1]) + int(pixels[i])
		counts[max(curvature, -curvature)]++
		samples++
		sum += int(pixels[i])
	}
	median := 0
	for below := counts[0]; below < samples/2; below += counts[median] {
		median++
	}
	return lighting{level: float64(sum) / float64(samples), noise: float64(median) / medianPerDeviation}
}

func (s searcher) search(grey gocv.Mat, how effort) ([]device.Marker, error) {
	s.parameters.SetAdaptiveThreshWinSizeMin(how.narrowest)
	s.parameters.SetAdaptiveThreshWinSizeMax(how.widest)
	s.parameters.SetAdaptiveThreshConstant(how.darker)
	s.parameters.SetMinMarkerPerimeterRate(4 * how.leastSide / float64(max(grey.Cols(), grey.Rows())))
	s.parameters.SetMinMarkerDistanceRate(how.apart)
	s.parameters.SetMinDistanceToBorder(how.border)
	detector := gocv.NewArucoDetectorWithParams(s.patterns, s.parameters)
	defer release(&detector)
	return detectMarkers(&detector, grey)
}

func detectMarkers(detector *gocv.ArucoDetector, grey gocv.Mat) ([]device.Marker, error) {
	corners, ids, _ := detector.DetectMarkers(grey)
	// This global is the only report of an error. No other goroutine calls OpenCV.
	if err := gocv.LastExceptionError(); err != nil {
		return nil, err
	}
	markers := make([]device.Marker, len(ids))
	for i, id := range ids {
		markers[i].ID = id
		for j, corner := range corners[i] {
			markers[i].Corners[j] = vision.Pixel{U: float64(corner.X), V: float64(corner.Y)}
		}
	}
	return markers, nil
}

// The reach of corner refinement, as a share of a marker's cell. The usual one is OpenCV's.
const usualWindow, wideWindow = 0.3, 0.7

// settle refines corners that may be a pixel or two out: a wide window draws
// them in, and the usual one must then agree. OpenCV leaves a corner where it
// was if it cannot place it.
func (s searcher) settle(grey gocv.Mat, rough device.Marker) (fine device.Marker, settled bool, err error) {
	const agreement = 0.7 // pixels
	nearer, wideErr := s.refine(grey, rough, wideWindow)
	fine, err = s.refine(grey, nearer, usualWindow)
	settled = true
	for i, corner := range nearer.Corners {
		settled = settled && corner != rough.Corners[i] && corner != fine.Corners[i] && distance(corner, fine.Corners[i]) < agreement
	}
	return fine, settled, errors.Join(wideErr, err)
}

// refine places a marker's corners to a fraction of a pixel.
func (s searcher) refine(grey gocv.Mat, marker device.Marker, shareOfCell float64) (device.Marker, error) {
	const widest, steps, accuracy = 5, 30, 0.1
	window := min(max(1, int(math.Round(shareOfCell*s.cell(marker)))), widest)
	err := sharpen(grey, marker.Corners[:], window, gocv.NewTermCriteria(gocv.Count|gocv.EPS, steps, accuracy))
	return marker, err
}

// sharpen moves each corner to where its edges meet, looking window pixels each way.
func sharpen(grey gocv.Mat, corners []vision.Pixel, window int, until gocv.TermCriteria) error {
	points := gocv.NewMatWithSize(len(corners), 1, gocv.MatTypeCV32FC2)
	defer release(&points)
	values, err := points.DataPtrFloat32()
	if err != nil {
		return err
	}
	for i, corner := range corners {
		values[2*i], values[2*i+1] = float32(corner.U), float32(corner.V)
	}
	err = gocv.CornerSubPix(grey, &points, image.Pt(window, window), image.Pt(-1, -1), until)
	for i := range corners {
		corners[i] = vision.Pixel{U: float64(values[2*i]), V: float64(values[2*i+1])}
	}
	return err
}

func (s searcher) cell(marker device.Marker) float64 {
	return side(marker) / float64(s.dictionary.Cells)
}
