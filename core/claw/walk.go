package claw

import (
	"fmt"
	"math"

	"falconer/core/claw/gait"
	"falconer/core/device"
	"falconer/core/flight"
	"falconer/core/geom"
	"falconer/core/task"
)

// switching waits for the claws to reach the wanted mode.
type switching struct {
	*Payload
	wanted device.ClawMode
	spentS float64
}

func (s *switching) Step(t *task.Tick) task.Progress {
	const patienceS = 10
	if s.mode == s.wanted {
		return task.Done()
	}
	s.spentS += t.Dt
	if s.spentS > patienceS {
		return task.Failed("the actuator did not reach %s", s.wanted)
	}
	s.command.Claws = s.wanted
	return task.Doing("switching the claws")
}

// walk covers a distance that the legs' own joints measure. It outlives a
// hold, so that going on walks only what is left.
type walk struct {
	*Payload
	goal     float64
	odometer *gait.Odometer
	walker   *gait.Walker

	joints           [2]gait.Leg // of the gait, last tick
	distance         float64
	stuck            task.Standstill // of the distance
	moving, finished bool
	stopped          string // why it is stopping short
}

const boardSilent = "the leg board is silent"

func legsFresh(t *task.Tick) bool { return t.Readings.Legs.Fresh(t.Now, task.StaleAfter) }

func pitch(t *task.Tick) float64 {
	_, pitch, _ := t.Vehicle().Attitude.Euler()
	return pitch
}

// pitchLimit is where walking stops. It leaves room for the two steps that
// bring the feet together.
func (p *Payload) pitchLimit() float64 { return 0.65 * p.legs.TippingAngle() }

func (w *walk) Step(t *task.Tick) task.Progress {
	if w.finished {
		return task.Done()
	}
	if w.stopped == "" {
		w.stopped = w.obstacle(t)
	}
	if w.stopped != "" {
		w.walker.Stop()
	}
	if w.stopped == "" || w.moving {
		w.stride(t)
	}
	switch {
	case w.moving:
		return task.Doing("walking")
	case w.stopped != "":
		return task.Failed("%s", w.stopped)
	}
	w.finished = true
	return task.Done()
}

// obstacle returns why the vehicle must not take another step, or nothing.
func (w *walk) obstacle(t *task.Tick) string {
	autopilot := t.Readings.Autopilot
	switch {
	case w.mode != device.ClawsHyperextended:
		return fmt.Sprintf("the claws are %s, not hyperextended", w.mode)
	case autopilot.Status.Value.Armed:
		return "the motors are armed"
	case !legsFresh(t):
		return boardSilent
	case !autopilot.Attitude.Fresh(t.Now, flight.StaleAfter):
		return "the pitch is unknown"
	case w.stuck.Seconds()*w.legs.Frequency > 2:
		return "the joints have shown no progress for two cycles"
	case math.Abs(pitch(t)) > w.pitchLimit():
		return fmt.Sprintf("a pitch of %.1f° is too near the %.1f° at which it tips",
			geom.Degrees(pitch(t)), geom.Degrees(w.legs.TippingAngle()))
	}
	return ""
}

func (w *walk) stride(t *task.Tick) {
	w.distance = w.odometer.Update(t.Readings.Legs.Value.Joints)
	w.stuck.Watch(true, w.distance, w.legs.Stride/8, t.Dt)
	joints := w.walker.Step(t.Dt, w.goal-w.distance)
	w.command = device.LegCommand{Move: true, Joints: joints}
	if w.moving {
		// A lagging servo rounds off each stride, so it is sent where it should be a moment later.
		lead := w.vehicle.Legs.ServoLagS / t.Dt
		for i, leg := range joints {
			w.command.Joints[i].Hip += lead * (leg.Hip - w.joints[i].Hip)
			w.command.Joints[i].Knee += lead * (leg.Knee - w.joints[i].Knee)
		}
	}
	w.joints = joints
	w.moving = !w.walker.Standing()
}
