package vision

import (
	"cmp"
	"math"
	"slices"

	"falconer/core/geom"
)

// seed is three markers, from whose blobs the others' places follow.
type seed struct {
	triangle
	markers [3]int
	height  float64 // the triangle's least; more gives a steadier pose
}

// allSeeds returns the ordered triples that are not nearly in line, widest first.
func allSeeds(markers []geom.Vec3, radius float64) []seed {
	const leastHeight = 0.05 // of the radius
	var seeds []seed
	eachTriple(len(markers), func(triple [3]int) {
		a, b, c := markers[triple[0]], markers[triple[1]], markers[triple[2]]
		s := seed{triangle: newTriangle(a, b, c), markers: triple}
		s.height = b.Sub(a).Cross(c.Sub(a)).Norm() / math.Sqrt(s.sides.MaxAbs())
		if s.height > leastHeight*radius {
			seeds = append(seeds, s)
		}
	})
	slices.SortStableFunc(seeds, func(a, b seed) int { return cmp.Compare(b.height, a.height) })
	return seeds
}

// coveringSeeds picks seeds so that two are left whichever marker is hidden:
// from some directions one triangle alone gives a poor pose.
func coveringSeeds(seeds []seed, markers int) []seed {
	const spare = 2
	var cover []seed
	var without [MaxMarkers]int
	for {
		var best seed
		mostGain := 0
		for _, s := range seeds {
			taken := slices.ContainsFunc(cover, func(t seed) bool { return t.markers == s.markers })
			if taken || !slices.IsSorted(s.markers[:]) {
				continue
			}
			gain := 0
			for marker := range markers {
				if !slices.Contains(s.markers[:], marker) {
					gain += max(spare-without[marker], 0)
				}
			}
			if gain > mostGain {
				best, mostGain = s, gain
			}
		}
		if mostGain == 0 {
			return cover
		}
		cover = append(cover, best)
		for marker := range markers {
			if !slices.Contains(best.markers[:], marker) {
				without[marker]++
			}
		}
	}
}

// eachTriple visits every ordered triple of different indices below count.
func eachTriple(count int, visit func([3]int)) {
	for i := range count {
		for j := range count {
			for k := range count {
				if i != j && i != k && j != k {
					visit([3]int{i, j, k})
				}
			}
		}
	}
}

// search tries every triple of blobs as each covering seed. It never stops at
// a good fit, since only the lack of a rival makes a fit trustworthy.
func (c *Constellation) search() (candidate, error) {
	leastPoints := max(len(c.markers)-1, MinMarkers)
	if len(c.blobs) < leastPoints {
		return candidate{}, ErrNotFound
	}
	c.forget()
	var rays [MaxBlobs]geom.Vec3
	for i, blob := range c.blobs {
		rays[i] = c.lens.Ray(blob)
	}
	eachTriple(len(c.blobs), func(blobs [3]int) {
		for i := range c.cover {
			c.grow(&c.cover[i], blobs, [3]geom.Vec3{rays[blobs[0]], rays[blobs[1]], rays[blobs[2]]}, leastPoints)
		}
	})
	best, err := c.decide(leastPoints)
	if err != nil {
		return candidate{}, err
	}
	// So far three blobs chose each pose's basin. EPnP starts afresh from all of them.
	if fix, err := Solve(c.lens, c.problem(best.labels).matches); err == nil {
		if fresh, ok := c.judge(best.labels, fix.Pose); ok {
			c.candidates = append(c.candidates, fresh)
		}
	}
	return c.decide(leastPoints)
}

// grow supposes that three blobs are a seed's markers, and adds the candidates
// of at least leastPoints markers that follow.
func (c *Constellation) grow(s *seed, blobs [3]int, rays [3]geom.Vec3, leastPoints int) {
	// A pose from three points is rough: allow it 32° of tilt and a wide gate.
	const roughCosine, roughFraction = 0.848, 0.12
	mostHidden := len(c.markers) - leastPoints
	var buffer [4]geom.Pose
	for _, pose := range s.poses(rays, buffer[:0]) {
		if !c.upright(pose, roughCosine) {
			continue
		}
		gate := c.gatePx(pose, roughFraction)
		seeded := blobSet(1<<blobs[0] | 1<<blobs[1] | 1<<blobs[2])
		var options choices
		missing := 0
		for i := 0; i < len(c.markers) && missing <= mostHidden; i++ {
			if corner := slices.Index(s.markers[:], i); corner >= 0 {
				options[i] = 1 << blobs[corner]
				continue
			}
			options[i] = c.blobsNear(pose.Apply(c.markers[i]), gate) &^ seeded
			if options[i] == 0 {
				missing++
			}
		}
		for hiddenCount := missing; hiddenCount <= mostHidden; hiddenCount++ {
			c.eachLabelling(&options, hiddenCount, func(l labels) { c.consider(l, pose) })
		}
	}
}

// consider adds the candidate that a labelling gives, unless it is known.
func (c *Constellation) consider(l labels, start geom.Pose) {
	for i := range c.candidates {
		if c.candidates[i].labels == l {
			return
		}
	}
	c.tried = append(c.tried, l)
	if found, ok := c.judge(l, start); ok {
		c.candidates = append(c.candidates, found)
	}
}
