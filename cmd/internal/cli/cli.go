// Package cli is the falconer command line.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"os/user"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/design"
	"falconer/cmd/internal/statedir"
	"falconer/cmd/internal/usage"
	"falconer/cmd/internal/verbs"
	"falconer/configs"
	"falconer/logs"
)

// Main runs a command line, without the program's name, and returns its exit status.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	verbStatus := 0
	root := rootCommand(stdout, stderr, &verbStatus)
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args in place of nil
	return max(verbs.Report(stderr, root.ExecuteContext(ctx)), verbStatus)
}

// rootCommand returns the tree of commands. ctl leaves its verb's exit status in verbStatus.
func rootCommand(stdout, stderr io.Writer, verbStatus *int) *cobra.Command {
	root := consoleCommand()
	root.Version = logs.Build()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(
		serveCommand(), detachedCommand(), ctlCommand(verbStatus), runCommand(), simCommand(), initCommand(), checkCommand(),
		benchCommand(), calibrateCommand(), markersCommand(), signingCommand(), logsCommand(), design.Command(),
	)
	addCobraCommands(root)
	for _, command := range family(root) {
		addExamples(command)
		addCompletion(command)
	}
	return root
}

// addCobraCommands adds help and completion, and has them refuse an unknown word as the others do.
// Left alone, cobra would print its help into the file meant for an unknown shell's script.
func addCobraCommands(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Run = nil
	help.RunE = showHelp

	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args, completion.RunE = subcommandsOnly, askWhich("name a shell")
	for _, shell := range completion.Commands() {
		shell.Args = arguments(0, 0)
	}
}

func showHelp(help *cobra.Command, words []string) error {
	command, rest, _ := help.Root().Find(words) // fails only for a root that has no Args
	if command.HasSubCommands() {
		if err := subcommandsOnly(command, rest); err != nil {
			return err
		}
	}
	command.InitDefaultHelpFlag()
	command.InitDefaultVersionFlag()
	return command.Help()
}

// explainFlagError blames a wrong word before the flag, if there is one, as in "falconer status --json".
func explainFlagError(command *cobra.Command, err error) error {
	if words := command.Flags().Args(); len(words) > 0 && command.HasSubCommands() {
		return subcommandsOnly(command, words)
	}
	return usage.Errorf("%s; see %s --help", usage.FlagProblem(err), command.CommandPath())
}

// askWhich is what a command does that is only a group of others.
func askWhich(question string) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, _ []string) error {
		return usage.Errorf("%s: %s", question, strings.Join(subcommands(command), ", "))
	}
}

// family returns a command and all those under it.
func family(command *cobra.Command) []*cobra.Command {
	commands := []*cobra.Command{command}
	for _, child := range command.Commands() {
		commands = append(commands, family(child)...)
	}
	return commands
}

// withState gives a command its state folder.
func withState(run func(*cobra.Command, statedir.Dir, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		state, err := statedir.Find()
		if err != nil {
			return err
		}
		return run(command, state, args)
	}
}

// arguments accepts from least to most arguments.
func arguments(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return usage.Errorf("usage: %s", command.UseLine())
		}
		return nil
	}
}

// subcommandsOnly refuses a word that named no subcommand.
func subcommandsOnly(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if !command.HasParent() && verbs.Known(args[0]) {
		return usage.Errorf("%s is a verb; use falconer ctl %s", args[0], strings.Join(args, " "))
	}
	return usage.Errorf("unknown command %q; %s", args[0], configs.Suggest(args[0], subcommands(command)))
}

func subcommands(command *cobra.Command) []string {
	var names []string
	for _, child := range command.Commands() {
		if child.IsAvailableCommand() {
			names = append(names, child.Name())
		}
	}
	return names
}

func warn(command *cobra.Command, err error) {
	_ = verbs.Report(command.ErrOrStderr(), fmt.Errorf("warning: %w", err))
}

// interruptible returns a context that SIGINT and SIGTERM end.
func interruptible(command *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
}

// operatorName is who the log says gave a local request.
func operatorName() string {
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return "local"
}
