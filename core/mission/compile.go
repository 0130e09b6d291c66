package mission

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
)

// Compile checks a mission against a vehicle and lays out its phases. Its
// error is an [Error].
func Compile(m Mission, vehicle *profile.Profile, survey Survey) (Plan, error) {
	if len(m.Steps) == 0 || len(m.Steps) > MaxSteps {
		return Plan{}, Error{m.File, 0, fmt.Sprintf("a mission needs 1 to %d [[step]] tables, not %d", MaxSteps, len(m.Steps))}
	}
	c := compiler{mission: m, vehicle: vehicle, survey: survey, state: state{stance: grounded, claws: m.Claws}}
	c.plan = Plan{Name: m.Name, ReturnHeight: m.ReturnHeightM, Unattended: m.Unattended, Claws: m.Claws}
	c.plan.Flies = slices.ContainsFunc(m.Steps, func(s Step) bool { return s.Do == DoTakeoff })
	for i, step := range m.Steps {
		if err := c.compile(step, m.Steps[i+1:]); err != nil {
			return Plan{}, Error{m.File, step.Line, fmt.Sprintf("%s: %v", step.Do, err)}
		}
	}
	if c.state.stance == airborne {
		return Plan{}, Error{m.File, m.Steps[len(m.Steps)-1].Line, "the mission ends in the air; add a land, return or perch step"}
	}
	if top := vehicle.Fence.CeilingM - fenceMargin; c.plan.Flies && (m.ReturnHeightM < lowestFlight || m.ReturnHeightM > top) {
		return Plan{}, Error{m.File, 0, fmt.Sprintf("a mission that flies needs return_height_m, from %g to %g under this fence", lowestFlight, top)}
	}
	return c.plan, nil
}

type compiler struct {
	mission Mission
	vehicle *profile.Profile
	survey  Survey
	plan    Plan
	state   state
	site    Site // of the last phase
}

func (c *compiler) compile(step Step, later []Step) error {
	if err := checkKeys(step); err != nil {
		return err
	}
	if err := checkPayload(step, c.vehicle); err != nil {
		return err
	}
	if err := c.state.advance(step, c.plan.Flies, c.vehicle); err != nil {
		return err
	}
	site, err := c.locate(step)
	if err != nil {
		return err
	}
	phases := c.expand(step)
	if step.Name != "" {
		phases[len(phases)-1].Name = step.Name
	}
	if step.Do == DoLight && !carriesFlameOn(step, later) {
		phases = append(phases, Phase{Kind: Stow})
		c.state.lit = false
	}
	for _, phase := range phases {
		c.add(phase, site)
	}
	return nil
}

func (c *compiler) add(phase Phase, site Site) {
	if phase.Name == "" {
		phase.Name = string(phase.Kind)
	}
	if phase.Kind == Land {
		site.Position.Z = 0
	}
	phase.Site, phase.Leg = site, site.Position.Sub(c.site.Position).Norm()
	c.site = site
	c.plan.Phases = append(c.plan.Phases, phase)
}

// expand returns a step's phases, without their sites.
func (c *compiler) expand(step Step) []Phase {
	switch step.Do {
	case DoGrasp:
		return []Phase{{Kind: ApproachParcel, Name: "approach"}, {Kind: Grasp}}
	case DoRelease:
		return []Phase{{Kind: Carry}, {Kind: Release}}
	case DoLight:
		if step.Fire == "get" {
			return []Phase{{Kind: ApproachTorch, Name: "approach"}, {Kind: GetFire}}
		}
		return []Phase{{Kind: ApproachTorch, Name: "approach"}, {Kind: MakeFire}}
	case DoPerch:
		return []Phase{{Kind: ApproachPerch, Name: "approach"}, {Kind: Perch}}
	case DoReturn:
		return []Phase{{Kind: Return}, {Kind: Land}}
	case DoWait:
		return []Phase{{Kind: Wait, Duration: time.Duration(*step.Seconds * float64(time.Second))}}
	case DoWalk:
		return []Phase{{Kind: Walk, Distance: *step.DistanceM}}
	case DoGate:
		return []Phase{{Kind: Gate, Text: step.Text}}
	case DoSwitchClaws:
		phase := Phase{Kind: SwitchClaws, Name: "claws", Claws: step.Mode}
		if !c.vehicle.Claw.Actuator {
			phase.Text = fmt.Sprintf("Claws set to %s by hand, and hands clear", step.Mode)
		}
		return []Phase{phase}
	default:
		return []Phase{{Kind: Kind(step.Do)}}
	}
}

// carriesFlameOn reports whether the torch stays lit and out for a later step.
func carriesFlameOn(step Step, later []Step) bool {
	next := slices.IndexFunc(later, func(s Step) bool { return s.Do != DoGoto && s.Do != DoWait && s.Do != DoGate })
	return step.Do == DoLight && next >= 0 && later[next].Do == DoLight && later[next].Fire == "make"
}

