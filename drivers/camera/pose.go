package camera

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/vision"
)

const (
	poseFormat  = 1
	maxPoseSize = 1024 // bytes
	// A target further away than this is most likely in the wrong unit.
	maxPoseRange = 30 // m
)

// poseDatagram is the JSON that a detector sends in place of image points. The
// pose places the target's frame (forward, left, up) in the camera's (right,
// down, forward), as OpenCV's solvePnP does.
type poseDatagram struct {
	Format    int       `json:"format"`
	AgeS      *float64  `json:"age_s"`
	Target    string    `json:"target"` // empty when nothing was found
	Position  []float64 `json:"tvec_m"`
	Rotation  []float64 `json:"rvec_rad"`
	Simulated bool      `json:"simulated"`
}

// target is what a camera would see of one thing, in its forward-right-down frame.
type target struct {
	squares    []vision.Square
	reflectors []geom.Vec3
}

// poseReader turns poses into the image points that would have given them, so
// that the estimators have one kind of input.
type poseReader struct {
	lens    vision.Lens
	targets map[string]target
}

func newPoseReader(name device.Name, p *profile.Profile) poseReader {
	lens := p.CameraNamed(name).Lens()
	if name == device.TorchCamera {
		return poseReader{lens, map[string]target{"torch": {reflectors: p.Torch.TargetMarkers()}}}
	}
	// A pose that shows the parcel's underside is one whose z points the wrong way.
	parcel := slices.DeleteFunc(p.BoxSquares(), func(s vision.Square) bool { return s.Face == vision.Bottom })
	return poseReader{lens, map[string]target{"parcel": {squares: parcel}, "perch": {squares: p.Perch.Squares()}}}
}

func isPose(data []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) }

func parsePose(data []byte) (pose poseDatagram, err error) {
	if len(data) > maxPoseSize {
		return pose, fmt.Errorf("it is longer than %d bytes", maxPoseSize)
	}
	if err := json.Unmarshal(data, &pose); err != nil {
		return pose, err
	}
	switch {
	case pose.Format != poseFormat:
		return pose, fmt.Errorf("format must be %d", poseFormat)
	case pose.AgeS == nil || *pose.AgeS < 0 || *pose.AgeS > maxAge.Seconds():
		return pose, fmt.Errorf("age_s must be from 0 to %g", maxAge.Seconds())
	case pose.Target == "" && pose.Position != nil:
		return pose, errors.New("it names no target")
	case pose.Target != "" && (len(pose.Position) != 3 || len(pose.Rotation) != 3):
		return pose, errors.New("tvec_m and rvec_rad need three numbers each")
	}
	return pose, nil
}

func (r poseReader) decode(data []byte, into *image) error {
	datagram, err := parsePose(data)
	if err != nil {
		return err
	}
	into.age, into.simulated = geom.Seconds(*datagram.AgeS), datagram.Simulated
	into.markers, into.blobs = into.markers[:0], into.blobs[:0]
	if datagram.Target == "" {
		return nil
	}
	seen, known := r.targets[datagram.Target]
	if !known {
		return fmt.Errorf("this camera has no target %.20q", datagram.Target)
	}
	upToDown := geom.Diagonal(geom.V(1, -1, -1))
	pose := geom.Pose{
		Rotation: geom.Exp(geom.FromArray([3]float64(datagram.Rotation))).Mul(upToDown),
		Position: geom.FromArray([3]float64(datagram.Position)),
	}
	if pose.Position.Z <= 0 || pose.Position.Norm() > maxPoseRange {
		return fmt.Errorf("tvec_m must be in front of the camera and within %d m", maxPoseRange)
	}
	r.project(seen, pose, into)
	if len(into.markers)+len(into.blobs) == 0 {
		return errors.New("no marker faces the camera; the target's z must point up")
	}
	return nil
}

func (r poseReader) project(seen target, pose geom.Pose, into *image) {
	eye := pose.Unapply(geom.Vec3{})
	for _, square := range seen.squares {
		marker, whole := device.Marker{ID: square.ID}, true
		for i, corner := range square.Corners() {
			var inFront bool
			marker.Corners[i], inFront = r.pixel(pose.Apply(corner))
			whole = whole && inFront
		}
		if whole && square.Readable(eye) && len(into.markers) < MaxMarkers {
			into.markers = append(into.markers, marker)
		}
	}
	for _, reflector := range seen.reflectors {
		if pixel, inFront := r.pixel(pose.Apply(reflector)); inFront && len(into.blobs) < MaxBlobs {
			into.blobs = append(into.blobs, pixel)
		}
	}
}

// pixel keeps a point outside the image, since the detector's lens may be wider than the profile's.
func (r poseReader) pixel(point geom.Vec3) (pixel vision.Pixel, inFront bool) {
	const nearest = 0.001 // m
	pixel, _ = r.lens.Project(point)
	return pixel, point.Z > nearest && plausible(pixel)
}
