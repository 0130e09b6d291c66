package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/statedir"
	"falconer/configs"
	"falconer/core/mission"
)

func checkCommand() *cobra.Command {
	var c choice
	command := &cobra.Command{
		Use:   "check [MISSION|FILE]",
		Short: "Check a profile and a mission, without touching the vehicle",
		Args:  arguments(0, 1),
		RunE:  withState(c.check),
	}
	c.addFlags(command)
	return command
}

func (c *choice) check(command *cobra.Command, state statedir.Dir, args []string) error {
	if len(args) == 1 && c.File == "" && configs.IsPath(args[0]) && configs.IsProfile(args[0]) {
		c.File = args[0]
	} else if err := c.takeMission(args); err != nil {
		return err
	}
	vehicle, m, err := c.load(state)
	if err != nil {
		return err
	}
	out := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "Profile %s: ok\n", describe(vehicle))
	if c.File != "" {
		for _, connection := range vehicle.Connections() {
			fmt.Fprintf(out, "  %s.link\t%s\n", connection.Name, cmp.Or(*connection.Link, "not set"))
		}
		if unset := devicesLinkedTo(vehicle, ""); len(unset) > 0 {
			fmt.Fprintf(out, "Pre-flight will fail until these have a link: %s\n", strings.Join(unset, ", "))
		}
	}
	if m.Name == "" {
		return out.Flush()
	}
	plan, err := compile(m, vehicle)
	if err == nil {
		writePlan(out, plan)
	}
	return cmp.Or(err, out.Flush())
}

func writePlan(out io.Writer, plan mission.Plan) {
	fmt.Fprintf(out, "\nMission %s: ok\n  #\tphase\tleg_m\tnorth_m\teast_m\theight_m\n", plan.Name)
	total := 0.0
	for i, phase := range plan.Phases {
		at := phase.Site.Position
		fmt.Fprintf(out, "  %d\t%s\t%.1f\t%.1f\t%.1f\t%.1f\n", i+1, phase.Name, phase.Leg, at.X, at.Y, 0-at.Z)
		total += phase.Leg
	}
	fmt.Fprintf(out, "The legs add up to %.1f m.\n", total)
	if plan.Unplaced != "" {
		fmt.Fprintf(out, "Some positions, and so their legs, are known only in the field: %s.\n", plan.Unplaced)
	}
}
