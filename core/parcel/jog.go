package parcel

import (
	"math"

	"falconer/core/task"
)

// Joints implements [task.Jogger].
func (p *Payload) Joints(_ *task.Tick, into []task.Joint) []task.Joint {
	g := p.gripper
	jaws := task.Joint{Name: "jaws", Payload: "gripper", Angle: g.Reading.Angle, Most: g.contact + contactLate}
	switch {
	case !g.Fresh:
		jaws.Refusal = boardSilent
	case p.Gripping():
		jaws.Refusal = "the jaws hold a parcel; take it out with open-jaws"
	case p.unloading:
		jaws.Refusal = "the jaws are opening"
	}
	return append(into, jaws)
}

// Jog implements [task.Jogger].
func (p *Payload) Jog(_ *task.Tick, _ int, goal float64) task.Progress {
	const drive, within = 0.5, 0.02 // the motor coasts about that far, in radians
	g := p.gripper
	away := goal - g.Reading.Angle
	switch {
	case g.Grip == Jammed:
		g.Retry()
		return task.Failed(jawsJammed)
	case math.Abs(away) < within && g.drive != 0, away*g.drive < 0, away < 0 && g.Open():
		return task.Done()
	}
	g.Drive(math.Copysign(drive, away))
	return task.Progress{}
}

// Retune takes up the profile's current threshold as it now stands.
func (p *Payload) Retune() { p.gripper.settings.ThresholdA = p.vehicle.Gripper.ThresholdA }
