package parcel

import (
	"fmt"
	"math"

	"falconer/core/approach"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/parcel/mpc"
	"falconer/core/profile"
	"falconer/core/task"
)

// arrival flies to the stand-off over the parcel or the drop point.
type arrival struct {
	descent *approach.Descent
	gripper *Gripper
	name    string
}

func (a *arrival) Step(t *task.Tick) task.Progress {
	a.gripper.Drive(-1)
	return a.descent.Arrive(t, a.name)
}

// grasp lowers the jaws round the parcel and lifts it. The MPC plans the way
// down and times the jaws; measurement decides how far they may close.
type grasp struct {
	vehicle *profile.Profile
	gripper *Gripper
	descent *approach.Descent
	retries int

	stage    graspStage
	attempts int
	spent    float64     // seconds in this attempt
	waiting  task.Streak // with the pads beside the parcel
	aligned  task.Streak
	sideways float64 // the recent peak of how far the parcel stands out toward a pad
	closing  bool
	opening  task.Streak
	miss     string // why the last attempt failed
}

type graspStage uint8

const (
	liningUp graspStage = iota
	lowering
	backingOff
)

// Metres.
const (
	// clearance is the room kept between a pad and the parcel until the
	// alignment is confirmed.
	clearance = 0.022
	// An alignment is confirmed inside the first distance and stays so inside the second.
	confirmWithin, keepWithin = 0.02, 0.033
	// On a vehicle that will not hold so still, the first grows by this much a second.
	confirmGrowth = 0.002
)

func (p *Payload) newGrasp(descent *approach.Descent, retries int) *grasp {
	return &grasp{vehicle: p.vehicle, gripper: p.gripper, descent: descent, retries: retries}
}

func (g *grasp) Step(t *task.Tick) task.Progress {
	switch {
	case g.gripper.Held():
		if g.descent.Rise(t) {
			return task.Done()
		}
		return task.Doing("lifting the parcel")
	case !g.gripper.Fresh:
		return task.Failed(boardSilent)
	case g.gripper.Seating():
		stay(t, g.descent)
		return task.Doing("closing the jaws")
	}
	switch g.stage {
	case liningUp:
		g.gripper.Drive(-1)
		if g.gripper.Grip == Jammed {
			return task.Failed(jawsJammed)
		}
		if progress := g.descent.Arrive(t, "parcel"); !progress.Done || !g.gripper.Open() {
			return task.Progress{Failed: progress.Failed, Detail: progress.Detail}
		}
		g.attempts++
		g.descent.Attempt = g.attempts
		g.stage, g.spent, g.sideways, g.closing = lowering, 0, 0, false
		return task.Doing("lowering")
	case lowering:
		return g.lower(t)
	default:
		if !withdraw(t, g.descent, g.gripper, &g.opening) {
			return task.Doing("backing off")
		}
		if g.attempts > g.retries {
			return task.Failed("missed the parcel %d times; last: %s", g.attempts, g.miss)
		}
		g.gripper.Retry()
		g.stage = liningUp
		return task.Doing("lining up again")
	}
}

// fit is how the parcel lies between the open jaws, in metres.
type fit struct {
	approach.Alignment
	sideways float64 // how far its side may stand out toward a pad, a moment from now
	room     float64 // what that leaves between the two
	lid      float64 // the height over its centre at which the pads pass its lid
}

// beside reports whether the pads are low enough to strike the parcel.
func (f fit) beside() bool { return f.Offset.Z < f.lid }

func (g *grasp) measure(t *task.Tick) fit {
	const aheadS = 0.15
	box, jaws := &g.vehicle.Parcel, &g.vehicle.Gripper
	alignment, _ := g.descent.Alignment(t)
	right := alignment.Offset.Y
	sideways := max(math.Abs(right), math.Abs(right+aheadS*alignment.Velocity.Y)) + math.Abs(alignment.Yaw)*box.LengthM/4
	return fit{
		Alignment: alignment, sideways: sideways,
		room: (jaws.Linkage().Gap(0)-box.WidthM)/2 - sideways,
		lid:  (box.HeightM + jaws.PadHeightM) / 2,
	}
}

