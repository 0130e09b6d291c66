// Package gait walks the claw paper's two legs: their kinematics, the
// half-ellipse gait, the support polygon and leg odometry.
//
// Each leg moves in a fore-and-aft plane. A foot is placed by how far forward
// of its hip and how deep below it it is, in metres. Leg 0 is the left one.
package gait

import (
	"fmt"
	"math"

	"falconer/core/geom"
)

// Leg holds one leg's joint angles in radians. Hip is measured from straight
// down, positive forward, and the lower link points along Hip + Knee.
type Leg struct{ Hip, Knee float64 }

// Model is a pair of legs and their gait. Lengths are metres.
type Model struct {
	// Upper and Lower are the link lengths.
	Upper, Lower float64
	// HipHeight is the depth of a planted foot; a swinging one rises by Lift.
	HipHeight, Lift float64
	// Stride is the body's advance in one cycle of two steps.
	Stride float64
	// Frequency is in cycles a second.
	Frequency float64
	// Width spans the outer edges of the two feet.
	Width float64
	// FootLength and FootWidth bound one foot's contact with the ground.
	FootLength, FootWidth float64
	// CentreHeight is the height of the centre of mass.
	CentreHeight float64
}

// Paper returns the claw paper's legs. Hip height and lift are assumed; the
// foot size and the centre's height follow from its support areas and tipping angle.
func Paper() Model {
	return Model{
		Upper: 0.07, Lower: 0.10,
		HipHeight: 0.15, Lift: 0.02,
		Stride: 0.08, Frequency: 1.1,
		Width: 0.105, FootLength: 0.095, FootWidth: 0.039375,
		CentreHeight: 0.13,
	}
}

// maxFrequency, in hertz, is far beyond what a servo can follow.
const maxFrequency = 10

// Validate says why the legs could not walk this gait, or returns nil.
func (m Model) Validate() error {
	for _, field := range []struct {
		name  string
		value float64
	}{
		{"upper link", m.Upper}, {"lower link", m.Lower}, {"hip height", m.HipHeight},
		{"lift", m.Lift}, {"stride", m.Stride}, {"frequency", m.Frequency}, {"width", m.Width},
		{"foot length", m.FootLength}, {"foot width", m.FootWidth}, {"centre height", m.CentreHeight},
	} {
		if !(field.value > 0) || math.IsInf(field.value, 0) {
			return fmt.Errorf("%s must be positive and finite, not %g", field.name, field.value)
		}
	}
	if m.Frequency > maxFrequency {
		return fmt.Errorf("frequency must be at most %d Hz, not %g", maxFrequency, m.Frequency)
	}
	if 2*m.FootWidth > m.Width {
		return fmt.Errorf("two feet of %g m overlap within a width of %g m", m.FootWidth, m.Width)
	}
	if _, ok := m.Inverse(m.reach(), m.HipHeight); !ok {
		return fmt.Errorf("links of %g and %g m cannot make a stride of %g m at a hip height of %g m",
			m.Upper, m.Lower, m.Stride, m.HipHeight)
	}
	if m.HipHeight-m.Lift <= math.Abs(m.Upper-m.Lower) {
		return fmt.Errorf("the knee cannot fold enough for a lift of %g m at a hip height of %g m", m.Lift, m.HipHeight)
	}
	return nil
}

// reach is how far ahead of the hip a full step lands. A planted foot carries
// the body half a stride, from this far ahead to this far behind.
func (m Model) reach() float64 { return m.Stride / 4 }

// Foot returns where the joints put the foot.
func (m Model) Foot(leg Leg) (forward, depth float64) {
	upperSin, upperCos := math.Sincos(leg.Hip)
	lowerSin, lowerCos := math.Sincos(leg.Hip + leg.Knee)
	return m.Upper*upperSin + m.Lower*lowerSin, m.Upper*upperCos + m.Lower*lowerCos
}

// Inverse returns the joints that place the foot, with the knee pointing
// backward as a bird's does. For a place out of reach it returns false, and a
// leg that points at it.
func (m Model) Inverse(forward, depth float64) (Leg, bool) {
	if math.IsNaN(forward + depth) {
		return Leg{}, false
	}
	hip, knee, reached := geom.TwoLinks(m.Upper, m.Lower, depth, forward)
	return Leg{Hip: hip, Knee: knee}, reached
}

// Stand returns both legs with their feet straight below the hips.
func (m Model) Stand() [2]Leg {
	leg, _ := m.Inverse(0, m.HipHeight)
	return [2]Leg{leg, leg}
}
