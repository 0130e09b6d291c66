package screen

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"falconer/core/view"
	"falconer/logs"
	"falconer/tui/layout"
)

// Replay is the moment of a recorded run that the pages show in place of the vehicle.
type Replay struct {
	Snapshot *view.Snapshot // its times count from the log's start
	History  *History
	Summary  *logs.Summary
	Speed    float64
	Paused   bool
	Alone    bool // the console has no station
}

// Landmark is a kind of moment that the timeline shows.
type Landmark string

// The landmarks.
const (
	PhaseStart  Landmark = "phase"
	MarkMade    Landmark = "mark"
	AlarmRaised Landmark = "alarm"
)

// Times returns the seconds at which a run has the landmark, in order.
func (l Landmark) Times(summary *logs.Summary) []float64 {
	var times []float64
	switch l {
	case PhaseStart:
		for _, phase := range summary.Phases {
			times = append(times, phase.FromS)
		}
	case MarkMade:
		for _, mark := range summary.Marks {
			times = append(times, mark.TimeS)
		}
	case AlarmRaised:
		for _, alarm := range summary.Alarms {
			times = append(times, alarm.FromS)
		}
	}
	return times
}

// Viewed returns the state with the snapshot and history that the pages show:
// those of the replay, if one is open.
func (s State) Viewed() State {
	if s.Replay == nil || s.live != "" {
		return s
	}
	s.live = s.liveState()
	s.Snapshot, s.History, s.Silence = s.Replay.Snapshot, s.Replay.History, 0
	return s
}

// liveState is all that a replay shows of the real vehicle.
func (s State) liveState() string {
	switch alarms := len(s.Snapshot.Alarms); {
	case s.Replay.Alone:
		return "no vehicle"
	case s.Stalled:
		return layout.Alarm.Bold("LINK STALLED")
	case s.Silence > 0:
		return layout.Alarm.Bold("live: NO STATION")
	case alarms > 0:
		return layout.Alarm.Bold(fmt.Sprintf("live: disarmed, alarms: %d", alarms))
	default:
		return "live: disarmed" // arming closes a replay
	}
}

func replayBadge() string { return layout.Unreal.Badge("REPLAY") }

// replayHeader has none of the live header's badges. Each row says REPLAY, since a low window keeps only one.
func (s State) replayHeader() []string {
	snap := s.Snapshot
	was := "was disarmed"
	switch {
	case snap.Flying:
		was = "was flying"
	case snap.Armed:
		was = "was armed"
	}
	if snap.Simulated {
		was += ", simulated"
	}
	// One band of colour from edge to edge, which shows without colour too.
	banner := layout.Bar(
		[]layout.Part{{Text: "REPLAY"}, {Text: snap.Run, Rank: 1}, {Text: dateOf(s.Replay.Summary.Run), Rank: 5}, {Text: was, Rank: 2}},
		[]layout.Part{{Text: ansi.Strip(s.battery()), Rank: 3}, {Text: snap.Flight.Mode, Rank: 4}}, s.Width-2)
	doing := snap.Detail
	if !snap.Running {
		doing = snap.Outcome
	}
	phase := replayBadge() + " " + s.phaseNow()
	if state := strings.TrimSpace(ansi.Strip(s.missionBadge())); state != "" && snap.Running {
		phase += " (" + strings.ToLower(state) + ")"
	}
	if s.headerHeight() == 3 {
		return []string{layout.Unreal.Badge(banner), " " + phase, " " + layout.Spread(doing, s.live, s.Width-2)}
	}
	return []string{layout.Unreal.Badge(banner), " " + layout.Spread(phase+"  "+doing, s.live, s.Width-2)}
}

// timeline takes the place of the next action.
func (s State) timeline() string {
	r, nowS := s.Replay, s.Snapshot.TimeS
	pace := fmt.Sprintf("▶ %g×", r.Speed)
	switch {
	case nowS >= r.Summary.DurationS-0.001:
		pace = "end"
	case r.Paused:
		pace = "paused"
	}
	const paceWidth = 8
	lead := " " + layout.Fit(layout.Unreal.Bold(pace), paceWidth) + fmt.Sprintf(" %s.%d ", clock(nowS), int(nowS*10+1e-6)%10)
	tail := " " + clock(r.Summary.DurationS)
	cells := make([]string, max(s.Width-layout.Width(lead)-layout.Width(tail)-1, 1))
	cellAt := func(timeS float64) int {
		return min(max(int(timeS/r.Summary.DurationS*float64(len(cells))), 0), len(cells)-1)
	}
	for i := range cells {
		cells[i] = layout.Quiet.Paint("·")
		if i < cellAt(nowS) {
			cells[i] = layout.Unreal.Paint("─")
		}
	}
	put := func(kind Landmark, sign string) {
		for _, timeS := range kind.Times(r.Summary) {
			cells[cellAt(timeS)] = sign
		}
	}
	put(PhaseStart, "│")
	put(MarkMade, layout.Accent.Paint("●"))
	put(AlarmRaised, layout.Alarm.Bold("!"))
	cells[cellAt(nowS)] = layout.Unreal.Bold("■")
	return lead + strings.Join(cells, "") + tail
}

func (s State) replayHints() []string {
	pause := "pause"
	if s.Replay.Paused {
		pause = "play"
	}
	hints := []string{hint("z", pause), hint("←→", "seek"), hint("< >", "speed"), hint("[ ]", "phase")}
	if s.HasSideList() {
		hints[1] = hint("←→", "turn")
	}
	return append(hints, hint(", .", "step"), hint("{ }", "mark"), hint("( )", "alarm"), hint(":", "go to"))
}

var replayKeys = []keyHelp{
	{"", "Replay"},
	{"z", "pause, play"},
	{"← →", "5 s back, on (shift: 1 min)"},
	{", .", "step 0.1 s"},
	{"< >", "slower, faster"},
	{"[ ]", "last, next phase (│)"},
	{"{ }", "last, next mark (●)"},
	{"( )", "last, next alarm (!)"},
	{":", "go to a time"},
	{"q", "close the replay"},
}

var liveKeys = []keyHelp{
	{"", "These still reach the live vehicle"},
	{"space", "hold"},
	{"x", "gas off"},
	{"ctrl+k", "stop the motors"},
}
