package logs

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"falconer/core/device"
	"falconer/core/station"
	"falconer/core/view"
	"falconer/drivers/mavlink/wire"
)

const (
	// queueTicks lets the disk stall for 10 s before anything is lost.
	queueTicks = int(10 * time.Second / station.Period)
	// lateTicks in the queue break the promise that at most 1 s is unsynced.
	lateTicks = int(time.Second / station.Period)
	// batchTicks are written at once, since waking for each would cost more than writing it.
	batchTicks = 10
)

// Header is what every run of a recorder is given.
type Header struct {
	Profile  string            // TOML
	Missions map[string]string // TOML by name; only the run's own is stored
	Now      func() time.Time  // the wall clock; nil is time.Now
	// Lossless is for simulated time: Record waits for the disk instead of
	// dropping, and the run is named by the time that it returns.
	Lossless bool
}

// tick is one call of [Recorder.Record], with its own copy of the traffic.
type tick struct {
	stamp
	snapshot *view.Snapshot
	news     []view.Message // the journal's, since the last tick that was queued
	traffic  []device.Traffic
	turn     *turn // nil if none was noted
	// opensAt is the wall clock if a run opens with this tick, and otherwise nil.
	opensAt *time.Time
}

// stamp is when a tick came, and how many had been lost by then.
type stamp struct {
	now     time.Duration
	dropped uint64
}

// Recorder writes runs into a folder. It implements [station.Recorder].
// Note and Record are for one goroutine, State and Close for any.
type Recorder struct {
	header Header
	last   *view.Snapshot                  // of the last tick that was queued
	turns  uint64                          // noted so far
	noted  *turn                           // for the next tick
	keys   map[device.Name]*wire.KeyEraser // for each MAVLink link

	queue   chan tick
	wake    chan struct{}
	opened  chan struct{}
	dropped atomic.Uint64
	health  atomic.Pointer[station.LogState]

	stopOnce      sync.Once
	stop, stopped chan struct{}
	err           error // the first that spoiled a run; set before stopped closes
}

var _ station.Recorder = (*Recorder)(nil)

// NewRecorder makes the folder if need be. It cannot fail: a station must start
// on a full disk too, and State says what is wrong.
func NewRecorder(dir string, header Header) *Recorder {
	if header.Now == nil {
		header.Now = time.Now
	}
	r := &Recorder{
		header: header, last: new(view.Snapshot),
		keys:  map[device.Name]*wire.KeyEraser{device.FlightController: {}, device.CarrierVehicle: {}},
		queue: make(chan tick, queueTicks), wake: make(chan struct{}, 1), opened: make(chan struct{}, 1),
		stop: make(chan struct{}), stopped: make(chan struct{}),
	}
	s := &scribe{Recorder: r, dir: dir}
	s.probe()
	go s.work()
	return r
}

// Note copies the station's turn, to be queued with the next tick.
func (r *Recorder) Note(played *station.Turn, checkpoint *station.Checkpoint) {
	r.turns++
	r.noted = &turn{Number: r.turns, Checkpoint: checkpoint, Turn: played.Clone()}
}

// Record queues one tick. It keeps the snapshot and copies the traffic.
func (r *Recorder) Record(now time.Duration, snapshot *view.Snapshot, traffic []device.Traffic) {
	last := r.last
	t := tick{
		stamp: stamp{now: now, dropped: r.dropped.Load()}, snapshot: snapshot, news: messagesSince(last, snapshot),
		traffic: r.copyTraffic(traffic), turn: r.noted,
	}
	r.noted = nil
	// Every mission has its own run. One by hand opens only if none is under way.
	missionStarts, handStarts := snapshot.Running && !last.Running, snapshot.Recording && !last.Recording
	if missionStarts || handStarts && !snapshot.Running {
		t.opensAt = new(r.header.Now())
	}
	if !r.enqueue(t) {
		r.dropped.Add(1)
		return
	}
	r.last = snapshot
	// An export made as a mission ends, or after a mark, must find that in the file.
	urgent := snapshot.Running != last.Running || snapshot.Recording != last.Recording || len(t.news) > 0
	if urgent || len(r.queue) >= batchTicks {
		select {
		case r.wake <- struct{}{}:
		default:
		}
	}
	if t.opensAt != nil && r.header.Lossless {
		select {
		case <-r.opened:
		case <-r.stopped:
		}
	}
}

// enqueue reports whether the tick found room. Only a lossless recorder waits for it.
func (r *Recorder) enqueue(t tick) bool {
	if r.header.Lossless {
		select {
		case r.queue <- t:
			return true
		case <-r.stopped:
			return false
		}
	}
	select {
	case r.queue <- t:
		return true
	default:
		return false
	}
}

// messagesSince returns the messages that one snapshot has and an earlier one lacks.
func messagesSince(earlier, later *view.Snapshot) []view.Message {
	count := min(later.LastMessage()-earlier.LastMessage(), uint64(len(later.Messages)))
	return later.Messages[len(later.Messages)-int(count):]
}

// copyTraffic returns a copy that outlasts the tick, with any signing key blanked.
func (r *Recorder) copyTraffic(traffic []device.Traffic) []device.Traffic {
	size := 0
	for i := range traffic {
		size += len(traffic[i].Bytes)
	}
	all := make([]byte, 0, size)
	clone := slices.Clone(traffic)
	for i, crossed := range traffic {
		start := len(all)
		all = append(all, crossed.Bytes...)
		clone[i].Bytes = all[start:]
		if eraser := r.keys[crossed.Link]; eraser != nil && !crossed.Sent {
			eraser.Erase(clone[i].Bytes)
		}
	}
	return clone
}

// State returns the recorder's health. Dropped counts ticks.
func (r *Recorder) State() station.LogState {
	state := *r.health.Load()
	state.Dropped = r.dropped.Load()
	if !r.header.Lossless && len(r.queue) > lateTicks {
		state.Fault = cmp.Or(state.Fault, "the log's disk is more than 1 s behind")
	}
	return state
}

// Close writes what is queued and ends the run. It returns the first error
// that kept any run from being recorded whole.
func (r *Recorder) Close() error {
	r.stopOnce.Do(func() { close(r.stop) })
	<-r.stopped
	return r.err
}
