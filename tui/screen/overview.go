package screen

import (
	"slices"

	"falconer/tui/layout"
)

// The least window in which every payload has its own panels on the overview.
const fullWidth, fullHeight = 78, 22

// wideWidth is the width from which the overview has room for one more panel.
const wideWidth = 130

// The shares of the overview's panels are their widths in a window of 80 columns.
func (s State) overviewPage() []layout.Band {
	if s.Width < fullWidth || s.Height < fullHeight {
		return s.compactOverview()
	}
	snap := s.Snapshot
	top := []layout.Panel{s.phasePanel(), s.vehiclePanel()}
	var gripper, payloads []layout.Panel
	if snap.Gripper != nil {
		gripper = []layout.Panel{s.jawsPanel(), s.currentPanel()}
	}
	if snap.Torch != nil {
		payloads = append(payloads, s.torchPanel())
	}
	if snap.Claw != nil {
		payloads = append(payloads, s.clawPanel())
	}
	if payloads == nil {
		gripper, payloads = nil, gripper
	}
	if gripper == nil || s.Width >= wideWidth {
		top = append(top, s.targetPanel())
	}
	top = append(top, gripper...)

	if payloads == nil {
		rows := s.contentRows(2)
		return []layout.Band{{Height: rows / 2, Panels: top}, {Height: rows - rows/2, Panels: s.journalPanels()}}
	}
	const payloadRows = 6
	rows := s.contentRows(3)
	upper := max(rows*35/100, payloadRows)
	middle := max(rows*42/100, payloadRows)
	if gripper == nil {
		middle++
	}
	return []layout.Band{
		{Height: upper, Panels: top},
		{Height: middle, Panels: payloads},
		{Height: rows - upper - middle, Panels: s.journalPanels()},
	}
}

// journalPanels are the latest messages and, before a run, the pre-flight checks.
func (s State) journalPanels() []layout.Panel {
	if !s.beforeArming() {
		return []layout.Panel{s.messagesPanel()}
	}
	return []layout.Panel{s.preflightPanel(), s.messagesPanel()}
}

// compactOverview gives each payload one row.
func (s State) compactOverview() []layout.Band {
	const (
		mostUpperRows = 8
		twoPanelWidth = 36
	)
	top := []layout.Panel{s.phasePanel(), s.vehiclePanel()}
	journal := s.journalPanels()
	if s.Width < twoPanelWidth {
		top = top[:1]
	}
	if s.Width < fullWidth && len(journal) > 1 {
		journal = journal[1:]
		if s.failedChecks() > 0 {
			journal = []layout.Panel{s.preflightPanel()}
		}
	}
	payloads := s.payloadSummaries()
	rows := s.contentRows(3) - len(payloads)
	upper := min(max(rows*2/3, 3), mostUpperRows)
	if len(payloads) == 0 || rows <= upper {
		payloads, rows = nil, s.contentRows(2)
	}
	if rows <= upper {
		return s.whole(top...)
	}
	return []layout.Band{
		{Height: upper, Panels: top},
		{Height: len(payloads), Panels: []layout.Panel{fixedPanel("Payloads", 1, payloads)}},
		{Height: rows - upper, Panels: journal},
	}
}

func (s State) payloadSummaries() []string {
	rows := []string{s.gripperSummary(), s.torchSummary(), s.clawSummary()}
	return slices.DeleteFunc(rows, func(row string) bool { return row == "" })
}
