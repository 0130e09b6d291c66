package screen

import (
	"fmt"
	"strings"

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
	return s.stationQuality().note()
}

// preflightPanel is the overview's: the failed checks, or a summary.
func (s State) preflightPanel() layout.Panel {
	checks := s.Snapshot.Checks
	panel := layout.Panel{Title: "Pre-flight", Note: s.checksNote(), Share: 22}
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
	panel.Draw = func(int, int) []string {
		if len(checks) == 0 {
			return []string{"no checks yet"}
		}
		return []string{layout.Good.Bold(fmt.Sprintf("✓ all %d pass", len(checks))), s.fix(), "RC link " + s.radio()}
	}
	return panel
}

// checkRows lists every check with its whole detail, the failed ones first with their fixes.
func (s State) checkRows(width int) []string {
	nameWidth := 0
	for _, check := range s.Snapshot.Checks {
		nameWidth = min(max(nameWidth, layout.Width(check.Name)), width/3)
	}
	var failed, passed []string
	for _, check := range s.Snapshot.Checks {
		name := layout.Fit(check.Name, nameWidth) + "  "
		if check.OK {
			passed = append(passed, layout.Hang(layout.Good.Paint("✓ ")+name, check.Detail, layout.Normal, width)...)
		} else {
			failed = append(failed, layout.Hang(layout.Alarm.Bold("✗ "+name), check.Detail, layout.Normal, width)...)
			if check.Fix != "" {
				failed = append(failed, layout.Hang("  "+layout.Strong.Paint("fix: "), check.Fix, layout.Normal, width)...)
			}
		}
	}
	return append(failed, passed...)
}

func (s State) checksPage() []layout.Band {
	checks := layout.Panel{Title: "Pre-flight", Note: s.checksNote(), Share: 1}
	checks.Draw = func(width, _ int) []string { return s.checkRows(width) }
	autopilot := layout.Panel{Title: "Autopilot", Note: s.flightQuality().note(), Share: 33, Draw: s.autopilotRows}
	if s.narrow() {
		return s.column(s.fitted(checks), s.fitted(autopilot), s.fitted(s.linksPanel()))
	}
	upper := band(max(len(s.Snapshot.Links), len(s.autopilotRows(0, 0))), autopilot, s.linksPanel())
	return s.column(upper, s.fitted(checks))
}

// autopilotRows are what a pilot asks before arming.
func (s State) autopilotRows(int, int) []string {
	firmware := strings.TrimSpace(s.Snapshot.Flight.Firmware + " " + s.Snapshot.Autopilot.Version)
	return []string{
		field("firmware", s.reported(firmware, layout.Normal)),
		field("fix", s.fix()),
		field("RC link", s.radio()),
		field("battery", s.battery()),
	}
}

// reported marks a word from the autopilot, which is empty if it has said none.
func (s State) reported(word string, style layout.Style) string {
	return qualityOf(word != "", s.Snapshot.Flight.Stale).mark(word, style)
}

func (s State) fix() string {
	autopilot := s.Snapshot.Autopilot
	if autopilot.Fix == "" {
		return s.reported("", layout.Normal)
	}
	return s.reported(fmt.Sprintf("%s, %d sats", autopilot.Fix, autopilot.Satellites), layout.Normal)
}

func (s State) radio() string {
	if s.Snapshot.Autopilot.Radio == view.RadioLost {
		return s.reported("LOST", layout.Alarm+layout.Strong)
	}
	return s.reported(string(s.Snapshot.Autopilot.Radio), layout.Normal)
}

func (s State) linksPanel() layout.Panel {
	return layout.Panel{Title: "Links", Note: s.droppedTicks(), Share: 46, Draw: s.linkRows}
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
			up := s.stationQuality().mark("up", layout.Normal)
			working = append(working, layout.Spread(layout.Good.Paint("✓ ")+name+up, right, width))
		} else {
			faulty = append(faulty, layout.Spread(layout.Alarm.Bold("✗ "+name)+link.Fault, right, width))
		}
	}
	return append(faulty, working...)
}
