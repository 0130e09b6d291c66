package sim

import (
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/torch/arm"
)

const (
	jointLag   = 0.03 // s
	linkRadius = 0.02 // m, of the links and the torch
)

// torchArm is the arm's three joints.
type torchArm struct {
	model    arm.Model
	response [3]float64 // the share of a change of goal that each joint's rate covers in a step
	jointMotion

	// These follow from the motion. They are costly, and a stowed arm keeps still.
	tip     geom.Vec3 // in the body frame
	inertia arm.Inertia
}

type jointMotion struct{ angles, rates, accelerations arm.Joints }

func newArm(spec profile.Arm, c chance) *torchArm {
	a := &torchArm{model: spec.Model(), jointMotion: jointMotion{angles: spec.Stowed()}}
	for i := range a.response {
		a.response[i] = geom.LagFraction(dt, jointLag*c.spread(buildSpread))
	}
	a.derive()
	return a
}

func (a *torchArm) step(goalRates arm.Joints) {
	m, before := &a.model, a.jointMotion
	for i, goal := range goalRates {
		change := a.response[i] * (geom.Clamp(goal, -m.MaxRate, m.MaxRate) - a.rates[i])
		rate := a.rates[i] + geom.Clamp(change, -m.MaxAcceleration*dt, m.MaxAcceleration*dt)
		free := a.angles[i] + rate*dt
		a.angles[i] = geom.Clamp(free, m.Min[i], m.Max[i])
		if a.angles[i] != free {
			rate = 0
		}
		a.rates[i], a.accelerations[i] = rate, (rate-a.rates[i])/dt
	}
	if a.jointMotion != before {
		a.derive()
	}
}

func (a *torchArm) derive() {
	a.tip = a.model.Tip(a.angles)
	a.inertia = a.model.Inertia(a.angles, a.rates, a.accelerations)
}

// rods returns the three links and the whole torch, in the body frame.
func (a *torchArm) rods() [4]segment {
	nodes := a.model.Skeleton(a.angles)
	butt := nodes[4].Toward(nodes[3], a.model.TorchLength/a.model.Lengths[3])
	return [4]segment{{nodes[0], nodes[1]}, {nodes[1], nodes[2]}, {nodes[2], nodes[3]}, {butt, nodes[4]}}
}

func (a *torchArm) hitsGround(body geom.Pose) bool {
	reach := a.model.Base.Norm() + a.model.TorchLength
	for _, length := range a.model.Lengths {
		reach += length
	}
	if -body.Position.Z > reach {
		return false
	}
	for _, rod := range a.rods() {
		if body.Apply(rod.from).Z > 0 || body.Apply(rod.to).Z > 0 {
			return true
		}
	}
	return false
}
