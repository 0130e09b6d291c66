package mission_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
)

// randomMission is mostly in order, and crowds its sites into a small field.
func randomMission(r *rand.Rand) mission.Mission {
	between := func(low, high float64) *float64 { return new(low + (high-low)*r.Float64()) }
	m := mission.Mission{ReturnHeightM: *between(1, 6), Claws: device.ClawsPerched}
	add := func(action mission.Action) {
		step := mission.Step{Do: action, Line: len(m.Steps) + 1}
		switch action {
		case mission.DoTakeoff:
			step.HeightM = between(0.3, 4)
		case mission.DoWalk:
			step.DistanceM = between(-3, 3)
		case mission.DoSwitchClaws:
			step.Mode = device.ClawsHyperextended
		case mission.DoGoto, mission.DoGrasp, mission.DoRelease, mission.DoPerch, mission.DoLight:
			step.Position = mission.Position{NorthM: between(-8, 8), EastM: between(-8, 8), HeightM: between(0, 4), HeadingDeg: between(-360, 360)}
		}
		if action == mission.DoLight {
			step.Fire = []string{"get", "make"}[r.IntN(2)]
		}
		m.Steps = append(m.Steps, step)
	}
	runs := [][]mission.Action{
		{mission.DoGoto}, {mission.DoGoto}, {mission.DoGrasp}, {mission.DoRelease}, {mission.DoGrasp, mission.DoRelease},
		{mission.DoLight}, {mission.DoLight, mission.DoLight}, {mission.DoPerch}, {mission.DoPerch, mission.DoUnperch}, {mission.DoWalk},
		{mission.DoLand, mission.DoTakeoff}, {mission.DoReturn, mission.DoSwitchClaws, mission.DoWalk, mission.DoTakeoff},
	}
	add(mission.DoTakeoff)
	for range r.IntN(5) {
		for _, action := range runs[r.IntN(len(runs))] {
			add(action)
		}
	}
	add([]mission.Action{mission.DoLand, mission.DoReturn}[r.IntN(2)])
	return m
}

func TestEveryAcceptedPlanIsSafeToFly(t *testing.T) {
	lab, r := vehicle(t, "lab", "fence.radius_m=11", "fence.ceiling_m=7", "torch.igniter=false"), rand.New(rand.NewPCG(1, 2))
	accepted := map[mission.Kind]int{}
	for range 20000 {
		m := randomMission(r)
		plan, err := mission.Compile(m, lab, mission.Survey{})
		if err != nil {
			var refusal mission.Error
			if !errors.As(err, &refusal) || refusal.Line < 1 || refusal.Line > len(m.Steps) {
				t.Fatalf("%v names no step", err)
			}
			continue
		}
		if flaw := outOfOrder(plan) + collision(plan); flaw != "" {
			t.Fatalf("%s: %+v", flaw, plan)
		}
		for _, phase := range plan.Phases {
			accepted[phase.Kind]++
			if at := phase.Site.Position; at.Level().Norm() > 10.01 || at.Z < -6.01 || at.Z > 0 {
				t.Fatalf("%s is at %v", phase.Name, at)
			}
		}
	}
	for _, kind := range []mission.Kind{mission.Goto, mission.Release, mission.MakeFire, mission.Unperch, mission.Walk} {
		if accepted[kind] < 20 {
			t.Errorf("only %d %s phases were tried", accepted[kind], kind)
		}
	}
}

// outOfOrder plays the phases, and says what first goes wrong.
func outOfOrder(plan mission.Plan) string {
	var flying, onPerch, holding, lit bool
	claws := plan.Claws
	for _, phase := range plan.Phases {
		ok := flying
		switch phase.Kind {
		case mission.Takeoff:
			ok, flying = !flying && !onPerch, true
		case mission.Land:
			ok, flying = flying && !lit, false
		case mission.Grasp:
			ok, holding = flying && !holding && !lit, true
		case mission.Release:
			ok, holding = flying && holding && !lit, false
		case mission.GetFire:
			ok, lit = flying && !lit, true
		case mission.MakeFire:
			ok = flying && lit
		case mission.Stow:
			lit = false
		case mission.Perch:
			ok, flying, onPerch = flying && !holding && !lit && claws == device.ClawsPerched, false, true
		case mission.Unperch:
			ok, flying, onPerch = onPerch, true, false
		case mission.SwitchClaws:
			ok, claws = !flying && !onPerch, phase.Claws
		case mission.Walk:
			ok = !flying && !onPerch && claws == device.ClawsHyperextended
		}
		if !ok {
			return phase.Name + " is out of order"
		}
	}
	if flying {
		return "it ends in the air"
	}
	return ""
}

// collision samples the straight paths between sites that place the vehicle.
func collision(plan mission.Plan) string {
	targets := slices.DeleteFunc(slices.Clone(plan.Phases), func(p mission.Phase) bool { return !p.Kind.Contact() })
	var from geom.Vec3
	for i, phase := range plan.Phases {
		to := phase.Site.Position
		if i > 0 && (plan.Phases[i-1].Kind.OnTarget() || plan.Phases[i-1].Kind == mission.Stow) {
			from = to
		}
		straight := phase.Kind == mission.Takeoff || phase.Kind == mission.Goto || phase.Kind == mission.Land
		for _, target := range targets {
			if -target.Site.Position.Z > plan.ReturnHeight {
				return "the return height is below a target"
			}
			for fraction := 0.0; straight && fraction < 1.01; fraction += 0.02 {
				if away := from.Toward(to, fraction).Sub(target.Site.Position); away.Level().Norm() < 1 && away.Z > -0.25 {
					return phase.Name + " meets a target"
				}
			}
		}
		from = to
	}
	return ""
}
