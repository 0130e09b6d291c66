package screen

import "falconer/tui/layout"

// keyHelp is a key and what it does. Without a key it is a heading.
type keyHelp struct{ key, does string }

var flightKeys = []keyHelp{
	{"", "Mission"},
	{"a y", "arm"},
	{"n", "next phase, or answer a gate"},
	{"g", "go on without stopping"},
	{"d y", "disarm"},
	{"o y", "open the jaws"},
	{"t y", "take command"},
	{"u y", "resume after a take-over"},
	{"", ""},
	{"", "Safety"},
	{"space", "hold"},
	{"l", "land"},
	{"r", "return and land"},
	{"b y", "abort the mission"},
	{"x", "gas off (ctrl+x in a note)"},
	{"ctrl+k", "stop the motors, even in the air: type stop, then enter"},
}

var consoleKeys = []keyHelp{
	{"", "Console"},
	{"1-7", "screens"},
	{"↑ ↓", "scroll; also page up, page down, home and end"},
	{"m", "mark the log with a note"},
	{"e", "export the run as CSV"},
	{"?", "this help; esc closes it"},
	{"q", "leave; the station flies on"},
	{"", ""},
	{"", "Signs"},
	{"?1.2", "stale: the last value known"},
	{"--", "absent"},
	{"✓ ▶ ▷", "phase done, under way, next"},
	{"! ‼", "warning, alarm"},
	{"┃", "the limit on a gauge"},
}

func (s State) helpPage() []layout.Band { return s.whole(s.scrollPanel("Help", helpRows)) }

func helpRows(width int) []string {
	const columnWidth = 37
	if width < 2*columnWidth+1 {
		return append(append(keyRows(flightKeys, width), ""), keyRows(consoleKeys, width)...)
	}
	return layout.Beside(keyRows(flightKeys, columnWidth), columnWidth+1, keyRows(consoleKeys, columnWidth))
}

func keyRows(keys []keyHelp, width int) []string {
	const keyWidth = 8
	var rows []string
	for _, k := range keys {
		if k.key == "" {
			rows = append(rows, layout.Accent.Bold(k.does))
		} else {
			rows = append(rows, layout.Hang(layout.Fit(layout.Strong.Paint(k.key), keyWidth), k.does, layout.Normal, width)...)
		}
	}
	return rows
}
