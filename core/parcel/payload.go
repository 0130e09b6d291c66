// Package parcel grasps and releases a box with the worm-gear gripper.
package parcel

import (
	"fmt"
	"slices"
	"time"

	"falconer/core/approach"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/profile"
	"falconer/core/task"
)

// Payload is the gripper and the camera that guides it.
type Payload struct {
	vehicle *profile.Profile
	gripper *Gripper
	sight   *approach.Sight
	planner *approach.Planner
	paper   *paperController // nil unless the paper's variant is selected

	carrier   carrier
	meeting   *meeting                       // nil unless a hand-over is in hand
	expecting bool                           // the mission has a hand-over to come
	liftOff   device.Sample[device.Setpoint] // as of the last tick on which the parcel was shared

	step      int // of the mission, which a descent does not outlast
	descent   *approach.Descent
	descentTo mission.Kind // Grasp or Release
	seat      geom.Vec3    // the held parcel's centre from the jaws'
	unloading bool         // the operator has asked for the jaws to open
	opening   task.Streak  // while getting clear, with the pads still at the parcel
	reported  Grip         // to the journal
	trace     trace
}

// New returns the parcel payload of a vehicle.
func New(vehicle *profile.Profile, planner *approach.Planner) (*Payload, error) {
	p := &Payload{
		vehicle: vehicle, planner: planner, carrier: carrier{settings: vehicle.Carrier},
		gripper: NewGripper(vehicle.Gripper, approach.JawParams(vehicle)),
		sight:   approach.NewSight(vehicle.Camera, vehicle.BoxSquares()),
	}
	var err error
	if vehicle.Control.Paper() {
		p.paper, err = newPaperController(vehicle, p.gripper, p.sight)
	}
	return p, err
}

// Sense implements [task.Payload].
func (p *Payload) Sense(t *task.Tick) {
	g := p.gripper
	g.Sense(t.Now, t.Dt, t.Readings.Gripper)
	if g.Fresh {
		p.trace.add(t.Now, g.Reading.Current)
	}
	if g.Grip != p.reported {
		p.reportGrip(t)
		p.seat = p.measureSeat(t)
	}
	if p.descent != nil {
		p.descent.Sense(t)
	}
	p.carrier.sense(t)
	if !t.Readings.Autopilot.Status.Value.Armed {
		p.meeting = nil
	}
	if p.meeting != nil {
		p.meeting.sense(t)
	}
}

// reportGrip tells the operator what the jaws have met. A grip that the current did not confirm is a warning.
func (p *Payload) reportGrip(t *task.Tick) {
	g := p.gripper
	p.reported = g.Grip
	if g.Grip == Free {
		return
	}
	severity := device.Warning
	if g.Grip == Holding && g.Reading.Current > p.vehicle.Gripper.ThresholdA {
		severity = device.Info
	}
	t.Say(severity, fmt.Sprintf("jaws %s at %.1f°, %.2f A", g.Grip, geom.Degrees(g.Reading.Angle), g.Reading.Current))
}

// seeking reports whether a descent is looking for a parcel, or is at one.
func (p *Payload) seeking() bool { return p.descent != nil && p.descentTo == mission.Grasp }

// measureSeat returns where a parcel that has just been gripped sits. The pads centre it sideways.
func (p *Payload) measureSeat(t *task.Tick) geom.Vec3 {
	if !p.seeking() || p.gripper.Grip != Holding || !p.descent.Fresh(t) {
		return geom.Vec3{}
	}
	alignment, _ := p.descent.Alignment(t)
	return geom.V(alignment.Offset.X, 0, alignment.Offset.Z).Limit(keepWithin)
}

