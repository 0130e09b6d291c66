package bench

import (
	"fmt"
	"io"

	"falconer/logs/columns"
)

// WriteText prints the figures as tables, and leaves the verdict to the caller.
func (r Report) WriteText(out io.Writer) error { return columns.Write(out, r.fill) }

func (r Report) fill(out io.Writer) {
	fmt.Fprintln(out, "step\tperiod_ms\tmedian_us\tworst_us\tworst_of_period")
	for _, s := range r.Steps {
		fmt.Fprintf(out, "%s\t%.1f\t%.1f\t%.1f\t%.2f%%\n", s.Name, s.PeriodMS, s.MedianUS, s.WorstUS, 100*s.WorstUS/(1000*s.PeriodMS))
	}
	fmt.Fprintf(out, "\n%d ticks at 100 Hz\tmedian_us\tp99_us\tp999_us\tworst_us\n", r.Loop.Ticks)
	row := func(name string, s Spread) {
		fmt.Fprintf(out, "%s\t%.0f\t%.0f\t%.0f\t%.0f\n", name, s.MedianUS, s.P99US, s.P999US, s.WorstUS)
	}
	row("loop's work", r.Loop.Work)
	row("loop's lateness", r.Loop.Late)
	row("bare ticker's lateness", r.Loop.TickerLate)
	fmt.Fprintf(out, "\nThe log takes %.0f ticks a second (%.1f MB/s), %.0f times real time.\n",
		r.Log.TicksPerS, r.Log.MBPerS, r.Log.TimesRealTime)
}

// WriteSolved prints the answers to MPC cases as a table.
func WriteSolved(out io.Writer, answers []Solved) error {
	return columns.Write(out, func(table io.Writer) {
		fmt.Fprintln(table, "line\thorizon\tphase\tcost\tsolve_us\tfirst_input")
		for _, a := range answers {
			fmt.Fprintf(table, "%d\t%d\t%s\t%.6f\t%.1f\t%8.5f\n", a.Line, a.Horizon, a.Phase, a.Cost, a.SolveUS, a.FirstInput)
		}
	})
}
