package tui

import (
	"math"
	"sync"
	"time"

	"falconer/core/view"
	"falconer/tui/display"
	"falconer/tui/screen"
)

const (
	// parkedPeriod is the time between frames while only sensor noise changes.
	parkedPeriod = 950 * time.Millisecond
	// livelyTime is how long a parked vehicle is shown at the full rate after a key or any news.
	livelyTime = 3 * time.Second
	// watcherShare is what each console adds to the time between a watcher's
	// frames, so that a crowd costs the station no more than a few do.
	watcherShare = 25 * time.Millisecond
	// pressingPeriod bounds the frames that a flood of keys or resizes can ask for.
	pressingPeriod = 10 * time.Millisecond
	// delaysPeriod is the least time between changes of the round trip on screen.
	delaysPeriod = time.Second
)

// drawing lets the consoles of one process draw one at a time, so that they
// never hold every core when the control loop is due.
var drawing sync.Mutex

// frames decides when the screen is due to be drawn again.
type frames struct {
	owed     bool // until a frame has gone whole
	pressing bool // a key or an alarm waits to show
	stalled  bool // the screen has been sent word of a stall

	gist                         gist
	pose                         view.Flight // at the latest movement
	stirredAt, drawnAt, delaysAt time.Time
	pressedAt                    time.Time // of the latest pressing frame
}

// gist is what must show at once, even while the vehicle is parked.
type gist struct {
	status       view.Status
	message      uint64
	alarms       int
	silent, seen bool
	notice       *screen.Notice
}

func gistOf(state screen.State) gist {
	snapshot, status := state.Snapshot, state.Snapshot.Status
	status.TimeS, status.Dropped = 0, 0
	return gist{
		status: status, message: snapshot.LastMessage(), alarms: len(snapshot.Alarms),
		silent: state.Silence > 0, seen: snapshot.Target.Seen, notice: state.Notice,
	}
}

// moved reports whether the vehicle has been carried or turned, by more than its sensors' noise.
func moved(from, to view.Flight) bool {
	const noiseM, noiseDeg = 0.3, 3
	yawed := math.Abs(math.Remainder(to.HeadingDeg-from.HeadingDeg, 360))
	turned := max(math.Abs(to.RollDeg-from.RollDeg), math.Abs(to.PitchDeg-from.PitchDeg), yawed)
	carried := max(math.Hypot(to.NorthM-from.NorthM, to.EastM-from.EastM), math.Abs(to.HeightM-from.HeightM))
	return turned > noiseDeg || carried > noiseM
}

// stir notes that the operator did something.
func (f *frames) stir(now time.Time) {
	f.owed, f.pressing, f.stirredAt = true, true, now
}

// consider is called at each tick.
func (f *frames) consider(state screen.State, prompting bool, now time.Time) {
	if latest := gistOf(state); latest != f.gist || prompting || moved(f.pose, state.Snapshot.Flight) {
		f.gist, f.pose, f.stirredAt = latest, state.Snapshot.Flight, now
	}
	status := state.Snapshot.Status
	parked := !status.Armed && (!status.Running || status.Waiting)
	var period time.Duration
	if status.CommanderID != state.Console {
		period = min(time.Duration(len(state.Snapshot.Consoles))*watcherShare, parkedPeriod)
	}
	if parked && now.Sub(f.stirredAt) >= livelyTime {
		period = parkedPeriod
	}
	f.owed = f.owed || f.stirredAt.Equal(now) || now.Sub(f.drawnAt) >= period
}

// paint sends the present state if it is due and the link has room. During a
// stall it says so once and then waits, so that no backlog builds up.
func (m *model) paint() {
	f := &m.frames
	if m.state.Stalled && f.stalled {
		m.display.Prod(m.now)
		return
	}
	f.pressing = f.pressing || m.watch.bell || m.state.Stalled != f.stalled
	if f.pressing && m.now.Sub(f.pressedAt) < pressingPeriod {
		return // the pause after the keys, or the next tick, draws it
	}
	if !f.owed && !f.pressing || !m.display.Ready(m.now, f.pressing) {
		f.stalled = f.stalled || m.state.Stalled
		return
	}
	if f.pressing {
		f.pressedAt = m.now
	}
	if m.watch.bell {
		m.display.Ring()
		m.watch.bell = false
	}
	m.draw()
}

// draw composes a frame, and sends as much of it as the link has room for.
func (m *model) draw() {
	drawing.Lock()
	defer drawing.Unlock()
	f := &m.frames
	m.showDelays()
	m.state.Prompt = m.prompt.shown(m.now)
	frame, timeS := screen.Compose(m.state), m.state.Snapshot.TimeS
	whole := m.display.Paint(display.Frame{Rows: frame.Rows, Head: frame.Head, Foot: frame.Foot, TimeS: timeS}, m.now)
	f.owed, f.pressing, f.stalled, f.drawnAt = !whole, false, m.state.Stalled, m.now
	if !m.display.Answers() && !m.presence.recovering(m.now) {
		m.shownS = timeS // all that can be known of a terminal that does not answer
	}
}

// showDelays changes the figures only when they have moved, since each change costs bytes.
func (m *model) showDelays() {
	if m.now.Sub(m.frames.delaysAt) < delaysPeriod {
		return
	}
	differs := func(shown, now time.Duration) bool {
		return shown == 0 && now > 0 || (now-shown).Abs() > max(shown/5, 20*time.Millisecond)
	}
	roundTrip, behind := m.display.Delays(m.now)
	if differs(m.state.RoundTrip, roundTrip) || differs(m.state.Behind, behind) {
		m.state.RoundTrip, m.state.Behind, m.frames.delaysAt = roundTrip, behind, m.now
	}
}
