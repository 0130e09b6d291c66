package vision

import (
	"errors"
	"math"
	"slices"
	"testing"

	"falconer/core/geom"
)

// boxSquares are those of a box of 160 by 128 by 100 mm.
var boxSquares = []Square{
	{0, Top, geom.V(-0.055, 0, -0.05), 0.04}, {1, Top, geom.V(0, 0, -0.05), 0.04}, {2, Top, geom.V(0.055, 0, -0.05), 0.04},
	{3, Front, geom.V(0.08, 0, 0), 0.075}, {4, Right, geom.V(0, 0.064, 0), 0.075},
	{5, Back, geom.V(-0.08, 0, 0), 0.075}, {6, Left, geom.V(0, -0.064, 0), 0.075}, {7, Bottom, geom.V(0, 0, 0.05), 0.096},
}

// boxScene is a box before a camera that knows the vertical to a degree.
type boxScene struct {
	truth geom.Pose
	prior Prior
	seen  []sighting
}

func (d dice) sight(pose geom.Pose) (seen []sighting) {
	for _, square := range boxSquares {
		s, whole := sighting{square: square}, square.Readable(pose.Unapply(geom.Vec3{}))
		for i, corner := range square.Corners() {
			p, inView := parcelLens.Project(pose.Apply(corner))
			s.corners[i], whole = Pixel{U: p.U + noisePx*d.NormFloat64(), V: p.V + noisePx*d.NormFloat64()}, whole && inView
		}
		if whole {
			seen = append(seen, s)
		}
	}
	return seen
}

// boxScene shows from least to most of the wanted markers, on a box that is turned by lean from level.
func (d dice) boxScene(lean geom.Mat3, farthest float64, least, most int, wanted func(Face) bool) boxScene {
	for {
		level := d.tilt(d.between(0, 30))
		s := boxScene{prior: Prior{Down: level.Mul(d.tilt(1)).Column(2)}}
		s.truth.Rotation = level.Mul(d.heading()).Mul(lean)
		s.truth.Position = parcelLens.Ray(d.pixel(parcelLens)).Scale(d.between(0.19, farthest))
		s.seen = slices.DeleteFunc(d.sight(s.truth), func(s sighting) bool { return !wanted(s.square.Face) })
		d.shuffle(s.seen)
		s.seen = s.seen[:min(most, len(s.seen))]
		if len(s.seen) >= least {
			return s
		}
	}
}

func (d dice) shuffle(seen []sighting) {
	d.Shuffle(len(seen), func(i, j int) { seen[i], seen[j] = seen[j], seen[i] })
}

func anyFace(Face) bool { return true }

func (s boxScene) locate(b *Body) (Fix, int, error) {
	b.Clear()
	for _, seen := range s.seen {
		b.Add(seen.square.ID, seen.corners)
	}
	return b.Locate(s.prior)
}

// wrong is true of a fix that is flipped, or further out than noise can put it.
func (s boxScene) wrong(fix Fix) bool {
	var a accuracy
	a.add(fix, s.truth)
	return a.chiSquared() > 30 || a.rmsDegrees() > 10
}

// withTwin adds a like box on the same floor.
func (d dice) withTwin(s *boxScene) {
	for range 100 {
		twin := s.truth.Mul(geom.Pose{Rotation: d.heading(), Position: d.heading().Apply(geom.V(d.between(0.21, 0.5), 0, 0))})
		if seen := d.sight(twin); len(seen) > 0 {
			s.seen = append(s.seen, seen...)
			d.shuffle(s.seen)
			return
		}
	}
}

func TestBodyFindsALevelBox(t *testing.T) {
	const scenes = 1000
	track := func(d dice, s *boxScene) {
		s.prior.Tracked = true
		s.prior.Pose = s.truth.Mul(geom.Pose{Rotation: geom.FromYaw(d.between(-0.1, 0.1)), Position: d.direction().Scale(0.01)})
	}
	misread := func(d dice, s *boxScene) {
		square := &s.seen[d.IntN(len(s.seen))].square
		square.ID = (square.ID + 1 + d.IntN(7)) % len(boxSquares)
	}
	badCorner := func(d dice, s *boxScene) {
		corner := &s.seen[d.IntN(len(s.seen))].corners[d.IntN(4)]
		shift := d.heading().Apply(geom.V(d.between(6, 40), 0, 0))
		corner.U, corner.V = corner.U+shift.X, corner.V+shift.Y
	}
	for name, c := range map[string]struct {
		least, most     int
		faces           func(Face) bool
		spoil           func(dice, *boxScene)
		mostLost, wrong int
	}{
		"all in view":            {1, 5, anyFace, nil, 2, 0},
		"lid only":               {1, 3, func(f Face) bool { return f == Top }, nil, 2, 0},
		"sides only":             {1, 2, func(f Face) bool { return f != Top }, nil, 2, 0},
		"one marker":             {1, 1, anyFace, nil, 2, 0},
		"wrong id":               {3, 5, anyFace, misread, 2, 0},
		"wrong id, one of two":   {2, 2, anyFace, func(d dice, s *boxScene) { misread(d, s); track(d, s) }, 2, 0},
		"bad corner":             {2, 5, anyFace, badCorner, 2, 0},
		"bad corner, one marker": {1, 1, anyFace, badCorner, 250, 0},
		"two boxes":              {1, 5, anyFace, func(d dice, s *boxScene) { d.withTwin(s); track(d, s) }, 2, 0},
	} {
		d, body := newDice(1), NewBody(parcelLens, boxSquares)
		var a accuracy
		lost, wrong := 0, 0
		for range scenes {
			s := d.boxScene(geom.Identity(), 1.2, c.least, c.most, c.faces)
			if c.spoil != nil {
				c.spoil(d, &s)
			}
			fix, _, err := s.locate(body)
			if err != nil {
				lost++
				continue
			}
			a.add(fix, s.truth)
			if s.wrong(fix) {
				wrong++
			}
		}
		t.Logf("%-23s %d lost, %d wrong, %.1f mm, %.1f°, χ² %.1f", name, lost, wrong, a.rmsMillimetres(), a.rmsDegrees(), a.chiSquared())
		if lost > c.mostLost || wrong > c.wrong {
			t.Errorf("%s: want at most %d lost and %d wrong", name, c.mostLost, c.wrong)
		}
	}
}

