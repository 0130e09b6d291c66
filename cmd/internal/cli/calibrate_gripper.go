package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/host"
	"falconer/cmd/internal/jawcal"
	"falconer/cmd/internal/statedir"
	"falconer/cmd/internal/usage"
	"falconer/cmd/internal/vehicle"
	"falconer/configs"
	"falconer/core/device"
	"falconer/core/profile"
	"falconer/core/station"
	"falconer/drivers/link"
	"falconer/logs/columns"
)

type gripperCalibration struct {
	choice
	seed        uint64
	yes, dryRun bool
}

func calibrateGripperCommand() *cobra.Command {
	var f gripperCalibration
	command := &cobra.Command{
		Use:     "gripper",
		Short:   "Measure the jaws' end stops, motor and current threshold, and save them to the profile",
		Example: "  falconer calibrate gripper --config falconer.toml",
		Args:    arguments(0, 0),
		RunE:    withState(f.calibrate),
	}
	f.addFlags(command)
	flags := command.Flags()
	flags.BoolVar(&f.yes, "yes", false, "confirm that the jaws are empty and clear")
	flags.BoolVar(&f.dryRun, "dry-run", false, "move the jaws and print the result, but save nothing")
	flags.Uint64Var(&f.seed, "seed", 1, "the built-in simulator's seed, `N`")
	return command
}

func (f *gripperCalibration) calibrate(command *cobra.Command, state statedir.Dir, _ []string) error {
	p, _, err := f.load(state)
	if err != nil {
		return err
	}
	if err := gripperFree(p.Gripper, state); err != nil {
		return err
	}
	if !f.yes {
		if err := confirmJawsClear(command); err != nil {
			return err
		}
		if err := gripperFree(p.Gripper, state); err != nil { // the answer may have taken a while
			return err
		}
	}
	// A lost terminal must stop the motor too.
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	out := command.OutOrStdout()
	fmt.Fprintln(out, "Exercising the jaws, which open first. Ctrl-C stops them.")
	result, err := f.exercise(ctx, p)
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if err != nil {
		return fmt.Errorf("%w; the motor is off, and nothing was saved", err)
	}
	if result.Simulated {
		fmt.Fprintln(out, "This gripper is SIMULATED.")
	}
	fmt.Fprintf(out, "The motor draws %.2f A running and %.2f A stalled. Its model fits to %.2f°.\n\n",
		result.RunningA, result.StallA, result.MisfitDeg)
	return f.save(out, p.Gripper, result)
}

// gripperFree refuses a board that is missing or that a station may be driving.
func gripperFree(gripper profile.Gripper, state statedir.Dir) error {
	switch {
	case !gripper.Fitted:
		return usage.Errorf("this vehicle has no gripper: gripper.fitted is false")
	case gripper.Link == "":
		return usage.Errorf("gripper.link is not set; falconer check finds the board")
	case gripper.Link == profile.SimLink:
		return nil
	}
	return linkFree("the gripper board", gripper.Link, state)
}

func confirmJawsClear(command *cobra.Command) error {
	const longestAnswer = 256
	fmt.Fprint(command.ErrOrStderr(), "The jaws will run to both stops at full force. Are they empty, and clear of hands? [y/N] ")
	answer, _ := bufio.NewReader(io.LimitReader(command.InOrStdin(), longestAnswer)).ReadString('\n') // no answer is a no
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return usage.Errorf("not confirmed, so nothing moved; answer y, or give --yes")
	}
	return nil
}

// exercise opens the gripper's link and no other. The built-in simulator runs on its own time.
func (f *gripperCalibration) exercise(ctx context.Context, p *profile.Profile) (jawcal.Result, error) {
	if p.Gripper.Link == profile.SimLink {
		world, err := vehicle.NewWorld(vehicle.Simulated(p), f.seed, nil)
		if err != nil {
			return jawcal.Result{}, err
		}
		var now time.Duration
		return jawcal.Run(ctx, p.Gripper, world.Port(device.GripperBoard), func() time.Duration {
			now += station.Period
			world.Advance(now)
			return now
		})
	}
	clock := host.NewClock()
	port, err := link.Open(p.Gripper.Link, clock)
	if err != nil {
		return jawcal.Result{}, err
	}
	ticker := time.NewTicker(station.Period)
	defer ticker.Stop()
	result, err := jawcal.Run(ctx, p.Gripper, port, func() time.Duration {
		<-ticker.C
		return clock()
	})
	return result, errors.Join(err, port.Close())
}

func calibrated(g profile.Gripper) []configs.Number {
	return []configs.Number{
		{Key: "open_count", Value: float64(g.OpenCount)}, {Key: "closed_count", Value: float64(g.ClosedCount)},
		{Key: "rate_deg_per_s", Value: g.RateDegPS}, {Key: "slow_lag_s", Value: g.SlowLagS}, {Key: "fast_lag_s", Value: g.FastLagS},
		{Key: "threshold_a", Value: g.ThresholdA}, {Key: "surge_s", Value: g.SurgeS},
	}
}

func (f *gripperCalibration) save(out io.Writer, before profile.Gripper, result jawcal.Result) error {
	numbers := calibrated(result.Gripper)
	err := columns.Write(out, func(table io.Writer) {
		fmt.Fprintln(table, "setting\twas\tnow")
		for i, was := range calibrated(before) {
			fmt.Fprintf(table, "gripper.%s\t%g\t%g\n", was.Key, was.Value, numbers[i].Value)
		}
	})
	if err != nil {
		return err
	}
	if f.File == "" || f.dryRun {
		fmt.Fprintln(out, "\nNothing was saved. That needs --config FILE, and no --dry-run.")
		return nil
	}
	own := configs.Options{File: f.File, Vehicle: f.Vehicle}
	stored, err := configs.LoadProfile(own)
	if err != nil {
		return err
	}
	if result.Simulated && stored.Gripper.Link != before.Link && stored.Gripper.Link != "" {
		fmt.Fprintf(out, "\nNothing was saved, since %s is for another board than this simulated one.\n", f.File)
		return nil
	}
	text, err := configs.Rewritten(own, "gripper", numbers)
	if err == nil {
		err = writeText(f.File, string(text))
	}
	if err != nil {
		return fmt.Errorf("nothing was saved: %w", err)
	}
	fmt.Fprintf(out, "\nSaved to %s.\n", f.File)
	return nil
}
