package profile

import (
	"errors"

	"falconer/core/claw/gait"
	"falconer/core/claw/linkage"
	"falconer/core/geom"
	"falconer/core/vision"
)

// Claw is the pair of passive claws, which grip a perch that lies along the
// body's right axis.
type Claw struct {
	Fitted    bool    `toml:"fitted"`
	PositionM Triple  `toml:"position_m" range:"-3,3"` // where the soles meet the perch's top
	Scale     float64 `toml:"scale" range:"0.2,20"`    // 1 is the paper's claw
	Talons    bool    `toml:"talons"`
	Actuator  bool    `toml:"actuator"` // the leg board switches the mode; otherwise hands do
	// TiltMarginPct is the part of the slip angle that is never used.
	TiltMarginPct float64 `toml:"tilt_margin_pct" range:"10,90"`
	// MaxWindLeanDeg is the most that the vehicle may lean into the wind and still perch.
	MaxWindLeanDeg float64 `toml:"max_wind_lean_deg" range:"0.5,30"`
	// A latch is an over-centre spring that squeezes the perch as LatchPreloadN
	// more weight would; zero is none. A push of LatchTripN closes it, and that pull opens it.
	LatchPreloadN float64 `toml:"latch_preload_n" range:"0,10000"`
	LatchTripN    float64 `toml:"latch_trip_n" range:"0,1000"`
}

// Perch is the rod. Its frame is on its top, with the rod along the right axis.
type Perch struct {
	DiameterMm float64 `toml:"diameter_mm" range:"5,1000"`
	Round      bool    `toml:"round"`
	Friction   float64 `toml:"friction" range:"0.05,2"`
	// The slip angle measured on a perch of the given diameter; zero for none.
	MeasuredSlipDeg    float64   `toml:"measured_slip_deg" range:"0,60"`
	MeasuredDiameterMm float64   `toml:"measured_diameter_mm" range:"0,1000"`
	Markers            MarkerRow `toml:"markers"`
}

// Squares returns the markers along the rod's top.
func (p Perch) Squares() []vision.Square { return p.Markers.squares(geom.Vec3{}, geom.V(0, 1, 0)) }

// Grip solves the statics of one claw under half the vehicle's weight.
func (p *Profile) Grip() (linkage.Result, error) {
	return linkage.Solve(linkage.Case{
		Diameter: p.Perch.DiameterMm / 1000, Load: p.Vehicle.MassKg / 2, Friction: p.Perch.Friction,
		Lever: p.Claw.PositionM[2], Scale: p.Claw.Scale, Talons: p.Claw.Talons,
	})
}

// SlipAngle returns the tilt at which the claws let go of the perch. A
// measurement counts only for the diameter that it was taken on.
func (p *Profile) SlipAngle() (float64, error) {
	if p.Perch.MeasuredSlipDeg > 0 && p.Perch.MeasuredDiameterMm == p.Perch.DiameterMm {
		return geom.Radians(p.Perch.MeasuredSlipDeg), nil
	}
	if !p.Perch.Round {
		return 0, errors.New("a perch that is not round needs perch.measured_slip_deg and perch.measured_diameter_mm")
	}
	grip, err := p.Grip()
	return grip.MaxTilt, err
}

// LatchShare returns the part of the weight that works the latch, or zero without one.
func (p *Profile) LatchShare() float64 {
	if p.Claw.LatchPreloadN == 0 {
		return 0
	}
	return p.Claw.LatchTripN / (p.Vehicle.MassKg * geom.Gravity)
}

// Legs is the pair of two-joint legs above the claws.
type Legs struct {
	Fitted bool   `toml:"fitted"`
	Link   string `toml:"link"`
	// Support keeps the vehicle from falling sideways, which the legs cannot.
	Support     string  `toml:"support" oneof:"none,boom,rail"`
	Scale       float64 `toml:"scale" range:"0.2,20"` // 1 is the paper's legs
	ServoLagS   float64 `toml:"servo_lag_s" range:"0,0.1"`
	FrequencyHz float64 `toml:"frequency_hz" range:"0.1,3"`
}

// Supported reports whether the vehicle may walk.
func (l Legs) Supported() bool { return l.Support != "none" }

// Model returns the legs' geometry and gait.
func (l Legs) Model() gait.Model {
	m := gait.Paper()
	for _, length := range []*float64{
		&m.Upper, &m.Lower, &m.HipHeight, &m.Lift, &m.Stride, &m.Width, &m.FootLength, &m.FootWidth, &m.CentreHeight,
	} {
		*length *= l.Scale
	}
	m.Frequency = l.FrequencyHz
	return m
}
