package tui

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"falconer/core/view"
	"falconer/tui/screen"
)

// promptLife is how long a confirmation stays open.
const promptLife = 10 * time.Second

// prompt is an open question and the request that its answer sends.
type prompt struct {
	screen.Prompt
	request view.Request
	ends    time.Time
	phase   int // the mission's when the prompt opened
}

func (p *prompt) shown(now time.Time) *screen.Prompt {
	if p == nil {
		return nil
	}
	shown := p.Prompt
	shown.Left = p.ends.Sub(now)
	return &shown
}

func (m *model) ask(shown screen.Prompt, request view.Request) {
	m.state.Notice = nil
	m.prompt = &prompt{Prompt: shown, request: request, ends: m.now.Add(promptLife), phase: m.state.Snapshot.PhaseIndex}
}

func (m *model) askConfirmation(request view.Request) {
	request.Confirmed, request.Take = true, request.Verb == view.Take
	title := strings.ToUpper(string(request.Verb)) + "?"
	m.ask(screen.Prompt{Kind: screen.Confirmation, Title: title, Question: question(request, m.state.Snapshot)}, request)
}

// question says what the operator is about to confirm, in the station's words if it has any.
func question(request view.Request, snapshot *view.Snapshot) string {
	const motors = "The motors will start. Is everyone clear?"
	if request.Verb == snapshot.Next && snapshot.Prompt != "" {
		switch {
		case request.Verb == view.Arm:
			return snapshot.Prompt + ". " + motors
		case snapshot.Vouching():
			return "Only if you can see it yourself: " + snapshot.Prompt
		}
		return snapshot.Prompt
	}
	switch request.Verb {
	case view.Arm:
		if snapshot.Bench {
			return "The mission will start, with the motors off."
		}
		return motors
	case view.Disarm:
		return "The motors will stop."
	case view.Resume:
		return "The station will steer the vehicle again."
	case view.Take:
		return "This console will command, and the others will watch."
	case view.Abort:
		return "The mission will end. In the air, the vehicle holds until you land or return."
	case view.OpenJaws:
		return "The jaws will open and let go of any load."
	case view.Capture:
		return "The point " + request.Text + " will move to where the vehicle stands."
	default:
		return "The mission will go on."
	}
}

func (m *model) askNote() {
	m.ask(screen.Prompt{Kind: screen.Note, Title: "MARK", Question: "Note:"}, view.Request{Verb: view.Mark})
}

func (m *model) askMotorStop() {
	question := "A flying vehicle will fall. Type " + screen.StopWord + ", then enter:"
	m.ask(screen.Prompt{Kind: screen.MotorStop, Title: "STOP MOTORS?", Question: question},
		view.Request{Verb: view.StopMotors, Confirmed: true})
}

// expirePrompt closes a confirmation that is too old, or whose gate has gone:
// its y must not answer a later question.
func (m *model) expirePrompt() {
	p, snapshot := m.prompt, m.state.Snapshot
	if p == nil || p.Kind == screen.Note {
		return
	}
	gateGone := p.request.Verb == view.Confirm && (snapshot.Next != view.Confirm || snapshot.PhaseIndex != p.phase)
	if gateGone || m.now.After(p.ends) {
		m.prompt = nil
		m.notify(screen.Notice{Failed: true, Title: "LAPSED", Text: string(p.request.Verb) + " was not sent"})
	}
}

// answer closes a confirmation. Holding and closing the gas act as well as cancel.
func (m *model) answer(key string) {
	request := m.prompt.request
	m.prompt = nil
	if key == "y" {
		m.send(request)
	} else if verb := directKeys[key]; verb == view.Hold || verb == view.GasOff {
		m.send(view.Request{Verb: verb})
	}
}

// onTyping edits a note or the word that stops the motors.
func (m *model) onTyping(press tea.KeyPressMsg) {
	p, key := m.prompt, press.String()
	stopping := p.Kind == screen.MotorStop
	switch {
	case key == "ctrl+x" || key == "x" && stopping:
		m.send(view.Request{Verb: view.GasOff})
	case key == "esc" || key == "space" && stopping:
		m.answer(key)
	case key == "enter":
		m.enter()
	case key == "backspace":
		typed := []rune(p.Typed)
		p.Typed = string(typed[:max(len(typed)-1, 0)])
	case key == "ctrl+u":
		p.Typed = ""
	case key == "space":
		p.add(" ")
	default:
		p.add(view.Plain(press.Text))
	}
}

func (m *model) enter() {
	p := m.prompt
	m.prompt = nil
	switch {
	case p.Kind == screen.Note:
		p.request.Text = view.Plain(p.Typed)
		m.send(p.request)
	case strings.EqualFold(p.Typed, screen.StopWord):
		m.send(p.request)
	default:
		m.refuse(view.StopMotors, "the word is "+screen.StopWord+"; press ctrl+k to try again")
	}
}

// onPaste takes pasted text into a note. Anywhere else it only cancels a prompt.
func (m *model) onPaste(text string) {
	if m.prompt != nil && m.prompt.Kind == screen.Note {
		m.prompt.add(view.Plain(text))
		return
	}
	m.prompt = nil
	m.notify(screen.Notice{Failed: true, Title: "IGNORED", Text: "pasted text does not act as keys"})
}

func (p *prompt) add(text string) {
	typed := []rune(p.Typed + text)
	p.Typed = string(typed[:min(len(typed), view.MaxTextRunes)])
}
