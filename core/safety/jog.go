package safety

import (
	"fmt"
	"math"
)

// MaxJogDeg is the most that one jog may ask for.
const MaxJogDeg = 10.0

// Jogging returns why no joint may be jogged now, or nothing.
func (s Situation) Jogging() string {
	switch {
	case s.Armed || s.Arming:
		return "only with the motors off"
	case s.Running:
		return "a mission is under way"
	case s.Perched:
		return "not on a perch"
	}
	return ""
}

func (s Situation) jog(degrees float64) error {
	small := math.Abs(degrees) <= MaxJogDeg && degrees != 0
	if !small {
		return fmt.Errorf("a jog is more than 0° and at most %g° either way", MaxJogDeg)
	}
	return refuse(s.Jogging() != "", s.Jogging())
}
