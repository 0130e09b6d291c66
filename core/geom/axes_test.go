package geom

import (
	"math"
	"testing"
)

func TestTwoAxesGiveBackTheirRotation(t *testing.T) {
	want := FromEuler(0.3, -0.5, 2)
	x, y, z := want.Column(0), want.Column(1), want.Column(2)
	for name, got := range map[string]Mat3{
		"FromDown":    FromDown(z, x.Scale(3).Add(z)),
		"FromForward": FromForward(x.Scale(2), y.Sub(x)),
	} {
		if v := V(1, 2, 3); got.Apply(v).Sub(want.Apply(v)).Norm() > 1e-12 {
			t.Errorf("%s gives %v, want %v", name, got, want)
		}
	}
	if angle := want.AngleTo(want.Mul(FromYaw(-0.7))); math.Abs(angle-0.7) > 1e-12 {
		t.Errorf("a turn of 0.7 measures %g", angle)
	}
}

func TestAPlaneFlattensAndMirrors(t *testing.T) {
	point := V(1, 2, 3)
	flat, mirrored := Flattening(Down(1)).Apply(point), Reflection(Down(1)).Apply(point)
	if flat != V(1, 2, 0) || mirrored != V(1, 2, -3) {
		t.Errorf("flattened to %v and mirrored to %v", flat, mirrored)
	}
}
