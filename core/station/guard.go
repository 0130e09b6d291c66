package station

import (
	"time"

	"falconer/core/device"
	"falconer/core/mission"
)

// aloneLimit is how long the vehicle waits in the air with no operator.
const aloneLimit = 60 * time.Second

// guard applies the rules that need no operator.
func (s *Station) guard() {
	r, t := s.run, &s.tick
	inAir := t.Flying && !s.perched() && !s.closing
	alone := r.alone.Update(inAir && !r.started && !s.operators.Attached(t.Now), t.Dt)
	drained := s.watchBattery()
	phase := r.phase()
	homeward := phase != nil && (phase.Kind == mission.Return || phase.Kind == mission.Land) && (r.started || r.auto)
	switch {
	case !inAir:
	case homeward:
		r.auto = r.auto || drained
	case alone > aloneLimit.Seconds():
		s.comeHome("no operator for 60 s")
	case drained:
		s.comeHome("the battery is low")
	case !r.holding && s.leavingFence():
		s.interrupt("about to leave the fence")
	}
}

// watchBattery reports true once a run, when the charge falls below half of
// what arming needs. The operator may overrule what follows.
func (s *Station) watchBattery() (drained bool) {
	battery := s.autopilot().Battery.Value
	if s.run.batteryLow || !s.control.armed || !battery.Gauged || battery.Percent >= s.vehicle.Autopilot.MinBatteryPct/2 {
		return false
	}
	s.run.batteryLow = true
	s.say(device.Alarm, "the battery is down to %.0f%%", battery.Percent)
	return true
}

func (s *Station) comeHome(reason string) {
	if s.homeKnown {
		s.say(device.Warning, "returning: %s", reason)
		s.divert(reason, mission.Return, mission.Land)
		return
	}
	s.say(device.Warning, "landing: %s", reason)
	s.divert(reason, mission.Land)
}

// leavingFence reports whether braking now would only just stop inside it.
func (s *Station) leavingFence() bool {
	const reactionS, margin = 0.9, 0.2 // ArduCopter takes that long to change its velocity
	vehicle, fence := s.tick.Vehicle(), s.vehicle.Fence
	brakingS := reactionS + vehicle.Velocity.Norm()/(2*s.vehicle.Vehicle.AccelerationMps2)
	here := vehicle.Position.Sub(s.origin)
	stop := here.AddScaled(vehicle.Velocity, brakingS)
	outward := stop.Level().Norm() > max(fence.RadiusM-margin, here.Level().Norm()+margin/2)
	return outward || -stop.Z > max(fence.CeilingM-margin, margin/2-here.Z)
}
