package torch

import (
	"math"

	"falconer/core/geom"
	"falconer/core/task"
)

var jointNames = [...]string{"shoulder-roll", "shoulder-pitch", "elbow"}

// Joints implements [task.Jogger].
func (p *Payload) Joints(_ *task.Tick, into []task.Joint) []task.Joint {
	var refusal string
	if !p.limb.fresh {
		refusal = armSilent
	} else if p.burner.Lit {
		refusal = "the torch is burning"
	}
	for i, name := range jointNames {
		into = append(into, task.Joint{
			Name: name, Payload: "torch", Refusal: refusal,
			Angle: p.limb.reading.Angles[i], Least: p.limb.model.Min[i], Most: p.limb.model.Max[i],
		})
	}
	return into
}

// Jog implements [task.Jogger]. It stops short of the ground.
func (p *Payload) Jog(_ *task.Tick, index int, goal float64) task.Progress {
	const gain, within, lookAheadS, aboveGroundM = 4, 0.005, 0.2, 0.05 // 1/s, rad, s, m
	l := p.limb
	away := goal - l.reading.Angles[index]
	if math.Abs(away) < within {
		return task.Done()
	}
	rate := geom.Clamp(gain*away, -l.model.MaxRate/6, l.model.MaxRate/6)
	soon := l.reading.Angles
	soon[index] += rate * lookAheadS
	if depth := l.depth(soon); depth > p.vehicle.Vehicle.GearHeightM-aboveGroundM && depth > l.depth(l.reading.Angles) {
		return task.Failed("the arm would touch the ground")
	}
	l.rates[index] = rate
	l.working, l.next = false, offRoute
	return task.Progress{}
}
