package station

import (
	"cmp"
	"slices"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/task"
	"falconer/core/view"
)

// run is a mission under way.
type run struct {
	plan    mission.Plan
	index   int
	started bool      // phase index is under way
	task    task.Task // its task or, at a gate, the finished one before it
	detail  string

	auto     bool
	released bool // the operator has let this phase start
	holding  bool
	securing bool   // the payloads must pack up before anything else happens
	reason   string // for holding
	diverted string // why the mission will not be completed

	alone      task.Streak
	batteryLow bool
}

// AloneLimit is how long the vehicle waits in the air with no operator.
const AloneLimit = 60 * time.Second

func (r *run) remaining() []mission.Phase { return r.plan.Phases[r.index:] }

func (r *run) phase() *mission.Phase {
	if r.index >= len(r.plan.Phases) {
		return nil
	}
	return &r.plan.Phases[r.index]
}

// stop drops the task, so that the phase starts afresh when it is next released.
func (r *run) stop() { r.task, r.started, r.released, r.auto, r.detail = nil, false, false, false, "" }

func (s *Station) begin(plan mission.Plan) {
	s.run, s.outcome = &run{plan: plan}, ""
	s.freeGas()
	if s.claw != nil && plan.Claws != device.ClawsUnknown {
		s.claw.Declare(plan.Claws)
	}
	s.say(device.Info, "%s begins", plan.Name)
}

func (s *Station) finish(outcome string) {
	s.outcome = cmp.Or(s.run.diverted, outcome)
	severity := device.Warning
	if s.outcome == view.OutcomeComplete {
		severity = device.Info
	}
	s.say(severity, "%s ends: %s", s.run.plan.Name, s.outcome)
	s.run = nil
	for _, payload := range s.payloads {
		payload.Abandon()
	}
}

// interrupt stops the phase, gets clear of any contact and waits for the operator.
func (s *Station) interrupt(reason string) {
	r := s.run
	if r == nil {
		return
	}
	r.stop()
	r.holding, r.securing, r.reason = true, true, reason
	if c := s.control; c.engaged && c.mode == device.ModeLand {
		s.request(device.OrderEngage, device.ModeComputer)
	}
	s.say(device.Warning, "holding: %s", reason)
}

// divert gives up the rest of the mission for the given phases, which follow without stopping.
func (s *Station) divert(reason string, kinds ...mission.Kind) {
	r := s.run
	s.interrupt(reason)
	r.plan.Phases = slices.Clone(r.plan.Phases[:r.index])
	for _, kind := range kinds {
		site := mission.Site{Position: geom.Down(-r.plan.ReturnHeight)}
		r.plan.Phases = append(r.plan.Phases, mission.Phase{Kind: kind, Name: string(kind), Site: site})
	}
	r.diverted = cmp.Or(r.diverted, reason)
	r.auto, r.holding = len(kinds) > 0, len(kinds) == 0
}

// advance moves the mission on by one tick.
func (s *Station) advance() {
	r, t := s.run, &s.tick
	s.guard()
	if r.securing {
		if r.securing = !s.secure(); r.securing {
			r.detail = "getting clear"
			return
		}
		r.detail = ""
	}
	if r.phase() == nil && !s.control.armed {
		s.finish("aborted")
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
	switch {
	case !r.started:
	case progress.Failed:
		s.interrupt(r.phase().Name + " failed: " + progress.Detail)
	case progress.Done:
		s.complete()
	default:
		r.detail = progress.Detail
	}
}

// secure reports whether every payload has packed up.
func (s *Station) secure() bool {
	secured := true
	for _, payload := range s.payloads {
		secured = payload.Secure(&s.tick) && secured
	}
	return secured
}

func (s *Station) complete() {
	r := s.run
	r.index++
	r.started, r.holding, r.detail = false, false, ""
	if r.phase() == nil {
		s.finish(view.OutcomeComplete)
	}
}

func (s *Station) atOperatorGate() bool {
	phase := s.run.phase()
	return phase == nil || phase.Text != "" || phase.Kind.StartsMotors() && !s.control.armed || phase.Kind.NeedsGas() && s.gasLatch() != ""
}

func (s *Station) mayStart() bool {
	r, phase := s.run, s.run.phase()
	if phase == nil || r.holding || s.control.takenOver {
		return false
	}
	attended := !phase.Kind.Contact() || r.plan.Unattended || s.operators.Attached(s.tick.Now)
	return (r.released || r.auto && !s.atOperatorGate()) && attended
}

func (s *Station) start() {
	r, t := s.run, &s.tick
	phase := *r.phase()
	phase.Site.Position = phase.Site.Position.Add(s.origin)
	if phase.Kind.OnTarget() {
		phase.Site.Position.Z += s.vehicle.Vehicle.GearHeightM
	}
	r.task, r.started, r.released = nil, true, false
	for _, payload := range s.payloads {
		if own := payload.Start(t, phase); own != nil {
			r.task = own
		}
	}
	if r.task == nil {
		r.task = s.travel(phase)
	}
	s.say(device.Info, "%s", phase.Name)
}

// guard applies the rules that need no operator.
func (s *Station) guard() {
	r, t := s.run, &s.tick
	if !t.Flying || s.perched() {
		r.alone = task.Streak{}
		return
	}
	phase := r.phase()
	homeward := phase != nil && (phase.Kind == mission.Return || phase.Kind == mission.Land) && !r.holding && (r.started || r.auto)
	battery := t.Readings.Autopilot.Battery.Value
	switch alone := r.alone.Update(!r.started && !r.securing && !s.operators.Attached(t.Now), t.Dt); {
	case alone > AloneLimit.Seconds():
		s.comeHome("no operator for 60 s")
	case battery.Gauged && battery.Percent < s.vehicle.Autopilot.MinBatteryPct/2 && !r.batteryLow:
		r.batteryLow = true
		s.say(device.Alarm, "the battery is down to %.0f%%", battery.Percent)
		if !homeward {
			s.comeHome("the battery is low")
		}
	case !homeward && !r.holding && s.leavingFence():
		s.interrupt("about to leave the fence")
	}
}

func (s *Station) comeHome(reason string) {
	if s.control.homeKnown {
		s.divert(reason, mission.Return, mission.Land)
	} else {
		s.divert(reason, mission.Land)
	}
}

// leavingFence reports whether braking now would only just stop inside it.
func (s *Station) leavingFence() bool {
	const reactionS, margin = 0.4, 0.2
	vehicle, fence := s.tick.Vehicle(), s.vehicle.Fence
	brakingS := reactionS + vehicle.Velocity.Norm()/(2*s.vehicle.Vehicle.AccelerationMps2)
	here := vehicle.Position.Sub(s.origin)
	stop := here.AddScaled(vehicle.Velocity, brakingS)
	outward := stop.Level().Norm() > max(fence.RadiusM-margin, here.Level().Norm()+margin/2)
	return outward || -stop.Z > max(fence.CeilingM-margin, margin/2-here.Z)
}
