package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"path/filepath"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/statedir"
	"falconer/cmd/internal/usage"
	"falconer/tui/remote"
)

const serveBanner = `Serving %s
SSH listens on %s
The host key is ED25519 %s
Local consoles connect at %s
Runs go to %s
`

type serveFlags struct {
	stationFlags
	listen, keys, socket string
}

func serveCommand() *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use:   "serve --config FILE|--sim",
		Short: "Run the station with its own SSH server",
		Args:  arguments(0, 0),
		RunE:  withState(f.serve),
	}
	f.addFlags(command)
	flags := command.Flags()
	flags.BoolVar(&f.Simulate, "sim", false, "simulate every device whose link --set does not name")
	flags.StringVar(&f.listen, "listen", ":2222", "where SSH listens, as `HOST:PORT`")
	flags.StringVar(&f.keys, "authorized-keys", "", "the `FILE` of keys that may fly (default authorized_keys in the state folder)")
	flags.StringVar(&f.socket, "socket", "", "also serve local consoles at this `PATH`; a system service uses "+statedir.SystemSocket)
	return command
}

func (f *serveFlags) serve(command *cobra.Command, state statedir.Dir, _ []string) error {
	if f.File == "" && !f.Simulate {
		return usage.Errorf("serve needs --config FILE for a real vehicle, or --sim for a simulated one")
	}
	if !isHostAndPort(f.listen) {
		return usage.Errorf("--listen takes HOST:PORT or :PORT, with a port up to 65535, not %q", f.listen)
	}
	options, err := f.prepare(command, state)
	if err != nil {
		return err
	}
	// The keys are read before any device is opened, so that a mistake there starts nothing.
	keys := cmp.Or(f.keys, state.AuthorizedKeys())
	if err := state.Create(); err != nil {
		return err
	}
	skipped, err := remote.CheckKeys(keys)
	if err != nil {
		return usage.Wrap(err)
	}
	if skipped != "" {
		warn(command, fmt.Errorf("%s: skipping %s", keys, skipped))
	}
	socketPath, err := filepath.Abs(cmp.Or(f.socket, state.Socket()))
	if err != nil {
		return err
	}
	ctx, stop := interruptible(command)
	defer stop()
	station, err := startStation(options, state, socketPath)
	if err != nil {
		return err
	}
	server, err := remote.Listen(remote.Options{
		Address: f.listen, HostKeyPath: state.HostKey(), AuthorizedKeysPath: keys,
		Station: station.host, RunsDir: state.Runs(), ExportDir: state.Exports(), Exec: station.runner.Exec,
	})
	if err != nil {
		if !errors.As(err, new(*net.OpError)) { // the host key is at fault
			err = usage.Wrap(err)
		}
		return errors.Join(err, station.close())
	}
	fmt.Fprintf(command.OutOrStdout(), serveBanner,
		describe(options.Profile), server.Addr(), server.Fingerprint(), socketPath, state.Runs())
	select {
	case <-ctx.Done():
	case <-station.host.Done():
	}
	// The vehicle is made safe first, however long the sessions take to end.
	return errors.Join(station.close(), server.Close())
}

func isHostAndPort(address string) bool {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	return err == nil
}
