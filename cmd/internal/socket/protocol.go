// Package socket joins local consoles and scripts to the station over a Unix
// socket. A console asks for each snapshot, so none queue up behind one that
// stalls: it costs the station nothing, and resumes at the present.
package socket

import (
	"encoding/gob"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"falconer/core/profile"
	"falconer/core/view"
)

// version changes when the two ends would misread each other.
const version = 2

// Setup is what a station was started with.
type Setup struct {
	Profile      *profile.Profile
	MissionTexts map[string]string // by name
	RunsDir      string
}

// hello opens a connection.
type hello struct {
	Version int
	From    view.Operator
	// These two are a script's, as in [view.Script].
	Args     []string
	Terminal bool
}

// welcome answers hello.
type welcome struct {
	Refusal string
	Setup   Setup
}

// query is a console's request or, with none, a look.
type query struct{ Request *view.Request }

// answer follows each query.
type answer struct {
	Refusal string
	Delta   delta
}

// output is part of what a script's verb prints, or else its end.
type output struct {
	Stdout, Stderr []byte
	Done           bool
	Status         int
}

// wire carries the messages above, in gob.
type wire struct {
	net.Conn
	*gob.Encoder
	*gob.Decoder
}

func newWire(conn net.Conn) wire { return wire{conn, gob.NewEncoder(conn), gob.NewDecoder(conn)} }

// withAddress calls use with a name for path that fits a socket address. A
// long path is reached through its open folder, which needs Linux.
func withAddress(path string, use func(*net.UnixAddr) error) error {
	const longest = 103 // on any Unix
	if len(path) > longest {
		folder, err := os.Open(filepath.Dir(path))
		if err != nil {
			return err
		}
		defer func() { _ = folder.Close() }()
		path = fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), filepath.Base(path))
	}
	return use(&net.UnixAddr{Net: "unix", Name: path})
}
