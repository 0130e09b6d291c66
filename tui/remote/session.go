package remote

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"charm.land/ssh"
	"github.com/anmitsu/go-shlex"

	"falconer/core/view"
	"falconer/tui"
	"falconer/tui/display"
)

// The exit statuses.
const (
	exitDone = iota
	exitFailed
	exitUsage
)

const (
	maxCommandBytes = 4096
	// A window's size is the client's word, and every cell costs the station's computer time.
	maxWidth, maxHeight = 500, 200
	// A client without a terminal of its own reports no size.
	usualWidth, usualHeight = 80, 24
)

// session is one SSH session and the goroutines that serve it.
type session struct {
	ssh.Session
	options      Options
	guestReaders slots
	keepalive    keepalive
	cancel       context.CancelFunc
	workers      sync.WaitGroup

	// sizes holds the terminal's latest size, and is closed with the session. It is nil without a terminal.
	sizes chan ssh.Window
	term  string // the terminal's TERM
}

func (s *Server) serveSession(channel ssh.Session) {
	if !s.enlist() {
		_ = channel.Exit(exitFailed) // the library would report success
		return
	}
	defer s.workers.Done()
	ctx, cancel := context.WithCancel(channel.Context())
	current := &session{
		Session: channel, options: s.options, guestReaders: s.guestReaders, keepalive: keepalive{session: channel}, cancel: cancel,
	}
	current.followWindow()
	visitor := visitorOf(channel.Context())
	visitor.count(1)
	status := current.serve(ctx)
	cancel()
	// The idle time starts first, since the rest waits for a client that may be dead.
	visitor.count(-1)
	_ = channel.Exit(status) // fails only if the client has gone
	current.workers.Wait()
}

// serve returns the session's exit status. A panic ends this session alone.
func (s *session) serve(ctx context.Context) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("SSH session panicked", "cause", cause, "stack", string(debug.Stack()))
			status = s.fail(exitFailed, "internal error in this session")
		}
	}()
	// A shared connection can open sessions long after its key was withdrawn.
	operator, ok := lookUp(s.options.AuthorizedKeysPath, s.PublicKey())
	switch {
	case !ok:
		return s.fail(exitFailed, "this key is no longer authorized")
	case s.Subsystem() != "":
		return s.runSFTP(ctx)
	case s.RawCommand() != "":
		return s.runCommand(ctx, operator)
	}
	operator.Console = tui.NewConsoleID()
	return s.runConsole(ctx, tui.Options{
		Station: s.options.Station, Operator: operator, RunsDir: s.options.RunsDir, ExportDir: s.options.ExportDir,
	})
}

func (s *session) fail(status int, reason string) int {
	fmt.Fprintln(s.Stderr(), "falconer: "+view.Plain(reason))
	return status
}

func (s *session) runSFTP(ctx context.Context) int {
	s.watchClient(ctx, func() bool { return true })
	// The exit status must go before the channel is closed, or scp reports a failure.
	channel := struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(s), s}
	if err := serveFiles(channel, s.options); err != nil {
		return s.fail(exitFailed, err.Error())
	}
	return exitDone
}

func (s *session) runCommand(ctx context.Context, operator view.Operator) int {
	if len(s.RawCommand()) > maxCommandBytes {
		return s.fail(exitUsage, fmt.Sprintf("the command is longer than %d bytes", maxCommandBytes))
	}
	// The session's own Command would drop the words after an open quote in silence.
	args, err := shlex.Split(s.RawCommand(), true)
	if err != nil {
		return s.fail(exitUsage, "cannot split the command into words: "+err.Error())
	}
	if operator.WatchOnly && slices.Contains(args, "logs") {
		if !s.guestReaders.take() {
			return s.fail(exitFailed, fmt.Sprintf("watch-only keys are already reading %d logs; try again, or use sftp", maxGuestReaders))
		}
		defer s.guestReaders.release()
	}
	switch {
	case startsWith(args, "scp"):
		return s.fail(exitUsage, "the old scp protocol is not offered; use sftp, or scp without -O (with -s before OpenSSH 9)")
	case startsWith(args, "logs", "replay"):
		return s.runReplay(ctx, args[2:])
	}
	// A waiting script counts as attached, so its end must be noticed soon.
	s.watchClient(ctx, func() bool { return false })
	if s.hasTerminal() {
		s.workers.Go(s.endOnCtrlC)
	}
	return s.options.Exec(ctx, view.Script{From: operator, Args: args, Stdout: s, Stderr: s.Stderr(), Terminal: s.hasTerminal()})
}

func startsWith(words []string, first ...string) bool {
	return len(words) >= len(first) && slices.Equal(words[:len(first)], first)
}

// endOnCtrlC does a terminal driver's job, since "ssh -t" sends that key as it does any other.
func (s *session) endOnCtrlC() {
	const ctrlC = 0x03
	keys := bufio.NewReader(s)
	for {
		key, err := keys.ReadByte()
		if err != nil {
			return
		}
		if key == ctrlC {
			s.cancel()
		}
	}
}

func (s *session) runConsole(ctx context.Context, options tui.Options) int {
	if !s.hasTerminal() {
		return s.fail(exitUsage, "the console needs a terminal: use ssh -t, or give a command such as status")
	}
	host, port, _ := net.SplitHostPort(s.LocalAddr().String())
	link := &tui.Link{Answered: s.keepalive.answered, Login: "ssh -p " + port + " " + host}
	terminal := tui.Terminal{
		Terminal: display.Terminal{Output: s, Environ: append(s.Environ(), "TERM="+s.term), Distant: true},
		Input:    s,
	}
	terminal.Width, terminal.Height = windowSize(<-s.sizes)

	console := tui.New(ctx, options, link, terminal)
	s.watchClient(ctx, console.TerminalAnswers)
	s.workers.Go(func() {
		for window := range s.sizes {
			console.Resize(windowSize(window))
		}
	})
	if err := console.Run(); err != nil {
		return s.fail(exitFailed, err.Error())
	}
	return exitDone
}

// watchClient ends the session if its client goes. It asks seldom while restful says so.
func (s *session) watchClient(ctx context.Context, restful func() bool) {
	s.keepalive.sent.Store(new(time.Now()))
	s.workers.Go(func() {
		defer s.cancel()
		s.keepalive.run(ctx, restful)
	})
}

func (s *session) hasTerminal() bool { return s.sizes != nil }

// followWindow keeps sizes up to date until the client closes the session, and
// then ends it. The library stops reading requests while a size waits to be taken.
func (s *session) followWindow() {
	pty, windows, ok := s.Pty()
	if !ok {
		return
	}
	s.term, s.sizes = pty.Term, make(chan ssh.Window, 1)
	s.workers.Go(func() {
		defer s.cancel()
		defer close(s.sizes)
		for window := range windows {
			select {
			case <-s.sizes: // out of date
			default:
			}
			s.sizes <- window
		}
	})
}

func windowSize(window ssh.Window) (width, height int) {
	if window.Width <= 0 || window.Height <= 0 {
		return usualWidth, usualHeight
	}
	return min(window.Width, maxWidth), min(window.Height, maxHeight)
}
