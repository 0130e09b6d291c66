package socket

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"falconer/core/view"
)

const (
	// freshFor is the age up to which a snapshot is shown without asking for another.
	freshFor = 50 * time.Millisecond
	// lookWait is how long a look waits for the station before making do with the last snapshot.
	lookWait = 5 * time.Millisecond
	// patience is how long either end waits for an answer.
	patience = 10 * time.Second
)

var (
	// ErrNoStation says that nothing listens at any of the paths.
	ErrNoStation = errors.New("no station is running")
	// ErrGone says that the station ended or stopped answering.
	ErrGone = errors.New("the station has ended or does not answer")
)

// connect reaches the first station that listens at one of the paths.
func connect(paths []string) (net.Conn, error) {
	for _, path := range paths {
		var conn net.Conn
		err := withAddress(path, func(address *net.UnixAddr) (err error) {
			conn, err = net.DialUnix("unix", nil, address)
			return err
		})
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ECONNREFUSED):
			continue
		case errors.Is(err, fs.ErrPermission):
			return nil, fmt.Errorf("%s belongs to another user; run as that user, or connect over SSH", path)
		}
		return conn, err
	}
	return nil, ErrNoStation
}

// Occupied reports whether a station may be listening at one of the paths, even one that this user cannot reach.
func Occupied(paths []string) bool {
	conn, err := connect(paths)
	if err == nil {
		_ = conn.Close()
	}
	return !errors.Is(err, ErrNoStation)
}

// dial greets the first station that listens at one of the paths.
func dial(paths []string, h hello) (wire, welcome, error) {
	conn, err := connect(paths)
	if err != nil {
		return wire{}, welcome{}, err
	}
	w := newWire(conn)
	reply, err := introduce(w, h)
	if err != nil {
		_ = w.Close()
	}
	return w, reply, err
}

func introduce(w wire, h hello) (welcome, error) {
	var reply welcome
	h.Version = version
	_ = w.SetDeadline(time.Now().Add(patience))
	_ = w.Encode(h) // a full station refuses without reading it
	if w.Decode(&reply) != nil {
		return reply, ErrGone
	}
	if reply.Refusal != "" {
		return reply, errors.New(reply.Refusal)
	}
	return reply, w.SetDeadline(time.Time{})
}

// Exec runs a verb on the station, as a script, and returns its exit status.
func Exec(ctx context.Context, paths []string, script view.Script) (int, error) {
	w, _, err := dial(paths, hello{From: script.From, Args: script.Args, Terminal: script.Terminal})
	if err != nil {
		return 0, err
	}
	defer func() { _ = w.Close() }()
	defer context.AfterFunc(ctx, func() { _ = w.Close() })()
	for {
		var part output
		if w.Decode(&part) != nil {
			if ctx.Err() != nil {
				return 0, ctx.Err()
			}
			return 0, ErrGone
		}
		if part.Done {
			return part.Status, nil
		}
		to, data := script.Stdout, part.Stdout
		if len(part.Stderr) > 0 {
			to, data = script.Stderr, part.Stderr
		}
		if _, err := to.Write(data); err != nil {
			return 0, err
		}
	}
}

// Client is a console's end: the [view.Station] of another process.
type Client struct {
	Setup Setup

	wire    wire
	turn    sync.Mutex // one query at a time
	answers chan answer
	latest  atomic.Pointer[arrival]
	looks   chan chan struct{} // each is closed once it has been answered
	gone    chan struct{}
	workers sync.WaitGroup
}

type arrival struct {
	snapshot *view.Snapshot
	at       time.Time
}

// Dial connects a console to the first station that listens at one of the paths.
func Dial(paths []string, from view.Operator) (*Client, error) {
	w, reply, err := dial(paths, hello{From: from})
	if err != nil {
		return nil, err
	}
	c := &Client{
		Setup: reply.Setup,
		wire:  w, answers: make(chan answer, 1), looks: make(chan chan struct{}, 1), gone: make(chan struct{}),
	}
	c.workers.Go(c.receive)
	if err := c.ask(query{}); err != nil {
		c.Close()
		return nil, err
	}
	c.workers.Go(c.look)
	return c, nil
}

// Snapshot returns the station's state, which is fetched only as often as it is wanted.
func (c *Client) Snapshot() *view.Snapshot {
	if time.Since(c.latest.Load().at) > freshFor {
		answered := make(chan struct{})
		select {
		case c.looks <- answered:
			select {
			case <-answered:
			case <-time.After(lookWait):
			}
		default:
		}
	}
	return c.latest.Load().snapshot
}

func (c *Client) look() {
	for {
		select {
		case <-c.gone:
			return
		case answered := <-c.looks:
			_ = c.ask(query{}) // a failure closes gone
			close(answered)
		}
	}
}

// Submit returns why the station refused the request, [ErrGone], or nil.
func (c *Client) Submit(request view.Request) error { return c.ask(query{Request: &request}) }

// Gone is closed when the connection has ended, after which snapshots stand still.
func (c *Client) Gone() <-chan struct{} { return c.gone }

// Close leaves the station.
func (c *Client) Close() {
	_ = c.wire.Close()
	c.workers.Wait()
}

func (c *Client) receive() {
	defer close(c.gone)
	last := new(view.Snapshot)
	for {
		var a answer
		if c.wire.Decode(&a) != nil || a.Delta.Snapshot == nil {
			return
		}
		last = a.Delta.after(last)
		c.latest.Store(&arrival{last, time.Now()})
		c.answers <- a
	}
}

func (c *Client) ask(q query) error {
	c.turn.Lock()
	defer c.turn.Unlock()
	if c.wire.Encode(q) != nil {
		return ErrGone
	}
	// Counting short waits, unlike a deadline, leaves out any time for which
	// this process was itself suspended.
	for range patience / time.Second {
		select {
		case a := <-c.answers:
			if a.Refusal != "" {
				return errors.New(a.Refusal)
			}
			return nil
		case <-c.gone:
			return ErrGone
		case <-time.After(time.Second):
		}
	}
	_ = c.wire.Close()
	return ErrGone
}
