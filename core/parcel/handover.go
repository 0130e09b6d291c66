package parcel

import (
	"cmp"

	"falconer/core/approach"
	"falconer/core/mission"
	"falconer/core/task"
)

// handover is the task of both phases: the rendezvous, and taking the parcel.
type handover struct {
	*meeting
	phase         mission.Phase
	grasp         task.Task // nil until the vehicle is lined up
	calm, waiting task.Streak
}

// tooLow is how far below its gripping height, in metres, the vehicle breaks off.
const tooLow = 0.08

func (h *handover) Step(t *task.Tick) task.Progress {
	p := h.payload
	h.steeredAt = t.Now
	if h.sharing(t) {
		return task.Doing(h.exchange.step(t, true))
	}
	if h.exchange != nil || h.leaving || p.gripper.Held() {
		return h.conclude(t)
	}
	trouble := p.carrier.trouble()
	if _, seen := p.descent.Target(); h.grasp != nil && !seen {
		trouble = cmp.Or(trouble, approach.ErrLost.Error())
	}
	if h.grasp != nil && p.carrier.below(t) < p.gripHeight()-tooLow {
		trouble = cmp.Or(trouble, "too close to the carrier")
	}
	if trouble != "" {
		h.leave(t)
		return task.Failed("%s", trouble)
	}
	if h.grasp != nil {
		progress := h.grasp.Step(t)
		// A prediction of so lively a target soon goes wrong, and down is where the carrier is.
		if !p.descent.Fresh(t) && !p.gripper.Seating() {
			h.rise(t, leaveMps/2)
		}
		return progress
	}
	progress := h.rendezvous(t)
	if h.phase.Kind != mission.Grasp || progress.Failed {
		return progress
	}
	return h.awaitCalm(t, progress)
}

// awaitCalm begins the grasp once the vehicle has shown that it can stay over the parcel.
func (h *handover) awaitCalm(t *task.Tick, rendezvous task.Progress) task.Progress {
	const calmWithin, calmS, patienceS = 0.07, 1.5, 40
	alignment, seen := h.payload.descent.Alignment(t)
	calm := h.calm.Update(h.near && seen && alignment.Offset.Level().Norm() < calmWithin, t.Dt) > calmS
	switch waited := h.waiting.Update(h.near || h.waiting.Seconds() > 0, t.Dt); {
	case calm && rendezvous.Done:
		h.grasp = h.beginGrasp(t)
		return task.Doing("lowering")
	case waited > patienceS:
		return task.Failed("never steady enough over the carrier")
	case rendezvous.Done:
		return task.Doing("waiting for a calm moment")
	}
	return rendezvous
}

// gripHeight returns how far the vehicle's centre is above the carrier's with the jaws at the parcel.
func (p *Payload) gripHeight() float64 {
	return p.vehicle.Carrier.ParcelHeightM + p.vehicle.Gripper.PositionM[2]
}

func (h *handover) beginGrasp(t *task.Tick) task.Task {
	p := h.payload
	if p.paper == nil {
		return p.newGrasp(p.descent, p.vehicle.Carrier.Retries)
	}
	// The paper has no rendezvous, so its controller starts from ours, knowing the carrier's velocity.
	phase := h.phase
	phase.Site = p.descent.Site
	controller := p.paper.start(t, phase)
	p.paper.velocity = p.carrier.velocity
	return controller
}

// conclude gets clear, and says who has the parcel.
func (h *handover) conclude(t *task.Tick) task.Progress {
	var failure string
	if h.exchange != nil && h.exchange.stage == returned {
		failure = h.exchange.failure
	}
	switch free := h.leave(t); {
	case failure != "":
		return task.Failed("%s", failure)
	case free && h.payload.gripper.Held():
		return task.Done()
	}
	return task.Doing("separating")
}
