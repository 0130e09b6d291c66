package vision

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"falconer/core/geom"
)

// shape is the centre and principal axes of a set of model points.
type shape struct {
	centre geom.Vec3
	axes   [3]geom.Vec3 // unit vectors, the widest first
	spread [3]float64   // rms extent along each
}

func shapeOf(matches []Match) (shape, bool) {
	s := shape{centre: modelCentre(matches)}
	scatter := mat.NewSymDense(3, nil)
	for _, match := range matches {
		offset := match.Model.Sub(s.centre).Array()
		scatter.SymRankOne(scatter, 1/float64(len(matches)), mat.NewVecDense(3, offset[:]))
	}
	values, vectors, ok := eigen(scatter)
	if !ok {
		return shape{}, false
	}
	for i := range 3 {
		s.axes[i] = vectorAt(vectors, 0, 2-i)
		s.spread[i] = math.Sqrt(max(values[2-i], 0))
	}
	return s, true
}

// eigen returns the eigenvalues in rising order, and their vectors as columns.
func eigen(m *mat.SymDense) ([]float64, *mat.Dense, bool) {
	var decomposition mat.EigenSym
	if !(math.Abs(mat.Sum(m)) < math.MaxFloat64) || !decomposition.Factorize(m, true) {
		return nil, nil, false
	}
	var vectors mat.Dense
	decomposition.VectorsTo(&vectors)
	return decomposition.Values(nil), &vectors, true
}

func vectorAt(m *mat.Dense, row, column int) geom.Vec3 {
	return geom.V(m.At(row, column), m.At(row+1, column), m.At(row+2, column))
}

// epnp returns starting poses by the method of Lepetit, Moreno-Noguer and Fua.
// Each model point is a weighted sum of control points: the centre and one
// along each principal axis. In the camera frame the control points are a
// blend of the projection equations' weakest eigenvectors, chosen to keep the
// distances between them. There is one pose for each guess at how many
// eigenvectors matter.
func epnp(lens Lens, matches []Match, s shape) []geom.Pose {
	const flatAspect = 1e-3
	controls := 4
	if s.spread[2] < flatAspect*s.spread[0] {
		controls = 3
	}
	_, vectors, ok := eigen(projectionNormal(lens, matches, s, controls))
	if !ok {
		return nil
	}
	edges := controlEdges(s, vectors, controls)
	var poses []geom.Pose
	for leading := 1; leading < controls; leading++ {
		blend, ok := linearBlend(edges, leading)
		if !ok {
			continue
		}
		blend = polishBlend(edges, blend, controls)
		var seen [4]geom.Vec3
		for i := range controls {
			for k := range controls {
				seen[i] = seen[i].AddScaled(vectorAt(vectors, 3*i, k), blend[k])
			}
		}
		poses = append(poses, s.poseFromControls(seen))
	}
	return poses
}

// projectionNormal returns MᵀM, where M takes the stacked control points to
// the points' offsets from their rays.
func projectionNormal(lens Lens, matches []Match, s shape, controls int) *mat.SymDense {
	equations := mat.NewDense(2*len(matches), 3*controls, nil)
	for row, match := range matches {
		weights := [4]float64{1}
		for i := 1; i < controls; i++ {
			weights[i] = match.Model.Sub(s.centre).Dot(s.axes[i-1]) / s.spread[i-1]
			weights[0] -= weights[i]
		}
		image := lens.atUnitDepth(match.Image)
		for i, weight := range weights[:controls] {
			equations.Set(2*row, 3*i, weight)
			equations.Set(2*row, 3*i+2, -weight*image.X)
			equations.Set(2*row+1, 3*i+1, weight)
			equations.Set(2*row+1, 3*i+2, -weight*image.Y)
		}
	}
	var normal mat.SymDense
	normal.SymOuterK(1, equations.T())
	return &normal
}

// controlEdge joins two control points.
type controlEdge struct {
	parts         [4]geom.Vec3 // what each eigenvector adds to it
	lengthSquared float64      // in the model
}

func controlEdges(s shape, vectors *mat.Dense, controls int) []controlEdge {
	reach := [4]float64{0, s.spread[0], s.spread[1], s.spread[2]}
	var edges []controlEdge
	for i := range controls {
		for j := range i {
			edge := controlEdge{lengthSquared: reach[i]*reach[i] + reach[j]*reach[j]}
			for k := range controls {
				edge.parts[k] = vectorAt(vectors, 3*i, k).Sub(vectorAt(vectors, 3*j, k))
			}
			edges = append(edges, edge)
		}
	}
	return edges
}

// linearBlend weighs the leading eigenvectors by treating each product of two
// weights as an unknown of its own.
func linearBlend(edges []controlEdge, leading int) ([4]float64, bool) {
	var system leastSquares
	for _, edge := range edges {
		var row [6]float64
		column := 0
		for i := range leading {
			for j := i; j < leading; j++ {
				row[column] = edge.parts[i].Dot(edge.parts[j])
				if i != j {
					row[column] *= 2
				}
				column++
			}
		}
		system.add(row, edge.lengthSquared)
	}
	products, ok := system.solve(leading * (leading + 1) / 2)
	if !ok || products[0] == 0 {
		return [4]float64{}, false
	}
	var blend [4]float64
	for i := range leading {
		blend[i] = products[i] / math.Sqrt(math.Abs(products[0]))
	}
	return blend, true
}

// polishBlend takes Gauss-Newton steps on the edges' squared lengths.
func polishBlend(edges []controlEdge, blend [4]float64, controls int) [4]float64 {
	const steps = 5
	for range steps {
		var system leastSquares
		for _, edge := range edges {
			var span geom.Vec3
			for k, part := range edge.parts {
				span = span.AddScaled(part, blend[k])
			}
			var row [6]float64
			for k, part := range edge.parts {
				row[k] = 2 * span.Dot(part)
			}
			system.add(row, edge.lengthSquared-span.Dot(span))
		}
		step, ok := system.solve(controls)
		if !ok {
			break
		}
		for k := range controls {
			blend[k] += step[k]
		}
	}
	return blend
}

// poseFromControls aligns the centre and the two widest axes with their
// control points. That is close enough to start a refinement.
func (s shape) poseFromControls(seen [4]geom.Vec3) geom.Pose {
	if seen[0].Z < 0 { // an eigenvector's sign is arbitrary
		for i := range seen {
			seen[i] = seen[i].Scale(-1)
		}
	}
	inCamera := geom.FromForward(seen[1].Sub(seen[0]), seen[2].Sub(seen[0]))
	rotation := inCamera.Mul(geom.FromForward(s.axes[0], s.axes[1]).Transpose())
	return geom.Pose{Rotation: rotation, Position: seen[0].Sub(rotation.Apply(s.centre))}
}
