package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/host"
	"falconer/cmd/internal/statedir"
	"falconer/cmd/internal/usage"
	"falconer/core/device"
	"falconer/core/profile"
	"falconer/drivers/link"
	"falconer/drivers/mavlink"
	"falconer/drivers/mavlink/wire"
)

func signingCommand() *cobra.Command {
	var c choice
	command := &cobra.Command{
		Use:   "signing on|off",
		Short: "Store the MAVLink signing key on the autopilot, or remove it",
		Long: "Store the key of autopilot.signing_key_file on the autopilot, making the file if there is none, or remove it.\n" +
			"The key crosses the link in the clear, so use a cable. Stop the station first.",
		Args: arguments(1, 1),
		RunE: withState(c.signing),
	}
	c.addFlags(command)
	return command
}

func (c *choice) signing(command *cobra.Command, state statedir.Dir, args []string) error {
	on, out := args[0] == "on", command.OutOrStdout()
	if !on && args[0] != "off" {
		return usage.Errorf("usage: %s", command.UseLine())
	}
	vehicle, _, err := c.load(state)
	if err != nil {
		return err
	}
	settings := vehicle.Autopilot
	if settings.Link == "" || settings.Link == profile.SimLink || settings.SigningKeyFile == "" {
		return usage.Errorf("signing needs a --config that sets autopilot.link and autopilot.signing_key_file")
	}
	if err := linkFree("the autopilot", settings.Link, state); err != nil {
		return err
	}
	key, err := obtainKey(settings.SigningKeyFile, on, out)
	if err != nil {
		return usage.Errorf("autopilot.signing_key_file: %v", err)
	}

	talk := conversation{settings: settings, clock: host.NewClock()}
	if talk.port, err = link.Open(settings.Link, talk.clock); err != nil {
		return usage.Wrap(err)
	}
	if on {
		err = talk.changeKey(wire.Key{}, key)
	} else {
		err = talk.changeKey(key, wire.Key{})
	}
	if err == nil {
		fmt.Fprintf(out, "Signing is %s, and the autopilot answers.\n", args[0])
	}
	if err == nil && !on {
		fmt.Fprintln(out, "Now clear autopilot.signing_key_file.")
	}
	return errors.Join(err, talk.port.Close())
}

func obtainKey(path string, create bool, out io.Writer) (wire.Key, error) {
	key, err := mavlink.ReadKey(path)
	if !create || !errors.Is(err, os.ErrNotExist) {
		return key, err
	}
	if err := mavlink.CreateKey(path); err != nil {
		return key, err
	}
	fmt.Fprintf(out, "Wrote a new passphrase to %s. Keep a copy: every other ground station needs it too.\n", path)
	return mavlink.ReadKey(path)
}

// conversation talks to the autopilot with no station, and so with no log.
type conversation struct {
	settings profile.Autopilot
	port     link.Port
	clock    func() time.Duration
}

// changeKey takes the zero key for no signing.
func (c conversation) changeKey(from, to wire.Key) error {
	driver, err := c.reach(from)
	if err != nil {
		// It may have been done already. If not, the try with a key says most.
		if _, other := c.reach(to); other == nil || from == (wire.Key{}) {
			return other
		}
		return err
	}
	frame, err := driver.SetupSigning(c.clock(), to)
	if err != nil {
		return fmt.Errorf("cannot change the key: %w", err)
	}
	c.port.Send(c.clock(), frame)
	if _, err := c.reach(to); err != nil {
		return fmt.Errorf("the change did not take: %w", err)
	}
	return nil
}

// reach waits until the autopilot answers, and signs just as the key says.
func (c conversation) reach(key wire.Key) (*mavlink.Driver, error) {
	const patience, tick = 6 * time.Second, 10 * time.Millisecond
	driver := mavlink.New(c.settings)
	if key != (wire.Key{}) {
		driver.Sign(key)
	}
	var fault string
	for deadline := c.clock() + patience; c.clock() < deadline; time.Sleep(tick) {
		now := c.clock()
		c.port.Receive(now, driver.Receive)
		fault = driver.Report(now, &device.Readings{}).Fault
		if driver.Agreed() {
			return driver, nil
		}
		driver.Transmit(now, &device.Commands{}, func(data []byte) { c.port.Send(now, data) })
	}
	return nil, errors.New(cmp.Or(c.port.State().Fault, fault, "the autopilot still signs its messages"))
}
