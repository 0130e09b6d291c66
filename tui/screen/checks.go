package screen

import (
	"fmt"

	"falconer/core/view"
	"falconer/tui/layout"
)

// beforeArming reports whether the pre-flight checks decide what happens next.
func (s State) beforeArming() bool {
	snap := s.Snapshot
	return !snap.Armed && (!snap.Running || snap.Next == view.Arm || snap.Waiting && snap.Next == "")
}

func (s State) failedChecks() int {
	failed := 0
	for _, check := range s.Snapshot.Checks {
		if !check.OK {
			failed++
		}
	}
	return failed
}

func (s State) checksNote() string {
	if failed := s.failedChecks(); failed > 0 {
		return layout.Alarm.Bold(fmt.Sprintf("%d of %d failed", failed, len(s.Snapshot.Checks)))
	}
	return qualityOf(true, s.Silence > 0).note()
}

// preflightPanel is the overview's: the failed checks, or a summary.
func (s State) preflightPanel() layout.Panel {
	checks := s.Snapshot.Checks
	panel := layout.Panel{Title: "Pre-flight", Note: s.checksNote(), Share: 21}
	if s.failedChecks() > 0 {
		panel.Share = 80
		panel.Draw = func(width, height int) []string {
			if s.failedChecks() < height {
				return s.checkRows(width)
			}
			var rows []string
			for _, check := range checks {
				if !check.OK {
					rows = append(rows, layout.Alarm.Bold("✗ "+check.Name+":")+" "+check.Detail)
				}
			}
			return rows
		}
		return panel
	}
	panel.Draw = func(width, _ int) []string {
		if len(checks) == 0 {
			return []string{label("no checks yet")}
		}
		names := ""
		for _, check := range checks {
			names += ", " + check.Name
		}
		summary := layout.Good.Bold(fmt.Sprintf("✓ all %d pass", len(checks)))
		return append([]string{summary}, layout.Hang("", names[len(", "):], layout.Quiet, width)...)
	}
	return panel
}

// checkRows lists every check with its whole detail, the failed ones first.
func (s State) checkRows(width int) []string {
	nameWidth := 0
	for _, check := range s.Snapshot.Checks {
		nameWidth = min(max(nameWidth, layout.Width(check.Name)), width/3)
	}
	var failed, passed []string
	for _, check := range s.Snapshot.Checks {
		name := layout.Fit(check.Name, nameWidth) + " "
		if check.OK {
			passed = append(passed, layout.Hang(layout.Good.Paint("✓ ")+name, check.Detail, layout.Quiet, width)...)
		} else {
			failed = append(failed, layout.Hang(layout.Alarm.Bold("✗ "+name), check.Detail, layout.Normal, width)...)
		}
	}
	return append(failed, passed...)
}

func (s State) checksHeight() int {
	rows := s.contentRows(2)
	return rows - min(max(len(s.Snapshot.Links), 1), rows/2)
}

func (s State) checksPage() []layout.Band {
	checks := s.scrollPanel("Pre-flight", s.checkRows)
	checks.Note = s.checksNote()
	links := layout.Panel{Title: "Links", Note: s.droppedTicks(), Share: 1, Draw: s.linkRows}
	return []layout.Band{
		{Height: s.checksHeight(), Panels: []layout.Panel{checks}},
		{Height: s.contentRows(2) - s.checksHeight(), Panels: []layout.Panel{links}},
	}
}

// droppedTicks is the part of the header's count that no link accounts for.
func (s State) droppedTicks() string {
	var frames uint64
	for _, link := range s.Snapshot.Links {
		frames += link.Dropped
	}
	if s.Snapshot.Dropped <= frames {
		return ""
	}
	return layout.Warning.Paint(fmt.Sprintf("ticks late or not logged: %d", s.Snapshot.Dropped-frames))
}

// linkRows lists the links, the faulty ones first.
func (s State) linkRows(width, _ int) []string {
	const nameWidth = 14
	var faulty, working []string
	for _, link := range s.Snapshot.Links {
		var remarks []string
		if link.Dropped > 0 {
			remarks = append(remarks, layout.Warning.Paint(fmt.Sprintf("%d dropped", link.Dropped)))
		}
		if link.Simulated {
			remarks = append(remarks, layout.Unreal.Paint("simulated"))
		}
		name, right := layout.Fit(link.Name, nameWidth), layout.Join(remarks, "  ", width)
		if link.Fault == "" {
			up := qualityOf(true, s.Silence > 0).mark("up", layout.Quiet)
			working = append(working, layout.Spread(layout.Good.Paint("✓ ")+name+up, right, width))
		} else {
			faulty = append(faulty, layout.Spread(layout.Alarm.Bold("✗ "+name)+link.Fault, right, width))
		}
	}
	return append(faulty, working...)
}

// scrollPanel shows the part of a list that the operator has scrolled to.
func (s State) scrollPanel(title string, list func(width int) []string) layout.Panel {
	return layout.Panel{Title: title, Share: 1, Draw: func(width, height int) []string {
		all := list(width)
		rows := layout.Window(all, s.Scroll, height)
		if s.Scroll+height < len(all) {
			rows[height-1] = layout.Spread(rows[height-1], layout.Accent.Paint("↓ more"), width)
		}
		return rows
	}}
}
