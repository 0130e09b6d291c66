//go:build opencv

package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"time"

	"gocv.io/x/gocv"

	"falconer/core/aruco"
	"falconer/core/device"
	"falconer/core/vision"
	"falconer/drivers/camera"
	"falconer/drivers/camera/process"
)

// detect writes a datagram for each of the source's images.
func detect(job process.Job, out io.Writer) error {
	images, live, err := openSource(job)
	if err != nil {
		return err
	}
	grey := gocv.NewMatWithSize(job.Calibration.Height, job.Calibration.Width, gocv.MatTypeCV8U)
	defer release(images, &grey)
	look, err := newLooker(job)
	if err != nil {
		return err
	}
	// A recording is not what is under the vehicle, so it counts as simulated.
	encoder := camera.NewEncoder(job.Camera, !live)
	var watch freezeWatch
	for {
		taken, err := images.Read(&grey)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		picture, err := asImage(grey, job)
		if err != nil {
			return err
		}
		fresh, err := watch.check(picture.Pix, taken)
		if err != nil {
			return err
		}
		if !fresh && job.Source != process.Piped { // the simulator waits for every answer
			continue
		}
		found, err := look(grey, picture)
		if err != nil {
			return err
		}
		found = undistort(found, job)
		datagram, err := encoder.Encode(time.Since(taken.at), found.Markers, found.Blobs)
		if err != nil {
			return err
		}
		if _, err := out.Write(datagram); err != nil {
			return err
		}
	}
}

func openSource(job process.Job) (images source, live bool, err error) {
	if job.Source == process.Piped {
		return pipe{os.Stdin}, false, nil
	}
	dieWithParent()
	video, err := openCapture(job.Source, job.Calibration.Width, job.Calibration.Height)
	switch {
	case err != nil:
		return nil, false, err
	case video.live:
		return video, true, nil
	}
	return newReplay(video), false, nil
}

// asImage shares the Mat's pixels.
func asImage(grey gocv.Mat, job process.Job) (*image.Gray, error) {
	width, height := job.Calibration.Width, job.Calibration.Height
	if grey.Cols() != width || grey.Rows() != height {
		return nil, fmt.Errorf("the images are %dx%d, but the calibration (or else the profile) is for %dx%d",
			grey.Cols(), grey.Rows(), width, height)
	}
	pixels, err := grey.DataPtrUint8()
	return &image.Gray{Pix: pixels, Stride: width, Rect: image.Rect(0, 0, width, height)}, err
}

// looker finds what one kind of camera looks for, in an image given both ways.
type looker func(gocv.Mat, *image.Gray) (device.Frame, error)

func newLooker(job process.Job) (looker, error) {
	if job.Camera == device.TorchCamera {
		return func(_ gocv.Mat, picture *image.Gray) (device.Frame, error) {
			return device.Frame{Blobs: vision.FindBlobs(picture, job.BlobThreshold)}, nil
		}, nil
	}
	dictionary, err := aruco.Lookup(job.Dictionary)
	if err != nil {
		return nil, err
	}
	markers := newTracker(dictionary)
	return func(grey gocv.Mat, _ *image.Gray) (device.Frame, error) {
		found, err := markers.find(grey)
		return device.Frame{Markers: found}, err
	}, nil
}

// undistort leaves out what the calibration has no ray for.
func undistort(seen device.Frame, job process.Job) (ideal device.Frame) {
	for _, marker := range seen.Markers {
		whole := true
		for i := 0; i < len(marker.Corners) && whole; i++ {
			marker.Corners[i], whole = job.Calibration.Undistort(marker.Corners[i], job.Pinhole)
		}
		if whole {
			ideal.Markers = append(ideal.Markers, marker)
		}
	}
	for _, blob := range seen.Blobs {
		if pixel, ok := job.Calibration.Undistort(blob, job.Pinhole); ok {
			ideal.Blobs = append(ideal.Blobs, pixel)
		}
	}
	return ideal
}

// freezeWatch notices a camera that hands out one image again and again.
type freezeWatch struct {
	pixels  []byte
	stamp   float64
	repeats int
}

// check fails once the repeats have gone on for so long that the device should be opened afresh.
func (w *freezeWatch) check(pixels []byte, taken exposure) (fresh bool, err error) {
	const mostRepeats = 10
	// An infrared camera with nothing in view may truly see one level everywhere.
	blank := bytes.Equal(pixels[1:], pixels[:len(pixels)-1])
	sameStamp := taken.stamp > 0 && taken.stamp == w.stamp
	if !sameStamp && (blank || !bytes.Equal(pixels, w.pixels)) {
		w.pixels, w.stamp, w.repeats = append(w.pixels[:0], pixels...), taken.stamp, 0
		return true, nil
	}
	w.repeats++
	if w.repeats >= mostRepeats {
		return false, errors.New("the camera is frozen: it repeats the same image or time stamp")
	}
	return false, nil
}
