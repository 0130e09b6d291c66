package process

import (
	"context"
	"image"
	"sync"
	"time"

	"falconer/core/device"
	"falconer/drivers/camera"
)

const (
	// restartTime is how long a restart keeps the simulated camera dark. A real
	// one must load OpenCV and open its device, and lockstep would hide that.
	restartTime = time.Second
	// maxBehind pictures wait for the child in real time.
	maxBehind = 2
)

// Trials keep every core busy, so a slow answer is no sign of a hang.
var pipedPatience = patience{first: 20 * time.Second, next: 5 * time.Second}

// Darkroom is a child that looks at the simulator's pictures. One goroutine must use it.
type Darkroom struct {
	health
	program  string
	job      Job
	lockstep bool

	pictures chan picture
	finished chan struct{} // of each picture, in lockstep
	found    chan device.Frame
	stop     context.CancelFunc
	running  sync.WaitGroup
	closing  sync.Once
}

type picture struct {
	at   time.Duration
	draw func(*image.Gray)
}

// StartDarkroom starts the child at the first picture. In lockstep Show waits
// for it, so that a seed fixes a run; otherwise nothing ever does.
func StartDarkroom(program string, job Job, lockstep bool) *Darkroom {
	ctx, stop := context.WithCancel(context.Background())
	job.Source = Piped
	d := &Darkroom{
		health: health{camera: job.Camera}, program: program, job: job, lockstep: lockstep, stop: stop,
		pictures: make(chan picture, maxBehind), finished: make(chan struct{}, 1), found: make(chan device.Frame, maxWaiting),
	}
	d.running.Go(func() { d.work(ctx) })
	return d
}

// Show hands over an image taken at a time. Draw is called on another goroutine.
func (d *Darkroom) Show(at time.Duration, draw func(*image.Gray)) {
	select {
	case d.pictures <- picture{at, draw}:
		if d.lockstep {
			<-d.finished
		}
	default:
		d.drop()
	}
}

// Found returns what was in the oldest image not yet returned, if it is ready.
func (d *Darkroom) Found() (device.Frame, bool) {
	select {
	case frame := <-d.found:
		return frame, true
	default:
		return device.Frame{}, false
	}
}

// Close ends the child and waits for it.
func (d *Darkroom) Close() error {
	d.stop()
	d.closing.Do(func() { close(d.pictures) })
	d.running.Wait()
	return nil
}

func (d *Darkroom) work(ctx context.Context) {
	canvas := image.NewGray(image.Rect(0, 0, d.job.Calibration.Width, d.job.Calibration.Height))
	var running *child
	var darkUntil time.Duration
	for next := range d.pictures {
		if next.at >= darkUntil {
			next.draw(canvas)
			var reason string
			running, reason = d.look(ctx, running, canvas, next.at)
			if running == nil {
				darkUntil = next.at + max(restartTime, d.fail(reason))
			}
		}
		if d.lockstep {
			d.finished <- struct{}{}
		}
	}
	if running != nil {
		running.stop(nil)
	}
}

// look shows one image to a child, which it starts if given none. It returns
// the child, or nil and why it ended.
func (d *Darkroom) look(ctx context.Context, running *child, canvas *image.Gray, at time.Duration) (*child, string) {
	var err error
	if running == nil {
		if running, err = startChild(ctx, d.program, d.job, pipedPatience); err != nil {
			return nil, err.Error()
		}
	}
	err = running.send(canvas.Pix)
	if err == nil {
		err = running.receive(func(datagram []byte) { d.keep(at, datagram) })
	}
	if err != nil {
		return nil, running.stop(err)
	}
	return running, ""
}

func (d *Darkroom) keep(at time.Duration, datagram []byte) {
	markers, err := camera.Markers(datagram)
	if err != nil || len(d.found) == cap(d.found) {
		d.drop()
		return
	}
	d.succeed()
	d.found <- device.Frame{Camera: d.camera, At: at, Markers: markers}
}
