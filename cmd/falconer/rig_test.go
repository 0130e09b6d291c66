package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"falconer/cmd/internal/statedir"
	"falconer/core/view"
)

// patience bounds every wait. The longest phase takes about 30 s.
const patience = 2 * time.Minute

// program is the binary that the tests run.
var program string

func TestMain(m *testing.M) {
	flag.Parse()
	// With main linked in, the test cache notices any change to the program.
	runtime.KeepAlive(main)
	if testing.Short() {
		m.Run()
		return
	}
	folder := must(os.MkdirTemp("", "falconer"))
	defer func() { _ = os.RemoveAll(folder) }()
	program = filepath.Join(folder, "falconer")
	if output, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("go build: %v\n%s", err, output))
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// computer is one state folder and the commands that run in it.
type computer struct {
	*testing.T
	state statedir.Dir
}

func newComputer(t *testing.T) computer {
	t.Helper()
	if testing.Short() {
		t.Skip("runs the program in real time")
	}
	t.Parallel()
	return computer{T: t, state: statedir.Dir(t.TempDir())}
}

// command prepares a process that gets SIGTERM when ctx ends.
func (c computer) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = string(c.state)
	command.Env = append(os.Environ(), statedir.Variable+"="+string(c.state), "TERM=xterm-256color")
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = patience
	return command
}

// try runs a command line, and returns all that it printed and its exit status.
func (c computer) try(line string) (string, int) {
	c.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	command := c.command(ctx, strings.Fields(line)...)
	output, err := command.CombinedOutput()
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		c.Fatalf("falconer %s: %v\n%s", line, err, output)
	}
	return string(output), command.ProcessState.ExitCode()
}

// run is try for a command line that must succeed.
func (c computer) run(line string) string {
	c.Helper()
	output, status := c.try(line)
	if status != 0 {
		c.Fatalf("falconer %s: status %d\n%s", line, status, output)
	}
	return output
}

// start leaves a command running until the test ends. It waits for output that
// matches the pattern, and returns the pattern's first group.
func (c computer) start(line, pattern string) string {
	c.Helper()
	output := must(os.Create(filepath.Join(c.TempDir(), "output")))
	command := c.command(c.Context(), strings.Fields(line)...)
	command.Stdout, command.Stderr = output, output
	if err := errors.Join(command.Start(), output.Close()); err != nil {
		c.Fatal(err)
	}
	printed := func() []byte { return must(os.ReadFile(output.Name())) }
	c.Cleanup(func() {
		_ = command.Wait() // it reports the signal, whatever the status
		if !command.ProcessState.Success() {
			c.Errorf("falconer %s: %v\n%s", line, command.ProcessState, printed())
		}
	})
	wanted := regexp.MustCompile(pattern)
	if !eventually(func() bool { return wanted.Match(printed()) }) {
		c.Fatalf("falconer %s did not start:\n%s", line, printed())
	}
	return string(wanted.FindSubmatch(printed())[1])
}

func (c computer) status() view.Snapshot {
	c.Helper()
	var snapshot view.Snapshot
	if err := json.Unmarshal([]byte(c.run("ctl status --json")), &snapshot); err != nil {
		c.Fatal(err)
	}
	return snapshot
}

// eventually reports whether a condition came true before patience ran out.
func eventually(condition func() bool) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if condition() {
			return true
		}
	}
	return false
}
