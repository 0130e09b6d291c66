package verbs

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/spf13/pflag"

	"falconer/cmd/internal/usage"
	"falconer/logs"
	"falconer/logs/compare"
)

// CompareArguments is the synopsis of "logs compare".
const CompareArguments = "[RUN|FIRST-LAST...]"

// CompareFlags are the flags of "logs compare", on the command line and as a verb.
type CompareFlags struct {
	// JSON is for the caller to declare, since other verbs share that flag.
	JSON         bool
	csv          bool
	day, mission string
}

// Add declares the flags.
func (f *CompareFlags) Add(flags *pflag.FlagSet) {
	flags.StringVar(&f.day, "day", "", "take the runs of a `DATE` such as 2027-01-31, or of "+compare.EveryDay+" days")
	flags.StringVar(&f.mission, "mission", "", "take the runs of the mission `NAME`")
	flags.BoolVar(&f.csv, "csv", false, "print CSV, a row for each group")
}

func (f CompareFlags) check() error {
	if f.JSON && f.csv {
		return usage.Errorf("give --json or --csv, not both")
	}
	return nil
}

// Resolver is [logs.Resolve] or, for a user who may name files, [logs.ResolveFile].
type Resolver func(dir, run string) (path string, err error)

// Compare prints the comparison of the runs in dir that the words name.
func (f CompareFlags) Compare(ctx context.Context, out io.Writer, dir string, words []string, resolve Resolver) error {
	if err := f.check(); err != nil {
		return err
	}
	choice := compare.Choice{Runs: words, Resolve: resolve, Day: f.day, Mission: f.mission, Zone: time.Local}
	comparison, err := compare.Runs(ctx, dir, choice)
	switch {
	case err != nil:
		return BlameRun(err)
	case f.JSON:
		return json.NewEncoder(out).Encode(comparison)
	case f.csv:
		return comparison.WriteCSV(out)
	}
	return comparison.WriteText(out)
}

func (c *call) readComparison() error {
	c.compareFlags.JSON = c.json
	return c.compareFlags.check()
}

func (c *call) compareRuns(ctx context.Context) error {
	return c.compareFlags.Compare(ctx, c.Stdout, c.RunsDir, c.words, logs.Resolve)
}
