package tui

import (
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"falconer/core/view"
)

func TestKeysSendRequests(t *testing.T) {
	for _, c := range []struct{ name, keys, want string }{
		{"arm", "a y", "arm!"},
		{"disarm", "d y", "disarm!"},
		{"resume, take and abort", "u y t y b y", "resume! take! abort!"},
		{"open the jaws", "o y", "open-jaws!"},
		{"direct keys", "n g space l r x", "next auto hold land return gas-off"},
		{"no single key arms", "y a", ""},
		{"another key cancels and does nothing", "a l y a n y a 2 y a q y", ""},
		{"space cancels and holds", "a space y", "hold"},
		{"gas off in a confirmation", "d x y", "gas-off"},
		{"motor stop", "ctrl+k s t o p enter", "stop-motors!"},
		{"motor stop from a confirmation", "a ctrl+k s t o p enter", "stop-motors!"},
		{"motor stop from a note", "m h ctrl+k s t o p enter", "stop-motors!"},
		{"motor stop from the help", "? ctrl+k s t o p enter", "stop-motors!"},
		{"motor stop needs its word", "ctrl+k y enter ctrl+k enter ctrl+k s t o p esc enter", ""},
		{"gas off keeps the motor stop open", "ctrl+k s t x o p enter", "gas-off stop-motors!"},
		{"hold cancels the motor stop", "ctrl+k s t o p space enter", "hold"},
		{"a note takes every letter", "m l a y q x é backspace 1 enter", "mark:layqx1"},
		{"gas off in a note", "m a ctrl+x b enter", "gas-off mark:ab"},
		{"a cancelled note", "m a esc", ""},
		{"pick a mission", "7 up up enter", "mission:parcel"},
		{"capture a point", "7 right right c y", "capture!:drop"},
		{"engage, repeat and skip", "i y p y s y", "engage! repeat! skip!"},
		{"no nudge on the ground", "v up", ""},
		{"jog", "3 enter y right down left esc right", "jog!:shoulder jog!:elbow"},
		{"jog needs its confirmation", "3 enter right right 3 right", ""},
		{"motor stop from a jog", "2 enter y ctrl+k s t o p enter", "stop-motors!"},
		{"motor stop from a search", "6 / a ctrl+k s t o p enter", "stop-motors!"},
		{"motor stop from a value", "2 c 1 ctrl+k s t o p enter", "stop-motors!"},
		{"a value still takes hold and gas off", "2 c 1 x space enter", "gas-off hold"},
		{"a search takes every letter", "6 / a y x enter", ""},
		{"no value, no change", "2 c enter 2 c n a n enter", ""},
		{"picker keys elsewhere", "enter c y", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			story(t, nil, func(o operator) {
				o.press(c.keys)
				o.sent(strings.Fields(c.want)...)
			})
		})
	}
}

func TestLeavingKeys(t *testing.T) {
	for _, keys := range [][2]string{{"", "q"}, {"", "ctrl+c"}, {"a", "ctrl+c"}, {"m", "ctrl+c"}} {
		story(t, nil, func(o operator) {
			o.press(keys[0])
			if !o.together(keys[1]) {
				o.Errorf("%q does not leave", keys)
			}
		})
	}
}

func TestArmPromptSaysWhatIsVouchedForAndLapses(t *testing.T) {
	story(t, nil, func(o operator) {
		o.press("a")
		o.wait(9 * time.Second)
		o.sees("ARM?", "claws set to perched", "releases the", "opens the gas", "The motors will start", "lapses in 1 s")
		o.wait(1100 * time.Millisecond)
		o.sees("LAPSED")
		o.press("y")
		o.sent()
	})
}

func TestNextOpensTheStationsConfirmation(t *testing.T) {
	for _, verb := range []view.Verb{view.Confirm, view.Resume} {
		story(t, nil, func(o operator) {
			o.station.Change(func(s *view.Status) { s.Next, s.Prompt = verb, "Hands are off the vehicle" })
			o.press("n")
			o.sees("Hands are off the vehicle", "y confirm")
			o.sent()
			o.press("y")
			o.sent(string(verb) + "!")
		})
	}
}

func TestConfirmationDoesNotAnswerALaterGate(t *testing.T) {
	story(t, nil, func(o operator) {
		o.station.Change(func(s *view.Status) { s.Next = view.Confirm })
		o.press("n")
		o.station.Change(func(s *view.Status) { s.PhaseIndex++ })
		o.press("y")
		o.sent()
	})
}

func TestPasteIsNeverKeys(t *testing.T) {
	story(t, nil, func(o operator) {
		o.event(tea.PasteMsg{Content: "ay"})
		o.press("a")
		o.event(tea.PasteMsg{Content: "y"})
		o.press("y ctrl+k")
		o.event(tea.PasteMsg{Content: "stop"})
		o.press("enter")
		o.sent()

		o.press("m")
		o.event(tea.PasteMsg{Content: "a\x1b[2J\n" + strings.Repeat("z", 2*view.MaxTextRunes)})
		o.press("z enter")
		o.sent("mark:a [2J " + strings.Repeat("z", view.MaxTextRunes-6))
	})
}

func TestHeldKeyActsOnce(t *testing.T) {
	for _, delay := range []time.Duration{250 * time.Millisecond, 500 * time.Millisecond, 660 * time.Millisecond} {
		story(t, nil, func(o operator) {
			o.press("n")
			o.wait(delay)
			for range 50 {
				o.press("n")
				o.wait(40 * time.Millisecond)
			}
			o.wait(time.Second)
			o.sent("next")
			o.press("n")
			o.sent("next", "next")
		})
	}
}

func TestBriskPressesAllCount(t *testing.T) {
	story(t, nil, func(o operator) {
		for range 3 {
			o.press("n")
			o.wait(400 * time.Millisecond)
		}
		o.sent("next", "next", "next")
	})
}

func TestHoldOutranksAPressInDoubt(t *testing.T) {
	story(t, nil, func(o operator) {
		o.press("n")
		o.wait(400 * time.Millisecond)
		o.press("n space")
		o.wait(time.Second)
		o.sent("next", "hold")
	})
}
