package arm

import (
	"math"
	"testing"

	"falconer/core/geom"
)

// differenceStep, in seconds, balances truncation against rounding in nested differences.
const differenceStep = 1e-4

func derivative(f func(float64) geom.Vec3) func(float64) geom.Vec3 {
	return func(t float64) geom.Vec3 {
		return f(t + differenceStep).Sub(f(t - differenceStep)).Scale(0.5 / differenceStep)
	}
}

// A brisk manoeuvre, with every joint and axis at its own frequency.
func briskJoints(t float64) geom.Vec3 {
	return geom.V(0.6*math.Sin(2.3*t), -1.5+0.5*math.Sin(2.9*t+1), 1+0.4*math.Sin(3.7*t+2))
}

func briskAttitude(t float64) geom.Mat3 {
	return geom.FromEuler(0.3*math.Sin(3.1*t), 0.25*math.Sin(2.5*t+1), 0.8*t)
}

func briskPosition(t float64) geom.Vec3 {
	return geom.V(math.Sin(1.7*t), 0.5*math.Cos(2.1*t), 0.3*math.Sin(2.7*t))
}

func briskRate(t float64) geom.Vec3 {
	turn := briskAttitude(t - differenceStep).Transpose().Mul(briskAttitude(t + differenceStep))
	return turn.Vee().Scale(0.5 / differenceStep)
}

// slice is a short piece of a rod, placed in the world.
type slice struct {
	mass     float64
	position func(t float64) geom.Vec3
}

// slices cuts up the rods using the skeleton's positions alone.
func slices(m Model) []slice {
	const perRod = 300
	var all []slice
	for rod, mass := range []float64{1.5, 1.2, 0.8, 1.5} {
		for i := range perRod {
			all = append(all, slice{mass / perRod, func(t float64) geom.Vec3 {
				nodes := m.Skeleton(briskJoints(t).Array())
				start, end := nodes[rod], nodes[rod+1]
				if rod == 3 {
					start = end.AddScaled(start.Sub(end).Unit(), 0.80)
				}
				inBody := start.Toward(end, (float64(i)+0.5)/perRod)
				return briskPosition(t).Add(briskAttitude(t).Apply(inBody))
			}})
		}
	}
	return all
}

// Whatever changes the arm's momentum, beyond its weight, comes from the
// airframe, which feels the opposite.
func TestCouplingMatchesMomentumBalance(t *testing.T) {
	m := paper()
	pieces := slices(m)
	linear := func(t float64) (sum geom.Vec3) {
		for _, p := range pieces {
			sum = sum.AddScaled(derivative(p.position)(t), p.mass)
		}
		return sum
	}
	angular := func(t float64) (sum geom.Vec3) {
		for _, p := range pieces {
			sum = sum.AddScaled(p.position(t).Cross(derivative(p.position)(t)), p.mass)
		}
		return sum
	}

	gravity := geom.Down(geom.Gravity)
	for now := 0.0; now < 4; now += 0.25 {
		body := Motion{
			Attitude:            briskAttitude(now),
			Rate:                briskRate(now),
			AngularAcceleration: derivative(briskRate)(now),
			Acceleration:        derivative(derivative(briskPosition))(now),
		}
		wantForce, aboutOrigin := derivative(linear)(now).Scale(-1), derivative(angular)(now).Scale(-1)
		for _, p := range pieces {
			wantForce = wantForce.AddScaled(gravity, p.mass)
			aboutOrigin = aboutOrigin.AddScaled(p.position(now).Cross(gravity), p.mass)
		}
		wantTorque := body.Attitude.Unapply(aboutOrigin.Sub(briskPosition(now).Cross(wantForce)))
		// The vehicle's equation of motion already counts the arm's mass and weight.
		wantForce = wantForce.AddScaled(body.Acceleration.Sub(gravity), m.Mass())

		rate := derivative(briskJoints)
		inertia := m.Inertia(briskJoints(now).Array(), rate(now).Array(), derivative(rate)(now).Array())
		force, torque := inertia.Coupling(body)
		wantNear(t, "force", force, wantForce, 1e-4)
		wantNear(t, "torque", torque, wantTorque, 1e-4)
	}
}

func TestStaticTorqueAtTheIdealPoint(t *testing.T) {
	m := paper()
	q, _ := m.Inverse(idealTip)
	force, torque := m.PaperInertia(q, Joints{}).Coupling(Motion{Attitude: geom.Identity()})
	wantNear(t, "force", force, geom.Vec3{}, 0)
	wantNear(t, "torque", torque, geom.V(0, -22.0, 0), 0.05)
}

func TestPaperInertiaLumpsTheSpin(t *testing.T) {
	m := paper()
	start, rate := geom.V(0.2, -1.6, 1.1), geom.V(0.9, -0.7, 1.2)
	joints := func(t float64) Joints { return start.AddScaled(rate, t).Array() }
	centre := func(t float64) geom.Vec3 { return m.Moment(joints(t)).Scale(1.0 / 5) }
	spin := func(t float64) geom.Vec3 { return centre(t).Cross(derivative(centre)(t)).Scale(5) }

	lumped := m.PaperInertia(joints(0), rate.Array())
	wantNear(t, "spin", lumped.Spin, spin(0), 1e-6)
	wantNear(t, "spin rate", lumped.SpinRate, derivative(spin)(0), 1e-6)
}

func briskCoupling(m Model) (force, torque geom.Vec3) {
	inertia := m.Inertia(Joints{0.2, -1.6, 1.1}, Joints{1, 1, 1}, Joints{3, 2, 1})
	return inertia.Coupling(Motion{Attitude: geom.Identity(), Rate: geom.V(0.1, 0.2, 0.3)})
}

func TestCouplingDoesNotAllocate(t *testing.T) {
	m := paper()
	if allocations := testing.AllocsPerRun(10, func() { briskCoupling(m) }); allocations != 0 {
		t.Errorf("%g allocations a call", allocations)
	}
}

func BenchmarkCoupling(b *testing.B) {
	m := paper()
	for b.Loop() {
		briskCoupling(m)
	}
}
