package logs

import (
	"cmp"
	"time"

	"falconer/core/device"
	"falconer/core/view"
)

const (
	// margin is how much a run holds before and after its mission.
	margin         = 10 * time.Second
	samplePeriod   = 20 * time.Millisecond
	progressPeriod = 500 * time.Millisecond
)

// outcomeCutShort is the outcome of a run that was closed while its mission ran.
const outcomeCutShort = "the station stopped first"

// tick is one call of [Recorder.Record], with its own copy of the traffic.
type tick struct {
	now      time.Duration
	snapshot *view.Snapshot
	traffic  []device.Traffic
	dropped  uint64 // ticks lost so far
	// opensAt is the wall clock if a run opens with this tick, and otherwise nil.
	opensAt *time.Time
}

// recording decides what of each tick goes into one run.
type recording struct {
	*writer
	began         time.Duration // of the first tick, in the margin
	droppedBefore uint64

	opened   bool // the mission has started
	activeAt time.Duration
	progress progress

	status                   *view.Status // as last written
	checks                   []view.Check
	lastMessage              uint64
	nextSample, nextProgress time.Duration
}

func (r *recording) add(t tick) {
	s := t.snapshot
	r.now = t.now
	if r.status == nil || differs(*r.status, s.Status) {
		r.status = &s.Status
		emit(r.writer, statusStream, r.status)
	}
	if r.opened {
		r.addChecks(s.Checks)
	}
	for i := range s.Messages {
		if message := &s.Messages[i]; message.Number > r.lastMessage {
			r.lastMessage = message.Number
			emit(r.writer, messageStream, message)
		}
	}
	if due(&r.nextSample, t.now, samplePeriod) {
		emit(r.writer, flightStream, &s.Flight)
		emit(r.writer, setpointStream, &s.Setpoint)
		emit(r.writer, targetStream, &s.Target)
		emit(r.writer, torchStream, s.Torch)
		emit(r.writer, clawStream, s.Claw)
	}
	emit(r.writer, gripperStream, s.Gripper)
	for _, traffic := range t.traffic {
		r.raw(route{link: traffic.Link, sent: traffic.Sent}, traffic.At, traffic.Bytes)
	}

	if s.Running || s.Armed {
		r.activeAt = t.now
	}
	ended := r.opened && !s.Running && r.progress.Outcome == "" && s.Outcome != ""
	if ended {
		r.progress.Outcome = s.Outcome
	}
	r.progress.LoggedS, r.progress.Dropped = (t.now - r.began).Seconds(), t.dropped-r.droppedBefore
	if due(&r.nextProgress, t.now, progressPeriod) || ended {
		emit(r.writer, progressStream, &r.progress)
	}
}

func differs(a, b view.Status) bool {
	a.TimeS = b.TimeS
	return a != b
}

// due reports whether now is the first tick of a period.
func due(next *time.Duration, now, period time.Duration) bool {
	if now < *next {
		return false
	}
	*next = now.Truncate(period) + period
	return true
}

// addChecks writes every check at first, and later those whose verdict changes.
func (r *recording) addChecks(checks []view.Check) {
	for i := range checks {
		if i >= len(r.checks) || r.checks[i].Name != checks[i].Name || r.checks[i].OK != checks[i].OK {
			emit(r.writer, checkStream, &checks[i])
		}
	}
	r.checks = checks
}

// over reports whether the margin after the mission is complete.
func (r *recording) over() bool { return r.now-r.activeAt >= margin }

func (r *recording) finish() error {
	if r.status.Running {
		r.progress.Outcome = cmp.Or(r.progress.Outcome, outcomeCutShort)
	}
	emit(r.writer, progressStream, &r.progress)
	return r.close()
}
