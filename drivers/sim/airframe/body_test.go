package airframe

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"falconer/configs"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/testkit"
	"falconer/core/torch/arm"
)

const dt = 0.005

func build(t testing.TB, vehicle string, sets ...string) (*Body, *profile.Profile) {
	t.Helper()
	p, err := configs.LoadProfile(configs.Options{Vehicle: vehicle, Sets: append([]string{"sim.wind_mps=0"}, sets...)})
	testkit.Check(t, err)
	return New(p, rand.New(rand.NewPCG(1, 1))), p
}

func (b *Body) weight() float64 { return b.mass * geom.Gravity }

// release leaves the body in the air with its rotors bearing its weight.
func (b *Body) release(position, velocity geom.Vec3, attitude geom.Mat3) {
	b.state = State{Position: position, Velocity: velocity, Attitude: attitude}
	b.rotors = Wrench{Thrust: b.weight()}
}

func (b *Body) run(seconds float64, wrench Wrench) {
	for range int(math.Round(seconds / dt)) {
		b.Step(dt, wrench)
	}
}

func wantCrash(t *testing.T, b *Body, want string) {
	t.Helper()
	if got := b.Crash(); (got == "") != (want == "") || !strings.Contains(got, want) {
		t.Errorf("crash %q, want %q", got, want)
	}
}

// The oracle sums the momentum of the airframe and of the arm's point masses,
// and compares its change with the impulse of weight and drag.
func TestAMovingArmConservesMomentum(t *testing.T) {
	const step, seconds = 1e-4, 1.0
	b, p := build(t, "torchbearer")
	model := p.Arm.Model()
	b.release(geom.Down(-100), geom.Vec3{}, geom.FromEuler(0.2, -0.1, 1))
	b.state.Rate, b.rotors = geom.V(0.5, -0.4, 0.8), Wrench{}

	swing := func(at float64) (q, rate, acceleration arm.Joints) {
		for i, frequency := range [3]float64{3, 4, 5} {
			sin, cos := math.Sincos(frequency * at)
			q[i], rate[i], acceleration[i] = 0.5*sin-0.5*float64(i), 0.5*frequency*cos, -0.5*frequency*frequency*sin
		}
		return q, rate, acceleration
	}
	momentum := func(at float64) (linear, angular, centre geom.Vec3) {
		s := b.state
		masses := model.Masses(swing(at))
		angular = s.Attitude.Apply(b.inertia.Apply(s.Rate))
		for _, m := range append(masses[:], arm.PointMass{Mass: b.mass - model.Mass()}) {
			offset := s.Attitude.Apply(m.Position)
			velocity := s.Velocity.Add(s.Attitude.Apply(s.Rate.Cross(m.Position).Add(m.Velocity)))
			linear = linear.AddScaled(velocity, m.Mass)
			angular = angular.AddScaled(offset.Cross(velocity), m.Mass)
			centre = centre.AddScaled(offset, m.Mass/b.mass)
		}
		return linear, angular.Sub(centre.Cross(linear)), centre
	}

	wantLinear, wantAngular, _ := momentum(0)
	startRate := b.state.Rate
	for i := range int(seconds / step) {
		at := float64(i) * step
		_, _, centre := momentum(at)
		v := b.state.Velocity
		drag := v.Scale(-(3 + 0.2925*v.Norm()) * b.mass / 35)
		lever := b.state.Attitude.Apply(geom.Down(-0.05)).Sub(centre)
		wantLinear = wantLinear.AddScaled(drag.Add(geom.Down(b.weight())), step)
		wantAngular = wantAngular.AddScaled(lever.Cross(drag), step)
		b.SetArm(model.Inertia(swing(at)))
		b.Step(step, Wrench{})
	}
	linear, angular, _ := momentum(seconds)
	if miss := linear.Sub(wantLinear).Norm(); miss > 0.01 {
		t.Errorf("momentum is off by %.4f N·s", miss)
	}
	if miss := angular.Sub(wantAngular).Norm(); miss > 0.01 {
		t.Errorf("angular momentum is off by %.4f of %.1f N·m·s", miss, wantAngular.Norm())
	}
	if b.state.Rate.Sub(startRate).Norm() < 0.5 {
		t.Error("the arm hardly moved the airframe")
	}
}

