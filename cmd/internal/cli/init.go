package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/usage"
	"falconer/configs"
)

func initCommand() *cobra.Command {
	var vehicle string
	command := &cobra.Command{
		Use:   "init [FILE]",
		Short: "Write a commented profile for a real vehicle (default falconer.toml)",
		Args:  arguments(0, 1),
		RunE: func(command *cobra.Command, args []string) error {
			path := "falconer.toml"
			if len(args) > 0 {
				path = args[0]
			}
			text, err := configs.Template(vehicle)
			if err != nil {
				return badInput(err)
			}
			if err := writeNew(path, text); err != nil {
				return err
			}
			fmt.Fprintf(command.OutOrStdout(), "Wrote %s. Fill in its links, then run:\n\n  falconer check --config %[1]s\n", path)
			return nil
		},
	}
	command.Flags().StringVar(&vehicle, "vehicle", configs.DefaultVehicle, "the built-in vehicle to start from, by `NAME`: "+strings.Join(configs.Vehicles(), ", "))
	return command
}

func writeNew(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return usage.Errorf("%s exists already; name another file", path)
	} else if err != nil {
		return badInput(err)
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
