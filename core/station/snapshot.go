package station

import (
	"math"

	"falconer/core/geom"
	"falconer/core/view"
)

// Snapshot returns all that an operator can see.
func (s *Station) Snapshot() *view.Snapshot {
	t, situation := &s.tick, s.situation()
	snapshot := &view.Snapshot{
		Status: s.status(situation), Flight: s.showFlight(), Setpoint: s.showSetpoint(),
		Checks: s.checks, Missions: s.library.choices, Points: s.library.points, Messages: s.journal.messages,
		Consoles: s.operators.Consoles(t.Now), Autopilot: s.showAutopilot(),
		Parameters: s.autopilot().Parameters, Inspector: s.autopilot().Inspector,
		Alarms: s.alarms.InForce(), Phases: s.showPhases(), Links: s.showLinks(),
		Joints: s.showJoints(situation.Jogging()), Tunables: s.tuning.shown,
		Map: view.Map{FenceRadiusM: s.vehicle.Fence.RadiusM, FenceCeilingM: s.vehicle.Fence.CeilingM},
	}
	for _, payload := range s.payloads {
		payload.Show(t, snapshot)
	}
	return snapshot
}

func (s *Station) showFlight() view.Flight {
	t := &s.tick
	autopilot, vehicle := &t.Readings.Autopilot, t.Vehicle()
	position := vehicle.Position.Sub(s.origin)
	roll, pitch, yaw := vehicle.Attitude.Euler()
	shown := view.Flight{
		Known: autopilot.Motion.Present, Stale: !s.positionFresh(),
		Firmware: string(autopilot.Status.Value.Firmware), Mode: view.Plain(autopilot.Status.Value.ModeName),
		NorthM: position.X, EastM: position.Y, HeightM: position.Up(),
		NorthMps: vehicle.Velocity.X, EastMps: vehicle.Velocity.Y, ClimbMps: vehicle.Velocity.Up(),
		RollDeg: geom.Degrees(roll), PitchDeg: geom.Degrees(pitch), HeadingDeg: math.Mod(geom.Degrees(yaw)+360, 360),
		BatteryV: autopilot.Battery.Value.Volts, BatteryPct: autopilot.Battery.Value.Percent, Gauged: autopilot.Battery.Value.Gauged,
	}
	if shown.Known {
		shown.AgeS = (t.Now - autopilot.Motion.At).Seconds()
	}
	return shown
}

func (s *Station) showAutopilot() view.Autopilot {
	autopilot := s.autopilot()
	shown := view.Autopilot{
		Version: view.Plain(autopilot.Version), Fix: autopilot.GNSS.Value.Fix, Satellites: autopilot.GNSS.Value.Satellites,
	}
	if autopilot.Radio.Value {
		shown.Radio = view.RadioHeard
	} else if autopilot.Radio.Present {
		shown.Radio = view.RadioLost
	}
	if utc := autopilot.UTC; utc.Present {
		shown.UnixS = float64(utc.Value.Add(s.tick.Now-utc.At).UnixMicro()) / 1e6
	}
	return shown
}

func (s *Station) showSetpoint() view.Setpoint {
	sent := s.tick.Commands.Flight.Setpoint
	return view.Setpoint{
		Steering: sent.Steering,
		NorthMps: sent.Velocity.X, EastMps: sent.Velocity.Y, ClimbMps: sent.Velocity.Up(),
		NorthMps2: sent.Acceleration.X, EastMps2: sent.Acceleration.Y, UpMps2: sent.Acceleration.Up(),
		YawRateDegPS: geom.Degrees(sent.YawRate), TrackingError: s.tick.Pilot.Miss(),
	}
}
