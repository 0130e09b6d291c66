package process

import (
	"bytes"
	"context"
	"sync"
	"time"

	"falconer/drivers/link"
)

// A device may take seconds to give its first image.
var capturePatience = patience{first: 10 * time.Second, next: time.Second}

// maxWaiting datagrams wait for the loop, which takes them every tick.
const maxWaiting = 32

// Capture is a child that reads a device or a video, as a [link.Port].
type Capture struct {
	health
	arrivals chan arrival
	life     int // of the child whose datagram was delivered last
	stop     context.CancelFunc
	running  sync.WaitGroup
}

type arrival struct {
	at       time.Duration
	life     int // counts the children from one
	datagram []byte
}

// StartCapture keeps the program at its job until Close. The clock stamps
// arrivals, and is called from another goroutine.
func StartCapture(program string, job Job, clock func() time.Duration) *Capture {
	ctx, stop := context.WithCancel(context.Background())
	c := &Capture{health: health{camera: job.Camera}, arrivals: make(chan arrival, maxWaiting), stop: stop}
	c.running.Go(func() {
		for life := 1; ctx.Err() == nil; life++ {
			pause := c.fail(follow(ctx, program, job, func(datagram []byte) {
				c.queue(arrival{clock(), life, bytes.Clone(datagram)})
			}))
			select {
			case <-ctx.Done():
			case <-time.After(pause):
			}
		}
	})
	return c
}

// follow passes on one child's datagrams, and returns why it ended.
func follow(ctx context.Context, program string, job Job, deliver func(datagram []byte)) string {
	running, err := startChild(ctx, program, job, capturePatience)
	if err != nil {
		return err.Error()
	}
	for err == nil {
		err = running.receive(deliver)
	}
	return running.stop(err)
}

func (c *Capture) queue(next arrival) {
	c.succeed()
	select {
	case c.arrivals <- next:
	default:
		c.drop()
	}
}

// Receive implements [link.Port].
func (c *Capture) Receive(_ time.Duration, deliver func(arrived time.Duration, data []byte)) {
	for range len(c.arrivals) {
		next := <-c.arrivals
		c.life = next.life
		deliver(next.at, next.datagram)
	}
}

// Send does nothing, since a detector takes no commands.
func (c *Capture) Send(time.Duration, []byte) {}

// State counts each child as an opening, since it numbers its images afresh.
// [Capture.Report] tells of its faults.
func (c *Capture) State() link.State { return link.State{Opened: c.life} }

// Close ends the child and waits for it.
func (c *Capture) Close() error {
	c.stop()
	c.running.Wait()
	return nil
}
