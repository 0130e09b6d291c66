package vision

import (
	"errors"
	"flag"
	"math"
	"slices"
	"strings"
	"testing"

	"falconer/core/geom"
	"falconer/core/testkit"
)

var effort = flag.Int("effort", 1, "multiplies the trials behind the measured rates")

// conditions describes a family of frames.
type conditions struct {
	hidden     int
	farGlints  int // anywhere in the image
	nearGlints int // within 10 cm of a marker
	ownTorch   bool
	hinted     bool
}

type frame struct {
	truth  geom.Pose
	down   geom.Vec3
	hint   *geom.Pose
	blobs  []Pixel
	labels []int
}

// frame draws a target of any heading, up to 15° from upright, with the
// vertical 1° wrong and any hint up to 6 cm and 5° stale.
func (d dice) frame(c conditions, distance float64) frame {
	level := torchMount.Transpose().Mul(d.tilt(d.between(0, 10)))
	f := frame{down: level.Mul(d.tilt(1)).Column(2)}
	f.truth = d.place(torchLens, torchMarkers, level.Mul(d.tilt(d.between(0, 15))).Mul(d.heading()), distance)
	if c.hinted {
		f.hint = &geom.Pose{
			Rotation: geom.Exp(d.direction().Scale(geom.Radians(d.between(0, 5)))).Mul(f.truth.Rotation),
			Position: f.truth.Position.AddScaled(d.direction(), d.between(0, 0.06)),
		}
	}
	seen := d.observe(torchLens, f.truth, torchMarkers, noisePx)
	for _, marker := range d.Perm(len(seen))[c.hidden:] {
		f.blobs = append(f.blobs, seen[marker].Image)
	}
	addNear := func(point geom.Vec3, reach float64) {
		p, _ := torchLens.Project(f.truth.Apply(point.AddScaled(d.direction(), d.between(0, reach))))
		f.blobs = append(f.blobs, p)
	}
	for range c.nearGlints {
		addNear(torchMarkers[d.IntN(len(torchMarkers))], 0.10)
	}
	if c.ownTorch {
		addNear(geom.Down(-0.1), 0.15)
	}
	for range c.farGlints {
		f.blobs = append(f.blobs, d.pixel(torchLens))
	}
	d.Shuffle(len(f.blobs), func(i, j int) { f.blobs[i], f.blobs[j] = f.blobs[j], f.blobs[i] })
	for _, match := range seen {
		f.labels = append(f.labels, slices.Index(f.blobs, match.Image))
	}
	return f
}

func (f frame) wrong(fix Fix) bool {
	miss := fix.Pose.Position.Sub(f.truth.Position).Norm()
	return miss > 0.05*f.truth.Position.Norm() || degreesApart(fix.Pose, f.truth) > 10
}

func torchConstellation() *Constellation {
	return testkit.Must(NewConstellation(torchLens, torchMarkers))
}

func TestLocateRates(t *testing.T) {
	c := torchConstellation()
	for _, row := range []struct {
		name string
		conditions
		trials                  int
		mostWrong               float64
		refusedNear, refusedFar float64
	}{
		{"clean", conditions{}, 300, 0.004, 0.02, 0.06},
		{"one hidden", conditions{hidden: 1}, 300, 0.004, 0.04, 0.10},
		{"glints", conditions{farGlints: 4, nearGlints: 4, ownTorch: true}, 50, 0.02, 0.06, 0.14},
		{"one hidden, far glints", conditions{hidden: 1, farGlints: 8, ownTorch: true}, 50, 0.02, 0.06, 0.16},
		{"one hidden, glints", conditions{hidden: 1, farGlints: 4, nearGlints: 4, ownTorch: true}, 50, 0.02, 0.12, 0.28},
		{"hinted", conditions{hinted: true, ownTorch: true}, 500, 0.002, 0.005, 0.005},
		{"hinted, one hidden, glints", conditions{hinted: true, hidden: 1, farGlints: 4, nearGlints: 4, ownTorch: true}, 300, 0.007, 0.03, 0.06},
		{"hinted, two hidden", conditions{hinted: true, hidden: 2}, 300, 0.004, 0.02, 0.04},
		{"hinted, two hidden, glints", conditions{hinted: true, hidden: 2, farGlints: 4, nearGlints: 4, ownTorch: true}, 300, 0.02, 0.35, 0.45},
	} {
		for _, band := range []struct{ from, to, mostRefused float64 }{{0.5, 1.2, row.refusedNear}, {1.2, 2.5, row.refusedFar}} {
			d := newDice(8)
			trials := row.trials * *effort
			var wrong, refused float64
			var errs accuracy
			for range trials {
				f := d.frame(row.conditions, d.between(band.from, band.to))
				fix, _, err := c.Locate(f.blobs, f.down, f.hint)
				switch {
				case err != nil:
					refused++
				case f.wrong(fix):
					wrong++
				default:
					errs.add(fix, f.truth)
				}
			}
			wrong, refused = wrong/float64(trials), refused/float64(trials)
			t.Logf("%-27s %.1f-%.1f m, %d frames: wrong %.2f%%, refused %.1f%%, %.1f mm, %.2f°, χ² %.1f", row.name,
				band.from, band.to, trials, 100*wrong, 100*refused, errs.rmsMillimetres(), errs.rmsDegrees(), errs.chiSquared())
			if wrong > row.mostWrong || refused > band.mostRefused {
				t.Errorf("%s from %.1f m: want at most %g wrong and %g refused", row.name, band.from, row.mostWrong, band.mostRefused)
			}
		}
	}
}

