package tui

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"falconer/core/view"
	"falconer/tui/internal/fake"
	"falconer/tui/screen"
)

// tiny is a window that costs little to draw, for the stories with many keys.
var tiny = tea.WindowSizeMsg{Width: 4, Height: 1}

// pour sends text as one burst of keys, as a terminal that does not bracket a paste would.
func (o operator) pour(text string) {
	names := map[rune]string{' ': "space", '\n': "enter", '\v': "ctrl+k"}
	for _, letter := range text {
		name, named := names[letter]
		if !named {
			name = string(letter)
		}
		o.model.Update(keyPress(name))
	}
	time.Sleep(burstGap)
	o.event(keysPaused{})
}

// show makes the station show a snapshot, on its own clock.
func (o operator) show(snapshot *view.Snapshot) {
	o.station.Edit(func(s *view.Snapshot) { snapshot.TimeS, *s = s.TimeS, *snapshot })
	o.wait(refreshPeriod)
}

func (o operator) sentNothingGrave(after string) {
	o.Helper()
	grave := []view.Verb{
		view.Arm, view.Disarm, view.Engage, view.OpenJaws, view.Jog, view.Nudge,
		view.StopMotors, view.Next, view.Auto, view.Confirm, view.Resume,
	}
	for _, request := range o.station.Requests() {
		if slices.Contains(grave, request.Verb) {
			o.Fatalf("%q sent %s", after, request.Verb)
		}
	}
}

// bench is a mission that releases a load and opens gas, and that starts with no arming.
func bench() *view.Snapshot {
	snapshot := fake.Lab()
	snapshot.Bench, snapshot.Next, snapshot.Prompt = true, view.Next, "Start release"
	return snapshot
}

func TestNoSingleOrHeldKeyDoesAnythingGrave(t *testing.T) {
	story(t, nil, func(o operator) {
		o.show(bench())
		o.event(tiny)
		keys := []string{"enter", "space", "up", "right", "ctrl+k"}
		for letter := '!'; letter <= '~'; letter++ {
			keys = append(keys, string(letter))
		}
		for _, page := range []string{"1", "2"} {
			for _, key := range keys {
				o.model.Update(keyPress(page))
				for _, gap := range []time.Duration{time.Second, 500 * time.Millisecond, 33 * time.Millisecond, 33 * time.Millisecond, time.Second} {
					time.Sleep(gap)
					o.model.Update(keysPaused{})
					o.model.Update(tick{})
					o.model.Update(keyPress(key))
				}
				time.Sleep(time.Second)
				o.model.Update(keysPaused{})
				o.model.Update(keyPress("esc"))
				o.sentNothingGrave(key)
			}
		}
	})
}

func TestAMissionThatNeedsNoArmingIsConfirmedOnce(t *testing.T) {
	story(t, nil, func(o operator) {
		o.show(bench())
		o.press("g")
		o.sees("releases the load")
		o.sent()
		o.press("y")
		o.station.Change(func(s *view.Status) { s.Running = true })
		o.press("n")
		o.sent("auto!", "next")

		walk := bench()
		walk.Phases = []view.Phase{{Name: "walk"}}
		o.show(walk)
		o.press("g")
		o.sent("auto!", "next", "auto")
	})
}

func TestUnbracketedPasteIsNeverKeys(t *testing.T) {
	texts := []string{
		"ay", "dy", "oy", "iy", "ayg", "2ay1", "ayy", "1n", "g2", "\vstop\n", "\vstop\n\n", "a\vstop\n",
		"okay", "aye", "ay\n", " ay", "ayay", "lay", "kay", "eay", "day", "dynamic", "oyster", "no", "go", "nn", "gg", "n\n",
		"stay away, they say", "my day\nay", "2\nyes", "stop\n", "\vstop\nmore", "git commit -m 'any day'\n",
	}
	random := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		text := make([]byte, 6+random.IntN(20))
		for i := range text {
			text[i] = "adoiungyyy \n"[random.IntN(12)]
		}
		texts = append(texts, string(text))
	}
	story(t, nil, func(o operator) {
		o.event(tiny)
		o.station.Change(func(s *view.Status) { s.Running, s.Waiting, s.Next = true, true, view.Next })
		for _, text := range texts {
			o.pour(text)
			time.Sleep(pasteTail)
			o.event(tick{})
			o.sentNothingGrave(text)
			o.model.prompt = nil
		}
	})
}

func TestAPasteThatALinkBrokeUpIsStillText(t *testing.T) {
	story(t, nil, func(o operator) {
		o.pour("any-d")
		o.wait(600 * time.Millisecond)
		o.pour("ay")
		o.sees("IGNORED")
		o.sent()
		o.pour("\v")
		o.wait(humanMoment)
		o.pour("stop\n\n")
		o.sent("stop-motors!")
	})
}

func TestAHeldKeyThatALinkBunchesUpBlocksNothing(t *testing.T) {
	story(t, nil, func(o operator) {
		o.pour("     ")
		o.press("l")
		o.sent("hold", "land")
	})
}