// Start implements [task.Payload].
func (p *Payload) Start(t *task.Tick, phase mission.Phase) task.Task {
	p.unloading = false
	if phase.Step != p.step {
		p.step, p.descent = phase.Step, nil
	}
	if phase.Carrier {
		return p.meet(phase)
	}
	if p.meeting != nil && !p.meeting.near {
		p.meeting = nil
	}
	if !slices.Contains([]mission.Kind{mission.ApproachParcel, mission.Grasp, mission.Carry, mission.Release}, phase.Kind) {
		p.descent = nil
		if p.paper != nil && phase.Kind == mission.Goto {
			return p.paper.start(t, phase)
		}
		return nil
	}
	p.gripper.Retry()
	if p.paper != nil && t.Flying {
		// The paper's controller has no way out of contact, so a hold borrows the descent's.
		p.descent = nil
		if phase.Kind.Contact() {
			p.descend(phase, phase.Kind, nil).Lower()
		}
		return p.paper.start(t, phase)
	}
	switch phase.Kind {
	case mission.ApproachParcel:
		p.descent = nil
		return &arrival{p.descend(phase, mission.Grasp, p.sight), p.gripper, "parcel"}
	case mission.Grasp:
		return p.newGrasp(p.descend(phase, mission.Grasp, p.sight), p.vehicle.Control.Retries)
	case mission.Carry:
		return &arrival{p.descend(phase, mission.Release, nil), p.gripper, "drop point"}
	default:
		return &release{gripper: p.gripper, descent: p.descend(phase, mission.Release, nil)}
	}
}

// meet returns the task for a phase of a hand-over.
func (p *Payload) meet(phase mission.Phase) task.Task {
	p.gripper.Retry()
	if p.meeting == nil || !p.meeting.near {
		p.meeting, p.descent, p.carrier.taken = &meeting{payload: p}, nil, p.gripper.Held()
	}
	const buffeting = 0.005 // m²/s³: it tilts to every gust, and swings the parcel
	p.descend(phase, mission.Grasp, p.sight).ExpectBuffeting(buffeting)
	return &handover{meeting: p.meeting, phase: phase}
}

// Shared reports whether the jaws grip a parcel that the carrier may still hold.
func (p *Payload) Shared() bool {
	return p.meeting != nil && p.meeting.exchange != nil && !p.meeting.exchange.over()
}

// LiftOff returns the setpoint that parts from the carrier without a position,
// or false unless the parcel has been shared within the last half second.
func (p *Payload) LiftOff(now time.Duration) (device.Setpoint, bool) {
	return p.liftOff.Value, p.liftOff.Fresh(now, 500*time.Millisecond)
}

// descend returns the descent under way for this work, or starts one.
func (p *Payload) descend(phase mission.Phase, work mission.Kind, sight *approach.Sight) *approach.Descent {
	if p.descent == nil || p.descentTo != work {
		tool := p.vehicle.Gripper.PositionM.Vec()
		if work == mission.Release {
			tool = tool.Add(p.seat)
		}
		p.descent = approach.NewDescent(phase.Site, sight, tool, p.vehicle.Control, p.planner)
		p.descentTo = work
		if !phase.Carrier {
			p.descent.Spacing = phase.Spacing
		}
	}
	return p.descent
}

// Secure implements [task.Payload].
func (p *Payload) Secure(t *task.Tick) bool {
	if p.meeting != nil {
		return p.meeting.leave(t)
	}
	if p.descent == nil || !p.descent.Low() {
		return true
	}
	if p.gripper.Held() {
		return p.descent.Rise(t)
	}
	return withdraw(t, p.descent, p.gripper, &p.opening)
}

// Abandon implements [task.Payload].
func (p *Payload) Abandon() { p.descent, p.unloading = nil, false }

// Unload opens the jaws on the ground, letting go of whatever they hold.
func (p *Payload) Unload() {
	p.gripper.Retry()
	p.unloading = true
}

// Shift implements [task.Payload].
func (p *Payload) Shift(jump geom.Vec3) {
	p.descent.Shift(jump)
	p.carrier.shift(jump)
	if p.Shared() {
		p.meeting.exchange.height += jump.Z
	}
}

// Command implements [task.Payload].
func (p *Payload) Command(t *task.Tick) {
	g := p.gripper
	t.Commands.Carrier.Wanted = p.expecting
	switch m := p.meeting; {
	case m != nil && m.near:
		if m.steeredAt != t.Now {
			m.leave(t) // nothing else may fly this close to the carrier
		}
	case t.Flying:
		p.keepApart(t)
	}
	if p.Shared() {
		p.liftOff = device.Measured(p.meeting.exchange.liftOff(t), t.Now)
	}
	p.unloading = p.unloading && g.Fresh && !g.Open() && g.Grip != Jammed
	if p.unloading {
		g.LetGo(-1)
	}
	t.Commands.JawDrive = g.Command()
}
