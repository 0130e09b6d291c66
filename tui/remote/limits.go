package remote

import (
	"net"
	"slices"
	"sync"
	"time"
)

const (
	// maxHandshakes bounds the connections that have not yet logged in.
	maxHandshakes = 64
	// Operators and watch-only keys each have this many, so that watchers cannot crowd an operator out.
	maxConnections, maxSessions = 32, 32
	// maxGuestReaders bounds the logs that watch-only keys have the station decode at once, each of which takes a core.
	maxGuestReaders = 2
	// handshakeTime leaves an operator time to accept the host key and type a passphrase.
	handshakeTime = 30 * time.Second
	// idleTime is how long a connection may last with nothing running on it.
	idleTime = 5 * time.Minute
)

// slots bounds how many of something there are at once.
type slots chan struct{}

func (s slots) take() bool {
	select {
	case s <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s slots) release() { <-s }

// quota is what one class of keys may hold.
type quota struct{ connections, sessions slots }

func newQuota() *quota { return &quota{make(slots, maxConnections), make(slots, maxSessions)} }

// visitor is one connection. It is cut off if it does not log in, or later runs nothing, in time.
type visitor struct {
	net.Conn
	host  string
	quota *quota // nil until it has logged in

	mu      sync.Mutex
	running int // sessions
	cutOff  *time.Timer
}

func newVisitor(conn net.Conn) *visitor {
	host, _, _ := net.SplitHostPort(conn.RemoteAddr().String())
	return &visitor{Conn: conn, host: host, cutOff: time.AfterFunc(handshakeTime, func() { _ = conn.Close() })}
}

// loggedIn gives the connection its quota, and the idle time in place of the handshake's.
func (v *visitor) loggedIn(class *quota) {
	v.quota = class
	v.cutOff.Reset(idleTime)
}

// count notes sessions that have begun or ended, and starts the idle time when none is left.
func (v *visitor) count(change int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.running += change
	if v.running > 0 {
		v.cutOff.Stop()
	} else {
		v.cutOff.Reset(idleTime)
	}
}

// porch holds the connections that have not yet logged in.
type porch struct {
	mu      sync.Mutex
	waiting []*visitor // oldest first
}

// enter always finds room: when full, it cuts off the oldest visitor from the
// address that has the most. Strangers who idle or flood thus displace each other.
func (p *porch) enter(v *visitor) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiting = append(p.waiting, v)
	if len(p.waiting) <= maxHandshakes {
		return
	}
	counts, most := map[string]int{}, 0
	for _, other := range p.waiting {
		counts[other.host]++
		most = max(most, counts[other.host])
	}
	i := slices.IndexFunc(p.waiting, func(other *visitor) bool { return counts[other.host] == most })
	_ = p.waiting[i].Close()
	p.waiting = slices.Delete(p.waiting, i, i+1)
}

func (p *porch) leave(v *visitor) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiting = slices.DeleteFunc(p.waiting, func(other *visitor) bool { return other == v })
}
