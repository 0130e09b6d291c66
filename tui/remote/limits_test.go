package remote

import (
	"errors"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	gossh "golang.org/x/crypto/ssh"

	"falconer/core/testkit"
)

func TestIdleStrangersDoNotLockTheOperatorOut(t *testing.T) {
	r := newRig(t)
	earlier := r.login()
	var strangers []net.Conn
	for range 2 * maxHandshakes {
		conn := testkit.Must(net.Dial("tcp", r.server.Addr().String()))
		t.Cleanup(func() { _ = conn.Close() })
		strangers = append(strangers, conn)
	}
	for _, client := range []*gossh.Client{r.login(), earlier} {
		if _, _, status := run(client, "status"); status != 3 {
			t.Errorf("the operator's command gave %d", status)
		}
	}
	_ = strangers[0].SetDeadline(time.Now().Add(handshakeTime / 2))
	if _, err := io.ReadAll(strangers[0]); err != nil {
		t.Errorf("the oldest stranger is still connected: %v", err)
	}
}

// caller is a connection that only notes its end.
type caller struct {
	net.Conn
	host   string
	closed chan struct{}
}

func call(host string) (*visitor, func() (closed bool)) {
	c := caller{host: host, closed: make(chan struct{}, 2)}
	return newVisitor(c), func() bool {
		synctest.Wait()
		return len(c.closed) > 0
	}
}

func (c caller) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.ParseIP(c.host)} }

func (c caller) Close() error {
	c.closed <- struct{}{}
	return nil
}

func TestACrowdFromOneAddressDisplacesOnlyItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p porch
		operator, cutOff := call("192.0.2.1")
		p.enter(operator)
		for range 10 * maxHandshakes {
			stranger, _ := call("192.0.2.2")
			p.enter(stranger)
		}
		if cutOff() || len(p.waiting) != maxHandshakes {
			t.Errorf("the operator was cut off, or %d wait", len(p.waiting))
		}
	})
}

func TestConnectionsThatDoNothingAreCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, strangerGone := call("192.0.2.2")
		operator, operatorGone := call("192.0.2.1")
		operator.count(1)
		time.Sleep(handshakeTime)
		if !strangerGone() {
			t.Error("a handshake has no end")
		}
		time.Sleep(time.Hour)
		operator.count(-1)
		time.Sleep(idleTime - time.Second)
		if operatorGone() {
			t.Error("a connection was cut off early")
		}
		time.Sleep(time.Second)
		if !operatorGone() {
			t.Error("an idle connection has no end")
		}
	})
}

func TestAResizeBeforeTheSessionBeginsDoesNotHangIt(t *testing.T) {
	r := newRig(t)
	session := testkit.Must(r.login().NewSession())
	testkit.Check(t, errors.Join(session.RequestPty("xterm", 24, 80, nil), session.WindowChange(30, 100)))
	var answered atomic.Bool
	go func() { answered.Store(session.Setenv("LANG", "C") == nil) }()
	r.until("the next request is answered", answered.Load)
	_ = session.Close()
	r.until("the session's place is free", func() bool { return len(r.server.operators.sessions) == 0 })
}

func TestWatchersCannotCrowdTheOperatorOut(t *testing.T) {
	r := newRig(t)
	guest := newKey()
	r.authorize(keyLine(r.key) + "\nwatch-only " + keyLine(guest))
	for range maxConnections {
		testkit.Must(testkit.Must(r.dial(gossh.PublicKeys(guest))).NewSession())
	}
	if _, err := r.dial(gossh.PublicKeys(guest)); err == nil {
		t.Error("connections are not bounded")
	}
	if stdout, _, _ := run(r.login(), "status"); !strings.HasPrefix(stdout, "0 SHA256:") {
		t.Errorf("an operator whose key has no name got %q", stdout)
	}
}
