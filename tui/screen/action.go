package screen

import (
	"fmt"
	"math"
	"time"

	"github.com/charmbracelet/x/ansi"

	"falconer/core/view"
	"falconer/tui/layout"
)

// PromptKind is how a prompt is answered.
type PromptKind int

// The kinds of prompt.
const (
	Confirmation PromptKind = iota // with y
	Note                           // with any text
	MotorStop                      // with StopWord
)

// StopWord is what the operator types to stop the motors.
const StopWord = "stop"

// Prompt is an open question.
type Prompt struct {
	Kind     PromptKind
	Title    string
	Question string
	Typed    string
	Left     time.Duration // until it lapses; a note does not
}

// Notice is the outcome of something that the operator did.
type Notice struct {
	Failed bool
	Title  string
	Text   string
	// Verbatim are paths and commands. Each starts a row and breaks only at the window's edge.
	Verbatim []string
}

// action returns the open prompt or the next action, below any notice.
func (s State) action() []string {
	var rows []string
	if s.Notice != nil {
		rows = s.Notice.rows(s.Width)
	}
	if s.Prompt != nil {
		return append(rows, s.Prompt.rows(s.Width)...)
	}
	lead, text := s.nextAction()
	return append(rows, layout.Hang(" "+lead+" ", text, layout.Normal, s.Width-1)...)
}

func (n *Notice) rows(width int) []string {
	style := layout.Good
	if n.Failed {
		style = layout.Alarm
	}
	rows := layout.Hang(" "+style.Badge(n.Title)+" ", view.Plain(n.Text), layout.Strong, width-1)
	for _, text := range n.Verbatim {
		text = view.Plain(text)
		for from := 0; from < layout.Width(text); from += width {
			rows = append(rows, ansi.Cut(text, from, from+width))
		}
	}
	return rows
}

func (p *Prompt) rows(width int) []string {
	style := layout.Warning
	switch p.Kind {
	case Note:
		style = layout.Accent
	case MotorStop:
		style = layout.Alarm
	}
	text := view.Plain(p.Question)
	if p.Kind != Confirmation {
		text += " " + p.Typed + "▁"
	}
	return layout.Hang(" "+style.Badge(p.Title)+" ", text, layout.Strong, width-1)
}

func firstText(text, otherwise string) string {
	if text == "" {
		return otherwise
	}
	return text
}

func hint(key, does string) string { return layout.Strong.Paint(key) + " " + label(does) }

// helpLine names the keys that matter now, the most needed first.
func (s State) helpLine() string {
	stop := hint("^K", "stop")
	always := stop + "  " + hint("?", "help") + "  " + hint("q", "quit")
	hints := s.pageHints()
	if p := s.Prompt; p != nil {
		lapse := label(fmt.Sprintf("lapses in %.0f s", math.Ceil(p.Left.Seconds())))
		switch p.Kind {
		case Confirmation:
			hints, always = []string{hint("y", "confirm"), label("any other key cancels"), lapse, hint("x", "gas off")}, stop
		case Note:
			hints, always = []string{hint("enter", "mark"), hint("esc", "cancel"), hint("^X", "gas off")}, stop
		case MotorStop:
			hints, always = []string{hint(StopWord+" enter", "stop motors"), hint("esc", "cancel"), lapse}, hint("x", "gas off")
		}
	}
	return " " + layout.Spread(layout.Join(hints, "  ", s.Width-layout.Width(always)-4), always, s.Width-2)
}

func (s State) pageHints() []string {
	snap := s.Snapshot
	var hints []string
	if s.watching() {
		hints = append(hints, hint("t", "take command"))
	}
	switch s.Page {
	case Missions:
		hints = append(hints, hint("↑↓", "mission"), hint("enter", "select"), hint("←→", "point"), hint("c", "capture"))
	case Checks, Messages, Help:
		hints = append(hints, hint("↑↓", "scroll"))
	}
	if snap.Torch != nil && snap.Torch.Valve {
		hints = append(hints, hint("x", "gas off"))
	}
	return append(append(hints, s.missionHints()...), hint("m", "mark"), hint("e", "export"))
}

// missionHints leaves out the keys that the vehicle's state rules out.
func (s State) missionHints() []string {
	snap := s.Snapshot
	var hints []string
	add := func(when bool, key, does string) {
		if when {
			hints = append(hints, hint(key, does))
		}
	}
	commands, idle := !s.watching(), !snap.Running && !snap.Armed
	add(commands && snap.Next == view.Arm, "a", "arm")
	add(commands && snap.Armed && !snap.Flying, "d", "disarm")
	add(snap.Running, "space", "hold")
	add(commands && snap.Flying, "l", "land")
	add(commands && snap.Flying, "r", "return")
	add(commands && snap.Next != view.Arm, "n", "next")
	add(commands && snap.Running, "g", "auto")
	add(commands && snap.Running && !snap.Flying, "b", "abort")
	add(idle && s.Page != Checks, "5", "checks")
	add(idle && s.Page != Missions, "7", "missions")
	return hints
}
