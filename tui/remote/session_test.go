package remote

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"charm.land/ssh"
	"github.com/charmbracelet/x/vt"
	gossh "golang.org/x/crypto/ssh"

	"falconer/core/testkit"
	"falconer/core/view"
)

func TestConsoleOverSSH(t *testing.T) {
	r := newRig(t)
	term := r.openConsole(r.login())
	term.look(func(e *vt.Emulator) {
		if cell := e.CellAt(1, 0); cell.Content != "F" || cell.Style.Fg == nil {
			t.Errorf("the name has no colour: %+v", cell)
		}
	})

	term.press("\x1b[200~dy\x1b[201~")
	term.await("IGNORED")
	term.press("a")
	term.await("y confirm")
	time.Sleep(200 * time.Millisecond) // sooner, it would count as a paste
	term.press("y")
	r.until("arm", func() bool { return r.station.Count(view.Arm) == 1 })
	arm := r.station.Requests()[0]
	if arm.Verb != view.Arm || !arm.Confirmed || arm.From.Console == 0 || arm.From.Name != "field laptop" {
		t.Errorf("the first request is %+v", arm)
	}
	r.station.Change(func(s *view.Status) { s.Flying = true })
	term.await("FLYING")

	term.look(func(e *vt.Emulator) { e.Resize(160, 48) })
	testkit.Check(t, term.session.WindowChange(48, 160))
	term.await("slips at")

	term.press("q")
	if err := term.session.Wait(); err != nil || r.station.Count(view.Leave) != 1 {
		t.Errorf("left with %v and requests %+v", err, r.station.Requests())
	}
}

func TestCutConnectionLeavesAndAnotherCarriesOn(t *testing.T) {
	r := newRig(t)
	client := r.login()
	r.openConsole(client)
	_ = client.Close()
	r.until("leave", func() bool { return r.station.Count(view.Leave) == 1 })

	r.openConsole(r.login()).press("l")
	r.until("land", func() bool { return r.station.Count(view.Land) == 1 })
	if requests := r.station.Requests(); requests[0].From.Console == requests[1].From.Console {
		t.Error("two consoles share an identity")
	}
	_ = r.server.Close()
	if r.station.Count(view.Leave) != 2 {
		t.Error("Close did not wait for the console")
	}
}

func TestPresentNeedsAnAnsweredKeepalive(t *testing.T) {
	r := newRig(t)
	channel, requests, err := r.login().OpenChannel("session", nil)
	if err != nil {
		t.Fatal(err)
	}
	testkit.Must(channel.SendRequest("pty-req", true, gossh.Marshal(struct {
		Term                         string
		Columns, Rows, Width, Height uint32
		Modes                        string
	}{Term: "xterm"})))
	testkit.Must(channel.SendRequest("shell", true, nil))

	<-requests
	for seen, chunk := "", make([]byte, 4096); !strings.Contains(seen, "STALLED"); {
		seen += string(chunk[:testkit.Must(channel.Read(chunk))])
	}
	if count := r.station.Count(view.Present); count > 2 {
		t.Errorf("present %d times with no answer", count)
	}
}

func run(client *gossh.Client, command string) (stdout, stderr string, status int) {
	session := testkit.Must(client.NewSession())
	var out, remarks strings.Builder
	session.Stdout, session.Stderr = &out, &remarks
	if exit, ok := errors.AsType[*gossh.ExitError](session.Run(command)); ok {
		status = exit.ExitStatus()
	}
	return out.String(), remarks.String(), status
}

func TestCommands(t *testing.T) {
	client := newRig(t).login()
	for _, c := range []struct {
		command, stdout, stderr string
		status                  int
	}{
		{"panic", "", "internal error", 1},
		{`mark "two words"`, `0 field laptop ["mark" "two words"]`, "remark", 3},
		{"mark it's", "", "cannot split", 2},
		{strings.Repeat("x", maxCommandBytes+1), "", "longer than", 2},
		{"", "", "ssh -t", 2},
		{"scp -f runs/x", "", "without -O", 2},
	} {
		stdout, stderr, status := run(client, c.command)
		if stdout != c.stdout || !strings.Contains(stderr, c.stderr) || status != c.status {
			t.Errorf("%.20q gave %q, %q and status %d", c.command, stdout, stderr, status)
		}
	}
}

func TestCommandEndsWithItsSession(t *testing.T) {
	r := newRig(t)
	session := testkit.Must(r.login().NewSession())
	stdout := testkit.Must(session.StdoutPipe())
	testkit.Check(t, session.Start("wait"))
	testkit.Must(io.ReadFull(stdout, make([]byte, 1)))
	_ = session.Close()
	r.until("the slot", func() bool { return len(r.server.operators.sessions) == 0 })
}

func TestCtrlCEndsACommandAtATerminal(t *testing.T) {
	r := newRig(t)
	session := testkit.Must(r.login().NewSession())
	var output strings.Builder
	session.Stdin, session.Stdout = strings.NewReader("ab\x03"), &output
	testkit.Check(t, session.RequestPty("xterm", 24, 80, nil))
	var ended atomic.Bool
	go func() {
		_ = session.Run("wait") // echo always fails
		ended.Store(true)
	}()
	r.until("the command's end", ended.Load)
	if !strings.HasSuffix(output.String(), "at a terminal") {
		t.Errorf("got %q", &output)
	}
}

// lateSession notes its exit status, and can do nothing else.
type lateSession struct {
	ssh.Session
	status int
}

func (s *lateSession) Exit(status int) error {
	s.status = status
	return nil
}

func TestACommandThatComesAsTheServerClosesIsNotReportedDone(t *testing.T) {
	r := newRig(t)
	testkit.Check(t, r.server.Close())
	var late lateSession
	r.server.serveSession(&late)
	if late.status != exitFailed {
		t.Errorf("the status is %d", late.status)
	}
}

// flaky is a station whose next look panics on request.
type flaky struct {
	view.Station
	broken atomic.Bool
}

func (f *flaky) Snapshot() *view.Snapshot {
	if f.broken.Swap(false) {
		panic("on request")
	}
	return f.Station.Snapshot()
}

func TestPanicEndsOnlyItsConsole(t *testing.T) {
	r := newRig(t)
	_ = r.server.Close()
	station := &flaky{Station: r.station}
	r.options.Station = station
	r.server = testkit.Must(Listen(r.options))

	term := r.openConsole(r.login())
	station.broken.Store(true)
	if err := term.session.Wait(); err == nil || r.station.Count(view.Leave) != 1 {
		t.Errorf("ended with %v and requests %+v", err, r.station.Requests())
	}
	r.openConsole(r.login())
}

func TestTheClientsEnvironmentChoosesColourAndCharacters(t *testing.T) {
	r := newRig(t)
	session := testkit.Must(r.login().NewSession())
	output := bufio.NewReader(testkit.Must(session.StdoutPipe()))
	if err := errors.Join(
		session.Setenv("NO_COLOR", "yes"), session.Setenv("LANG", "C"), session.RequestPty("xterm-256color", 24, 80, nil), session.Shell(),
	); err != nil {
		t.Fatal(err)
	}
	var frame string
	for !strings.Contains(frame, "Messages") {
		frame += testkit.Must(output.ReadString(' '))
	}
	if odd := regexp.MustCompile(`[^\x00-\x7f]|38;5;`).FindString(frame); odd != "" {
		t.Errorf("got %q", odd)
	}
}
