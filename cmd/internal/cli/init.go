package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/usage"
	"falconer/configs"
)

// defaultProfile is where init writes unless it is told otherwise.
const defaultProfile = "falconer.toml"

const afterInit = `Wrote %s, starting from the vehicle %[3]s. Fill in its links, or rehearse without them:

  falconer check --config %[2]s
  falconer sim --config %[2]s
`

func initCommand() *cobra.Command {
	var vehicle string
	command := &cobra.Command{
		Use:   "init [FILE]",
		Short: "Write a commented profile for a real vehicle (default falconer.toml)",
		Args:  arguments(0, 1),
		RunE: func(command *cobra.Command, args []string) error {
			path := defaultProfile
			if len(args) > 0 {
				path = args[0]
			}
			if slices.Contains(configs.Vehicles(), strings.ToLower(path)) {
				return usage.Errorf("%s is a vehicle, not a file; write falconer init --vehicle %[1]s", path)
			}
			text, err := configs.Template(vehicle)
			if err != nil {
				return usage.Wrap(err)
			}
			if err := writeNew(path, text); err != nil {
				return err
			}
			fmt.Fprintf(command.OutOrStdout(), afterInit, path, shellWord(path), strings.ToLower(vehicle))
			return nil
		},
	}
	command.Flags().StringVar(&vehicle, "vehicle", configs.DefaultVehicle,
		"the built-in vehicle to start from, by `NAME`: "+strings.Join(configs.Vehicles(), ", "))
	return command
}
