package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/bench"
	"falconer/cmd/internal/statedir"
	"falconer/cmd/internal/usage"
	"falconer/core/parcel/mpc/cases"
)

type benchFlags struct {
	choice
	cases  string
	watch  time.Duration
	asJSON bool
}

func benchCommand() *cobra.Command {
	var f benchFlags
	command := &cobra.Command{
		Use:   "bench",
		Short: "Say whether this computer can hold the control rates, touching no device",
		Example: "  falconer bench --config falconer.toml\n" +
			"  falconer bench --mpc-cases cases.jsonl --json",
		Args: arguments(0, 0),
		RunE: withState(f.bench),
	}
	f.addFlags(command)
	flags := command.Flags()
	flags.StringVar(&f.cases, "mpc-cases", "",
		fmt.Sprintf("solve and time the MPC problems in this `FILE` instead, one a line, up to %d", cases.MaxLines))
	flags.DurationVar(&f.watch, "watch", 3*time.Second, "watch the loop for this `TIME`, from 100ms to 1m")
	flags.BoolVar(&f.asJSON, "json", false, "print one JSON object, or one for each case")
	return command
}

func (f *benchFlags) bench(command *cobra.Command, state statedir.Dir, _ []string) error {
	ctx, stop := interruptible(command)
	defer stop()
	out := command.OutOrStdout()
	if command.Flags().Changed("mpc-cases") {
		for _, flag := range []string{"config", "vehicle", "mission", "set", "watch"} {
			if command.Flags().Changed(flag) {
				return usage.Errorf("--mpc-cases and --%s exclude each other", flag)
			}
		}
		return f.solveCases(ctx, out)
	}
	if f.watch < 100*time.Millisecond || f.watch > time.Minute {
		return usage.Errorf("--watch must be from 100ms to 1m, not %v", f.watch)
	}
	vehicle, _, err := f.loadSimulated(state)
	if err != nil {
		return err
	}
	report, err := bench.Run(ctx, bench.Options{MPC: vehicle.MPC, RunsDir: state.Runs(), Watch: f.watch})
	if err != nil {
		return err
	}
	if f.asJSON {
		err = json.NewEncoder(out).Encode(report)
	} else {
		err = report.WriteText(out)
	}
	switch {
	case err != nil:
		return err
	case !report.Fit:
		return fmt.Errorf("this computer is not fit to fly as it is loaded now: %s", strings.Join(report.Faults, "; "))
	case !f.asJSON:
		fmt.Fprintln(out, "This computer is fit to fly.")
	}
	return nil
}

func (f *benchFlags) solveCases(ctx context.Context, out io.Writer) error {
	file, err := os.Open(f.cases)
	if err != nil {
		return usage.Wrap(err)
	}
	defer func() { _ = file.Close() }()
	all, err := cases.Read(file)
	var answers []bench.Solved
	if err == nil {
		answers, err = bench.SolveCases(ctx, all)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return usage.Errorf("%s: %w", f.cases, err)
	case !f.asJSON:
		return bench.WriteSolved(out, answers)
	}
	for _, answer := range answers {
		if err := json.NewEncoder(out).Encode(answer); err != nil {
			return err
		}
	}
	return nil
}
