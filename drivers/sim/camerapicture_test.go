package sim

import (
	"bytes"
	"image"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/testkit"
)

// album is a detector that finds nothing, and keeps the means to draw each image.
type album []func(*image.Gray)

func (a *album) Show(_ time.Duration, draw func(*image.Gray)) { *a = append(*a, draw) }

func (a *album) Found() (device.Frame, bool) { return device.Frame{}, false }

// photograph returns the first and the last image that the down camera takes in a moment.
func (s *story) photograph() (first, last *image.Gray) {
	var images album
	s.RenderFor(&images, testkit.Must(s.profile.MarkerPatterns()))
	s.run(0.3)
	size := image.Rect(0, 0, s.downCamera.lens.Width, s.downCamera.lens.Height)
	first, last = image.NewGray(size), image.NewGray(size)
	images[0](first)
	images[len(images)-1](last)
	return first, last
}

func TestAFrozenCameraRepeatsItsRenderedImage(t *testing.T) {
	s := courier.begin(t, delivery)
	repeats := func() bool {
		first, last := s.photograph()
		return bytes.Equal(first.Pix, last.Pix)
	}
	before := repeats()
	testkit.Must(s.Strike("camera-freeze"))
	during := repeats()
	s.run(5)
	if after := repeats(); before || !during || after {
		t.Errorf("it repeats before the fault: %v, during it: %v, after it: %v", before, during, after)
	}
}

func TestARenderedMarkerIsWhereItsImagePointsAre(t *testing.T) {
	s := setup{vehicle: "courier", scripted: true, sets: []string{"sim.autopilot=ideal"}}.begin(t, delivery)
	s.descend(geom.V(0.03, 0.02, -0.3), 25)
	marker := s.lookDown().Markers[1]
	pattern := testkit.Must(s.profile.MarkerPatterns())[marker.ID]
	picture, _ := s.photograph()
	// The lid is square to the lens, so its cells are evenly spaced in the image.
	first, right, below := marker.Corners[0], marker.Corners[1], marker.Corners[3]
	for y, row := range pattern {
		for x, white := range row {
			across, down := (float64(x)+0.5)/float64(len(row)), (float64(y)+0.5)/float64(len(pattern))
			u := first.U + across*(right.U-first.U) + down*(below.U-first.U)
			v := first.V + across*(right.V-first.V) + down*(below.V-first.V)
			if grey := picture.GrayAt(int(u+0.5), int(v+0.5)).Y; white && grey < 180 || !white && grey > 70 {
				t.Errorf("cell %d, %d has the grey level %d; white is %v", x, y, grey, white)
			}
		}
	}
}
