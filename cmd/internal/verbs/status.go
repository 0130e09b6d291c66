package verbs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"falconer/core/view"
)

const statusMessages = 5

func (c *call) status(context.Context) error {
	s, err := c.look()
	if err != nil {
		return err
	}
	if c.json {
		return json.NewEncoder(c.Stdout).Encode(forScripts(*s))
	}
	_, err = fmt.Fprint(c.Stdout, summary(s))
	return err
}

// forScripts leaves out what only the console's plot needs, and gives no list as null, which jq cannot walk.
func forScripts(s view.Snapshot) view.Snapshot {
	s.CurrentA = nil
	s.Alarms, s.Consoles, s.Tunables, s.Joints = orEmpty(s.Alarms), orEmpty(s.Consoles), orEmpty(s.Tunables), orEmpty(s.Joints)
	s.Phases, s.Checks, s.Links = orEmpty(s.Phases), orEmpty(s.Checks), orEmpty(s.Links)
	s.Missions, s.Points, s.Messages = orEmpty(s.Missions), orEmpty(s.Points), orEmpty(s.Messages)
	return s
}

func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

// report is the text of "status", a labelled row at a time.
type report struct{ strings.Builder }

func (r *report) row(label, format string, args ...any) {
	fmt.Fprintf(r, "%-10s %s\n", label, fmt.Sprintf(format, args...))
}

func summary(s *view.Snapshot) string {
	var r report
	r.row("Vehicle", "%s%s: %s", s.Vehicle, when(s.Simulated, " (SIMULATED)"), condition(s))
	r.row("Mission", "%s: %s", cmp.Or(s.Mission, "none"), progress(s))
	if s.Vouching() {
		r.row("If seen", "confirm --yes: %s", s.Prompt)
	} else if s.Next != "" {
		r.row("Next", "%s%s: %s", s.Next, when(s.Next.NeedsConfirmation(), " --yes"), s.Prompt)
	}
	r.flight(s.Flight)
	r.payloads(s)
	if s.CommanderID != 0 {
		r.row("Commander", "%s", s.Commander)
	}
	if s.Run != "" {
		r.row("Run", "%s%s", s.Run, when(s.Recording, " (recording by hand)"))
	}
	r.trouble(s)
	for _, message := range s.Messages[max(0, len(s.Messages)-statusMessages):] {
		r.row(fmt.Sprintf("%.1f s", message.TimeS), "%s: %s", message.From, message.Text)
	}
	return r.String()
}

func (r *report) flight(f view.Flight) {
	if !f.Known {
		return
	}
	stale := when(f.Stale, fmt.Sprintf(" (STALE, %.1f s old)", f.AgeS))
	r.row("Position", "%.1f m north, %.1f m east, %.1f m up, heading %.0f°%s",
		tenths(f.NorthM), tenths(f.EastM), tenths(f.HeightM), f.WholeHeading(), stale)
	r.row("Autopilot", "%s in %s, battery %.1f V%s", f.Firmware, f.Mode, f.BatteryV, when(f.Gauged, fmt.Sprintf(", %.0f%%", f.BatteryPct)))
}

func (r *report) payloads(s *view.Snapshot) {
	const stale = " (STALE)"
	if g := s.Gripper; g != nil {
		r.row("Gripper", "%s%s", g.State, when(g.Stale, stale))
	}
	if t := s.Torch; t != nil {
		gas := cmp.Or(when(t.Valve, "OPEN"), when(t.Latched, "latched shut"), "shut")
		r.row("Torch", "%s, gas %s, arm %s%s", cmp.Or(when(t.Lit, "LIT"), "unlit"), gas, t.Arm, when(t.Stale, stale))
	}
	if claw := s.Claw; claw != nil {
		r.row("Claws", "%s%s%s", claw.Mode, when(claw.OnPerch, ", on the perch"), when(claw.Stale, stale))
	}
}

func (r *report) trouble(s *view.Snapshot) {
	if s.Dropped > 0 {
		r.row("Dropped", "%d frames, log records and ticks", s.Dropped)
	}
	for _, alarm := range s.Alarms {
		r.row("ALARM", "%s (clears %s)", alarm.Text, alarm.Clears)
	}
	// A burning torch fails pre-flight, and is no fault in the air.
	checksApply := !s.Armed || s.Mission == view.MissionManual
	for _, check := range s.Checks {
		if !check.OK && checksApply {
			r.row("Failed", "%s", check)
		}
	}
	for _, link := range s.Links {
		if link.Fault != "" && s.Armed {
			r.row("Failed", "%s: %s", link.Name, link.Fault)
		}
	}
}

// tenths rounds a figure. Adding zero turns -0 into 0.
func tenths(value float64) float64 { return math.Round(value*10)/10 + 0 }

// when returns the text only if the condition holds.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func condition(s *view.Snapshot) string {
	return cmp.Or(
		when(s.Flying, "flying"), when(s.Armed, "armed"), when(s.Ready, "disarmed, ready"),
		when(s.Running, "disarmed"), "disarmed, not ready",
	)
}

// progress says in one line how far the mission has come.
func progress(s *view.Snapshot) string {
	phase := fmt.Sprintf("%s (%d of %d)", s.Phase, s.PhaseIndex+1, len(s.Phases))
	detail := when(s.Detail != "", ", "+s.Detail)
	switch {
	case s.TakenOver:
		return "taken over; the station is silent until resume"
	case !s.Running:
		return cmp.Or(s.Outcome, "not started")
	case s.Phase == "": // after a restart or an abort there is none to go on with
		return "holding" + detail
	case s.Holding:
		return "holding at " + phase + detail
	case s.Waiting:
		return "waiting to start " + phase
	}
	return phase + detail
}
