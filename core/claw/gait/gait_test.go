package gait

import (
	"math"
	"strings"
	"testing"

	"falconer/core/geom"
)

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s = %g, want %g within %g", what, got, want, tolerance)
	}
}

func TestFootAndInverse(t *testing.T) {
	m := Paper()
	forward, depth := m.Foot(Leg{Knee: math.Pi / 2})
	wantNear(t, "forward", forward, 0.10, 1e-12)
	wantNear(t, "depth", depth, 0.07, 1e-12)

	for hip := -1.5; hip < 0.5; hip += 0.1 {
		for knee := 0.1; knee < 2.5; knee += 0.1 {
			leg, ok := m.Inverse(m.Foot(Leg{hip, knee}))
			if !ok {
				t.Fatalf("hip %g, knee %g is said to be out of reach", hip, knee)
			}
			wantNear(t, "hip", leg.Hip, hip, 1e-9)
			wantNear(t, "knee", leg.Knee, knee, 1e-9)
		}
	}
	for _, depth := range []float64{0.171, 0.029, math.NaN()} {
		if leg, ok := m.Inverse(0, depth); ok || math.IsNaN(leg.Hip+leg.Knee) {
			t.Errorf("Inverse(0, %g) = %v, %t", depth, leg, ok)
		}
	}
}

func TestSupportAreasOfThePaper(t *testing.T) {
	m := Paper()
	ahead, _ := m.Inverse(0.02, m.HipHeight)
	behind, _ := m.Inverse(-0.02, m.HipHeight)
	lifted, _ := m.Inverse(0, m.HipHeight-m.Lift)
	for _, c := range []struct {
		name string
		legs [2]Leg
		cm2  float64
	}{
		{"standing", m.Stand(), 99.75},
		{"left ahead", [2]Leg{ahead, behind}, 115.5},
		{"right ahead", [2]Leg{behind, ahead}, 115.5},
		{"left lifted", [2]Leg{lifted, ahead}, 9.5 * 3.9375},
		{"right lifted", [2]Leg{ahead, lifted}, 9.5 * 3.9375},
	} {
		wantNear(t, c.name, 1e4*m.SupportPolygon(c.legs).Area(), c.cm2, 1e-9)
	}
	for _, corner := range m.SupportPolygon([2]Leg{lifted, ahead}) {
		if corner.Right <= 0 {
			t.Errorf("corner %v is not on the planted right foot", corner)
		}
	}
	wantNear(t, "tipping angle", geom.Degrees(m.TippingAngle()), 20.1, 0.05)
}

func TestValidateNamesTheCause(t *testing.T) {
	if err := Paper().Validate(); err != nil {
		t.Fatal(err)
	}
	for cause, spoil := range map[string]func(*Model){
		"upper link":    func(m *Model) { m.Upper = math.NaN() },
		"centre height": func(m *Model) { m.CentreHeight = math.Inf(1) },
		"lift must":     func(m *Model) { m.Lift = 0 },
		"frequency":     func(m *Model) { m.Frequency = 50 },
		"overlap":       func(m *Model) { m.FootWidth = 0.06 },
		"stride":        func(m *Model) { m.Stride = 0.4 },
		"fold":          func(m *Model) { m.Lift = 0.13 },
	} {
		m := Paper()
		spoil(&m)
		if err := m.Validate(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error about %q", err, cause)
		}
	}
}
