package host

import (
	"time"

	"falconer/cmd/internal/usage"
	"falconer/core/profile"
	"falconer/drivers/link"
	"falconer/drivers/mavlink"
)

// equipAutopilot adds what only a live station has: the inspector, signing and
// forwarding. It returns the function that ends the forwarding.
func equipAutopilot(driver *mavlink.Driver, settings profile.Autopilot, clock func() time.Duration) (func() error, error) {
	driver.Inspect()
	if err := driver.SignAsConfigured(); err != nil {
		return nil, usage.Error{Cause: err}
	}
	if settings.Forward == "" {
		return func() error { return nil }, nil
	}
	port, err := link.Open(settings.Forward, clock)
	if err != nil {
		return nil, usage.Errorf("autopilot.forward: %w", err)
	}
	driver.Forward(port)
	return port.Close, nil
}
