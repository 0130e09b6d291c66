package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/host"
	"falconer/cmd/internal/statedir"
	"falconer/cmd/internal/usage"
	"falconer/cmd/internal/vehicle"
	"falconer/configs"
	"falconer/core/profile"
	"falconer/drivers/sim"
)

// simHeader marks a profile as one that sim may replace.
const simHeader = "# Written by falconer sim. These links work only while that simulator runs.\n"

type simFlags struct {
	stationFlags
	out string
}

func simCommand() *cobra.Command {
	var f simFlags
	command := &cobra.Command{
		Use:   "sim",
		Short: "Run the simulated vehicle as its own process",
		Args:  arguments(0, 0),
		RunE:  withState(f.sim),
	}
	f.addFlags(command)
	command.Flags().StringVar(&f.out, "out", "", "the `FILE` for the profile that connects to it (default sim.toml in the state folder)")
	return command
}

func (f *simFlags) sim(command *cobra.Command, state statedir.Dir, _ []string) error {
	vehicle, m, err := f.loadSimulated(state)
	if err != nil {
		return err
	}
	if m.Name == "" {
		return usage.Errorf("the simulator lays out its field for a mission; name one with --mission")
	}
	if _, err := compile(m, vehicle); err != nil {
		return err
	}
	vehicle.Mission = cmp.Or(f.mission, vehicle.Mission)
	if configs.IsPath(vehicle.Mission) {
		if vehicle.Mission, err = filepath.Abs(m.File); err != nil {
			return err
		}
	}
	// These belong to the real autopilot, and would keep the station from hearing the simulated one.
	vehicle.Autopilot.SigningKeyFile, vehicle.Autopilot.SystemID = "", 0
	out := cmp.Or(f.out, state.SimConfig())
	if !simMayReplace(out) {
		return usage.Errorf("%s exists and sim did not write it; choose another file with --out", out)
	}
	if err := state.Create(); err != nil {
		return err
	}
	ctx, stop := interruptible(command)
	defer stop()
	options := host.SimOptions{Profile: vehicle, Mission: m, Seed: f.seed, Faults: f.faults}
	options.Judged = func(verdict sim.Verdict) { writeVerdict(command.OutOrStdout(), verdict) }
	err = host.Simulate(ctx, options, func(connected *profile.Profile) error {
		if err := writeText(out, simHeader+configs.Encode(connected)); err != nil {
			return err
		}
		fmt.Fprintf(command.OutOrStdout(), "Simulating %s for the mission %s, until Ctrl-C. In another terminal:\n\n  falconer --config %s\n",
			vehicle.Name, m.Name, shellWord(out))
		return nil
	})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

func writeVerdict(out io.Writer, verdict sim.Verdict) {
	fmt.Fprintln(out)
	for _, notice := range vehicle.VerdictNotices(verdict) {
		fmt.Fprintf(out, "%s: %s\n", notice.From, notice.Text)
	}
}

// simMayReplace reports whether writing to path would lose nothing that sim did not write.
func simMayReplace(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return true
	}
	old, err := os.ReadFile(path)
	return err == nil && bytes.HasPrefix(old, []byte(simHeader))
}
