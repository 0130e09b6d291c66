package mission

import (
	"errors"
	"fmt"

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
	handedOver   bool
	// On the bench, hands carry the vehicle to its targets.
	carried, walked bool
}

// advance refuses a step that is out of order.
func (s *state) advance(step Step, flies bool, vehicle *profile.Profile) error {
	before, after := s.stances(step.Do, flies)
	if s.stance != before {
		return fmt.Errorf("the vehicle must be %s, but here it is %s; %s", before, s.stance, remedy(s.stance, before))
	}
	s.stance = after
	s.carried = s.carried || (!flies && step.Do.hasTarget())
	s.walked = s.walked || step.Do == DoWalk
	if s.carried && s.walked {
		return errors.New("the legs must not move while hands may be carrying the vehicle; give the walk a bench mission of its own")
	}
	switch step.Do {
	case DoGrasp, DoHandover:
		if s.holding {
			return errors.New("the gripper still holds a parcel; release it first")
		}
		if step.Do == DoHandover && s.handedOver {
			return errors.New("the carrier brings one parcel, which an earlier step takes")
		}
		s.holding, s.handedOver = true, s.handedOver || step.Do == DoHandover
	case DoRelease:
		if !s.holding {
			return errors.New("the gripper holds nothing to release; add a grasp step before this one")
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

// remedy says how to get from one stance toward another.
func remedy(from, to stance) string {
	switch {
	case to == perched:
		return "add a perch step before this one"
	case from == perched:
		return "add an unperch step before this one"
	case from == grounded:
		return "add a takeoff step before this one"
	}
	return "add a land or return step before this one"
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
	case action == DoGoto, action == DoHandover, flies && action.hasTarget():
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
