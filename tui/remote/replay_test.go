package remote

import (
	"strings"
	"testing"

	gossh "golang.org/x/crypto/ssh"

	"falconer/core/testkit"
	"falconer/core/view"
)

func TestAReplayOverSSHHasNoVehicle(t *testing.T) {
	r := newRig(t)
	run := r.record()
	term := r.openTerminal(r.login(), func(s *gossh.Session) error { return s.Start("logs replay latest") })
	term.await("REPLAY  " + run)
	term.press("x")
	term.await("no key reaches a vehicle")
	if len(r.station.Requests()) > 0 || r.station.Count(view.Present) > 0 {
		t.Errorf("the station heard of it: %+v", r.station.Requests())
	}
}

func TestWatchOnlyKeysReadFewLogsAtOnce(t *testing.T) {
	r := newRig(t)
	r.record()
	r.authorize("watch-only " + keyLine(r.key))
	for range maxGuestReaders {
		r.openTerminal(r.login(), func(s *gossh.Session) error { return s.Start("logs replay latest") })
	}
	const refusal = "already reading"
	for command, refused := range map[string]bool{"logs show latest": true, "status": false} {
		output, _ := testkit.Must(r.login().NewSession()).CombinedOutput(command)
		if strings.Contains(string(output), refusal) != refused {
			t.Errorf("%s: %s", command, output)
		}
	}
}

func TestAReplayOverSSHNeedsATerminal(t *testing.T) {
	output, err := testkit.Must(newRig(t).login().NewSession()).CombinedOutput("logs replay latest")
	if err == nil || !strings.Contains(string(output), "ssh -t") {
		t.Errorf("%v: %s", err, output)
	}
}
