package geom

import (
	"cmp"
	"math"
	"time"
)

// Radians converts from degrees.
func Radians(degrees float64) float64 { return degrees * math.Pi / 180 }

// Degrees converts from radians.
func Degrees(radians float64) float64 { return radians * 180 / math.Pi }

// Wrap maps an angle into [−π, π].
func Wrap(angle float64) float64 { return math.Remainder(angle, 2*math.Pi) }

// Clamp limits x to [low, high].
func Clamp(x, low, high float64) float64 { return min(max(x, low), high) }

// LagFraction is the part of a step input that a first-order lag with the
// given time constant covers in dt seconds. A zero constant covers all of it.
func LagFraction(dt, timeConstant float64) float64 {
	if timeConstant <= 0 {
		return 1
	}
	return -math.Expm1(-dt / timeConstant)
}

// Finite reports whether x is neither NaN nor infinite.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Seconds returns the duration that is nearest to a number of seconds.
func Seconds(seconds float64) time.Duration {
	return time.Duration(math.Round(seconds * float64(time.Second)))
}

// Percentile returns the least of the sorted values that the given percentage
// of them do not exceed, to a tenth of a percent. There must be at least one.
func Percentile[T cmp.Ordered](sorted []T, percent float64) T {
	perMille := int64(math.Round(10 * percent))
	return sorted[(int64(len(sorted))*perMille+999)/1000-1]
}
