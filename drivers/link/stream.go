package link

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"
	"time"
)

const (
	dialTimeout = time.Second
	retryPause  = 250 * time.Millisecond
	flushLimit  = 200 * time.Millisecond // how long Close waits for queued output
	// maxOutputAge keeps a device that stalled from acting on old commands.
	maxOutputAge = 500 * time.Millisecond
	readSize     = 4 << 10 // as much as a terminal holds

	forever = time.Duration(math.MaxInt64)
)

type dialer func(context.Context) (io.ReadWriteCloser, error)

// eager is a stream that can be written without waiting, which spares its
// writer a wake-up for each tick.
type eager interface {
	// offer writes as much as is taken at once, and returns how much that was.
	offer(data []byte) int
}

// collector is a stream that keeps and stamps its own input, and so needs no reader.
type collector interface {
	// collect queues what has arrived, and returns how many chunks were lost.
	collect(into *queue) (dropped uint64)
}

// streamPort puts queues and goroutines between the control loop and a stream
// that may block, fail and come back.
type streamPort struct {
	clock   func() time.Duration
	dial    dialer
	stop    context.CancelFunc
	running sync.WaitGroup
	queued  chan struct{} // wakes the writer
	arrived queue         // used by Receive alone

	mutex         sync.Mutex
	state         State
	inbox, outbox queue
	direct        eager     // the open stream, if it is one
	source        collector // likewise
	backlog       bool      // the writer has output, which nothing may overtake
}

func start(clock func() time.Duration, dial dialer) Port {
	ctx, stop := context.WithCancel(context.Background())
	p := &streamPort{clock: clock, dial: dial, stop: stop, queued: make(chan struct{}, 1)}
	first := p.connect(ctx)
	p.running.Go(func() { p.keepOpen(ctx, first) })
	return p
}

func (p *streamPort) Receive(now time.Duration, deliver func(arrived time.Duration, data []byte)) {
	p.mutex.Lock()
	if p.source != nil {
		p.state.Dropped += p.source.collect(&p.inbox)
	}
	p.mutex.Unlock()
	p.move(&p.inbox, &p.arrived, now)
	p.arrived.drain(forever, deliver)
}

// Send discards the data while the port is not open.
func (p *streamPort) Send(_ time.Duration, data []byte) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.state.Fault != "" {
		return
	}
	if p.direct != nil && !p.backlog {
		data = data[p.direct.offer(data):]
		if len(data) == 0 {
			return
		}
	}
	p.enqueue(&p.outbox, data)
	p.backlog = true
	select {
	case p.queued <- struct{}{}:
	default:
	}
}

func (p *streamPort) State() State {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.state
}

func (p *streamPort) Close() error {
	p.stop()
	p.running.Wait()
	p.fail(faultClosed)
	return nil
}

// keepOpen serves the stream, which is nil if it did not open, and its successors.
func (p *streamPort) keepOpen(ctx context.Context, stream io.ReadWriteCloser) {
	for {
		if stream != nil {
			p.serve(ctx, stream)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryPause):
			stream = p.connect(ctx)
		}
	}
}

// connect tries once. A failure gives nil and becomes the port's fault.
func (p *streamPort) connect(ctx context.Context) io.ReadWriteCloser {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	stream, err := p.dial(ctx)
	if err != nil {
		p.fail(err.Error())
		return nil
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.state.Fault = ""
	p.state.Opened++
	p.inbox.clear()
	p.direct, _ = stream.(eager)
	p.source, _ = stream.(collector)
	return stream
}

// serve returns once the stream has failed or the port is closing, with the
// stream closed and both of its goroutines ended.
func (p *streamPort) serve(ctx context.Context, stream io.ReadWriteCloser) {
	session, end := context.WithCancelCause(ctx)
	defer end(nil)
	written := make(chan struct{})
	var pumps sync.WaitGroup
	pumps.Go(func() { end(p.read(stream)) })
	pumps.Go(func() {
		defer close(written)
		end(p.write(session, stream))
	})

	<-session.Done()
	if ctx.Err() == nil {
		p.fail(describeLoss(context.Cause(session)))
	}
	select {
	case <-written:
	case <-time.After(flushLimit):
	}
	_ = stream.Close() // nothing more can be done for this stream
	pumps.Wait()
}

func describeLoss(err error) string {
	if errors.Is(err, io.EOF) {
		return "the other end has gone"
	}
	return fmt.Sprintf("connection lost: %v", err)
}

func (p *streamPort) read(stream io.Reader) error {
	buffer := make([]byte, readSize)
	for {
		size, err := stream.Read(buffer)
		if size > 0 {
			p.mutex.Lock()
			p.enqueue(&p.inbox, buffer[:size])
			p.mutex.Unlock()
		}
		if err != nil {
			return err
		}
	}
}

// write empties the outbox whenever woken, and once more when the session ends.
func (p *streamPort) write(session context.Context, stream io.Writer) error {
	var batch queue
	var err error
	for last := false; !last && err == nil; {
		select {
		case <-p.queued:
		case <-session.Done():
			last = true
		}
		p.move(&p.outbox, &batch, forever)
		batch.drain(forever, func(queuedAt time.Duration, data []byte) {
			if p.clock()-queuedAt > maxOutputAge {
				p.countDrop()
			} else if err == nil {
				_, err = stream.Write(data)
			}
		})
		p.mutex.Lock()
		p.backlog = len(p.outbox.chunks) > 0
		p.mutex.Unlock()
	}
	return err
}

// enqueue needs the mutex held.
func (p *streamPort) enqueue(into *queue, data []byte) {
	if p.state.Fault == "" && !into.push(p.clock(), data) {
		p.state.Dropped++
	}
}

// move fills an empty private queue from a shared one, so that the lock is not
// held while the chunks are dealt with.
func (p *streamPort) move(shared, private *queue, until time.Duration) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	shared.drain(until, func(at time.Duration, data []byte) { private.push(at, data) })
}

func (p *streamPort) countDrop() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.state.Dropped++
}

func (p *streamPort) fail(fault string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.state.Fault = fault
	p.outbox.clear()
	p.direct, p.source, p.backlog = nil, nil, false
}
