package verbs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"falconer/cmd/internal/usage"
	"falconer/core/geom"
	"falconer/logs"
)

// The arguments of the verbs that review a run.
const (
	VerdictArguments = "RUN success|failure|void|none [NOTE]"
	NoteArguments    = "RUN [TEXT]"
)

// ExportArguments is the synopsis of "logs export", given what --out takes.
func ExportArguments(out string) string {
	return "RUN --format " + strings.Join(logs.Formats(), "|") + " --out " + out
}

// ExportFlags are the flags of "logs export", on the command line and as a verb.
type ExportFlags struct {
	Out        string
	options    logs.Options
	fromS, toS float64
	set        *pflag.FlagSet
}

// Add declares the flags.
func (f *ExportFlags) Add(flags *pflag.FlagSet) {
	f.set = flags
	flags.StringVar(&f.options.Format, "format", "", "the `FORMAT`: "+strings.Join(logs.Formats(), ", "))
	flags.StringVar(&f.Out, "out", "", "a file's `PATH`, or - for standard output; csv fills a folder, or zips to - or a .zip")
	flags.Float64Var(&f.fromS, "from", 0, "begin this many `SECONDS` after the log's start")
	flags.Float64Var(&f.toS, "to", 0, "end this many `SECONDS` after the log's start")
	flags.StringSliceVar(&f.options.Streams, "streams", nil, "keep only these `NAMES` of streams or MAVLink messages, with commas between")
	flags.Float64Var(&f.options.RateHz, "rate", 0, "make csv one table, resampled to `HZ`")
	flags.BoolVar(&f.options.MAVLink, "mavlink", false, "export the run's MAVLink messages by type, in place of its streams")
}

// Options returns what the flags ask for, given whether standard output is a terminal.
func (f *ExportFlags) Options(terminal bool) (logs.Options, error) {
	const maxSeconds = 1e9
	isTime := func(seconds float64) bool { return math.Abs(seconds) <= maxSeconds }
	options := f.options
	switch {
	case !isTime(f.fromS):
		return options, usage.Errorf("--from takes seconds from the log's start, not %g", f.fromS)
	case !isTime(f.toS):
		return options, usage.Errorf("--to takes seconds from the log's start, not %g", f.toS)
	case f.set.Changed("to") && f.toS == 0:
		return options, usage.Errorf("--to must be above zero")
	case f.set.Changed("rate") && options.RateHz == 0:
		return options, usage.Errorf("--rate must be above zero")
	case terminal && f.Out == "-" && options.RateHz == 0:
		return options, usage.Errorf("a terminal would spoil this export; redirect it to a file, and give ssh no -t")
	}
	options.Span = logs.Span{From: geom.Seconds(f.fromS), To: geom.Seconds(f.toS)}
	options.Streams = nil
	for _, name := range f.options.Streams {
		options.Streams = append(options.Streams, strings.TrimSpace(name))
	}
	return options, BlameRun(options.Check())
}

// BlameRun makes a usage error of a run that is not there, a file that is no log, or a bad choice.
func BlameRun(err error) error {
	if errors.Is(err, logs.ErrNoRun) || errors.Is(err, logs.ErrBadInput) {
		return usage.Error{Cause: err}
	}
	return err
}

// Reviewer changes the review of the log at path, by the words after RUN.
type Reviewer func(out io.Writer, path string, words []string) error

// JudgeRun is the [Reviewer] that sets the verdict, and the note if there are more words.
func JudgeRun(out io.Writer, path string, words []string) error {
	verdict, err := logs.ParseVerdict(words[0])
	if err != nil {
		return BlameRun(err)
	}
	return revise(out, path, func(review *logs.Review) {
		review.Verdict = verdict
		if len(words) > 1 {
			review.Note = strings.Join(words[1:], " ")
		}
	})
}

// NoteRun is the [Reviewer] that sets the note.
func NoteRun(out io.Writer, path string, words []string) error {
	return revise(out, path, func(review *logs.Review) { review.Note = strings.Join(words, " ") })
}

func revise(out io.Writer, path string, change func(*logs.Review)) error {
	review, err := logs.Revise(path, change)
	if err != nil {
		return BlameRun(err)
	}
	_, err = fmt.Fprintf(out, "%s: %s%s\n", runName(path), cmp.Or(review.Verdict, "no verdict"), when(review.Note != "", ", "+review.Note))
	return err
}

func runName(path string) string { return strings.TrimSuffix(filepath.Base(path), logs.Extension) }

func (c *call) readVerdict() error {
	_, err := logs.ParseVerdict(c.words[1])
	return BlameRun(err)
}

func reviewWith(review Reviewer) func(*call, context.Context) error {
	return func(c *call, _ context.Context) error {
		if c.From.WatchOnly {
			return fmt.Errorf("%s refused: this key is watch-only", c.verb.name)
		}
		path, err := logs.Resolve(c.RunsDir, c.words[0])
		if err != nil {
			return BlameRun(err)
		}
		return review(c.Stdout, path, c.words[1:])
	}
}

func (c *call) listRuns(context.Context) error { return ListRuns(c.Stdout, c.RunsDir, c.json) }

func (c *call) showRun(ctx context.Context) error {
	path, err := logs.Resolve(c.RunsDir, c.words[0])
	if err != nil {
		return BlameRun(err)
	}
	return ShowRun(ctx, c.Stdout, path, c.json)
}

func (c *call) readExport() error {
	if c.exportFlags.Out != "-" {
		return usage.Errorf("no verb takes a path; give --out - and redirect the output to a file")
	}
	_, err := c.exportFlags.Options(false) // whether the output is a terminal is not known yet
	return err
}

func (c *call) sendRun(ctx context.Context) error {
	options, err := c.exportFlags.Options(c.Terminal)
	if err != nil {
		return err
	}
	path, err := logs.Resolve(c.RunsDir, c.words[0])
	if err != nil {
		return BlameRun(err)
	}
	exported, err := logs.Export(ctx, path, c.Stdout, options)
	WarnOfSkipped(c.Stderr, exported.Skipped)
	return BlameRun(err)
}

func (c *call) export(ctx context.Context) error {
	if c.From.WatchOnly {
		return errors.New("export refused: this key is watch-only; fetch the run with logs export or sftp")
	}
	path, err := logs.Resolve(c.RunsDir, cmp.Or(c.Station.Snapshot().Run, logs.Latest))
	if err != nil {
		return err
	}
	folder := filepath.Join(c.ExportDir, runName(path))
	exported, err := logs.ExportTo(ctx, path, folder, logs.Options{Format: "csv"})
	if err != nil {
		return err
	}
	WarnOfSkipped(c.Stderr, exported.Skipped)
	_, err = fmt.Fprintln(c.Stdout, folder)
	return err
}
