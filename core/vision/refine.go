package vision

import (
	"math"

	"falconer/core/geom"
)

const poseUnknowns = 6

// problem is the least-squares fit of a pose to matches. Its unknowns are
// three shifts, then three turns.
type problem struct {
	lens    Lens
	matches []Match
	// hopelessCost, unless zero, ends a refinement that is heading above it.
	hopelessCost float64
	// leanWeight, in px² for each rad², pulls the target's z axis toward down.
	leanWeight float64
	down       geom.Vec3 // a unit vector
}

func freeProblem(lens Lens, matches []Match) problem {
	return problem{lens: lens, matches: matches}
}

// fit is a pose and its sum of squared pixel errors, with the cost of its lean.
type fit struct {
	pose geom.Pose
	cost float64
}

// evaluate returns false when the pose is not finite or puts a point behind the lens.
func (p *problem) evaluate(pose geom.Pose) (fit, bool) {
	lean := pose.Rotation.Column(2).Sub(p.down)
	cost := p.leanWeight * lean.Dot(lean)
	for _, match := range p.matches {
		point := pose.Apply(match.Model)
		if point.Z < nearestDepth {
			return fit{}, false
		}
		cost += p.lens.pinhole(point).distanceSquared(match.Image)
	}
	return fit{pose: pose, cost: cost}, cost < math.MaxFloat64
}

// linearise returns the normal equations at a pose: JᵀJ and Jᵀ(seen − reprojected).
func (p *problem) linearise(pose geom.Pose) (normal symmetric, gradient [6]float64) {
	for _, match := range p.matches {
		arm := pose.Rotation.Apply(match.Model)
		point := arm.Add(pose.Position)
		image := p.lens.pinhole(point)
		scale := p.lens.Focal / point.Z
		u := jacobianRow(arm, geom.V(scale, 0, -scale*point.X/point.Z))
		v := jacobianRow(arm, geom.V(0, scale, -scale*point.Y/point.Z))
		for i := range poseUnknowns {
			gradient[i] += u[i]*(match.Image.U-image.U) + v[i]*(match.Image.V-image.V)
			for j := range i + 1 {
				normal[i][j] += u[i]*u[j] + v[i]*v[j]
			}
		}
	}
	if p.leanWeight > 0 {
		z := pose.Rotation.Column(2)
		pull, stiffness := z.Cross(p.down).Array(), geom.Flattening(z)
		for i := range pull {
			gradient[3+i] += p.leanWeight * pull[i]
			for j := range i + 1 {
				normal[3+i][3+j] += p.leanWeight * stiffness[i][j]
			}
		}
	}
	return normal, gradient
}

// jacobianRow extends an image coordinate's slope by position to all the unknowns.
func jacobianRow(arm, slope geom.Vec3) [6]float64 {
	turn := arm.Cross(slope)
	return [6]float64{slope.X, slope.Y, slope.Z, turn.X, turn.Y, turn.Z}
}

// moved applies a step. The points' centre moves in a straight line, so that
// long steps stay good when the target's origin is far from its points.
func moved(pose geom.Pose, step [6]float64, centre geom.Vec3) geom.Pose {
	turn := geom.V(step[3], step[4], step[5])
	arm := pose.Rotation.Apply(centre)
	newCentre := pose.Position.Add(arm).Add(geom.V(step[0], step[1], step[2])).Add(turn.Cross(arm))
	rotation := geom.Exp(turn).Mul(pose.Rotation)
	return geom.Pose{Rotation: rotation, Position: newCentre.Sub(rotation.Apply(centre))}
}

// refine descends from start by Levenberg-Marquardt steps. It returns false
// when start is unusable, the points do not determine a pose, or the fit is
// hopeless.
func (p *problem) refine(start geom.Pose) (fit, bool) {
	const (
		maxSteps      = 50
		firstDamping  = 1e-4
		forecastSlack = 1.1 // the linear model may understate the gain
		// A gain below these is a small part of one standard deviation.
		settledPx2, settledFraction = 1e-8, 1e-4
	)
	best, ok := p.evaluate(start)
	if !ok {
		return fit{}, false
	}
	centre := modelCentre(p.matches)
	normal, gradient := p.linearise(start)
	damping := 0.0
	for range maxSteps {
		factors, ok := normal.factor(poseUnknowns, damping)
		if !ok {
			return fit{}, false
		}
		step := factors.solve(gradient)
		expectedGain := 0.0
		for i := range step {
			expectedGain += step[i] * gradient[i]
		}
		if p.hopelessCost > 0 && damping == 0 && best.cost-forecastSlack*expectedGain > p.hopelessCost {
			return fit{}, false
		}
		trial, ok := p.evaluate(moved(best.pose, step, centre))
		improved := ok && trial.cost < best.cost
		if improved {
			best = trial
		}
		if expectedGain < settledPx2+settledFraction*best.cost {
			break
		}
		if !improved {
			damping = max(10*damping, firstDamping)
			continue
		}
		damping /= 10
		normal, gradient = p.linearise(best.pose)
	}
	return best, true
}

// fix adds the covariance to a finished fit.
func (p *problem) fix(found fit) (Fix, error) {
	normal, _ := p.linearise(found.pose)
	factors, ok := normal.factor(poseUnknowns, 0)
	if !ok {
		return Fix{}, errNoPose
	}
	fix := Fix{Pose: found.pose, Points: len(p.matches)}
	for i := range 3 {
		var unit [6]float64
		unit[i] = 1
		column := factors.solve(unit)
		for j := range i + 1 {
			fix.Covariance[i][j], fix.Covariance[j][i] = column[j], column[j]
		}
	}
	return fix, nil
}
