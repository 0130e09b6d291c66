package jawcal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/view"
	"falconer/drivers/board"
	"falconer/drivers/link"
)

// The jaws are at a stop when the means of two spans of stillTicks differ by
// less than stillCounts. That is well before the board cuts a stalled motor.
const (
	stillTicks  = 25
	stillCounts = 1.5
)

// sample is one tick: the latest report, and the drive that was sent after it.
type sample struct {
	at, reportedAt time.Duration
	count, current float64
	drive          float64
}

// motor is the gripper board, worked by hand.
type motor struct {
	port            link.Port
	driver          *board.Driver
	next            func() time.Duration
	countsPerRadian float64

	latest    sample
	simulated bool
}

func newMotor(settings profile.Gripper, port link.Port, next func() time.Duration) *motor {
	// The driver reports an angle, which this scale turns back into the count.
	settings.OpenCount, settings.ClosedCount = 0, board.MaxCount
	countsPerRadian := board.MaxCount / geom.Radians(settings.MaxDeg)
	return &motor{port: port, driver: board.NewGripper(settings), next: next, countsPerRadian: countsPerRadian}
}

// tick takes the board's report and sends a drive, or a stop if the link has a fault.
func (m *motor) tick(drive float64) (fault error) {
	now := m.next()
	m.port.Receive(now, m.driver.Receive)
	var readings device.Readings
	health := m.driver.Report(now, &readings)
	if cause := cmp.Or(m.port.State().Fault, health.Fault, firstWarning(readings.Notices)); cause != "" {
		fault, drive = errors.New(view.Plain(cause)), 0
	}
	m.driver.Transmit(now, &device.Commands{JawDrive: drive}, func(data []byte) { m.port.Send(now, data) })
	report := readings.Gripper
	m.simulated = health.Simulated
	m.latest = sample{
		at: now, reportedAt: report.At, drive: drive,
		count: report.Value.Angle * m.countsPerRadian, current: report.Value.Current,
	}
	return fault
}

func firstWarning(notices []device.Notice) string {
	for _, notice := range notices {
		if notice.Severity != device.Info {
			return notice.Text
		}
	}
	return ""
}

// stop is repeated in case a frame is lost.
func (m *motor) stop() {
	for range 5 {
		_ = m.tick(0) // a board that cannot hear is stopped by its own watchdog
	}
}

func (m *motor) connect(ctx context.Context) error {
	const patience = 5 * time.Second // an Uno resets when its port is opened
	fault := m.tick(0)
	for deadline := m.latest.at + patience; fault != nil && ctx.Err() == nil; fault = m.tick(0) {
		if m.latest.at > deadline {
			return fmt.Errorf("no gripper board: %w", fault)
		}
	}
	return ctx.Err()
}

// hold keeps up a drive for a time, and returns its ticks. It ends sooner if done, unless nil, says so.
func (m *motor) hold(ctx context.Context, drive float64, length time.Duration, done func([]sample) bool) ([]sample, error) {
	var samples []sample
	end := m.latest.at + length
	for ctx.Err() == nil {
		if fault := m.tick(drive); fault != nil {
			return nil, fmt.Errorf("lost the gripper board: %w", fault)
		}
		samples = append(samples, m.latest)
		if m.latest.at >= end || done != nil && done(samples) {
			return samples, nil
		}
	}
	return nil, ctx.Err()
}

// stroke is a run at full drive, from rest until stalled at a stop.
type stroke struct {
	samples    []sample
	start, end float64 // counts
}

// moving leaves out the stall. It is never empty.
func (s stroke) moving() []sample {
	for i, at := range s.samples {
		if math.Abs(at.count-s.end) < 2*stillCounts {
			return s.samples[:i+1]
		}
	}
	return s.samples
}

func (m *motor) toStop(ctx context.Context, drive float64) (stroke, error) {
	const (
		longest    = 30 * time.Second // the slowest jaws that a profile allows need 24 s
		leastTicks = 3 * stillTicks   // by which even a sluggish motor is under way
	)
	stalled := func(samples []sample) bool {
		if len(samples) < leastTicks {
			return false
		}
		recent := last(samples, 2*stillTicks)
		return math.Abs(meanCount(recent[:stillTicks])-meanCount(recent[stillTicks:])) < stillCounts
	}
	samples, err := m.hold(ctx, drive, longest, stalled)
	if err != nil {
		return stroke{}, err
	}
	if !stalled(samples) {
		return stroke{}, fmt.Errorf("the jaws met no stop in %v", longest)
	}
	_, err = m.hold(ctx, 0, restTime, nil)
	return stroke{samples: samples, start: samples[0].count, end: meanCount(last(samples, stillTicks))}, err
}

// pulse starts and stops the motor both ways, clear of the stops that the
// closing stroke ran between. The samples begin at rest.
func (m *motor) pulse(ctx context.Context, closed stroke) ([]sample, error) {
	const pulses, longest = 10, 400 * time.Millisecond
	moving := closed.moving()
	length := min(longest, (moving[len(moving)-1].at-moving[0].at)/5)
	var samples []sample
	for range pulses {
		drive := closing
		if share := (m.latest.count - closed.start) / (closed.end - closed.start); share > 0.5 {
			drive = opening
		}
		driven, err := m.hold(ctx, drive, length, nil)
		if err != nil {
			return nil, err
		}
		resting, err := m.hold(ctx, 0, restTime, nil)
		if err != nil {
			return nil, err
		}
		samples = slices.Concat(samples, driven, resting)
	}
	return samples, nil
}

func meanCount(samples []sample) float64 {
	sum := 0.0
	for _, s := range samples {
		sum += s.count
	}
	return sum / float64(len(samples))
}
