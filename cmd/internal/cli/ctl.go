package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/socket"
	"falconer/cmd/internal/statedir"
	"falconer/cmd/internal/verbs"
	"falconer/core/view"
)

// ctlCommand leaves the verb's exit status in status. The verb prints its own errors.
func ctlCommand(status *int) *cobra.Command {
	return &cobra.Command{
		Use:                "ctl VERB",
		Short:              "Command the running station from a script",
		Long:               verbs.Help(),
		DisableFlagParsing: true,
		RunE: withState(func(command *cobra.Command, state statedir.Dir, args []string) (err error) {
			if slices.Equal(args, []string{"--help"}) || slices.Equal(args, []string{"-h"}) {
				return command.Help()
			}
			script := view.Script{
				From: view.Operator{Name: operatorName()}, Args: args,
				Stdout: command.OutOrStdout(), Stderr: command.ErrOrStderr(), Terminal: isTerminal(command.OutOrStdout()),
			}
			if !verbs.NeedsStation(args) {
				*status = verbs.Runner{}.Exec(command.Context(), script)
				return nil
			}
			*status, err = socket.Exec(command.Context(), state.Sockets(), script)
			if errors.Is(err, socket.ErrNoStation) {
				return fmt.Errorf("%w in %s; start one with falconer or falconer serve", err, state)
			}
			return err
		}),
	}
}
