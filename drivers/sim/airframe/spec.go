package airframe

import (
	"math"

	"falconer/core/geom"
	"falconer/core/profile"
)

// The torch paper's vehicle, from which the others are scaled at equal density.
const (
	referenceMass     = 35.0 // kg, with the arm
	referenceBareMass = 30.0
	referenceThrust   = 640.0  // N
	referenceDrag     = 3.0    // N per m/s
	referenceFormDrag = 0.2925 // N per (m/s)²
	referenceSpan     = 0.9    // m, from the centre to the rotor tips
	referenceDragRise = 0.05   // m, of the centre of pressure above the centre
)

// Spec is a vehicle as designed, which is all that its autopilot may know. A
// [Body] differs from it by what the seed draws.
type Spec struct {
	Mass      float64   // kg, with the arm
	Inertia   geom.Vec3 // kg·m², of the airframe without the arm
	MaxThrust float64   // N
	MaxTorque geom.Vec3 // N·m

	size float64 // lengths relative to the reference vehicle's
}

// Nominal sizes a vehicle from its profile's mass.
func Nominal(p *profile.Profile) Spec {
	mass := p.Vehicle.MassKg
	bare := mass
	if p.Torch.Fitted {
		// The floor keeps the body physical when a profile's arm outweighs its vehicle.
		bare = max(mass-p.Arm.Model().Mass(), mass/10)
	}
	share := bare / referenceBareMass
	size := math.Cbrt(share)
	return Spec{
		Mass:      mass,
		Inertia:   geom.V(2.0, 2.8, 4.2).Scale(share * size * size),
		MaxThrust: referenceThrust * mass / referenceMass,
		MaxTorque: geom.V(80, 80, 15).Scale(share * size),
		size:      size,
	}
}

// dragPerMass returns the linear (1/s) and quadratic (1/m) drag coefficients.
// Small vehicles have more area for their weight.
func (s Spec) dragPerMass() (linear, quadratic float64) {
	const smallKg, largeKg = 1.2, 10
	quadratic = referenceFormDrag / referenceMass / s.size
	switch {
	case s.Mass < smallKg:
		return 0.25, quadratic
	case s.Mass < largeKg:
		return 0.1, quadratic
	default:
		return referenceDrag / referenceMass, quadratic
	}
}
