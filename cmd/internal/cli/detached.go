package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/socket"
	"falconer/cmd/internal/statedir"
	"falconer/cmd/internal/usage"
)

const (
	detachedName = "detached-station"
	// reportDescriptor is the first of a child's extra files.
	reportDescriptor = 3
	// startTimeout bounds the wait for a new station, and its wait for a console.
	startTimeout = 20 * time.Second
	retryPeriod  = 50 * time.Millisecond
)

// startReport is what a detached station tells the console that started it.
type startReport struct {
	Failure  string // empty once it serves
	BadInput bool
	Occupied bool // another station holds the state folder
}

func detachedCommand() *cobra.Command {
	var f stationFlags
	command := &cobra.Command{Use: detachedName, Hidden: true, Args: arguments(0, 0), RunE: withState(f.runDetached)}
	f.addFlags(command)
	return command
}

func (f *stationFlags) runDetached(command *cobra.Command, state statedir.Dir, _ []string) error {
	ctx, stop := interruptible(command)
	defer stop()
	pipe := os.NewFile(reportDescriptor, "start report")
	var station *localStation
	options, err := f.prepare(command, state)
	if err == nil {
		station, err = startStation(options, state)
	}
	report := startReport{BadInput: errors.As(err, new(usage.Error)), Occupied: errors.Is(err, socket.ErrRunning)}
	if err != nil {
		report.Failure = err.Error()
	}
	_ = json.NewEncoder(pipe).Encode(report) // with no console left, the station ends below
	_ = pipe.Close()
	if err != nil {
		return err
	}
	station.awaitIdle(ctx)
	return station.close()
}

// awaitIdle returns when nobody is connected and nothing is under way, or
// when the station has been told to stop or has failed.
func (s *localStation) awaitIdle(ctx context.Context) {
	server, started := s.sockets[0], time.Now()
	for {
		// Clients are counted first: once they have left, the snapshot shows all that they asked for.
		deserted := server.Clients() == 0 && (server.Visited() || time.Since(started) > startTimeout)
		select {
		case <-ctx.Done():
			return
		case <-s.host.Done():
			return
		case <-time.After(retryPeriod):
		}
		if now := s.host.Snapshot(); deserted && !now.Armed && !now.Running && server.Clients() == 0 {
			return
		}
	}
}

// spawn starts a station in a session of its own, which outlives this
// terminal, and waits until it serves.
func (f stationFlags) spawn(state statedir.Dir) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if err := state.Create(); err != nil {
		return err
	}
	journal, err := os.OpenFile(state.StationErrors(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = journal.Close() }()
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = reader.Close() }()
	child := exec.Command(program, f.detachedArgs()...)
	child.Stderr, child.ExtraFiles = journal, []*os.File{writer}
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := errors.Join(child.Start(), writer.Close()); err != nil {
		return err
	}
	var report startReport
	_ = reader.SetReadDeadline(time.Now().Add(startTimeout))
	if json.NewDecoder(reader).Decode(&report) != nil {
		return fmt.Errorf("the station did not start; see %s", state.StationErrors())
	}
	if report.Failure == "" {
		return child.Process.Release()
	}
	_ = child.Wait() // the report says more than the exit status
	switch {
	case report.Occupied:
		return socket.ErrRunning
	case report.BadInput:
		return usage.Errorf("%s", report.Failure)
	}
	return errors.New(report.Failure)
}

func (f stationFlags) detachedArgs() []string {
	seed := strconv.FormatUint(f.seed, 10)
	args := []string{detachedName, "--config", f.File, "--vehicle", f.Vehicle, "--mission", f.mission, "--seed", seed}
	for _, setting := range f.Sets {
		args = append(args, "--set", setting)
	}
	for _, fault := range f.faults {
		args = append(args, "--fault", fault)
	}
	return args
}
