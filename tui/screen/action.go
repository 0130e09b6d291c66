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

// verbKeys are the keys for the verbs that can move a mission on.
var verbKeys = map[view.Verb]string{
	view.Arm: "a", view.Disarm: "d", view.Next: "n", view.Confirm: "n", view.Resume: "u",
	view.Auto: "g", view.Land: "l", view.Return: "r",
}

// nextAction returns the badges and keys that lead the action line, and its text.
func (s State) nextAction() (lead, text string) {
	snap := s.Snapshot
	switch {
	case s.Stalled:
		return layout.Alarm.Badge("LINK STALLED"), "This picture is old. Waiting for your terminal to answer."
	case s.Silence > 0:
		return layout.Alarm.Badge("NO STATION"), fmt.Sprintf("No news for %.0f s. Everything shown is old.", s.Silence.Seconds())
	case snap.TakenOver:
		lead = layout.Alarm.Badge("TAKEN OVER") + " "
	case snap.Holding:
		lead = layout.Warning.Badge("HOLDING") + " "
	case snap.Auto && snap.Running:
		lead = layout.Good.Badge("AUTO") + " "
	case !snap.Running && snap.Outcome == view.OutcomeComplete:
		lead = layout.Good.Badge("COMPLETE") + " "
	}
	text = snap.Detail
	key, hasKey := verbKeys[snap.Next]
	if hasKey {
		lead += label("Next ") + layout.Accent.Badge(key)
		text = firstText(snap.Prompt, string(snap.Next))
		if (snap.Holding || snap.TakenOver) && snap.Detail != "" {
			text += " (" + snap.Detail + ")"
		}
	} else {
		lead += layout.Accent.Bold("▶ "+firstText(snap.Phase, "idle")) + " "
		text = firstText(text, snap.Prompt)
	}
	if !snap.Running && snap.Outcome != "" && snap.Outcome != view.OutcomeComplete {
		text += " (last mission: " + snap.Outcome + ")"
	}
	return lead, text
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
	if !snap.Running && !snap.Armed {
		return append(hints, hint("a", "arm"), hint("n", "next"), hint("7", "missions"), hint("m", "mark"), hint("e", "export"))
	}
	flying := []string{hint("space", "hold"), hint("l", "land"), hint("r", "return"), hint("n", "next"), hint("g", "auto"),
		hint("m", "mark"), hint("b", "abort"), hint("e", "export")}
	if snap.Torch != nil && snap.Torch.Valve {
		hints = append(hints, hint("x", "gas off"))
	}
	if snap.Armed && !snap.Flying {
		hints = append(hints, hint("d", "disarm"))
	}
	return append(hints, flying...)
}
