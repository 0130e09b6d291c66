package station

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"falconer/core/device"
	"falconer/core/flight"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/profile"
	"falconer/core/task"
	"falconer/core/view"
)

// library holds the missions to pick from, and the selected one laid out from
// where the vehicle stands.
type library struct {
	vehicle  *profile.Profile
	missions []mission.Mission
	choices  []view.Choice

	selected mission.Mission
	captured map[string]geom.Vec3 // in the autopilot's local frame
	points   []view.Point         // replaced whole, since snapshots share it
	plan     mission.Plan
	refusal  string // why the selected mission cannot be laid out
}

func newLibrary(vehicle *profile.Profile, missions []mission.Mission) library {
	l := library{vehicle: vehicle, missions: missions, refusal: "none is selected"}
	for _, m := range missions {
		choice := view.Choice{Name: view.Plain(m.Name), Summary: view.Plain(m.Summary)}
		var refusal mission.Error
		if _, err := mission.Compile(m, vehicle, mission.Survey{}); errors.As(err, &refusal) {
			choice.Refusal = view.Plain(fmt.Sprintf("line %d: %s", refusal.Line, refusal.Reason))
		}
		l.choices = append(l.choices, choice)
	}
	return l
}

// choose selects a mission, and forgets the points captured for another.
func (l *library) choose(name string) error {
	index := slices.IndexFunc(l.missions, func(m mission.Mission) bool { return strings.EqualFold(m.Name, name) })
	if index < 0 {
		return fmt.Errorf("no mission is named %q", name)
	}
	chosen := l.missions[index]
	plan, err := mission.Compile(chosen, l.vehicle, mission.Survey{})
	if err != nil {
		return err
	}
	if chosen.Name != l.selected.Name || l.captured == nil {
		l.captured = map[string]geom.Vec3{}
	}
	l.selected, l.plan, l.refusal = chosen, plan, ""
	l.listPoints()
	return nil
}

func (l *library) capture(name string, position geom.Vec3) error {
	names := l.selected.PointNames()
	index := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
	if index < 0 {
		return fmt.Errorf("%s has no point named %q; it has: %s", l.selected.Name, name, strings.Join(names, ", "))
	}
	l.captured[names[index]] = position
	l.listPoints()
	return nil
}

// survey lays the selected mission out afresh.
func (l *library) survey(t *task.Tick, claws device.ClawMode) {
	if l.captured == nil {
		return
	}
	survey := mission.Survey{Claws: claws, Captured: map[string]geom.Vec3{}}
	if place := t.Readings.Autopilot.Place; place.Fresh(t.Now, 4*flight.StaleAfter) {
		survey.Here = place
	}
	for name, position := range l.captured {
		survey.Captured[name] = position.Sub(t.Vehicle().Position)
	}
	plan, err := mission.Compile(l.selected, l.vehicle, survey)
	if err != nil {
		l.refusal = err.Error()
		return
	}
	l.plan, l.refusal = plan, ""
}

// onBench reports whether a mission runs disarmed.
func onBench(plan mission.Plan) bool { return len(plan.Phases) > 0 && !plan.Flies }

func (l *library) check() view.Check {
	check := view.Check{Name: "mission", Fix: "select another mission, or correct this one"}
	switch {
	case l.refusal != "":
		check.Detail = l.refusal
	case l.plan.Unplaced != "":
		check.Detail, check.Fix = l.plan.Unplaced, "capture each point with the vehicle standing on it"
	default:
		check.OK, check.Detail = true, l.plan.Name
	}
	check.Detail = view.Plain(check.Detail)
	return check
}

func (l *library) listPoints() {
	l.points = nil
	for _, name := range l.selected.PointNames() {
		_, captured := l.captured[name]
		l.points = append(l.points, view.Point{Name: view.Plain(name), Captured: captured})
	}
}
