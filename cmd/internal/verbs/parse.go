package verbs

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"falconer/cmd/internal/usage"
	"falconer/configs"
)

// declareFlags has every verb's flags, since they may come before its name.
func (c *call) declareFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVarP(&c.wantsHelp, "help", "h", false, "")
	flags.BoolVar(&c.json, "json", false, "print JSON")
	flags.BoolVar(&c.yes, "yes", false, "")
	flags.BoolVar(&c.take, "take", false, "")
	flags.StringVar(&c.until, "for", "gate", "")
	flags.Float64Var(&c.timeoutS, "timeout", 0, "")
	c.exportFlags.Add(flags)
	c.compareFlags.Add(flags)
	return flags
}

func parse(args []string) (*call, error) {
	c := new(call)
	flags := c.declareFlags()
	err := flags.Parse(negativesAsWords(args))
	if err != nil {
		unknown := errors.As(err, new(*pflag.NotExistError))
		return nil, usage.Errorf("%s; see help VERB%s", usage.FlagProblem(err),
			when(unknown, ", or put -- before text that starts with a dash"))
	}
	words := flags.Args()
	if c.wantsHelp {
		words = append([]string{helpVerb}, words...)
	}
	c.verb, c.words, err = lookUp(words)
	switch {
	case err != nil:
		return nil, err
	case !c.wantsHelp && !c.verb.accepts(c.words, flags):
		return nil, usage.Errorf("usage: %s", c.verb.synopsis())
	case c.verb.needsYes() && !c.yes:
		return nil, usage.Errorf("%s needs --yes to confirm it", c.verb.name)
	case c.verb.read != nil:
		return c, c.verb.read(c)
	}
	return c, nil
}

// accepts reports whether the verb takes that many words, and every flag that was given.
func (v verb) accepts(words []string, flags *pflag.FlagSet) bool {
	fits := len(words) >= v.least && len(words) <= v.most
	flags.Visit(func(flag *pflag.Flag) {
		fits = fits && (flag.Name == "yes" || flag.Name == "take" || slices.Contains(v.flags, flag.Name))
	})
	return fits
}

// lookUp returns the verb that words start with, and the rest of them.
func lookUp(words []string) (verb, []string, error) {
	if len(words) == 0 {
		return verb{}, nil, usage.Errorf("name a verb, such as status; help lists them")
	}
	var seconds []string
	for _, v := range family(words[0]) {
		_, second, isPair := strings.Cut(v.name, " ")
		if !isPair {
			return v, words[1:], nil
		}
		if len(words) > 1 && words[1] == second {
			return v, words[2:], nil
		}
		seconds = append(seconds, second)
	}
	if len(seconds) > 0 {
		return verb{}, nil, usage.Errorf("the verb %s goes on with one of: %s", words[0], strings.Join(seconds, ", "))
	}
	return verb{}, nil, usage.Errorf("unknown verb %.40q; %s", words[0], configs.Suggest(words[0], firstWords()))
}

func firstWords() []string {
	var words []string
	for _, v := range table() {
		words = append(words, strings.Fields(v.name)[0])
	}
	return slices.Compact(words)
}

// negativesAsWords moves the words behind a "--", so that in "jog elbow -5 --yes"
// the number is not taken for a flag.
func negativesAsWords(args []string) []string {
	var flags, words []string
	for _, arg := range args {
		if arg == "--yes" || arg == "--take" {
			flags = append(flags, arg)
			continue
		}
		if _, err := number(arg); err != nil && strings.HasPrefix(arg, "-") {
			return args // another flag may own the number
		}
		words = append(words, arg)
	}
	return append(append(flags, "--"), words...)
}
