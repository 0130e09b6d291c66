package approach

import (
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/task"
	"falconer/core/vision"
)

// Sight finds a level target by the square markers on its top.
type Sight struct {
	Mount   geom.Pose
	Markers int // in the last image

	lens    vision.Lens
	squares []vision.Square
	matches []vision.Match
}

// NewSight looks through the given camera for the given markers.
func NewSight(camera profile.Camera, squares []vision.Square) *Sight {
	return &Sight{Mount: camera.Mount(), lens: camera.Lens(), squares: squares}
}

// Look calls found for each of this tick's images that shows the target.
func (s *Sight) Look(t *task.Tick, found func(fix vision.Fix, at time.Duration)) {
	const maxResidualPx = 4 // beyond this the corners are not those of a level target
	for _, frame := range t.Readings.Frames {
		if frame.Camera != device.DownCamera || t.Now-frame.At > task.StaleAfter {
			continue
		}
		s.match(frame.Markers)
		if s.Markers == 0 {
			continue
		}
		down := t.Navigator.At(frame.At).Attitude.Mul(s.Mount.Rotation).Unapply(geom.Down(1))
		if fix, err := vision.SolveUpright(s.lens, s.matches, down); err == nil && fix.ResidualPx < maxResidualPx {
			found(fix, frame.At)
		}
	}
}

func (s *Sight) match(markers []device.Marker) {
	s.matches, s.Markers = s.matches[:0], 0
	for _, marker := range markers {
		for _, square := range s.squares {
			if square.ID != marker.ID {
				continue
			}
			s.Markers++
			for i, corner := range square.Corners() {
				s.matches = append(s.matches, vision.Match{Model: corner, Image: marker.Corners[i]})
			}
		}
	}
}
