// Package columns aligns the text tables that commands print.
package columns

import (
	"io"
	"strings"
	"text/tabwriter"
)

// Write aligns the tab-separated cells that fill writes, and leaves out the
// padding of empty last cells.
func Write(out io.Writer, fill func(table io.Writer)) error {
	var aligned, trimmed strings.Builder
	table := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	fill(table)
	_ = table.Flush() // a Builder takes everything
	for line := range strings.Lines(aligned.String()) {
		trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	_, err := io.WriteString(out, trimmed.String())
	return err
}
