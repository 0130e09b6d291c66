package safety

import (
	"fmt"
	"testing"
	"time"

	"falconer/core/view"
)

func TestWhoCommandsAndWhoIsAttached(t *testing.T) {
	first, second, third := view.Operator{Console: 1, Name: "first"}, view.Operator{Console: 2, Name: "second"}, view.Operator{Console: 3, Name: "third"}
	script := view.Operator{Name: "script"}
	steps := []struct {
		atS       float64
		from      view.Operator
		verb      view.Verb
		take      bool
		refusal   string
		commander string // afterwards
	}{
		{atS: 0, from: script, verb: view.Next},
		{atS: 1, from: first, verb: view.Present, commander: "first"},
		{atS: 1, from: second, verb: view.Present, commander: "first"},
		{atS: 2, from: second, verb: view.Land, refusal: "first commands", commander: "first"},
		{atS: 2, from: second, verb: view.Hold, commander: "first"},
		{atS: 2, from: second, verb: view.StopMotors, commander: "first"},
		{atS: 2, from: script, verb: view.GasOff, commander: "first"},
		{atS: 2, from: script, verb: view.StopMotors, refusal: "--take", commander: "first"},
		{atS: 2, from: script, verb: view.Land, take: true, commander: "first"},
		{atS: 4, from: first, verb: view.Next, commander: "first"},
		{atS: 4.1, from: first, verb: view.Arm, refusal: "may be late"},
		{atS: 4.1, from: first, verb: view.StopMotors, refusal: "may be late"},
		{atS: 4.1, from: first, verb: view.Hold},
		{atS: 5, from: second, verb: view.Present},
		{atS: 5, from: second, verb: view.Take, commander: "second"},
		{atS: 6, from: first, verb: view.Present, commander: "second"},
		{atS: 6, from: first, verb: view.Leave, commander: "second"},
		{atS: 20, from: third, verb: view.Present, commander: "third"},
		{atS: 20, from: third, verb: view.Leave},
	}
	var operators Operators
	for _, step := range steps {
		now, what := time.Duration(step.atS*float64(time.Second)), fmt.Sprintf("%s from %s at %g s", step.verb, step.from.Name, step.atS)
		expectRefusal(t, what, operators.Admit(view.Request{From: step.from, Verb: step.verb, Take: step.take}, now), step.refusal)
		if got, answering := operators.Commander(now); answering != (step.commander != "") || answering && got.Name != step.commander {
			t.Errorf("%s: %q commands, answering %v", what, got.Name, answering)
		}
	}
}

func TestAttachmentLapses(t *testing.T) {
	for console, lasts := range []time.Duration{10 * time.Second, 3 * time.Second} {
		var operators Operators
		if operators.Attached(0) {
			t.Error("attached before anyone came")
		}
		expectRefusal(t, "present", operators.Admit(view.Request{From: view.Operator{Console: uint64(console)}, Verb: view.Present}, 0), "")
		if !operators.Attached(lasts) || operators.Attached(lasts+time.Millisecond) {
			t.Errorf("console %d is not attached for just %v", console, lasts)
		}
	}
}
