package vision

import (
	"math"
	"slices"

	"falconer/core/geom"
)

const (
	cornerVariancePx2 = 0.25 // of each coordinate, from a good detector

	// A fit is refused only when a poor detector and carelessly stuck labels cannot explain it.
	poorNoisePx    = 2.0
	labelTolerance = 0.0007 // m

	// usualLean covers the errors of the attitude and the camera's mounting, and
	// uneven ground. Past mostLean a target is not level.
	usualLean = 3 * math.Pi / 180
	mostLean  = 10 * math.Pi / 180

	// How much χ² must fall to show a tilt, or a bad corner.
	tiltEvidence      = 16
	badCornerEvidence = 18

	noCorner = -1
)

// group is sightings that one pose explains.
type group struct {
	fit
	members members
	dropped int // the index of a bad corner among the members', or noCorner
	tilted  bool
}

// explain fits one pose to some sightings, without one corner if that is bad.
func (b *Body) explain(m members) (group, bool) {
	if b.fits == maxFits || !b.couldBeOne(m) {
		return group{}, false
	}
	b.fits++
	found, ok := b.fitGroup(m, noCorner)
	if ok && found.cost > badCornerEvidence*cornerVariancePx2 {
		found, ok = b.withoutBadCorner(found)
	}
	if !ok || !b.credible(found) {
		return group{}, false
	}
	return found, true
}

// withoutBadCorner returns the group as it is if no corner stands out, and
// false if one is bad but it is not clear which.
func (b *Body) withoutBadCorner(whole group) (group, bool) {
	// A lone marker spreads one corner's error evenly, so each is a suspect.
	first, last := 0, 3
	if whole.members.count() > 1 {
		first = b.worstCorner(whole)
		last = first
	}
	best, rivalCost := whole, whole.cost
	for corner := first; corner <= last; corner++ {
		rest, ok := b.fitGroup(whole.members, corner)
		if !ok {
			continue
		}
		if rest.cost < best.cost {
			best, rivalCost = rest, best.cost
		} else {
			rivalCost = min(rivalCost, rest.cost)
		}
	}
	if whole.cost-best.cost <= badCornerEvidence*noiseOf(best.fit, 4*whole.members.count()-1) {
		return whole, true
	}
	return best, rivalCost-best.cost > decisiveMargin*cornerVariancePx2
}

// fitGroup descends from the level pose, which a flat target's mirror pose
// cannot capture. A free pose replaces that only if it is clearly better.
func (b *Body) fitGroup(m members, dropped int) (group, bool) {
	matches := b.match(m, dropped)
	found := group{members: m, dropped: dropped}
	start, ok := uprightStart(b.lens, matches, levelFrame(b.down))
	if ok {
		p := b.levelProblem(matches)
		found.fit, ok = p.refine(start)
	}
	found.tilted = ok && b.leans(found.pose)
	// Three corners fit some free pose whatever they are.
	if len(matches) < MinMatches {
		return found, ok && !found.tilted
	}
	// A free pose cannot gain more than the whole cost, which is often too little to count.
	if ok && !found.tilted && found.cost <= tiltEvidence*cornerVariancePx2 {
		return found, true
	}
	free, freeOK := b.fitFree(matches)
	if !freeOK {
		return found, ok
	}
	clearlyTilted := b.leans(free.pose) && found.cost-free.cost > tiltEvidence*noiseOf(free, len(matches))
	if !ok || found.tilted || clearlyTilted {
		found.fit, found.tilted = free, b.leans(free.pose)
	}
	return found, true
}

// fitFree refines each pose that three far-apart corners allow.
func (b *Body) fitFree(matches []Match) (best fit, found bool) {
	var room [4]geom.Pose
	p := freeProblem(b.lens, matches)
	for _, start := range triplePoses(b.lens, matches, room[:0]) {
		if refined, ok := p.refine(start); ok && (!found || refined.cost < best.cost) {
			best, found = refined, true
			p.hopelessCost = best.cost
		}
	}
	return best, found
}

// levelProblem lets the body lean, with usualLean as one standard deviation.
func (b *Body) levelProblem(matches []Match) problem {
	return problem{lens: b.lens, matches: matches, down: b.down, leanWeight: cornerVariancePx2 / (usualLean * usualLean)}
}

func (b *Body) leans(pose geom.Pose) bool {
	return pose.Rotation.Column(2).Dot(b.down) < math.Cos(mostLean)
}

// noiseOf is the variance of a coordinate, as far as a fit shows it to be worse than usual.
func noiseOf(f fit, points int) float64 {
	const leastFreedom = 4 // fewer say little of the noise
	return max(cornerVariancePx2, f.cost/float64(max(2*points-poseUnknowns, leastFreedom)))
}

// credible wants a close fit, with every marker's print toward the camera.
func (b *Body) credible(g group) bool {
	eye := g.pose.Unapply(geom.Vec3{})
	for i, s := range b.sightings {
		if g.members.has(i) && s.square.facing(eye) <= 0 {
			return false
		}
	}
	matches := b.match(g.members, g.dropped)
	tolerancePx := labelTolerance * b.lens.Focal / g.pose.Apply(modelCentre(matches)).Z
	variance := poorNoisePx*poorNoisePx + tolerancePx*tolerancePx
	return g.cost < variance*chiSquaredLimit(2*len(matches)-poseUnknowns) && explains(g.fit, matches)
}

func (b *Body) worstCorner(g group) (worst int) {
	most := 0.0
	for i, match := range b.match(g.members, noCorner) {
		if miss := b.lens.pinhole(g.pose.Apply(match.Model)).distanceSquared(match.Image); miss > most {
			worst, most = i, miss
		}
	}
	return worst
}

func (b *Body) couldBeOne(m members) bool {
	for i, s := range b.sightings {
		for j := range i {
			if m.has(i) && m.has(j) && !s.couldJoin(b.sightings[j]) {
				return false
			}
		}
	}
	return true
}

// match returns the members' corners. They are valid until the next call.
func (b *Body) match(m members, dropped int) []Match {
	matches := b.matches[:0]
	for i, s := range b.sightings {
		if !m.has(i) {
			continue
		}
		for j, corner := range s.square.Corners() {
			matches = append(matches, Match{Model: corner, Image: s.corners[j]})
		}
	}
	if dropped != noCorner {
		matches = slices.Delete(matches, dropped, dropped+1)
	}
	return matches
}
