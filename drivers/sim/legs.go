package sim

import (
	"math"

	"falconer/core/claw/gait"
	"falconer/core/device"
	"falconer/core/geom"
)

const (
	servoLag  = 0.02 // s
	servoRate = 10.0 // rad/s
	// A joint slower than this, in rad/s, counts as still.
	stillRate = 0.02
	// rockDeg is how far the body nods with a foot at full lift.
	rockDeg      = 3.0
	slopeDegPerS = 3.0
)

// legs is the two legs' servos and the ground that they cover.
type legs struct {
	model    gait.Model
	response float64 // the share of the way to its goal that a servo covers in a step
	goal     [2]gait.Leg
	joints   [2]gait.Leg
	moving   bool
	push     float64 // m that the planted foot went back in the last step

	steepening bool
	slope      float64 // of the ground, nose up
	walk       walkRecord
}

// walkRecord is the walking of one run.
type walkRecord struct {
	distance float64 // m, net and forward
	elapsed  float64 // s since the first motion
	duration float64 // s from the first motion to the last
}

func newLegs(model gait.Model, c chance) *legs {
	response := geom.LagFraction(dt, servoLag*c.spread(buildSpread))
	return &legs{model: model, response: response, goal: model.Stand(), joints: model.Stand()}
}

func (l *legs) step(command device.LegCommand) {
	if command.Move {
		l.goal = command.Joints
	}
	before := l.joints
	l.moving, l.push = false, 0
	for i := range l.joints {
		l.turn(&l.joints[i].Hip, l.goal[i].Hip)
		l.turn(&l.joints[i].Knee, l.goal[i].Knee)
	}
	if !l.moving {
		return
	}
	lowest := math.Inf(-1)
	for i := range l.joints {
		was, _ := l.model.Foot(before[i])
		if forward, depth := l.model.Foot(l.joints[i]); depth > lowest {
			lowest, l.push = depth, was-forward
		}
	}
}

func (l *legs) turn(angle *float64, goal float64) {
	change := geom.Clamp(l.response*(goal-*angle), -servoRate*dt, servoRate*dt)
	*angle += change
	l.moving = l.moving || math.Abs(change) > stillRate*dt
}

// carryOnLegs takes the body through one step of the world's time on its feet.
func (w *World) carryOnLegs() {
	before := w.pose()
	after := w.legs.carry(before)
	w.follower.walked = w.follower.walked.Add(after.Position.Sub(before.Position))
	w.body.Place(after.Position, after.Rotation, dt)
	if w.legs.tipped() {
		w.wreck("tipped over")
	}
}

// carry returns the body's next pose, and keeps the record of the walk.
func (l *legs) carry(body geom.Pose) geom.Pose {
	l.walk.distance += l.push
	if l.moving || l.walk.elapsed > 0 {
		l.walk.elapsed += dt
	}
	if l.moving {
		l.walk.duration = l.walk.elapsed
		if l.steepening {
			l.slope += geom.Radians(slopeDegPerS) * dt
		}
	}
	heading := body.Rotation.Yaw()
	return geom.Pose{
		Rotation: geom.FromEuler(0, l.pitch(), heading),
		Position: body.Position.Add(geom.FromYaw(heading).Apply(geom.V(l.push, 0, 0))),
	}
}

func (l *legs) pitch() float64 {
	_, left := l.model.Foot(l.joints[0])
	_, right := l.model.Foot(l.joints[1])
	return l.slope - geom.Radians(rockDeg)*math.Abs(left-right)/l.model.Lift
}

func (l *legs) tipped() bool { return math.Abs(l.pitch()) > l.model.TippingAngle() }
