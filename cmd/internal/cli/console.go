package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/socket"
	"falconer/cmd/internal/statedir"
	"falconer/cmd/internal/usage"
	"falconer/configs"
	"falconer/core/view"
	"falconer/tui"
)

type consoleFlags struct {
	stationFlags
	drawing
}

func consoleCommand() *cobra.Command {
	var f consoleFlags
	command := &cobra.Command{
		Use:   "falconer",
		Short: "A terminal ground station for drones that touch things",
		Long: "Falconer is a terminal ground station for drones that touch things.\n\n" +
			"With no command it opens the console on the running station, or starts one.\n" +
			"Without --config, a new station is simulated.",
		Args: subcommandsOnly,
		RunE: withState(f.openConsole),
	}
	f.addFlags(command)
	f.addASCIIFlag(command)
	return command
}

func (f *consoleFlags) openConsole(command *cobra.Command, state statedir.Dir, _ []string) error {
	if !atTerminal() {
		// A mistake in the flags is the more useful thing to hear of.
		if _, _, err := f.load(state); err != nil {
			return err
		}
		return usage.Errorf("the console needs a terminal (over SSH, use ssh -t); scripts use falconer ctl, run or serve")
	}
	operator := view.Operator{Console: tui.NewConsoleID(), Name: operatorName()}
	client, err := f.connect(command, state, operator)
	if err != nil {
		return err
	}
	defer client.Close()

	ctx, cancel := context.WithCancelCause(command.Context())
	var watcher sync.WaitGroup
	watcher.Go(func() {
		select {
		case <-client.Gone():
			cancel(socket.ErrGone)
		case <-ctx.Done():
		}
	})
	options := tui.Options{Station: client, Operator: operator, RunsDir: client.Setup.RunsDir, ExportDir: state.Exports()}
	err = tui.RunLocal(ctx, options, f.environ())
	cancel(nil)
	watcher.Wait()
	if errors.Is(context.Cause(ctx), socket.ErrGone) {
		return fmt.Errorf("%w; its own output, or %s, may say why", socket.ErrGone, state.StationErrors())
	}
	if last := client.Snapshot(); last.Armed || last.Running {
		fmt.Fprintf(command.OutOrStdout(), "The station carries on with %s. Run falconer to return to it.\n", last.Mission)
	}
	return err
}

// connect joins the running station, or starts one and joins that.
func (f stationFlags) connect(command *cobra.Command, state statedir.Dir, operator view.Operator) (*socket.Client, error) {
	// Another console may be starting a station, or the last one may still be closing.
	for deadline := time.Now().Add(startTimeout); ; time.Sleep(retryPeriod) {
		client, err := socket.Dial(state.Sockets(), operator)
		if err == nil {
			if err := f.adopt(command, state, client); err != nil {
				client.Close()
				return nil, err
			}
			return client, nil
		}
		if errors.Is(err, socket.ErrNoStation) {
			if err = f.spawn(state); err == nil {
				return socket.Dial([]string{state.Socket()}, operator)
			}
		}
		passing := errors.Is(err, socket.ErrRunning) || errors.Is(err, socket.ErrGone)
		if !passing || time.Now().After(deadline) {
			return nil, err
		}
	}
}

// adopt applies the flags to a station that was already running.
func (f stationFlags) adopt(command *cobra.Command, state statedir.Dir, client *socket.Client) error {
	const advice = "leave that out to join it, or end that station first"
	if err := configs.Conflict(client.Setup.Profile, f.Options); err != nil {
		return usage.Errorf("a station is already running, as %s\n%w\n%s", describe(client.Setup.Profile), err, advice)
	}
	if command.Flags().Changed("seed") || len(f.faults) > 0 {
		return usage.Errorf("a station is already running, and --seed or --fault is for a new one; %s", advice)
	}
	if f.mission == "" {
		return nil
	}
	name, err := f.missionOn(client.Setup, state)
	if err != nil || name == client.Snapshot().Mission {
		return err
	}
	// The station takes orders only from a console that it has heard.
	choose := view.Request{Verb: view.Select, Text: name, SeenS: client.Snapshot().TimeS}
	if err := cmp.Or(client.Submit(view.Request{Verb: view.Present}), client.Submit(choose)); err != nil {
		return fmt.Errorf("the running station cannot select %s: %w", name, err)
	}
	return nil
}

// missionOn returns a running station's name for the chosen mission. A file
// must be the very one that the station read.
func (f stationFlags) missionOn(setup socket.Setup, state statedir.Dir) (string, error) {
	m, err := configs.LoadMission(f.mission, state.Missions())
	if err != nil {
		for name := range setup.MissionTexts { // a system service has missions of its own
			if strings.EqualFold(name, f.mission) {
				return name, nil
			}
		}
		return "", usage.Wrap(err)
	}
	if setup.MissionTexts[m.Name] != m.Text {
		return "", usage.Errorf("the running station has not read this version of %s; a station reads missions when it starts", m.File)
	}
	return m.Name, nil
}