func TestKeysThatComeTogether(t *testing.T) {
	for _, c := range []struct {
		keys, sent, shows string
		leaves            bool
	}{
		{keys: "m o k enter", sent: "mark:ok"},
		{keys: "space l", sent: "hold land"},
		{keys: "l pgdown left 8", sent: "land", shows: "[8 Map]"},
		{keys: "7 j right", shows: "▸ drop"},
		{keys: "7 q", leaves: true},
		{keys: "7 j q", leaves: true},
		{keys: "space q", sent: "hold", leaves: true},
		{keys: "l q enter", sent: "land", leaves: true},
		{keys: "q q q", leaves: true},
		{keys: "z z space z", sent: "hold", shows: "IGNORED"},
		{keys: "q u i t", shows: "IGNORED"},
		{keys: "q 1", shows: "IGNORED"},
		{keys: "q x", sent: "gas-off", shows: "IGNORED"},
		{keys: "n q", shows: "IGNORED"},
		{keys: "v +", shows: "IGNORED"},
	} {
		t.Run(c.keys, func(t *testing.T) {
			story(t, nil, func(o operator) {
				o.show(fake.Busy())
				if leaves := o.together(c.keys); leaves != c.leaves {
					o.Errorf("leaving is %t", leaves)
				}
				o.sent(strings.Fields(c.sent)...)
				o.sees(c.shows)
			})
		})
	}
}

func TestOnlyAKeyThatComesAloneSteers(t *testing.T) {
	for _, c := range []struct{ mode, keys, sent string }{
		{"v", "up up up", "nudge"}, {"v", "right right", "nudge"}, {"3 enter y", "left left", "jog!:shoulder"},
		{"v", "- 1", ""}, {"v", "up left", ""}, {"3 enter y", "left right", ""},
	} {
		t.Run(c.keys, func(t *testing.T) {
			story(t, nil, func(o operator) {
				o.show(fake.Busy())
				o.press(c.mode)
				o.together(c.keys)
				o.sent(strings.Fields(c.sent)...)
			})
		})
	}
}

func TestAPastedWordStartsNoExport(t *testing.T) {
	story(t, nil, func(o operator) {
		o.pour("echo")
		o.wait(time.Second)
		o.sees("IGNORED")
	})
}

func TestAnAnswerThatCameWithItsQuestionCanBeGivenAgain(t *testing.T) {
	for _, c := range []struct{ together, again, want string }{{"ay", "y", "arm!"}, {"\vstop\n", "enter", "stop-motors!"}} {
		story(t, nil, func(o operator) {
			o.pour(c.together)
			o.wait(300 * time.Millisecond)
			o.sees("TOO SOON", "lapses in")
			o.sent()
			o.press(c.again)
			o.wait(300 * time.Millisecond)
			o.sent(c.want)
		})
	}
}

func TestAnAnswerNeedsBothAMomentAndAPause(t *testing.T) {
	story(t, nil, func(o operator) {
		o.pour("a")
		o.pour("y")
		o.sees("TOO SOON")
		o.press("esc")
		o.event(keyPress("a"))
		time.Sleep(2 * humanMoment) // the console was busy, with the y already waiting
		o.pour("y")
		o.sees("TOO SOON")
		o.sent()
	})
}

func TestNoConfirmationVanishesInSilence(t *testing.T) {
	story(t, nil, func(o operator) {
		o.press("y")
		o.sees("nothing to confirm")
		o.press("a f y")
		o.sees("arm was not sent")
		o.press("a")
		for _, next := range []view.Verb{"", view.Arm} {
			o.station.Change(func(s *view.Status) { s.Next = next })
			o.wait(refreshPeriod)
		}
		o.press("y")
		o.sent("arm!")
	})
}

func TestAConfirmationLapsesWithItsOccasion(t *testing.T) {
	for key, change := range map[string]func(*view.Status){
		"a": func(s *view.Status) { s.Mission = "another" },
		"s": func(s *view.Status) { s.PhaseIndex++ },
		"d": func(*view.Status) { time.Sleep(promptLife) },
	} {
		story(t, nil, func(o operator) {
			o.press(key)
			status := o.station.Snapshot().Status
			change(&status)
			o.station.Change(func(s *view.Status) { *s = status })
			o.wait(2 * time.Second)
			o.press("y")
			o.sent()
		})
	}
}

func TestMotorStopWorksFromEveryScreen(t *testing.T) {
	for _, page := range append(screen.Pages(), screen.Menu) {
		story(t, nil, func(o operator) {
			o.show(fake.Busy())
			o.model.state = o.model.state.Opened(page)
			o.press("ctrl+k s t o p enter v ctrl+k s t o p enter")
			o.sent("stop-motors!", "stop-motors!")
		})
	}
}

func TestAWatchOnlyConsoleSendsNothing(t *testing.T) {
	story(t, nil, func(o operator) {
		o.model.state.WatchOnly = true
		o.press("a y space x ctrl+x n g t y m e w 2 enter y c ctrl+k s t o p enter 6 / ctrl+x enter")
		o.pour("zz x")
		o.event(tea.PasteMsg{Content: "ay"})
		o.sent()
		o.sees("WATCH ONLY", "[6 Messages]")
	})
}
