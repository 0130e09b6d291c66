package sim

import (
	"image"
	"math"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/vision"
)

const (
	reflectorRange = 4.0 // m
	// Reflectors return light up to this far from the way that the target faces.
	reflectorAngleDeg = 75

	// Each of the glints on the snow flares with this chance a frame, and lasts
	// for a number of frames in this range.
	glintChance           = 0.1
	shortGlint, longGlint = 2, 8

	// A rendered spot is a Gaussian, in pixels and grey levels.
	spotWidth     = 1.5
	spotRadius    = 5
	spotPeak      = 230
	spotThreshold = 60
)

// torchCamera finds bright spots in infrared.
type torchCamera struct {
	camera
	arm        *torchArm
	reflectors []geom.Vec3 // in the target's frame
	ownMarker  float64     // m behind the tip; zero for none
	glints     [2]glint
	canvas     *image.Gray // nil unless images are rendered
}

type glint struct {
	at     vision.Pixel
	frames int // left to shine
}

func (w *World) lookAtTorch() device.Frame {
	var near *target
	if !w.faults.markersHidden {
		near = nearest(w.targets, w.tip())
	}
	return device.Frame{Blobs: w.torchCamera.see(w.pose(), near)}
}

// see returns the spots in one frame. The target may be nil.
func (c *torchCamera) see(body geom.Pose, near *target) []vision.Pixel {
	var blobs []vision.Pixel
	rods := c.arm.rods()
	if near != nil {
		target := relative(body, near.pose)
		// A vehicle at the target's heading looks at it from behind its origin.
		eye := target.Unapply(c.mount.Position)
		if eye.Norm() < reflectorRange && -eye.Level().Unit().X > math.Cos(geom.Radians(reflectorAngleDeg)) {
			for _, reflector := range c.reflectors {
				blobs = c.appendVisible(blobs, target.Apply(reflector), rods[:])
			}
		}
	}
	if c.ownMarker > 0 {
		// It is a band round the torch, which therefore cannot hide it.
		blobs = c.appendVisible(blobs, c.arm.model.AlongTorch(c.arm.angles, c.ownMarker), rods[:len(rods)-1])
	}
	blobs = c.appendGlints(blobs)
	if c.canvas != nil {
		blobs = c.render(blobs)
	}
	c.chance.Shuffle(len(blobs), func(i, j int) { blobs[i], blobs[j] = blobs[j], blobs[i] })
	return blobs
}

func (c *torchCamera) appendVisible(blobs []vision.Pixel, point geom.Vec3, obstacles []segment) []vision.Pixel {
	sight := segment{c.mount.Position, point}
	for _, rod := range obstacles {
		if sight.distanceTo(rod) < linkRadius {
			return blobs
		}
	}
	if pixel, inView := c.project(point); inView {
		blobs = append(blobs, pixel)
	}
	return blobs
}

func (c *torchCamera) appendGlints(blobs []vision.Pixel) []vision.Pixel {
	for i := range c.glints {
		g := &c.glints[i]
		if g.frames == 0 && c.chance.mishap(glintChance) {
			g.at = vision.Pixel{U: c.chance.Float64() * float64(c.lens.Width-1), V: c.chance.Float64() * float64(c.lens.Height-1)}
			g.frames = shortGlint + c.chance.IntN(longGlint-shortGlint+1)
		}
		if g.frames > 0 {
			g.frames--
			blobs = append(blobs, vision.Pixel{U: g.at.U + c.chance.jitter(pixelNoise), V: g.at.V + c.chance.jitter(pixelNoise)})
		}
	}
	return blobs
}

// render draws the spots and returns what the real detector makes of the image.
func (c *torchCamera) render(spots []vision.Pixel) []vision.Pixel {
	clear(c.canvas.Pix)
	for _, spot := range spots {
		u, v := int(math.Round(spot.U)), int(math.Round(spot.V))
		patch := image.Rect(u-spotRadius, v-spotRadius, u+spotRadius+1, v+spotRadius+1).Intersect(c.canvas.Rect)
		for y := patch.Min.Y; y < patch.Max.Y; y++ {
			for x := patch.Min.X; x < patch.Max.X; x++ {
				away := math.Hypot(float64(x)-spot.U, float64(y)-spot.V) / spotWidth
				level := &c.canvas.Pix[c.canvas.PixOffset(x, y)]
				*level = uint8(min(math.MaxUint8, float64(*level)+spotPeak*math.Exp(-away*away/2)))
			}
		}
	}
	return vision.FindBlobs(c.canvas, spotThreshold)
}
