package main

import (
	"crypto/ed25519"
	"encoding/pem"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/crypto/ssh"

	"falconer/core/testkit"
)

// server is a simulated station that one key may fly over SSH.
type server struct {
	computer
	address string
	key     ssh.Signer
	keyFile string // the same key, for OpenSSH
}

// makeKey returns a new key and the file that holds it.
func (c computer) makeKey(name string) (ssh.Signer, string) {
	_, private, _ := ed25519.GenerateKey(nil)
	text := pem.EncodeToMemory(testkit.Must(ssh.MarshalPrivateKey(private, "")))
	return testkit.Must(ssh.NewSignerFromKey(private)), c.write(name, string(text))
}

func (c computer) serve(flags string) server {
	c.Helper()
	s := server{computer: c}
	s.key, s.keyFile = c.makeKey("pilot_key")
	c.write("authorized_keys", keyLine(s.key)+" pilot\n")
	s.address = c.start("serve --listen 127.0.0.1:0 "+flags, `SSH listens on (\S+)\nThe host key is ED25519 SHA256:\S{43}\n`)
	return s
}

func keyLine(key ssh.Signer) string {
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key.PublicKey())))
}

// authorize adds a key with the given options and name.
func (s server) authorize(options, name string) ssh.Signer {
	key, _ := s.makeKey(name + "_key")
	s.write("authorized_keys", string(testkit.Must(os.ReadFile(s.state.AuthorizedKeys())))+options+" "+keyLine(key)+" "+name+"\n")
	return key
}

// login returns a client and the TCP connection under it.
func (s server) login(key ssh.Signer) (*ssh.Client, *net.TCPConn, error) {
	hostKey := testkit.Must(ssh.ParsePrivateKey(testkit.Must(os.ReadFile(s.state.HostKey()))))
	wire := testkit.Must(net.Dial("tcp", s.address))
	connection, channels, requests, err := ssh.NewClientConn(wire, s.address, &ssh.ClientConfig{
		User: "pilot", Auth: []ssh.AuthMethod{ssh.PublicKeys(key)}, HostKeyCallback: ssh.FixedHostKey(hostKey.PublicKey()),
	})
	if err != nil {
		return nil, nil, err
	}
	return ssh.NewClient(connection, channels, requests), wire.(*net.TCPConn), nil
}

// connect opens a console. Cut resets its TCP connection, with no word to the server.
func (s server) connect(key ssh.Signer) (term *terminal, cut func()) {
	s.Helper()
	client, wire, err := s.login(key)
	if err != nil {
		s.Fatal(err)
	}
	session := testkit.Must(client.NewSession())
	term = newTerminal(s.TB, small, testkit.Must(session.StdoutPipe()), testkit.Must(session.StdinPipe()), client.Close)
	testkit.Check(s, wire.SetLinger(0))
	s.startShell(session, small)
	return term, func() { _ = wire.Close() }
}

func (s server) startShell(session *ssh.Session, size pty.Winsize) {
	s.Helper()
	testkit.Check(s, session.RequestPty("xterm-256color", int(size.Rows), int(size.Cols), nil))
	testkit.Check(s, session.Shell())
}

// relayed returns the server as it is reached over a link with no limit of rate and no delay, which can be stalled.
func (s server) relayed() (server, *relay) {
	const bitsPerSecond = 1e8
	link := s.relay(s.address, bitsPerSecond, 0)
	s.address = link.address
	return s, link
}

func TestParcelOverSSHSurvivesCutConnections(t *testing.T) {
	const (
		run = "0001-parcel"
		// outage is long enough for the station to count its operator as gone.
		outage = 4 * time.Second
		// longestGapS is well inside the 0.5 s after which an autopilot gives up on its setpoints.
		longestGapS = 0.3
	)
	c := newComputer(t)
	s := c.serve("--sim --mission " + c.write("parcel.toml", shortParcel))
	stranger, _ := s.makeKey("stranger_key")
	if _, _, err := s.login(stranger); err == nil || !strings.Contains(err.Error(), "unable to authenticate") {
		t.Errorf("an unknown key got %v", err)
	}
	console, cut := s.connect(s.key)
	loseConnection := func(name string) {
		console.mark("cut " + name)
		cut()
		time.Sleep(outage)
		console, cut = s.connect(s.key)
		console.await("in command")
		console.mark("cut over " + name)
	}
	console.arm()
	console.step("takeoff", "approach")
	loseConnection("under way")
	console.step("grasp")
	console.await(gate("carry"))
	loseConnection("at a gate")
	console.await("FLYING", gate("carry"), "✓ grasp", "holding")
	console.step("carry", "release", "depart", "land")
	console.await("COMPLETE", "DISARMED", "simulator: success")
	console.press("e")
	console.await("EXPORTED")

	marks := s.exported(run, "messages").where("text", startingWith("mark: cut")).numbers("time_s")
	if len(marks) != 4 {
		t.Fatalf("the cuts are marked at %v", marks)
	}
	streams := map[string]table{
		"setpoints": s.exported(run, "setpoint").where("steering", known),
		"flight":    s.exported(run, "flight").where("stale", startingWith("false")),
		"gripper":   s.exported(run, "gripper").where("stale", startingWith("false")),
	}
	for _, span := range [][]float64{marks[:2], marks[2:]} {
		from, to := span[0], span[1]
		alone := s.exported(run, "status").where("time_s", between(from, to)).where("attached", startingWith("false"))
		if len(alone.rows) == 0 {
			t.Errorf("the station did not miss its operator from %.1f to %.1f s", from, to)
		}
		for name, stream := range streams {
			gap := stream.longestGap(from, to)
			t.Logf("%s: longest gap %.3f s in a cut of %.1f s", name, gap, to-from)
			if gap > longestGapS {
				t.Errorf("%s: a gap of over %g s", name, longestGapS)
			}
		}
	}
	s.expectGrip(run)
	s.expectSuccess(run)
}
