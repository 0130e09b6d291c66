package logs

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"falconer/drivers/mavlink/wire"
	"falconer/logs/tlog"
)

// The limits of [Options.RateHz].
const (
	minRateHz = 0.001
	maxRateHz = 1000
)

// Options says what an export holds.
type Options struct {
	Format string // one of [Formats], in any case
	Span   Span
	// Streams are the streams to keep, or the types of MAVLink message. None means all.
	Streams []string
	// RateHz makes CSV one table with that many rows a second, instead of a file a stream.
	RateHz float64
	// MAVLink exports a run's link to its autopilot by type of message, in place of its streams.
	MAVLink bool
	// Progress, unless nil, is called often with the share that is done, on the caller's goroutine.
	Progress func(fraction float64)
}

// exportFormat is one row of the table of formats.
type exportFormat struct {
	name  string
	write func(e *export, ctx context.Context, out io.Writer) error
}

var exportFormats = []exportFormat{
	{"csv", (*export).writeCSV},
	{"tlog", (*export).writeTlog},
	{"mcap", (*export).writeMCAP},
	{"html", (*export).writeHTML},
}

// Formats returns the names of the formats.
func Formats() []string {
	var names []string
	for _, format := range exportFormats {
		names = append(names, format.name)
	}
	return names
}

func formatNamed(name string) (exportFormat, error) {
	for _, format := range exportFormats {
		if strings.EqualFold(format.name, name) {
			return format, nil
		}
	}
	return exportFormat{}, badInput("--format takes one of %s, not %.40q", strings.Join(Formats(), ", "), name)
}

// Check returns what is wrong with the options, whatever the log.
func (o Options) Check() error {
	format, err := formatNamed(o.Format)
	switch {
	case err != nil:
		return err
	case o.Span.From < 0 || o.Span.To < 0 || o.Span.past(o.Span.From):
		return badInput("--from and --to are seconds from the log's start, and --to may not come first")
	case o.RateHz == 0:
	case format.name != "csv":
		return badInput("--rate is for --format csv")
	case !(o.RateHz >= minRateHz && o.RateHz <= maxRateHz):
		return badInput("--rate takes %g to %d rows a second", minRateHz, maxRateHz)
	}
	return nil
}

// Exported tells what an export made.
type Exported struct {
	Files []string // none for a stream
	Skipped
}

// export is one export under way.
type export struct {
	*Log
	Options
	format  exportFormat
	skipped Skipped
}

func newExport(path string, options Options) (*export, error) {
	format, err := formatNamed(options.Format)
	if err = cmp.Or(err, options.Check()); err != nil {
		return nil, err
	}
	log, err := Open(path)
	if err != nil {
		return nil, err
	}
	e := &export{Log: log, Options: options, format: format}
	e.MAVLink = e.MAVLink || log.Tlog || e.format.name == "tlog"
	if err := e.checkChoice(); err != nil {
		log.Close()
		return nil, err
	}
	return e, nil
}

func (e *export) checkChoice() error {
	if e.format.name == "html" && e.MAVLink {
		return badInput("--format html reports on a run's own streams; export MAVLink messages or a telemetry log as csv")
	}
	if !e.Tlog && e.Span.From > e.Duration()+progressPeriod {
		return badInput("--from is after the log's end, at %.1f s", e.DurationS)
	}
	for _, name := range e.Streams {
		named := func(known string) bool { return strings.EqualFold(known, name) }
		switch {
		case e.MAVLink && !slices.ContainsFunc(wire.Names(), named):
			return badInput("no type of MAVLink message is called %.40q; logs show lists a log's types", name)
		case !e.MAVLink && !slices.ContainsFunc(topics, named) && !named(runTopic) &&
			!strings.HasPrefix(strings.ToLower(name)+"/", rawPrefix):
			known := slices.Sorted(slices.Values(append([]string{runTopic, "raw"}, topics...)))
			return badInput("no stream is called %.40q; there are %s; for MAVLink messages add --mavlink", name, strings.Join(known, ", "))
		}
	}
	return nil
}

// chose reports whether a stream is wanted. "raw" stands for all below it.
func (e *export) chose(topic string) bool {
	return len(e.Streams) == 0 || slices.ContainsFunc(e.Streams, func(name string) bool {
		return strings.EqualFold(topic, name) || strings.HasPrefix(topic, strings.ToLower(name)+"/")
	})
}

// router prepares one pass over the span, which takes the progress from one share to another.
func (e *export) router(from, to float64) *router {
	r := &router{span: e.Span}
	if e.Progress != nil {
		r.progress = func(fraction float64) { e.Progress(from + fraction*(to-from)) }
	}
	return r
}

// scanStreams scans the chosen streams. Each type of MAVLink message can stand as one.
func (e *export) scanStreams(ctx context.Context, r *router, subscribe subscriber) error {
	if !e.MAVLink {
		r.subscribe = func(c *channel) (handler, error) {
			if !e.chose(c.topic) {
				return nil, nil
			}
			return subscribe(c)
		}
		return e.scan(ctx, r)
	}
	var message record
	return e.scanTypes(ctx, r, func(layout *wire.Layout) (frameHandler, error) {
		handle, err := subscribe(&channel{topic: layout.Name, schema: tlog.Schema(layout)})
		if handle == nil {
			return nil, err
		}
		return func(at time.Duration, f *tlog.Frame) error {
			message = record{at: at, happened: at, data: f.AppendJSON(message.data[:0])}
			return handle(&message)
		}, err
	})
}

// errNothing is for a choice that leaves nothing to write.
var errNothing = badInput("the log has nothing of those streams in that time; logs show lists what it has")

func (e *export) done(files []string, err error) (Exported, error) {
	if err != nil {
		return Exported{}, err
	}
	if e.Progress != nil {
		e.Progress(1)
	}
	return Exported{Files: files, Skipped: e.skipped}, nil
}

// Export writes the log at path as one stream. CSV files come as a zip archive.
func Export(ctx context.Context, path string, out io.Writer, options Options) (Exported, error) {
	e, err := newExport(path, options)
	if err != nil {
		return Exported{}, err
	}
	defer e.Close()
	return e.done(nil, e.format.write(e, ctx, out))
}

// ExportTo writes the log at path to a file or, for CSV files and unless the
// name ends in .zip, into a folder. Nothing appears there unless all is
// written. In a folder, a file is replaced only when the new one begins with all
// that it holds, as after an earlier export. A recorded run is never replaced.
func ExportTo(ctx context.Context, path, destination string, options Options) (Exported, error) {
	e, err := newExport(path, options)
	if err != nil {
		return Exported{}, err
	}
	defer e.Close()
	if e.format.name == "csv" && e.RateHz == 0 && !strings.EqualFold(filepath.Ext(destination), ".zip") {
		return e.done(e.writeFolder(ctx, destination))
	}
	if err := e.checkDestination(destination); err != nil {
		return Exported{}, err
	}
	return e.done([]string{destination}, replaceFile(destination, func(out io.Writer) error { return e.format.write(e, ctx, out) }))
}

func (e *export) checkDestination(path string) error {
	old, err := os.Stat(path)
	if err != nil || !old.Mode().IsRegular() {
		return nil
	}
	if source, err := e.file.Stat(); err == nil && os.SameFile(source, old) {
		return badInput("--out names the run's own log")
	}
	if log, err := Open(path); err == nil {
		defer log.Close()
		if !log.Tlog && !log.exported && log.SizeBytes > 0 {
			return badInput("--out names a recorded run, which is never overwritten")
		}
	}
	return nil
}
