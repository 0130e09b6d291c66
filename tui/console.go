// Package tui is the operator's console. It shows the station's snapshots and
// sends it requests, and holds no state of the vehicle's own.
package tui

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"falconer/core/view"
	"falconer/tui/display"
)

// Options says what a console is attached to.
type Options struct {
	Station  view.Station
	Operator view.Operator
	// RunsDir holds the run logs. An export goes to the run's own folder in ExportDir.
	RunsDir, ExportDir string
}

// Link is the network connection to a remote operator.
type Link struct {
	// Answered returns when the latest keepalive that has been answered was
	// sent. It counts only while the terminal itself has never answered.
	Answered func() time.Time
	// Login is the command that reaches this station, such as "ssh -p 2222 10.0.0.5".
	Login string
}

// Terminal is the operator's screen and keyboard, already in raw mode.
type Terminal struct {
	display.Terminal
	Input io.Reader
	// Width and Height are zero for a terminal that does not know its size.
	Width, Height int
}

// NewConsoleID returns a random identity that is not zero and that a JSON
// number holds exactly.
func NewConsoleID() uint64 { return 1 + rand.Uint64N(1<<53-1) }

// Console is one operator's console.
type Console struct {
	ctx     context.Context
	model   *model
	program *tea.Program
}

// New prepares a console that ends with ctx. The link is nil for a local terminal.
func New(ctx context.Context, options Options, link *Link, terminal Terminal) *Console {
	m := newModel(ctx, options, link, terminal)
	// bubbletea reads the keys and runs the loop; package display draws.
	program := tea.NewProgram(m,
		tea.WithInput(terminal.Input), tea.WithEnvironment([]string{"TERM=" + terminal.Environ.Getenv("TERM")}),
		tea.WithoutRenderer(), tea.WithOutput(io.Discard), tea.WithColorProfile(colorprofile.NoTTY), tea.WithFPS(1),
		tea.WithoutSignalHandler(), tea.WithoutCatchPanics(), tea.WithFilter(m.lingerOnQuit),
	)
	m.outbox.wake = func() { program.Send(decided{}) }
	return &Console{ctx: ctx, model: m, program: program}
}

// Resize tells the console its terminal's size. It waits for [Console.Run] to
// take it, and does nothing once that has returned.
func (c *Console) Resize(width, height int) {
	c.program.Send(tea.WindowSizeMsg{Width: width, Height: height})
}

// TerminalAnswers reports whether the terminal itself shows that the operator is there.
func (c *Console) TerminalAnswers() bool { return c.model.terminalAnswers.Load() }

// Run shows the console until the operator leaves or its context ends. It then
// tells the station, and waits for an export that is under way. An order that
// was refused, or an export that failed, as the operator left is an error.
func (c *Console) Run() (err error) {
	defer func() { err = errors.Join(err, c.model.close()) }()
	defer context.AfterFunc(c.ctx, func() { c.program.Send(tea.Quit()) })()
	_, err = c.program.Run()
	if errors.Is(err, tea.ErrInterrupted) || c.ctx.Err() != nil {
		return nil
	}
	return err
}
