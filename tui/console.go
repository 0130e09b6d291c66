// Package tui is the operator's console. It shows the station's snapshots and
// sends it requests, and holds no state of the vehicle's own.
package tui

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	tea "charm.land/bubbletea/v2"

	"falconer/core/view"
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
	// Answered returns when the latest keepalive that has been answered was sent.
	Answered func() time.Time
	// Login is the command that reaches this station, such as "ssh -p 2222 10.0.0.5".
	Login string
}

// NewConsoleID returns a random identity that is not zero and that a JSON
// number holds exactly.
func NewConsoleID() uint64 { return 1 + rand.Uint64N(1<<53-1) }

// RunLocal runs a console on the process's terminal until the operator leaves or ctx ends.
func RunLocal(ctx context.Context, options Options) error {
	return New(ctx, options, nil).Run()
}

// Console is one operator's console.
type Console struct {
	ctx     context.Context
	model   *model
	program *tea.Program
}

// framesPerSecond bounds how long a key waits to show. A frame that has not changed costs nothing.
const framesPerSecond = 30

// New prepares a console that ends with ctx. The link is nil for a local terminal.
func New(ctx context.Context, options Options, link *Link, terminal ...tea.ProgramOption) *Console {
	m := newModel(ctx, options, link)
	terminal = append([]tea.ProgramOption{tea.WithContext(ctx), tea.WithFPS(framesPerSecond)}, terminal...)
	return &Console{ctx: ctx, model: m, program: tea.NewProgram(m, terminal...)}
}

// Resize tells a console without a terminal device its size. It waits for
// [Console.Run] to take it, and does nothing once that has returned.
func (c *Console) Resize(width, height int) {
	c.program.Send(tea.WindowSizeMsg{Width: width, Height: height})
}

// Run shows the console until the operator leaves or its context ends. It then
// tells the station, and waits for an export that is under way.
func (c *Console) Run() error {
	defer c.model.close()
	_, err := c.program.Run()
	if errors.Is(err, tea.ErrInterrupted) || c.ctx.Err() != nil {
		return nil
	}
	return err
}
