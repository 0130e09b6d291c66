package process

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"

	"falconer/drivers/board/frame"
	"falconer/drivers/camera"
)

// patience is how long a child may take before it counts as hung.
type patience struct{ first, next time.Duration }

// child is one life of the program. One goroutine must use it.
type child struct {
	command       *exec.Cmd
	input, output *os.File
	lastWords     tail
	limit         time.Duration // for its next answer
	patience      patience
	memoryLimitMB int

	stream frame.Stream
	buffer [4096]byte
}

// newCommand prepares the program for a job. The caller must give it a pipe
// for standard input, which ends with this process however that ends.
func newCommand[J Job | ChessboardJob](ctx context.Context, program, verb string, job J) *exec.Cmd {
	text, _ := json.Marshal(job) // its numbers have been checked to be finite
	command := exec.CommandContext(ctx, program, verb, string(text))
	// In a group of its own it is spared the terminal's signals, and is hung up if it is orphaned while stopped.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.WaitDelay = time.Second
	return command
}

// startChild makes its own pipes, since those of package exec take no deadline.
func startChild(ctx context.Context, program string, job Job, patience patience) (*child, error) {
	theirInput, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	output, theirOutput, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, theirInput.Close(), input.Close())
	}
	command := newCommand(ctx, program, "detect", job)
	c := &child{command: command, input: input, output: output, limit: patience.first, patience: patience, memoryLimitMB: job.MemoryLimitMB}
	command.Stdin, command.Stdout, command.Stderr = theirInput, theirOutput, &c.lastWords
	if err := errors.Join(command.Start(), theirInput.Close(), theirOutput.Close()); err != nil {
		return nil, errors.Join(err, input.Close(), output.Close())
	}
	return c, nil
}

func (c *child) send(image []byte) error {
	if err := c.input.SetWriteDeadline(time.Now().Add(c.limit)); err != nil {
		return err
	}
	_, err := c.input.Write(image)
	return err
}

// receive waits for at least one datagram. Its bytes are valid during the call.
func (c *child) receive(deliver func(datagram []byte)) error {
	if err := c.output.SetReadDeadline(time.Now().Add(c.limit)); err != nil {
		return err
	}
	for answered := false; !answered; {
		size, err := c.output.Read(c.buffer[:])
		if err != nil {
			return err
		}
		c.stream.Feed(c.buffer[:size], camera.Measure, func(datagram []byte) {
			answered = true
			deliver(datagram)
		})
	}
	c.limit = c.patience.next
	return c.checkMemory()
}

var errMemory = errors.New("it outgrew memory_limit_mb")

func (c *child) checkMemory() error {
	process, err := procfs.NewProc(c.command.Process.Pid)
	if err != nil {
		return nil //nolint:nilerr // a system with no /proc has no limit
	}
	if stat, err := process.Stat(); err == nil && int64(stat.ResidentMemory()) > int64(c.memoryLimitMB)<<20 {
		return errMemory
	}
	return nil
}

// stop ends the child after an error in talking to it, and returns what was wrong.
func (c *child) stop(cause error) string {
	_ = c.command.Process.Kill() // it may have ended already
	_ = c.command.Wait()         // its state is read below
	_, _ = c.input.Close(), c.output.Close()
	switch {
	case errors.Is(cause, os.ErrDeadlineExceeded):
		return fmt.Sprintf("it hung for %v", c.limit)
	case errors.Is(cause, errMemory):
		return fmt.Sprintf("%v (%d)", cause, c.memoryLimitMB)
	}
	return c.lastWords.reason(c.command.ProcessState)
}

// tail keeps the end of what a child writes to standard error.
type tail struct{ text []byte }

func (t *tail) Write(data []byte) (int, error) {
	const kept = 4096
	t.text = append(t.text, data...)
	t.text = bytes.Clone(t.text[max(0, len(t.text)-kept):])
	return len(data), nil
}

// reason returns the child's own account of its end, or else the system's.
func (t *tail) reason(state *os.ProcessState) string {
	const prefix = Name + ": "
	at := bytes.LastIndex(t.text, []byte(prefix))
	if at < 0 {
		return fmt.Sprintf("it crashed (%v)", state)
	}
	line, _, _ := strings.Cut(string(t.text[at+len(prefix):]), "\n")
	return line
}
