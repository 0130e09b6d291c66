package rerun

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"falconer/core/view"
	"falconer/logs/columns"
)

// Print writes the report for a person.
func (r Report) Print(out io.Writer) error { return columns.Write(out, r.fill) }

func (r Report) fill(w io.Writer) {
	fmt.Fprintf(w, "%s: %s\n", r.Run, r.Verdict)
	fmt.Fprintf(w, "compared\t%d ticks, from %.2f s to %.2f s\n", r.Ticks, r.FromS, r.ToS)
	if r.Unfinished {
		fmt.Fprintln(w, "unfinished\tthe log is cut off there, or still being written")
	}
	if r.LostTicks > 0 {
		fmt.Fprintf(w, "lost\t%d ticks, in or after a gap in the log\n", r.LostTicks)
	}
	if len(r.Sets) > 0 {
		fmt.Fprintf(w, "changed\t%s\n", view.Plain(strings.Join(r.Sets, ", ")))
	}
	if r.Tolerance > 0 {
		fmt.Fprintf(w, "recorded by\t%s\nrerun by\t%s\ntolerance\t%g\n", r.RecordedBuild, r.Build, r.Tolerance)
	}
	if first := r.First; first != nil {
		fmt.Fprintf(w, "differing\t%d ticks (%.1f%%)\n", r.DifferingTicks, 100*float64(r.DifferingTicks)/float64(r.Ticks))
		fmt.Fprintf(w, "first\tat %.2f s in %s: %s was %s, and is now %s\n",
			first.TimeS, cmp.Or(first.Phase, "no phase"), first.Command, first.Recorded, first.Rerun)
	}
	if len(r.Commands) > 0 {
		fmt.Fprintln(w, "\ncommand\tticks\tlargest\tat_s\trms")
	}
	for _, d := range r.Commands {
		if d.Largest == 0 {
			fmt.Fprintf(w, "%s\t%d\t-\t-\t-\n", d.Command, d.Ticks)
		} else {
			fmt.Fprintf(w, "%s\t%d\t%.3g\t%.2f\t%.3g\n", d.Command, d.Ticks, d.Largest, d.LargestAtS, d.RMS)
		}
	}
}

// Err says why the rerun does not agree with the run, or is nil.
func (r Report) Err() error {
	switch r.Verdict {
	case Different:
		return fmt.Errorf("the commands differ from the recorded ones, first at %.2f s", r.First.TimeS)
	case Incomplete:
		return fmt.Errorf("the log has a gap, so %d ticks could not be compared", r.LostTicks)
	default:
		return nil
	}
}
