package torch

import (
	"slices"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/task"
	"falconer/core/vision"
)

// eye finds the target torch among the infrared camera's blobs.
type eye struct {
	lens          vision.Lens
	constellation *vision.Constellation
	// mount is the profile's, turned by what the torch's own reflector shows.
	mount       geom.Pose
	uncertainty geom.Mat3 // of the mount's rotation, rad², in the camera frame

	markers int // in the last fix
	seenAt  time.Duration
	seen    bool
	last    geom.Pose      // the target in the camera frame
	blobs   []vision.Pixel // of that image, those that are not the target's
}

func newEye(vehicle *profile.Profile) (*eye, error) {
	lens := vehicle.TorchCamera.Lens()
	constellation, err := vision.NewConstellation(lens, vehicle.Torch.TargetMarkers())
	return &eye{
		lens: lens, constellation: constellation, mount: vehicle.TorchCamera.Mount(),
		uncertainty: unknownMounting(),
	}, err
}

// unknownMounting is the uncertainty of a camera that is mounted to about a degree.
func unknownMounting() geom.Mat3 {
	deviation := geom.Radians(1)
	return geom.Identity().Scale(deviation * deviation)
}

// sees reports whether the last fix was still recent at the given moment.
func (e *eye) sees(at time.Duration) bool { return e.seen && at-e.seenAt < 250*time.Millisecond }

// locate returns the target's pose in one image. The target must face roughly
// as the vehicle does, since its markers look much the same from behind.
func (e *eye) locate(t *task.Tick, frame device.Frame) (vision.Fix, bool) {
	var hint *geom.Pose
	if e.sees(frame.At) {
		hint = &e.last
	}
	camera := t.Navigator.At(frame.At).Attitude.Mul(e.mount.Rotation)
	blobs := frame.Blobs[:min(len(frame.Blobs), vision.MaxBlobs)]
	fix, used, err := e.constellation.Locate(blobs, camera.Unapply(geom.Down(1)), hint)
	ahead := geom.FromYaw(t.Vehicle().Attitude.Yaw()).Column(0)
	if err != nil || camera.Mul(fix.Pose.Rotation).Column(0).Dot(ahead) < 0 {
		return fix, false
	}
	e.blobs = e.blobs[:0]
	for i, blob := range blobs {
		if !slices.Contains(used, i) {
			e.blobs = append(e.blobs, blob)
		}
	}
	e.markers, e.seenAt, e.seen, e.last = fix.Points, frame.At, true, fix.Pose
	return fix, true
}

// calibrate corrects the mount from the blobs that the last image had left
// over, given where the torch's own reflector then was in the body frame. A
// degree of mounting error is a centimetre at the tip; seeing both tip and
// target through one camera cancels it.
func (e *eye) calibrate(reflector geom.Vec3) {
	const (
		// Radians. The noise is mostly the arm's, as its angles are read late and coarsely.
		noise, drift = 0.004, 2e-5
		gateSigmas   = 3
		regrowth     = 1.05 // for each image that does not single the reflector out
	)
	expected := e.mount.Unapply(reflector).Unit()
	across := geom.Skew(expected) // how the ray moves as the mount turns
	weight, _ := across.Mul(e.uncertainty).Mul(across.Transpose()).Add(geom.Identity().Scale(noise * noise)).Inverse()

	var surprise geom.Vec3
	candidates := 0
	for _, blob := range e.blobs {
		if gap := e.lens.Ray(blob).Sub(expected); gap.Dot(weight.Apply(gap)) < gateSigmas*gateSigmas {
			surprise = gap
			candidates++
		}
	}
	// Uncertainty grows back, so a glint once taken for the reflector is forgotten.
	e.uncertainty = e.uncertainty.Add(geom.Identity().Scale(drift * drift))
	if candidates != 1 {
		e.uncertainty = e.uncertainty.Scale(regrowth)
		if limit := unknownMounting(); e.uncertainty[0][0] > limit[0][0] {
			e.uncertainty = limit
		}
		return
	}
	gain := e.uncertainty.Mul(across.Transpose()).Mul(weight)
	e.mount.Rotation = e.mount.Rotation.Mul(geom.Exp(gain.Apply(surprise)))
	e.uncertainty = e.uncertainty.Add(gain.Mul(across).Mul(e.uncertainty).Scale(-1))
}
