package screen

import (
	"fmt"
	"strings"

	"falconer/tui/layout"
)

// lowBatteryPct is where the header's figure turns into a warning.
const lowBatteryPct = 30

func (s State) header() []string {
	snap := s.Snapshot
	var marks []string
	if snap.Simulated {
		marks = append(marks, layout.Unreal.Badge("SIMULATED"))
	}
	marks = append(marks, s.stateBadge())
	badges := strings.Join(marks, " ")
	if name := " " + layout.Accent.Bold("Falconer") + " "; layout.Width(name+badges) <= s.Width {
		badges = name + badges
	}
	room := s.Width - layout.Width(badges) - 2
	flight := layout.Join([]string{s.battery(), s.flightQuality().mark(snap.Flight.Mode, layout.Normal)}, "  ", room/2+8)
	if layout.Width(flight) > room {
		flight = ""
	}
	subject := layout.Strong.Paint(snap.Vehicle) + label(" · ") + layout.Strong.Paint(snap.Mission)
	first := badges + " " + layout.Spread(subject, flight, room)

	run := " " + label("run ") + qualityOf(snap.Run != "", false).mark(snap.Run, layout.Normal)
	right := s.command()
	if snap.Dropped > 0 {
		right = layout.Warning.Bold(fmt.Sprintf("%d dropped", snap.Dropped)) + "  " + right
	}
	return []string{first, layout.Spread(run, right, s.Width-1)}
}

func (s State) stateBadge() string {
	switch snap := s.Snapshot; {
	case s.Silence > 0:
		return layout.Alarm.Badge("NO STATION")
	case snap.Flying:
		return layout.Warning.Badge("FLYING")
	case snap.Armed:
		return layout.Alarm.Badge("ARMED")
	default:
		return layout.Good.Badge("DISARMED")
	}
}

func (s State) battery() string {
	flight, q := s.Snapshot.Flight, s.flightQuality()
	if flight.BatteryV <= 0 && !flight.Gauged {
		return label("battery --")
	}
	// A battery reports before the first position does.
	q = qualityOf(true, q == stale)
	volts := q.number("%.1f V", flight.BatteryV)
	switch {
	case !flight.Gauged:
		return volts
	case flight.BatteryPct < lowBatteryPct:
		return q.mark(fmt.Sprintf("LOW %.0f%%", flight.BatteryPct), layout.Alarm+layout.Strong) + " " + volts
	default:
		return q.number("%.0f%%", flight.BatteryPct) + " " + volts
	}
}

// watching reports whether another console commands.
func (s State) watching() bool {
	return s.Snapshot.CommanderID != 0 && s.Snapshot.CommanderID != s.Console
}

func (s State) command() string {
	name := layout.Cut(s.Snapshot.Commander, s.Width/3)
	switch {
	case s.watching():
		return layout.Warning.Bold("watching") + label(" · ") + name + label(" commands")
	case s.Snapshot.CommanderID == 0:
		return label("nobody commands")
	default:
		return name + label(" · ") + layout.Good.Bold("in command")
	}
}

var pageNames = [...]string{"Overview", "Gripper", "Torch", "Claw", "Checks", "Messages", "Missions"}

// tabs lists the pages by digit. In a narrow window only the open one is named.
func (s State) tabs() string {
	const namedWidth = 79
	tabs := make([]string, len(pageNames))
	for i, name := range pageNames {
		digit := fmt.Sprint(i + 1)
		switch {
		case Page(i) == s.Page:
			tabs[i] = layout.Accent.Bold("[" + digit + " " + name + "]")
		case s.Width < namedWidth:
			tabs[i] = digit
		default:
			tabs[i] = digit + " " + label(name)
		}
	}
	return strings.Join(tabs, "  ")
}
