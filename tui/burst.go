package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"falconer/core/view"
	"falconer/tui/screen"
)

const (
	// burstGap is the silence that ends a burst of keys. Fingers are slower, and a paste is faster.
	burstGap = 25 * time.Millisecond
	// pasteTail is how long after text more of it may follow, since a slow link breaks a paste up.
	pasteTail = time.Second
	// humanMoment is the least time from a question to an answer that counts.
	humanMoment = 100 * time.Millisecond
)

// keysPaused comes burstGap after each key.
type keysPaused struct{}

// burst is the keys that have arrived together. Not every terminal brackets a
// paste, so a burst counts as keys only if it is one harmless command, with any
// keys that only look. The command waits for the burst's end, and anything more makes it text.
type burst struct {
	keys     int
	latest   string // the name of the last key
	latestAt time.Time
	mixed    bool // it is more than one key, pressed or held
	spent    bool // it has given its command, or has had a key that means nothing
	text     bool

	waiting []func() // what its end will do
	grave   bool     // some of that needs a key of its own
	leaves  bool     // and then the console leaves
}

// lookingKeys move about the screens, and are no letters.
var lookingKeys = []string{"esc", "tab", "shift+tab", "up", "down", "left", "right", "pgup", "pgdown", "home", "end"}

// arrived adds a key to the burst, which becomes text if the key may not act. It returns the timer that ends the burst.
func (m *model) arrived(key string) tea.Cmd {
	b := &m.burst
	b.text = b.text || m.now.Before(m.pasteEnds) || !b.admits(key)
	b.mixed = b.mixed || b.keys > 0 && key != b.latest
	b.keys++
	b.latest, b.latestAt = key, m.now
	return tea.Tick(burstGap, func(time.Time) tea.Msg { return keysPaused{} })
}

// admits reports whether a key may follow those so far.
func (b *burst) admits(key string) bool {
	if b.leaves { // a script may end its line
		return key == "q" || key == "enter" || key == "ctrl+j"
	}
	_, opensPage := screen.PageAt(key)
	looks := opensPage || slices.Contains(lookingKeys, key) || (key == "j" || key == "k") && b.waiting == nil
	comesDown := (key == "l" || key == "r") && b.keys == 1 && stops(directKeys[b.latest])
	held := key == b.latest && (b.waiting == nil || key == "enter") // the repeat guard will swallow it
	return !b.spent || looks || key == "q" || comesDown || held
}

// afterBurst does something once its key has proved not to be text.
func (m *model) afterBurst(do func()) {
	b := &m.burst
	if b.keys == 0 {
		do()
		return
	}
	b.spent, b.waiting = true, append(b.waiting, do)
}

// order sends a request when its burst ends. Holding and closing the gas never wait.
func (m *model) order(request view.Request) {
	b := &m.burst
	if stops(request.Verb) {
		b.spend()
		m.send(request)
		return
	}
	b.grave = b.grave || b.keys > 0 && needsOwnKey(request)
	m.afterBurst(func() { m.send(request) })
}

// spend lets no further command into the burst. A key that the repeat guard held back acts outside any.
func (b *burst) spend() { b.spent = b.keys > 0 }

func stops(verb view.Verb) bool { return verb == view.Hold || verb == view.GasOff }

// needsOwnKey reports whether a request may start motors, steer, release a load
// or open gas, and so must not come in company. The motor stop has its word instead.
func needsOwnKey(request view.Request) bool {
	verb := request.Verb
	return verb == view.Next || verb == view.Auto || verb == view.Nudge || request.Confirmed && verb != view.StopMotors
}

// hasty reports whether an answer came with its question, as in a paste, and
// says so. The prompt stays open, since a link can bunch honest keys too.
func (m *model) hasty(key string) bool {
	if m.prompt.paused && m.now.Sub(m.prompt.openedAt) >= humanMoment {
		return false
	}
	m.burst.spend()
	m.notify(screen.Notice{Failed: true, Title: "TOO SOON", Text: key + " came with the question, as in a paste; press it again"})
	return true
}

func (m *model) onKeysPaused() tea.Cmd {
	if m.now.Sub(m.burst.latestAt) < burstGap {
		return nil
	}
	return m.endBurst()
}

// endBurst does what the burst asked for, unless it was text.
func (m *model) endBurst() tea.Cmd {
	b := m.burst
	m.burst = burst{}
	if m.prompt != nil {
		m.prompt.paused = true
	}
	if b.text || b.grave && b.mixed {
		if b.keys > 1 {
			m.pasteEnds = m.now.Add(pasteTail)
		}
		m.ignorePaste()
		return nil
	}
	for _, do := range b.waiting {
		do()
	}
	if b.leaves {
		return tea.Quit
	}
	return nil
}

// onPaste takes a bracketed paste into a note, a search or a value. Anywhere else it only cancels a prompt.
func (m *model) onPaste(text string) {
	if p := m.prompt; p != nil && p.Kind.Typed() && p.Kind != screen.MotorStop {
		m.retype(p.Typed + view.Plain(text))
		return
	}
	m.ignorePaste()
}

func (m *model) ignorePaste() {
	m.prompt, m.repeats = nil, repeatGuard{}
	m.notify(screen.Notice{Failed: true, Title: "IGNORED", Text: "pasted text does not act as keys"})
}
