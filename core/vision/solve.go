package vision

import "falconer/core/geom"

// Solve finds the pose that best reprojects four or more matches, planar or
// not. A small flat target has two poses that look much alike; both are
// refined and the closer fit is returned, so its tilt may be the wrong one
// when noise hides the difference. Use a [Body] if the tilt is known.
func Solve(lens Lens, matches []Match) (Fix, error) {
	if err := checkMatches(lens, matches); err != nil {
		return Fix{}, err
	}
	shape, ok := shapeOf(matches)
	if !ok {
		return Fix{}, errNoPose
	}
	p := freeProblem(lens, matches)
	var best fit
	found := false
	try := func(start geom.Pose) {
		if refined, ok := p.refine(start); ok && (!found || refined.cost < best.cost) {
			best, found = refined, true
		}
	}
	for _, start := range epnp(lens, matches, shape) {
		try(start)
	}
	// With few points EPnP's null space is too wide to trust alone.
	const enoughForEPnP = 6
	if len(matches) < enoughForEPnP {
		for _, start := range triplePoses(lens, matches, nil) {
			try(start)
		}
	}
	if found {
		try(otherTilt(best.pose, shape))
	}
	if !found || !explains(best, matches) {
		return Fix{}, errNoPose
	}
	return p.fix(best)
}

// triplePoses appends the poses that fit three far-apart matches exactly.
func triplePoses(lens Lens, matches []Match, poses []geom.Pose) []geom.Pose {
	three, _ := wideTriple(matches, modelPoint)
	corners := newTriangle(three[0].Model, three[1].Model, three[2].Model)
	return corners.poses([3]geom.Vec3{lens.Ray(three[0].Image), lens.Ray(three[1].Image), lens.Ray(three[2].Image)}, poses)
}

// otherTilt returns the pose that leans the points' plane the opposite way
// about the line of sight. From afar the two give the same image.
func otherTilt(pose geom.Pose, shape shape) geom.Pose {
	centre := pose.Apply(shape.centre)
	rotation := geom.Reflection(centre.Unit()).Mul(pose.Rotation).Mul(geom.Reflection(shape.axes[2]))
	return geom.Pose{Rotation: rotation, Position: centre.Sub(rotation.Apply(shape.centre))}
}