func (g *grasp) lower(t *task.Tick) task.Progress {
	const patienceS, waitAboveLidM = 25, 0.1
	g.spent += t.Dt
	fit := g.measure(t)
	request := approach.Request{Phase: mpc.Grasp, Jaws: g.gripper.Jaws()}
	switch along := math.Abs(fit.Offset.X); {
	case g.gripper.Grip == Empty:
		return g.missed(t, "the jaws closed on nothing")
	case g.gripper.Grip == Jammed:
		return g.missed(t, "the jaws jammed")
	case t.Flying && g.spent > patienceS:
		return g.missed(t, "never steady enough to close")
	case t.Flying && fit.beside() && (fit.room < 0 || along > g.vehicle.Parcel.LengthM/2):
		return g.missed(t, "blown off the parcel")
	case !fit.beside() && (fit.room < clearance/2 || along > 2*keepWithin):
		request.Phase, request.Above = mpc.Travel, fit.lid+waitAboveLidM
	}
	if err := g.descent.Follow(t, request); err != nil {
		return g.missed(t, err.Error())
	}
	if g.mayClose(t, fit) {
		g.gripper.Drive(1)
		return task.Doing("closing the jaws")
	}
	g.narrow(t, fit)
	if fit.beside() {
		return task.Doing("waiting for alignment")
	}
	return task.Doing("lowering")
}

// mayClose reports whether the MPC has planned contact and the camera has confirmed the alignment.
func (g *grasp) mayClose(t *task.Tick, fit fit) bool {
	const aheadS, steadyS, askewDeg = 0.12, 0.1, 4
	soon := fit.Offset.AddScaled(fit.Velocity, aheadS).Norm()
	within := min(confirmWithin+confirmGrowth*g.waiting.Update(fit.beside(), t.Dt), 0.9*keepWithin)
	aligned := g.descent.Fresh(t) && max(fit.Offset.Norm(), soon) < within && math.Abs(fit.Yaw) < geom.Radians(askewDeg)
	confirmed := g.aligned.Update(aligned, t.Dt) > steadyS
	g.closing = confirmed && g.descent.Plan().ContactStep > 0 || g.closing && soon < keepWithin
	return g.closing
}

// narrow lets the MPC drive the jaws, but keeps the clearance from the parcel.
func (g *grasp) narrow(t *task.Tick, fit fit) {
	// The room is given up slowly, so that the motor does not chase each wobble.
	const narrowingMps = 0.02
	g.sideways = max(fit.sideways, min(g.sideways, 2*clearance)-narrowingMps*t.Dt)
	gap := g.vehicle.Parcel.WidthM + 2*(g.sideways+clearance)
	allowed, _ := g.vehicle.Gripper.Linkage().AngleFor(gap) // too wide gives 0: fully open
	g.gripper.DriveUpTo(g.descent.Plan().Input.Jaw, allowed)
}

func (g *grasp) missed(t *task.Tick, why string) task.Progress {
	t.Say(device.Warning, fmt.Sprintf("grab %d missed: %s", g.attempts, why))
	g.stage, g.miss, g.opening = backingOff, why, task.Streak{}
	return task.Doing("backing off")
}

// withdraw opens the jaws and, once they are off the parcel's sides, backs off.
func withdraw(t *task.Tick, descent *approach.Descent, gripper *Gripper, opening *task.Streak) (free bool) {
	gripper.Drive(-1)
	if gripper.pinching(opening, t.Dt) {
		stay(t, descent)
		return false
	}
	return descent.BackOff(t) && (gripper.Open() || gripper.Grip == Jammed || !gripper.Fresh)
}

// stay keeps the jaws at the parcel. With the markers lost the pilot holds its place instead.
func stay(t *task.Tick, descent *approach.Descent) {
	_ = descent.Follow(t, approach.Request{Phase: mpc.Travel})
}
