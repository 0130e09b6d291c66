package claw

import (
	"math"

	"falconer/core/claw/gait"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/task"
)

var jointNames = [...]string{"left-hip", "left-knee", "right-hip", "right-knee"}

func legJoint(legs *[2]gait.Leg, index int) *float64 {
	if index%2 == 0 {
		return &legs[index/2].Hip
	}
	return &legs[index/2].Knee
}

// Joints implements [task.Jogger]. The legs bear the vehicle, so they stay near their stance.
func (p *Payload) Joints(t *task.Tick, into []task.Joint) []task.Joint {
	if !p.vehicle.Legs.Fitted {
		return into
	}
	var refusal string
	if !legsFresh(t) {
		refusal = boardSilent
	}
	stance, reach := p.legs.Stand(), geom.Radians(15)
	for i, name := range jointNames {
		middle := *legJoint(&stance, i)
		into = append(into, task.Joint{
			Name: name, Payload: "claw", Refusal: refusal,
			Angle: *legJoint(&t.Readings.Legs.Value.Joints, i), Least: middle - reach, Most: middle + reach,
		})
	}
	return into
}

// Jog implements [task.Jogger].
func (p *Payload) Jog(t *task.Tick, index int, goal float64) task.Progress {
	const rate, within = 0.3, 0.01 // rad/s, rad
	measured := t.Readings.Legs.Value.Joints
	if !p.commanded {
		p.jogged = measured
	}
	joint := legJoint(&p.jogged, index)
	switch {
	case math.Abs(pitch(t)) > p.pitchLimit():
		return task.Failed("the vehicle is too near tipping")
	case *joint == goal && math.Abs(goal-*legJoint(&measured, index)) < within:
		return task.Done()
	}
	*joint = geom.Clamp(goal, *joint-rate*t.Dt, *joint+rate*t.Dt)
	p.command = device.LegCommand{Move: true, Joints: p.jogged}
	return task.Progress{}
}
