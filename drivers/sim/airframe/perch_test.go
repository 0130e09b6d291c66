package airframe

import (
	"math"
	"testing"

	"falconer/core/geom"
)

const soleDepth, rodRadius = 0.16, 0.02

// arrival is a percher just above the rod, in the rod's frame.
type arrival struct {
	across, along, askewDeg, rollDeg float64
	speed, slipDeg                   float64
	open                             bool
}

func (a arrival) land(t *testing.T) *Body {
	t.Helper()
	b, _ := build(t, "percher")
	top := geom.Pose{Rotation: geom.FromYaw(0.4), Position: geom.V(4, 2, -1.5)}
	b.SetPerch(Perch{Top: top, HalfLength: 0.3, Radius: rodRadius, SlipAngle: geom.Radians(a.slipDeg)})
	b.SetGripping(!a.open)
	attitude := geom.FromEuler(geom.Radians(a.rollDeg), 0, 0.4+geom.Radians(a.askewDeg))
	b.release(top.Apply(geom.V(a.across, a.along, -soleDepth-0.001)), geom.Down(a.speed), attitude)
	b.run(3, Wrench{})
	return b
}

func TestAnOffCentreTouchdownGivesItsLeanAndStaysBelowTheSlipAngle(t *testing.T) {
	for _, across := range []float64{0, 0.01, -0.025} {
		want := math.Atan2(math.Abs(across), soleDepth+rodRadius)
		b := arrival{across: across, speed: 0.2, slipDeg: geom.Degrees(want) + 0.3}.land(t)
		wantCrash(t, b, "")
		if s := b.State(); !s.OnPerch || !s.Resting || math.Abs(b.Lean()-want) > 0.002 || s.Rate.Norm() > 1e-9 {
			t.Errorf("%g m off: on the perch %v, lean %.4f, want %.4f", across, s.OnPerch, b.Lean(), want)
		}
	}
}

func TestItFallsPastTheSlipAngle(t *testing.T) {
	lean := geom.Degrees(math.Atan2(0.025, soleDepth+rodRadius))
	b := arrival{across: 0.025, speed: 0.2, slipDeg: lean - 0.3}.land(t)
	wantCrash(t, b, "fell from the perch")
	if s := b.State(); s.OnPerch || !s.Resting {
		t.Errorf("not on the ground: %+v", s)
	}
}

func TestTheCaptureWindow(t *testing.T) {
	for name, c := range map[string]struct {
		arrival
		crash string
	}{
		"just inside":     {arrival{across: 0.029, askewDeg: 14, speed: 0.55}, ""},
		"from behind":     {arrival{askewDeg: 175, speed: 0.2}, ""},
		"banked":          {arrival{rollDeg: 6, speed: 0.2}, ""},
		"off centre":      {arrival{across: 0.035, speed: 0.2}, "35 mm off"},
		"askew":           {arrival{askewDeg: 17, speed: 0.2}, "askew"},
		"fast":            {arrival{speed: 0.7}, "perch at 0.7 m/s"},
		"open claws":      {arrival{speed: 0.2, open: true}, "not in perch mode"},
		"at the end":      {arrival{along: 0.32, speed: 0.2}, "at its end"},
		"beside the feet": {arrival{across: 0.15, speed: 0.2}, "rotors"},
		"well clear":      {arrival{across: 1, speed: 0.2}, "ground"},
	} {
		t.Run(name, func(t *testing.T) {
			c.slipDeg = 19.4
			b := c.land(t)
			wantCrash(t, b, c.crash)
			if s := b.State(); s.OnPerch != (c.crash == "") || s.Attitude.Tilt() > 0.01 {
				t.Errorf("on the perch %v, tilt %.3f", s.OnPerch, s.Attitude.Tilt())
			}
		})
	}
}

func TestThrustUnloadsTheClawsUntilASideForceTipsIt(t *testing.T) {
	b := arrival{speed: 0.2, slipDeg: 19.4}.land(t)
	b.Push(geom.FromYaw(0.4).Apply(geom.V(0.2*b.weight(), 0, 0)))
	b.run(2, Wrench{Thrust: 0.3 * b.weight()})
	wantCrash(t, b, "")
	b.run(2, Wrench{Thrust: 0.6 * b.weight()})
	wantCrash(t, b, "fell from the perch")
}

func TestRotorTorqueTurnsALightlyLoadedVehicleOnTheRod(t *testing.T) {
	b := arrival{speed: 0.2, slipDeg: 19.4}.land(t)
	pitch := geom.V(0, 0.1, 0)
	b.run(0.5, Wrench{Torque: pitch})
	if b.Lean() > 1e-6 {
		t.Fatalf("leans %.3f with stopped rotors", b.Lean())
	}
	b.run(0.3, Wrench{Thrust: 0.95 * b.weight(), Torque: pitch})
	if b.Lean() < 0.02 {
		t.Errorf("leans only %.3f", b.Lean())
	}
}

func TestItLeavesThePerch(t *testing.T) {
	perched := func() *Body { return arrival{across: 0.01, speed: 0.2, slipDeg: 19.4}.land(t) }

	b := perched()
	b.run(1, Wrench{Thrust: 0.98 * b.weight()})
	if !b.State().OnPerch {
		t.Error("left on less thrust than its weight")
	}
	b.run(1, Wrench{Thrust: 1.1 * b.weight()})
	wantCrash(t, b, "")
	if s := b.State(); s.Resting || s.Velocity.Z > -0.5 {
		t.Errorf("did not climb away: %+v", s)
	}

	b = perched()
	b.SetGripping(false)
	b.run(2, Wrench{})
	wantCrash(t, b, "fell from the perch")

	b = perched()
	b.ClearPerch()
	b.run(2, Wrench{})
	wantCrash(t, b, "hit the ground")
}
