package mission

import (
	"fmt"
	"slices"
	"time"

	"falconer/core/device"
	"falconer/core/profile"
)

// Compile checks a mission against a vehicle and lays out its phases. Its
// error is an [Error].
func Compile(m Mission, vehicle *profile.Profile, survey Survey) (Plan, error) {
	if len(m.Steps) == 0 || len(m.Steps) > MaxSteps {
		return Plan{}, Error{m.File, 0, fmt.Sprintf("a mission needs 1 to %d [[step]] tables, not %d", MaxSteps, len(m.Steps))}
	}
	if err := m.checkPoints(); err != nil {
		return Plan{}, err
	}
	if known := survey.Claws; known != device.ClawsUnknown && m.Claws != device.ClawsUnknown && known != m.Claws {
		m.Steps = slices.Insert(slices.Clone(m.Steps), 0, Step{Do: DoSwitchClaws, Mode: m.Claws})
		m.Claws = known
	}
	c := compiler{mission: m, vehicle: vehicle, survey: survey, state: state{stance: grounded, claws: m.Claws}}
	c.plan = Plan{Name: m.Name, ReturnHeight: m.ReturnHeightM, Unattended: m.Unattended, Claws: m.Claws}
	c.plan.Flies = slices.ContainsFunc(m.Steps, func(s Step) bool { return s.Do == DoTakeoff })
	for i, step := range m.Steps {
		if step.Do == "" {
			return Plan{}, Error{m.File, step.Line, `the step has no do key; add one such as do = "goto"`}
		}
		c.step = i
		if err := c.compile(step, m.Steps[i+1:]); err != nil {
			return Plan{}, m.errorAt(step, err)
		}
	}
	if c.state.stance == airborne {
		return Plan{}, Error{m.File, m.Steps[len(m.Steps)-1].Line, "the mission ends in the air; add a land, return or perch step"}
	}
	if err := c.checkReturnHeight(); err != nil {
		return Plan{}, err
	}
	if step, err := c.route.check(); err != nil {
		return Plan{}, m.errorAt(step, err)
	}
	c.plan.Stands = c.route.stands
	return c.plan, nil
}

func (m Mission) errorAt(step Step, err error) Error {
	return Error{m.File, step.Line, fmt.Sprintf("%s: %v", step.Do, err)}
}

type compiler struct {
	mission Mission
	vehicle *profile.Profile
	survey  Survey
	plan    Plan
	state   state
	route   route
	step    int     // the index of the one being compiled
	site    Site    // of the last phase
	walked  float64 // metres, along a heading that only the field knows
	flameS  float64 // the least time for which the flame has been carried
}

func (c *compiler) compile(step Step, later []Step) error {
	if err := checkKeys(step); err != nil {
		return err
	}
	if err := checkPayload(step, c.vehicle); err != nil {
		return err
	}
	carriesFlame := c.state.lit
	if err := c.state.advance(step, c.plan.Flies, c.vehicle); err != nil {
		return err
	}
	site, frame, err := c.locate(step)
	if err != nil {
		return err
	}
	if err := c.checkBounds(step, site); err != nil {
		return err
	}
	if carriesFlame {
		if err := c.burn(step, site); err != nil {
			return err
		}
	}
	if c.plan.Flies {
		c.route.add(step, site, frame, c.vehicle)
	}
	phases := c.expand(step)
	if step.Name != "" {
		phases[len(phases)-1].Name = step.Name
	}
	if step.Do == DoLight && !needsFlame(later) {
		phases = append(phases, Phase{Kind: Stow})
		c.state.lit, c.flameS = false, 0
	}
	for _, phase := range phases {
		c.add(phase, site)
	}
	return nil
}

// burn counts the time that a step takes with the torch alight.
func (c *compiler) burn(step Step, site Site) error {
	c.flameS += site.Position.Sub(c.site.Position).Norm() / c.vehicle.Vehicle.SpeedMps
	switch {
	case step.Do == DoWait:
		c.flameS += *step.Seconds
	case step.Do == DoLight && c.plan.Flies:
		c.flameS += c.vehicle.Torch.WatchS
	}
	if limit := c.vehicle.Torch.MaxBurnS; c.flameS >= limit {
		return fmt.Errorf("the torch would burn for at least %.0f s, and torch.max_burn_s is %g; "+
			"shorten the waits and legs between lightings", c.flameS, limit)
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
	phase.Step, phase.Site = c.step, site
	phase.Leg = site.Position.Sub(c.site.Position).Norm()
	c.site = site
	c.plan.Phases = append(c.plan.Phases, phase)
}

// expand returns a step's phases, without their sites.
func (c *compiler) expand(step Step) []Phase {
	switch step.Do {
	case DoGrasp:
		return []Phase{{Kind: ApproachParcel, Name: "approach"}, {Kind: Grasp}}
	case DoHandover:
		return []Phase{{Kind: ApproachParcel, Name: "rendezvous", Carrier: true}, {Kind: Grasp, Name: "handover", Carrier: true}}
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

// needsFlame reports whether the torch stays lit and out for one of the steps.
func needsFlame(steps []Step) bool {
	next := slices.IndexFunc(steps, func(s Step) bool { return s.Do != DoGoto && s.Do != DoWait && s.Do != DoGate })
	return next >= 0 && steps[next].Do == DoLight && steps[next].Fire == "make"
}
