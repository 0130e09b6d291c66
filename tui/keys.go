package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"falconer/core/view"
	"falconer/tui/screen"
)

// directKeys send their verb without a confirmation.
var directKeys = map[string]view.Verb{
	"space": view.Hold, "l": view.Land, "r": view.Return, "x": view.GasOff, "ctrl+x": view.GasOff,
}

// confirmedKeys open a confirmation.
var confirmedKeys = map[string]view.Verb{
	"a": view.Arm, "d": view.Disarm, "u": view.Resume, "t": view.Take, "b": view.Abort, "o": view.OpenJaws,
	"i": view.Engage, "p": view.Repeat, "s": view.Skip,
}

func (m *model) onKey(press tea.KeyPressMsg) tea.Cmd {
	key := press.String()
	if key == "ctrl+k" { // no text holds it, so nothing that came before may block it
		m.burst, m.pasteEnds = burst{}, m.now
	}
	timer := m.arrived(key)
	switch {
	case key == "ctrl+c":
		m.endBurst()
		return tea.Quit
	case m.burst.text:
		// Keys mashed in a fright look like text too.
		if verb := directKeys[key]; stops(verb) && !m.state.WatchOnly && m.repeats.press(key, m.now) {
			m.send(view.Request{Verb: verb})
		}
	case m.burst.leaves:
	case key == "q" && m.prompt == nil && m.now.Sub(m.archive.leftAt) < repeatDelay: // held, from closing a replay
		m.archive.leftAt = m.now
	case key == "q" && m.prompt == nil && !m.replayingLive():
		m.burst.leaves = true
	case key == "ctrl+k" && !m.state.WatchOnly:
		m.repeats = repeatGuard{}
		m.closeReplay()
		m.askMotorStop()
	case m.prompt != nil && m.prompt.Kind.Typed():
		m.repeats = repeatGuard{}
		m.onTyping(press)
	case m.prompt == nil && m.transport(key):
		m.repeats = repeatGuard{}
	case m.prompt == nil && m.navigate(key):
		m.repeats = repeatGuard{}
		m.state.Notice = nil
		m.followArchive()
	case m.repeats.press(key, m.now):
		m.act(key)
	default:
		m.burst.spent = true
	}
	return timer
}

// act does what a key asks, once it is known not to be a repeat.
func (m *model) act(key string) {
	earlier := m.state.Notice
	m.state.Notice = nil
	run, onRun := m.state.ChosenRun()
	switch {
	case m.state.Replay != nil:
		m.actInReplay(key)
	case m.prompt == nil && key == "enter" && onRun:
		m.openReplay(run)
	case m.state.WatchOnly:
		m.notify(screen.Notice{Failed: true, Title: "WATCH ONLY", Text: "this console's key may look, and do nothing else"})
	case m.prompt == nil && key == "y" && earlier != nil && earlier.Failed:
		m.notify(*earlier) // it says what became of the question
	case m.prompt == nil && key == "y":
		m.notify(screen.Notice{Failed: true, Title: "IGNORED", Text: "there is nothing to confirm"})
	case m.prompt == nil && key == "c" && onRun:
		m.askReview(run)
	case m.prompt == nil:
		m.command(key)
	case m.prompt.steering != nil:
		m.steer(key)
	default:
		m.answer(key)
	}
	// A key that leaves no prompt open has finished its command, or meant nothing.
	if m.prompt == nil {
		m.burst.spend()
	}
}

func (m *model) command(key string) {
	snapshot := m.state.Snapshot
	if verb, ok := directKeys[key]; ok {
		m.order(view.Request{Verb: verb})
	}
	if verb, ok := confirmedKeys[key]; ok {
		m.askConfirmation(view.Request{Verb: verb})
	}
	switch {
	case key == "n" && slices.Contains([]view.Verb{view.Confirm, view.Resume, view.Engage}, snapshot.Next):
		m.askConfirmation(view.Request{Verb: snapshot.Next})
	case key == "n":
		m.proceed(view.Next)
	case key == "g":
		m.proceed(view.Auto)
	case key == "v":
		m.startNudging()
	case key == "w" && snapshot.Recording:
		m.askConfirmation(view.Request{Verb: view.RecordStop})
	case key == "w":
		m.order(view.Request{Verb: view.RecordStart})
	case key == "m":
		m.ask(screen.Prompt{Kind: screen.Note, Title: "MARK", Question: "Note:"}, view.Request{Verb: view.Mark})
	case key == "e":
		m.askExport()
	case key == "enter":
		m.choose()
	case key == "c" && m.state.Page == screen.Missions && len(snapshot.Points) > 0:
		m.askConfirmation(view.Request{Verb: view.Capture, Text: snapshot.Points[m.state.Clamped().Side].Name})
	case key == "c" && m.state.Page == screen.Gripper:
		if threshold, ok := m.state.Threshold(); ok {
			m.askNumber(view.Request{Verb: view.Tune, Text: threshold.Key, Value: threshold.Value})
		}
	}
}

// proceed moves the mission on. One confirmation licenses all of a mission's
// releases and lightings: that of arming or engaging or, for a mission that
// starts with the motors off, the one asked for here.
func (m *model) proceed(verb view.Verb) {
	snapshot := m.state.Snapshot
	if !snapshot.Running && snapshot.Next != view.Arm && hazards(snapshot) != "" {
		m.askConfirmation(view.Request{Verb: verb})
	} else {
		m.order(view.Request{Verb: verb})
	}
}

// choose does what enter does on the page.
func (m *model) choose() {
	request, ok := m.state.Choice()
	switch {
	case !ok:
	case request.Verb == view.Select:
		m.order(request)
	case request.Verb == view.SetParameter && m.state.Snapshot.Armed:
		m.refuse(request.Verb, "only while disarmed")
	case request.Verb == view.SetParameter || request.Verb == view.Tune:
		m.askNumber(request)
	case request.Verb == view.Jog:
		m.askToJog(request.Text)
	default:
		m.askConfirmation(request)
	}
}