func TestItLeavesTheGroundOnlyWhenThrustExceedsWeightAndLoad(t *testing.T) {
	b, p := build(t, "courier")
	b.SetLoad(0.2)
	b.run(1, Wrench{Thrust: b.weight() + 1.9})
	if s := b.State(); !s.Resting || s.Position != geom.Down(-p.Vehicle.GearHeightM) {
		t.Fatalf("moved to %v", s.Position)
	}
	b.run(1, Wrench{Thrust: b.weight() + 2.2})
	if b.State().Resting {
		t.Error("still on the ground")
	}
}

func TestGroundImpacts(t *testing.T) {
	for _, c := range []struct {
		name           string
		speed, tiltDeg float64
		crash          string
	}{
		{"gentle", 0.7, 8, ""},
		{"hard", 2.5, 0, "m/s"},
		{"tilted", 0.5, 35, "tilted"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b, _ := build(t, "courier")
			b.release(geom.Down(-0.31), geom.Down(c.speed), geom.FromEuler(geom.Radians(c.tiltDeg), 0, 0))
			b.run(1, Wrench{})
			wantCrash(t, b, c.crash)
			if s := b.State(); !s.Resting || s.Attitude.Tilt() > 1e-3 {
				t.Errorf("resting %v at a tilt of %.3f", s.Resting, s.Attitude.Tilt())
			}
		})
	}
}

func TestWindDragsEachVehicleAtLeastAsStated(t *testing.T) {
	for vehicle, least := range map[string]float64{"percher": 0.25, "courier": 0.1, "torchbearer": 0.09} {
		b, _ := build(t, vehicle, "sim.wind_mps=2.5")
		b.release(geom.Down(-5), geom.Vec3{}, geom.Identity())
		b.Step(dt, Wrench{Thrust: b.weight()})
		s := b.State()
		if got := s.Acceleration.Dot(s.Wind) / s.Wind.Dot(s.Wind); got < least || got > least+0.1 {
			t.Errorf("%s: drag of %.3f/s, want a little over %g", vehicle, got, least)
		}
	}
}

func TestTorqueNeedsThrust(t *testing.T) {
	for _, thrust := range []float64{0, 20} {
		b, _ := build(t, "courier")
		b.release(geom.Down(-5), geom.Vec3{}, geom.Identity())
		b.run(0.2, Wrench{Thrust: thrust, Torque: geom.V(0.1, 0, 0)})
		if turns := b.State().Rate.X > 0.1; turns != (thrust > 0) {
			t.Errorf("rolls at %.2f rad/s on %g N", b.State().Rate.X, thrust)
		}
	}
}

func TestPushAcceleratesTheBody(t *testing.T) {
	b, _ := build(t, "courier")
	b.release(geom.Down(-5), geom.Vec3{}, geom.FromYaw(1))
	b.Push(geom.V(0, 2*b.mass, 0))
	b.Step(dt, Wrench{Thrust: b.weight()})
	if got := b.State().Acceleration; got.Sub(geom.V(0, 2, 0)).Norm() > 1e-9 {
		t.Errorf("acceleration %v, want 2 m/s² east", got)
	}
}

func TestPlaceDerivesTheMotion(t *testing.T) {
	b, _ := build(t, "courier", "sim.wind_mps=2.5")
	wind := b.State().Wind
	for i := 1; i <= 200; i++ {
		at := float64(i) * dt
		b.Place(geom.V(at*at, 0, -0.3-at), geom.FromYaw(0.5*at), dt)
	}
	s := b.State()
	miss := s.Velocity.Sub(geom.V(2, 0, -1)).Norm() + s.Acceleration.Sub(geom.V(2, 0, 0)).Norm() + s.Rate.Sub(geom.Down(0.5)).Norm()
	if miss > 0.01 || s.Resting || s.Wind == wind {
		t.Errorf("state %+v", s)
	}
}
