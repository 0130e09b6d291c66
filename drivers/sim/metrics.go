package sim

import (
	"math"
	"slices"

	"falconer/core/geom"
)

// Metrics is what a run measured, from the true state. A value that does not
// apply is nil. Where a run has several of a kind, each is the worst.
type Metrics struct {
	// GrabErrorM is from the jaws' centre to the parcel's, as they last closed.
	GrabErrorM *float64 `json:"grab_error_m,omitempty"`
	// DropErrorM is from the parcel to its release site, as it was let go.
	DropErrorM *float64 `json:"drop_error_m,omitempty"`
	// Attempts counts the times that the jaws came down round a parcel or closed near one.
	Attempts *int `json:"attempts,omitempty"`
	// TipP95M and HoverP95M are the worst axis's 95th percentile, from the
	// start of lighting until ignition.
	TipP95M   *float64 `json:"tip_p95_m,omitempty"`
	HoverP95M *float64 `json:"hover_p95_m,omitempty"`
	// LightTimeS is nil if a lighting that began never ended in a flame.
	LightTimeS *float64 `json:"light_time_s,omitempty"`
	// TiltDeg is the largest lean on a perch.
	TiltDeg *float64 `json:"tilt_deg,omitempty"`
	// SpeedMps and DistanceM cover the legs' first motion to their last.
	SpeedMps  *float64 `json:"speed_mps,omitempty"`
	DistanceM *float64 `json:"distance_m,omitempty"`
}

// Metric is one value under its JSON name.
type Metric struct {
	Name  string
	Value float64
}

// List returns the values that apply, in a fixed order.
func (m Metrics) List() []Metric {
	var list []Metric
	add := func(name string, value *float64) {
		if value != nil {
			list = append(list, Metric{Name: name, Value: *value})
		}
	}
	add("grab_error_m", m.GrabErrorM)
	add("drop_error_m", m.DropErrorM)
	if m.Attempts != nil {
		add("attempts", new(float64(*m.Attempts)))
	}
	add("tip_p95_m", m.TipP95M)
	add("hover_p95_m", m.HoverP95M)
	add("light_time_s", m.LightTimeS)
	add("tilt_deg", m.TiltDeg)
	add("speed_mps", m.SpeedMps)
	add("distance_m", m.DistanceM)
	return list
}

// Claim is what the station says that it is doing. It opens the windows over
// which metrics are taken and never touches the physics.
type Claim struct {
	Lighting bool
	// HoverPoint is the commanded hover position in the autopilot's local frame.
	HoverPoint geom.Vec3
}

// Watch takes the station's claim, which stands until the next.
func (w *World) Watch(claim Claim) {
	if claim.Lighting && !w.claim.Lighting {
		w.lighting = nearest(w.targets, w.pose().Position)
	}
	w.claim = claim
}

// maxWindowSamples is ten minutes of lighting, after which errors go unrecorded.
const maxWindowSamples = 120_000

// lightingWindow is the errors from the start of one lighting to its ignition.
type lightingWindow struct {
	seconds    float64
	tip, hover []geom.Vec3
}

func (w *World) measureLighting() {
	for _, t := range w.targets {
		window := &t.window
		claimed := w.claim.Lighting && t == w.lighting
		if t.passed || !claimed && window.seconds == 0 {
			continue
		}
		window.seconds += dt
		if claimed && len(window.tip) < maxWindowSamples {
			window.tip = append(window.tip, w.tip().Sub(t.firePoint()))
			window.hover = append(window.hover, w.pose().Position.Sub(w.claim.HoverPoint.Add(w.localOrigin())))
		}
	}
}

func (w *World) metrics() Metrics {
	m := Metrics{TiltDeg: w.judge.tiltDeg}
	if w.parcels != nil && len(w.parcels.all) > 0 {
		m.Attempts = new(w.parcels.attempts)
		for _, p := range w.parcels.all {
			m.GrabErrorM = worse(m.GrabErrorM, p.grabError)
			if w.judge.flies {
				m.DropErrorM = worse(m.DropErrorM, p.dropError)
			}
		}
	}
	unlit := false
	for _, t := range w.targets {
		if t.window.seconds > 0 {
			m.TipP95M = worse(m.TipP95M, new(worstAxisP95(t.window.tip)))
			m.HoverP95M = worse(m.HoverP95M, new(worstAxisP95(t.window.hover)))
			m.LightTimeS = worse(m.LightTimeS, new(t.window.seconds))
			unlit = unlit || !t.passed
		}
	}
	if unlit {
		m.LightTimeS = nil
	}
	if w.legs != nil && w.legs.walk.duration > 0 {
		distance := math.Abs(w.legs.walk.distance)
		m.DistanceM, m.SpeedMps = &distance, new(distance/w.legs.walk.duration)
	}
	return m
}

// worse returns the larger of two optional values.
func worse(a, b *float64) *float64 {
	if a == nil || b != nil && *b > *a {
		return b
	}
	return a
}

func worstAxisP95(errors []geom.Vec3) float64 {
	sizes := make([]float64, len(errors))
	worst := 0.0
	for axis := range 3 {
		for i, e := range errors {
			sizes[i] = math.Abs(e.Array()[axis])
		}
		slices.Sort(sizes)
		worst = max(worst, geom.Percentile(sizes, 95))
	}
	return worst
}
