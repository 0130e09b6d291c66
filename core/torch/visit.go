package torch

import (
	"math"

	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/profile"
	"falconer/core/task"
)

// visit is the vehicle's stay beside one target torch: finding it, averaging
// out its motion, and the hover set-point of the torch paper's eq. 10.
type visit struct {
	vehicle *profile.Profile
	guide   guide

	mean      sighting // of the last whole watch, or of the first so far
	sum       sighting // over the watch under way
	sumS      float64
	watched   bool // one whole watch is over
	searching task.Streak
	unfolding task.Streak
	near      bool // the vehicle is within reach of the target, and must back off to leave
	retreat   geom.Vec3
	leaving   bool
}

// sighting is the target's tip and forward axis, and the vehicle's thrust
// axis, in the navigation frame.
type sighting struct{ position, forward, thrustAxis geom.Vec3 }

func (s sighting) plus(other sighting, weight float64) sighting {
	return sighting{
		s.position.AddScaled(other.position, weight),
		s.forward.AddScaled(other.forward, weight),
		s.thrustAxis.AddScaled(other.thrustAxis, weight),
	}
}

// Metres behind the working position.
const (
	lookFrom = 0.5 // far enough that a misplaced target is in view and out of reach
	waitFrom = 0.3
)

func newVisit(site mission.Site, vehicle *profile.Profile) *visit {
	v := &visit{vehicle: vehicle, guide: &relativeGuide{cancelled: vehicle.Autopilot.CancelsCoupling}}
	if vehicle.Control.Paper() {
		v.guide = &paperGuide{}
	}
	v.mean = sighting{site.Position, geom.FromYaw(site.Heading).Column(0), geom.Down(1)}
	return v
}

// watch adds this tick's sighting to the mean.
func (v *visit) watch(t *task.Tick) (seen bool) {
	position, heading, seen := v.guide.target(t, 0)
	if !seen {
		return false
	}
	vehicle := t.Vehicle()
	now := sighting{
		position: vehicle.Position.Add(vehicle.Attitude.Apply(position)),
		forward:  geom.FromYaw(heading).Column(0), thrustAxis: vehicle.Attitude.Column(2),
	}
	v.sum, v.sumS = v.sum.plus(now, t.Dt), v.sumS+t.Dt
	whole := v.sumS >= v.vehicle.Torch.WatchS
	if whole || !v.watched {
		v.mean = sighting{}.plus(v.sum, 1/v.sumS)
	}
	if whole {
		v.sum, v.sumS, v.watched = sighting{}, 0, true
	}
	return true
}

func (v *visit) heading() float64 {
	return math.Atan2(v.mean.forward.Y, v.mean.forward.X)
}

// hoverPoint returns where the vehicle puts the fire point, at a height above
// the target, on the arm's work point; or a distance back from there along the
// camera's line of sight, which keeps the target in view.
func (v *visit) hoverPoint(above, back float64) geom.Vec3 {
	attitude := geom.FromYaw(v.heading())
	if !v.vehicle.Control.Paper() {
		// Leaning into a strong wind moves the work point by a hand's breadth.
		attitude = geom.FromDown(v.mean.thrustAxis.Unit(), attitude.Column(0))
	}
	reach := v.vehicle.Arm.WorkPointM.Vec().Add(geom.Down(above))
	reach = reach.AddScaled(reach.Sub(v.vehicle.TorchCamera.PositionM.Vec()).Unit(), back)
	return v.mean.position.Sub(attitude.Apply(reach))
}

// arrive flies to where the target can be watched, and is done once it has been.
func (v *visit) arrive(t *task.Tick, coupling geom.Vec3) task.Progress {
	const giveUpS, lookFurtherS, thereWithinM = 15, 4, 0.4
	above := v.vehicle.Torch.GetFireAboveM
	v.leaving = false
	look := v.hoverPoint(above, lookFrom)
	there := look.Sub(t.Vehicle().Position).Norm() < thereWithinM
	if (there || v.near || !t.Flying) && v.watch(t) {
		v.near, v.searching = true, task.Streak{}
		t.Pilot.Hover(v.hoverPoint(above, waitFrom), v.heading(), coupling)
		if v.watched || !t.Flying {
			return task.Done()
		}
		return task.Doing("watching the target's motion")
	}
	if !t.Flying {
		return task.Doing("carry the camera to the torch")
	}
	searched := v.searching.Update(there || v.searching.Seconds() > 0, t.Dt)
	if searched > giveUpS {
		return task.Failed("no torch in sight")
	}
	if searched > lookFurtherS {
		v.near, look = true, v.hoverPoint(above, 2*lookFrom)
	}
	t.Pilot.Transit(look, v.heading())
	if searched > 0 {
		return task.Doing("looking for the torch")
	}
	return task.Doing("flying to the torch")
}

// leave backs away and up until the landing gear is above the target, and
// reports whether it is.
func (v *visit) leave(t *task.Tick) (free bool) {
	const clearance = 0.3
	if !v.near || !t.Flying {
		return true
	}
	if !v.leaving {
		v.leaving, v.retreat = true, v.hoverPoint(0, lookFrom)
		v.retreat.Z = min(v.retreat.Z, v.mean.position.Z-v.vehicle.Vehicle.GearHeightM-clearance)
	}
	v.near = !t.Pilot.Fly(v.retreat, t.Pilot.Heading())
	return !v.near
}
