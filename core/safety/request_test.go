package safety

import (
	"strings"
	"testing"

	"falconer/core/mission"
	"falconer/core/view"
)

func expectRefusal(t *testing.T, what string, err error, reason string) {
	t.Helper()
	if (err == nil) != (reason == "") || err != nil && !strings.Contains(err.Error(), reason) {
		t.Errorf("%s: got %v, want %q", what, err, reason)
	}
}

// The situations of a mission, each made from an earlier one.
func situations() map[string]Situation {
	phase := func(kind mission.Kind) *mission.Phase { return &mission.Phase{Kind: kind, Name: string(kind)} }
	all := map[string]Situation{"idle": {PositionFresh: true, HomeKnown: true, HasJaws: true, Waiting: true, Phase: phase(mission.Takeoff)}}
	derive := func(name, from string, change func(*Situation)) {
		s := all[from]
		change(&s)
		all[name] = s
	}
	fail := func(s *Situation) { s.Failed = &view.Check{Name: "battery", Detail: "low", Fix: "charge it"} }
	derive("unfit", "idle", fail)
	derive("no mission", "unfit", func(s *Situation) { s.Phase = nil })
	derive("bench gate", "idle", func(s *Situation) { s.Phase = &mission.Phase{Kind: mission.Gate, Text: "Hands clear"} })
	derive("unfit bench gate", "bench gate", fail)
	derive("arming", "idle", func(s *Situation) { s.Running, s.Arming = true, true })
	derive("armed", "idle", func(s *Situation) { s.Running, s.Armed = true, true })
	derive("armed blind", "armed", func(s *Situation) { s.PositionFresh = false })
	derive("stopping", "armed", func(s *Situation) { s.Stopping = true })
	derive("hovering", "armed", func(s *Situation) { s.Flying, s.Phase = true, phase(mission.GetFire) })
	derive("latched", "hovering", func(s *Situation) { s.GasLatch = "gas-off" })
	derive("lighting", "hovering", func(s *Situation) { s.Waiting, s.Question = false, true })
	derive("found flying", "hovering", func(s *Situation) { s.HomeKnown, s.Phase = false, nil })
	derive("touched down", "hovering", func(s *Situation) { s.TouchedDown = true })
	derive("closing", "hovering", func(s *Situation) { s.Closing = true })
	derive("taken over", "hovering", func(s *Situation) { s.TakenOver = true })
	derive("parked", "taken over", func(s *Situation) { s.Parked, s.PositionFresh = true, false })
	derive("resting", "idle", func(s *Situation) { s.Running, s.Perched, s.Waiting, s.Phase = true, true, false, phase(mission.Wait) })
	derive("perched", "resting", func(s *Situation) { s.Waiting, s.Phase = true, phase(mission.Unperch) })
	derive("unfit perched", "perched", fail)
	return all
}

func TestWhatEachSituationRefuses(t *testing.T) {
	const resume = "confirm resume"
	type reasons = map[view.Verb]string // empty for accepted
	table := map[string]reasons{
		"idle": {
			view.Arm: "", view.Select: "", view.Capture: "", view.OpenJaws: "", view.Next: "arm first", view.Disarm: "not armed",
			view.Hold: "no mission", view.Land: "not in the air", view.Resume: "nothing to resume", view.Confirm: "nothing to confirm",
			"dance": "unknown request",
		},
		"unfit":            {view.Arm: "pre-flight: battery: low; charge it"},
		"no mission":       {view.Arm: "pre-flight", view.Next: "pre-flight"},
		"bench gate":       {view.Confirm: "", view.Next: "confirm first", view.Auto: "confirm first"},
		"unfit bench gate": {view.Confirm: "pre-flight", view.Next: "pre-flight"},
		"arming":           {view.Arm: "already armed", view.Disarm: "", view.Next: "still arming"},
		"armed":            {view.Next: "", view.Disarm: "", view.Select: "under way", view.OpenJaws: "motors off", view.Return: "not in the air"},
		"armed blind":      {view.Next: "stale", view.Auto: "stale", view.Disarm: ""},
		"stopping":         {view.Next: "being stopped", view.Arm: "being stopped", view.Resume: "being stopped"},
		"hovering":         {view.Next: "", view.Land: "", view.Return: "", view.Abort: "", view.Disarm: "in the air", view.Capture: "under way"},
		"latched":          {view.Next: "latched shut", view.Auto: "latched shut", view.Resume: "", view.Return: ""},
		"lighting":         {view.Next: "still under way", view.Auto: "", view.Confirm: "", view.Hold: ""},
		"found flying":     {view.Next: "no phase is left", view.Return: "unknown", view.Land: ""},
		"touched down":     {view.Hold: "touched down", view.Return: "touched down", view.Abort: ""},
		"closing":          {view.Next: "shutting down", view.Resume: "shutting down"},
		"taken over":       {view.Resume: "", view.Land: resume, view.Hold: resume, view.Arm: resume, view.Disarm: resume, view.Abort: resume},
		"parked":           {view.Resume: "stale", view.Land: "", view.Return: resume, view.Next: resume},
		"resting":          {view.Arm: "motors off", view.Land: "stays perched", view.Return: "stays perched", view.OpenJaws: "under way"},
		"perched":          {view.Arm: "", view.Auto: "arm first", view.Hold: ""},
		"unfit perched":    {view.Arm: "pre-flight"},
	}
	for name, situation := range situations() {
		if len(table[name]) == 0 {
			t.Errorf("%s has no row", name)
		}
		for verb, reason := range table[name] {
			expectRefusal(t, name+": "+string(verb), Check(view.Request{Verb: verb, Confirmed: true}, situation), reason)
		}
	}
}

func TestRulesThatHoldInEverySituation(t *testing.T) {
	for name, situation := range situations() {
		for _, verb := range []view.Verb{view.Arm, view.Disarm, view.Resume, view.Confirm, view.StopMotors, view.OpenJaws} {
			expectRefusal(t, name+": unconfirmed "+string(verb), Check(view.Request{Verb: verb}, situation), "needs confirmation")
		}
		expectRefusal(t, name+": motor stop", Check(view.Request{Verb: view.StopMotors, Confirmed: true}, situation), "")
		expectRefusal(t, name+": gas-off", Check(view.Request{Verb: view.GasOff}, situation), "")
		if arms := Check(view.Request{Verb: view.Arm, Confirmed: true}, situation) == nil; arms != situation.Ready() {
			t.Errorf("%s: ready is %v, but arming is accepted: %v", name, situation.Ready(), arms)
		}
	}
}
