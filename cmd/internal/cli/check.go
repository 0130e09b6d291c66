package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/ports"
	"falconer/cmd/internal/statedir"
	"falconer/cmd/internal/usage"
	"falconer/configs"
	"falconer/core/mission"
	"falconer/core/profile"
	"falconer/logs/columns"
)

type checkFlags struct {
	choice
	ports           []string
	noPorts, strict bool
}

func checkCommand() *cobra.Command {
	var f checkFlags
	command := &cobra.Command{
		Use:   "check [MISSION|FILE]",
		Short: "Check a profile, a mission and the serial ports, moving nothing",
		Args:  arguments(0, 1),
		RunE:  withState(f.check),
	}
	f.addFlags(command)
	flags := command.Flags()
	flags.StringArrayVar(&f.ports, "port", nil, "also probe the serial port at this `PATH`, which may be written to (repeatable)")
	flags.BoolVar(&f.noPorts, "no-ports", false, "open no serial port")
	flags.BoolVar(&f.strict, "strict", false, "exit with 1 if a link of the profile is not set or its serial port fails")
	return command
}

func (f *checkFlags) check(command *cobra.Command, state statedir.Dir, args []string) error {
	if f.noPorts && len(f.ports) > 0 {
		return usage.Errorf("--port and --no-ports exclude each other")
	}
	if len(args) == 1 && f.File == "" && configs.IsPath(args[0]) && configs.IsProfile(args[0]) {
		f.File = args[0]
	} else if err := f.takeMission(args); err != nil {
		return err
	}
	vehicle, m, err := f.load(state)
	if err != nil {
		return err
	}
	out := command.OutOrStdout()
	var failed []string
	if err := columns.Write(out, func(table io.Writer) { failed = f.writeProfile(table, vehicle) }); err != nil {
		return err
	}
	if m.Name != "" {
		plan, err := compile(m, vehicle)
		if err != nil {
			return err
		}
		if err := columns.Write(out, func(table io.Writer) { writePlan(table, plan) }); err != nil {
			return err
		}
	}
	missionAlone := f.mission != "" && f.File == "" && len(f.ports) == 0
	if !f.noPorts && !missionAlone {
		failed = append(failed, f.checkPorts(out, vehicle)...)
	}
	if _, err := os.Stat(defaultProfile); err == nil && f.File == "" {
		fmt.Fprintf(out, "\nThat was a built-in vehicle. To check the profile in this folder, add --config %s\n", defaultProfile)
	}
	if f.strict && len(failed) > 0 {
		return fmt.Errorf("these links will not work: %s", strings.Join(failed, ", "))
	}
	return nil
}

// writeProfile returns the devices that will not work.
func (f *checkFlags) writeProfile(out io.Writer, vehicle *profile.Profile) (failed []string) {
	fmt.Fprintf(out, "Profile %s: ok\n", describe(vehicle))
	if f.File != "" {
		failed = writeLinks(out, vehicle)
	}
	return append(failed, checkCameras(out, vehicle)...)
}

// writeLinks lists the vehicle's links, and returns the devices that have none.
func writeLinks(out io.Writer, vehicle *profile.Profile) (unset []string) {
	for _, connection := range vehicle.Connections() {
		fmt.Fprintf(out, "  %s.link\t%s\n", connection.Name, cmp.Or(*connection.Link, "not set"))
	}
	unset = devicesLinkedTo(vehicle, "")
	if len(unset) > 0 {
		fmt.Fprintf(out, "Pre-flight will fail until these have a link: %s\n", strings.Join(unset, ", "))
	}
	return unset
}

func (f *checkFlags) checkPorts(out io.Writer, vehicle *profile.Profile) (failed []string) {
	fmt.Fprintln(out, "\nProbing the serial ports, which takes up to 10 s.")
	failed = ports.Report(out, ports.Survey(vehicle, f.ports), vehicle)
	if len(failed) > 0 {
		fmt.Fprintf(out, "Pre-flight will fail until these answer: %s\n", strings.Join(failed, ", "))
	}
	return failed
}

func writePlan(out io.Writer, plan mission.Plan) {
	fmt.Fprintf(out, "\nMission %s: ok\n  #\tphase\tleg_m\tnorth_m\teast_m\theight_m\n", plan.Name)
	total := 0.0
	for i, phase := range plan.Phases {
		at := phase.Site.Position
		fmt.Fprintf(out, "  %d\t%s\t%.1f\t%.1f\t%.1f\t%.1f\n", i+1, phase.Name, phase.Leg, at.X, at.Y, at.Up())
		total += phase.Leg
	}
	fmt.Fprintf(out, "The legs add up to %.1f m.\n", total)
	if plan.Unplaced != "" {
		fmt.Fprintf(out, "Some positions, and so their legs, are known only in the field: %s.\n", plan.Unplaced)
	}
}
