package sim

import (
	"math"

	"falconer/core/geom"
	"falconer/core/mission"
)

const (
	// How far a target is from where the plan says, in metres and degrees.
	surveyError       = 0.3
	surveyHeightError = 0.1
	surveyHeadingDeg  = 10
	// benchReach is how far ahead and up a bench target with no site stands.
	benchReach = 1.0
)

// Stage sets the scene for a run of the plan from where the vehicle now is: a
// fresh parcel, target torch or perch for each phase that works on one. It
// resets the judge and starts the faults' clock. A wreck stays a wreck.
func (w *World) Stage(plan mission.Plan) {
	body := w.pose()
	s := stager{
		world: w, flies: plan.Flies, ground: body.Position.Level(), heading: body.Rotation.Yaw(),
		placed: map[mission.Site]placing{},
	}
	w.clearScene()
	w.judge = judge{staged: true, flies: plan.Flies, centre: s.ground}
	for i, phase := range plan.Phases {
		s.stage(phase, plan.Phases[:i], plan.Phases[i+1:])
	}
	if w.autopilot != nil && w.body.State().Resting { // real firmware has its own battery
		w.autopilot.ChangeBattery()
	}
	w.claws.set(plan.Claws)
	w.hand = w.pickUp(plan, s.errands)
	w.restartFaults()
}

func (w *World) clearScene() {
	w.targets, w.perches, w.lighting, w.claim = nil, nil, nil, Claim{}
	if w.parcels != nil {
		w.parcels.all, w.parcels.held, w.parcels.attempts = nil, nil, 0
	}
	if w.carrier != nil {
		w.carrier.park(w.profile.Vehicle.GearHeightM)
	}
	if w.legs != nil {
		w.legs.walk, w.legs.slope = walkRecord{}, 0
	}
	if !w.body.State().OnPerch {
		w.body.ClearPerch()
	}
}

// stop is a thing in the scene that a plan visits.
type stop interface {
	place() geom.Vec3
	done() bool
}

// nearest returns the closest stop, or nil. Of those that share a place it is
// the first still to be done.
func nearest[S stop](stops []S, point geom.Vec3) (found S) {
	var least float64
	for i, s := range stops {
		distance := s.place().Sub(point).Norm()
		if i == 0 || distance < least || distance == least && found.done() {
			found, least = s, distance
		}
	}
	return found
}

// stager turns a plan's phases into things in the world and tasks for the judge.
type stager struct {
	world   *World
	flies   bool
	ground  geom.Vec3
	heading float64
	placed  map[mission.Site]placing // so that a site used twice is in one place
	errands []errand

	lastParcel *parcel
	lastPerch  *perch
}

type placing struct {
	pose  geom.Pose
	swell float64 // the phase of a floating target
}

func (s *stager) stage(phase mission.Phase, earlier, later []mission.Phase) {
	w := s.world
	switch phase.Kind {
	case mission.Grasp:
		s.stageParcel(phase)
	case mission.Release:
		if s.lastParcel != nil {
			s.lastParcel.tray = new(s.ground.Add(phase.Site.Position))
			w.judge.add(phase, releaseTask{s.lastParcel})
		}
	case mission.GetFire, mission.MakeFire:
		s.stageTarget(phase)
	case mission.Perch:
		s.lastPerch = &perch{rod: newRod(w.profile, s.place(phase.Site).pose, w.slipAngle, w.scene)}
		w.perches = append(w.perches, s.lastPerch)
		w.judge.add(phase, perchTask{s.lastPerch})
	case mission.Unperch:
		if s.lastPerch != nil {
			s.lastPerch.mustLeave = true
		}
	case mission.Takeoff:
		w.judge.add(phase, &takeoffTask{})
	case mission.Goto:
		w.judge.add(phase, &gotoTask{site: s.ground.Add(phase.Site.Position), nearest: math.Inf(1)})
	case mission.Land:
		w.judge.add(phase, &landTask{site: s.ground.Add(phase.Site.Position), radius: landingRadius(earlier)})
	case mission.SwitchClaws:
		if w.legs != nil {
			w.judge.add(phase, &clawTask{mode: phase.Claws})
		}
	case mission.Walk:
		if w.legs != nil {
			w.judge.add(phase, newWalkTask(phase, earlier, later, w.profile.Legs.Scale))
		}
	}
}

func (s *stager) stageParcel(phase mission.Phase) {
	w := s.world
	if w.parcels == nil {
		return
	}
	pose := s.place(phase.Site).pose
	s.lastParcel = &parcel{pose: pose, standZ: pose.Position.Z, course: newCourse(w.profile.Sim, w.scene)}
	if phase.Carrier && w.carrier != nil {
		s.stageCarrier(phase, s.lastParcel)
	}
	w.parcels.all = append(w.parcels.all, s.lastParcel)
	s.errands = append(s.errands, errand{parcel: s.lastParcel})
	w.judge.add(phase, parcelTask{s.lastParcel})
}

func (s *stager) stageTarget(phase mission.Phase) {
	w := s.world
	if w.torch == nil {
		return
	}
	at, fit := s.place(phase.Site), ignitionFits[phase.Kind]
	t := &target{
		kind: phase.Kind, mooring: at.pose, floating: w.profile.Sim.TargetFloating, phase: at.swell,
		above: w.profile.Torch.GetFireAboveM, fit: fit, needed: fit.heat * math.Exp(w.scene.jitter(fit.spread)),
	}
	if phase.Kind == mission.MakeFire {
		t.above = w.profile.Torch.MakeFireAboveM
	}
	t.float(w.now.Seconds())
	w.targets = append(w.targets, t)
	s.errands = append(s.errands, errand{target: t})
	w.judge.add(phase, fireTask{t})
}

// place decides where a site's target truly is.
func (s *stager) place(site mission.Site) placing {
	if known, again := s.placed[site]; again {
		return known
	}
	c := s.world.scene
	position, heading := site.Position, site.Heading
	if !s.flies && position.Level() == (geom.Vec3{}) {
		position = position.Add(geom.FromYaw(s.heading).Apply(geom.V(benchReach, 0, 0)))
	}
	if !s.flies && position.Z == 0 {
		position.Z = -benchReach
	}
	if !site.Oriented {
		heading = c.angle()
	}
	reach := geom.V(surveyError, surveyError, surveyHeightError)
	displacement := c.withinEach(1).Mul(reach)
	for displacement.Norm() > surveyError {
		displacement = c.withinEach(1).Mul(reach)
	}
	s.placed[site] = placing{
		pose: geom.Pose{
			Rotation: geom.FromYaw(heading + c.within(geom.Radians(surveyHeadingDeg))),
			Position: s.ground.Add(position).Add(displacement),
		},
		swell: c.angle(),
	}
	return s.placed[site]
}
