package mission

import (
	"fmt"

	"falconer/core/geom"
	"falconer/core/profile"
)

// Lengths in metres.
const (
	// clearance is how far above a target the landing gear must pass.
	clearance = 0.3
	// berth, with the gear's height as a measure of the vehicle's size, is how
	// far beside a parcel or a perch it must pass.
	berth = 1.0
	// torchBackOff is how far behind its working position the vehicle waits.
	torchBackOff = 0.3
)

// route is the path of the landing gear, and the targets that stand in the field.
type route struct {
	gear    geom.Vec3 // where the steps so far leave it
	frame   frame
	lines   []straight
	targets []post
	stands  []Stand
}

// straight is one straight part of a step's path.
type straight struct {
	from, to geom.Vec3
	frame    frame
	step     Step
}

// post is a target's stand, and where the mission places it.
type post struct {
	Stand
	frame frame
	line  int
}

// parcelStand is the stand of a parcel or a drop point.
func parcelStand(site geom.Vec3, vehicle *profile.Profile) Stand {
	return Stand{Foot: site.Level(), Radius: berth + vehicle.Vehicle.GearHeightM, Top: clearance - site.Z}
}

// PerchStand returns the stand of a perch whose top is at a site.
func PerchStand(site geom.Vec3, vehicle *profile.Profile) Stand {
	stand := parcelStand(site, vehicle)
	stand.Radius += vehicle.Vehicle.GearHeightM // for the rod's length
	return stand
}

// add follows a step to its site.
func (r *route) add(step Step, site Site, in frame, vehicle *profile.Profile) {
	target := post{Stand: parcelStand(site.Position, vehicle), frame: in, line: step.Line}
	over := func(height float64) geom.Vec3 { return site.Position.Sub(geom.Down(height)) }
	switch step.Do {
	case DoTakeoff, DoGoto:
		r.fly(step, site.Position, in)
	case DoLand:
		r.fly(step, site.Position.Level(), in)
	case DoReturn:
		r.transit(step, site.Position, in)
		r.fly(step, site.Position.Level(), in)
	case DoGrasp, DoRelease:
		belowJaws := vehicle.Vehicle.GearHeightM - vehicle.Gripper.PositionM[2]
		r.transit(step, over(max(vehicle.Control.StandOffM-belowJaws, clearance)), in)
	case DoHandover:
		// The carrier may hover there to the end.
		target.Radius, target.Top = vehicle.Carrier.SeparationM, vehicle.Carrier.ClearanceM-site.Position.Z
		r.transit(step, over(vehicle.Carrier.ClearanceM), in)
	case DoPerch:
		target.Stand = PerchStand(site.Position, vehicle)
		r.transit(step, over(vehicle.Control.StandOffM), in)
	case DoLight:
		work := vehicle.Arm.WorkPointM.Vec()
		target.Radius = work.Level().Norm()
		back := geom.FromYaw(site.Heading).Apply(work.Level().Unit().Scale(-target.Radius - torchBackOff))
		r.transit(step, over(work.Z-vehicle.Vehicle.GearHeightM).Add(back), in)
		r.gear = over(clearance).Add(back)
	}
	if step.Do.hasTarget() {
		r.targets = append(r.targets, target)
	}
	if step.Do.hasTarget() && step.Do != DoHandover { // a carrier is kept away from by its telemetry
		r.stands = append(r.stands, target.Stand)
	}
}

// fly goes straight. Between two frames only its end is known.
func (r *route) fly(step Step, to geom.Vec3, in frame) {
	if in != r.frame {
		r.gear = to
	}
	r.lines = append(r.lines, straight{from: r.gear, to: to, frame: in, step: step})
	r.gear, r.frame = to, in
}

// transit climbs first and descends last, as the pilot does.
func (r *route) transit(step Step, to geom.Vec3, in frame) {
	cruise := geom.Down(min(r.gear.Z, to.Z))
	r.gear = r.gear.Level().Add(cruise)
	r.fly(step, to.Level().Add(cruise), in)
	r.fly(step, to, in)
}

// check returns the first step that runs into a target.
func (r *route) check() (Step, error) {
	for _, line := range r.lines {
		if target, met := line.firstMet(r.targets); met {
			return line.step, fmt.Errorf("comes within %.2f m of the target of line %d; %s",
				target.Radius, target.line, detour(line.step.Do, target))
		}
	}
	return Step{}, nil
}

// detour says how to keep an action clear of a target.
func detour(action Action, target post) string {
	switch action {
	case DoTakeoff, DoReturn:
		return "move it away from the arming point"
	case DoLand:
		return "add a goto to clear ground first"
	}
	return fmt.Sprintf("go round it or above %.2f m with a goto", target.Top)
}

// firstMet tries only the targets near the line, since pre-flight compiles the
// mission inside a tick, and a long one has millions of pairs.
func (s straight) firstMet(targets []post) (post, bool) {
	middle, reach := s.from.Toward(s.to, 0.5), s.to.Sub(s.from).Level().Norm()/2
	for i := range targets {
		target := &targets[i]
		north, east, near := target.Foot.X-middle.X, target.Foot.Y-middle.Y, reach+target.Radius
		if north*north+east*east < near*near && s.meets(*target) {
			return *target, true
		}
	}
	return post{}, false
}

func (s straight) meets(target post) bool {
	low, high := s.from, s.to
	if low.Z < high.Z {
		low, high = high, low
	}
	topZ := rounding - target.Top
	if s.frame != target.frame || low.Z <= topZ {
		return false
	}
	if high.Z < topZ {
		high = low.Toward(high, (topZ-low.Z)/(high.Z-low.Z))
	}
	return target.between(low, high)
}
