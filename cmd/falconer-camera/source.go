//go:build opencv

package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"gocv.io/x/gocv"
	"golang.org/x/sys/unix"
)

const frameRate = 30 // Hz

// exposure dates an image.
type exposure struct {
	at    time.Time
	stamp float64 // as the device gave it; zero for none
}

// source gives grey images. Read's error is io.EOF after the last.
type source interface {
	Read(grey *gocv.Mat) (exposure, error)
	Close() error
}

// pipe is images of the size of the Mat that it is handed.
type pipe struct{ io.ReadCloser }

func (p pipe) Read(grey *gocv.Mat) (exposure, error) {
	pixels, err := grey.DataPtrUint8()
	if err == nil {
		_, err = io.ReadFull(p.ReadCloser, pixels)
	}
	return exposure{at: time.Now()}, err
}

// capture is a V4L2 device or a video file.
type capture struct {
	video  *gocv.VideoCapture
	live   bool
	colour gocv.Mat
}

// openCapture asks a device for a size, which it may not grant.
func openCapture(path string, width, height int) (*capture, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	// OpenCV does not say why it cannot open something.
	if err := unix.Access(path, unix.R_OK); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	c := &capture{live: info.Mode()&fs.ModeCharDevice != 0, colour: gocv.NewMat()}
	if !c.live {
		if c.video, err = gocv.VideoCaptureFile(path); err != nil || !c.video.IsOpened() {
			return nil, fmt.Errorf("%s is not a video that OpenCV can read", path)
		}
		return c, nil
	}
	if c.video, err = gocv.VideoCaptureFileWithAPI(path, gocv.VideoCaptureV4L2); err != nil || !c.video.IsOpened() {
		return nil, fmt.Errorf("%s is not a V4L2 camera, or is in use", path)
	}
	c.video.Set(gocv.VideoCaptureFOURCC, c.video.ToCodec("MJPG")) // USB 2 is too slow for raw colour
	c.video.Set(gocv.VideoCaptureFrameWidth, float64(width))
	c.video.Set(gocv.VideoCaptureFrameHeight, float64(height))
	c.video.Set(gocv.VideoCaptureFPS, frameRate)
	c.video.Set(gocv.VideoCaptureBufferSize, 2) // more would only queue old images
	return c, nil
}

func (c *capture) Read(grey *gocv.Mat) (exposure, error) {
	if !c.video.Read(&c.colour) || c.colour.Empty() {
		if c.live {
			return exposure{}, errors.New("the device gives no images")
		}
		return exposure{}, io.EOF
	}
	taken := exposure{at: time.Now()}
	if c.live {
		var now unix.Timespec
		if err := unix.ClockGettime(unix.CLOCK_MONOTONIC, &now); err != nil {
			return taken, err
		}
		taken.stamp = c.video.Get(gocv.VideoCapturePosMsec)
		taken.at = taken.at.Add(-bufferAge(taken.stamp, time.Duration(now.Nano())))
	}
	if c.colour.Channels() == 1 {
		return taken, c.colour.CopyTo(grey)
	}
	return taken, gocv.CvtColor(c.colour, grey, gocv.ColorBGRToGray)
}

// bufferAge reads a V4L2 buffer's stamp, in ms on the monotonic clock. It
// returns zero for a driver that stamps nothing, or uses another clock.
func bufferAge(stampMs float64, now time.Duration) time.Duration {
	const oldest = 10 * time.Second
	age := now - time.Duration(stampMs*float64(time.Millisecond))
	if stampMs <= 0 || age < 0 || age > oldest {
		return 0
	}
	return age
}

func (c *capture) Close() error { return errors.Join(c.video.Close(), c.colour.Close()) }

// replay plays a video at its own rate, round and round.
type replay struct {
	*capture
	ticker *time.Ticker
}

func newReplay(video *capture) replay {
	const slowest, fastest = 1, 240 // Hz; a file that claims another rate does not know its own
	rate := video.video.Get(gocv.VideoCaptureFPS)
	if !(rate >= slowest && rate <= fastest) {
		rate = frameRate
	}
	return replay{video, time.NewTicker(time.Duration(float64(time.Second) / rate))}
}

func (r replay) Read(grey *gocv.Mat) (exposure, error) {
	<-r.ticker.C
	taken, err := r.capture.Read(grey)
	if errors.Is(err, io.EOF) {
		r.video.Set(gocv.VideoCapturePosFrames, 0)
		taken, err = r.capture.Read(grey)
	}
	if errors.Is(err, io.EOF) {
		err = errors.New("the video has no more images")
	}
	return taken, err
}

// folder is the pictures among a folder's files.
type folder struct {
	path    string
	entries []os.DirEntry
}

func (f *folder) Read(grey *gocv.Mat) (exposure, error) {
	for len(f.entries) > 0 {
		// The lens does not turn with a picture's orientation tag.
		picture := gocv.IMRead(filepath.Join(f.path, f.entries[0].Name()), gocv.IMReadGrayScale|gocv.IMReadIgnoreOrientation)
		f.entries = f.entries[1:]
		if !picture.Empty() {
			return exposure{}, errors.Join(picture.CopyTo(grey), picture.Close())
		}
		release(&picture)
	}
	return exposure{}, io.EOF
}

func (*folder) Close() error { return nil }
