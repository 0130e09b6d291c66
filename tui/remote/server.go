// Package remote serves the console and the station's verbs over SSH, to the
// public keys in one file. It offers no passwords, forwarding or subsystems.
package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"charm.land/ssh"
	"charm.land/wish/v2"
	gossh "golang.org/x/crypto/ssh"

	"falconer/core/view"
)

const (
	maxConnections = 64
	maxSessions    = 16
	// handshakeTime leaves an operator time to accept the host key and type a passphrase.
	handshakeTime = 30 * time.Second
	// acceptPause is the wait after a failure to accept, such as running out of descriptors.
	acceptPause = 100 * time.Millisecond
)

// Options says where to listen and what to serve.
type Options struct {
	Address string // host:port
	// HostKeyPath is created on first use, readable by its owner alone.
	HostKeyPath string
	// AuthorizedKeysPath is read again at each login.
	AuthorizedKeysPath string
	Station            view.Station
	RunsDir, ExportDir string
	// Exec runs a session's command and returns its exit status. The context
	// ends when the client goes or the server closes.
	Exec func(ctx context.Context, from view.Operator, args []string, stdout, stderr io.Writer) int
}

// Server is a listening SSH server.
type Server struct {
	options  Options
	listener net.Listener
	ssh      *ssh.Server
	ctx      context.Context
	cancel   context.CancelFunc

	connections, sessions slots
	// workers counts the accept loop, connections and session handlers.
	workers sync.WaitGroup
	mu      sync.Mutex // orders a handler's start against Close
}

// slots bounds how many of something there are at once.
type slots chan struct{}

func (s slots) take() bool {
	select {
	case s <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s slots) release() { <-s }

// Listen starts a server. It fails if no key could log in.
func Listen(options Options) (*Server, error) {
	if err := checkKeys(options.AuthorizedKeysPath); err != nil {
		return nil, err
	}
	s := &Server{options: options, connections: make(slots, maxConnections), sessions: make(slots, maxSessions)}
	var err error
	s.ssh, err = wish.NewServer(wish.WithHostKeyPath(options.HostKeyPath), wish.WithPublicKeyAuth(s.authorized))
	if err != nil {
		return nil, fmt.Errorf("host key %s: %w", options.HostKeyPath, err)
	}
	s.ssh.Handler = s.serveSession
	s.ssh.HandshakeTimeout = handshakeTime
	s.ssh.ChannelHandlers = map[string]ssh.ChannelHandler{"session": s.openSession}
	if s.listener, err = net.Listen("tcp", options.Address); err != nil {
		return nil, err
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.workers.Go(s.accept)
	return s, nil
}

// Addr returns the address that the server listens on.
func (s *Server) Addr() net.Addr { return s.listener.Addr() }

// Close cuts every connection and waits until its sessions have ended.
func (s *Server) Close() error {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	err := s.listener.Close()
	s.workers.Wait()
	return err
}

func (s *Server) authorized(_ ssh.Context, key ssh.PublicKey) bool {
	_, ok := lookUp(s.options.AuthorizedKeysPath, key)
	return ok
}

// accept stands in for the library's loop, which neither bounds connections nor waits for them.
func (s *Server) accept() {
	for {
		conn, err := s.listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(acceptPause)
		case !s.connections.take():
			_ = conn.Close()
		default:
			s.workers.Go(func() {
				defer s.connections.release()
				stop := context.AfterFunc(s.ctx, func() { _ = conn.Close() })
				defer stop()
				s.ssh.HandleConn(conn)
			})
		}
	}
}

func (s *Server) openSession(server *ssh.Server, conn *gossh.ServerConn, channel gossh.NewChannel, ctx ssh.Context) {
	if !s.sessions.take() {
		_ = channel.Reject(gossh.ResourceShortage, fmt.Sprintf("the station already has %d sessions", maxSessions))
		return
	}
	defer s.sessions.release()
	ssh.DefaultSessionHandler(server, conn, channel, ctx)
}

// enlist counts a goroutine of the library's among the workers, unless the server is closing.
func (s *Server) enlist() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return false
	}
	s.workers.Add(1)
	return true
}
