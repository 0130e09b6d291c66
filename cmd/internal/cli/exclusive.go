package cli

import (
	"fmt"

	"falconer/cmd/internal/ports"
	"falconer/cmd/internal/socket"
	"falconer/cmd/internal/statedir"
	"falconer/drivers/link"
)

// linkFree refuses a link to a device that is missing, or that a station or another program may be using.
func linkFree(device, address string, state statedir.Dir) error {
	if socket.Occupied(state.Sockets()) {
		return fmt.Errorf("a station is running, and may hold %s; stop it first", device)
	}
	if path, _, isSerial := link.SerialDevice(address); isSerial {
		return ports.Unclaimed(path)
	}
	return nil
}