func TestBodyTellsATiltedBoxFromALevelOne(t *testing.T) {
	const scenes = 500
	for _, c := range []struct {
		degrees, farthest      float64
		least, most            int
		fewestLevel, mostLevel int
	}{
		{5, 1.2, 1, 5, 495, scenes}, {15, 0.25, 2, 5, 0, 0}, {30, 0.6, 1, 5, 0, 2}, {90, 0.6, 1, 5, 0, 0}, {180, 1.2, 1, 5, 0, 0},
		// From afar a slight tilt is lost in the noise, and a large one may mirror the level pose.
		{15, 1.2, 1, 5, 0, 100}, {30, 1.2, 1, 5, 0, 20}, {90, 1.2, 1, 5, 0, 5},
	} {
		d, body := newDice(2), NewBody(parcelLens, boxSquares)
		level, tilted := 0, 0
		for range scenes {
			_, _, err := d.boxScene(d.tilt(c.degrees), c.farthest, c.least, c.most, anyFace).locate(body)
			if err == nil {
				level++
			} else if errors.Is(err, ErrTilted) {
				tilted++
			}
		}
		t.Logf("%+v: %d level, %d tilted", c, level, tilted)
		if level < c.fewestLevel || level > c.mostLevel || level+tilted < scenes-5 {
			t.Errorf("%+v: %d level, %d tilted", c, level, tilted)
		}
	}
}

func TestBodyWithNoTrackTakesTheNearerBoxAndRefusesAContradiction(t *testing.T) {
	d, body := newDice(3), NewBody(parcelLens, boxSquares)
	at := func(x float64) geom.Pose { return geom.Pose{Rotation: geom.Identity(), Position: geom.V(x, 0, 0.8)} }
	s := boxScene{truth: at(0.05), prior: Prior{Down: geom.Down(1)}, seen: append(d.sight(at(-0.3)), d.sight(at(0.05))...)}
	if fix, markers, err := s.locate(body); err != nil || markers != 3 || s.wrong(fix) {
		t.Errorf("%+v from %d markers, %v", fix.Pose.Position, markers, err)
	}
	s.seen = d.sight(s.truth)[:2]
	s.seen[0].square.ID = 2
	if _, _, err := s.locate(body); !errors.Is(err, ErrAmbiguous) {
		t.Errorf("two markers that disagree: %v", err)
	}
}

func TestBodyRefusesWhatIsNoMarker(t *testing.T) {
	body := NewBody(parcelLens, boxSquares)
	for name, corners := range map[string][4]Pixel{
		"a point":    {},
		"mirrored":   {{400, 300}, {400, 340}, {440, 340}, {440, 300}},
		"not finite": {{400, 300}, {math.NaN(), 300}, {440, 340}, {400, math.Inf(1)}},
	} {
		s := boxScene{prior: Prior{Down: geom.Down(1)}, seen: slices.Repeat([]sighting{{corners: corners}}, 2*maxSightings)}
		if _, _, err := s.locate(body); !errors.Is(err, ErrNotFound) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBodyAllocatesNothing(t *testing.T) {
	d, body := newDice(4), NewBody(parcelLens, boxSquares)
	s := d.boxScene(geom.Identity(), 1.2, 4, 5, anyFace)
	d.withTwin(&s)
	s.seen[0].corners[0].U += 20
	if allocations := testing.AllocsPerRun(5, func() { _, _, _ = s.locate(body) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkBody(b *testing.B) {
	d, body := newDice(4), NewBody(parcelLens, boxSquares)
	one := d.boxScene(geom.Identity(), 1.2, 4, 5, anyFace)
	two, clutter := one, boxScene{prior: one.prior}
	two.seen = slices.Clone(one.seen)
	d.withTwin(&two)
	for range 32 {
		clutter.seen = append(clutter.seen, d.boxScene(geom.Identity(), 1.2, 1, 1, anyFace).seen...)
	}
	for name, s := range map[string]boxScene{"one box": one, "two boxes": two, "clutter": clutter} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _, _ = s.locate(body)
			}
		})
	}
}
