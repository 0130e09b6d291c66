// Package statedir names the files that Falconer keeps between runs.
package statedir

import (
	"fmt"
	"os"
	"path/filepath"
)

// Variable is the environment variable that moves the state folder.
const Variable = "FALCONER_STATE"

// SystemSocket is where a station that runs as a system service listens.
const SystemSocket = "/run/falconer/station.sock"

// Dir is the absolute path of a state folder, which may not exist yet.
type Dir string

// Find returns $FALCONER_STATE, or else falconer in the user's XDG state folder.
func Find() (Dir, error) {
	if chosen := os.Getenv(Variable); chosen != "" {
		path, err := filepath.Abs(chosen)
		return Dir(path), err
	}
	// The XDG specification says to ignore a relative path.
	if base := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(base) {
		return Dir(filepath.Join(base, "falconer")), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("no state folder: %w; set %s", err, Variable)
	}
	return Dir(filepath.Join(home, ".local", "state", "falconer")), nil
}

// Create makes the folder, for its owner only, unless it exists.
func (d Dir) Create() error {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return fmt.Errorf("cannot make the state folder: %w", err)
	}
	return nil
}

// Sockets lists where to look for a running station, in order.
func (d Dir) Sockets() []string {
	if os.Getenv(Variable) != "" {
		return []string{d.Socket()}
	}
	return []string{SystemSocket, d.Socket()}
}

// Socket is where this folder's station listens.
func (d Dir) Socket() string { return d.file("station.sock") }

// Runs is the folder of run logs.
func (d Dir) Runs() string { return d.file("runs") }

// Exports is the folder that a console exports to.
func (d Dir) Exports() string { return d.file("exports") }

// Missions is the folder of the user's missions.
func (d Dir) Missions() string { return d.file("missions") }

// HostKey is the SSH server's private key.
func (d Dir) HostKey() string { return d.file("host_key") }

// AuthorizedKeys lists the SSH keys that may fly.
func (d Dir) AuthorizedKeys() string { return d.file("authorized_keys") }

// SimConfig is the profile that reaches a simulator in its own process.
func (d Dir) SimConfig() string { return d.file("sim.toml") }

// StationErrors is the standard error of a station that has no terminal.
func (d Dir) StationErrors() string { return d.file("station.log") }

func (d Dir) file(name string) string { return filepath.Join(string(d), name) }
