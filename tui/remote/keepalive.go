package remote

import (
	"context"
	"sync/atomic"
	"time"

	"charm.land/ssh"
)

const (
	// keepalivePeriod is for a script, and for a console whose terminal does not
	// answer. Neither shows in any other way that its operator is there.
	keepalivePeriod = 500 * time.Millisecond
	// restfulPeriod is for any other session, where it only finds a dead or departed client.
	restfulPeriod = 10 * time.Second
	// deadTime is how long a client may leave a keepalive unanswered before it is cut off.
	deadTime = 60 * time.Second
)

// keepalive asks a session's client whether it is still there.
type keepalive struct {
	session ssh.Session
	sent    atomic.Pointer[time.Time]
}

// ask waits for one round trip. Clients refuse the request, which is answer enough.
func (k *keepalive) ask() error {
	cutOff := time.AfterFunc(deadTime, func() { _ = visitorOf(k.session.Context()).Close() })
	defer cutOff.Stop()
	sent := time.Now()
	if _, err := k.session.SendRequest("keepalive@openssh.com", true, nil); err != nil {
		return err
	}
	k.sent.Store(&sent)
	return nil
}

// run keeps asking until ctx or the session ends, seldom while restful says so.
func (k *keepalive) run(ctx context.Context, restful func() bool) {
	ticker := time.NewTicker(keepalivePeriod)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if restful() && time.Since(k.answered()) < restfulPeriod {
				continue
			}
			if k.ask() != nil {
				return
			}
		}
	}
}

// answered returns when the latest answered keepalive was sent, so that a late
// answer proves nothing about the present. At first it is when the asking began.
func (k *keepalive) answered() time.Time { return *k.sent.Load() }
