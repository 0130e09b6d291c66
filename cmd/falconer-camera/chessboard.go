//go:build opencv

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"os"
	"slices"
	"time"

	"gocv.io/x/gocv"

	"falconer/core/vision"
	"falconer/drivers/camera/process"
)

// A device that shows no new view for this long has shown all that it will.
const viewPatience = time.Minute

// collector gathers different views of the chessboard.
type collector struct {
	job      process.ChessboardJob
	live     bool        // the images come from a device
	size     image.Point // zero until the first image
	views    [][]vision.Pixel
	previous []vision.Pixel // in the image before
}

func calibrate(job process.ChessboardJob, out io.Writer) error {
	dieWithParent()
	images, live, err := openPictures(job)
	if err != nil {
		return err
	}
	defer release(images)
	c, news := collector{job: job, live: live}, json.NewEncoder(out)
	if err := c.collect(images, news); err != nil {
		return err
	}
	if c.size == (image.Point{}) {
		return fmt.Errorf("%s holds no picture that OpenCV can read, such as a JPEG or a PNG", job.Source)
	}
	if len(c.views) < process.MinViews {
		return fmt.Errorf("found %d different views of a board with %dx%d inner corners, and need %d; "+
			"--board counts the corners where four squares meet", len(c.views), job.Columns, job.Rows, process.MinViews)
	}
	fit, err := fitLens(job, c.size, c.views)
	if err != nil {
		return err
	}
	return news.Encode(process.ChessboardNews{Fit: &fit})
}

// collect reads a recording to its end, and a device until it has shown enough.
func (c *collector) collect(images source, news *json.Encoder) error {
	grey := gocv.NewMat()
	defer release(&grey)
	lastView := time.Now()
	for !c.live || len(c.views) < c.job.Views && time.Since(lastView) < viewPatience {
		_, err := images.Read(&grey)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		corners, err := c.look(grey)
		if err != nil {
			return err
		}
		wanted := c.wants(corners)
		c.previous = corners
		if !wanted {
			continue
		}
		c.views, lastView = append(c.views, corners), time.Now()
		if err := news.Encode(process.ChessboardNews{Progress: fmt.Sprintf("view %d", len(c.views))}); err != nil {
			return err
		}
	}
	return nil
}

// look returns the board's corners in one more image, or nil.
func (c *collector) look(grey gocv.Mat) ([]vision.Pixel, error) {
	size := image.Pt(grey.Cols(), grey.Rows())
	if c.size != size && c.size != (image.Point{}) {
		return nil, fmt.Errorf("the pictures are of two sizes, %dx%d and %dx%d", c.size.X, c.size.Y, size.X, size.Y)
	}
	c.size = size
	return findBoard(grey, image.Pt(c.job.Columns, c.job.Rows))
}

// wants reports whether the corners are a new view. In front of a device the
// board must also be held still, since a rolling shutter bends one that moves.
func (c *collector) wants(corners []vision.Pixel) bool {
	const leastChange, mostShake = 0.04, 0.005 // of the image's width
	width := float64(c.size.X)
	if corners == nil || c.live && (c.previous == nil || apart(corners, c.previous) >= mostShake*width) {
		return false
	}
	return !slices.ContainsFunc(c.views, func(view []vision.Pixel) bool { return apart(corners, view) < leastChange*width })
}

func openPictures(job process.ChessboardJob) (images source, live bool, err error) {
	if entries, err := os.ReadDir(job.Source); err == nil {
		return &folder{path: job.Source, entries: entries}, false, nil
	}
	video, err := openCapture(job.Source, job.Width, job.Height)
	return video, err == nil && video.live, err
}

// apart returns the furthest that any corner has moved.
func apart(a, b []vision.Pixel) (furthest float64) {
	for i := range a {
		furthest = max(furthest, distance(a[i], b[i]))
	}
	return furthest
}

// findBoard returns nil if the whole board is not in view.
func findBoard(grey gocv.Mat, pattern image.Point) ([]vision.Pixel, error) {
	points := gocv.NewMat()
	defer release(&points)
	const flags = gocv.CalibCBAdaptiveThresh | gocv.CalibCBNormalizeImage | gocv.CalibCBFastCheck
	if !gocv.FindChessboardCorners(grey, pattern, &points, flags) {
		return nil, gocv.LastExceptionError()
	}
	corners := make([]vision.Pixel, points.Rows())
	for i := range corners {
		corners[i] = vision.Pixel{U: float64(points.GetFloatAt(i, 0)), V: float64(points.GetFloatAt(i, 1))}
	}
	// The window must not reach the next corner.
	const narrowest, widest, steps, accuracy = 2, 11, 40, 0.001
	spacing := math.Inf(1)
	for i := pattern.X; i < len(corners); i++ {
		spacing = min(spacing, distance(corners[i], corners[i-1]), distance(corners[i], corners[i-pattern.X]))
	}
	window := min(max(narrowest, int(spacing/3)), widest)
	return corners, sharpen(grey, corners, window, gocv.NewTermCriteria(gocv.Count|gocv.EPS, steps, accuracy))
}
