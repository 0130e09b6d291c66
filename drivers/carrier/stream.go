package carrier

import (
	"time"

	"falconer/core/device"
)

// clock maps the carrier's time since boot to the station's, by the quickest
// recent message. A link that starts to lag therefore makes samples old.
// It needs no round trips, since the carrier is sent nothing until it is wanted.
type clock struct {
	offset, at time.Duration
	known      bool
}

func (c *clock) stamp(boot, arrived time.Duration) time.Duration {
	const driftShare = 50 // the clocks may differ by one part in this
	c.offset += (arrived - c.at) / driftShare
	if !c.known || arrived-boot < c.offset {
		c.offset = arrived - boot
	}
	c.at, c.known = arrived, true
	return boot + c.offset
}

// stream is the latest of one of the carrier's messages.
type stream[T any] struct {
	device.Sample[T]
	boot  time.Duration
	count int // since slow was last called
}

// record ignores a message that is no newer than the last, so that a frozen stream ages.
func (s *stream[T]) record(value T, c *clock, bootMs uint32, arrived time.Duration) {
	const restart = time.Second // a step back that reordering does not explain
	boot := time.Duration(bootMs) * time.Millisecond
	switch {
	case boot < s.boot-restart:
		c.known = false
	case s.Present && boot <= s.boot:
		return
	}
	s.Sample, s.boot = device.Measured(value, c.stamp(boot, arrived)), boot
	s.count++
}

// slow reports whether under half of the wanted messages came since the last greeting.
func (s *stream[T]) slow() bool {
	count := s.count
	s.count = 0
	return count < int(greetEvery/streamPeriod)/2
}
