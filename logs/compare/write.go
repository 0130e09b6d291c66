package compare

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"falconer/logs"
	"falconer/logs/columns"
	"falconer/logs/internal/cell"
)

// maxSettings bounds the settings printed for a group in text.
const maxSettings = 6

// WriteText prints a table for each kind of run.
func (c Comparison) WriteText(out io.Writer) error { return columns.Write(out, c.writeTables) }

func (c Comparison) writeTables(out io.Writer) {
	fmt.Fprintln(out, c.Scope)
	for rest := c.Groups; len(rest) > 0; {
		end := 1
		for end < len(rest) && rest[end].Kind == rest[0].Kind {
			end++
		}
		writeTable(out, rest[:end])
		rest = rest[end:]
	}
	c.writeLeftOut(out)
	if len(c.Groups) > 0 {
		fmt.Fprintln(out, "\nA verdict outranks the outcome. Figures are means, and times are of successful runs, less waits at gates.")
		fmt.Fprintln(out, "Errors are the station's own estimates, not independent measurements or the simulator's true state.")
	}
}

// writeTable takes groups of one kind.
func writeTable(out io.Writer, groups []Group) {
	world := "real"
	if groups[0].Simulated {
		world = "simulated"
	}
	fmt.Fprintf(out, "\n%s on %s, %s\n", groups[0].Mission, groups[0].Vehicle, world)
	metrics := slices.DeleteFunc(logs.Metrics(), func(metric logs.Metric) bool {
		return !slices.ContainsFunc(groups, func(g Group) bool { return g.Metrics[metric.Name].Runs > 0 })
	})
	header := []string{"success", "95% interval"}
	for _, metric := range metrics {
		header = append(header, strings.TrimSpace(metric.Label+" "+metric.Unit))
	}
	header = append(header, "runs")
	row := func(setting string, cells []string) {
		if len(groups) > 1 {
			cells = append([]string{setting}, cells...)
		}
		fmt.Fprintln(out, "  "+strings.Join(cells, "\t"))
	}
	row("settings", header)
	for _, g := range groups {
		lines := g.settingLines()
		row(lines[0], g.cells(metrics))
		for _, line := range lines[1:] {
			row("  "+line, make([]string, len(header)))
		}
	}
}

// settingLines returns at least one line.
func (g Group) settingLines() []string {
	lines := make([]string, max(len(g.Settings), 1))
	for i, setting := range g.Settings {
		lines[i] = setting.Key + "=" + setting.Value
	}
	if len(lines) > maxSettings {
		return append(lines[:maxSettings-1], fmt.Sprintf("and %d more, in --json or --csv", len(lines)-maxSettings+1))
	}
	return lines
}

func (g Group) cells(metrics []logs.Metric) []string {
	cells := []string{"0/0", "-"}
	if r := g.Rate; r != nil {
		cells = []string{fmt.Sprintf("%d/%d (%.0f%%)", g.Successes, g.Trials, 100*r.Value), fmt.Sprintf("%.0f-%.0f%%", 100*r.Low, 100*r.High)}
	}
	for _, metric := range metrics {
		shown := "-"
		if spread, measured := g.Metrics[metric.Name]; measured {
			shown = metric.Format(spread.Mean)
		}
		cells = append(cells, shown)
	}
	runs := abridge(g.counted())
	if g.Void > 0 {
		runs = strings.TrimSpace(fmt.Sprintf("%s (%d void)", runs, g.Void))
	}
	return append(cells, runs)
}

func (g Group) counted() (names []string) {
	for _, run := range g.Runs {
		if run.Result != logs.Void {
			names = append(names, run.Name)
		}
	}
	return names
}

// abridge writes runs as words that the command takes back, such as "1-4 7".
func abridge(names []string) string {
	var words []string
	var first, last uint64
	inRange := false // the last word is first to last
	for _, name := range names {
		number, numbered := numberOf(name)
		switch {
		case !numbered:
			words = append(words, name)
		case inRange && number == last+1:
			words[len(words)-1] = fmt.Sprintf("%d-%d", first, number)
		default:
			words, first = append(words, strconv.FormatUint(number, 10)), number
		}
		last, inRange = number, numbered
	}
	return strings.Join(words, " ")
}

func (c Comparison) writeLeftOut(out io.Writer) {
	var reasons []string
	names := map[string][]string{}
	for _, run := range c.LeftOut {
		if names[run.Reason] == nil {
			reasons = append(reasons, run.Reason)
		}
		names[run.Reason] = append(names[run.Reason], run.Name)
	}
	if len(reasons) > 0 {
		fmt.Fprintf(out, "\nLeft out: %d\n", len(c.LeftOut))
	}
	for _, reason := range reasons {
		fmt.Fprintf(out, "  %s\t%s\n", abridge(names[reason]), reason)
	}
}

// WriteCSV prints a row for each group, in SI units, with a column for each setting that differed.
func (c Comparison) WriteCSV(out io.Writer) error {
	var keys []string
	for _, g := range c.Groups {
		for _, setting := range g.Settings {
			keys = append(keys, setting.Key)
		}
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)

	var header csvRow
	header.text("mission", "vehicle", "simulated")
	header.text(keys...)
	header.text("trials", "successes", "void", "success_rate", "success_low", "success_high")
	for _, metric := range logs.Metrics() {
		header.text(metric.Name, "sd_"+metric.Name)
	}
	header.text("error_source", "runs")
	table := header.line()
	for _, g := range c.Groups {
		table = append(table, g.csvRow(keys).line()...)
	}
	_, err := out.Write(table)
	return err
}

func (g Group) csvRow(keys []string) (row csvRow) {
	row.text(g.Mission, g.Vehicle, strconv.FormatBool(g.Simulated))
	for _, key := range keys {
		value := g.Runs[0].settings[key]
		if number, err := strconv.ParseFloat(value, 64); err == nil {
			row = append(row, cell.AppendExact(nil, number, 64))
		} else {
			row.text(value)
		}
	}
	row.text(strconv.Itoa(g.Trials), strconv.Itoa(g.Successes), strconv.Itoa(g.Void))
	if g.Rate == nil {
		row.numbers(nil, nil, nil)
	} else {
		row.numbers(&g.Rate.Value, &g.Rate.Low, &g.Rate.High)
	}
	for _, metric := range logs.Metrics() {
		if spread, measured := g.Metrics[metric.Name]; measured {
			row.numbers(&spread.Mean, spread.SD)
		} else {
			row.numbers(nil, nil)
		}
	}
	row.text(errorSource, strings.Join(g.counted(), " "))
	return row
}

type csvRow [][]byte

func (r *csvRow) text(texts ...string) {
	for _, text := range texts {
		*r = append(*r, cell.AppendText(nil, []byte(text)))
	}
}

// numbers leaves a cell empty for nil.
func (r *csvRow) numbers(values ...*float64) {
	for _, value := range values {
		var digits []byte
		if value != nil {
			digits = cell.AppendExact(nil, math.Round(*value*1e6)/1e6, 64)
		}
		*r = append(*r, digits)
	}
}

func (r csvRow) line() []byte { return append(bytes.Join(r, []byte(",")), '\n') }
