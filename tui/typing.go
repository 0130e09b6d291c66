package tui

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"falconer/core/geom"
	"falconer/core/view"
	"falconer/tui/screen"
)

// onTyping edits the line of a prompt. Where spaces and the letter x have no
// use, they still hold and close the gas.
func (m *model) onTyping(press tea.KeyPressMsg) {
	p, key := m.prompt, press.String()
	prose := p.Kind.Prose()
	switch {
	case (key == "ctrl+x" || key == "x" && !prose) && m.state.WatchOnly:
	case key == "ctrl+x" || key == "x" && !prose:
		m.send(view.Request{Verb: view.GasOff})
	case key == "esc" || key == "space" && !prose:
		m.retype("")
		m.answer(key)
	case key == "enter":
		m.enter()
	case key == "backspace":
		typed := []rune(p.Typed)
		m.retype(string(typed[:max(len(typed)-1, 0)]))
	case key == "ctrl+u":
		m.retype("")
	case key == "up" && p.Kind == screen.Number:
		m.stepNumber(1)
	case key == "down" && p.Kind == screen.Number:
		m.stepNumber(-1)
	case key == "space":
		m.retype(p.Typed + " ")
	default:
		m.retype(p.Typed + view.Plain(press.Text))
	}
}

func (m *model) retype(text string) {
	p, typed := m.prompt, []rune(text)
	p.Typed = string(typed[:min(len(typed), view.MaxTextRunes)])
	switch p.Kind {
	case screen.Search:
		m.state.Place = screen.Place{Page: m.state.Page, Least: m.state.Least, Search: p.Typed}
	case screen.Number, screen.Moment:
		p.ends = m.now.Add(promptLife)
	}
}

func (m *model) enter() {
	p := m.prompt
	if p.Kind == screen.MotorStop && m.hasty("enter") {
		return
	}
	m.prompt, m.state.Notice = nil, nil
	// Enter also acts on a page, where holding it must not go on to do so.
	m.repeats.press("enter", m.now)
	switch {
	case p.then != nil:
		p.then(view.Plain(p.Typed))
	case p.Kind == screen.Note:
		p.request.Text = view.Plain(p.Typed)
		m.order(p.request)
	case p.Kind == screen.Number:
		m.enterNumber(p)
	case p.Kind == screen.Search:
	case strings.EqualFold(p.Typed, screen.StopWord):
		m.order(p.request)
	default:
		m.refuse(view.StopMotors, "the word is "+screen.StopWord+"; press ctrl+k to try again")
	}
	m.burst.spent = m.prompt == nil
}

// tunable returns the setting that a request would tune. An autopilot's parameter has no bounds, and steps by one.
func (m *model) tunable(request view.Request) view.Tunable {
	all := m.state.Snapshot.Tunables
	if at := slices.IndexFunc(all, func(t view.Tunable) bool { return t.Key == request.Text }); at >= 0 && request.Verb == view.Tune {
		return all[at]
	}
	return view.Tunable{Least: math.Inf(-1), Most: math.Inf(1), Step: 1}
}

// askNumber asks for a new value of the request's setting, whose Value is the present one.
func (m *model) askNumber(request view.Request) {
	question := request.Text + " is " + screen.Figure(request.Value)
	if request.Verb == view.Tune {
		bounds := m.tunable(request)
		question += fmt.Sprintf(" (%s to %s)", screen.Figure(bounds.Least), screen.Figure(bounds.Most))
	}
	m.ask(screen.Prompt{Kind: screen.Number, Title: strings.ToUpper(string(request.Verb)), Question: question + ". New value:"}, request)
}

func number(text string) (float64, bool) {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return value, err == nil && geom.Finite(value)
}

func (m *model) stepNumber(steps float64) {
	value, ok := number(m.prompt.Typed)
	if !ok {
		value = m.prompt.request.Value
	}
	bounds := m.tunable(m.prompt.request)
	m.retype(screen.Figure(min(max(value+steps*bounds.Step, bounds.Least), bounds.Most)))
}

func (m *model) enterNumber(p *prompt) {
	value, ok := number(p.Typed)
	p.request.Value = value
	switch {
	case p.Typed == "":
	case !ok:
		m.refuse(p.request.Verb, fmt.Sprintf("%.20q is not a number such as 0.25", p.Typed))
	case p.request.Verb.NeedsConfirmation():
		m.askConfirmation(p.request)
	default:
		m.order(p.request)
	}
}
