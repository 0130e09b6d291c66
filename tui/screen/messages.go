package screen

import (
	"fmt"
	"slices"

	"falconer/core/device"
	"falconer/core/view"
	"falconer/tui/layout"
)

// messageRows wraps one message. A sign before the sender repeats its severity.
func messageRows(message view.Message, width int) []string {
	sign, style := " ", layout.Normal
	switch message.Severity {
	case device.Warning:
		sign, style = "!", layout.Warning
	case device.Alarm:
		sign, style = "‼", layout.Alarm+layout.Strong
	}
	lead := clock(message.TimeS) + style.Paint(sign)
	text := view.Plain(message.Text)
	if message.From != "station" {
		text = layout.Cut(view.Plain(message.From), 20) + ": " + text
	}
	return layout.Hang(lead+" ", text, style, width)
}

// latestRows returns the last rows of the messages, wrapping no more of them than it needs.
func latestRows(messages []view.Message, width, height int) []string {
	var rows []string
	for _, message := range slices.Backward(messages) {
		if len(rows) >= height {
			break
		}
		rows = append(layout.Window(messageRows(message, width), 0, height), rows...)
	}
	return layout.Window(rows, len(rows), height)
}

func (s State) messagesPanel() layout.Panel {
	return layout.Panel{Title: "Messages", Share: 58, Draw: func(width, height int) []string {
		return latestRows(folded(s.Snapshot.Messages, height), width, height)
	}}
}

// folded returns the latest messages, with a repeated one once and its count,
// so that an impatient key does not sweep everything else off the overview.
func folded(messages []view.Message, most int) []view.Message {
	var kept []view.Message
	count := 0
	for i := len(messages) - 1; i >= 0 && len(kept) < most; i-- {
		count++
		if i > 0 && messages[i-1].From == messages[i].From && messages[i-1].Text == messages[i].Text {
			continue
		}
		latest := messages[i+count-1]
		if count > 1 {
			latest.Text += fmt.Sprintf(" (×%d)", count)
		}
		kept, count = append(kept, latest), 0
	}
	slices.Reverse(kept)
	return kept
}

func (s State) messagesPage() []layout.Band {
	panel, shown := s.messagesPanel(), s.messagesShown()
	panel.Draw = func(width, height int) []string {
		if shown == 0 {
			return []string{"None to show."}
		}
		return latestRows(s.Snapshot.Messages[:shown], width, height)
	}
	notes := []string{s.searchNote(), ""}
	if s.Least != "" {
		notes[1] = layout.Warning.Bold("from " + string(s.Least) + " up")
	}
	if shown < len(s.Snapshot.Messages) {
		notes = append(notes, layout.Warning.Paint("newer below: end follows them"))
	}
	panel.Note = layout.Join(notes, "  ", s.Width-len(panel.Title)-2*layout.Margin)
	return s.whole(panel)
}

// filteredMessages are those that pass the search and the least severity.
func (s State) filteredMessages() []view.Message {
	ranks := []device.Severity{device.Info, device.Warning, device.Alarm}
	return slices.DeleteFunc(slices.Clone(s.Snapshot.Messages), func(m view.Message) bool {
		return slices.Index(ranks, m.Severity) < slices.Index(ranks, s.Least) || !s.matches(m.From+": "+m.Text)
	})
}

// messagesShown counts the messages up to the foot of their page.
func (s State) messagesShown() int {
	messages := s.Snapshot.Messages
	newer := slices.IndexFunc(messages, func(m view.Message) bool { return m.Number > s.LastMessage })
	if s.LastMessage == 0 || newer < 0 {
		return len(messages)
	}
	return max(newer, s.messagesOnFirstPage())
}

// messagesOnFirstPage counts the oldest messages that fit on the page together.
func (s State) messagesOnFirstPage() int {
	rows := 0
	for i, message := range s.Snapshot.Messages {
		rows += len(messageRows(message, s.Width-layout.Margin))
		if rows > s.contentRows(1) {
			return max(i, 1)
		}
	}
	return len(s.Snapshot.Messages)
}

// scrolledMessage returns LastMessage after scrolling by a number of messages.
func (s State) scrolledMessage(by int) uint64 {
	shown := max(s.messagesShown()+by, s.messagesOnFirstPage())
	if shown >= len(s.Snapshot.Messages) {
		return 0
	}
	return s.Snapshot.Messages[shown-1].Number
}
