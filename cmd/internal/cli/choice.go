package cli

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/statedir"
	"falconer/cmd/internal/usage"
	"falconer/configs"
	"falconer/core/mission"
	"falconer/core/profile"
)

// choice is the common flags, which choose a vehicle and a mission.
type choice struct {
	configs.Options
	mission string
}

func (c *choice) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&c.File, "config", "", "the vehicle's profile, a TOML `FILE`")
	flags.StringVar(&c.Vehicle, "vehicle", "", "a built-in vehicle's `NAME`: "+strings.Join(configs.Vehicles(), ", "))
	flags.StringVar(&c.mission, "mission", "", "the mission, as `NAME|FILE`")
	flags.StringArrayVar(&c.Sets, "set", nil, "change one setting, as `section.key=value` (repeatable)")
}

// load returns the vehicle and its mission. The mission has no name when
// neither the flags nor the profile choose one.
func (c choice) load(state statedir.Dir) (vehicle *profile.Profile, m mission.Mission, err error) {
	if c.mission != "" {
		if m, err = configs.LoadMission(c.mission, state.Missions()); err != nil {
			return nil, m, usage.Wrap(err)
		}
		if c.File == "" {
			c.Vehicle = cmp.Or(c.Vehicle, m.Vehicle)
		}
	}
	if vehicle, err = configs.LoadProfile(c.Options); err != nil {
		return nil, m, usage.Wrap(err)
	}
	if c.mission == "" && vehicle.Mission != "" {
		m, err = configs.LoadMission(c.besideConfig(vehicle.Mission), state.Missions())
	}
	return vehicle, m, usage.Wrap(err)
}

// takeMission lets an argument stand for --mission.
func (c *choice) takeMission(args []string) error {
	if len(args) == 0 {
		return nil
	}
	if c.mission != "" && c.mission != args[0] {
		return usage.Errorf("two missions are named, %s and %s; give one", args[0], c.mission)
	}
	c.mission = args[0]
	return nil
}

// besideConfig places a mission file that a profile names in that profile's folder.
func (c choice) besideConfig(name string) string {
	if !configs.IsPath(name) || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(c.File), name)
}

// loadSimulated is load for a command that can reach no real device.
func (c choice) loadSimulated(state statedir.Dir) (*profile.Profile, mission.Mission, error) {
	c.Simulate = true
	vehicle, m, err := c.load(state)
	if err != nil {
		return nil, m, err
	}
	for _, connection := range vehicle.Connections() {
		if *connection.Link != profile.SimLink {
			return nil, m, usage.Errorf("--set %s.link: this command simulates every device; "+
				"rehearse on a real link with falconer or falconer serve --sim", connection.Name)
		}
	}
	return vehicle, m, nil
}

// compile checks a mission as at a desk, knowing nothing of the field.
func compile(m mission.Mission, vehicle *profile.Profile) (mission.Plan, error) {
	plan, err := mission.Compile(m, vehicle, mission.Survey{})
	return plan, usage.Wrap(err)
}

// world is the flags that fix a simulation.
type world struct {
	seed   uint64
	faults []string
}

func (w *world) addFlags(command *cobra.Command) {
	command.Flags().Uint64Var(&w.seed, "seed", 1, "the simulator's seed, `N`")
	command.Flags().StringArrayVar(&w.faults, "fault", nil, "a simulated fault, as `NAME@SECONDS` (repeatable)")
}
