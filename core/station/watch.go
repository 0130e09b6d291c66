package station

import (
	"fmt"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/safety"
	"falconer/core/task"
)

// watch is what a run remembers in order to tell the safety table's causes.
type watch struct {
	alone, boardless, jointless, gusting, misjudged task.Streak

	found      task.Findings // on this tick
	battery    string        // the alarm's text, once the charge has been too low
	radioHeard bool
	byReceiver bool      // the journal has said so
	targetSeen bool      // in this phase
	wind       geom.Vec3 // the mean drag
	gustS      float64   // for which the last gust still counts
	overruns   int       // ticks in a row
	overrunS   float64   // for which the last overrun still counts
}

// deviceGraceS rides out a hiccup of a device. A phase that is using it fails sooner.
const deviceGraceS = 0.5

// watch looks for every cause but those that [Station.supervise] has met.
func (s *Station) watch() {
	s.watchFlight()
	s.watchEstimate()
	s.watchComputer()
	s.watchLinks()
	s.watchPayloads()
}

func (s *Station) watchFlight() {
	const aloneLimitS = 60
	r, w, t := s.run, &s.run.watch, &s.tick
	inAir := t.Flying && !s.perched() && !s.closing
	// This is half of what arming needs. It stays met, so a wavering gauge cannot undo the operator's hold.
	battery := s.autopilot().Battery.Value
	if w.battery == "" && s.flying() && battery.Gauged && battery.Percent < s.vehicle.Autopilot.MinBatteryPct/2 {
		w.battery = "the battery is low"
		s.say(device.Warning, "the battery is down to %.0f%%", battery.Percent)
	}
	s.meetAny(safety.LowBattery, w.battery)
	if inAir && !r.holding && !s.homeward() && s.leavingFence() {
		s.meet(safety.Fence, "about to leave the fence")
	}
	if w.alone.Update(inAir && !r.started && !s.operators.Attached(t.Now), t.Dt) > aloneLimitS {
		s.meet(safety.LostOperator, "no operator for 60 s")
	}
	radio := s.autopilot().Radio
	w.radioHeard = w.radioHeard || radio.Value
	if w.radioHeard && !radio.Value && s.control.armed {
		s.meet(safety.LostRadio, "the pilot's radio is not heard")
	}
}

// leavingFence reports whether braking now would only just stop inside it.
func (s *Station) leavingFence() bool {
	const reactionS, margin = 0.9, 0.2 // ArduCopter takes that long to change its velocity
	vehicle, fence := s.tick.Vehicle(), s.vehicle.Fence
	brakingS := reactionS + vehicle.Velocity.Norm()/(2*s.vehicle.Vehicle.AccelerationMps2)
	here := vehicle.Position.Sub(s.origin)
	stop := here.Add(s.run.watch.found.Escort).AddScaled(vehicle.Velocity, brakingS)
	outward := stop.Level().Norm() > max(fence.RadiusM-margin, here.Level().Norm()+margin/2)
	return outward || -stop.Z > max(fence.CeilingM-margin, margin/2-here.Z)
}

func (s *Station) watchEstimate() {
	const misjudgedS = 0.5
	w, t, autopilot := &s.run.watch, &s.tick, s.autopilot()
	if s.flying() && autopilot.Degraded != "" {
		s.meet(safety.DegradedNavigation, "navigation is degraded: "+autopilot.Degraded)
	}
	if t.Vehicle().ByReceiver && !w.byReceiver {
		w.byReceiver = true
		s.say(device.Warning, "the autopilot's estimate wanders; steering by its satellite receiver")
	}
	airborne := t.Flying && !s.control.lifting && s.state() < safety.HalfPerched
	if w.misjudged.Update(airborne && !s.landing() && !autopilot.Airborne.Value, t.Dt) > misjudgedS {
		s.meet(safety.FalseLanded, "the autopilot says that it has landed, in the air")
	}
	s.watchWind(airborne)
}

func (s *Station) watchWind(airborne bool) {
	const gustMps2, gustS, calmS, meanWindS = 2.0, 0.1, 1.5, 5.0
	w, t := &s.run.watch, &s.tick
	drag := t.Vehicle().Drag
	w.wind = w.wind.Toward(drag, geom.LagFraction(t.Dt, meanWindS))
	// A lull, or the stillness after a touchdown, is as far from the mean but is no gust.
	pushed := airborne && drag.Sub(w.wind).Norm() > gustMps2 && drag.Norm() > w.wind.Norm()
	w.gustS -= t.Dt
	if w.gusting.Update(pushed, t.Dt) > gustS {
		w.gustS = calmS
	}
	if w.gustS > 0 {
		s.meet(safety.Gust, "a gust is pushing the vehicle")
	}
}

func (s *Station) watchComputer() {
	// One long tick is the operating system's doing. So many in a row are the controllers'.
	const mostOverruns, countsForS = 15, 1.0
	w := &s.run.watch
	w.overruns++
	if s.log.Work <= Period {
		w.overruns = 0
	}
	w.overrunS -= s.tick.Dt
	if w.overruns >= mostOverruns {
		w.overrunS = countsForS
	}
	if w.overrunS > 0 {
		s.meet(safety.Overrun, "the controllers overrun their period")
	}
	s.watchLog()
}

func (s *Station) watchLog() {
	if s.log.Fault != "" {
		s.meet(safety.FullDisk, "the run is not being recorded: "+s.log.Fault)
	}
}

func (s *Station) watchLinks() {
	var board string
	for _, link := range s.tick.Readings.Links {
		if link.Fault == "" {
			continue
		}
		switch text := fmt.Sprintf("%s: %s", link.Name, link.Fault); link.Name {
		case device.GripperBoard, device.TorchBoard, device.LegBoard:
			board = text
		case device.DownCamera, device.TorchCamera:
			s.meet(safety.LostCamera, text)
		default: // the autopilot and the arm are judged by the age of their readings
		}
	}
	if s.run.watch.boardless.Update(board != "", s.tick.Dt) > deviceGraceS {
		s.meet(safety.LostBoard, board)
	}
	if s.images.frozen() {
		s.meet(safety.LostCamera, "a camera repeats the same image")
	}
}

func (s *Station) watchPayloads() {
	r, w, t := s.run, &s.run.watch, &s.tick
	found := &w.found
	*found = task.Findings{}
	for _, payload := range s.payloads {
		payload.Inspect(t, found)
	}
	s.meetAny(safety.StuckValve, found.StuckValve)
	if w.jointless.Update(found.LostJoint != "", t.Dt) > deviceGraceS {
		s.meet(safety.LostJoint, found.LostJoint)
	}
	s.meetAny(safety.JammedGrip, found.Jammed)
	s.meetAny(safety.SlippingGrip, found.Slipping)
	s.meetAny(safety.FlameOut, found.FlameOut)
	s.meetAny(safety.ColdCabin, found.ColdCabin)
	seeking := found.Seeking && r.started && r.phase().Kind.Contact()
	w.targetSeen = seeking && (w.targetSeen || found.Seen)
	if w.targetSeen && !found.Seen {
		s.meet(safety.LostTarget, "lost sight of the target")
	}
}
