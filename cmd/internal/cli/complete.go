package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"falconer/cmd/internal/statedir"
	"falconer/configs"
	"falconer/drivers/camera/calibration"
	"falconer/drivers/sim"
	"falconer/logs"
)

// offer is what a shell may put in place of a word. No offer asks a running
// station, which would take the question for an operator's presence.
type offer struct {
	words      []cobra.Completion
	files      bool // if no word fits
	unfinished bool // the user types on, so no space follows
}

// completer is given the part of the word that is typed.
type completer func(typed string) offer

// answer keeps the words that fit.
func (o offer) answer(typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	words := slices.DeleteFunc(o.words, func(word string) bool { return !strings.HasPrefix(word, typed) })
	switch {
	case o.files && len(words) == 0:
		return nil, cobra.ShellCompDirectiveDefault
	case o.unfinished:
		return words, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}

// addCompletion completes a command's arguments and flags by what its help calls them.
func addCompletion(command *cobra.Command) {
	if command.ValidArgsFunction == nil {
		command.ValidArgsFunction = completeArgument
	}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if takesValue := flag.NoOptDefVal == ""; takesValue {
			// This fails only for a flag that has its own completion, which then stays.
			_ = command.RegisterFlagCompletionFunc(flag.Name, completeFlag(flag))
		}
	})
}

func completeArgument(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if pathOf(command) == "ctl" {
		return offerToCtl(args, typed).answer(typed)
	}
	_, synopsis, _ := strings.Cut(command.Use, " ")
	return offerFor(placeholderAt(synopsis, len(args))).answer(typed)
}

func completeFlag(flag *pflag.Flag) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if complete := flagCompleter(pathOf(command), flag.Name); complete != nil {
			return complete(typed).answer(typed)
		}
		placeholder, _ := pflag.UnquoteUsage(flag)
		return offer{files: offerFor(placeholder).files}.answer(typed)
	}
}

// flagCompleter returns nil for a flag that takes a file, a number or free text.
func flagCompleter(command, flag string) completer {
	oneOf := func(words ...string) completer {
		return func(string) offer { return offer{words: words} }
	}
	switch flag {
	case "vehicle":
		return oneOf(configs.Vehicles()...)
	case "mission":
		return func(string) offer { return offerFor("MISSION|FILE") }
	case "set":
		return offerSettings
	case "fault":
		return offerFaults
	}
	switch command + " --" + flag {
	case "logs export --format":
		return oneOf(logs.Formats()...)
	case "wait --for":
		return oneOf("gate", "end", "ready")
	case "calibrate camera --model":
		return oneOf(string(calibration.PlumbBob), string(calibration.Rational), string(calibration.Equidistant))
	case "markers --paper":
		return oneOf("a4", "letter")
	case "design claw --pad":
		return oneOf("chain", "rigid")
	}
	return nil
}

// placeholderAt returns what a synopsis calls the argument at index, or nothing.
func placeholderAt(synopsis string, index int) string {
	for i, word := range strings.Fields(synopsis) {
		word, repeats := strings.CutSuffix(strings.Trim(word, "[]"), "...")
		if strings.HasPrefix(word, "-") {
			break
		}
		if i == index || repeats {
			return word
		}
	}
	return ""
}

// offerFor reads a placeholder such as RUN, MISSION|FILE or on|off.
func offerFor(placeholder string) offer {
	var o offer
	state, _ := statedir.Find() // without one, only what is built in is offered
	for choice := range strings.SplitSeq(placeholder, "|") {
		switch choice {
		case "MISSION":
			missions, _ := configs.Missions(state.Missions())
			for _, m := range missions {
				o.words = append(o.words, cobra.CompletionWithDesc(m.Name, m.Summary))
			}
			o.files = true
		case "RUN":
			names, _ := logs.Names(state.Runs())
			o.words = slices.Concat(o.words, []string{logs.Latest}, names)
			o.files = true
		case "FILE", "PATH", "FOLDER", "DEVICE", "VIDEO":
			o.files = true
		default:
			if choice != strings.ToUpper(choice) {
				o.words = append(o.words, choice)
			}
		}
	}
	return o
}

func offerFaults(string) offer {
	o := offer{unfinished: true}
	for _, name := range sim.FaultNames() {
		o.words = append(o.words, name+"@")
	}
	return o
}

// offerSettings goes from a section to a key, and from a key to its words.
func offerSettings(typed string) offer {
	path, _, hasValue := strings.Cut(typed, "=")
	o := offer{unfinished: !hasValue}
	for _, key := range configs.Keys() {
		rest, fits := strings.CutPrefix(key.Path, path)
		section, _, deeper := strings.Cut(rest, ".")
		switch {
		case !fits:
		case hasValue && rest == "":
			for _, word := range key.Words {
				o.words = append(o.words, path+"="+word)
			}
		case deeper:
			o.words = append(o.words, path+section+".")
		default:
			o.words = append(o.words, cobra.CompletionWithDesc(key.Path+"=", cmp.Or(key.Range, strings.Join(key.Words, ", "))))
		}
	}
	o.words = slices.Compact(o.words)
	return o
}
