package view

import (
	"math"

	"falconer/core/device"
)

// Flight is the vehicle's state, from the arming point.
type Flight struct {
	Known      bool    `json:"known"` // a position has ever arrived
	Stale      bool    `json:"stale"`
	AgeS       float64 `json:"age_s"`
	Firmware   string  `json:"firmware"`
	Mode       string  `json:"mode"`
	NorthM     float64 `json:"north_m"`
	EastM      float64 `json:"east_m"`
	HeightM    float64 `json:"height_m"`
	NorthMps   float64 `json:"north_mps"`
	EastMps    float64 `json:"east_mps"`
	ClimbMps   float64 `json:"climb_mps"`
	RollDeg    float64 `json:"roll_deg"`
	PitchDeg   float64 `json:"pitch_deg"`
	HeadingDeg float64 `json:"heading_deg"`
	BatteryV   float64 `json:"battery_v"`
	BatteryPct float64 `json:"battery_pct"`
	Gauged     bool    `json:"battery_gauged"` // BatteryPct is known
}

// WholeHeading is the heading as it is printed, from 0 to 359 degrees.
func (f Flight) WholeHeading() float64 { return math.Mod(math.Round(f.HeadingDeg)+360, 360) }

// Autopilot is what the flight controller says of itself.
type Autopilot struct {
	Version    string     `json:"version"`
	Fix        device.Fix `json:"fix"` // empty when unknown
	Satellites int        `json:"satellites"`
	Radio      Radio      `json:"radio"`       // empty when unknown
	UnixS      float64    `json:"gnss_unix_s"` // the true time of this snapshot; zero when unknown
}

// Radio is whether the autopilot hears the pilot's.
type Radio string

// The states of the radio.
const (
	RadioHeard Radio = "heard"
	RadioLost  Radio = "lost"
)

// Setpoint is what the autopilot was sent.
type Setpoint struct {
	Steering      device.Steering `json:"steering"` // empty when nothing was sent
	NorthMps      float64         `json:"north_mps"`
	EastMps       float64         `json:"east_mps"`
	ClimbMps      float64         `json:"climb_mps"`
	NorthMps2     float64         `json:"north_mps2"`
	EastMps2      float64         `json:"east_mps2"`
	UpMps2        float64         `json:"up_mps2"`
	YawRateDegPS  float64         `json:"yaw_rate_deg_per_s"`
	TrackingError float64         `json:"tracking_error_m"`
}

// Target is the parcel, torch or perch, from the part of the vehicle that must
// meet it, along the vehicle's heading.
type Target struct {
	Kind       TargetKind `json:"kind"` // empty when none is sought
	Seen       bool       `json:"seen"`
	AgeS       float64    `json:"age_s"`
	Markers    int        `json:"markers"`
	ForwardM   float64    `json:"forward_m"`
	RightM     float64    `json:"right_m"`
	UpM        float64    `json:"up_m"`
	HeadingDeg float64    `json:"heading_deg"` // from the vehicle's
	Attempt    int        `json:"attempt"`
}

// TargetKind is what is sought.
type TargetKind string

// The kinds of target.
const (
	TargetParcel TargetKind = "parcel"
	TargetTorch  TargetKind = "torch"
	TargetPerch  TargetKind = "perch"
)

// Map is what surrounds the vehicle. Places are from the arming point.
type Map struct {
	FenceRadiusM  float64 `json:"fence_radius_m"`
	FenceCeilingM float64 `json:"fence_ceiling_m"`
}
