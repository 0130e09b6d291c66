package sim

import (
	"math"

	"falconer/core/geom"
	"falconer/core/mission"
)

// ignitionFit is how hard one kind of lighting is. Heat gathers at a rate of
// at most one a second.
type ignitionFit struct {
	width  float64 // m: the standard deviation of the hot spot about the fire point
	heat   float64 // the median that lights the gas
	spread float64 // of that heat's logarithm between trials
}

// ignitionFits is fitted to the torch paper's lighting times, which it
// therefore cannot confirm.
var ignitionFits = map[mission.Kind]ignitionFit{
	mission.GetFire:  {width: 0.011, heat: 1.8, spread: 0.20},
	mission.MakeFire: {width: 0.023, heat: 8.4, spread: 0.10},
}

const (
	heatLoss    = 20.0 // s
	halvingWind = 5.0  // m/s, at which half of the heat blows away
	swellPeriod = 10.0 // s
)

// target is another torch: a burning one to light from, or one to light.
type target struct {
	kind     mission.Kind
	mooring  geom.Pose // of its tip, without the swell
	floating bool
	phase    float64 // of the swell
	above    float64 // m from its tip up to the fire point
	fit      ignitionFit
	needed   float64 // heat, as drawn

	pose   geom.Pose
	heat   float64
	passed bool // the flame has crossed, one way or the other
	window lightingWindow
}

func (t *target) float(seconds float64) {
	t.pose = t.mooring
	if t.floating {
		f := 2*math.Pi*seconds/swellPeriod + t.phase
		swell := geom.V(0.10*math.Cos(f), 0.05*math.Sin(f+math.Pi/4), -0.05*math.Sin(f))
		t.pose.Position = t.mooring.Apply(swell)
	}
}

func (t *target) place() geom.Vec3 { return t.pose.Position }

func (t *target) done() bool { return t.passed }

func (t *target) firePoint() geom.Vec3 { return t.pose.Position.Sub(geom.Down(t.above)) }

// flux is the share of the full heat that crosses to or from a torch's tip.
func (t *target) flux(tip, wind geom.Vec3) float64 {
	miss := tip.Sub(t.firePoint()).Norm() / t.fit.width
	return math.Exp(-miss*miss/2) / (1 + wind.Dot(wind)/(halvingWind*halvingWind))
}

// warm adds a step's flux and reports whether the gas catches.
func (t *target) warm(flux float64) bool {
	t.heat += dt * (flux - t.heat/heatLoss)
	if t.heat < t.needed {
		return false
	}
	t.heat, t.passed = 0, true
	return true
}
