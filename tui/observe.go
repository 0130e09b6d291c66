package tui

import (
	"slices"

	"falconer/core/device"
	"falconer/core/view"
	"falconer/tui/screen"
)

// watch is what a console remembers of earlier snapshots.
type watch struct {
	last   *view.Snapshot
	silent bool
	// bell asks for the terminal's bell. Whoever rings it clears it.
	bell bool
}

// observe takes in the latest snapshot.
func (m *model) observe() {
	w, s := &m.watch, &m.state
	if w.last == nil {
		s.History, s.WatchOnly = new(screen.History), m.options.Operator.WatchOnly
		// Old messages are no news, but an alarm that is still in force is.
		w.last = &view.Snapshot{Messages: s.Snapshot.Messages}
		if none, ok := m.options.Station.(noStation); ok {
			m.archive.player = &player{alone: true, speed: 1}
			m.play(none.reel)
		}
	}
	silent := s.Silence > 0
	alarmed := silent && !w.silent || hasNewAlarm(w.last, s.Snapshot)
	w.bell = w.bell || alarmed
	w.last, w.silent = s.Snapshot, silent
	s.History.Record(s.Snapshot)
	m.describeSteering()
	m.interruptReplay(alarmed)
	m.followArchive()
}

func hasNewAlarm(before, now *view.Snapshot) bool {
	for _, alarm := range now.Alarms {
		if !slices.ContainsFunc(before.Alarms, func(old view.Alarm) bool { return old.Cause == alarm.Cause }) {
			return true
		}
	}
	var seen uint64
	if count := len(before.Messages); count > 0 {
		seen = before.Messages[count-1].Number
	}
	return slices.ContainsFunc(now.Messages, func(m view.Message) bool { return m.Number > seen && m.Severity == device.Alarm })
}
