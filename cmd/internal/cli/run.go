package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/statedir"
	"falconer/cmd/internal/trials"
	"falconer/cmd/internal/usage"
	"falconer/drivers/sim"
	"falconer/logs/columns"
)

const maxTrials = 100000

type runFlags struct {
	stationFlags
	trials     int
	json       bool
	listFaults bool
}

func runCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run MISSION",
		Short: "Fly simulated trials, faster than real time",
		Args:  arguments(0, 1),
		RunE:  withState(f.run),
	}
	f.addFlags(command)
	command.Flags().IntVar(&f.trials, "trials", 1, "fly `N` trials, with seeds counting up from --seed")
	command.Flags().BoolVar(&f.json, "json", false, "print one JSON line a trial")
	command.Flags().BoolVar(&f.listFaults, "list-faults", false, "print the names that --fault takes, one a line")
	return command
}

func (f *runFlags) run(command *cobra.Command, state statedir.Dir, args []string) error {
	if f.listFaults {
		_, err := fmt.Fprintln(command.OutOrStdout(), strings.Join(sim.FaultNames(), "\n"))
		return err
	}
	if err := f.takeMission(args); err != nil {
		return err
	}
	if f.mission == "" {
		return usage.Errorf("name a mission, as in falconer run parcel")
	}
	if f.trials < 1 || f.trials > maxTrials {
		return usage.Errorf("--trials takes 1 to %d, not %d", maxTrials, f.trials)
	}
	vehicle, m, err := f.loadSimulated(state)
	if err != nil {
		return err
	}
	if _, err := compile(m, vehicle); err != nil {
		return err
	}
	if err := state.Create(); err != nil {
		return err
	}
	ctx, stop := interruptible(command)
	defer stop()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)

	out := command.OutOrStdout()
	var results tally
	options := trials.Options{Profile: vehicle, Mission: m, Seed: f.seed, Trials: f.trials, Faults: f.faults, RunsDir: state.Runs()}
	err = trials.Run(ctx, options, func(result trials.Result) {
		results = append(results, result)
		if !f.json {
			return
		}
		if err := json.NewEncoder(out).Encode(result); err != nil {
			fail(err)
		}
	})
	if !f.json && len(results) > 0 {
		fmt.Fprintf(out, "%s on %s\n\n", m.Name, describe(vehicle))
		if err := columns.Write(out, results.write); err != nil {
			fail(err)
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if bad := len(results.bad()); err == nil && bad > 0 {
		return fmt.Errorf("%d of %d trials failed or were unsafe", bad, len(results))
	}
	return err
}
