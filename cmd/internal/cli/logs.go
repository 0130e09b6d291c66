package cli

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/statedir"
	"falconer/cmd/internal/usage"
	"falconer/cmd/internal/verbs"
	"falconer/logs"
)

func logsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "logs",
		Short: "List, show, judge, export, replay and compare runs",
		Args:  subcommandsOnly,
		RunE:  askWhich("say what to do with the logs"),
	}
	command.AddCommand(
		listCommand(), showCommand(), exportCommand(), compareCommand(), replayCommand(), rerunCommand(),
		reviewCommand("verdict "+verbs.VerdictArguments, "Judge a run", 2, verbs.JudgeRun),
		reviewCommand("note "+verbs.NoteArguments, "Replace a run's note; no text removes it", 1, verbs.NoteRun),
	)
	return command
}

func listCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "list",
		Short: "List the runs, oldest first",
		Args:  arguments(0, 0),
		RunE: withState(func(command *cobra.Command, state statedir.Dir, _ []string) error {
			return verbs.ListRuns(command.OutOrStdout(), state.Runs(), asJSON)
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return command
}

// withLog gives a command the path of the log that its first word names, and its other words.
func withLog(run func(command *cobra.Command, path string, words []string) error) func(*cobra.Command, []string) error {
	return withState(func(command *cobra.Command, state statedir.Dir, args []string) error {
		path, err := logs.ResolveFile(state.Runs(), args[0])
		if err == nil {
			err = run(command, path, args[1:])
		}
		return verbs.BlameRun(err)
	})
}

func showCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "show RUN",
		Short: "Tell a run's story, or count a .tlog file's messages",
		Args:  arguments(1, 1),
		RunE: withLog(func(command *cobra.Command, path string, _ []string) error {
			return verbs.ShowRun(command.Context(), command.OutOrStdout(), path, asJSON)
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print a JSON object, with the profile and the mission")
	return command
}

func compareCommand() *cobra.Command {
	var flags verbs.CompareFlags
	command := &cobra.Command{
		Use:   "compare " + verbs.CompareArguments,
		Short: "Tabulate success rates, times and errors, by default for the latest run's day",
		RunE: withState(func(command *cobra.Command, state statedir.Dir, args []string) error {
			return flags.Compare(command.Context(), command.OutOrStdout(), state.Runs(), args, logs.ResolveFile)
		}),
	}
	flags.Add(command.Flags())
	command.Flags().BoolVar(&flags.JSON, "json", false, "print a JSON object, with each run's own figures")
	return command
}

func reviewCommand(use, short string, leastWords int, review verbs.Reviewer) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: arguments(leastWords, math.MaxInt),
		RunE: withLog(func(command *cobra.Command, path string, words []string) error {
			return review(command.OutOrStdout(), path, words)
		}),
	}
}

func exportCommand() *cobra.Command {
	var flags verbs.ExportFlags
	command := &cobra.Command{
		Use:   "export " + verbs.ExportArguments("PATH|-"),
		Short: "Export a run, given by name, number, file or as latest; or a .tlog file",
		Args:  arguments(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if !command.Flags().Changed("format") || flags.Out == "" {
				return usage.Errorf("usage: %s", command.UseLine())
			}
			options, err := flags.Options(isTerminal(command.OutOrStdout()))
			if err != nil {
				return err
			}
			return withLog(func(command *cobra.Command, path string, _ []string) error {
				return exportLog(command, path, flags.Out, options)
			})(command, args)
		},
	}
	flags.Add(command.Flags())
	return command
}

func exportLog(command *cobra.Command, path, out string, options logs.Options) (err error) {
	stdout, stderr := command.OutOrStdout(), command.ErrOrStderr()
	ctx, stop := interruptible(command)
	defer stop()
	line := progressLine{out: stderr}
	if isTerminal(stderr) && (out != "-" || !isTerminal(stdout)) {
		options.Progress = line.show
	}
	var exported logs.Exported
	if out == "-" {
		exported, err = logs.Export(ctx, path, stdout, options)
	} else {
		exported, err = logs.ExportTo(ctx, path, out, options)
	}
	line.erase()
	for _, file := range exported.Files {
		fmt.Fprintln(stdout, file)
	}
	verbs.WarnOfSkipped(stderr, exported.Skipped)
	return err
}

// progressLine shows a percentage on one line of a terminal.
type progressLine struct {
	out  io.Writer
	text string
}

func (p *progressLine) show(fraction float64) {
	if text := fmt.Sprintf("exporting %3.0f%%", 100*fraction); text != p.text {
		p.text = text
		fmt.Fprint(p.out, "\r"+text)
	}
}

func (p *progressLine) erase() {
	if p.text != "" {
		fmt.Fprint(p.out, "\r"+strings.Repeat(" ", len(p.text))+"\r")
	}
}
