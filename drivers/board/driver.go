package board

import (
	"fmt"
	"time"

	"falconer/core/device"
	"falconer/drivers/board/frame"
)

const (
	helloPeriod = 100 * time.Millisecond
	// silenceLimit without a valid report makes the driver ask for a new greeting.
	silenceLimit = 250 * time.Millisecond
	// settleTime covers the answers to earlier hellos, which still say "fresh"
	// and must not pass for a second reset.
	settleTime = 250 * time.Millisecond
)

// Driver is the station's side of one board.
type Driver struct {
	name    device.Name
	kind    kind
	accept  func(payload []byte, at time.Duration) bool // keeps a valid report
	fill    func(*device.Readings)
	command func(out []byte, commands *device.Commands) []byte

	stream   frame.Stream
	sequence frame.Sequence
	writer   frame.Writer
	payload  [maxPayload]byte

	greeted   bool // the board may be commanded
	reporting bool // a report has come since the greeting
	met       bool // it has greeted at some time
	simulated bool
	mismatch  string // why what answers is not usable
	heardAt   time.Duration
	nextHello time.Duration
	settledAt time.Duration
	notice    device.Notice // the latest, until it is reported
	dropped   uint64
}

// keep returns a function that stores each valid report as it is.
func keep[T any](reports layout[T], latest *device.Sample[T]) func([]byte, time.Duration) bool {
	return func(payload []byte, at time.Duration) bool {
		report, ok := reports.decode(payload)
		if ok {
			*latest = device.Measured(report, at)
		}
		return ok
	}
}

// Receive takes bytes from the board.
func (d *Driver) Receive(arrived time.Duration, data []byte) {
	// Damaged frames are counted by the gap that they leave in the sequence.
	d.stream.Feed(data, measure, func(whole []byte) { d.handle(arrived, frame.Open(whole)) })
}

func (d *Driver) handle(arrived time.Duration, f frame.Frame) {
	switch {
	case f.Version != frame.Version:
		d.refuse("the board " + frame.WrongVersion(f.Version))
	case f.Type == frame.Greeting && len(f.Payload) == greetingSize:
		d.greet(arrived, f)
	case f.Type == frame.Report && d.greeted:
		d.dropped += d.sequence.Missed(f.Sequence)
		if !d.accept(f.Payload, arrived) {
			d.dropped++
			return
		}
		d.heardAt, d.reporting = arrived, true
	}
}

func (d *Driver) greet(arrived time.Duration, f frame.Frame) {
	if found := kind(f.Payload[0]); found != d.kind {
		d.refuse(fmt.Sprintf("a %s board answers where the %s board should be", found, d.kind))
		return
	}
	flags := f.Payload[1]
	if flags&flagFresh != 0 {
		if !d.met {
			d.notice = device.Notice{From: d.name, Severity: device.Info, Text: "the board has started"}
		} else if arrived >= d.settledAt {
			d.notice = device.Notice{From: d.name, Severity: device.Warning, Text: "the board was reset, which switched its outputs off"}
		}
		d.settledAt = arrived + settleTime
		d.sequence = frame.Sequence{}
	}
	d.dropped += d.sequence.Missed(f.Sequence)
	d.greeted, d.met, d.mismatch = true, true, ""
	d.simulated, d.heardAt = flags&flagSimulated != 0, arrived
}

func (d *Driver) refuse(why string) {
	d.greeted, d.reporting, d.mismatch = false, false, why
}

func (d *Driver) silent(now time.Duration) bool { return now-d.heardAt > silenceLimit }

// Report fills in the board's latest report and returns the link's health.
func (d *Driver) Report(now time.Duration, into *device.Readings) device.Link {
	d.fill(into)
	if d.notice.Text != "" {
		into.Notices = append(into.Notices, d.notice)
		d.notice = device.Notice{}
	}
	return device.Link{Name: d.name, Fault: d.fault(now), Simulated: d.simulated, Dropped: d.dropped}
}

func (d *Driver) fault(now time.Duration) string {
	switch {
	case d.reporting && !d.silent(now):
		return ""
	case d.mismatch != "":
		return d.mismatch
	case d.greeted && !d.reporting:
		return "the board greets but has sent no valid report"
	case d.stream.Lost():
		return "the board's bytes are unreadable: check its firmware and the baud rate"
	case d.met:
		return "the board is silent"
	}
	return "waiting for the board's greeting, which can take 3 s"
}

// Transmit sends the tick's command or, until the board has greeted, asks it to.
func (d *Driver) Transmit(now time.Duration, commands *device.Commands, send func([]byte)) {
	if d.greeted {
		if d.silent(now) {
			// The board may still hear: stop it sooner than its watchdog would.
			commands = &allOff
			d.greeted, d.reporting = false, false
		}
		send(d.writer.Encode(frame.Command, d.command(d.payload[:0], commands)))
		return
	}
	if now >= d.nextHello {
		d.nextHello = now + helloPeriod
		send(d.writer.Encode(frame.Hello, nil))
	}
}

// allOff is not a local, since a pointer to one would allocate.
var allOff device.Commands

// Reset starts afresh on a reopened port, where another board may answer.
func (d *Driver) Reset() {
	d.stream.Reset()
	d.sequence = frame.Sequence{}
	d.greeted, d.reporting, d.mismatch, d.nextHello = false, false, "", 0
}
