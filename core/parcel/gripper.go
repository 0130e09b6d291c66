package parcel

import (
	"math"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/parcel/mpc"
	"falconer/core/profile"
	"falconer/core/task"
	"falconer/core/view"
)

// Grip is what the jaws have met.
type Grip string

// The grips.
const (
	Free    Grip = ""        // nothing yet
	Holding Grip = "holding" // stalled at the parcel's width
	Empty   Grip = "empty"   // closed past the parcel's width
	Jammed  Grip = "jammed"  // stalled anywhere else
)

// Jaw angles in radians.
const (
	openWithin = 0.03
	// A parcel that is askew meets the pads early, and soft pads give a little.
	contactEarly, contactLate = 0.10, 0.07
	// This far from contact the pads are surely off the parcel's sides.
	padsClear = 2 * contactEarly
)

// What the operator is told of a gripper that cannot be used.
const (
	boardSilent = "the gripper board is silent"
	jawsJammed  = "the jaws are jammed"
)

// deadBand is the least input worth the motor's current.
const deadBand = 0.15

// Gripper drives the jaws and tells contact from the angle and the current together.
type Gripper struct {
	settings profile.Gripper
	model    mpc.Params
	contact  float64 // the angle at which the pads meet the parcel

	Reading device.Gripper
	Fresh   bool
	Grip    Grip

	known      bool            // the board has reported
	seating    bool            // closing, and at the parcel's width
	lettingGo  bool            // opening, although they held a parcel
	undriven   task.Streak     // while letting go
	jammedShut bool            // the jam came before the pads had left the parcel
	wanted     float64         // this tick's drive
	drive      float64         // last tick's
	steady     bool            // the drive is on, and much as it was the tick before
	overloaded task.Standstill // with the current over its threshold
	still      task.Standstill // whatever the current
	jamDrive   float64         // the drive that met the jam, which only the other way may follow
	jaws       mpc.Jaws
	modelledAt time.Duration
}

// NewGripper returns a gripper with the MPC's model of its motor.
func NewGripper(settings profile.Gripper, model mpc.Params) *Gripper {
	return &Gripper{settings: settings, model: model, contact: model.JawClose}
}

// Sense takes the board's latest report.
func (g *Gripper) Sense(now time.Duration, dt float64, sample device.Sample[device.Gripper]) {
	const givenUpS = 0.3 // long enough for the jaws to have come to rest
	givenUp := g.undriven.Update(g.lettingGo && g.drive >= 0, dt) > givenUpS
	g.wanted = 0
	g.Fresh = sample.Fresh(now, task.StaleAfter)
	if !g.Fresh {
		return
	}
	g.Reading = sample.Value
	angle := g.Reading.Angle
	atParcel := angle > g.contact-contactEarly && angle < g.contact+contactLate
	g.seating = atParcel && g.drive > 0
	if !g.known && atParcel {
		g.Grip = Holding // after a restart, jaws found at the parcel's width may well bear it
	}
	g.known = true
	if givenUp && atParcel {
		g.lettingGo = false // or the next thing to open empty jaws would drop the parcel
	}

	// The start-up surge is over the threshold too, but it is brief and the jaws move.
	const stillWithin = 0.04
	overloaded := g.overloaded.Watch(g.steady && g.Reading.Current > g.settings.ThresholdA, angle, stillWithin, dt)
	// Jaws that stand still this long under power are stalled, whatever the current says.
	const patienceS = 1.5
	still := g.still.Watch(g.steady, angle, stillWithin, dt)
	stalled := overloaded > g.settings.SurgeS || still > patienceS
	switch {
	case g.Grip == Holding && !g.lettingGo:
		// The worm gear cannot have moved, whatever the potentiometer says.
	case stalled && g.seating:
		g.Grip, g.lettingGo = Holding, false
	case angle >= g.contact+contactLate:
		g.Grip = Empty
	case stalled:
		g.jammedShut = g.loaded() && atParcel
		g.Grip, g.jamDrive = Jammed, g.drive
	case g.Grip == Empty && g.drive < 0, g.Grip == Holding && angle <= g.contact-contactEarly:
		g.Grip = Free
	}
	if (now - g.modelledAt).Seconds() > g.model.Step-dt/2 {
		g.modelledAt = now
		g.jaws = g.model.Advance(mpc.State{Jaws: g.jaws}, mpc.Input{Jaw: g.drive}, geom.Vec3{}).Jaws
	}
	g.jaws.Angle = angle
}

