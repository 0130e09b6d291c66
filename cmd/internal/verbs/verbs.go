// Package verbs is the one table of what a script may do to a running station,
// through "falconer ctl" or SSH. No verb takes a path.
package verbs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"falconer/cmd/internal/usage"
	"falconer/core/view"
)

// Runner runs verbs on a station.
type Runner struct {
	Station            view.Station
	RunsDir, ExportDir string
}

// call is one use of a verb.
type call struct {
	Runner
	view.Script
	verb  verb
	words []string     // after its name
	order view.Request // what they ask of the station

	wantsHelp, json, yes, take bool
	until                      string
	timeoutS                   float64
	exportFlags                ExportFlags
	compareFlags               CompareFlags
}

// Exec runs one verb and returns its exit status.
func (r Runner) Exec(ctx context.Context, script view.Script) int {
	c, err := parse(script.Args)
	if err == nil {
		c.Runner, c.Script = r, script
		err = c.verb.run(c, ctx)
	}
	return Report(script.Stderr, err)
}

// NeedsStation reports whether args are a well-formed verb other than help.
// Any others can be given to a zero [Runner].
func NeedsStation(args []string) bool {
	c, err := parse(args)
	return err == nil && c.verb.name != helpVerb
}

// Report prints an error, if there is one, and returns its exit status.
func Report(stderr io.Writer, err error) int {
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	prefix := "falconer: "
	for line := range strings.Lines(err.Error()) {
		fmt.Fprintln(stderr, prefix+view.Plain(line))
		prefix = "  "
	}
	if errors.As(err, new(usage.Error)) {
		return 2
	}
	return 1
}
