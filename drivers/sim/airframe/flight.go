package airframe

import (
	"falconer/core/geom"
	"falconer/core/torch/arm"
)

// loads holds the equations of motion, in the body frame about its origin.
// With a the origin's acceleration and α the angular one,
//
//	mass·a   + α × moment = force
//	moment × a + tensor·α = torque
type loads struct {
	mass          float64
	moment        geom.Vec3
	tensor        geom.Mat3
	force, torque geom.Vec3
}

// loads gathers everything but contact.
func (b *Body) loads() loads {
	s := &b.state
	carried := b.arm
	carried.Moment = carried.Moment.AddScaled(b.loadPoint, b.load)
	carried.Tensor = carried.Tensor.Add(b.loadLever.Scale(-b.load))
	// The coupling's terms in a and α are on the left-hand side.
	reaction, twist := carried.Coupling(arm.Motion{Attitude: s.Attitude, Rate: s.Rate})

	mass := b.Mass()
	air := s.Wind.Sub(s.Velocity)
	linear, quadratic := b.spec.dragPerMass()
	drag := s.Attitude.Unapply(air.Scale(b.mass * (linear + quadratic*air.Norm())))
	outside := geom.Down(mass * geom.Gravity).Add(reaction).Add(b.push).Add(b.pull.Force)

	return loads{
		mass:   mass,
		moment: carried.Moment,
		tensor: b.inertia.Add(carried.Tensor),
		force:  s.Attitude.Unapply(outside).Add(drag).Sub(geom.Down(b.rotors.Thrust)),
		torque: b.rotors.Torque.Add(twist).
			Add(b.loadPoint.Cross(s.Attitude.Unapply(b.pull.Force))).Add(s.Attitude.Unapply(b.pull.Torque)).
			Add(geom.Down(-referenceDragRise * b.spec.size).Cross(drag)).
			Sub(s.Rate.Cross(b.inertia.Apply(s.Rate))),
	}
}

// centre returns the whole vehicle's centre of mass in the body frame.
func (l loads) centre() geom.Vec3 { return l.moment.Scale(1 / l.mass) }

// centralTensor returns the inertia about the centre of mass.
func (l loads) centralTensor() geom.Mat3 {
	return l.tensor.Add(geom.Skew(l.moment).Mul(geom.Skew(l.centre())))
}

// centralTorque returns the torque about the centre of mass.
func (l loads) centralTorque() geom.Vec3 { return l.torque.Sub(l.centre().Cross(l.force)) }

// fly takes a semi-implicit Euler step in free air. Taking moments about the
// centre of mass eliminates a from the 6×6 system.
func (b *Body) fly(dt float64, l loads) {
	inverse, _ := l.centralTensor().Inverse() // an inertia is positive definite
	angular := inverse.Apply(l.centralTorque())
	linear := l.force.Scale(1 / l.mass).Sub(angular.Cross(l.centre()))

	s := &b.state
	s.Resting, s.OnPerch = false, false
	s.Velocity = s.Velocity.AddScaled(s.Attitude.Apply(linear), dt)
	s.Position = s.Position.AddScaled(s.Velocity, dt)
	s.Rate = s.Rate.AddScaled(angular, dt)
	s.Attitude = s.Attitude.Mul(geom.Exp(s.Rate.Scale(dt))).Orthonormal()
}