// checkKeys refuses a key that the action needs and lacks, or has and would ignore.
func checkKeys(step Step) error {
	flown := slices.Contains([]Action{DoGoto, DoGrasp, DoRelease, DoLight, DoPerch}, step.Do)
	keys := []struct {
		name                   string
		given, allowed, needed bool
	}{
		{"a position", step.At != "" || step.placed(), flown, false},
		{"heading_deg", step.HeadingDeg != nil, flown, false},
		{"height_m", step.HeightM != nil, flown, step.Do == DoTakeoff},
		{"seconds", step.Seconds != nil, false, step.Do == DoWait},
		{"distance_m", step.DistanceM != nil, false, step.Do == DoWalk},
		{"fire", step.Fire != "", false, step.Do == DoLight},
		{"mode", step.Mode != device.ClawsUnknown, false, step.Do == DoSwitchClaws},
		{"text", step.Text != "", false, step.Do == DoGate},
	}
	for _, key := range keys {
		if key.needed && !key.given {
			return fmt.Errorf("needs %s", key.name)
		}
		if key.given && !key.allowed && !key.needed {
			return fmt.Errorf("does not take %s", key.name)
		}
	}
	return nil
}

func checkPayload(step Step, vehicle *profile.Profile) error {
	missing := func(payload string) error {
		return fmt.Errorf("needs %s, which %s does not have", payload, vehicle.Name)
	}
	switch step.Do {
	case "":
		return errors.New("the step has no do key")
	case DoGrasp, DoRelease:
		if !vehicle.Gripper.Fitted {
			return missing("a gripper")
		}
	case DoLight:
		if !vehicle.Torch.Fitted {
			return missing("a torch")
		}
	case DoPerch, DoUnperch, DoSwitchClaws:
		if !vehicle.Claw.Fitted {
			return missing("claws")
		}
	case DoWalk:
		if !vehicle.Legs.Fitted {
			return missing("legs")
		}
		if !vehicle.Legs.Supported() {
			return errors.New("the legs cannot balance sideways; declare a boom or rail as legs.support")
		}
	}
	return nil
}

// Heights in metres.
const (
	lowestFlight = 0.5
	// fenceMargin keeps sites far enough inside the fence for stand-offs and gusts.
	fenceMargin = 1.0
)

// locate returns where a step happens.
func (c *compiler) locate(step Step) (Site, error) {
	site := Site{Position: c.site.Position}
	switch step.Do {
	case DoReturn:
		return Site{Position: geom.Down(-c.mission.ReturnHeightM)}, nil
	case DoUnperch:
		site.Position.Z -= c.vehicle.Control.StandOffM
		return site, nil
	case DoTakeoff, DoGoto, DoGrasp, DoRelease, DoLight, DoPerch:
	default:
		return site, nil
	}
	position, err := c.resolve(step, &site)
	if err != nil {
		return site, err
	}
	onTarget := step.Do != DoTakeoff && step.Do != DoGoto
	if position.HeightM != nil {
		site.Position.Z = -*position.HeightM
	} else if onTarget && c.plan.Flies {
		return site, errors.New("needs height_m, here or in its point")
	}
	if position.HeadingDeg != nil {
		site.Heading, site.Oriented = geom.Wrap(geom.Radians(*position.HeadingDeg)), true
	}
	if !c.plan.Flies {
		return site, nil
	}
	if step.Do == DoLight && !site.Oriented {
		return site, errors.New("needs heading_deg, the way that the vehicle faces the torch")
	}
	return site, c.checkBounds(step.Do, site)
}

func (c *compiler) checkBounds(action Action, site Site) error {
	fence, reach, height := c.vehicle.Fence, site.Position.Level().Norm(), -site.Position.Z
	// Working on a target puts the landing gear this far below it, and the
	// vehicle this far beside and above it on the way.
	lowest, beside, above := lowestFlight, 0.0, 0.0
	const groundClearance = 0.1
	switch action {
	case DoGrasp, DoRelease:
		lowest, above = c.vehicle.Vehicle.GearHeightM-c.vehicle.Gripper.PositionM[2]+groundClearance, c.vehicle.Control.StandOffM
	case DoPerch:
		lowest, above = groundClearance, c.vehicle.Control.StandOffM
	case DoLight:
		work := c.vehicle.Arm.WorkPointM
		lowest, beside, above = c.vehicle.Vehicle.GearHeightM-work[2]+lowestFlight, work[0]+c.vehicle.Control.StandOffM, work[2]
	}
	switch {
	case reach+beside > fence.RadiusM-fenceMargin:
		return fmt.Errorf("%.1f m out leaves the fence, whose radius is %g m; keep within %.1f m", reach, fence.RadiusM, fence.RadiusM-fenceMargin-beside)
	case height+above > fence.CeilingM-fenceMargin:
		return fmt.Errorf("%.1f m up leaves the fence, whose ceiling is %g m; keep below %.1f m", height, fence.CeilingM, fence.CeilingM-fenceMargin-above)
	case height < lowest:
		return fmt.Errorf("%.2f m is too near the ground; the least is %.2f m", height, lowest)
	}
	return nil
}
