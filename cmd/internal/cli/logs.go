package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"falconer/cmd/internal/statedir"
	"falconer/cmd/internal/usage"
	"falconer/cmd/internal/verbs"
	"falconer/logs"
)

func logsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "logs",
		Short: "List and export runs",
		Args:  subcommandsOnly,
		RunE: func(command *cobra.Command, _ []string) error {
			return usage.Errorf("say what to do with the logs: %s", strings.Join(subcommands(command), ", "))
		},
	}
	command.AddCommand(listCommand(), exportCommand())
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

type exportFlags struct{ format, out string }

func exportCommand() *cobra.Command {
	var f exportFlags
	command := &cobra.Command{
		Use:   "export RUN --format csv|tlog|mcap --out PATH|-",
		Short: "Export a run, given by name, number, file or as latest",
		Args:  arguments(1, 1),
		RunE:  withState(f.export),
	}
	command.Flags().StringVar(&f.format, "format", "", "the `FORMAT`: csv, tlog or mcap")
	command.Flags().StringVar(&f.out, "out", "", "a file's `PATH`, or - for standard output; csv fills a folder, or zips to - or a .zip")
	return command
}

func (f *exportFlags) export(command *cobra.Command, state statedir.Dir, args []string) error {
	if f.format == "" || f.out == "" {
		return usage.Errorf("usage: %s", command.UseLine())
	}
	export, err := verbs.ExporterFor(f.format)
	if err != nil {
		return err
	}
	path, err := logs.ResolveFile(state.Runs(), args[0])
	if err != nil {
		return verbs.BlameRun(err)
	}
	ctx, stop := interruptible(command)
	defer stop()
	stdout := command.OutOrStdout()
	switch {
	case f.out == "-":
		if file, ok := stdout.(*os.File); ok && term.IsTerminal(file.Fd()) {
			return usage.Errorf("an export is not text; redirect it to a file")
		}
		return export(ctx, path, stdout)
	case sameFile(path, f.out):
		return usage.Errorf("--out names the run's own log")
	case strings.EqualFold(f.format, "csv") && !strings.EqualFold(filepath.Ext(f.out), ".zip"):
		files, err := logs.ExportCSV(ctx, path, f.out)
		for _, file := range files {
			fmt.Fprintln(stdout, file)
		}
		return err
	}
	if err := writeWhole(f.out, func(file *os.File) error { return export(ctx, path, file) }); err != nil {
		return err
	}
	fmt.Fprintln(stdout, f.out)
	return nil
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
