package mission

import (
	"errors"
	"fmt"
	"slices"

	"falconer/core/device"
	"falconer/core/profile"
)

type stance string

const (
	grounded stance = "on the ground"
	airborne stance = "in the air"
	perched  stance = "perched"
)

// state is the vehicle after the steps so far, if each of them works.
type state struct {
	stance       stance
	claws        device.ClawMode
	holding, lit bool
}

// advance refuses a step that is out of order.
func (s *state) advance(step Step, flies bool, vehicle *profile.Profile) error {
	before, after := s.stances(step.Do, flies)
	if s.stance != before {
		return fmt.Errorf("the vehicle must be %s, but here it is %s", before, s.stance)
	}
	s.stance = after
	switch step.Do {
	case DoGrasp:
		if s.holding {
			return errors.New("the gripper still holds a parcel; release it first")
		}
		s.holding = true
	case DoRelease:
		if !s.holding {
			return errors.New("comes before any grasp, so there is nothing to release")
		}
		s.holding = false
	case DoLight:
		if step.Fire == "make" && !s.lit && !vehicle.Torch.Igniter {
			return errors.New("the torch has no flame and no igniter; get fire first")
		}
		s.lit = true
	case DoSwitchClaws:
		s.claws = step.Mode
	case DoPerch:
		if s.holding {
			return errors.New("the parcel would meet the perch; release it first")
		}
		return s.needClaws(device.ClawsPerched)
	case DoWalk:
		return s.needClaws(device.ClawsHyperextended)
	}
	return nil
}

// stances returns where the vehicle must be for an action, and where that leaves it.
func (s *state) stances(action Action, flies bool) (before, after stance) {
	switch {
	case action == DoTakeoff:
		return grounded, airborne
	case action == DoLand || action == DoReturn:
		return airborne, grounded
	case action == DoPerch:
		return airborne, perched
	case action == DoUnperch:
		return perched, airborne
	case action == DoSwitchClaws || action == DoWalk:
		return grounded, grounded
	case action == DoGoto, flies && slices.Contains([]Action{DoGrasp, DoRelease, DoLight}, action):
		return airborne, airborne
	}
	return s.stance, s.stance
}

func (s *state) needClaws(mode device.ClawMode) error {
	if s.claws == mode {
		return nil
	}
	return fmt.Errorf("the claws must be %s, but here they are %s; add a switch-claws step, or set claws at the top", mode, s.claws)
}
