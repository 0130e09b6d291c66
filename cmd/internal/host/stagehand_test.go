package host

import (
	"slices"
	"strings"
	"testing"
	"time"

	"falconer/core/mission"
	"falconer/drivers/sim"
)

// toldWorld is in whatever state its story has reached. A verdict's reason is the latest event.
type toldWorld struct {
	armed, wrecked, done bool
	event                string
}

func (w *toldWorld) Stage(mission.Plan)   { w.wrecked, w.done = false, false }
func (w *toldWorld) Armed() bool          { return w.armed }
func (w *toldWorld) Wrecked() bool        { return w.wrecked }
func (w *toldWorld) Verdict() sim.Verdict { return sim.Verdict{Done: w.done, Reason: w.event} }

func (w *toldWorld) happen(event string) {
	w.event = event
	w.armed = event == "arm" || w.armed && event != "disarm"
	w.wrecked = w.wrecked || event == "crash"
	w.done = w.done || event == "finish"
}

func TestEachRunIsJudgedOnceAndNotBeforeItsEnd(t *testing.T) {
	hop := []mission.Kind{mission.Takeoff, mission.Land}
	tour := []mission.Kind{mission.Takeoff, mission.Perch, mission.Unperch, mission.Land, mission.Walk}
	for _, c := range []struct {
		kinds           []mission.Kind
		story, judgedAt string
	}{
		{hop, "idle", ""},
		{hop, "idle arm disarm idle arm disarm idle", "disarm disarm"},
		{hop, "arm crash disarm", "crash"},
		{hop, "arm idle", "quit"},
		{tour, "arm disarm arm disarm idle finish idle rest idle", "rest"},
		{tour, "arm disarm arm disarm idle arm", "arm quit"},
		{[]mission.Kind{mission.Walk}, "idle finish idle rest idle", "rest"},
	} {
		world, plan := new(toldWorld), mission.Plan{Flies: c.kinds[0].StartsMotors()}
		for _, kind := range c.kinds {
			plan.Phases = append(plan.Phases, mission.Phase{Kind: kind})
		}
		var judgedAt []string
		scene := stagehand{world: world, plan: plan, judged: func(v sim.Verdict) { judgedAt = append(judgedAt, v.Reason) }}
		scene.stage()
		for i, event := range strings.Fields(c.story) {
			world.happen(event)
			scene.tend(time.Duration(i+1) * time.Second)
		}
		world.happen("quit")
		scene.endRun()
		if !slices.Equal(judgedAt, strings.Fields(c.judgedAt)) {
			t.Errorf("%s: judged at %q, want %q", c.story, judgedAt, c.judgedAt)
		}
	}
}
