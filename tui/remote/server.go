// Package remote serves the console, the station's verbs and its logs over SSH,
// to the public keys in one file. It offers no passwords, shell or forwarding.
package remote

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"charm.land/ssh"
	"charm.land/wish/v2"
	gossh "golang.org/x/crypto/ssh"

	"falconer/core/view"
)

// acceptPause is the wait after a failure to accept, such as running out of descriptors.
const acceptPause = 100 * time.Millisecond

// Options says where to listen and what to serve.
type Options struct {
	Address string // host:port
	// HostKeyPath is created on first use, readable by its owner alone.
	HostKeyPath string
	// AuthorizedKeysPath is read again at each login and each session.
	AuthorizedKeysPath string
	Station            view.Station
	// RunsDir and ExportDir are all that SFTP shows.
	RunsDir, ExportDir string
	// Exec runs a session's command and returns its exit status. The context
	// ends on Ctrl-C, when the client goes and when the server closes.
	Exec func(context.Context, view.Script) int
}

// Server is a listening SSH server.
type Server struct {
	options  Options
	listener net.Listener
	ssh      *ssh.Server
	ctx      context.Context
	cancel   context.CancelFunc

	porch               porch
	operators, watchers *quota
	guestReaders        slots
	// workers counts the accept loop, connections and session handlers.
	workers sync.WaitGroup
	mu      sync.Mutex // orders a handler's start against Close
}

// visitorKey finds a connection's [visitor] in its context.
type visitorKey struct{}

func visitorOf(ctx ssh.Context) *visitor { return ctx.Value(visitorKey{}).(*visitor) }

// Listen starts a server. It fails if no key could log in.
func Listen(options Options) (*Server, error) {
	if _, err := CheckKeys(options.AuthorizedKeysPath); err != nil {
		return nil, err
	}
	s := &Server{options: options, operators: newQuota(), watchers: newQuota(), guestReaders: make(slots, maxGuestReaders)}
	var err error
	s.ssh, err = wish.NewServer(wish.WithHostKeyPath(options.HostKeyPath), wish.WithPublicKeyAuth(s.authorized))
	if err != nil {
		return nil, fmt.Errorf("host key %s: %w", options.HostKeyPath, err)
	}
	s.ssh.Handler = s.serveSession
	s.ssh.SubsystemHandlers = map[string]ssh.SubsystemHandler{filesSubsystem: s.serveSession}
	s.ssh.ChannelHandlers = map[string]ssh.ChannelHandler{"session": s.openSession}
	s.ssh.ConnCallback = func(ctx ssh.Context, conn net.Conn) net.Conn {
		ctx.SetValue(visitorKey{}, conn)
		return conn
	}
	s.ssh.ServerConfigCallback = s.configure
	s.listener, err = net.Listen("tcp", options.Address)
	if err != nil {
		return nil, err
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.workers.Go(s.accept)
	return s, nil
}

// Addr returns the address that the server listens on.
func (s *Server) Addr() net.Addr { return s.listener.Addr() }

// Fingerprint returns the host key's, as ssh shows it on a first login.
func (s *Server) Fingerprint() string {
	return gossh.FingerprintSHA256(s.ssh.HostSigners[0].PublicKey())
}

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

// configure has a connection counted as logged in only once it has proved that it holds its key.
func (s *Server) configure(ctx ssh.Context) *gossh.ServerConfig {
	verified := func(_ gossh.ConnMetadata, key gossh.PublicKey, granted *gossh.Permissions, _ string) (*gossh.Permissions, error) {
		return granted, s.admit(visitorOf(ctx), key)
	}
	return &gossh.ServerConfig{VerifiedPublicKeyCallback: verified}
}

func (s *Server) admit(v *visitor, key gossh.PublicKey) error {
	class := s.watchers
	if holder, ok := lookUp(s.options.AuthorizedKeysPath, key); ok && !holder.WatchOnly {
		class = s.operators
	}
	if !class.connections.take() {
		reason := fmt.Sprintf("the station already has %d connections", maxConnections)
		return &gossh.BannerError{Err: errors.New(reason), Message: "falconer: " + reason + "\n"}
	}
	v.loggedIn(class)
	s.porch.leave(v)
	return nil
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
		default:
			v := newVisitor(conn)
			s.porch.enter(v)
			s.workers.Go(func() { s.serveConnection(v) })
		}
	}
}

func (s *Server) serveConnection(v *visitor) {
	defer context.AfterFunc(s.ctx, func() { _ = v.Close() })()
	s.ssh.HandleConn(v)
	v.cutOff.Stop()
	s.porch.leave(v)
	if v.quota != nil {
		v.quota.connections.release()
	}
}

func (s *Server) openSession(server *ssh.Server, conn *gossh.ServerConn, channel gossh.NewChannel, ctx ssh.Context) {
	sessions := visitorOf(ctx).quota.sessions
	if !sessions.take() {
		_ = channel.Reject(gossh.ResourceShortage, fmt.Sprintf("the station already has %d sessions", maxSessions))
		return
	}
	defer sessions.release()
	var vetting sync.WaitGroup
	ssh.DefaultSessionHandler(server, conn, vetted{channel, &vetting}, ctx)
	vetting.Wait()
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
