package tui

import (
	"slices"

	"falconer/core/device"
	"falconer/core/view"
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
	seen := before.LastMessage()
	return slices.ContainsFunc(now.Messages, func(m view.Message) bool { return m.Number > seen && m.Severity == device.Alarm })
}
