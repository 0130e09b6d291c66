package approach

import (
	"errors"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/task"
	"falconer/core/vision"
)

// Sight finds a level target by the square markers on any of its faces.
type Sight struct {
	Mount   geom.Pose
	Markers int // that agreed in the last image

	body        *vision.Body
	tiltedUntil time.Duration
}

// NewSight looks through the given camera for the given markers.
func NewSight(camera profile.Camera, squares []vision.Square) *Sight {
	return &Sight{Mount: camera.Mount(), body: vision.NewBody(camera.Lens(), squares)}
}

// Look calls found for each of this tick's images that shows the target. Of
// several like targets it takes the nearest.
func (s *Sight) Look(t *task.Tick, found func(fix vision.Fix, at time.Duration)) {
	s.look(t, &Estimator{}, found)
}

// Track gives this tick's fixes to an estimator, and keeps to its target when a like one is in view.
// It takes only those within a level distance of a place, given from the vehicle in the world's axes.
func (s *Sight) Track(t *task.Tick, track *Estimator, place geom.Vec3, withinM float64) {
	s.look(t, track, func(fix vision.Fix, at time.Duration) {
		seen := t.Navigator.At(at).Attitude.Apply(s.Mount.Apply(fix.Pose.Position))
		if seen.Sub(place).Level().Norm() < withinM {
			track.Observe(t.Navigator, s.Mount, fix, at)
		}
	})
}

// Tilted reports whether the target was lately seen, and refused for not being level.
func (s *Sight) Tilted(now time.Duration) bool { return now < s.tiltedUntil }

func (s *Sight) look(t *task.Tick, track *Estimator, found func(fix vision.Fix, at time.Duration)) {
	const remembered = 3 * time.Second
	for _, frame := range t.Readings.Frames {
		if frame.Camera != device.DownCamera || t.Now-frame.At > task.StaleAfter {
			continue
		}
		s.body.Clear()
		for _, marker := range frame.Markers {
			s.body.Add(marker.ID, marker.Corners)
		}
		then := t.Navigator.At(frame.At)
		camera := geom.Pose{Rotation: then.Attitude}.Mul(s.Mount)
		prior := vision.Prior{Down: camera.Rotation.Unapply(geom.Down(1))}
		if age, begun := track.Age(frame.At); begun && age <= LostAfter {
			expected := track.Estimate(then)
			prior.Tracked = true
			prior.Pose = geom.Pose{
				Rotation: camera.Rotation.Transpose().Mul(geom.FromYaw(expected.Heading)),
				Position: camera.Unapply(expected.Position),
			}
		}
		fix, markers, err := s.body.Locate(prior)
		s.Markers = markers
		switch {
		case err == nil:
			s.tiltedUntil = 0
			found(fix, frame.At)
		case errors.Is(err, vision.ErrTilted):
			s.tiltedUntil = t.Now + remembered
		}
	}
}
