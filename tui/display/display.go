// Package display keeps a terminal showing the present over any link.
//
// Each write ends in a query of the cursor's position. The answer comes back
// through every buffer on the way, in order with the operator's keys, and so
// tells what the operator had seen, how long the round trip is and how fast the
// link runs. Rows go out only while the link has room, always from the latest
// frame, so nothing queues. bubbletea's renderer cannot do this: it flushes
// whole frames on a timer of its own, and sends queries ahead of them.
package display

import (
	"io"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"
)

const (
	// StallLimit is the silence after which a link or a terminal counts as stalled.
	StallLimit = 2500 * time.Millisecond
	// idleQueryPeriod is the least time between queries while nothing changes.
	idleQueryPeriod = 900 * time.Millisecond
	// repeatPeriod is the time between queries in a stall, in case every answer was lost.
	repeatPeriod = 10 * time.Second
	// A distant terminal has muteAfter to answer. Until it does, it then gets a whole frame each mutePeriod.
	muteAfter, mutePeriod = time.Second, 500 * time.Millisecond
	// maxUnwritten bounds the writes that wait for the output.
	maxUnwritten = 16

	// Without wrapping, a character that the terminal draws too wide spoils no other row.
	enter = ansi.SetModeAltScreenSaveCursor + ansi.ResetModeTextCursorEnable + ansi.SetModeBracketedPaste +
		ansi.ResetModeAutoWrap + ansi.ResetStyle
	leave = ansi.ResetStyle + ansi.SetModeAutoWrap + ansi.ResetModeBracketedPaste +
		ansi.SetModeTextCursorEnable + ansi.ResetModeAltScreenSaveCursor
)

// Frame is one picture.
type Frame struct {
	Rows []string
	// The first Head and the last Foot rows go before the others.
	Head, Foot int
	TimeS      float64 // the station's, in what the rows show
}

// Display is a terminal's screen. One goroutine uses it, and never waits for the terminal.
type Display struct {
	terminal Terminal
	painter  *painter
	pacer    pacer

	openedAt, wroteAt, drainedAt time.Time
	writes                       chan []byte
	unwritten                    atomic.Int32
	writer                       sync.WaitGroup
}

// Open takes over the terminal's screen until [Display.Close].
func Open(terminal Terminal, width, height int, now time.Time) *Display {
	d := &Display{
		terminal: terminal, painter: newPainter(terminal), openedAt: now, drainedAt: now, writes: make(chan []byte, maxUnwritten),
	}
	d.writer.Go(func() {
		for data := range d.writes {
			_, _ = terminal.Output.Write(data) // a terminal that has gone ends its console by other means
			d.unwritten.Add(-1)
		}
		_, _ = io.WriteString(terminal.Output, leave)
	})
	d.painter.write(enter)
	d.painter.resize(width, height)
	d.flush(now, 0)
	return d
}

// Close gives the screen back, and waits until all is written.
func (d *Display) Close() {
	close(d.writes)
	d.writer.Wait()
}

// Say prints a line of plain text once the display is closed.
func (d *Display) Say(line string) {
	_, _ = io.WriteString(d.terminal.Output, line+"\r\n") // the terminal is still raw
}

// Resize has the next frame drawn afresh.
func (d *Display) Resize(width, height int) { d.painter.resize(width, height) }

// Ring sounds the bell with the next write.
func (d *Display) Ring() { d.painter.write("\a") }

// Answer takes the column of a cursor position report, from zero.
func (d *Display) Answer(column int, now time.Time) { d.pacer.answer(column, now) }

// Answers reports whether the terminal has ever answered.
func (d *Display) Answers() bool { return d.pacer.answers() }

// Awaiting reports whether an answer is on its way, which would land in the
// operator's shell if the console ended now.
func (d *Display) Awaiting() bool { return d.Answers() && len(d.pacer.pending) > 0 }

// Confirmed returns the station's time in the latest frame that the terminal
// is known to have shown, and when that frame was sent.
func (d *Display) Confirmed() (timeS float64, sentAt time.Time) {
	return d.pacer.confirmed.timeS, d.pacer.confirmed.at
}

// Delays returns the latest round trip, and how old the oldest row of a frame
// sent now would be when it shows. Both are zero until the terminal answers.
func (d *Display) Delays(now time.Time) (roundTrip, behind time.Duration) {
	if !d.Answers() {
		return 0, 0
	}
	p := &d.pacer
	roundTrip = max(min(p.lastTrip, StallLimit), p.silence(now))
	return roundTrip, roundTrip - p.base/2 + d.painter.longestWait(now)
}

// Stalled reports whether frames are going unseen. Call it at each event.
func (d *Display) Stalled(now time.Time) bool {
	if d.Answers() {
		return d.pacer.silence(now) > StallLimit
	}
	if d.unwritten.Load() == 0 {
		d.drainedAt = now
	}
	return now.Sub(d.drainedAt) > StallLimit
}

// mute reports whether to do without answers.
func (d *Display) mute(now time.Time) bool {
	return !d.Answers() && (!d.terminal.Distant || now.Sub(d.openedAt) >= muteAfter)
}

// Ready reports whether [Display.Paint] could send anything. A pressing frame,
// such as one that answers a key, may overdraw the window with its urgent rows.
func (d *Display) Ready(now time.Time, pressing bool) bool {
	switch unwritten := d.unwritten.Load(); {
	case unwritten >= maxUnwritten/2:
		return false
	case pressing:
		return d.mute(now) || len(d.pacer.pending) < maxPending
	case !d.mute(now):
		return d.pacer.room(now)
	case d.terminal.Distant:
		return unwritten == 0 && now.Sub(d.wroteAt) >= mutePeriod
	default:
		return unwritten <= 1 // the first may be the opening
	}
}

// Paint sends as much of a frame as the link has room for, and reports whether
// that was all. Call it when [Display.Ready].
func (d *Display) Paint(frame Frame, now time.Time) (whole bool) {
	urgent, others := d.painter.want(frame, now)
	for _, y := range urgent {
		d.painter.paint(y)
	}
	chunk, mute := d.pacer.chunk(), d.mute(now)
	if mute {
		chunk = math.MaxInt
	}
	for len(others) > 0 && (mute || d.Ready(now, false)) {
		// At least one row goes, or a restless header would starve the rest.
		d.painter.paint(others[0])
		others = others[1:]
		if d.painter.size() >= chunk {
			d.flush(now, frame.TimeS)
		}
	}
	if d.painter.size() > 0 || now.Sub(d.pacer.last.at) >= idleQueryPeriod {
		d.flush(now, frame.TimeS)
	}
	return len(others) == 0
}

// Prod repeats the latest query if nothing has been written for long, in case its answer was lost.
func (d *Display) Prod(now time.Time) {
	if d.Awaiting() && now.Sub(d.wroteAt) >= repeatPeriod && d.unwritten.Load() == 0 {
		d.painter.query(d.pacer.last.column)
		d.pacer.repeats++
		d.write(now)
	}
}

// flush ends a write with a query, unless too many are unanswered.
func (d *Display) flush(now time.Time, timeS float64) {
	if len(d.pacer.pending) == maxPending {
		d.write(now)
		return
	}
	d.painter.query(d.pacer.nextColumn())
	d.write(now)
	d.pacer.asked(now, timeS)
}

func (d *Display) write(now time.Time) {
	if data := d.painter.take(); len(data) > 0 {
		d.pacer.wrote(len(data))
		d.wroteAt = now
		d.unwritten.Add(1)
		d.writes <- data
	}
}
