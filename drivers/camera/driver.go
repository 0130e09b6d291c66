package camera

import (
	"fmt"
	"time"

	"falconer/core/device"
	"falconer/core/profile"
	"falconer/drivers/board/frame"
)

const (
	silenceLimit = 500 * time.Millisecond
	// maxQueued images wait for a tick. Past that the oldest are dropped.
	maxQueued = 8
)

// Driver is the station's side of one camera.
type Driver struct {
	name     device.Name
	sequence frame.Sequence
	poses    poseReader

	// The ring has room to decode into while the last tick's frames are in use.
	ring            [2 * maxQueued]slot
	first, received int // the queue's ends, counted from the start

	heard     bool
	heardAt   time.Duration
	refusal   error  // why the latest datagram was of no use
	damaged   uint64 // datagrams refused since the last good one
	simulated bool
	dropped   uint64
}

type slot struct {
	image
	takenAt time.Duration
}

// ForProfile returns the driver of the profile's [device.DownCamera] or [device.TorchCamera].
func ForProfile(name device.Name, p *profile.Profile) *Driver {
	d := &Driver{name: name, poses: newPoseReader(name, p)}
	for i := range d.ring {
		d.ring[i].image = newImage()
	}
	return d
}

// slot returns the place of the nth image since the start.
func (d *Driver) slot(n int) *slot { return &d.ring[n%len(d.ring)] }

// Receive takes one datagram from the detector.
func (d *Driver) Receive(arrived time.Duration, data []byte) {
	next := d.slot(d.received)
	d.refusal = d.decode(data, &next.image)
	next.takenAt = arrived - next.age
	if d.refusal == nil && d.received > 0 {
		d.refusal = next.checkNew(d.slot(d.received - 1))
	}
	if d.refusal != nil {
		d.dropped++
		d.damaged++
		return
	}
	if d.silent(arrived) {
		d.sequence = frame.Sequence{} // the detector may have restarted
	}
	if !isPose(data) { // poses are not numbered
		missed := d.sequence.Missed(frame.Open(data).Sequence)
		d.dropped += missed - min(missed, d.damaged) // those are counted already
		if next.cut {
			d.dropped++
		}
	}
	d.heard, d.heardAt, d.simulated, d.damaged = true, arrived, next.simulated, 0
	d.received++
	if d.received-d.first > maxQueued {
		d.first++
		d.dropped++
	}
}

func (d *Driver) decode(data []byte, into *image) error {
	if isPose(data) {
		if err := d.poses.decode(data, into); err != nil {
			return fmt.Errorf("the detector's pose is unusable: %w", err)
		}
		return nil
	}
	if len(data) == 0 || Measure(data) != len(data) {
		return errUnreadable
	}
	switch f := frame.Open(data); {
	case f.Version != frame.Version:
		return fmt.Errorf("the detector %s", frame.WrongVersion(f.Version))
	case f.Type != frame.Image || !into.decode(f.Payload):
		return errUnreadable
	case into.camera != d.name:
		return fmt.Errorf("the detector of %s sends to the port of %s", into.camera, d.name)
	case into.age > maxAge:
		return fmt.Errorf("the detector's images are more than %g s old", maxAge.Seconds())
	}
	return nil
}

func (d *Driver) silent(now time.Duration) bool { return !d.heard || now-d.heardAt > silenceLimit }

// Report appends the frames that came since the last call, empty ones too, and
// returns the link's health. Later calls to Receive reuse their slices.
func (d *Driver) Report(now time.Duration, into *device.Readings) device.Link {
	for ; d.first < d.received; d.first++ {
		s := d.slot(d.first)
		into.Frames = append(into.Frames, device.Frame{Camera: d.name, At: s.takenAt, Markers: s.markers, Blobs: s.blobs})
	}
	return device.Link{Name: d.name, Fault: d.fault(now), Simulated: d.simulated, Dropped: d.dropped}
}

func (d *Driver) fault(now time.Duration) string {
	switch {
	case !d.silent(now):
		return ""
	case d.refusal != nil:
		return d.refusal.Error()
	case d.heard:
		return "the detector is silent"
	}
	return "no images yet: is the detector running?"
}

// Transmit sends nothing, since a detector takes no commands.
func (d *Driver) Transmit(time.Duration, *device.Commands, func([]byte)) {}

// Reset starts afresh on a reopened port.
func (d *Driver) Reset() { d.heard, d.refusal = false, nil }
