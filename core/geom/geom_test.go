package geom

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
)

func randomVector(rng *rand.Rand) Vec3 {
	return V(rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64())
}

func TestExpAgreesWithQuaternionRotation(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		rotation, point := randomVector(rng).Limit(3), randomVector(rng)
		want := Vec3(r3.Rotate(r3.Vec(point), rotation.Norm(), r3.Vec(rotation)))
		m := Exp(rotation)
		if got := m.Apply(point); got.Sub(want).Norm() > 1e-12 {
			t.Fatalf("Exp(%v) takes %v to %v, want %v", rotation, point, got, want)
		}
		if math.Abs(m.Angle()-rotation.Norm()) > 1e-9 {
			t.Fatalf("angle of Exp(%v) = %v", rotation, m.Angle())
		}
		if angle := FromEuler(m.Euler()).Transpose().Mul(m).Angle(); angle > 1e-9 {
			t.Fatalf("Euler angles of Exp(%v) are %v rad off", rotation, angle)
		}
	}
}

func TestInverseUndoesAMatrix(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 100 {
		m, point := FromColumns(randomVector(rng), randomVector(rng), randomVector(rng)), randomVector(rng)
		inverse, ok := m.Inverse()
		if !ok || inverse.Apply(m.Apply(point)).Sub(point).Norm() > 1e-8 {
			t.Fatalf("inverse of %v is %v", m, inverse)
		}
	}
	if _, ok := (Mat3{}).Inverse(); ok {
		t.Error("the zero matrix has an inverse")
	}
}

func TestDegreeLengthsMatchTheEllipsoid(t *testing.T) {
	// At 45° a degree of latitude is 111,132 m and one of longitude 78,847 m.
	here := LatLon{45, 179.9995}
	offset := here.OffsetTo(LatLon{45.001, -179.9995})
	if offset.Sub(V(111.132, 78.847, 0)).Norm() > 0.002 {
		t.Errorf("offset across the date line = %v", offset)
	}
	if back := here.OffsetTo(here.Moved(offset)); back.Sub(offset).Norm() > 1e-6 {
		t.Errorf("Moved came back as %v, want %v", back, offset)
	}
}
