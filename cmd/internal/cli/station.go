package cli

import (
	"context"
	"errors"
	"fmt"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/host"
	"falconer/cmd/internal/socket"
	"falconer/cmd/internal/statedir"
	"falconer/cmd/internal/verbs"
	"falconer/configs"
	"falconer/core/mission"
	"falconer/core/profile"
)

// stationFlags say what station to start.
type stationFlags struct {
	choice
	world
}

func (f *stationFlags) addFlags(command *cobra.Command) {
	f.choice.addFlags(command)
	f.world.addFlags(command)
}

// prepare reads everything that a station needs, and warns of broken missions
// other than the chosen one.
func (f stationFlags) prepare(command *cobra.Command, state statedir.Dir) (host.Options, error) {
	vehicle, chosen, err := f.load(state)
	if err != nil {
		return host.Options{}, err
	}
	// A profile's own mission may be unfit: the operator can pick another.
	if f.mission != "" {
		if _, err := compile(chosen, vehicle); err != nil {
			return host.Options{}, err
		}
	}
	missions, failures := configs.Missions(state.Missions())
	for _, failure := range failures {
		warn(command, failure)
	}
	twin := slices.IndexFunc(missions, func(m mission.Mission) bool { return strings.EqualFold(m.Name, chosen.Name) })
	if twin >= 0 {
		missions[twin] = chosen
	} else if chosen.Name != "" {
		missions = append(missions, chosen)
	}
	return host.Options{
		Profile: vehicle, Missions: missions, Mission: chosen.Name, RunsDir: state.Runs(), Seed: f.seed, Faults: f.faults,
	}, nil
}

// localStation is a running host and the sockets that serve it.
type localStation struct {
	host    *host.Host
	runner  verbs.Runner
	sockets []*socket.Server // the state folder's first
	hangUp  context.CancelFunc
	serving sync.WaitGroup
}

// startStation listens at the state folder's socket and at any others.
func startStation(options host.Options, state statedir.Dir, otherSockets ...string) (*localStation, error) {
	// Losing the terminal, or whatever reads the output, must not end a flight.
	signal.Ignore(syscall.SIGHUP, syscall.SIGPIPE)
	if err := state.Create(); err != nil {
		return nil, err
	}
	s := new(localStation)
	for _, path := range slices.Compact(append([]string{state.Socket()}, otherSockets...)) {
		server, err := socket.Listen(path)
		if err != nil {
			return nil, errors.Join(err, s.closeSockets())
		}
		s.sockets = append(s.sockets, server)
	}
	var err error
	if s.host, err = host.Start(options); err != nil {
		return nil, errors.Join(err, s.closeSockets())
	}
	s.runner = verbs.Runner{Station: s.host, RunsDir: state.Runs(), ExportDir: state.Exports()}
	setup := socket.Setup{Profile: options.Profile, MissionTexts: options.MissionTexts(), RunsDir: state.Runs()}
	service := socket.Service{Station: s.host, Setup: setup, Exec: s.runner.Exec}
	var ctx context.Context
	ctx, s.hangUp = context.WithCancel(context.Background())
	for _, server := range s.sockets {
		s.serving.Go(func() { server.Serve(ctx, service) })
	}
	return s, nil
}

// close keeps the sockets' locks until the devices and the log are free.
func (s *localStation) close() error {
	s.hangUp()
	err := s.host.Close()
	s.serving.Wait()
	return errors.Join(err, s.closeSockets())
}

func (s *localStation) closeSockets() (err error) {
	for _, server := range s.sockets {
		err = errors.Join(err, server.Close())
	}
	return err
}

// describe names a vehicle and says what of it is simulated.
func describe(vehicle *profile.Profile) string {
	simulated := devicesLinkedTo(vehicle, profile.SimLink)
	switch len(simulated) {
	case 0:
		return vehicle.Name
	case len(vehicle.Connections()):
		return vehicle.Name + " (SIMULATED)"
	}
	return fmt.Sprintf("%s (SIMULATED: %s)", vehicle.Name, strings.Join(simulated, ", "))
}

func devicesLinkedTo(vehicle *profile.Profile, address string) []string {
	var names []string
	for _, connection := range vehicle.Connections() {
		if *connection.Link == address {
			names = append(names, string(connection.Name))
		}
	}
	return names
}
