package profile

import (
	"falconer/core/geom"
	"falconer/core/parcel/jaws"
	"falconer/core/vision"
)

// Gripper is the worm-gear gripper. Its jaws close along the body's right axis.
type Gripper struct {
	Fitted     bool    `toml:"fitted"`
	Link       string  `toml:"link"`
	PositionM  Triple  `toml:"position_m" range:"-3,3"` // midway between the pads
	PivotM     float64 `toml:"pivot_m" range:"0,1"`
	InsetM     float64 `toml:"inset_m" range:"0,1"`
	ArmM       float64 `toml:"arm_m" range:"0.01,1"`
	PadHeightM float64 `toml:"pad_height_m" range:"0.005,0.5"`
	PreDeg     float64 `toml:"pre_deg" range:"0,80"`
	MaxDeg     float64 `toml:"max_deg" range:"10,120"`
	RateDegPS  float64 `toml:"rate_deg_per_s" range:"5,360"`
	ThresholdA float64 `toml:"threshold_a" range:"0.01,20"`
	SurgeS     float64 `toml:"surge_s" range:"0,1"` // how long the start-up current is ignored
	// The potentiometer's counts at zero and at MaxDeg.
	OpenCount   int `toml:"open_count" range:"0,1023"`
	ClosedCount int `toml:"closed_count" range:"0,1023"`
}

// Linkage returns the jaws' geometry.
func (g Gripper) Linkage() jaws.Linkage {
	return jaws.Linkage{Pivot: g.PivotM, Inset: g.InsetM, Arm: g.ArmM}
}

// Parcel is the box. Its frame is at its centre, with its length forward.
type Parcel struct {
	LengthM float64   `toml:"length_m" range:"0.01,1"`
	WidthM  float64   `toml:"width_m" range:"0.01,1"`
	HeightM float64   `toml:"height_m" range:"0.01,1"`
	MassKg  float64   `toml:"mass_kg" range:"0.001,20"`
	Markers MarkerRow `toml:"markers"`
}

// Squares returns the markers along the lid.
func (p Parcel) Squares() []vision.Square {
	return p.Markers.squares(geom.Down(-p.HeightM/2), geom.V(1, 0, 0))
}

// ContactAngle returns the jaw angle at which the pads meet the parcel.
func (p *Profile) ContactAngle() float64 {
	angle, _ := p.Gripper.Linkage().AngleFor(p.Parcel.WidthM) // Validate refuses a width with no angle
	return angle
}

// MPC tunes the hybrid MPC that plans the precision approach. The paper
// variant keeps its own Table 2.
type MPC struct {
	Horizon  int     `toml:"horizon" range:"2,40"`
	LagS     float64 `toml:"lag_s" range:"0.1,2"`
	SpeedMps float64 `toml:"speed_mps" range:"0.05,2"`

	JawWeight           float64 `toml:"jaw_weight" range:"0.001,10000"`
	JawInputWeight      float64 `toml:"jaw_input_weight" range:"0.001,10000"`
	LevelWeight         float64 `toml:"level_weight" range:"0.001,10000"`
	HeightWeight        float64 `toml:"height_weight" range:"0.001,10000"`
	VelocityInputWeight float64 `toml:"velocity_input_weight" range:"0.001,10000"`
	YawWeight           float64 `toml:"yaw_weight" range:"0.001,10000"`
	MotionWeight        float64 `toml:"motion_weight" range:"0.001,10000"`
}
