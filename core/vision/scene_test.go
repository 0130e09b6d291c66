package vision

import (
	"math"
	"math/rand/v2"

	"falconer/core/geom"
)

const noisePx = 0.5

var (
	torchLens    = Lens{Width: 1280, Height: 960, Focal: 700, Centre: Pixel{U: 640, V: 480}}
	parcelLens   = Lens{Width: 800, Height: 600, Focal: 400 / math.Tan(geom.Radians(35)), Centre: Pixel{U: 400, V: 300}}
	torchMarkers = []geom.Vec3{
		{Y: 0.10, Z: 0.08}, {Y: -0.10, Z: 0.08}, {Y: 0.10, Z: 0.20}, {Y: -0.10, Z: 0.20},
		{X: -0.08, Y: -0.10, Z: 0.14}, {X: 0.06, Y: 0.10, Z: 0.14},
	}
	// torchMount places the optical axes in the body frame.
	torchMount = geom.FromEuler(0, geom.Radians(-30), geom.Radians(-60)).
			Mul(geom.FromColumns(geom.V(0, 1, 0), geom.V(0, 0, 1), geom.V(1, 0, 0)))
)

// dice draws the parts of a scene.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 1))} }

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

func (d dice) direction() geom.Vec3 {
	return geom.V(d.NormFloat64(), d.NormFloat64(), d.NormFloat64()).Unit()
}

// tilt turns by the given angle about a random level axis.
func (d dice) tilt(degrees float64) geom.Mat3 {
	return geom.Exp(d.direction().Level().Unit().Scale(geom.Radians(degrees)))
}

func (d dice) heading() geom.Mat3 { return geom.FromYaw(d.between(-math.Pi, math.Pi)) }

func (d dice) pixel(lens Lens) Pixel {
	return Pixel{U: d.between(0, float64(lens.Width-1)), V: d.between(0, float64(lens.Height-1))}
}

// place puts the points wholly in view, with their origin at the given range.
func (d dice) place(lens Lens, points []geom.Vec3, rotation geom.Mat3, distance float64) geom.Pose {
	for {
		pose := geom.Pose{Rotation: rotation, Position: lens.Ray(d.pixel(lens)).Scale(distance)}
		inView := true
		for _, point := range points {
			_, ok := lens.Project(pose.Apply(point))
			inView = inView && ok
		}
		if inView {
			return pose
		}
	}
}

func (d dice) observe(lens Lens, pose geom.Pose, points []geom.Vec3, noise float64) []Match {
	matches := make([]Match, len(points))
	for i, point := range points {
		p, _ := lens.Project(pose.Apply(point))
		matches[i] = Match{Model: point, Image: Pixel{U: p.U + noise*d.NormFloat64(), V: p.V + noise*d.NormFloat64()}}
	}
	return matches
}

// squareCorners returns the corners of up to three 4 cm markers.
func squareCorners(count int) []geom.Vec3 {
	var points []geom.Vec3
	for _, centre := range []geom.Vec3{{Z: -0.02}, {X: 0.06, Z: -0.02}, {Y: 0.06, Z: -0.02}}[:count] {
		corners := Square{Centre: centre, Size: 0.04}.Corners()
		points = append(points, corners[:]...)
	}
	return points
}

func degreesApart(a, b geom.Pose) float64 {
	return geom.Degrees(a.Rotation.AngleTo(b.Rotation))
}

// accuracy gathers the errors of fixes.
type accuracy struct{ count, position, angle, normalised float64 }

func (a *accuracy) add(fix Fix, truth geom.Pose) {
	miss := fix.Pose.Position.Sub(truth.Position)
	information, _ := fix.Covariance.Scale(noisePx * noisePx).Inverse()
	a.count++
	a.position += miss.Dot(miss)
	a.angle += math.Pow(degreesApart(fix.Pose, truth), 2)
	a.normalised += miss.Dot(information.Apply(miss))
}

func (a *accuracy) rmsMillimetres() float64 { return 1000 * math.Sqrt(a.position/a.count) }
func (a *accuracy) rmsDegrees() float64     { return math.Sqrt(a.angle / a.count) }

// chiSquared is 3 when the covariance is honest.
func (a *accuracy) chiSquared() float64 { return a.normalised / a.count }
