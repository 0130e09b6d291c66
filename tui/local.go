package tui

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"

	"github.com/charmbracelet/x/term"

	"falconer/tui/display"
)

// RunLocal runs a console on the process's terminal, and on one core, until the
// operator leaves or ctx ends. The environment says what the terminal can show.
func RunLocal(ctx context.Context, options Options, environ []string) error {
	// Waking other threads is much of a console's cost, and an export must leave the station its cores.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	before, err := term.MakeRaw(os.Stdin.Fd())
	if err != nil {
		return fmt.Errorf("cannot take over the terminal: %w", err)
	}
	defer func() { _ = term.Restore(os.Stdin.Fd(), before) }() // fails only if it has gone
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	defer signal.Stop(resized)

	terminal := Terminal{Terminal: display.Terminal{Output: os.Stdout, Environ: environ}, Input: os.Stdin}
	terminal.Distant = terminal.Environ.Getenv("SSH_CONNECTION") != ""
	terminal.Width, terminal.Height, _ = term.GetSize(os.Stdout.Fd())

	var watcher sync.WaitGroup
	defer watcher.Wait()
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	console := New(ctx, options, nil, terminal)
	watcher.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-resized:
				width, height, _ := term.GetSize(os.Stdout.Fd())
				console.Resize(width, height)
			}
		}
	})
	return console.Run()
}
