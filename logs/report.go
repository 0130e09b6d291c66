package logs

import (
	"context"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"falconer/logs/internal/chart"
)

const (
	// maxRows bounds each list of a report.
	maxRows = 200
	// maxBands is the most phases, alarms or notes that one plot can tell apart.
	maxBands = 60
)

// report is what the page shows.
type report struct {
	Summary
	time    chart.Range // in seconds from the log's start
	partial bool        // a range was asked for
	lengthS float64     // of the whole log

	results, tuned []fact
	timeline       []band
	path           *pathPlot // nil when the vehicle had no position
	sections       []section
}

type fact struct{ name, value, unit string }

// band is a stretch of time, placed in percent of a plot's width.
type band struct {
	name        string
	fromS, toS  float64
	left, width float64
	troubled    bool // an alarm was raised in it
}

// section is plots that share an axis of time, and the run's story along it.
type section struct {
	title                 string
	plots                 []timePlot
	phases, alarms, marks []band
}

type timePlot struct {
	chart.Plot
	title string
}

type pathPlot struct {
	chart.Plot
	places []label
}

// label is a name at a place, in percent from a plot's lower left corner.
type label struct {
	name         string
	left, bottom float64
}

func (e *export) writeHTML(ctx context.Context, out io.Writer) error {
	story, measures, plots := e.newSummarizer(), newMeasurer(), newPlotter(e.Span)
	r := e.router(0, 1)
	r.span.From = 0 // a phase or an alarm may have begun before
	r.metadata = missionInto(&story.MissionText)
	r.subscribe = subscriberOf(func(c *channel) handler {
		return join(story.handler(c), measures.handler(c), plots.handler(c))
	})
	if err := e.scan(ctx, r); err != nil {
		return err
	}
	page := e.newReport(story.finish())
	page.addMeasures(measures.finish(e.Result()))
	if e.chose(Flight.topic) {
		page.addPath(plots)
	}
	for _, figures := range plots.sections {
		page.addSection(figures, e.chose)
	}
	return page.write(out)
}

func (e *export) newReport(s Summary) *report {
	r := &report{Summary: s, partial: e.Span != Span{}, lengthS: max(e.DurationS, s.DurationS)}
	r.time = chart.Range{From: e.Span.From.Seconds(), To: max(s.DurationS, e.Span.From.Seconds())}

	early := func(event Event) bool { return event.TimeS < r.time.From }
	r.Marks, r.Warnings = slices.DeleteFunc(r.Marks, early), slices.DeleteFunc(r.Warnings, early)
	r.Alarms = slices.DeleteFunc(r.Alarms, func(alarm AlarmSpan) bool { return alarm.ToS < r.time.From })
	r.timeline = r.phasesIn(r.time)
	for i := range min(len(r.timeline), maxRows) {
		phase := &r.timeline[i]
		phase.troubled = slices.ContainsFunc(r.Alarms, func(a AlarmSpan) bool { return a.FromS > phase.fromS && a.FromS <= phase.toS })
	}
	return r
}

// appendBand adds a stretch of time if any of it lies within the axis.
func appendBand(bands []band, axis chart.Range, name string, fromS, toS float64) []band {
	if toS < axis.From || fromS > axis.To {
		return bands
	}
	left := axis.Percent(fromS)
	return append(bands, band{name: name, fromS: fromS, toS: toS, left: left, width: axis.Percent(toS) - left})
}

func (r *report) phasesIn(axis chart.Range) (bands []band) {
	for _, phase := range r.Phases {
		bands = appendBand(bands, axis, phase.Name, phase.FromS, phase.ToS)
	}
	return bands
}

func (r *report) addMeasures(measures Measures) {
	for _, key := range slices.Sorted(maps.Keys(measures.Tuned)) {
		r.tuned = append(r.tuned, fact{name: key, value: InTurn(measures.Tuned[key])})
	}
	for _, metric := range Metrics() {
		if value, measured := measures.Values[metric]; measured && !r.partial {
			r.results = append(r.results, fact{name: metric.Label, value: metric.Format(value), unit: metric.Unit})
		}
	}
}

func (r *report) addPath(p *plotter) {
	const leastSideM = 2
	plot := chart.FromAbove([]*chart.Line{&p.path, &p.carrier}, leastSideM)
	if len(plot.Traces) == 0 {
		return
	}
	r.path = &pathPlot{Plot: plot}
	p.mark("end", true)
	for _, place := range p.places {
		r.path.addLabel(label{name: place.name, left: plot.X.Percent(place.eastM), bottom: plot.Y.Percent(place.northM)})
	}
}

// addLabel joins names that would be printed over each other.
func (p *pathPlot) addLabel(added label) {
	const nearPercent = 5
	for i, old := range p.places {
		if math.Hypot(old.left-added.left, old.bottom-added.bottom) < nearPercent {
			if !strings.Contains(old.name, added.name) {
				p.places[i].name += ", " + added.name
			}
			return
		}
	}
	p.places = append(p.places, added)
}

// addSection leaves out the figures that stayed empty.
func (r *report) addSection(group figureGroup, chosen func(topic string) bool) {
	figures := slices.DeleteFunc(slices.Clone(group.figures), func(f *figure) bool { return !chosen(f.topic) })
	var lines []*chart.Line
	for _, f := range figures {
		lines = append(lines, f.lines...)
	}
	axis := chart.TimeOf(lines)
	s := section{title: group.title, phases: r.phasesIn(axis)}
	for _, f := range figures {
		if plot := chart.AgainstTime(f.lines, axis, f.least); len(plot.Traces) > 0 {
			s.plots = append(s.plots, timePlot{Plot: plot, title: f.title})
		}
	}
	for _, alarm := range r.Alarms {
		s.alarms = appendBand(s.alarms, axis, alarm.Text, alarm.FromS, alarm.ToS)
	}
	for _, mark := range r.Marks {
		s.marks = appendBand(s.marks, axis, mark.Text, mark.TimeS, mark.TimeS)
	}
	if len(s.plots) > 0 {
		r.sections = append(r.sections, s)
	}
}
