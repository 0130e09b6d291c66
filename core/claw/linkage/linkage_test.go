package linkage

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"falconer/core/geom"
)

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %g, want %g within %g", what, got, want, tolerance)
	}
}

// paperWeight is the load of the paper's case, in newtons.
const paperWeight = 0.3 * 9.81

func solve(t *testing.T, change func(*Case)) Result {
	t.Helper()
	c := Paper()
	change(&c)
	result, err := Solve(c)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func onPerch(millimetres float64) func(*Case) {
	return func(c *Case) { c.Diameter = millimetres / 1000 }
}

func TestResultsTable(t *testing.T) {
	for _, row := range []struct {
		pad                       Pad
		diameter                  float64
		squeeze, squeezeTolerance float64 // per weight
		tilt, tiltTolerance       float64 // degrees
	}{
		{Chain, 0.030, 0.16, 0.005, 2.65, 0.005},
		{Chain, 0.040, 0.85, 0.005, 7.05, 0.005},
		{Chain, 0.050, 1.05, 0.005, 9.44, 0.005},
		{Rigid, 0.030, 0.006, 0.0005, 1.6, 0.05},
		{Rigid, 0.040, 0, 0, 0.9, 0.05},
		{Rigid, 0.050, 0.53, 0.01, 2.5, 0.05},
	} {
		for _, load := range []float64{0.1, 0.4} {
			result := solve(t, func(c *Case) { c.Pad, c.Diameter, c.Load = row.pad, row.diameter, load })
			wantNear(t, row.pad.String()+" squeeze", result.Squeeze/(load*9.81), row.squeeze, row.squeezeTolerance)
			wantNear(t, row.pad.String()+" tilt", geom.Degrees(result.MaxTilt), row.tilt, row.tiltTolerance)
		}
	}
}

func TestLinksKeepTheirLengths(t *testing.T) {
	for diameter := 30.0; diameter <= 60; diameter++ {
		s := solve(t, onPerch(diameter)).Shape
		apart := func(p, q r2.Vec) float64 { return 1000 * r2.Norm(r2.Sub(p, q)) }
		for i, joint := range s.Outer {
			wantNear(t, "rib", apart(joint, s.Hubs[i]), ribs[i], 1e-9)
			wantNear(t, "outer link", apart(joint, s.NextOuter(i)), outerLinks[i], 1e-9)
		}
		wantNear(t, "h1", apart(s.Hoberman[0], s.Hoberman[1]), 35, 1e-9)
		wantNear(t, "h2", apart(s.Hoberman[1], s.Hoberman[2]), 35, 1e-9)
		wantNear(t, "h3", apart(s.Hoberman[2], s.Outer[0]), 28.22, 1e-9)
	}
}

func TestHobermanForceIsEquationOne(t *testing.T) {
	for diameter := 30.0; diameter <= 60; diameter += 5 {
		result := solve(t, onPerch(diameter))
		s := result.Shape
		a, b, c, d, e := s.Hoberman[0], s.Hoberman[1], s.Hoberman[2], s.Outer[0], s.Hubs[0]
		epsilon := math.Atan2(d.X, d.Y-e.Y)
		alpha := math.Atan2(a.X-b.X, a.Y-b.Y)
		delta := math.Atan2(c.Y-d.Y, d.X-c.X)
		beta := delta + geom.Radians(150) - math.Pi
		sinPhi := r2.Cross(r2.Unit(r2.Sub(s.Outer[1], d)), r2.Unit(r2.Sub(d, e)))
		k := 35/28.22*(math.Cos(beta)+math.Tan(alpha)*math.Sin(beta))/math.Sin(delta) + 1/math.Tan(delta)
		want := paperWeight / 2 * (math.Sin(epsilon) + k*math.Cos(epsilon)) / sinPhi
		wantNear(t, "Hoberman force", result.HobermanForce, want, 1e-9)
	}
}

func TestTalonsAndLeverSetTheTilt(t *testing.T) {
	bare := math.Tan(solve(t, onPerch(40)).MaxTilt)
	wantNear(t, "with talons", math.Tan(solve(t, func(c *Case) { c.Talons = true }).MaxTilt), 2*bare, 1e-12)
	wantNear(t, "half as high", math.Tan(solve(t, func(c *Case) { c.Lever = 0.09 }).MaxTilt), 2*bare, 1e-12)
	wantNear(t, "on ice", solve(t, func(c *Case) { c.Friction = 0 }).MaxTilt, 0, 0)
}

func TestAScaledClawIsSimilar(t *testing.T) {
	for _, pad := range []Pad{Chain, Rigid} {
		small := solve(t, func(c *Case) { c.Pad, c.Diameter = pad, 0.030 })
		large := solve(t, func(c *Case) { c.Pad, c.Scale, c.Diameter, c.Lever, c.Load = pad, 7, 0.210, 1.4, 49*0.3 })
		wantNear(t, "squeeze", large.Squeeze, 49*small.Squeeze, 1e-9)
		wantNear(t, "tilt", large.MaxTilt, small.MaxTilt, 1e-9)
	}
}

func TestWarnings(t *testing.T) {
	for _, c := range []struct {
		change func(*Case)
		want   string
	}{
		{func(c *Case) { c.Load = 0.4 }, ""},
		{func(c *Case) { c.Load = 0.41 }, "overload"},
		{func(c *Case) { c.Scale, c.Diameter, c.Load = 2, 0.08, 1.6 }, ""},
		{func(c *Case) { c.Scale, c.Diameter, c.Load = 2, 0.08, 1.7 }, "overload"},
		{onPerch(30), ""},
		{onPerch(47), ""},
		{onPerch(49), "lift-off"},
	} {
		got, _, _ := strings.Cut(strings.Join(solve(t, c.change).Warnings, "\n"), ":")
		if got != c.want {
			t.Errorf("warning %q, want %q", got, c.want)
		}
	}
}

func TestImpossibleCases(t *testing.T) {
	for _, row := range []struct {
		change func(*Case)
		cause  string
	}{
		{onPerch(29), "diameter"},
		{onPerch(61), "diameter"},
		{onPerch(math.NaN()), "diameter"},
		{func(c *Case) { c.Scale = 2 }, "from 60 to 120 mm"},
		{func(c *Case) { c.Scale = 0 }, "scale"},
		{func(c *Case) { c.Load = 0 }, "load"},
		{func(c *Case) { c.Load = math.Inf(1) }, "load"},
		{func(c *Case) { c.Friction = -0.1 }, "friction"},
		{func(c *Case) { c.Lever = -0.1 }, "lever"},
		{func(c *Case) { c.Pad = 2 }, "pad"},
	} {
		c := Paper()
		row.change(&c)
		if _, err := Solve(c); err == nil || !strings.Contains(err.Error(), row.cause) {
			t.Errorf("%+v gave %v, want an error about %q", c, err, row.cause)
		}
	}
	if _, err := wrap(0.002, 1); err == nil {
		t.Error("the links closed around a 4 mm wire")
	}
}
