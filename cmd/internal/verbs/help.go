package verbs

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// Help lists the verbs.
func Help() string {
	return "Verbs:\n" + list(table()) + "\nWhile a console commands, add --take for anything but looking, hold, gas-off\nand mark.\n"
}

// list fits a terminal of 80 columns, by giving a long synopsis a line of its own.
func list(verbs []verb) string {
	const synopsisWidth = 19
	var text strings.Builder
	for _, v := range verbs {
		synopsis := v.synopsis()
		if len(synopsis) > synopsisWidth {
			fmt.Fprintf(&text, "  %s\n", synopsis)
			synopsis = ""
		}
		fmt.Fprintf(&text, "  %-*s  %s\n", synopsisWidth, synopsis, v.summary)
	}
	return text.String()
}

func (c *call) help(context.Context) error {
	text, err := helpOn(c.words)
	if err == nil {
		_, err = io.WriteString(c.Stdout, text)
	}
	return err
}

// helpOn describes the verb or the family of verbs that the words name, or all for no words.
func helpOn(words []string) (string, error) {
	if len(words) == 0 {
		return Help(), nil
	}
	v, _, err := lookUp(words)
	switch {
	case err == nil:
		return list([]verb{v}) + v.otherFlags(), nil
	case len(words) == 1 && Known(words[0]):
		return list(family(words[0])), nil
	}
	return "", err
}

// otherFlags describes the flags that the synopsis leaves out.
func (v verb) otherFlags() string {
	all, others := new(call).declareFlags(), pflag.NewFlagSet("", pflag.ContinueOnError)
	for _, name := range v.flags {
		if !strings.Contains(v.arguments, "--"+name) {
			others.AddFlag(all.Lookup(name))
		}
	}
	return when(others.HasFlags(), "\nFlags:\n"+others.FlagUsages())
}

// Entry describes a verb, for a shell's completion.
type Entry struct {
	Name, Arguments, Summary string
	Flags                    []string // without their dashes
}

// Entries describes every verb.
func Entries() []Entry {
	var entries []Entry
	for _, v := range table() {
		flags := append(slices.Clone(v.flags), "take")
		if v.needsYes() {
			flags = append(flags, "yes")
		}
		entries = append(entries, Entry{Name: v.name, Arguments: v.arguments, Summary: v.summary, Flags: flags})
	}
	return entries
}
