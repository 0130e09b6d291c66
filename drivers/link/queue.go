package link

import "time"

// A queue holds at most this much: over a second of the busiest link.
const (
	maxQueuedChunks = 1024
	maxQueuedBytes  = 256 << 10
)

// queue is a bounded list of stamped chunks that share one reused buffer.
type queue struct {
	bytes  []byte
	chunks []chunk
}

type chunk struct {
	at   time.Duration
	size int
}

// push appends a copy of the data, or reports that there is no room.
func (q *queue) push(at time.Duration, data []byte) bool {
	if len(q.chunks) == maxQueuedChunks || len(q.bytes)+len(data) > maxQueuedBytes {
		return false
	}
	q.bytes = append(q.bytes, data...)
	q.chunks = append(q.chunks, chunk{at: at, size: len(data)})
	return true
}

// drain hands over and removes the leading chunks stamped no later than until.
// Deliver may push to the queue; what it pushes waits for the next drain.
func (q *queue) drain(until time.Duration, deliver func(at time.Duration, data []byte)) {
	taken, start := 0, 0
	for _, c := range q.chunks {
		if c.at > until {
			break
		}
		end := start + c.size
		deliver(c.at, q.bytes[start:end:end])
		taken, start = taken+1, end
	}
	if taken > 0 {
		q.bytes = append(q.bytes[:0], q.bytes[start:]...)
		q.chunks = append(q.chunks[:0], q.chunks[taken:]...)
	}
}

func (q *queue) clear() { q.bytes, q.chunks = q.bytes[:0], q.chunks[:0] }
