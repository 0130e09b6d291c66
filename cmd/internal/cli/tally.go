package cli

import (
	"fmt"
	"io"
	"slices"

	"falconer/cmd/internal/trials"
)

// maxRows bounds the table of trials. Past it, only bad ones are listed.
const maxRows = 20

// tally is the results of a run, in seed order.
type tally []trials.Result

func (t tally) without(drop func(trials.Result) bool) tally {
	return slices.DeleteFunc(slices.Clone(t), drop)
}

// bad returns the trials that failed or were unsafe.
func (t tally) bad() tally {
	return t.without(func(r trials.Result) bool { return r.Success && r.Safe })
}

// write is the table and summary for people.
func (t tally) write(table io.Writer) {
	t.writeRows(table)
	successes := t.without(func(r trials.Result) bool { return !r.Success })
	safe := t.without(func(r trials.Result) bool { return !r.Safe })
	fmt.Fprintf(table, "success %d of %d, safe %d of %[2]d\n\n", len(successes), len(t), len(safe))
	t.writeMetrics(table)
}

func (t tally) writeRows(w io.Writer) {
	rows := t
	if len(t) > maxRows {
		rows = t.bad()
	}
	if len(rows) == 0 {
		return
	}
	fmt.Fprintln(w, "seed\tsuccess\tsafe\tduration_s\treason\tlog")
	for _, r := range rows[:min(len(rows), maxRows)] {
		fmt.Fprintf(w, "%d\t%t\t%t\t%.1f\t%s\t%s\n", r.Seed, r.Success, r.Safe, r.DurationS, r.Reason, r.Log)
	}
	if len(rows) > maxRows {
		fmt.Fprintf(w, "and %d more that failed or were unsafe; --json lists all\n", len(rows)-maxRows)
	}
	fmt.Fprintln(w)
}

// writeMetrics takes each metric over the trials that measured it.
func (t tally) writeMetrics(w io.Writer) {
	const duration = "duration_s"
	names, samples := []string{duration}, map[string][]float64{}
	for _, r := range t {
		samples[duration] = append(samples[duration], r.DurationS)
		for _, metric := range r.Metrics.List() {
			if samples[metric.Name] == nil {
				names = append(names, metric.Name)
			}
			samples[metric.Name] = append(samples[metric.Name], metric.Value)
		}
	}
	fmt.Fprintln(w, "metric\tmedian\tmean\tworst\ttrials")
	for _, name := range names {
		values := samples[name]
		slices.Sort(values)
		count, sum := len(values), 0.0
		for _, value := range values {
			sum += value
		}
		median := (values[(count-1)/2] + values[count/2]) / 2
		worst := values[count-1]
		if name == "speed_mps" || name == "distance_m" { // of a walk; the rest are errors and costs
			worst = values[0]
		}
		fmt.Fprintf(w, "%s\t%.4g\t%.4g\t%.4g\t%d\n", name, median, sum/float64(count), worst, count)
	}
}
