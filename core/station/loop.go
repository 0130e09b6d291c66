package station

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"falconer/core/device"
	"falconer/core/view"
)

// Loop runs a station in real time, and is the only way that other goroutines
// reach it. It implements [view.Station].
type Loop struct {
	station  *Station
	devices  Devices
	recorder Recorder
	clock    func() time.Duration

	latest   atomic.Pointer[view.Snapshot]
	health   atomic.Pointer[view.Health]
	requests chan submission
	stopped  chan struct{}
	timing   timing

	turn        Turn
	askers      []chan error // of the turn's requests
	checkpoints Checkpoints
}

type submission struct {
	request view.Request
	answer  chan error
}

var errOperatorLost = errors.New("the simulator has cut the operator off")

// NewLoop joins a station to its devices and its log. The clock is monotonic.
func NewLoop(station *Station, devices Devices, recorder Recorder, clock func() time.Duration) *Loop {
	const queued = 64
	l := &Loop{
		station: station, devices: devices, recorder: recorder, clock: clock,
		requests: make(chan submission, queued), stopped: make(chan struct{}),
	}
	l.tick()
	return l
}

// Snapshot implements [view.Station].
func (l *Loop) Snapshot() *view.Snapshot { return l.latest.Load() }

// SetHealth gives the snapshots the computer's state from now on. Any goroutine may call it.
func (l *Loop) SetHealth(health *view.Health) { l.health.Store(health) }

// Submit implements [view.Station].
func (l *Loop) Submit(request view.Request) error {
	answer := make(chan error, 1)
	select {
	case l.requests <- submission{request, answer}:
	default:
		return errors.New("too many requests at once")
	}
	select {
	case err := <-answer:
		return err
	case <-l.stopped:
		return errors.New("the station has stopped")
	}
}

// Run ticks until the context ends, then leaves the vehicle in the
// autopilot's hands. It does so too if a controller panics, and returns that.
func (l *Loop) Run(ctx context.Context) (err error) {
	const patience = 6 * time.Second // a little longer than the driver gives an order
	defer close(l.stopped)
	ticker := time.NewTicker(Period)
	defer ticker.Stop()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the station failed: %v\n%s", cause, debug.Stack())
			l.bailOut(ticker, patience)
		}
	}()
	for ctx.Err() == nil {
		<-ticker.C
		l.tick()
	}
	l.turn.Shutdown = true
	for deadline := l.clock() + secureLimit + patience; ; {
		<-ticker.C
		l.tick()
		if l.station.Released() || l.clock() > deadline {
			return nil
		}
	}
}

func (l *Loop) tick() {
	now, interval := l.clock(), Period
	if last := l.station.tick.Now; last > 0 {
		interval = now - last
	}
	var disturbance Disturbance
	if simulator, simulated := l.devices.(Disturber); simulated {
		disturbance = simulator.Disturbance()
	}
	turn := &l.turn
	turn.Now, turn.Log = now, disturbance.Spoil(l.logState())
	turn.Readings = *l.devices.Read(now)
	l.takeRequests(disturbance)

	checkpoint := l.checkpoints.Take(l.station)
	refusals := l.station.Play(turn)
	l.devices.Write(now, turn.Commands)
	l.recorder.Note(turn, checkpoint)
	turn.Shutdown = false

	snapshot := l.station.Snapshot()
	snapshot.Timing, snapshot.Health = l.timing.shown, l.health.Load()
	l.recorder.Record(now, snapshot, l.devices.Traffic())
	l.latest.Store(snapshot)
	// Answers wait for the snapshot, so that whoever asked sees the effect.
	for i, asker := range l.askers {
		asker <- refusals[i]
	}
	time.Sleep(disturbance.Work)
	l.timing.add(interval, l.clock()-now)
}

// logState adds the loop's own health to the recorder's.
func (l *Loop) logState() LogState {
	log := l.recorder.State()
	l.timing.shown.LogDropped = log.Dropped
	log.Dropped += l.timing.shown.Skipped
	log.Work = l.timing.lastWork
	return log
}

// takeRequests puts those that are waiting into the turn.
func (l *Loop) takeRequests(disturbance Disturbance) {
	l.turn.Requests, l.askers = l.turn.Requests[:0], l.askers[:0]
	for range len(l.requests) {
		submitted := <-l.requests
		if disturbance.OperatorLost {
			submitted.answer <- errOperatorLost
			continue
		}
		l.turn.Requests = append(l.turn.Requests, submitted.request)
		l.askers = append(l.askers, submitted.answer)
	}
}

// bailOut closes the gas and asks for the autopilot's hold without the station,
// whose state can no longer be trusted.
func (l *Loop) bailOut(ticker *time.Ticker, patience time.Duration) {
	const blindPatience = 200 * time.Millisecond
	commands := device.Commands{Flight: l.station.lastResort()}
	for deadline := l.clock() + patience; l.clock() < deadline; <-ticker.C {
		now := l.clock()
		autopilot, read := l.tryRead(now)
		if !read {
			// Unable to see a take-over, it must not go on asking.
			autopilot, deadline = l.turn.Readings.Autopilot, min(deadline, now+blindPatience)
			autopilot.Pending = device.OrderHold
		}
		if autopilot.Status.Value.Mode != device.ModeComputer {
			commands.Flight.Setpoint = device.Setpoint{}
			if commands.Flight.Order == device.OrderHold {
				commands.Flight.Order = device.OrderNone // the pilot or a failsafe came first
			}
		}
		l.devices.Write(now, commands)
		if autopilot.Pending == device.OrderNone && commands.Flight.Order == device.OrderNone {
			return
		}
		commands.Flight.Order = device.OrderNone
	}
}

// tryRead survives a driver that panics, which may be what stopped the loop.
func (l *Loop) tryRead(now time.Duration) (autopilot device.Autopilot, read bool) {
	defer func() { _ = recover() }()
	return l.devices.Read(now).Autopilot, true
}
