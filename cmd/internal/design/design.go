// Package design is the "falconer design" command: the papers' sizing
// calculations for the perching claw and the parcel gripper.
package design

import (
	"github.com/spf13/cobra"

	"falconer/cmd/internal/usage"
)

const millimetresPerMetre = 1000

// Command returns "design" with its subcommands.
func Command() *cobra.Command {
	command := &cobra.Command{
		Use:   "design",
		Short: "Size a perching claw or a parcel gripper",
		Args:  noArguments,
		RunE: func(*cobra.Command, []string) error {
			return usage.Errorf("say what to design: claw or gripper")
		},
	}
	command.AddCommand(clawCommand(), gripperCommand())
	return command
}

func noArguments(command *cobra.Command, args []string) error {
	return usage.Wrap(cobra.NoArgs(command, args))
}

// require stands in for cobra's own check, whose error is not a usage error.
func require(command *cobra.Command, flags ...string) error {
	for _, flag := range flags {
		if !command.Flags().Changed(flag) {
			return usage.Errorf("--%s is required", flag)
		}
	}
	return nil
}
