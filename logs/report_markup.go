package logs

import (
	"bufio"
	"cmp"
	_ "embed" // for the style sheet
	"fmt"
	"html"
	"io"
	"time"

	"falconer/logs/internal/chart"
)

//go:embed report.css
var reportStyle string

// markup writes a report. Linking html/template instead would keep every
// method in the program, and cost each command 3 MB of memory.
type markup struct{ out *bufio.Writer }

// line writes a constant format. Whatever is not a number is escaped, for an
// element's text or a quoted attribute.
func (m markup) line(format string, args ...any) {
	for i, arg := range args {
		switch arg.(type) {
		case int, uint64, float64:
		default:
			args[i] = html.EscapeString(fmt.Sprint(arg))
		}
	}
	fmt.Fprintf(m.out, format+"\n", args...)
}

func (r *report) write(out io.Writer) error {
	m := markup{bufio.NewWriter(out)}
	m.line(`<!doctype html><html lang="en"><head><meta charset="utf-8">`)
	m.line(`<meta name="viewport" content="width=device-width, initial-scale=1">`)
	m.line(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`)
	m.line(`<title>%s · Falconer</title>`, r.Name)
	fmt.Fprintf(m.out, "<style>\n%s</style></head><body>\n", reportStyle)
	m.heading(r)
	m.result(r)
	m.alarms(r.Alarms)
	m.events("notes", "Notes", r.Marks)
	m.line(`<div class="pair">`)
	m.timeline(r.timeline)
	m.path(r.path)
	m.line(`</div>`)
	m.sections(r.sections)
	m.events("warnings", "Warnings", r.Warnings)
	m.setUp(r)
	m.line(`</body></html>`)
	return m.out.Flush()
}

func (m markup) heading(r *report) {
	flag := func(raised bool, text string) {
		if raised {
			m.line(`<span class="flag">%s</span>`, text)
		}
	}
	m.line(`<header><h1>%s</h1>`, r.Name)
	flag(r.Simulated, "Simulated")
	flag(r.TimeSource == NoTime, "No true time")
	flag(r.Unfinished, "Log not closed")
	flag(r.DroppedTicks > 0, fmt.Sprintf("%d ticks lost", r.DroppedTicks))
	flag(r.partial, fmt.Sprintf("Only %.1f to %.1f s", r.time.From, r.time.To))
	date := "date unknown"
	if r.TimeSource != NoTime {
		date = r.Start.UTC().Format(time.DateTime) + " UTC"
	}
	m.line(`</header><p class="soft">%s on %s · %s · %.1f&nbsp;s logged</p>`, r.Mission, r.Vehicle, date, r.lengthS)
}

func (m markup) result(r *report) {
	headlines := map[Verdict]string{Success: "Success", Failure: "Failure", Void: "Void: this run does not count", "": "No result"}
	m.line(`<section id="result" class="%s"><strong>%s</strong><dl>`, r.Result(), headlines[r.Result()])
	m.fact("Outcome", cmp.Or(r.Outcome, "none: the log ends before its mission"))
	m.fact("Verdict", string(cmp.Or(r.Verdict, "none given")))
	m.fact("Note", r.Note)
	m.line(`</dl></section><dl id="figures">`)
	for _, result := range r.results {
		m.line(`<div><dt>%s</dt><dd><b>%s</b> %s</dd></div>`, result.name, result.value, result.unit)
	}
	truth := "independent measurements"
	if r.Simulated {
		truth = "the simulator's true state"
	}
	m.line(`</dl><p class="soft small">Figures and plots are the station's own readings and estimates, not %s.`, truth)
	m.line(`Times count from the log's start.</p>`)
}

func (m markup) fact(name, value string) {
	if value != "" {
		m.line(`<dt>%s</dt><dd>%s</dd>`, name, value)
	}
}

// table writes a section with the first rows of a list, or nothing for an empty one.
func (m markup) table(id, title string, count int, header func(), row func(i int)) {
	if count == 0 {
		return
	}
	m.line(`<section id="%s"><h2>%s</h2><table>`, id, title)
	header()
	for i := range min(count, maxRows) {
		row(i)
	}
	m.line(`</table>`)
	if count > maxRows {
		m.line(`<p class="soft small">And %d more, which <code>logs show --json</code> gives.</p>`, count-maxRows)
	}
	m.line(`</section>`)
}

func (m markup) alarms(alarms []AlarmSpan) {
	header := func() { m.line(`<tr><th class="number">From, s</th><th class="number">To, s</th><th>Alarm</th></tr>`) }
	m.table("alarms", "Alarms", len(alarms), header, func(i int) {
		alarm, end := alarms[i], "the end"
		if alarm.Cleared {
			end = fmt.Sprintf("%.1f", alarm.ToS)
		}
		m.line(`<tr><td class="number">%.1f</td><td class="number">%s</td><td>%s</td></tr>`, alarm.FromS, end, alarm.Text)
	})
}

func (m markup) events(id, title string, events []Event) {
	header := func() { m.line(`<tr><th class="number">At, s</th><th>Text</th></tr>`) }
	m.table(id, title, len(events), header, func(i int) {
		e := events[i]
		m.line(`<tr><td class="number">%.1f</td><td>%s <span class="soft small">(%s)</span></td></tr>`, e.TimeS, e.Text, e.From)
	})
}

func (m markup) timeline(phases []band) {
	header := func() {
		m.line(`<tr><th>Phase</th><th class="number">From, s</th><th class="number">For, s</th><th></th></tr>`)
	}
	m.table("phases", "Phases", len(phases), header, func(i int) {
		phase := phases[i]
		if phase.troubled {
			m.line(`<tr class="troubled" title="An alarm was raised in this phase">`)
		} else {
			m.line(`<tr>`)
		}
		m.line(`<td>%s</td><td class="number">%.1f</td><td class="number">%.1f</td>`, phase.name, phase.fromS, phase.toS-phase.fromS)
		m.line(`<td><div class="track"><i style="left:%.2f%%;width:%.2f%%"></i></div></td></tr>`, phase.left, phase.width)
	})
}

func (m markup) path(path *pathPlot) {
	if path == nil {
		return
	}
	m.line(`<section><h2>Path</h2>`)
	m.caption("From above", path.Traces)
	m.line(`<div class="frame square" role="img" aria-label="The path from above">`)
	m.plot(path.Plot)
	for _, place := range path.places {
		m.line(`<div class="place" style="left:%.2f%%;bottom:%.2f%%"><span>%s</span></div>`, place.left, place.bottom, place.name)
	}
	m.line(`<div class="axis">metres east and north of the arming point</div></div></figure></section>`)
}

func (m markup) sections(sections []section) {
	for _, s := range sections {
		m.line(`<section><h2>%s</h2>`, s.title)
		for _, plot := range s.plots {
			m.caption(plot.title, plot.Traces)
			m.line(`<div class="frame" role="img" aria-label="%s, against time">`, plot.title)
			m.bands("phase", s.phases)
			m.bands("alarm", s.alarms)
			m.plot(plot.Plot)
			m.bands("mark", s.marks)
			m.line(`<div class="axis">time, s</div></div></figure>`)
		}
		m.line(`</section>`)
	}
	if len(sections) > 0 {
		m.line(`<p class="soft small">A payload's plots cover the time when it was at work. Thinning keeps every peak, and a break`)
		m.line(`in a line is a time with nothing to show. Red shading is an alarm, and a dotted upright is a note.</p>`)
	}
}

func (m markup) bands(class string, bands []band) {
	if len(bands) > maxBands {
		return
	}
	for _, b := range bands {
		m.line(`<div class="%s" style="left:%.2f%%;width:%.2f%%" title="%s"><span>%[4]s</span></div>`, class, b.left, b.width, b.name)
	}
}

func traceClass(index int, trace chart.Trace) string {
	if trace.Limit {
		return "limit"
	}
	return fmt.Sprint("line", index)
}

// caption opens a figure.
func (m markup) caption(title string, traces []chart.Trace) {
	m.line(`<figure><figcaption><b>%s</b>`, title)
	for i, trace := range traces {
		m.line(`<span class="key %s">%s</span>`, traceClass(i, trace), trace.Name)
	}
	m.line(`</figcaption>`)
}

// plot keeps its text outside the SVG, so that lines stretch to the page and letters do not.
func (m markup) plot(plot chart.Plot) {
	for _, tick := range plot.X.Ticks() {
		m.line(`<div class="x" style="left:%.2f%%"><span>%s</span></div>`, tick.Percent, tick.Label)
	}
	for _, tick := range plot.Y.Ticks() {
		m.line(`<div class="y" style="bottom:%.2f%%"><span>%s</span></div>`, tick.Percent, tick.Label)
	}
	m.line(`<svg viewBox="0 0 1000 1000" preserveAspectRatio="none">`)
	for i, trace := range plot.Traces {
		m.line(`<path class="%s" d="%s"/>`, traceClass(i, trace), trace.Path)
	}
	m.line(`</svg>`)
}

func (m markup) setUp(r *report) {
	sources := map[TimeSource]string{
		GNSSTime:     "from GNSS",
		ComputerTime: "by the computer's clock",
		NoTime:       "unknown: the clock was not set, and there was no GNSS time",
	}
	m.line(`<section><h2>Set-up</h2><dl>`)
	m.fact("Date", sources[r.TimeSource])
	m.fact("Autopilot", r.Firmware)
	m.fact("Falconer", r.Build)
	m.fact("Log format", fmt.Sprint(r.Format))
	for _, setting := range r.tuned {
		m.fact("Tuned", setting.name+" = "+setting.value)
	}
	m.line(`</dl>`)
	for _, file := range []fact{{name: "Mission", value: r.MissionText}, {name: "Profile", value: r.ProfileText}} {
		if file.value != "" {
			m.line(`<details><summary>%s</summary><pre>%s</pre></details>`, file.name, file.value)
		}
	}
	m.line(`</section>`)
}
