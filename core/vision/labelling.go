package vision

import (
	"math/bits"

	"falconer/core/geom"
)

// blobSet has a bit for each blob; MaxBlobs of them must fit.
type blobSet uint32

// choices holds the blobs that each marker may be.
type choices [MaxMarkers]blobSet

// maxLabellings bounds the refinements in one search. Only a dense knot of
// blobs reaches it, and that frame is refused as ambiguous.
const maxLabellings = 2000

// gatePx is how far from its predicted place a marker's blob may be, when the
// prediction is wrong by up to the given fraction of the constellation's radius.
func (c *Constellation) gatePx(pose geom.Pose, fraction float64) float64 {
	return 6*blobNoisePx + fraction*c.radius*c.pixelsPerMetre(pose)
}

// blobsNear returns the blobs within gatePx of a point in the camera frame.
func (c *Constellation) blobsNear(point geom.Vec3, gatePx float64) blobSet {
	if point.Z < nearestDepth {
		return 0
	}
	expected := c.lens.pinhole(point)
	var near blobSet
	for i, blob := range c.blobs {
		if blob.distanceSquared(expected) < gatePx*gatePx {
			near |= 1 << i
		}
	}
	return near
}

// eachLabelling visits every way to give the markers different blobs from
// their choices, with exactly the given number hidden.
func (c *Constellation) eachLabelling(options *choices, hiddenCount int, visit func(labels)) {
	var l labels
	var extend func(marker, toHide int, used blobSet)
	extend = func(marker, toHide int, used blobSet) {
		if toHide > len(c.markers)-marker || c.exhausted() {
			return
		}
		if marker == len(c.markers) {
			visit(l)
			return
		}
		for free := options[marker] &^ used; free != 0; free &= free - 1 {
			l[marker] = bits.TrailingZeros32(uint32(free))
			extend(marker+1, toHide, used|1<<l[marker])
		}
		if toHide > 0 {
			l[marker] = hidden
			extend(marker+1, toHide-1, used)
		}
	}
	extend(0, hiddenCount, 0)
}

func (c *Constellation) exhausted() bool { return len(c.tried) >= maxLabellings }

func (c *Constellation) forget() {
	c.candidates, c.tried = c.candidates[:0], c.tried[:0]
}
