package verbs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"falconer/logs"
	"falconer/logs/columns"
)

// ListRuns prints a folder's runs, as a table or as one JSON array.
func ListRuns(out io.Writer, dir string, asJSON bool) error {
	runs, err := logs.List(dir)
	switch {
	case err != nil:
		return err
	case asJSON:
		return json.NewEncoder(out).Encode(orEmpty(runs))
	case len(runs) == 0:
		_, err := fmt.Fprintf(out, "No runs in %s yet.\n", dir)
		return err
	}
	return columns.Write(out, func(table io.Writer) { showRuns(table, runs) })
}

func showRuns(out io.Writer, runs []logs.Run) {
	fmt.Fprintln(out, "run\tstart (UTC)\tvehicle\tduration_s\tsize_mb\toutcome\tverdict\tnote")
	for _, run := range runs {
		if run.Problem != "" {
			fmt.Fprintf(out, "%s\t\t\t\t\tunreadable\t\t%s\n", run.Name, run.Problem)
			continue
		}
		start := cmp.Or(when(run.ClockTrusted, run.Start.Format(time.DateTime)), "clock not set")
		fmt.Fprintf(out, "%s\t%s\t%s%s\t%.1f\t%.1f\t%s\t%s\t%s\n", run.Name, start, run.Vehicle, when(run.Simulated, " (simulated)"),
			run.DurationS, float64(run.SizeBytes)/1e6, outcomeOf(run), run.Verdict, run.Note)
	}
}

func outcomeOf(run logs.Run) string {
	return cmp.Or(run.Outcome, "none") + when(run.Unfinished, " (log not closed)")
}

// ShowRun prints the story of a run or a telemetry log, as text or as one JSON object.
func ShowRun(ctx context.Context, out io.Writer, path string, asJSON bool) error {
	log, err := logs.Open(path)
	if err != nil {
		return BlameRun(err)
	}
	defer log.Close()
	s, err := log.Summarize(ctx)
	if err != nil {
		return err
	}
	if asJSON {
		return json.NewEncoder(out).Encode(s)
	}
	return columns.Write(out, func(table io.Writer) { showSummary(table, s) })
}

func showSummary(out io.Writer, s logs.Summary) {
	showFacts(out, s)
	showStory(out, s)
	if s.Tlog {
		fmt.Fprintln(out, "\nMessages")
		for _, count := range s.MAVLink {
			fmt.Fprintf(out, "  %s\t%d\n", count.Name, count.Count)
		}
	} else {
		showStreams(out, s.Streams)
	}
}

func startOf(s logs.Summary) string {
	date := s.Start.Format(time.DateTime) + " UTC"
	switch {
	case s.TimeSource == logs.GNSSTime:
		return date + ", from GNSS"
	case s.TimeSource == logs.NoTime:
		return "unknown: the clock was not set" + when(!s.Tlog, ", and there was no GNSS time")
	case s.Tlog:
		return date + ", by the recording station's clock"
	}
	return date + ", by the computer's clock; there was no " + when(s.Simulated, "real ") + "GNSS time"
}

func showFacts(out io.Writer, s logs.Summary) {
	row := func(name, value string) {
		if value != "" {
			fmt.Fprintf(out, "%s\t%s\n", name, value)
		}
	}
	row(cmp.Or(when(s.Tlog, "Telemetry log"), "Run"), s.Name)
	row("Mission", s.Mission)
	row("Vehicle", s.Vehicle+when(s.Simulated, " (simulated)"))
	row("Start", startOf(s))
	row("Length", fmt.Sprintf("%.1f s, %.1f MB", s.DurationS, float64(s.SizeBytes)/1e6))
	row("Outcome", when(!s.Tlog, outcomeOf(s.Run)))
	row("Verdict", string(s.Verdict))
	row("Note", s.Note)
	row("Autopilot", s.Firmware+when(s.Parameters > 0, fmt.Sprintf(", %d parameters", s.Parameters)))
	row("Build", s.Build)
	row("Dropped", when(s.DroppedTicks > 0, fmt.Sprintf("%d ticks", s.DroppedTicks)))
	var messages uint64
	for _, count := range s.MAVLink {
		messages += count.Count
	}
	row("MAVLink", fmt.Sprintf("%d messages of %d types; %s", messages, len(s.MAVLink), describeSkipped(s.Skipped)))
}

// WarnOfSkipped tells of the frames that an export could not read, if there were any.
func WarnOfSkipped(stderr io.Writer, skipped logs.Skipped) {
	if skipped != (logs.Skipped{}) {
		fmt.Fprintln(stderr, "falconer:", describeSkipped(skipped))
	}
}

func describeSkipped(skipped logs.Skipped) string {
	return fmt.Sprintf("%d damaged and %d unknown frames skipped", skipped.Damaged, skipped.Unknown)
}

func showStory(out io.Writer, s logs.Summary) {
	fmt.Fprint(out, when(len(s.Phases) > 0, "\nPhases\n"))
	for _, phase := range s.Phases {
		fmt.Fprintf(out, "%8.1f s\t%s\t%.1f s\n", phase.FromS, phase.Name, phase.ToS-phase.FromS)
	}
	fmt.Fprint(out, when(len(s.Alarms) > 0, "\nAlarms\n"))
	for _, alarm := range s.Alarms {
		end := cmp.Or(when(alarm.Cleared, fmt.Sprintf("cleared at %.1f s", alarm.ToS)), "never cleared")
		fmt.Fprintf(out, "%8.1f s\t%s (%s)\n", alarm.FromS, alarm.Text, end)
	}
	showEvents(out, "Marks", s.Marks)
	showEvents(out, "Warnings", s.Warnings)
}

func showEvents(out io.Writer, title string, events []logs.Event) {
	const most = 50
	fmt.Fprint(out, when(len(events) > 0, "\n"+title+"\n"))
	for _, event := range events[:min(len(events), most)] {
		fmt.Fprintf(out, "%8.1f s\t%s\t%s\n", event.TimeS, event.From, event.Text)
	}
	if len(events) > most {
		fmt.Fprintf(out, "  and %d more, which --json gives\n", len(events)-most)
	}
}

func showStreams(out io.Writer, streams []logs.Count) {
	const perLine = 3
	fmt.Fprint(out, when(len(streams) > 0, "\nStreams\n"))
	for i, stream := range streams {
		fmt.Fprintf(out, "  %s\t%d\t%s", stream.Name, stream.Count, when(i%perLine == perLine-1 || i == len(streams)-1, "\n"))
	}
}
