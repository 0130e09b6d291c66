package station

import (
	"time"

	"falconer/core/device"
	"falconer/core/view"
)

// Period is the time between ticks.
const Period = 10 * time.Millisecond

// Devices is the vehicle, real or simulated. No call blocks.
type Devices interface {
	// Read returns readings that stay valid until the next Read.
	Read(now time.Duration) *device.Readings
	Write(now time.Duration, commands device.Commands)
	// Traffic returns the bytes of the last Read and Write, valid until the next Read.
	Traffic() []device.Traffic
}

// Disturber is [Devices] whose simulator can also make the station's own computer fail.
type Disturber interface {
	Disturbance() Disturbance
}

// Disturbance is the simulated faults of the station's computer that are in force.
type Disturbance struct {
	Work         time.Duration // that every tick takes, at least
	DiskFull     bool
	OperatorLost bool // no request gets through
}

// Spoil returns the state as the faults leave it.
func (d Disturbance) Spoil(log LogState) LogState {
	log.Work = max(log.Work, d.Work)
	if d.DiskFull {
		log.Fault = "no space left on device (simulated)"
	}
	return log
}

// Recorder keeps the run log. No call waits for the disk.
type Recorder interface {
	// Note is called every tick, before Record. The turn is valid only during
	// the call. The checkpoint, which most ticks lack, is from just before it.
	Note(turn *Turn, checkpoint *Checkpoint)
	// Record is called every tick. A run begins when Running turns true.
	Record(now time.Duration, snapshot *view.Snapshot, traffic []device.Traffic)
	State() LogState
}

// LogState is the health of the recorder and of the loop. Whatever a wall clock
// measures reaches the station here, so that a log can be run through it again.
type LogState struct {
	Run     string // the current or latest run's name
	Fault   string // why a run cannot be recorded; empty when it can
	Dropped uint64
	// Work is how long the tick before took. The loop fills it in, not the recorder.
	Work time.Duration
}
