package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"falconer/core/view"
	"falconer/tui/screen"
)

// directKeys send their verb without a confirmation.
var directKeys = map[string]view.Verb{
	"g": view.Auto, "space": view.Hold, "l": view.Land, "r": view.Return, "x": view.GasOff, "ctrl+x": view.GasOff,
}

// confirmedKeys open a confirmation.
var confirmedKeys = map[string]view.Verb{
	"a": view.Arm, "d": view.Disarm, "u": view.Resume, "t": view.Take, "b": view.Abort, "o": view.OpenJaws,
}

func (m *model) onKey(press tea.KeyPressMsg) tea.Cmd {
	key := press.String()
	switch {
	case key == "ctrl+c" || key == "q" && m.prompt == nil:
		return tea.Quit
	case key == "ctrl+k":
		m.repeats = repeatGuard{}
		m.askMotorStop()
	case m.prompt != nil && m.prompt.Kind != screen.Confirmation:
		m.repeats = repeatGuard{}
		m.onTyping(press)
	case m.prompt == nil && m.navigate(key):
		m.repeats = repeatGuard{}
		m.state.Notice = nil
	case m.repeats.press(key, m.now):
		m.act(key)
	}
	return nil
}

// act does what a key asks, once it is known not to be a repeat.
func (m *model) act(key string) {
	m.state.Notice = nil
	if m.prompt != nil {
		m.answer(key)
		return
	}
	snapshot := m.state.Snapshot
	if verb, ok := directKeys[key]; ok {
		m.send(view.Request{Verb: verb})
	}
	if verb, ok := confirmedKeys[key]; ok {
		m.askConfirmation(view.Request{Verb: verb})
	}
	switch onMissions := m.state.Page == screen.Missions; {
	case key == "n" && (snapshot.Next == view.Confirm || snapshot.Next == view.Resume):
		m.askConfirmation(view.Request{Verb: snapshot.Next})
	case key == "n":
		m.send(view.Request{Verb: view.Next})
	case key == "m":
		m.askNote()
	case key == "e":
		m.notify(m.exporter.start(snapshot.Run))
	case key == "enter" && onMissions && len(snapshot.Missions) > 0:
		m.send(view.Request{Verb: view.Select, Text: snapshot.Missions[m.state.Mission].Name})
	case key == "c" && onMissions && len(snapshot.Points) > 0:
		m.askConfirmation(view.Request{Verb: view.Capture, Text: snapshot.Points[m.state.Point].Name})
	}
}

// navigate handles the keys that only change what is shown, and reports whether this is one.
func (m *model) navigate(key string) bool {
	const everything = 1 << 20
	page := max(m.state.Height/2, 1)
	switch key {
	case "1", "2", "3", "4", "5", "6", "7":
		m.open(screen.Page(key[0] - '1'))
	case "?":
		if m.state.Page == screen.Help {
			m.open(screen.Overview)
		} else {
			m.open(screen.Help)
		}
	case "esc":
		m.open(screen.Overview)
	case "up", "k":
		m.step(-1)
	case "down", "j":
		m.step(1)
	case "left":
		m.state.Point = within(m.state.Point-1, len(m.state.Snapshot.Points))
	case "right":
		m.state.Point = within(m.state.Point+1, len(m.state.Snapshot.Points))
	case "pgup":
		m.state = m.state.Scrolled(-page)
	case "pgdown":
		m.state = m.state.Scrolled(page)
	case "home":
		m.state = m.state.Scrolled(-everything)
	case "end":
		m.state = m.state.Scrolled(everything)
	default:
		return false
	}
	return true
}

func (m *model) open(page screen.Page) {
	snapshot := m.state.Snapshot
	m.state.Page, m.state.Scroll, m.state.LastMessage = page, 0, 0
	m.state.Mission = max(slices.IndexFunc(snapshot.Missions, func(c view.Choice) bool { return c.Name == snapshot.Mission }), 0)
}

// step moves the picker's cursor, or else scrolls.
func (m *model) step(by int) {
	if m.state.Page == screen.Missions {
		m.state.Mission = within(m.state.Mission+by, len(m.state.Snapshot.Missions))
	} else {
		m.state = m.state.Scrolled(by)
	}
}
