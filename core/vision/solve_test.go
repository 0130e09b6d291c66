package vision

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"falconer/core/geom"
)

func TestLensProjectsAndCastsRays(t *testing.T) {
	point := geom.V(0.2, -0.1, 2)
	p, ok := torchLens.Project(point)
	if !ok || p.distanceSquared(Pixel{U: 710, V: 445}) > 1e-18 {
		t.Errorf("projected to %v, %v", p, ok)
	}
	if ray := torchLens.Ray(p); ray.Sub(point.Unit()).Norm() > 1e-12 {
		t.Errorf("ray %v misses the point", ray)
	}
	for _, unseen := range []geom.Vec3{{Z: -1}, {}, {X: 1, Z: 1}, {Y: -1, Z: 1}, {X: math.NaN(), Z: 1}} {
		if _, ok := torchLens.Project(unseen); ok {
			t.Errorf("%v is in view", unseen)
		}
	}
}

func TestSquareCornersRunClockwiseFromTopLeft(t *testing.T) {
	// The camera looks down with the target's +x at the top of the image.
	pose := geom.Pose{Rotation: geom.FromYaw(-math.Pi / 2), Position: geom.Down(0.7)}
	want := []Pixel{{620, 460}, {660, 460}, {660, 500}, {620, 500}}
	for i, corner := range (Square{Size: 0.04}).Corners() {
		if got, _ := torchLens.Project(pose.Apply(corner)); got.distanceSquared(want[i]) > 1e-12 {
			t.Errorf("corner %d is at %v, want %v", i, got, want[i])
		}
	}
}

func randomCloud(d dice, count int, depth float64) []geom.Vec3 {
	points := make([]geom.Vec3, count)
	for i := range points {
		points[i] = geom.V(d.between(-0.15, 0.15), d.between(-0.15, 0.15), d.between(-depth, depth))
	}
	return points
}

func TestSolveRecoversExactPoses(t *testing.T) {
	d := newDice(1)
	for trial := range 1500 {
		points := randomCloud(d, 4+trial%7, []float64{0, 0.001, 0.15}[trial%3])
		truth := d.place(torchLens, points, d.tilt(d.between(0, 70)).Mul(d.heading()), d.between(0.5, 2.5))
		fix, err := Solve(torchLens, d.observe(torchLens, truth, points, 0))
		if err != nil || fix.Pose.Position.Sub(truth.Position).Norm() > 1e-5 || degreesApart(fix.Pose, truth) > 1e-2 {
			t.Fatalf("trial %d: %+v, %v; want %+v", trial, fix, err, truth)
		}
	}
}

func TestEPnPAloneIsExactWithoutNoise(t *testing.T) {
	d := newDice(2)
	for trial := range 200 {
		points := randomCloud(d, 6+trial%5, []float64{0, 0.15}[trial%2])
		truth := d.place(torchLens, points, d.tilt(d.between(0, 50)).Mul(d.heading()), 1)
		matches := d.observe(torchLens, truth, points, 0)
		s, _ := shapeOf(matches)
		exact := func(pose geom.Pose) bool {
			return pose.Position.Sub(truth.Position).Norm() < 1e-6 && degreesApart(pose, truth) < 1e-3
		}
		if !slices.ContainsFunc(epnp(torchLens, matches, s), exact) {
			t.Fatalf("trial %d: no start is the planted pose", trial)
		}
	}
}

func TestSolveTakesTheBetterTiltOfASquare(t *testing.T) {
	d := newDice(3)
	for trial := range 1000 {
		points := squareCorners(1 + trial%3)
		truth := d.place(parcelLens, points, d.tilt(d.between(0, 45)).Mul(d.heading()), d.between(0.3, 1.5))
		matches := d.observe(parcelLens, truth, points, noisePx)
		p := freeProblem(parcelLens, matches)
		nearTruth, _ := p.refine(truth)
		fix, err := Solve(parcelLens, matches)
		solved, inFront := p.evaluate(fix.Pose)
		if err != nil || !inFront || solved.cost > nearTruth.cost+0.05 {
			t.Fatalf("trial %d: cost %.3f, %v; the planted basin has %.3f", trial, solved.cost, err, nearTruth.cost)
		}
	}
}

func TestSolveCovarianceIsHonest(t *testing.T) {
	d := newDice(4)
	for _, distance := range []float64{0.5, 1, 2.5} {
		var errs accuracy
		for range 600 {
			truth := d.place(torchLens, torchMarkers, torchMount.Transpose().Mul(d.heading()), distance)
			fix, err := Solve(torchLens, d.observe(torchLens, truth, torchMarkers, noisePx))
			if err != nil {
				t.Fatal(err)
			}
			errs.add(fix, truth)
		}
		t.Logf("%.1f m: %.1f mm, %.2f°, χ² %.2f", distance, errs.rmsMillimetres(), errs.rmsDegrees(), errs.chiSquared())
		if math.Abs(errs.chiSquared()-3) > 0.4 {
			t.Errorf("%.1f m: mean χ² is %.2f, want 3", distance, errs.chiSquared())
		}
	}
}

func squareFromAbove(squares int) []Match {
	pose := geom.Pose{Rotation: geom.FromYaw(0.4), Position: geom.V(0.05, 0.02, 0.5)}
	return newDice(7).observe(parcelLens, pose, squareCorners(squares), noisePx)
}

func TestSolversRefuseBadMatches(t *testing.T) {
	spoil := func(change func(i int, m *Match)) []Match {
		matches := squareFromAbove(1)
		for i := range matches {
			change(i, &matches[i])
		}
		return matches
	}
	good := squareFromAbove(1)
	for _, c := range []struct {
		want    string
		lens    Lens
		matches []Match
	}{
		{"lens", Lens{}, good},
		{"not 3", parcelLens, good[:3]},
		{"not 1025", parcelLens, make([]Match, MaxMatches+1)},
		{"different", parcelLens, []Match{good[0], good[1], good[2], good[0]}},
		{"not finite", parcelLens, spoil(func(_ int, m *Match) { m.Image.U = math.NaN() })},
		{"not finite", parcelLens, spoil(func(_ int, m *Match) { m.Model.Z = math.Inf(1) })},
		{"model points lie", parcelLens, spoil(func(i int, m *Match) { m.Model = geom.V(1, 2, 3).Scale(float64(i)) })},
		{"image points lie", parcelLens, spoil(func(_ int, m *Match) { m.Image = Pixel{U: 5, V: 5} })},
		{"no pose", parcelLens, spoil(func(i int, m *Match) { m.Image = good[[]int{0, 2, 1, 3}[i]].Image })},
		{"", parcelLens, spoil(func(_ int, m *Match) { m.Model = m.Model.Scale(1e200) })},
		{"", parcelLens, spoil(func(_ int, m *Match) { m.Image = Pixel{U: m.Image.U * 1e150, V: m.Image.V * 1e150} })},
	} {
		if _, err := Solve(c.lens, c.matches); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got %v, want an error with %q", c.matches[0], err, c.want)
		}
	}
	for _, down := range []geom.Vec3{{}, {X: math.NaN()}} {
		if _, _, err := NewBody(parcelLens, boxSquares).Locate(Prior{Down: down}); !errors.Is(err, errDown) {
			t.Errorf("down %v: %v", down, err)
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	matches := squareFromAbove(3)
	for b.Loop() {
		if _, err := Solve(parcelLens, matches); err != nil {
			b.Fatal(err)
		}
	}
}
