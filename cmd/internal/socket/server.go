package socket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"falconer/core/view"
)

// maxClients bounds the consoles and scripts that are connected at once.
const maxClients = 64

// acceptPause is the wait after a failure to accept.
const acceptPause = 50 * time.Millisecond

// ErrRunning says that another station holds the socket.
var ErrRunning = errors.New("a station is already running")

// Service is what a [Server] offers.
type Service struct {
	Station view.Station
	Setup   Setup
	// Exec runs a script's verb and returns its exit status.
	Exec func(context.Context, view.Script) int
}

// Server is the station's end.
type Server struct {
	path     string
	lock     *flock.Flock
	listener *net.UnixListener
	clients  atomic.Int64
	visited  atomic.Bool
}

// Listen claims the socket at path for its owner alone. Call it before opening
// any device, since it is what keeps a second station from starting.
func Listen(path string) (*Server, error) {
	s := &Server{path: path, lock: flock.New(path + ".lock")}
	locked, err := s.lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, fmt.Errorf("%w at %s", ErrRunning, path)
	}
	if err := withAddress(path, s.bind); err != nil {
		return nil, errors.Join(err, s.lock.Unlock())
	}
	return s, nil
}

func (s *Server) bind(address *net.UnixAddr) error {
	// With the lock held, a socket here was left by a station that died.
	if old, err := os.Lstat(s.path); err == nil && old.Mode().Type() == fs.ModeSocket {
		if err := os.Remove(s.path); err != nil {
			return err
		}
	}
	// Linux gives the file the socket's mode, so that it is never open to others, whatever the umask.
	private := net.ListenConfig{Control: func(_, _ string, socket syscall.RawConn) error {
		return socket.Control(func(fd uintptr) { _ = syscall.Fchmod(int(fd), 0o600) })
	}}
	listener, err := private.Listen(context.Background(), address.Net, address.Name)
	if err != nil {
		return err
	}
	s.listener = listener.(*net.UnixListener)
	s.listener.SetUnlinkOnClose(false) // the address may not outlive this call
	if err := os.Chmod(s.path, 0o600); err != nil {
		return errors.Join(err, s.listener.Close())
	}
	return nil
}

// Close frees the socket for another station, after Serve has returned.
func (s *Server) Close() error {
	_ = s.listener.Close() // Serve may have closed it
	_ = os.Remove(s.path)  // the next station clears one that is left
	return s.lock.Unlock()
}

// Clients returns how many consoles and scripts are connected.
func (s *Server) Clients() int { return int(s.clients.Load()) }

// Visited reports whether a console has ever connected.
func (s *Server) Visited() bool { return s.visited.Load() }

// Serve answers clients until ctx ends, then hangs up and waits for them.
func (s *Server) Serve(ctx context.Context, service Service) {
	var sessions sync.WaitGroup
	defer sessions.Wait()
	defer context.AfterFunc(ctx, func() { _ = s.listener.Close() })()
	for ctx.Err() == nil {
		conn, err := s.listener.Accept()
		if err != nil {
			time.Sleep(acceptPause) // running out of descriptors must not end a flight
			continue
		}
		full := s.clients.Add(1) > maxClients
		sessions.Go(func() {
			defer s.clients.Add(-1)
			defer func() { _ = conn.Close() }()
			defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
			w := newWire(conn)
			if full {
				_ = w.Encode(welcome{Refusal: fmt.Sprintf("the station already has its limit of %d local clients", maxClients)})
			} else {
				s.greet(ctx, w, service)
			}
		})
	}
}

// greet serves one connection. A failed read or write means that the client
// has gone, so there is nobody to tell.
func (s *Server) greet(ctx context.Context, w wire, service Service) {
	var h hello
	_ = w.SetReadDeadline(time.Now().Add(patience))
	if w.Decode(&h) != nil {
		return
	}
	_ = w.SetReadDeadline(time.Time{})
	from := view.Operator{Console: h.From.Console, Name: view.Plain(h.From.Name)}
	switch {
	case h.Version != version:
		_ = w.Encode(welcome{Refusal: "the running station is another version of Falconer; use that version, or restart the station"})
	case from.Console != 0:
		s.visited.Store(true)
		if w.Encode(welcome{Setup: service.Setup}) == nil {
			serveConsole(w, service.Station, from)
		}
	case w.Encode(welcome{}) == nil:
		serveScript(ctx, w, service, view.Script{From: from, Args: h.Args, Terminal: h.Terminal})
	}
}

func serveConsole(w wire, station view.Station, from view.Operator) {
	defer func() { _ = station.Submit(view.Request{From: from, Verb: view.Leave}) }()
	last := new(view.Snapshot)
	for {
		var q query
		if w.Decode(&q) != nil {
			return
		}
		var a answer
		if q.Request != nil {
			q.Request.From = from
			if err := station.Submit(*q.Request); err != nil {
				a.Refusal = err.Error()
			}
		}
		snapshot := station.Snapshot()
		a.Delta = difference(last, snapshot)
		last = snapshot
		if w.Encode(a) != nil {
			return
		}
	}
}

func serveScript(ctx context.Context, w wire, service Service, script view.Script) {
	// A script that was killed must stop counting as an attached operator.
	ctx, cancel := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, w.Conn)
	})
	script.Stdout, script.Stderr = stream{wire: w}, stream{wire: w, stderr: true}
	_ = w.Encode(output{Done: true, Status: execGuarded(ctx, service, script)})
	_ = w.Close()
	watcher.Wait()
}

// execGuarded fails a verb that panics, since it runs in the process that flies the vehicle.
func execGuarded(ctx context.Context, service Service, script view.Script) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("verb panicked", "cause", cause, "stack", string(debug.Stack()))
			fmt.Fprintln(script.Stderr, "falconer: internal error in this verb")
			status = 1
		}
	}()
	return service.Exec(ctx, script)
}

// stream is a script's standard output or error.
type stream struct {
	wire   wire
	stderr bool
}

func (s stream) Write(data []byte) (int, error) {
	part := output{Stdout: data}
	if s.stderr {
		part = output{Stderr: data}
	}
	if err := s.wire.Encode(part); err != nil {
		return 0, err
	}
	return len(data), nil
}
