package profile

import (
	"strings"

	"falconer/core/aruco"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/vision"
)

// Camera is a pinhole camera and its mounting.
type Camera struct {
	Link      string  `toml:"link"`
	WidthPx   int     `toml:"width_px" range:"16,8192"`
	HeightPx  int     `toml:"height_px" range:"16,8192"`
	FocalPx   float64 `toml:"focal_px" range:"10,20000"`
	PositionM Triple  `toml:"position_m" range:"-3,3"`
	YawDeg    float64 `toml:"yaw_deg" range:"-180,180"`
	PitchDeg  float64 `toml:"pitch_deg" range:"-90,90"` // −90 looks straight down

	// These are for the station's own camera process.
	Calibration   string `toml:"calibration"`                  // a file; empty takes the image for the pinhole's
	Dictionary    string `toml:"dictionary"`                   // of the down camera's markers
	BlobThreshold int    `toml:"blob_threshold" range:"0,254"` // the torch camera's grey level
	MemoryLimitMB int    `toml:"memory_limit_mb" range:"100,16000"`
}

// Captured reports whether the link is a V4L2 device or a video file, which
// the station's own camera process reads, and not another detector's address.
func (c Camera) Captured() bool { return strings.HasPrefix(c.Link, "/") }

// CameraNamed returns the settings of [device.DownCamera] or [device.TorchCamera],
// and nil for any other device.
func (p *Profile) CameraNamed(name device.Name) *Camera {
	switch name {
	case device.DownCamera:
		return &p.Camera
	case device.TorchCamera:
		return &p.TorchCamera
	}
	return nil
}

// MarkerPatterns returns, by id, the markers on the targets of the fitted payloads.
func (p *Profile) MarkerPatterns() (map[int]aruco.Pattern, error) {
	var squares []vision.Square
	if p.Gripper.Fitted {
		squares = append(squares, p.BoxSquares()...)
	}
	if p.Claw.Fitted {
		squares = append(squares, p.Perch.Squares()...)
	}
	return p.Camera.Patterns(squares)
}

// Patterns returns, by id, how the camera's dictionary draws these markers.
func (c Camera) Patterns(squares []vision.Square) (map[int]aruco.Pattern, error) {
	dictionary, err := aruco.Lookup(c.Dictionary)
	if err != nil {
		return nil, KeyError{"camera.dictionary", err.Error()}
	}
	patterns := map[int]aruco.Pattern{}
	for _, square := range squares {
		if patterns[square.ID], err = dictionary.Pattern(square.ID); err != nil {
			return nil, KeyError{"camera.dictionary", err.Error()}
		}
	}
	return patterns, nil
}

// Lens returns the camera's optics.
func (c Camera) Lens() vision.Lens {
	centre := vision.Pixel{U: float64(c.WidthPx) / 2, V: float64(c.HeightPx) / 2}
	return vision.Lens{Width: c.WidthPx, Height: c.HeightPx, Focal: c.FocalPx, Centre: centre}
}

// Mount places the optical frame (right, down, forward) in the body frame.
func (c Camera) Mount() geom.Pose {
	optical := geom.FromColumns(geom.V(0, 1, 0), geom.V(0, 0, 1), geom.V(1, 0, 0))
	aim := geom.FromEuler(0, geom.Radians(c.PitchDeg), geom.Radians(c.YawDeg))
	return geom.Pose{Rotation: aim.Mul(optical), Position: c.PositionM.Vec()}
}
