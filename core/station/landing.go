package station

import (
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/safety"
	"falconer/core/task"
)

// landing stops the vehicle and leaves the touchdown to the autopilot, which
// disarms; that, and never the "landed" flag, ends the phase.
type landing struct {
	station *Station
	spot    geom.Vec3
	detour  string  // why it goes to the spot first; empty when it does not
	toSink  float64 // metres that the station still flies down itself
	sinking bool
	sunk    bool
	ordered bool

	spentS, patienceS float64 // until it is left to the autopilot, wherever it is
}

func (s *Station) newLanding() *landing {
	const handOverM = 0.25 // above the arming point
	const patienceS = 12
	vehicle := s.tick.Vehicle()
	l := &landing{station: s, spot: vehicle.Position, patienceS: patienceS}
	l.moveAside()
	// An autopilot whose estimate wanders drifts by a metre in a long landing of its own.
	if vehicle.ByReceiver && s.homeKnown {
		l.toSink = s.home.Z - handOverM - l.spot.Z
	}
	return l
}

// moveAside picks another spot if the vehicle is by a target. A planned landing
// is left as it was written, if the vehicle is where that says.
func (l *landing) moveAside() {
	s := l.station
	if spot, overTarget := s.landingSpot(); overTarget && (s.run.diverted != "" || s.stranded || s.run.offRoute) {
		l.spot, l.detour = spot, "moving off the target"
		if above, blocked := s.overStands(spot); blocked {
			l.spot.Z = above.Z
		}
		l.patienceS += s.legSeconds(l.spot)
	}
}

func (l *landing) Step(t *task.Tick) task.Progress {
	const slowMps, brakedMps = 0.3, 1.0
	if l.ordered {
		return task.Doing("landing")
	}
	l.spentS += t.Dt
	if t.Flying && l.spentS < l.patienceS {
		if l.detour != "" && !l.sinking && !t.Pilot.Transit(l.spot, t.Pilot.Heading()) {
			return task.Doing(l.detour)
		}
		velocity := t.Vehicle().Velocity
		if t.Vehicle().ByReceiver {
			velocity = t.Vehicle().Course
		}
		if (l.sinking || velocity.Norm() < brakedMps) && l.sink(t) {
			return task.Doing("descending")
		}
		if velocity.Norm() > slowMps {
			if l.detour == "" && !l.sunk {
				l.spot.X, l.spot.Y = t.Vehicle().Position.X, t.Vehicle().Position.Y
				l.moveAside() // braking may have brought it to one
			}
			return task.Doing("slowing down")
		}
	}
	l.ordered = true
	l.station.request(device.OrderLand, device.ModeLand)
	return task.Doing("landing")
}

// sink flies the first part of the descent, and reports whether that goes on.
// The ground here may be higher than at the arming point, so it is no faster
// than an autopilot lands, and ends if the vehicle is held up.
func (l *landing) sink(t *task.Tick) bool {
	const sinkMps, heldUpM = 0.5, 0.35
	if l.toSink <= 0 && !l.sinking {
		return false
	}
	if !l.sinking {
		t.Pilot.Reset() // what the last leg left of its miss is not the ground
	}
	step := min(l.toSink, sinkMps*t.Dt)
	l.sinking, l.toSink, l.spot.Z = true, l.toSink-step, l.spot.Z+step
	arrived := t.Pilot.Hover(l.spot, t.Pilot.Heading(), geom.Vec3{}) && l.toSink <= 0
	if arrived || t.Pilot.Miss() > heldUpM && t.Vehicle().Course.Z < sinkMps/4 {
		l.sinking, l.sunk, l.toSink, l.detour = false, true, 0, ""
	}
	return l.sinking
}

// putOffLanding climbs out of a landing, since a vehicle that touches down leaning tips over.
func (s *Station) putOffLanding(cause safety.Cause, reason string) string {
	const climbM, thrustMps2, brisk = 1.0, 3.0, 500 * time.Millisecond
	const mostTimes = 3 // it must come down in the end
	r, t := s.run, &s.tick
	if !s.landing() || s.touchedDown() || !s.positionFresh() || s.closing || r.putOffs == mostTimes {
		return ""
	}
	auto := r.auto
	s.pause(reason)
	r.holding, r.released, r.auto = false, true, auto
	r.putOffs, r.putOffBy = r.putOffs+1, cause
	goal, briskUntil := t.Vehicle().Position.Sub(geom.Down(climbM)), t.Now+brisk
	r.task = taskFunc(func(t *task.Tick) task.Progress {
		if t.Now < briskUntil { // the ground may be a hand's breadth away
			leap := climb
			leap.Acceleration = geom.Down(-thrustMps2)
			t.Pilot.Steer(leap)
			return task.Progress{}
		}
		return doneWhen(t.Pilot.Fly(goal, t.Pilot.Heading()), "")
	})
	return "putting the landing off: "
}

// landing reports whether the autopilot is landing at the station's request.
func (s *Station) landing() bool { return s.control.engaged && s.control.mode == device.ModeLand }

// touchedDown reports whether a landing needs only the autopilot's disarming.
func (s *Station) touchedDown() bool {
	const stillMps = 0.3
	autopilot := s.autopilot()
	return s.landing() && autopilot.Status.Value.Mode != device.ModeOther && autopilot.Pending == device.OrderNone &&
		!autopilot.Airborne.Value && s.tick.Vehicle().Velocity.Z < stillMps
}
