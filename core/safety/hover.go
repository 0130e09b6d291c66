package safety

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/view"
)

// The most that one nudge may ask for.
const (
	MaxNudgeM   = 1.0
	MaxNudgeDeg = 45.0
)

const (
	leastHoverM  = 1.0 // above the arming point
	insideFenceM = 1.0
)

// Hover is where the vehicle waits. Places are from the arming point.
type Hover struct {
	Position, Velocity geom.Vec3
	Goal               geom.Vec3 // where an earlier nudge is taking it, or else Position
	Heading            float64
	Fence              profile.Fence
	Targets            []geom.Vec3 // the mission's parcels, torches and perches
	ClearanceM         float64     // how far above a target the vehicle is clear of it
}

// Nudged returns the goal after a nudge.
func (h Hover) Nudged(by view.Offset) geom.Vec3 {
	return h.Goal.Add(geom.FromYaw(h.Heading).Apply(geom.V(by.ForwardM, by.RightM, -by.UpM)))
}

func (h Hover) insideFence(place geom.Vec3) bool {
	return place.Level().Norm() <= h.Fence.RadiusM-insideFenceM && -place.Z <= h.Fence.CeilingM-insideFenceM
}

// closesOnTarget reports whether a move ends beside a target, lower or nearer than it began.
func (h Hover) closesOnTarget(goal geom.Vec3) bool {
	const besideM = 2.0
	return slices.ContainsFunc(h.Targets, func(target geom.Vec3) bool {
		before, after := h.Goal.Sub(target), goal.Sub(target)
		beside := after.Level().Norm() < besideM && -after.Z < h.ClearanceM
		return beside && (after.Z > before.Z || after.Level().Norm() < before.Level().Norm())
	})
}

// Engageable reports whether a confirmed engage would be accepted.
func (s Situation) Engageable() bool {
	return s.Piloted && !s.Stopping && !s.Closing && s.engage() == nil
}

func (s Situation) engage() error {
	const hoverMps = 0.5
	switch {
	case !s.Piloted:
		return errors.New("engage takes over a hover from a pilot who armed the vehicle")
	case !s.HomeKnown:
		return errors.New("the station did not see where the vehicle was armed; use resume")
	case s.Failed != nil:
		return s.preflight()
	case !s.OpensWithTakeoff:
		return errors.New("the selected mission does not begin with a take-off")
	case !s.Flying || s.Perched || -s.Hover.Position.Z < leastHoverM:
		return errors.New("climb to at least 1 m first")
	case s.Hover.Velocity.Norm() > hoverMps:
		return errors.New("come to a hover first")
	case !s.Hover.insideFence(s.Hover.Position):
		return errors.New("fly to at least 1 m inside the fence first")
	}
	return nil
}

func (s Situation) nudge(by view.Offset) error {
	const mostLeadM = 2 * MaxNudgeM // so that a held key does not send the vehicle far away
	hover, goal := s.Hover, s.Hover.Nudged(by)
	small := geom.V(by.ForwardM, by.RightM, by.UpM).Norm() <= MaxNudgeM && math.Abs(by.TurnDeg) <= MaxNudgeDeg
	outward := goal.Level().Norm() > hover.Goal.Level().Norm() || goal.Z < hover.Goal.Z
	switch {
	case !small:
		return fmt.Errorf("a nudge is at most %g m and %g°", MaxNudgeM, MaxNudgeDeg)
	case !s.Flying || s.Perched:
		return errors.New("not in the air")
	case !s.Waiting:
		return errors.New("only while waiting or holding")
	case s.InContact:
		return errors.New("the vehicle is not clear of its target; hold, and let it get clear")
	case !s.HomeKnown:
		return errors.New("the arming point is unknown, and with it the ground and the fence")
	case outward && !hover.insideFence(goal):
		return errors.New("that is within 1 m of the fence")
	case by.UpM < 0 && -goal.Z < leastHoverM:
		return errors.New("that is within 1 m of the ground")
	case hover.closesOnTarget(goal):
		return errors.New("that is too near a target; climb first")
	case goal.Sub(hover.Position).Norm() > mostLeadM:
		return errors.New("the vehicle has not caught up with the last nudges")
	}
	return nil
}
