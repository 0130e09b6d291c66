package vision

import (
	"cmp"
	"math"
	"slices"

	"falconer/core/geom"
)

const (
	blobNoisePx     = 0.5    // standard deviation of each coordinate
	markerTolerance = 0.0005 // metres; likewise, of a marker's place on the target

	// Scores are χ², or twice a negative log likelihood.
	hiddenPenalty = 14 // for each marker without a blob
	// A rival must lose by this much. However alike two poses look, noise then
	// picks the wrong one less than once in a thousand frames.
	decisiveMargin = 10

	// maxTilt allows 15°, and errors in the vertical and in the fit.
	maxTilt = 22 * math.Pi / 180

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
	found, ok := p.refine(start)
	if !ok || !c.upright(found.pose, maxTilt) {
		return candidate{}, false
	}
	tolerancePx := markerTolerance * c.pixelsPerMetre(found.pose)
	chiSquared := found.cost / (blobNoisePx*blobNoisePx + tolerancePx*tolerancePx)
	points := len(p.matches)
	// This line is close to χ²'s 99.9th percentile for 2 to 14 degrees of freedom.
	limit := 10.5 + 1.9*float64(2*points-p.unknowns)
	return candidate{
		fit:    found,
		labels: l,
		points: points,
		excess: chiSquared - limit,
		score:  chiSquared + hiddenPenalty*float64(len(c.markers)-points),
	}, chiSquared < limit+decisiveMargin
}

// decide returns the best candidate, if it fits and has no close rival.
func (c *Constellation) decide() (candidate, error) {
	if c.exhausted() {
		return candidate{}, ErrAmbiguous
	}
	if len(c.candidates) == 0 {
		return candidate{}, ErrNotFound
	}
	best := slices.MinFunc(c.candidates, func(a, b candidate) int { return cmp.Compare(a.score, b.score) })
	if best.excess > 0 {
		return candidate{}, ErrNotFound
	}
	for _, rival := range c.candidates {
		if rival.score < best.score+decisiveMargin && !c.samePose(best.pose, rival.pose) {
			return candidate{}, ErrAmbiguous
		}
	}
	return best, nil
}

func (c *Constellation) upright(pose geom.Pose, limit float64) bool {
	return pose.Rotation.Column(2).Dot(c.down) > math.Cos(limit)
}

func (c *Constellation) pixelsPerMetre(pose geom.Pose) float64 {
	return c.lens.Focal / max(pose.Apply(c.centre).Z, nearestDepth)
}

func (c *Constellation) samePose(a, b geom.Pose) bool {
	return c.within(a, b, sameRangeFraction*a.Apply(c.centre).Norm(), sameAngle)
}

// within compares two poses by the shift of the markers' centre and the turn.
func (c *Constellation) within(a, b geom.Pose, shift, angle float64) bool {
	return a.Apply(c.centre).Sub(b.Apply(c.centre)).Norm() < shift &&
		a.Rotation.Transpose().Mul(b.Rotation).Angle() < angle
}
