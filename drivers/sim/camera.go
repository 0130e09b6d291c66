package sim

import (
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/vision"
	"falconer/drivers/sim/render"
)

const (
	frameInterval = time.Second / 30
	frameLatency  = 50 * time.Millisecond
	frameLoss     = 0.05
	pixelNoise    = 0.5
	mountErrorDeg = 1
	mountError    = 0.003 // m
)

// camera is the optics and timing that both cameras share.
type camera struct {
	name   device.Name
	lens   vision.Lens
	mount  geom.Pose // as it truly is
	chance chance
	studio *studio // nil unless a detector is shown its images

	nextFrame  time.Duration
	seen       device.Frame    // in the last exposure
	picture    *render.Picture // of the same, in a studio
	stuck      bool            // on that exposure
	developing []device.Frame  // taken, and not yet through the detector
}

func newCamera(name device.Name, spec profile.Camera, c chance) camera {
	mount := spec.Mount()
	twist := c.withinEach(geom.Radians(mountErrorDeg))
	mount.Rotation = geom.FromEuler(twist.X, twist.Y, twist.Z).Mul(mount.Rotation)
	mount.Position = mount.Position.Add(c.withinEach(mountError))
	return camera{name: name, lens: spec.Lens(), mount: mount, chance: c}
}

// due reports whether a frame is taken now and will reach the station.
func (c *camera) due(now time.Duration) bool {
	if now < c.nextFrame {
		return false
	}
	c.nextFrame = (now/frameInterval + 1) * frameInterval
	return !c.chance.mishap(frameLoss)
}

// expose takes an image. A frozen camera takes one more, and then keeps it.
func (c *camera) expose(look func() device.Frame, frozen bool) {
	if frozen && c.stuck {
		return
	}
	c.seen, c.stuck = look(), frozen
	if c.studio != nil {
		c.picture = c.studio.compose()
	}
}

// develop queues the last exposure as taken now, or has the detector find what is truly in its picture.
func (c *camera) develop(now time.Duration) {
	if c.studio != nil {
		c.studio.detector.Show(now, c.picture.Draw)
		return
	}
	frame := c.seen
	frame.Camera, frame.At = c.name, now
	c.developing = append(c.developing, frame)
}

// developed returns the frame, if any, that leaves the detector now.
func (c *camera) developed(now time.Duration) (device.Frame, bool) {
	if c.studio != nil {
		if frame, ready := c.studio.detector.Found(); ready {
			c.developing = append(c.developing, frame)
		}
	}
	if len(c.developing) == 0 || now < c.developing[0].At+frameLatency {
		return device.Frame{}, false
	}
	frame := c.developing[0]
	c.developing = append(c.developing[:0], c.developing[1:]...)
	return frame, true
}

// project returns the noisy image of a point in the body frame, and whether it is in view.
func (c *camera) project(point geom.Vec3) (vision.Pixel, bool) {
	pixel, inView := c.lens.Project(c.mount.Unapply(point))
	if inView {
		pixel.U += c.chance.jitter(pixelNoise)
		pixel.V += c.chance.jitter(pixelNoise)
	}
	return pixel, inView
}
