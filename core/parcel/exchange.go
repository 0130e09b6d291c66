package parcel

import (
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/task"
)

// exchange is the time in which the jaws grip the parcel and the carrier may
// hold it too. It ends with exactly one of them holding it. Once the carrier
// has been asked to let go, the jaws open only if it is known to hold: it has
// refused, or it has latched again and then withstood a pull.
type exchange struct {
	vehicle *profile.Profile
	gripper *Gripper
	carrier *carrier

	stage exchangeStage
	spent float64 // seconds in this stage
	latch device.Latch
	// failure says why the carrier keeps the parcel.
	failure string

	// As they were at the grip.
	height float64   // the vehicle's, downward
	offset geom.Vec3 // the vehicle from the carrier
	wind   geom.Vec3 // the acceleration that balances it

	lift      float64   // metres above that height that the vehicle is asked to be
	velocity  geom.Vec3 // level, that it is asked to fly
	relatched bool      // before the present pull began
	inDoubt   bool      // an earlier release may have been obeyed, so a refusal proves nothing
	stranded  bool      // the operator has been told that nothing shows who holds the parcel
	pullFrom  float64   // how far above the carrier it was as a pull began or ended
	apart     task.Streak
	blind     task.Streak // with no word from the carrier
}

type exchangeStage uint8

const (
	gripped  exchangeStage = iota // the carrier has not been asked
	asking                        // it has been asked to let go
	pulling                       // to find out whether it has
	easing                        // after a pull that it withstood, while it latches again
	opening                       // the jaws are letting go
	taken                         // the jaws alone hold the parcel
	returned                      // the carrier alone does
)

// Metres and seconds.
const (
	pullMps = 0.25
	// heldBack is how far short of its lift the vehicle may fall before a pull is given up.
	heldBack = 0.35
	// The vehicles have parted when they have moved this much from each other.
	partedAbove, partedBeside = 0.15, 0.2
	// With no word from the carrier, which yields to a pull, the vehicle must rise this far.
	partedBlind = 0.55
	// Both autopilots integrate a pull. Dipping this far afterwards unwinds that.
	dip = 0.08
	// blindLift is room for a silent carrier that has let go to jump, and a strain that one which has not can bear.
	blindLift = 0.12
	// answerS is how long the carrier's answer is waited for, and settleS how long a strain takes to die away.
	answerS, settleS = 1.5, 2.0
	// blindS is how long a silent carrier is waited for, since a blind pull may tear the parcel.
	blindS = 12.0
)

func newExchange(t *task.Tick, vehicle *profile.Profile, gripper *Gripper, c *carrier, wind geom.Vec3) *exchange {
	here := t.Vehicle().Position
	return &exchange{
		vehicle: vehicle, gripper: gripper, carrier: c,
		height: here.Z, offset: here.Sub(c.position), wind: wind, velocity: c.velocity,
	}
}

func (e *exchange) over() bool { return e.stage == taken || e.stage == returned }

// mayBeUnlatched reports whether the carrier has been asked to let go, and is not yet known to hold.
func (e *exchange) mayBeUnlatched() bool { return e.latch != device.LatchNone && e.stage != opening }

func (e *exchange) enter(stage exchangeStage) { e.stage, e.spent = stage, 0 }

func (e *exchange) giveBack(why string) {
	e.failure = why
	e.enter(opening)
}

// step returns what it is doing. Unless the parcel is wanted, the carrier is not asked for it.
func (e *exchange) step(t *task.Tick, wanted bool) (detail string) {
	e.spent += t.Dt
	if e.stage != opening && e.parted(t) {
		e.carrier.taken = true
		t.Say(device.Info, "the carrier has let go")
		e.enter(taken)
		return "separating"
	}
	e.decide(t, wanted)
	t.Commands.Carrier.Latch = e.latch
	e.ride(t)
	switch {
	case e.stage >= opening:
		return "leaving the parcel with the carrier"
	case e.latch == device.LatchGrab:
		return "the carrier has not let go; asking it to keep the parcel"
	case e.stage == pulling:
		return "testing that the carrier has let go"
	}
	return "asking the carrier to let go"
}