func TestLocateRefusesGlintsAlone(t *testing.T) {
	c := torchConstellation()
	for _, row := range []struct {
		conditions
		mostAccepted float64
	}{
		{conditions{hidden: 6, farGlints: 8, hinted: true}, 0},
		{conditions{hidden: 6, farGlints: 4, nearGlints: 4, hinted: true}, 0.005},
		{conditions{hidden: 6, nearGlints: 8}, 0.01},
		{conditions{hidden: 6, nearGlints: 8, hinted: true}, 0.02},
	} {
		d := newDice(9)
		trials, accepted := 200**effort, 0
		for range trials {
			f := d.frame(row.conditions, d.between(0.5, 2.5))
			if _, _, err := c.Locate(f.blobs, f.down, f.hint); err == nil {
				accepted++
			}
		}
		t.Logf("%+v: accepted %d of %d", row.conditions, accepted, trials)
		if float64(accepted) > row.mostAccepted*float64(trials) {
			t.Errorf("%+v: want at most %g accepted", row.conditions, row.mostAccepted)
		}
	}
}

// workingFrame is the view with the target at the arm's ideal point.
func workingFrame() frame {
	toCamera := torchMount.Transpose()
	f := frame{down: toCamera.Column(2), labels: []int{0, 1, 2, 3, 4, 5}}
	f.truth = geom.Pose{Rotation: toCamera, Position: toCamera.Apply(geom.V(1.02, 0, 0.48).Sub(geom.V(0.6, 0.5, 0.1)))}
	for _, match := range newDice(10).observe(torchLens, f.truth, torchMarkers, noisePx) {
		f.blobs = append(f.blobs, match.Image)
	}
	return f
}

