package remote

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"runtime/debug"
	"sync"

	tea "charm.land/bubbletea/v2"
	"charm.land/ssh"
	"charm.land/wish/v2/bubbletea"
	"github.com/anmitsu/go-shlex"

	"falconer/core/view"
	"falconer/tui"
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
)

// session is one SSH session and the goroutines that serve it.
type session struct {
	ssh.Session
	options   Options
	keepalive keepalive
	workers   sync.WaitGroup
}

func (s *Server) serveSession(channel ssh.Session) {
	if !s.enlist() {
		return
	}
	defer s.workers.Done()
	ctx, cancel := context.WithCancel(channel.Context())
	current := &session{Session: channel, options: s.options, keepalive: keepalive{session: channel}}
	status := exitFailed
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("SSH session panicked", "cause", cause, "stack", string(debug.Stack()))
			fmt.Fprintln(channel.Stderr(), "falconer: internal error in this session")
		}
		cancel()
		_ = channel.Exit(status) // fails only if the client has gone
		current.workers.Wait()
	}()
	status = current.serve(ctx, cancel)
}

func (s *session) serve(ctx context.Context, cancel context.CancelFunc) int {
	// A shared connection can open sessions long after its key was withdrawn.
	comment, ok := lookUp(s.options.AuthorizedKeysPath, s.PublicKey())
	if !ok {
		return s.fail(exitFailed, "this key is no longer authorized")
	}
	operator := view.Operator{Name: operatorName(s.User(), comment)}
	_, _, hasTerminal := s.Pty()
	isConsole := s.RawCommand() == ""
	if isConsole && !hasTerminal {
		return s.fail(exitUsage, "the console needs a terminal: use ssh -t, or give a command such as status")
	}
	if isConsole && s.keepalive.ask() != nil {
		return exitFailed
	}
	s.workers.Go(func() {
		defer cancel()
		s.keepalive.run(ctx)
	})
	if isConsole {
		return s.runConsole(ctx, operator)
	}
	return s.runCommand(ctx, operator)
}

func (s *session) fail(status int, reason string) int {
	fmt.Fprintln(s.Stderr(), "falconer: "+reason)
	return status
}

// operatorName bounds the user's name, which the client chooses, so that it
// cannot crowd out the key's comment.
func operatorName(user, comment string) string {
	name := fmt.Sprintf("%.32s", view.Plain(user))
	if comment = view.Plain(comment); comment != "" {
		name += fmt.Sprintf(" (%.64s)", comment)
	}
	return name
}

func (s *session) runCommand(ctx context.Context, operator view.Operator) int {
	s.followWindow(func(ssh.Window) {})
	if len(s.RawCommand()) > maxCommandBytes {
		return s.fail(exitUsage, fmt.Sprintf("the command is longer than %d bytes", maxCommandBytes))
	}
	// The session's own Command would drop the words after an open quote in silence.
	args, err := shlex.Split(s.RawCommand(), true)
	if err != nil {
		return s.fail(exitUsage, "cannot split the command into words: "+err.Error())
	}
	return s.options.Exec(ctx, operator, args, s, s.Stderr())
}

func (s *session) runConsole(ctx context.Context, operator view.Operator) int {
	operator.Console = tui.NewConsoleID()
	options := tui.Options{Station: s.options.Station, Operator: operator, RunsDir: s.options.RunsDir, ExportDir: s.options.ExportDir}
	host, port, _ := net.SplitHostPort(s.LocalAddr().String())
	link := &tui.Link{Answered: s.keepalive.answered, Login: "ssh -p " + port + " " + host}
	pty, _, _ := s.Pty()
	terminal := append(bubbletea.MakeOptions(s.Session), tea.WithoutSignalHandler(), tea.WithWindowSize(windowSize(pty.Window)))

	console := tui.New(ctx, options, link, terminal...)
	s.followWindow(func(window ssh.Window) { console.Resize(windowSize(window)) })
	if err := console.Run(); err != nil {
		return s.fail(exitFailed, err.Error())
	}
	return exitDone
}

// followWindow passes on the terminal's sizes until the session closes. The
// library stops reading a session's requests while one waits to be taken.
func (s *session) followWindow(resize func(ssh.Window)) {
	if _, windows, ok := s.Pty(); ok {
		s.workers.Go(func() {
			for window := range windows {
				resize(window)
			}
		})
	}
}

// windowSize bounds a window. A client without a terminal of its own reports no size.
func windowSize(window ssh.Window) (width, height int) {
	if window.Width <= 0 || window.Height <= 0 {
		return 80, 24
	}
	return min(window.Width, maxWidth), min(window.Height, maxHeight)
}