func (e *exchange) decide(t *task.Tick, wanted bool) {
	answer := device.Unanswered
	if heard := t.Readings.Carrier; heard.Asked == e.latch {
		answer = heard.Answer
	}
	switch {
	case !e.mayBeUnlatched():
	case e.latch == device.LatchRelease && answer == device.Refused && !e.inDoubt:
		e.giveBack("the carrier refused to let go")
	case !t.Flying:
		e.askAgain(t) // whoever has taken over will fly off, and must not be latched on
	}
	waiting := e.blind.Update(!e.carrier.live, t.Dt) < blindS && !e.carrier.live
	// An accepted release is nearly always a real one, so it is tested even blind.
	mayPull := !waiting || e.latch == device.LatchRelease && answer == device.Accepted
	switch e.stage {
	case gripped:
		e.ask(t, wanted)
	case asking:
		if mayPull && (answer == device.Accepted || e.spent > answerS) {
			e.beginPull(t, false)
		} else if !e.carrier.live {
			e.slacken(blindLift, t.Dt)
		}
	case pulling:
		e.pull(t, mayPull)
	case easing:
		e.ease(t, mayPull, answer)
	case opening:
		e.open(t)
	}
}

// ask wants very recent word from the carrier, since a request that is lost
// leaves it unknown who holds the parcel.
func (e *exchange) ask(t *task.Tick, wanted bool) {
	const recentS = 0.15
	switch trouble := e.carrier.trouble(); {
	case !wanted || !t.Flying:
		e.giveBack("the hand-over was called off")
	case trouble != "":
		e.giveBack(trouble)
	case e.spent > answerS:
		e.giveBack("the carrier's telemetry is too slow")
	case e.carrier.ageS < recentS && e.gripper.Fresh:
		e.latch = device.LatchRelease
		t.Say(device.Info, "the grip is confirmed; asking the carrier to let go")
		e.enter(asking)
	}
}

// askAgain starts afresh from where the vehicle is.
func (e *exchange) askAgain(t *task.Tick) {
	e.latch, e.height, e.lift = device.LatchRelease, t.Vehicle().Position.Z, 0
	e.enter(asking)
}

func (e *exchange) beginPull(t *task.Tick, relatched bool) {
	e.relatched, e.pullFrom = relatched, e.carrier.below(t)
	e.enter(pulling)
}

// pull lifts gently. Only parting proves a release, since no carrier senses
// its own gripper. A carrier that rises with the vehicle still holds.
func (e *exchange) pull(t *task.Tick, mayPull bool) {
	const farEnough, together = 0.2, 0.06
	e.lift += pullMps * t.Dt
	risen, gained := e.risen(t), e.carrier.below(t)-e.pullFrom
	strained := e.lift-risen > heldBack
	holds := e.carrier.live && gained < together && (strained || risen > farEnough)
	switch {
	case holds && e.relatched:
		e.giveBack("the carrier did not let go")
	case holds, strained, !mayPull, e.carrier.live && risen > 2*farEnough:
		if e.latch != device.LatchGrab {
			t.Say(device.Alarm, "the carrier may still hold the parcel; the jaws stay shut until it has latched again")
		}
		e.latch, e.inDoubt = device.LatchGrab, true
		e.pullFrom = e.carrier.below(t)
		e.enter(easing)
	}
}

// ease takes the strain off, and gives the carrier time to latch.
func (e *exchange) ease(t *task.Tick, mayPull bool, answer device.Answer) {
	// A carrier that jumps as it lets go can pass for one that holds. Only a
	// free one comes closer, and the vehicle must not sink onto it.
	const closer = 0.06
	var goal float64
	switch {
	case !e.carrier.live:
		goal = blindLift
	case e.carrier.below(t) < e.pullFrom-closer && e.moved(t).Z > 0:
		goal = min(e.risen(t), blindLift)
	case e.spent < settleS && e.moved(t).Z > -partedAbove/2:
		goal = -dip
	}
	e.slacken(goal, t.Dt)
	if mayPull && e.spent > 2*settleS {
		e.beginPull(t, answer == device.Accepted)
	}
}