// Jaws returns the measured angle with the modelled rates, which the
// potentiometer is too coarse to give.
func (g *Gripper) Jaws() mpc.Jaws { return g.jaws }

// Open reports whether the jaws are fully open.
func (g *Gripper) Open() bool { return g.Fresh && g.Reading.Angle < openWithin }

// Gap returns the distance between the pads.
func (g *Gripper) Gap() float64 { return g.settings.Linkage().Gap(g.Reading.Angle) }

// Seating reports whether the pads may be on the parcel before the current has
// said so. They then close on, whatever is asked, since opening might drop it.
func (g *Gripper) Seating() bool { return g.Fresh && g.seating && g.Grip == Free }

// offParcel reports whether the measured angle is too wide for the pads to bear a parcel.
func (g *Gripper) offParcel() bool { return g.Fresh && g.Reading.Angle < g.contact-padsClear }

// pinching reports whether to wait for the pads to leave the parcel's sides. The
// streak times that, since jaws that will not open must not hold the vehicle there.
func (g *Gripper) pinching(waited *task.Streak, dt float64) bool {
	const patienceS = 1.5
	atParcel := !g.Held() && math.Abs(g.Reading.Angle-g.contact) < padsClear
	return waited.Update(atParcel, dt) < patienceS && atParcel
}

// Drive asks for a motor input this tick. It never moves jaws that hold a parcel.
func (g *Gripper) Drive(input float64) {
	if !g.Held() {
		g.wanted = input
	}
}

// Held reports whether the jaws hold a parcel and are not letting go of it.
func (g *Gripper) Held() bool { return g.loaded() && (!g.lettingGo || g.Grip == Jammed) }

// loaded reports whether the pads may still bear a parcel.
func (g *Gripper) loaded() bool { return g.Grip == Holding || g.Grip == Jammed && g.jammedShut }

// DriveUpTo is [Gripper.Drive], but stops at an angle and backs off to it.
func (g *Gripper) DriveUpTo(input, angle float64) {
	// Each start costs a surge of current, so stopped jaws ignore a small change.
	const gain, startAbove, startBelow = 8, -0.05, 0.12 // per radian; radians
	if room := angle - g.Reading.Angle; g.drive != 0 || room < startAbove || room > startBelow {
		g.Drive(min(input, gain*room))
	}
}

// LetGo opens the jaws this tick, whatever they hold.
func (g *Gripper) LetGo(input float64) {
	g.wanted, g.lettingGo = min(input, 0), g.lettingGo || input < -deadBand
}

// keep calls off a letting go.
func (g *Gripper) keep() { g.Grip, g.lettingGo, g.wanted = Holding, false, 0 }

// Retry lets a jammed motor be tried again.
func (g *Gripper) Retry() {
	switch {
	case g.Grip != Jammed:
	case g.jammedShut:
		g.keep()
	default:
		g.Grip = Free
	}
}

// Command returns the motor input. The worm gear locks, so an unpowered motor holds.
func (g *Gripper) Command() float64 {
	input := geom.Clamp(g.wanted, -1, 1)
	if g.Seating() {
		input = 1 // only full drive is sure to stall the motor above its threshold
	}
	blocked := !g.Fresh || g.Grip == Jammed && input*g.jamDrive > 0 || g.Grip == Empty && input > 0 || g.Open() && input < 0
	if blocked || math.Abs(input) < deadBand {
		input = 0
	}
	const surgeStep = 0.3 // a larger change of input starts a new surge
	g.steady, g.drive = input*g.drive > 0 && math.Abs(input-g.drive) < surgeStep, input
	return input
}

// State is what an operator is shown.
func (g *Gripper) State() view.JawState {
	switch {
	case g.Grip == Jammed:
		return view.JawsJammed
	case g.drive < 0:
		return view.JawsOpening
	case g.Grip == Holding:
		return view.JawsHolding
	case g.Grip == Empty:
		return view.JawsEmpty
	case g.drive > 0:
		return view.JawsClosing
	case g.Open():
		return view.JawsOpen
	}
	return view.JawsStopped
}
