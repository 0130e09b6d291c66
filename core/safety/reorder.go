package safety

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"falconer/core/mission"
	"falconer/core/view"
)

// repeatable phases only move the vehicle, or wait, so they change nothing that a later one relies on.
var repeatable = []mission.Kind{
	mission.Goto, mission.Wait, mission.Return,
	mission.ApproachParcel, mission.Carry, mission.ApproachTorch, mission.ApproachPerch,
}

// skippable phases leave the vehicle fit for any that may follow. Without its
// release a parcel would meet a perch, and without its stow the arm the ground.
var skippable = []mission.Kind{
	mission.Goto, mission.Wait, mission.Walk, mission.Grasp, mission.GetFire, mission.MakeFire,
	mission.ApproachParcel, mission.Carry, mission.ApproachTorch, mission.ApproachPerch,
}

// reorder checks a repeat or a skip of a phase, which is nil when there is none.
func (s Situation) reorder(verb view.Verb, phase *mission.Phase, allowed []mission.Kind) error {
	switch {
	case !s.Running:
		return errors.New("no mission is under way")
	case s.Diverted:
		return errors.New("the mission has been given up")
	case !s.Waiting || s.Arming:
		return errors.New("only while waiting or holding")
	case phase == nil:
		return fmt.Errorf("there is no phase to %s", verb)
	case !slices.Contains(allowed, phase.Kind):
		return fmt.Errorf("it is not safe to %s %s", verb, phase.Name)
	}
	return nil
}

// repeat refuses an approach to a target that an interrupted phase has already
// reached. The vehicle would climb for ever to stand off from the parcel in its jaws.
func (s Situation) repeat() error {
	if err := s.reorder(view.Repeat, s.Previous, repeatable); err != nil {
		return err
	}
	return cmp.Or(
		refuse(s.Armed && !s.Flying && s.Previous.Kind == mission.Wait, "the motors are idling; disarm first"),
		refuse(s.Previous.Kind == mission.ApproachParcel && s.Loaded, "the jaws already hold a parcel"),
		refuse(s.Previous.Kind == mission.ApproachPerch && s.Perched, "the vehicle is already perched"),
	)
}
