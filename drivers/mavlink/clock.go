package mavlink

import (
	"slices"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
)

const (
	// syncPeriod is short for the sake of simulators, whose clocks can lose
	// tens of milliseconds a second on a busy computer.
	syncPeriod = 100 * time.Millisecond
	// syncMemory is how many requests are remembered, and how many may go
	// unanswered before the autopilot counts as deaf.
	syncMemory = 40
	// promptMargin is how much slower than the best a round trip may be, for
	// its two legs still to count as equal.
	promptMargin = 4 * time.Millisecond
	// clockJump is a step that neither drift nor reordering explains.
	clockJump = time.Second
	maxUptime = 10 * 365 * 24 * time.Hour
)

// bootClock maps the autopilot's time since boot to the station's clock.
//
// A round trip proves that the offset lies between two bounds. A prompt one
// sets the offset to their middle. A slow one only moves it inside them, so a
// link that starts to lag makes samples old and leaves the offset alone.
type bootClock struct {
	offset time.Duration // station time less boot time
	known  bool          // there is an offset, if only from telemetry's arrival
	synced bool          // a round trip has come back

	bestTrip   time.Duration
	lastAsked  time.Duration // when the newest answered request was sent
	lastAnswer time.Duration // the boot time that it was answered with

	pace       pacer
	asked      [syncMemory]time.Duration // a ring of sending times
	requests   int
	unanswered int
}

func (d *Driver) synchronise(now time.Duration) {
	c := &d.vehicle.clock
	if !c.pace.due(now, syncPeriod) {
		return
	}
	c.asked[c.requests%syncMemory] = now
	c.requests++
	c.unanswered++
	d.queue(&common.MessageTimesync{Ts1: int64(now), TargetSystem: d.vehicle.system, TargetComponent: d.vehicle.component})
}

// handleTimesync ignores the autopilot's own requests, since it has no use for
// the station's time, and its answers to others.
func (d *Driver) handleTimesync(arrived time.Duration, msg *common.MessageTimesync) {
	c := &d.vehicle.clock
	sent, boot := time.Duration(msg.Ts1), time.Duration(msg.Tc1)
	ours := slices.Contains(c.asked[:min(c.requests, syncMemory)], sent)
	if !ours || boot <= 0 || boot > maxUptime || c.synced && sent <= c.lastAsked {
		return
	}
	if c.synced && boot < c.lastAnswer-clockJump {
		d.restarted()
		c = &d.vehicle.clock
	}
	if !c.synced {
		d.vehicle.newest = bootTimes{} // they were taken on trust
	}
	c.roundTrip(sent, boot, arrived)
}

func (c *bootClock) roundTrip(sent, boot, arrived time.Duration) {
	trip := max(arrived-sent, 0)
	low := sent - boot
	if !c.synced || trip < c.bestTrip {
		c.bestTrip = trip
	}
	if trip <= c.bestTrip+promptMargin {
		c.offset = low + trip/2
	} else {
		c.offset = min(max(c.offset, low), low+trip)
	}
	c.known, c.synced = true, true
	c.lastAsked, c.lastAnswer, c.unanswered = sent, boot, 0
}

// stamp returns the station's time of a measurement, or false for a boot time
// that is far in the future. Nothing is measured after it arrives, which bounds
// the offset between round trips and before the first.
func (c *bootClock) stamp(boot, arrived time.Duration) (time.Duration, bool) {
	high := arrived - boot
	if c.synced && c.offset-high > clockJump {
		return 0, false
	}
	if !c.known || c.offset > high {
		c.offset, c.known = high, true
	}
	return boot + c.offset, true
}

// latency estimates the age on arrival of a message that carries no time.
func (c *bootClock) latency() time.Duration { return c.bestTrip / 2 }

func (c *bootClock) ignored() bool { return c.unanswered >= syncMemory }

func milliseconds(count uint32) time.Duration { return time.Duration(count) * time.Millisecond }

// microseconds saturates instead of overflowing.
func microseconds(count uint64) time.Duration {
	return time.Duration(min(count, uint64(maxUptime/time.Microsecond))) * time.Microsecond
}
