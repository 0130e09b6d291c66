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
	"strings"
	"syscall"
	"testing"
	"time"

	"falconer/cmd/internal/socket"
	"falconer/cmd/internal/statedir"
	"falconer/core/testkit"
	"falconer/core/view"
)

// patience bounds every wait. The longest phase takes about 20 s.
const patience = time.Minute

// program is the binary that the tests run.
var program string

// linkedIn keeps main in the test's binary, so that the test cache notices any change to the program.
// The compiler drops a runtime.KeepAlive of it.
var linkedIn func()

func TestMain(m *testing.M) {
	// These tests mostly wait, so all run at once however few cores there are.
	_ = flag.Set("test.parallel", "32")
	flag.Parse()
	linkedIn = main
	if testing.Short() {
		m.Run()
		return
	}
	folder := testkit.Must(os.MkdirTemp("", "falconer"))
	defer func() { _ = os.RemoveAll(folder) }()
	program = filepath.Join(folder, "falconer")
	if output, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("go build: %v\n%s", err, output))
	}
	m.Run()
}

// computer is one state folder and the commands that run in it.
type computer struct {
	testing.TB
	state statedir.Dir
}

func newComputer(t testing.TB) computer {
	t.Helper()
	if testing.Short() {
		t.Skip("runs the program in real time")
	}
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	c := computer{TB: t, state: statedir.Dir(t.TempDir())}
	t.Cleanup(c.explainFailure)
	return c
}

// explainFailure gives the last run's story. Its dropped ticks tell a starved computer from a fault of the station's.
func (c computer) explainFailure() {
	if c.Failed() {
		story, _ := c.try("logs show latest")
		story, _, _ = strings.Cut(story, "\nStreams")
		c.Log("the latest run:\n" + story)
	}
}

// environ leaves out whatever of the tester's own environment would change a screen.
func (c computer) environ() []string {
	return []string{statedir.Variable + "=" + string(c.state), "TERM=xterm-256color", "LANG=C.UTF-8", "PATH=" + os.Getenv("PATH")}
}

// command prepares a process that gets SIGTERM when ctx ends.
func (c computer) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, name, args...)
	command.Dir = string(c.state)
	command.Env = c.environ()
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = patience
	return command
}

// try runs a command line, and returns all that it printed and its exit status.
func (c computer) try(line string) (string, int) {
	c.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	command := c.command(ctx, program, strings.Fields(line)...)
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
	return c.launch(line)(pattern)
}

// launch is like start, but returns a function that awaits any pattern.
func (c computer) launch(line string) (await func(pattern string) string) {
	c.Helper()
	output := testkit.Must(os.Create(filepath.Join(c.TempDir(), "output")))
	command := c.command(c.Context(), program, strings.Fields(line)...)
	command.Stdout, command.Stderr = output, output
	testkit.Check(c, errors.Join(command.Start(), output.Close()))
	printed := func() []byte { return testkit.Must(os.ReadFile(output.Name())) }
	c.Cleanup(func() {
		_ = command.Wait() // it reports the signal, whatever the status
		if !command.ProcessState.Success() {
			c.Errorf("falconer %s: %v\n%s", line, command.ProcessState, printed())
		}
	})
	return func(pattern string) string {
		c.Helper()
		wanted := regexp.MustCompile(pattern)
		if !eventually(func() bool { return wanted.Match(printed()) }) {
			c.Fatalf("falconer %s did not print %s:\n%s", line, pattern, printed())
		}
		return string(wanted.FindSubmatch(printed())[1])
	}
}

// ctl runs a verb without the cost of a process, and returns its output and whether it worked.
func (c computer) ctl(line string) (string, bool) {
	var output strings.Builder
	script := view.Script{From: view.Operator{Name: "script"}, Args: strings.Fields(line), Stdout: &output, Stderr: &output}
	status, err := socket.Exec(context.Background(), []string{c.state.Socket()}, script)
	return output.String(), err == nil && status == 0
}

func (c computer) status() view.Snapshot {
	c.Helper()
	var snapshot view.Snapshot
	output, _ := c.ctl("status --json")
	if err := json.Unmarshal([]byte(output), &snapshot); err != nil {
		c.Fatalf("%v\n%s", err, output)
	}
	return snapshot
}

func (c computer) write(name, content string) string {
	path := filepath.Join(string(c.state), name)
	testkit.Check(c, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// arm leaves the vehicle armed at its first gate.
func (c computer) arm() {
	c.Helper()
	c.run("ctl wait --for ready")
	c.run("ctl arm --yes")
}

// needs skips without a tool, except in CI.
func (c computer) needs(tool string) string {
	path, err := exec.LookPath(tool)
	testkit.NeedTool(c, err)
	return path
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
