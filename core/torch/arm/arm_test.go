package arm

import (
	"math"
	"math/rand/v2"
	"testing"

	"falconer/core/geom"
)

// idealTip is the middle of the working area.
var idealTip = geom.V(1.02, 0, 0.38)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func randomJoints(random *rand.Rand, m Model) Joints {
	var q Joints
	for i := range q {
		q[i] = m.Min[i] + random.Float64()*(m.Max[i]-m.Min[i])
	}
	return q
}

func randomVector(random *rand.Rand, size float64) geom.Vec3 {
	return geom.V(2*random.Float64()-1, 2*random.Float64()-1, 2*random.Float64()-1).Scale(size)
}

func wantNear(t *testing.T, what string, got, want geom.Vec3, tolerance float64) {
	t.Helper()
	if !(got.Sub(want).Norm() <= tolerance) {
		t.Fatalf("%s = %v, want %v within %g", what, got, want, tolerance)
	}
}

func TestIdealPoint(t *testing.T) {
	q, ok := paper().Inverse(idealTip)
	if !ok {
		t.Fatal("the ideal point is out of reach")
	}
	wantNear(t, "joints in degrees", geom.FromArray(q).Scale(geom.Degrees(1)), geom.V(0, -99.5, 67.6), 0.07)
}

func TestSkeletonOfKnownPoses(t *testing.T) {
	m := paper()
	slant := 0.53 / math.Sqrt2
	want := [5]geom.Vec3{{X: 0.3}, {X: 0.4}, {X: 0.8}, {X: 1}, {X: 1 + slant, Z: -slant}}
	for i, node := range m.Skeleton(Joints{}) {
		wantNear(t, "node", node, want[i], 1e-12)
	}
	// Rolling right swings a hanging elbow to the left.
	wantNear(t, "elbow", m.Skeleton(Joints{math.Pi / 2, -math.Pi / 2})[elbowNode], geom.V(0.4, -0.4, 0), 1e-12)
	wantNear(t, "torch", m.AlongTorch(Joints{}, 0.1*math.Sqrt2), want[tipNode].Add(geom.V(-0.1, 0, 0.1)), 1e-12)
}

func TestJacobianMatchesFiniteDifferences(t *testing.T) {
	const step = 1e-6
	m, random := paper(), seeded()
	for range 200 {
		q := randomJoints(random, m)
		for i := range q {
			after, before := q, q
			after[i] += step
			before[i] -= step
			wantNear(t, "column", m.Jacobian(q).Column(i), m.Tip(after).Sub(m.Tip(before)).Scale(0.5/step), 1e-8)
		}
	}
}

func TestInverseReachesEveryPose(t *testing.T) {
	m, random := paper(), seeded()
	for range 2000 {
		want := randomJoints(random, m)
		q, ok := m.Inverse(m.Tip(want))
		if !ok {
			t.Fatalf("the tip at %v is said to be out of reach", want)
		}
		wantNear(t, "joints", geom.FromArray(q), geom.FromArray(want), 1e-6)
	}
}

func TestInverseRefusesWithinLimits(t *testing.T) {
	m := paper()
	for _, tip := range []geom.Vec3{{X: 3}, m.Base, {X: -0.6, Z: 0.1}, {X: math.NaN()}, {Y: 1e300}} {
		if q, ok := m.Inverse(tip); ok || q != m.withinLimits(q) {
			t.Errorf("Inverse(%v) = %v, %t", tip, q, ok)
		}
	}
}

func TestRatesFollowTheVelocity(t *testing.T) {
	m, random := paper(), seeded()
	q, _ := m.Inverse(idealTip)
	for range 100 {
		wanted := randomVector(random, 1).Unit()
		slow := geom.FromArray(m.Rates(q, wanted.Scale(0.1)))
		wantNear(t, "tip velocity", m.Jacobian(q).Apply(slow), wanted.Scale(0.1), 0.001)
		fast := geom.FromArray(m.Rates(q, wanted.Scale(10)))
		wantNear(t, "limited rates", fast, slow.Scale(m.MaxRate/slow.MaxAbs()), 1e-9)
	}
	if rates := m.Rates(q, geom.V(math.NaN(), 0, 0)); rates != (Joints{}) {
		t.Errorf("rates for an unknown velocity = %v", rates)
	}
}

func TestRatesNeverPassAnEndStop(t *testing.T) {
	m, random := paper(), seeded()
	for range 50 {
		q, push := randomJoints(random, m), randomVector(random, 2)
		for range 400 {
			for i, rate := range m.Rates(q, push) {
				q[i] += 0.02 * rate
				if !(math.Abs(rate) <= m.MaxRate) || q[i] < m.Min[i] || q[i] > m.Max[i] {
					t.Fatalf("joint %d is at %g, turning at %g", i, q[i], rate)
				}
			}
		}
	}
}

func TestWorkspaceIsEquationOne(t *testing.T) {
	m, random := paper(), seeded()
	var inside, reachable float64
	for range 500000 {
		p := randomVector(random, 1)
		want := p.Z >= 0 && p.Z <= 0.7 && p.Norm() >= 0.65 && p.Norm() <= 0.95 &&
			math.Abs(math.Atan2(p.Y, p.X)) <= geom.Radians(20)
		if m.InWorkspace(m.Base.Add(p)) != want {
			t.Fatalf("offset %v: want inside = %t", p, want)
		}
		if want {
			inside++
			if _, ok := m.Inverse(m.Base.Add(p)); ok {
				reachable++
			}
		}
	}
	if share := reachable / inside; !(math.Abs(share-0.924) < 0.01) {
		t.Errorf("%.3f of the workspace is in reach, want 0.924", share)
	}
}

func TestClampKeepsItsMargin(t *testing.T) {
	m, random := paper(), seeded()
	points := []geom.Vec3{m.Base, m.Base.Add(geom.Down(2))}
	for range 3000 {
		points = append(points, idealTip.Add(randomVector(random, 2*random.Float64())))
	}
	for _, tip := range points {
		for _, margin := range []float64{0, 0.03, 0.149} {
			clamped := m.ClampToWorkspace(tip, margin)
			for range 10 {
				if !m.InWorkspace(clamped.AddScaled(randomVector(random, 1).Unit(), margin)) {
					t.Fatalf("%v became %v, less than %g inside", tip, clamped, margin)
				}
			}
			wantNear(t, "second clamp", m.ClampToWorkspace(clamped, margin), clamped, 0)
		}
		if !m.InWorkspace(m.ClampToWorkspace(tip, 5)) {
			t.Fatalf("an impossible margin put %v outside", tip)
		}
	}
}

func TestClampMovesLittle(t *testing.T) {
	m, random := paper(), seeded()
	wantNear(t, "inner point", m.ClampToWorkspace(idealTip, 0.05), idealTip, 0)
	for range 5000 {
		inside := m.ClampToWorkspace(idealTip.Add(randomVector(random, 0.6)), 0.03)
		nudge := randomVector(random, 0.03)
		tip := inside.Add(nudge)
		wantNear(t, "clamped point", m.ClampToWorkspace(tip, 0.03), tip, 2*nudge.Norm())
	}
}
