package torch

import (
	"falconer/core/geom"
	"falconer/core/task"
)

// arrival flies to the target and brings the arm out.
type arrival struct{ *Payload }

func (a arrival) Step(t *task.Tick) task.Progress {
	progress := a.visit.arrive(t, a.coupling)
	const patienceS = 15
	unfolding := (a.visit.near || a.limb.working) && !a.limb.deploy()
	switch {
	case !a.limb.fresh:
		return task.Failed(armSilent)
	case a.visit.unfolding.Update(unfolding, t.Dt) > patienceS:
		return task.Failed("the arm did not unfold")
	case unfolding && progress.Done:
		return task.Doing("bringing the arm out")
	}
	return progress
}

// lighting holds the tip at the fire point until one torch has lit the other.
type lighting struct {
	*Payload
	making bool    // our flame lights the target, not the other way round
	above  float64 // metres from the target's tip up to the fire point

	stage   lightingStage
	hover   geom.Vec3
	heading float64
	spentS  float64 // in this stage
	aligned task.Streak
	vouched bool
}

type lightingStage uint8

const (
	arriving lightingStage = iota
	closingIn
	burning
	leaving
)

// Tip errors in metres, on the worst axis.
const (
	// The clock starts once the tip has stayed this near.
	startWithin = 0.03
	// Unlit gas flows only while it is this near.
	gasWithin = 0.05
)

func (l *lighting) Step(t *task.Tick) task.Progress {
	switch {
	case l.stage == leaving:
		l.limb.deploy()
		if l.visit.leave(t) {
			return task.Done()
		}
		return task.Doing("backing away")
	case l.burner.Latch != "":
		return task.Failed("the gas is latched shut after %s", l.burner.Latch)
	case l.burner.Leaking:
		return task.Failed(valveLeaks)
	case !l.burner.Fresh:
		return task.Failed("the flame cannot be read")
	case l.making && !l.burner.Burning() && !l.vehicle.Torch.Igniter:
		return task.Failed("the torch has no flame and no igniter")
	case l.stage == arriving:
		progress := arrival{l.Payload}.Step(t)
		if !progress.Done {
			return progress
		}
		l.stage, l.hover, l.heading = closingIn, l.visit.hoverPoint(l.above, 0), l.visit.heading()
		return task.Doing("closing in")
	}
	return l.track(t)
}

// track hovers, and keeps the tip on the fire point.
func (l *lighting) track(t *task.Tick) task.Progress {
	l.spentS += t.Dt
	goal, _, seen := l.visit.guide.target(t, l.above)
	if !seen {
		return task.Failed("lost sight of the torch")
	}
	if !l.limb.fresh {
		return task.Failed(armSilent)
	}
	there := t.Pilot.Hover(l.hover, l.heading, l.coupling) || !t.Flying
	tip := l.limb.tip()
	// Reaching out early would stretch the arm toward a target that is still closing.
	if reachable := l.limb.reachable(goal); l.stage == burning || reachable.Sub(goal).Norm() < gasWithin {
		l.limb.move(l.visit.guide.pursue(t, tip, reachable))
	}
	miss := goal.Sub(tip).MaxAbs()
	if l.stage == burning {
		return l.burn(t, miss)
	}
	const steadyS, patienceS = 0.5, 30
	if l.aligned.Update(there && miss < startWithin, t.Dt) > steadyS {
		l.stage, l.spentS = burning, 0
		l.burner.Begin()
	} else if t.Flying && l.spentS > patienceS {
		return task.Failed("the tip never settled on the fire point")
	}
	return task.Doing("closing in")
}

func (l *lighting) burn(t *task.Tick, miss float64) task.Progress {
	switch {
	case l.making && (l.vouched || l.burner.Reading.TargetLit && !l.oldSignal), !l.making && l.burner.Burning():
		l.stage = leaving
		return task.Doing("lit")
	case !l.burner.Wanted():
		return task.Failed("%s", l.burner.Trouble)
	case l.spentS >= LightingLimit.Seconds():
		return task.Failed("not lit in %v", LightingLimit)
	}
	if miss < gasWithin && l.eye.sees(t.Now) {
		l.burner.Feed(l.making)
	}
	if l.making {
		return task.Doing("lighting the target")
	}
	return task.Doing("taking the flame")
}

// Question implements [task.Vouchable].
func (l *lighting) Question() string {
	if l.making && l.stage == burning {
		return "The target torch is burning"
	}
	return ""
}

// Vouch implements [task.Vouchable].
func (l *lighting) Vouch() { l.vouched = true }

// stowing closes the gas and folds the arm.
type stowing struct {
	*Payload
	spentS float64
}

func (s *stowing) Step(t *task.Tick) task.Progress {
	const patienceS = 20
	s.spentS += t.Dt
	switch secured := s.Secure(t); {
	case !secured && s.spentS > patienceS:
		return task.Failed("the arm did not stow")
	case !secured:
		return task.Doing("closing the gas and stowing the arm")
	case s.burner.Stuck():
		return task.Failed("the torch still burns, so the arm stays out")
	case !s.limb.fresh:
		return task.Failed(armSilent)
	}
	return task.Done()
}
