package vision

import (
	"errors"
	"math"
	"slices"

	"falconer/core/geom"
)

// How far the target may be from a hint.
const (
	hintShift = 0.12 // metres
	hintAngle = 12 * math.Pi / 180
)

// track looks for the target near a hint. It hides no more markers than it must.
func (c *Constellation) track(hint geom.Pose) (candidate, error) {
	mostHidden := min(2, len(c.markers)-MinMatches)
	hint.Rotation = hint.Rotation.Orthonormal() // or rounding would build up from frame to frame
	c.forget()
	for hiddenCount := max(len(c.markers)-len(c.blobs), 0); hiddenCount <= mostHidden; hiddenCount++ {
		// Of any hiddenCount+1 markers, one is in view.
		for anchor := range hiddenCount + 1 {
			c.slide(hint, anchor, hiddenCount)
		}
		best, err := c.decide(len(c.markers) - mostHidden)
		if errors.Is(err, ErrNotFound) {
			continue
		}
		if err != nil {
			return candidate{}, err
		}
		return best, c.challenge(best)
	}
	return candidate{}, ErrNotFound
}

// slide moves the hint sideways to put the anchor marker on each blob within
// reach, and adds the candidates that follow.
func (c *Constellation) slide(hint geom.Pose, anchor, hiddenCount int) {
	const staleFraction = 0.25 // what a slide leaves of the errors in angle and range
	expected := hint.Apply(c.markers[anchor])
	for index, blob := range c.blobs {
		ray := c.lens.Ray(blob)
		shift := ray.Scale(ray.Dot(expected)).Sub(expected)
		if shift.Norm() > hintShift {
			continue
		}
		start := geom.Pose{Rotation: hint.Rotation, Position: hint.Position.Add(shift)}
		gate := c.gatePx(start, staleFraction)
		var options choices // earlier anchors have had their turn, and stay hidden
		options[anchor] = 1 << index
		for i := anchor + 1; i < len(c.markers); i++ {
			options[i] = c.blobsNear(start.Apply(c.markers[i]), gate)
		}
		c.eachLabelling(&options, hiddenCount, func(l labels) {
			if slices.Contains(c.tried, l) {
				return
			}
			c.tried = append(c.tried, l)
			if found, ok := c.judge(l, start); ok && c.within(hint, found.pose, hintShift, hintAngle) {
				c.candidates = append(c.candidates, found)
			}
		})
	}
}

// challenge keeps a wrong hint from living on. Part of a nearly symmetric
// target fits a wrong pose perfectly, but leaves blobs over that the right pose
// would explain. So three of the tracked blobs are tried as every seed of
// about their shape. A better pose with all the markers overrules the hint, and
// the error is ErrNotFound; one with fewer makes the frame ambiguous.
func (c *Constellation) challenge(tracked candidate) error {
	const alikeFraction = 0.25 // of the longest side squared
	if tracked.points == len(c.markers) || tracked.points == len(c.blobs) {
		return nil
	}
	three, _ := wideTriple(c.problem(tracked.labels).matches, imagePoint)
	var blobs [3]int
	var rays [3]geom.Vec3
	for i, match := range three {
		blobs[i], rays[i] = slices.Index(c.blobs, match.Image), c.lens.Ray(match.Image)
	}
	sides := squaredSides(three[0].Model, three[1].Model, three[2].Model)
	c.forget()
	for i := range c.seeds {
		if s := &c.seeds[i]; s.sides.Sub(sides).MaxAbs() < alikeFraction*sides.MaxAbs() {
			c.grow(s, blobs, rays, tracked.points+1)
		}
	}
	var verdict error
	for _, rival := range c.candidates {
		if rival.score >= tracked.score || c.samePose(tracked.pose, rival.pose) {
			continue
		}
		if rival.points == len(c.markers) && rival.score+decisiveMargin < tracked.score {
			return ErrNotFound
		}
		verdict = ErrAmbiguous
	}
	return verdict
}
