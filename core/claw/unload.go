package claw

import (
	"fmt"
	"math"

	"falconer/core/approach"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/task"
)

// unload gives the perch the weight while the claws hold, and then stops the motors.
func (p *perching) unload(t *task.Tick) task.Progress {
	const (
		rampS, proveS     = 1.5, 0.6
		escapeS           = 0.35       // from deciding to go around to being off the rod
		slipRate, settleS = 0.12, 0.25 // rad/s, once the touchdown has died away
		catchS            = 0.7        // in which a latch must have stopped a swing
		firstLoad         = 0.25       // enough for the claws to grip at once
		sinkLimit         = 0.02       // metres below the rod's top, for the paper's claw
	)
	alignment, seen := p.descent.Alignment(t)
	lean := p.tilt(t)
	tilt, slipping := math.Abs(lean), math.Abs(t.Vehicle().Rate.Y) > slipRate
	switch {
	case !seen:
		return p.missed(t, approach.ErrLost.Error())
	case slipping && p.vehicle.LatchShare() > 0 && p.spentS < catchS && tilt < p.slip:
		p.load = 1 // a latch stops the swing sooner than the rotors could lift the vehicle out of it
	case max(tilt, math.Abs(lean-escapeS*t.Vehicle().Rate.Y)) > p.tiltLimit():
		return p.missed(t, fmt.Sprintf("the tilt, %.1f° now, is using up the margin", geom.Degrees(tilt)))
	case p.spentS > rampS/2 && math.Abs(p.imbalance(t)) > restShare*p.tiltLimit():
		return p.missed(t, fmt.Sprintf("a tilt of %.1f° is too far out of balance to take off from", geom.Degrees(tilt)))
	case slipping && p.spentS > settleS:
		return p.missed(t, "the claws are slipping")
	case math.Abs(alignment.Offset.Z) > sinkLimit*math.Sqrt(p.vehicle.Claw.Scale) || math.Abs(alignment.Offset.X) > seatedShare*p.window():
		return p.missed(t, "the claws are not on the perch")
	}
	p.load = geom.Clamp(firstLoad+p.vehicle.LatchShare()/mostUnloaded+p.spentS/rampS, p.load, 1)
	p.press(t)
	if p.spentS > rampS+proveS && p.descent.Fresh(t) {
		p.perched, p.stopping, p.perchedAt = true, true, t.Vehicle().Position
		p.stopMotors(t)
		t.Say(device.Info, fmt.Sprintf("perched at a tilt of %.1f°; stopping the motors", geom.Degrees(tilt)))
	}
	return task.Doing("unloading the thrust")
}

// stopMotors keeps the weight on the perch, and asks until the motors have stopped.
func (p *Payload) stopMotors(t *task.Tick) {
	p.press(t)
	if t.Readings.Autopilot.Pending == device.OrderNone {
		t.Commands.Flight.Order = device.OrderKill
	}
}

// mostUnloaded is the part of the thrust that is taken away. The rest keeps the attitude loop in command.
const mostUnloaded = 0.7

// press takes the thrust away in step with the load, and the lean into the wind with it.
func (p *Payload) press(t *task.Tick) {
	t.Pilot.Steer(device.Setpoint{
		Steering:     device.SteerAcceleration,
		Acceleration: p.trim.Scale(1 - p.load).Add(geom.Down(mostUnloaded * p.load * geom.Gravity)),
	})
}
