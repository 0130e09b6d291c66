package remote

import (
	"context"
	"io"
	"sync/atomic"
	"time"

	"charm.land/ssh"
)

const (
	keepalivePeriod = 500 * time.Millisecond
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
	conn := k.session.Context().Value(ssh.ContextKeyConn).(io.Closer)
	cutOff := time.AfterFunc(deadTime, func() { _ = conn.Close() })
	defer cutOff.Stop()
	sent := time.Now()
	if _, err := k.session.SendRequest("keepalive@openssh.com", true, nil); err != nil {
		return err
	}
	k.sent.Store(&sent)
	return nil
}

// run keeps asking until ctx or the session ends.
func (k *keepalive) run(ctx context.Context) {
	ticker := time.NewTicker(keepalivePeriod)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if k.ask() != nil {
				return
			}
		}
	}
}

// answered returns when the latest answered keepalive was sent, so that a late
// answer proves nothing about the present. One must have been answered.
func (k *keepalive) answered() time.Time { return *k.sent.Load() }
