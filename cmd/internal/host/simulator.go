package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/creack/pty"

	"falconer/cmd/internal/vehicle"
	"falconer/core/device"
	"falconer/core/mission"
	"falconer/core/profile"
	"falconer/core/station"
	"falconer/drivers/dynamixel"
	"falconer/drivers/link"
	"falconer/drivers/sim"
)

// relayPeriod is half the station's, so that each of its ticks finds fresh readings.
const relayPeriod = station.Period / 2

// SimOptions sets up the simulator as a process of its own.
type SimOptions struct {
	Profile *profile.Profile
	Mission mission.Mission // whose scene is set
	Seed    uint64
	Faults  []string
	// Judged is given the verdict of each run.
	Judged func(sim.Verdict)
}

// Simulate plays the vehicle on loopback UDP and pseudo-terminals until the
// context ends. Ready is given the profile whose links reach it.
func Simulate(ctx context.Context, options SimOptions, ready func(connected *profile.Profile) error) (err error) {
	plan, err := vehicle.SimulatedPlan(options.Profile, options.Mission)
	if err != nil {
		return err
	}
	connected := vehicle.Simulated(options.Profile)
	world, err := vehicle.NewWorld(vehicle.Simulated(options.Profile), options.Seed, options.Faults)
	if err != nil {
		return err
	}
	rendering, err := vehicle.NewRendering(connected, world, false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rendering.Close()) }()
	rendering.Stage(plan)
	clock := NewClock()
	var relays []relay
	defer func() {
		for _, r := range relays {
			err = errors.Join(err, r.close())
		}
	}()
	for _, connection := range connected.Connections() {
		r, err := newRelay(connection.Name, world.Port(connection.Name), clock)
		if err != nil {
			return fmt.Errorf("%s: %w", connection.Name, err)
		}
		relays = append(relays, r)
		*connection.Link = r.address
	}
	if err := ready(connected); err != nil {
		return err
	}

	scene := stagehand{world: world, plan: plan, judged: options.Judged}
	scene.stage()
	defer scene.endRun()
	ticker := time.NewTicker(relayPeriod)
	defer ticker.Stop()
	for ; ctx.Err() == nil; <-ticker.C {
		now := clock()
		for _, r := range relays {
			r.outer.Receive(now, r.inner.Send)
		}
		world.Advance(now)
		scene.tend(now)
		for _, r := range relays {
			r.inner.Receive(now, r.outer.Send)
		}
	}
	return nil
}

// relay joins one of the world's ports to the outside.
type relay struct {
	inner, outer link.Port
	address      string    // for the station
	terminal     io.Closer // the station's side, held open so that the station may come and go
}

func newRelay(name device.Name, inner link.Port, clock func() time.Duration) (relay, error) {
	if name == device.FlightController || name == device.CarrierVehicle || name == device.DownCamera || name == device.TorchCamera {
		// The station listens, as it does for PX4 and for a detector.
		free, err := net.ListenPacket("udp", "127.0.0.1:0")
		if err != nil {
			return relay{}, err
		}
		place := free.LocalAddr().String()
		if err := free.Close(); err != nil {
			return relay{}, err
		}
		outer, err := link.Open("udpout://"+place, clock)
		return relay{inner: inner, outer: outer, address: "udp://" + place}, err
	}
	master, terminal, err := pty.Open()
	if err != nil {
		return relay{}, err
	}
	// Until the station opens it, a cooked terminal would echo the board's reports back to it.
	if _, err := term.MakeRaw(terminal.Fd()); err != nil {
		return relay{}, errors.Join(err, master.Close(), terminal.Close())
	}
	// This name ends with the simulator. The terminal's own passes to the next
	// one opened, which a station that is still reconnecting would take over.
	address := fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), terminal.Fd())
	if name == device.ArmServos { // falconer check fails any other rate
		address = fmt.Sprintf("serial://%s?baud=%d", address, dynamixel.Baud)
	}
	return relay{inner: inner, outer: link.Adopt(master, clock), address: address, terminal: terminal}, nil
}

func (r relay) close() error {
	err := r.outer.Close()
	if r.terminal != nil {
		err = errors.Join(err, r.terminal.Close())
	}
	return err
}
