package link

import "time"

const faultClosed = "the link is closed"

// Pipe returns the two ends of an in-memory link for simulated time. Bytes
// arrive the given delay after they were sent. One goroutine must use both
// ends, and closing either closes both.
func Pipe(delay time.Duration) (a, b Port) {
	left, right := &pipeEnd{delay: delay}, &pipeEnd{delay: delay}
	left.peer, right.peer = right, left
	return left, right
}

type pipeEnd struct {
	peer    *pipeEnd
	delay   time.Duration
	inbox   queue
	dropped uint64
	closed  bool
}

func (p *pipeEnd) Receive(now time.Duration, deliver func(arrived time.Duration, data []byte)) {
	p.inbox.drain(now, deliver)
}

func (p *pipeEnd) Send(now time.Duration, data []byte) {
	if !p.closed && !p.peer.inbox.push(now+p.delay, data) {
		p.dropped++
	}
}

func (p *pipeEnd) State() State {
	state := State{Opened: 1, Dropped: p.dropped}
	if p.closed {
		state.Fault = faultClosed
	}
	return state
}

func (p *pipeEnd) Close() error {
	p.closed, p.peer.closed = true, true
	return nil
}
