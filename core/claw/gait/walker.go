package gait

import (
	"math"

	"falconer/core/geom"
)

// Walker turns a distance still to go into joint commands. In each step, half
// a cycle long, the planted foot pushes straight back while the other swings
// forward on a half ellipse. A step's length is fixed as its foot lifts.
type Walker struct {
	model    Model
	stepping bool
	stopped  bool
	planted  int     // the leg that bears the weight in this step
	progress float64 // of this step, from 0 to 1
	// from is how far ahead of the hip the planted foot began this step, and
	// to is how far ahead the swinging foot will land.
	from, to float64
}

// NewWalker returns a standing walker for a valid model.
func NewWalker(model Model) *Walker { return &Walker{model: model} }

// Step advances by dt seconds and returns the joint commands. Remaining is the
// measured distance to the goal in metres, negative behind. The last steps are
// shortened to end there with the feet side by side. A standing walker sets
// off whenever the goal is more than an eighth of a stride away.
func (w *Walker) Step(dt, remaining float64) [2]Leg {
	if !w.stepping {
		// Setting off takes twice the error that arriving allows, so that a
		// noisy distance does not make the legs shuffle.
		w.stepping = !w.stopped && math.Abs(remaining) > 2*w.tolerance()
		w.to = w.landing(remaining)
	}
	if !w.stepping {
		return w.model.Stand()
	}
	if dt > 0 {
		// After a stall the gait resumes, and skips no step.
		w.progress += min(2*w.model.Frequency*dt, 1)
	}
	if w.progress >= 1 {
		w.changeFeet(remaining)
	}
	return w.legs()
}

// Stop ends the walk for good: the step under way lands, and one more brings
// the feet together. Keep calling Step until Standing. Walking on takes a new Walker.
func (w *Walker) Stop() { w.stopped = true }

// Standing reports whether the feet are down side by side with no step under
// way. After a call of Step that means the walk is done.
func (w *Walker) Standing() bool { return !w.stepping }

// Phase returns the place in the cycle, in [0, 1). The left foot is planted in
// the first half.
func (w *Walker) Phase() float64 { return (float64(w.planted) + w.progress) / 2 }

// tolerance is the distance from the goal that counts as arriving.
func (w *Walker) tolerance() float64 { return w.model.Stride / 16 }

// landing chooses where the swinging foot comes down. This step moves the body
// by from + to, and closing the feet afterwards moves it by to once more.
func (w *Walker) landing(remaining float64) float64 {
	beyondClosing := remaining - w.from
	if w.stopped || !(math.Abs(beyondClosing) > w.tolerance()) { // an unknown distance stops too
		return 0
	}
	return geom.Clamp(beyondClosing/2, -w.model.reach(), w.model.reach())
}

func (w *Walker) changeFeet(remaining float64) {
	w.planted = 1 - w.planted
	w.from = w.to
	if w.from == 0 {
		w.stepping, w.progress = false, 0
		return
	}
	w.progress--
	w.to = w.landing(remaining)
}

func (w *Walker) legs() [2]Leg {
	// The body's speed changes evenly from 2·from to 2·to a step. It is thus
	// continuous, zero when standing and constant in a steady walk.
	s := w.progress
	advance := 2*w.from*s + (w.to-w.from)*s*s
	sin, cos := math.Sincos(math.Pi * s)
	swing := (w.from + w.to) * (1 - cos) / 2

	// A valid model reaches every point of the gait.
	var legs [2]Leg
	legs[w.planted], _ = w.model.Inverse(w.from-advance, w.model.HipHeight)
	legs[1-w.planted], _ = w.model.Inverse(swing-w.from, w.model.HipHeight-w.model.Lift*sin)
	return legs
}