func TestLocateLabelsMarkersAndMarksTheHidden(t *testing.T) {
	f := workingFrame()
	blobs := []Pixel{{U: 90, V: 70}, f.blobs[5], f.blobs[0], f.blobs[4], f.blobs[1], f.blobs[3]}
	for _, hint := range []*geom.Pose{nil, &f.truth} {
		fix, got, err := torchConstellation().Locate(blobs, f.down, hint)
		if want := []int{2, 4, -1, 5, 3, 1}; err != nil || fix.Points != 5 || f.wrong(fix) || !slices.Equal(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
}

func TestLocateOutgrowsAWrongHint(t *testing.T) {
	f := workingFrame()
	backward := f.truth.Mul(geom.Pose{Rotation: geom.FromYaw(math.Pi)})
	elsewhere := f.truth.Mul(geom.Pose{Rotation: geom.Identity(), Position: geom.V(0.5, 0, 0)})
	behind := geom.Pose{Rotation: f.truth.Rotation, Position: f.truth.Position.Scale(-1)}
	for name, hint := range map[string]geom.Pose{"backward": backward, "elsewhere": elsewhere, "behind": behind, "zero": {}} {
		fix, got, err := torchConstellation().Locate(f.blobs, f.down, &hint)
		if err != nil || f.wrong(fix) || !slices.Equal(got, f.labels) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestABackwardHintRarelySurvives(t *testing.T) {
	c := torchConstellation()
	for hiddenCount := range 2 {
		d := newDice(17)
		trials, wrong := 200**effort, 0
		for range trials {
			f := d.frame(conditions{hidden: hiddenCount}, d.between(0.5, 1))
			backward := f.truth.Mul(geom.Pose{Rotation: geom.FromYaw(math.Pi)})
			if fix, _, err := c.Locate(f.blobs, f.down, &backward); err == nil && f.wrong(fix) {
				wrong++
			}
		}
		t.Logf("%d hidden: the hint survived %d of %d frames", hiddenCount, wrong, trials)
		if wrong > trials/20 {
			t.Errorf("%d hidden: want at most one in twenty", hiddenCount)
		}
	}
}

func TestLocateRefusesWhatItCannotTell(t *testing.T) {
	f := workingFrame()
	twin := f.truth.Mul(geom.Pose{Rotation: geom.Identity(), Position: geom.V(0.3, -0.1, 0)})
	twoTargets := slices.Clone(f.blobs)
	for _, match := range newDice(11).observe(torchLens, twin, torchMarkers, noisePx) {
		twoTargets = append(twoTargets, match.Image)
	}
	c := torchConstellation()
	if _, _, err := c.Locate(twoTargets, f.down, nil); !errors.Is(err, ErrAmbiguous) {
		t.Errorf("two targets: %v", err)
	}
	if _, _, err := c.Locate(f.blobs[:4], f.down, nil); !errors.Is(err, ErrNotFound) {
		t.Errorf("four markers and no hint: %v", err)
	}
	if _, _, err := c.Locate(f.blobs, geom.V(1, 0, 0), nil); !errors.Is(err, ErrNotFound) {
		t.Errorf("a target on its side: %v", err)
	}
	d := newDice(12)
	knot := make([]Pixel, MaxBlobs)
	for i := range knot {
		knot[i] = Pixel{U: d.between(600, 608), V: d.between(400, 408)}
	}
	if _, _, err := c.Locate(knot, f.down, nil); !errors.Is(err, ErrAmbiguous) {
		t.Errorf("a knot of glints: %v", err)
	}
}

func TestConstellationRefusesBadInput(t *testing.T) {
	check := func(err error, want string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	for want, markers := range map[string][]geom.Vec3{
		"not 4":      torchMarkers[:4],
		"not 11":     make([]geom.Vec3, 11),
		"apart":      append(slices.Clone(torchMarkers), torchMarkers[2]),
		"not finite": append(slices.Clone(torchMarkers), geom.Down(math.NaN())),
		"one line":   {{X: 1}, {X: 2}, {X: 3}, {X: 4}, {X: 5}},
	} {
		_, err := NewConstellation(torchLens, markers)
		check(err, want)
	}
	f := workingFrame()
	for want, bad := range map[string]frame{
		"limit":    {blobs: make([]Pixel, MaxBlobs+1), down: f.down},
		"blob 0":   {blobs: []Pixel{{U: math.Inf(1)}}, down: f.down},
		"downward": {blobs: f.blobs},
		"hint":     {blobs: f.blobs, down: f.down, hint: &geom.Pose{Position: geom.Down(math.NaN())}},
	} {
		_, _, err := torchConstellation().Locate(bad.blobs, bad.down, bad.hint)
		check(err, want)
	}
}

func BenchmarkLocate(b *testing.B) {
	for _, row := range []struct {
		name string
		conditions
	}{
		{"tracked", conditions{hinted: true, ownTorch: true}},
		{"tracked, glints", conditions{hinted: true, ownTorch: true, farGlints: 4, nearGlints: 4}},
		{"tracked, one hidden", conditions{hinted: true, ownTorch: true, hidden: 1}},
		{"tracked, one hidden, glints", conditions{hinted: true, ownTorch: true, hidden: 1, farGlints: 4, nearGlints: 4}},
		{"search", conditions{}},
		{"search, glints", conditions{ownTorch: true, farGlints: 4, nearGlints: 4}},
		{"search, most blobs", conditions{farGlints: MaxBlobs - 6}},
		{"absent, 4 glints", conditions{hinted: true, hidden: 6, farGlints: 4}},
		{"absent, 4 glints, own torch", conditions{hinted: true, hidden: 6, farGlints: 4, ownTorch: true}},
	} {
		b.Run(row.name, func(b *testing.B) {
			c, d := torchConstellation(), newDice(13)
			frames := make([]frame, 64)
			for i := range frames {
				frames[i] = d.frame(row.conditions, d.between(0.5, 2.5))
			}
			for i := 0; b.Loop(); i++ {
				f := frames[i%len(frames)]
				_, _, _ = c.Locate(f.blobs, f.down, f.hint)
			}
		})
	}
}
