package vision

import (
	"errors"
	"math"
	"math/bits"
	"slices"

	"falconer/core/geom"
)

// These bound the work on one image. Markers past them are ignored.
const (
	maxSightings = 64
	maxFits      = 64
)

// ErrTilted says that the target was found, but does not stand level.
var ErrTilted = errors.New("the target is not level")

// Body finds a rigid target by the square markers on any of its faces. For
// each image call Clear, then Add for each marker, then Locate. None allocates.
type Body struct {
	lens    Lens
	squares []Square
	reach   float64 // from the origin to the farthest marker's centre

	down      geom.Vec3
	fits      int // tried on this image
	sightings []sighting
	groups    []group
	matches   []Match
}

// sighting is one of the body's ids in the image.
type sighting struct {
	square  Square
	corners [4]Pixel
}

// couldJoin rules out, without a fit, two sightings of one id, and two that are
// much further apart in the image than their sizes allow.
func (s sighting) couldJoin(other sighting) bool {
	const slack = 2 // for slant and perspective
	allowedPx := slack * s.square.Centre.Sub(other.square.Centre).Norm() * max(s.pixelsPerMetre(), other.pixelsPerMetre())
	return s.square.ID != other.square.ID && s.centre().distanceSquared(other.centre()) < allowedPx*allowedPx
}

func (s sighting) centre() Pixel {
	return Pixel{U: (s.corners[0].U + s.corners[2].U) / 2, V: (s.corners[0].V + s.corners[2].V) / 2}
}

func (s sighting) pixelsPerMetre() float64 {
	diagonalPx2 := max(s.corners[0].distanceSquared(s.corners[2]), s.corners[1].distanceSquared(s.corners[3]))
	return math.Sqrt(diagonalPx2/2) / s.square.Size
}

// members has a bit for each sighting.
type members uint64

func (m members) has(i int) bool { return m&(1<<i) != 0 }
func (m members) count() int     { return bits.OnesCount64(uint64(m)) }

// NewBody looks through the lens for a target with the given markers.
func NewBody(lens Lens, squares []Square) *Body {
	b := &Body{
		lens: lens, squares: squares,
		sightings: make([]sighting, 0, maxSightings),
		groups:    make([]group, 0, maxSightings),
		matches:   make([]Match, 0, 4*maxSightings),
	}
	for _, square := range squares {
		b.reach = max(b.reach, square.Centre.Norm())
	}
	return b
}

// Clear forgets the last image.
func (b *Body) Clear() { b.sightings = b.sightings[:0] }

// Add takes a detected marker, and ignores one that is not the body's.
func (b *Body) Add(id int, corners [4]Pixel) {
	i := slices.IndexFunc(b.squares, func(s Square) bool { return s.ID == id })
	if i >= 0 && len(b.sightings) < maxSightings {
		b.sightings = append(b.sightings, sighting{square: b.squares[i], corners: corners})
	}
}

// Prior is what is known before an image, in the camera frame.
type Prior struct {
	Down geom.Vec3
	// Pose is how the target is expected, if it is Tracked.
	Pose    geom.Pose
	Tracked bool
}

// Locate returns the target's pose, and how many markers it rests on. Of
// several like targets it takes the tracked one, or else the nearest. With
// [ErrTilted] the pose is still given, but that of a lone marker may be flipped.
func (b *Body) Locate(prior Prior) (fix Fix, markers int, err error) {
	if b.down, err = unitDown(prior.Down); err != nil {
		return Fix{}, 0, err
	}
	b.gather()
	if len(b.groups) == 0 {
		return Fix{}, 0, ErrNotFound
	}
	best := b.groups[0]
	for _, g := range b.groups[1:] {
		if b.doubt(g, prior) < b.doubt(best, prior) {
			best = g
		}
	}
	if !prior.Tracked && b.contradicted(best) {
		return Fix{}, 0, ErrAmbiguous
	}
	matches := b.match(best.members, best.dropped)
	p := b.levelProblem(matches)
	if best.tilted {
		p = freeProblem(b.lens, matches)
	}
	fix, err = p.fix(best.fit)
	if err == nil && best.tilted {
		err = ErrTilted
	}
	return fix, best.members.count(), err
}

// gather sorts the sightings into groups that one pose each explains. A misread
// id, or a second target, ends up in a group of its own.
func (b *Body) gather() {
	b.groups, b.fits = b.groups[:0], 0
	left := members(1)<<len(b.sightings) - 1
	for seed := range b.sightings {
		if !left.has(seed) {
			continue
		}
		// Usually all that are left belong together.
		found, ok := b.explain(left)
		if !ok {
			found, ok = b.grow(seed, left)
		}
		if ok {
			b.groups = append(b.groups, found)
		}
		left &^= found.members | 1<<seed
	}
}

// grow adds to a seed each later sighting that fits with it.
func (b *Body) grow(seed int, among members) (group, bool) {
	found, ok := b.explain(1 << seed)
	for i := seed + 1; i < len(b.sightings); i++ {
		if !among.has(i) {
			continue
		}
		if larger, fits := b.explain(found.members | 1<<seed | 1<<i); fits {
			found, ok = larger, true
		}
	}
	return found, ok
}

// doubt ranks the groups, in metres. A lone marker may be a misread one, and a
// level target is the likelier. On a track these count for less than a marker's
// width; with none, they outweigh any distance.
func (b *Body) doubt(g group, prior Prior) float64 {
	const untrackedUnit, trackedUnit = 1000.0, 0.015 // m
	doubt, unit := g.pose.Position.Norm(), untrackedUnit
	if prior.Tracked {
		// One side misread as another leaves the centre in place, and only turns the box.
		turn := g.pose.Rotation.AngleTo(prior.Pose.Rotation)
		doubt, unit = g.pose.Position.Sub(prior.Pose.Position).Norm()+b.reach*turn, trackedUnit
	}
	if g.members.count() == 1 {
		doubt += 2 * unit
	}
	if g.tilted {
		doubt += unit
	}
	return doubt
}

// contradicted reports whether a lone marker has as good a rival so near that
// one of the two must be misread.
func (b *Body) contradicted(best group) bool {
	const near = 3 // times the body's reach
	return best.members.count() == 1 && slices.ContainsFunc(b.groups, func(g group) bool {
		return g.members != best.members && !g.tilted && g.pose.Position.Sub(best.pose.Position).Norm() < near*b.reach
	})
}
