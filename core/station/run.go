package station

import (
	"cmp"
	"math"
	"slices"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/safety"
	"falconer/core/task"
	"falconer/core/view"
)

// run is a mission under way.
type run struct {
	plan     mission.Plan
	index    int
	started  bool      // phase index is under way
	task     task.Task // its task or, at a gate, the finished one before it
	detail   string
	deadline time.Duration // for a phase that works on a target

	auto     bool
	released bool // the operator has let this phase start
	holding  bool
	reason   string // for holding
	diverted string // why the mission will not be completed
	piloted  bool   // the vehicle was armed from elsewhere, with no mission
	offRoute bool   // the vehicle is not where the mission's next straight leg was checked from
	asking   bool   // the phase has a question for the operator
	closed   bool   // a shutdown has done all that it can

	securing  bool // the payloads must pack up before anything else happens
	secureBy  time.Duration
	liftUntil time.Duration // an interrupted take-off may still be leaving
	targets   []geom.Vec3   // the mission's, which are no place to land

	lastHeard device.Sample[geom.Vec3] // where the disarmed vehicle was as the autopilot fell silent

	putOffs  int          // of a landing
	putOffBy safety.Cause // which must pass before the next try
	watch    watch
}

func (r *run) remaining() []mission.Phase { return r.plan.Phases[r.index:] }

func (r *run) phase() *mission.Phase {
	if r.index >= len(r.plan.Phases) {
		return nil
	}
	return &r.plan.Phases[r.index]
}

// stop drops the task, so that the phase starts afresh when it is next released.
func (r *run) stop() { r.task, r.started, r.released, r.auto, r.detail = nil, false, false, false, "" }

// endAtLanding gives up whatever follows the next landing.
func (r *run) endAtLanding(reason string) {
	end := r.index + 1 + slices.IndexFunc(r.remaining(), func(phase mission.Phase) bool { return phase.Kind == mission.Land })
	if end < len(r.plan.Phases) {
		r.plan.Phases, r.diverted = r.plan.Phases[:end], cmp.Or(r.diverted, reason)
	}
}

// replan replaces the phases that are left.
func (r *run) replan(reason string, kinds ...mission.Kind) {
	r.plan.Phases = slices.Clone(r.plan.Phases[:r.index])
	for _, kind := range kinds {
		site := mission.Site{Position: geom.Down(-r.plan.ReturnHeight)}
		r.plan.Phases = append(r.plan.Phases, mission.Phase{Kind: kind, Name: string(kind), Site: site})
	}
	r.diverted = cmp.Or(r.diverted, reason)
}

func (s *Station) begin(plan mission.Plan) {
	s.run, s.outcome = &run{plan: plan}, ""
	s.jog = jog{}
	s.newGate()
	for _, phase := range plan.Phases {
		if phase.Kind.Contact() {
			s.run.targets = append(s.run.targets, phase.Site.Position)
		}
	}
	s.avoidPerch()
	if s.claw != nil && plan.Claws != device.ClawsUnknown {
		s.claw.Declare(plan.Claws)
	}
	s.say(device.Info, "%s begins", plan.Name)
}

func (s *Station) finish(outcome string) {
	s.outcome = outcome
	severity := device.Warning
	if s.outcome == view.OutcomeComplete {
		severity = device.Info
	}
	s.say(severity, "%s ends: %s", s.run.plan.Name, s.outcome)
	s.run, s.alarms = nil, safety.Alarms{}
	s.newGate()
	s.abandon()
	s.check()
}

// advance moves the mission on by one tick.
func (s *Station) advance() {
	r, t := s.run, &s.tick
	if !s.getClear() {
		r.detail = "getting clear"
		return
	}
	if !r.started {
		r.detail = ""
	}
	if r.phase() == nil && !s.control.armed && !s.control.arming {
		s.finish(r.diverted)
		return
	}
	// An operator gate stops auto, so that nothing moves until asked again.
	r.auto = r.auto && (r.started || !s.atOperatorGate())
	if !r.started && s.mayStart() {
		s.start()
	}
	if r.task == nil {
		return
	}
	progress := r.task.Step(t)
	asked := r.asking
	r.asking = s.question() != ""
	if r.asking && !asked {
		s.newGate()
	}
	switch {
	case !r.started:
	case progress.Failed:
		s.meet(safety.FailedPhase, r.phase().Name+" failed: "+progress.Detail)
	case progress.Done:
		s.complete()
	case t.Flying && r.phase().Kind.OnTarget() && t.Now > r.deadline:
		s.meet(safety.FailedPhase, r.phase().Name+" failed: it is taking too long at "+progress.Detail)
	default:
		r.detail = progress.Detail
	}
}

func (s *Station) complete() {
	r := s.run
	r.offRoute = s.strayed() || s.perchHeight.Present
	r.index++
	s.newGate()
	r.started, r.holding, r.detail, r.putOffs = false, false, "", 0
	if r.phase() == nil {
		s.finish(cmp.Or(r.diverted, view.OutcomeComplete))
	}
	s.check() // the next phase may start the motors
}

func (s *Station) start() {
	r, t := s.run, &s.tick
	phase := *r.phase()
	phase.Site.Position = phase.Site.Position.Add(s.origin)
	if phase.Kind.OnTarget() {
		phase.Site.Position.Z += s.vehicle.Vehicle.GearHeightM
		phase.Spacing = r.plan.Spacing(r.index)
	}
	r.task, r.started, r.released = nil, true, false
	s.alarms.Clear(safety.OnNextPhase)
	r.deadline = t.Now + s.timeFor(phase)
	for _, payload := range s.payloads {
		if own := payload.Start(t, phase); own != nil {
			r.task = own
		}
	}
	if r.task == nil {
		r.task = s.givingWay(phase, s.travel(phase))
	}
	r.task = s.rejoining(phase, r.task)
	s.say(device.Info, "%s", phase.Name)
}

// timeFor is how long a phase may take: twice its leg, and some minutes for the work there.
func (s *Station) timeFor(phase mission.Phase) time.Duration {
	const workS = 180
	return time.Duration(workS+2*s.legSeconds(phase.Site.Position)) * time.Second
}

// legSeconds is how long the way to a goal takes at full speed.
func (s *Station) legSeconds(goal geom.Vec3) float64 {
	leg := goal.Sub(s.tick.Vehicle().Position)
	return leg.Level().Norm()/s.vehicle.Vehicle.SpeedMps + math.Abs(leg.Z)/s.vehicle.Vehicle.ClimbMps
}

// engage takes a hovering vehicle from its pilot. The mission, laid out from
// where the vehicle was armed, waits at the gate after its take-off.
func (s *Station) engage() {
	s.freeGas()
	s.begin(s.library.plan)
	s.run.index, s.run.offRoute = 1, true
	s.packUp() // as the take-off would have
	s.request(device.OrderEngage, device.ModeComputer)
}
