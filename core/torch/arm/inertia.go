package arm

import (
	"math"

	"falconer/core/geom"
)

// PointMass is a share of the arm's mass and its motion relative to the airframe.
type PointMass struct {
	Mass                             float64
	Position, Velocity, Acceleration geom.Vec3
}

// Inertia sums up the arm's mass about the body origin. Rates are time
// derivatives as seen from the airframe.
type Inertia struct {
	// Moment is Σ m·x in kg·m, the paper's m_s·r.
	Moment, MomentRate, MomentAcceleration geom.Vec3
	// Tensor is the moment of inertia in kg·m².
	Tensor, TensorRate geom.Mat3
	// Spin is the angular momentum of the joints' own motion, Σ m·x × x′.
	Spin, SpinRate geom.Vec3
}

// Motion is how the airframe moves.
type Motion struct {
	// Attitude takes body vectors to the world.
	Attitude geom.Mat3
	// Rate and AngularAcceleration are in the body frame.
	Rate, AngularAcceleration geom.Vec3
	// Acceleration is the body origin's, in the world frame; zero in hover.
	Acceleration geom.Vec3
}

// Mass returns the mass of the links and the torch.
func (m Model) Mass() float64 {
	return m.LinkMasses[0] + m.LinkMasses[1] + m.LinkMasses[2] + m.TorchMass
}

// Masses replaces each link and the torch, taken as thin uniform rods, by two
// half masses at length/√12 either side of its centre. The pair has the rod's
// own mass, centre and inertia, so nothing is approximated.
func (m Model) Masses(q, rate, acceleration Joints) [8]PointMass {
	nodes := m.Skeleton(q)
	up, pitchAxis := plane(q[0])
	pitchRates, pitchAccelerations := pitches(rate, 0), pitches(acceleration, 0)
	rodMasses := [4]float64{m.LinkMasses[0], m.LinkMasses[1], m.LinkMasses[2], m.TorchMass}
	rodLengths := [4]float64{m.Lengths[0], m.Lengths[1], m.Lengths[2], m.TorchLength}

	var masses [8]PointMass
	joint := PointMass{Position: m.Base}
	for i, length := range rodLengths {
		turn := forward.Scale(rate[0]).AddScaled(pitchAxis, pitchRates[i])
		turnRate := forward.Scale(acceleration[0]).
			AddScaled(pitchAxis, pitchAccelerations[i]).
			AddScaled(up, -rate[0]*pitchRates[i]) // rolling swings the pitch axis
		segment := nodes[i+1].Sub(nodes[i])
		direction := segment.Unit()
		centre, spread := m.Lengths[i]-length/2, length/math.Sqrt(12)

		joint.Mass = rodMasses[i] / 2
		masses[2*i] = joint.carry(direction.Scale(centre-spread), turn, turnRate)
		masses[2*i+1] = joint.carry(direction.Scale(centre+spread), turn, turnRate)
		joint = joint.carry(segment, turn, turnRate)
	}
	return masses
}

// carry moves p by offset within a rigid body that turns as given.
func (p PointMass) carry(offset, turn, turnRate geom.Vec3) PointMass {
	swing := turn.Cross(offset)
	p.Position = p.Position.Add(offset)
	p.Velocity = p.Velocity.Add(swing)
	p.Acceleration = p.Acceleration.Add(turnRate.Cross(offset)).Add(turn.Cross(swing))
	return p
}

// Moment returns [Inertia.Moment] alone.
func (m Model) Moment(q Joints) (moment geom.Vec3) {
	for _, p := range m.Masses(q, Joints{}, Joints{}) {
		moment = moment.AddScaled(p.Position, p.Mass)
	}
	return moment
}

// Inertia returns the arm's exact inertia. It does not allocate.
func (m Model) Inertia(q, rate, acceleration Joints) Inertia {
	var sum Inertia
	masses := m.Masses(q, rate, acceleration)
	for i := range masses {
		p := &masses[i]
		moment := p.Position.Scale(p.Mass)
		sum.Moment = sum.Moment.Add(moment)
		sum.MomentRate = sum.MomentRate.AddScaled(p.Velocity, p.Mass)
		sum.MomentAcceleration = sum.MomentAcceleration.AddScaled(p.Acceleration, p.Mass)
		addTensor(&sum.Tensor, moment, p.Position)
		addTensor(&sum.TensorRate, moment, p.Velocity)
		sum.Spin = sum.Spin.Add(moment.Cross(p.Velocity))
		sum.SpinRate = sum.SpinRate.Add(moment.Cross(p.Acceleration))
	}
	// The product rule's second half is the first one's transpose.
	sum.TensorRate = sum.TensorRate.Add(sum.TensorRate.Transpose())
	return sum
}

// addTensor adds (a·b)·I − a·bᵀ in place, since copying matrices would take longer than the sums.
func addTensor(sum *geom.Mat3, a, b geom.Vec3) {
	dot := a.Dot(b)
	sum[0][0] += dot - a.X*b.X
	sum[0][1] -= a.X * b.Y
	sum[0][2] -= a.X * b.Z
	sum[1][0] -= a.Y * b.X
	sum[1][1] += dot - a.Y*b.Y
	sum[1][2] -= a.Y * b.Z
	sum[2][0] -= a.Z * b.X
	sum[2][1] -= a.Z * b.Y
	sum[2][2] += dot - a.Z*b.Z
}

// PaperInertia is what the paper's controller works with: the joints turn
// steadily, and the spin is that of the whole arm lumped at its centre of mass.
func (m Model) PaperInertia(q, rate Joints) Inertia {
	lumped := m.Inertia(q, rate, Joints{})
	centre := lumped.Moment.Scale(1 / m.Mass())
	lumped.Spin = centre.Cross(lumped.MomentRate)
	lumped.SpinRate = centre.Cross(lumped.MomentAcceleration)
	return lumped
}

// Coupling returns the arm's disturbance of the airframe: a force in the world
// frame and a torque in the body frame (the torch paper, eqs. 3 and 4,
// corrected). The force goes with the whole vehicle's mass and weight; the
// torque goes with the bare airframe's inertia.
func (in Inertia) Coupling(body Motion) (force, torque geom.Vec3) {
	w := body.Rate
	reaction := w.Cross(w.Cross(in.Moment)).
		Add(body.AngularAcceleration.Cross(in.Moment)).
		AddScaled(w.Cross(in.MomentRate), 2).
		Add(in.MomentAcceleration)

	feltGravity := body.Attitude.Unapply(geom.Down(geom.Gravity).Sub(body.Acceleration))
	momentum := in.Tensor.Apply(w).Add(in.Spin)
	momentumRate := in.Tensor.Apply(body.AngularAcceleration).
		Add(in.TensorRate.Apply(w)).
		Add(in.SpinRate).
		Add(w.Cross(momentum))
	return body.Attitude.Apply(reaction).Scale(-1), in.Moment.Cross(feltGravity).Sub(momentumRate)
}