// slacken moves the lift toward a goal, and reports whether it is there.
func (e *exchange) slacken(goal, dt float64) bool {
	step := 2 * pullMps * dt
	e.lift = geom.Clamp(goal, e.lift-step, e.lift+step)
	return e.lift == goal
}

// open first takes the strain off, so that neither vehicle springs away.
func (e *exchange) open(t *task.Tick) {
	if !e.slacken(0, t.Dt) || e.relatched && e.spent < settleS {
		return
	}
	e.gripper.Retry()
	e.gripper.LetGo(-1)
	switch g := e.gripper; {
	case g.offParcel():
		e.enter(returned)
	case g.Fresh && e.spent > 2*settleS && g.Reading.Angle > g.contact:
		t.Say(device.Alarm, "the jaws will not open; asking the carrier to let go instead")
		g.keep()
		e.askAgain(t)
	case e.spent > 2*settleS && !e.stranded:
		e.stranded = true
		t.Say(device.Alarm, "the jaws have not opened and may hold the parcel, so the vehicle rides with the carrier; "+
			"bring the carrier to a hover, and have a pilot take over")
	}
}

func (e *exchange) risen(t *task.Tick) float64 { return e.height - t.Vehicle().Position.Z }

// moved returns how far the vehicle has moved from the carrier since the grip.
func (e *exchange) moved(t *task.Tick) geom.Vec3 {
	return t.Vehicle().Position.Sub(e.carrier.position).Sub(e.offset)
}

func (e *exchange) parted(t *task.Tick) bool {
	const steadyS = 0.1
	moved := e.moved(t)
	apart := e.risen(t) > partedBlind
	if e.carrier.live {
		apart = -moved.Z > partedAbove || moved.Level().Norm() > partedBeside
	}
	return e.apart.Update(apart, t.Dt) > steadyS
}

// ride keeps pace with the carrier and lets it set the place. The precise law
// would take its pull for wind, and fight it.
func (e *exchange) ride(t *task.Tick) {
	const heightGain, yieldS = 0.9, 1.0 // 1/s, s
	pace := e.carrier.velocity
	if !e.carrier.live {
		pace = pace.Toward(t.Vehicle().Course.Level(), 0.5) // it may have turned, and be leading the vehicle
	}
	// Followed at once, the carrier's swaying on the parcel would be fed back to it.
	e.velocity = e.velocity.Toward(pace, geom.LagFraction(t.Dt, yieldS))
	climb := heightGain * (e.lift - e.risen(t))
	if e.stage == pulling {
		climb += pullMps
	}
	t.Pilot.Steer(e.pace(t, geom.Clamp(climb, -2*pullMps, 2*pullMps)))
}

// liftOff returns the setpoint that parts from the carrier without a position.
// Braking there would drop the vehicle, with its new weight, onto a carrier that jumps.
func (e *exchange) liftOff(t *task.Tick) device.Setpoint {
	if !e.mayBeUnlatched() {
		return e.pace(t, 0) // the jaws are letting go
	}
	return e.pace(t, 2*pullMps)
}

// pace returns the setpoint that flies with the carrier at a rate of climb.
func (e *exchange) pace(t *task.Tick, climb float64) device.Setpoint {
	setpoint := device.Setpoint{Steering: device.SteerVelocity, Velocity: e.velocity.Sub(geom.Down(climb)), Acceleration: e.wind}
	// PX4 would sink under the new weight, onto a carrier that jumps. ArduCopter trims it out in time.
	// While both hold it, this also keeps the mast in tension, where it cannot buckle.
	if e.latch != device.LatchNone && t.Readings.Autopilot.Status.Value.Firmware == device.PX4 {
		setpoint.Acceleration.Z -= geom.Gravity * e.vehicle.Parcel.MassKg / e.vehicle.Vehicle.MassKg
	}
	return setpoint
}
