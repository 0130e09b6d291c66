package camera

import (
	"errors"
	"math"
	"slices"
	"time"

	"falconer/core/vision"
)

const (
	// leastInterval is shorter than any camera's, and longer than the usual jitter of a time stamp.
	leastInterval = 2 * time.Millisecond
	// Fewer spots than this give no pose, and one alone may well stand still.
	leastTellingBlobs = 4
)

var (
	errSameStamp = errors.New("the camera is frozen: its time stamp stands still")
	errSameImage = errors.New("the camera is frozen: it repeats the same image")
)

// checkNew fails if an image is only the one before it again.
func (s *slot) checkNew(before *slot) error {
	if s.takenAt-before.takenAt < leastInterval {
		return errSameStamp
	}
	if slices.Equal(s.markers, before.markers) && slices.Equal(s.blobs, before.blobs) && s.showsNoise() {
		return errSameImage
	}
	return nil
}

// showsNoise reports whether a sensor's noise would move these points even in
// a still scene. Points rounded to the pixel grid, and a simulator's, may truly repeat.
func (m *image) showsNoise() bool {
	if m.simulated {
		return false
	}
	for _, marker := range m.markers {
		if slices.ContainsFunc(marker.Corners[:], offGrid) {
			return true
		}
	}
	return len(m.blobs) >= leastTellingBlobs && slices.ContainsFunc(m.blobs, offGrid)
}

func offGrid(p vision.Pixel) bool { return math.Mod(p.U, 0.5) != 0 || math.Mod(p.V, 0.5) != 0 }
