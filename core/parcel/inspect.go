package parcel

import (
	"falconer/core/geom"
	"falconer/core/task"
)

// Loaded reports whether the jaws hold a parcel.
func (p *Payload) Loaded() bool { return p.gripper.Held() }

// Gripping reports whether the jaws hold a parcel, or are closing on it for good.
func (p *Payload) Gripping() bool { return p.gripper.loaded() || p.gripper.Seating() }

// escort returns how far the vehicle would still go along with a moving parcel if told to hold now.
func (p *Payload) escort(t *task.Tick) geom.Vec3 {
	const fromCarrierS, fromGroundS = 4, 2 // to let go or take it, and rise clear
	if p.meeting != nil && p.meeting.near {
		return p.carrier.velocity.Scale(fromCarrierS)
	}
	if !p.seeking() || !p.descent.Low() || p.gripper.Held() {
		return geom.Vec3{}
	}
	target, seen := p.descent.Target()
	if !seen {
		return geom.Vec3{}
	}
	return t.Vehicle().Course.Add(target.Velocity).Level().Scale(fromGroundS)
}

// Inspect implements [task.Payload].
func (p *Payload) Inspect(t *task.Tick, found *task.Findings) {
	g := p.gripper
	found.Escort = p.escort(t)
	switch {
	case g.Grip == Jammed:
		found.Jammed = jawsJammed
	case g.Grip == Empty:
		found.Slipping = "the parcel has slipped from the jaws"
	case g.Held() && g.offParcel():
		found.Slipping = "the jaws have opened under their load"
	}
	if p.seeking() && !g.Held() {
		found.Seeking = true
		_, found.Seen = p.descent.Target()
	}
}
