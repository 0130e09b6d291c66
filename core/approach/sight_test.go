package approach

import (
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/flight"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/task"
)

// hover is a still vehicle whose camera looks down on boxes.
type hover struct {
	vehicle profile.Profile
	sight   *Sight
	track   Estimator
	tick    task.Tick
}

func newHover() *hover {
	h := &hover{tick: task.Tick{Readings: &device.Readings{}, Navigator: new(flight.Navigator)}}
	h.vehicle.Camera = profile.Camera{WidthPx: 800, HeightPx: 600, FocalPx: 571.3, PitchDeg: -90}
	h.vehicle.Parcel = profile.Parcel{
		LengthM: 0.16, WidthM: 0.128, HeightM: 0.1, Markers: profile.MarkerRow{SizeM: 0.04, OffsetsM: []float64{-0.055, 0, 0.055}},
	}
	h.sight = NewSight(h.vehicle.Camera, h.vehicle.BoxSquares())
	return h
}

// watch shows half a second of images.
func (h *hover) watch(boxes ...geom.Pose) {
	frame := device.Frame{Camera: device.DownCamera}
	for _, box := range boxes {
		for _, square := range h.vehicle.BoxSquares() {
			marker, whole := device.Marker{ID: square.ID}, square.Readable(box.Unapply(geom.Vec3{}))
			for i, corner := range square.Corners() {
				pixel, inView := h.vehicle.Camera.Lens().Project(h.sight.Mount.Unapply(box.Apply(corner)))
				marker.Corners[i], whole = pixel, whole && inView
			}
			if whole {
				frame.Markers = append(frame.Markers, marker)
			}
		}
	}
	for range 15 {
		h.tick.Now += time.Second / 30
		now := h.tick.Now
		h.tick.Navigator.Update(now, &device.Autopilot{
			Motion:   device.Measured(device.Motion{}, now),
			Attitude: device.Measured(device.Attitude{Rotation: geom.Identity()}, now),
			Force:    device.Measured(geom.Down(-geom.Gravity), now),
		})
		frame.At = now
		h.tick.Readings.Frames = []device.Frame{frame}
		h.sight.Track(&h.tick, &h.track, geom.Vec3{}, 2)
	}
}

func TestSightKeepsToItsParcelWhenANearerOneAppears(t *testing.T) {
	h := newHover()
	ours := geom.Pose{Rotation: geom.FromYaw(1), Position: geom.V(0.1, 0.35, 0.9)}
	h.watch(ours)
	h.watch(geom.Pose{Rotation: geom.Identity(), Position: geom.Down(0.9)}, ours)
	got := h.track.Estimate(h.tick.Navigator.At(h.tick.Now))
	if age, _ := h.track.Age(h.tick.Now); age > 0 || got.Position.Sub(ours.Position).Norm() > 0.002 || h.sight.Markers != 4 {
		t.Errorf("%+v from %d markers, %v old", got, h.sight.Markers, age)
	}
	if allocations := testing.AllocsPerRun(5, func() { h.sight.Track(&h.tick, &h.track, geom.Vec3{}, 2) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestSightRefusesAParcelOnItsSideUntilItIsRighted(t *testing.T) {
	h := newHover()
	for _, rollDeg := range []float64{90, 0} {
		h.watch(geom.Pose{Rotation: geom.FromEuler(geom.Radians(rollDeg), 0, 0), Position: geom.Down(0.8)})
		if level := rollDeg == 0; h.track.Locked(h.tick.Now) != level || h.sight.Tilted(h.tick.Now) == level {
			t.Errorf("rolled by %g°: locked %v, tilted %v", rollDeg, h.track.Locked(h.tick.Now), h.sight.Tilted(h.tick.Now))
		}
	}
}
