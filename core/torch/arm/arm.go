// Package arm models the torch paper's three-joint arm: where its tip is, how
// to move it, and how its mass pushes back on the airframe.
//
// Vectors are in the body frame (forward-right-down) unless stated otherwise.
// The first joint rolls the whole arm about the forward axis. The other two
// pitch it within the rolled plane, where a positive angle raises the tip.
package arm

import (
	"math"

	"falconer/core/geom"
)

// Joints holds shoulder roll, shoulder pitch and elbow pitch in radians, or
// their derivatives. At zero the three links point straight ahead.
type Joints [3]float64

// Model is an arm's dimensions and limits, in SI units.
type Model struct {
	// Base is where the arm is mounted.
	Base geom.Vec3
	// Lengths run from base to shoulder, elbow, wrist and tip in turn.
	Lengths [4]float64
	// Bend is the fixed angle by which the torch rises from the third link.
	Bend float64
	// LinkMasses belong to the first three lengths.
	LinkMasses [3]float64
	// The torch ends at the tip; what exceeds the last length lies behind the wrist.
	TorchMass, TorchLength float64
	// Min and Max are the joints' end stops.
	Min, Max Joints
	// MaxRate and MaxAcceleration hold for every joint.
	MaxRate, MaxAcceleration float64
	// Workspace is where the tip should be while it works.
	Workspace Workspace
}

// Indices into a skeleton.
const (
	baseNode = iota
	shoulderNode
	elbowNode
	wristNode
	tipNode
)

const (
	// damping, in metres, bounds the joint rates near a singular pose.
	damping = 0.02
	// stopGain, in 1/s, is the rate allowed per radian left before an end stop.
	stopGain = 5
)

// forward is the roll axis.
var forward = geom.V(1, 0, 0)

// plane returns the rolled plane's upward direction and its normal, about
// which shoulder and elbow pitch.
func plane(roll float64) (up, pitchAxis geom.Vec3) {
	sin, cos := math.Sincos(roll)
	return geom.V(0, sin, -cos), geom.V(0, cos, sin)
}

// pitches sums joint angles, or their derivatives, into those of the four segments.
func pitches(q Joints, bend float64) [4]float64 {
	return [4]float64{0, q[1], q[1] + q[2], q[1] + q[2] + bend}
}

// Skeleton returns the base, shoulder, elbow, wrist and tip.
func (m Model) Skeleton(q Joints) [5]geom.Vec3 {
	up, _ := plane(q[0])
	nodes := [5]geom.Vec3{m.Base}
	for i, pitch := range pitches(q, m.Bend) {
		sin, cos := math.Sincos(pitch)
		direction := forward.Scale(cos).AddScaled(up, sin)
		nodes[i+1] = nodes[i].AddScaled(direction, m.Lengths[i])
	}
	return nodes
}

// Tip returns the torch's burning end.
func (m Model) Tip(q Joints) geom.Vec3 { return m.Skeleton(q)[tipNode] }

// AlongTorch returns the point on the torch's axis behindTip metres short of the tip.
func (m Model) AlongTorch(q Joints, behindTip float64) geom.Vec3 {
	nodes := m.Skeleton(q)
	return nodes[tipNode].Toward(nodes[wristNode], behindTip/m.Lengths[3])
}

// Jacobian takes joint rates to the tip's velocity relative to the airframe.
func (m Model) Jacobian(q Joints) geom.Mat3 {
	nodes := m.Skeleton(q)
	_, pitchAxis := plane(q[0])
	tip := nodes[tipNode]
	return geom.FromColumns(
		forward.Cross(tip.Sub(nodes[baseNode])),
		pitchAxis.Cross(tip.Sub(nodes[shoulderNode])),
		pitchAxis.Cross(tip.Sub(nodes[elbowNode])),
	)
}

// Inverse returns the joints that place the tip, with the elbow bent upward.
// For a point out of reach it returns false, and joints within the limits that
// stretch toward it.
func (m Model) Inverse(tip geom.Vec3) (Joints, bool) {
	if !tip.Finite() {
		return m.withinLimits(Joints{}), false
	}
	offset := tip.Sub(m.Base)
	ahead := offset.X - m.Lengths[0]
	rise, roll := -math.Hypot(offset.Y, offset.Z), math.Atan2(-offset.Y, math.Abs(offset.Z))
	if offset.Z < 0 {
		rise, roll = -rise, -roll
	}

	// The third link and the torch move as one straight forearm from elbow to tip.
	sin, cos := math.Sincos(m.Bend)
	along, across := m.Lengths[2]+m.Lengths[3]*cos, m.Lengths[3]*sin
	shoulder, fold, _ := geom.TwoLinks(m.Lengths[1], math.Hypot(along, across), ahead, rise)
	q := m.withinLimits(Joints{roll, geom.Wrap(shoulder), fold - math.Atan2(across, along)})
	return q, m.Tip(q).Sub(tip).Norm() < 1e-6
}

func (m Model) withinLimits(q Joints) Joints {
	for i := range q {
		q[i] = geom.Clamp(q[i], m.Min[i], m.Max[i])
	}
	return q
}

// Rates returns joint rates that move the tip at tipVelocity relative to the
// airframe. The rate limit slows all joints alike, which keeps the direction;
// an end stop slows only its own joint. Input that is not finite gives rest.
func (m Model) Rates(q Joints, tipVelocity geom.Vec3) Joints {
	jacobian := m.Jacobian(q)
	// The damping makes the matrix positive definite, so it has an inverse.
	inverse, _ := jacobian.Mul(jacobian.Transpose()).Add(geom.Identity().Scale(damping * damping)).Inverse()
	wanted := jacobian.Unapply(inverse.Apply(tipVelocity))
	if !wanted.Finite() {
		return Joints{}
	}
	if fastest := wanted.MaxAbs(); fastest > m.MaxRate {
		wanted = wanted.Scale(m.MaxRate / fastest)
	}
	rates := Joints(wanted.Array())
	for i, rate := range rates {
		rate = geom.Clamp(rate, stopGain*(m.Min[i]-q[i]), stopGain*(m.Max[i]-q[i]))
		// A joint far beyond its stop must not be sent back too fast.
		rates[i] = geom.Clamp(rate, -m.MaxRate, m.MaxRate)
	}
	return rates
}
