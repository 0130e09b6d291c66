package cli

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/anmitsu/go-shlex"
	"github.com/spf13/cobra"

	"falconer/cmd/internal/verbs"
	"falconer/configs"
	"falconer/drivers/sim"
)

func newRoot() *cobra.Command { return rootCommand(io.Discard, io.Discard, new(int)) }

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	for _, command := range family(newRoot()) {
		if command.Hidden {
			continue
		}
		if command.Example == "" {
			t.Errorf("%s has no example; set its Example, or add one to examples.go", command.CommandPath())
		}
		for line := range strings.Lines(command.Example) {
			line, _, _ = strings.Cut(line, " #")
			line, _, _ = strings.Cut(line, " >")
			line = strings.TrimSpace(line)
			if !strings.HasPrefix(line, command.CommandPath()) {
				t.Errorf("%q is no example of %s", line, command.CommandPath())
			} else if err := parseExample(line); err != nil {
				t.Errorf("%s: %v", line, err)
			}
		}
	}
}

func TestABadExampleDoesNotParse(t *testing.T) {
	for _, line := range []string{
		"falconer fly", "falconer run parcel --fast", "falconer logs show", "falconer ctl arm", "falconer run parcle",
		"falconer run parcel --set sim.wind=4", "falconer sim --fault gale@3", "falconer init --vehicle kite",
	} {
		if parseExample(line) == nil {
			t.Errorf("%s parsed", line)
		}
	}
}

// parseExample also checks the built-in names that a line uses.
func parseExample(line string) error {
	words, err := shlex.Split(line, true)
	if err != nil {
		return err
	}
	command, args, err := newRoot().Find(words[1:])
	if err != nil {
		return err
	}
	if command.Name() == "ctl" {
		if !verbs.NeedsStation(args) {
			return errors.New("not a well-formed verb")
		}
		return nil
	}
	if err := command.ParseFlags(args); err != nil {
		return err
	}
	flags := command.Flags()
	if err := command.ValidateArgs(flags.Args()); err != nil {
		return err
	}
	// A flag that the command lacks reads as unset.
	faults, _ := flags.GetStringArray("fault")
	for _, fault := range faults {
		if _, err := sim.ParseFault(fault); err != nil {
			return err
		}
	}
	mission, _ := flags.GetString("mission")
	if command.Name() == "run" {
		mission = flags.Arg(0)
	}
	if mission != "" && !configs.IsPath(mission) {
		if _, err := configs.LoadMission(mission, ""); err != nil {
			return err
		}
	}
	var options configs.Options
	options.Vehicle, _ = flags.GetString("vehicle")
	options.Sets, _ = flags.GetStringArray("set")
	_, err = configs.LoadProfile(options)
	return err
}
