package vision

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"falconer/core/geom"
)

const (
	blobNoisePx     = 0.5    // standard deviation of each coordinate
	markerTolerance = 0.0005 // metres; likewise, of a marker's place on the target

	// Scores are χ², or twice a negative log likelihood.
	hiddenPenalty = 14  // for each marker without a blob
	strayPenalty  = 2.5 // for each spare blob among the markers
	// A rival must lose by this much. However alike two poses look, noise then
	// picks the wrong one less than once in a thousand frames.
	decisiveMargin = 10

	// A tilt of 22° allows for 15°, and for errors in the vertical and the fit.
	leastUprightCosine = 0.927

	// Poses closer than these are the same answer.
	sameAngle         = 5 * math.Pi / 180
	sameRangeFraction = 0.03
)

// hidden labels a marker that has no blob.
const hidden = -1

// labels holds the index of each marker's blob.
type labels [MaxMarkers]int

// candidate is one way to explain the blobs.
type candidate struct {
	fit
	labels labels
	points int
	// excess is how far χ² lies above what noise can explain.
	excess float64
	score  float64
}

// problem returns the fit for a labelling. It is valid until the next call.
func (c *Constellation) problem(l labels) problem {
	c.matches = c.matches[:0]
	for i, marker := range c.markers {
		if l[i] != hidden {
			c.matches = append(c.matches, Match{Model: marker, Image: c.blobs[l[i]]})
		}
	}
	return freeProblem(c.lens, c.matches)
}

// judge refines a labelling. It returns false unless the result could be the
// answer or cast doubt on it.
func (c *Constellation) judge(l labels, start geom.Pose) (candidate, bool) {
	p := c.problem(l)
	points := len(p.matches)
	limit := chiSquaredLimit(2*points - poseUnknowns)
	p.hopelessCost = 2 * (limit + decisiveMargin) * c.variancePx2(start)
	found, ok := p.refine(start)
	if !ok || !c.upright(found.pose, leastUprightCosine) {
		return candidate{}, false
	}
	chiSquared := found.cost / c.variancePx2(found.pose)
	return candidate{
		fit:    found,
		labels: l,
		points: points,
		excess: chiSquared - limit,
		score:  chiSquared + hiddenPenalty*float64(len(c.markers)-points),
	}, chiSquared < limit+decisiveMargin
}

// chiSquaredLimit is close to χ²'s 99.9th percentile for 2 to 14 degrees of
// freedom, and above it for more.
func chiSquaredLimit(freedom int) float64 { return 10.5 + 1.9*float64(freedom) }

// variancePx2 is that of a blob's coordinate about its marker's projection.
func (c *Constellation) variancePx2(pose geom.Pose) float64 {
	tolerancePx := markerTolerance * c.pixelsPerMetre(pose)
	return blobNoisePx*blobNoisePx + tolerancePx*tolerancePx
}

// convincing reports whether a candidate fits well enough. A crowd of glints
// offers many chances to mimic the fewest markers allowed, so each stray blob
// around such a candidate raises the bar.
func (c *Constellation) convincing(found candidate, leastPoints int) bool {
	const reach = 1.5 // radii
	if found.points > leastPoints {
		return found.excess <= 0
	}
	around := c.blobsNear(found.pose.Apply(c.centre), c.gatePx(found.pose, reach))
	strays := max(bits.OnesCount32(uint32(around))-found.points, 0)
	return found.excess+strayPenalty*float64(strays) <= 0
}

// decide returns the best candidate, if it fits and has no close rival.
func (c *Constellation) decide(leastPoints int) (candidate, error) {
	if c.exhausted() {
		return candidate{}, ErrAmbiguous
	}
	if len(c.candidates) == 0 {
		return candidate{}, ErrNotFound
	}
	best := slices.MinFunc(c.candidates, func(a, b candidate) int { return cmp.Compare(a.score, b.score) })
	if !c.convincing(best, leastPoints) {
		return candidate{}, ErrNotFound
	}
	for _, rival := range c.candidates {
		if rival.score < best.score+decisiveMargin && !c.samePose(best.pose, rival.pose) {
			return candidate{}, ErrAmbiguous
		}
	}
	return best, nil
}

func (c *Constellation) upright(pose geom.Pose, leastCosine float64) bool {
	return pose.Rotation.Column(2).Dot(c.down) > leastCosine
}

func (c *Constellation) pixelsPerMetre(pose geom.Pose) float64 {
	return c.lens.Focal / max(pose.Apply(c.centre).Z, nearestDepth)
}

func (c *Constellation) samePose(a, b geom.Pose) bool {
	return c.within(a, b, sameRangeFraction*a.Apply(c.centre).Norm(), sameAngle)
}

// within compares two poses by the shift of the markers' centre and the turn.
func (c *Constellation) within(a, b geom.Pose, shift, angle float64) bool {
	return a.Apply(c.centre).Sub(b.Apply(c.centre)).Norm() < shift && a.Rotation.AngleTo(b.Rotation) < angle
}
