package parcel

import (
	"falconer/core/approach"
	"falconer/core/parcel/mpc"
	"falconer/core/task"
)

// release lowers the parcel to the drop point, which has no markers, and lets
// go when the MPC and the navigation estimate agree that it is there.
type release struct {
	gripper *Gripper
	descent *approach.Descent

	overhead bool
	spent    float64 // seconds
	opening  task.Streak
}

func (r *release) Step(t *task.Tick) task.Progress {
	// Metres and seconds. A poor navigation estimate wanders, so the tolerance grows with waiting.
	const tolerance, growthPerS, patienceS = 0.01, 0.002, 40
	switch {
	case !r.gripper.Fresh:
		return task.Failed(boardSilent)
	case r.gripper.Grip == Jammed:
		return task.Failed(jawsJammed)
	case !r.gripper.Held():
		if withdraw(t, r.descent, r.gripper, &r.opening) {
			return task.Done()
		}
		return task.Doing("leaving the parcel")
	case !t.Flying:
		r.gripper.LetGo(-1)
		return task.Doing("opening the jaws")
	case !r.overhead:
		progress := r.descent.Arrive(t, "drop point")
		r.overhead = progress.Done
		return task.Doing(progress.Detail)
	}
	if err := r.descent.Follow(t, approach.Request{Phase: mpc.Release, Jaws: r.gripper.Jaws()}); err != nil {
		return task.Failed("%v", err)
	}
	r.spent += t.Dt
	alignment, _ := r.descent.Alignment(t)
	const openingS = 0.1 // until the pads let go
	miss := alignment.Offset.AddScaled(alignment.Velocity, openingS).Norm()
	if miss < tolerance+growthPerS*r.spent && r.descent.Plan().ContactStep == 1 {
		r.gripper.LetGo(-1)
		return task.Doing("opening the jaws")
	}
	if r.spent > patienceS {
		return task.Failed("never steady enough over the drop point")
	}
	return task.Doing("lowering the parcel")
}
