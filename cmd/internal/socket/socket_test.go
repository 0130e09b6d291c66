package socket

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"falconer/core/testkit"
	"falconer/core/view"
)

// countingStation's clock advances with each look, and it refuses to arm.
type countingStation struct {
	looks    atomic.Int64
	requests chan view.Request
}

func (s *countingStation) Snapshot() *view.Snapshot {
	return &view.Snapshot{Status: view.Status{TimeS: float64(s.looks.Add(1))}, Gripper: &view.Gripper{}}
}

func (s *countingStation) Submit(request view.Request) error {
	s.requests <- request
	if request.Verb == view.Arm {
		return errors.New("not ready")
	}
	return nil
}

var operator = view.Operator{Console: 1, Name: "operator"}

type rig struct {
	paths   []string
	station *countingStation
	server  *Server
	stop    func()
}

// start serves a station whose verbs "wait" and "panic" do so, and whose others echo.
func start(t *testing.T, dir string) rig {
	t.Helper()
	path := filepath.Join(dir, "station.sock")
	server, err := Listen(path)
	if err != nil {
		t.Fatal(err)
	}
	station := &countingStation{requests: make(chan view.Request, 2*maxClients)}
	service := Service{Station: station}
	service.Exec = func(ctx context.Context, script view.Script) int {
		switch script.Args[0] {
		case "wait":
			<-ctx.Done()
		case "panic":
			panic("on request")
		}
		fmt.Fprint(script.Stdout, script.Args, script.Terminal)
		fmt.Fprint(script.Stderr, script.From)
		return 2
	}
	ctx, cancel := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	serving.Go(func() { server.Serve(ctx, service) })
	stop := sync.OnceFunc(func() {
		cancel()
		serving.Wait()
		if err := server.Close(); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return rig{[]string{filepath.Join(dir, "absent.sock"), path}, station, server, stop}
}

func (r rig) console(t *testing.T) *Client {
	t.Helper()
	client, err := Dial(r.paths, operator)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened: " + what)
		}
	}
}

func TestAConsoleLooksAsksAndLeaves(t *testing.T) {
	r := start(t, t.TempDir())
	client := r.console(t)
	first := client.Snapshot()
	if first.Gripper == nil || first.Torch != nil {
		t.Errorf("the payloads came as %v and %v", first.Gripper, first.Torch)
	}
	eventually(t, "a newer snapshot", func() bool { return client.Snapshot().TimeS > first.TimeS+1 })
	if err := client.Submit(view.Request{Verb: view.Arm}); err == nil || err.Error() != "not ready" {
		t.Errorf("arming gave %v", err)
	}
	client.Close()
	for _, verb := range []view.Verb{view.Arm, view.Leave} {
		if got := <-r.station.requests; got.Verb != verb || got.From != operator {
			t.Errorf("got %+v, want %s", got, verb)
		}
	}
}

func TestAStalledConsoleResumesAtThePresent(t *testing.T) {
	r := start(t, t.TempDir())
	stalled, _, err := dial(r.paths, hello{From: operator})
	if err != nil {
		t.Fatal(err)
	}
	other := r.console(t)
	eventually(t, "the other console's progress", func() bool { return other.Snapshot().TimeS > 3 })
	var a answer
	if err := errors.Join(stalled.Encode(query{}), stalled.Decode(&a), stalled.Close()); err != nil || a.Delta.Snapshot.TimeS < 5 {
		t.Errorf("resumed at %+v, %v", a.Delta.Snapshot, err)
	}
}

func TestAConsoleLearnsThatTheStationHasGone(t *testing.T) {
	r := start(t, t.TempDir())
	client := r.console(t)
	r.stop()
	<-client.Gone()
	if err := client.Submit(view.Request{Verb: view.Hold}); !errors.Is(err, ErrGone) {
		t.Errorf("hold gave %v", err)
	}
	if _, err := Dial(r.paths, operator); !errors.Is(err, ErrNoStation) {
		t.Errorf("dialling gave %v", err)
	}
}

func TestAScriptGetsItsOutputAndStatus(t *testing.T) {
	var stdout, stderr strings.Builder
	script := view.Script{From: view.Operator{Name: "job"}, Args: []string{"mark", "a b"}, Stdout: &stdout, Stderr: &stderr, Terminal: true}
	status, err := Exec(t.Context(), start(t, t.TempDir()).paths, script)
	if status != 2 || err != nil || stdout.String() != "[mark a b] true" || stderr.String() != "{0 job false}" {
		t.Errorf("got %d, %v, %q, %q", status, err, &stdout, &stderr)
	}
}

func TestAVerbThatPanicsLeavesTheStationRunning(t *testing.T) {
	r := start(t, t.TempDir())
	var stderr strings.Builder
	status, err := Exec(t.Context(), r.paths, view.Script{Args: []string{"panic"}, Stderr: &stderr})
	if status != 1 || err != nil || !strings.Contains(stderr.String(), "internal error") {
		t.Errorf("got %d, %v, %q", status, err, &stderr)
	}
	r.console(t)
}

func TestAKilledScriptsVerbEnds(t *testing.T) {
	r := start(t, t.TempDir())
	script, _, err := dial(r.paths, hello{Args: []string{"wait"}})
	if err != nil || r.server.Clients() != 1 {
		t.Fatal(err, r.server.Clients())
	}
	_ = script.Close()
	eventually(t, "the verb's end", func() bool { return r.server.Clients() == 0 })
}

func TestOneStationReplacesAStaleSocketUnderALongPath(t *testing.T) {
	dir := filepath.Join(t.TempDir(), strings.Repeat("long", 40))
	path := filepath.Join(dir, "station.sock")
	testkit.Check(t, os.Mkdir(dir, 0o700))
	dead, err := Listen(path)
	if err != nil {
		t.Fatal(err)
	}
	testkit.Check(t, errors.Join(dead.listener.Close(), dead.lock.Unlock()))
	if _, err := Dial([]string{path}, operator); !errors.Is(err, ErrNoStation) || Occupied([]string{path}) {
		t.Errorf("the stale socket gave %v", err)
	}
	r := start(t, dir)
	if _, err := Listen(path); !errors.Is(err, ErrRunning) || !Occupied(r.paths) {
		t.Errorf("a second station got %v", err)
	}
	r.console(t)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the socket is %v, %v", info, err)
	}
}

func TestOtherVersionsAndCrowdsAreToldWhy(t *testing.T) {
	r := start(t, t.TempDir())
	conn, err := net.Dial("unix", r.paths[1])
	if err != nil {
		t.Fatal(err)
	}
	var reply welcome
	w := newWire(conn)
	err = errors.Join(w.Encode(hello{Version: version + 1}), w.Decode(&reply), w.Close())
	if err != nil || !strings.Contains(reply.Refusal, "another version") {
		t.Errorf("got %q, %v", reply.Refusal, err)
	}
	eventually(t, "the refused client's end", func() bool { return r.server.Clients() == 0 })
	for range maxClients {
		waiting, _, err := dial(r.paths, hello{Args: []string{"wait"}})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = waiting.Close() })
	}
	if _, err := Dial(r.paths, operator); err == nil || !strings.Contains(err.Error(), "limit of 64") {
		t.Errorf("one too many gave %v", err)
	}
}
