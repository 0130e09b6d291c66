package dynamixel

import (
	"math"
	"time"

	"falconer/core/geom"
	"falconer/core/profile"
)

// joint is what the driver knows of one servo.
type joint struct {
	id      uint8
	zero    int
	gearing Gearing
	// A servo forgets its whole turns when it restarts, so the angle is taken
	// on the turn nearest to near. That is the middle of the joint's range
	// unless the range spans more than one turn of a geared servo. Then it is
	// the stow pose at first, and the last angle afterwards.
	near   float64
	geared bool

	step      step
	trouble   string // why the set-up does not get on
	wasReady  bool   // it has been set up, and no mishap has been reported since
	doubted   bool   // it may not be obeying its goals
	simulated bool
	limit     int    // the greatest goal velocity
	hardware  string // its latched hardware errors, in words

	alert       bool // in its last answer to readMotion
	awaited     bool // its answer to the last request has yet to come
	heardAt     time.Duration
	tick        int
	ticking     bool // tick is from this set-up
	angle, rate float64
}

func newJoint(arm profile.Arm, i int) joint {
	j := joint{id: uint8(arm.ServoIDs[i]), zero: arm.ZeroCount[i], gearing: Gearing(arm.CountsPerTurn[i])}
	j.restart(readModel)
	j.near = geom.Radians(arm.MinDeg[i]+arm.MaxDeg[i]) / 2
	j.geared = geom.Radians(arm.MaxDeg[i]-arm.MinDeg[i]) > j.servoTurn()
	if j.geared {
		j.near = arm.Stowed()[i]
	}
	return j
}

// servoTurn returns how far the joint moves in one turn of the servo.
func (j *joint) servoTurn() float64 { return math.Abs(CountsPerTurn * j.gearing.PerCount()) }

func (j *joint) measure(position, velocity int) {
	angle := float64(position-j.zero) * j.gearing.PerCount()
	j.angle = j.near + math.Remainder(angle-j.near, j.servoTurn())
	j.rate = float64(velocity) * j.gearing.PerVelocityUnit()
	if j.geared {
		j.near = j.angle
	}
}

// followClock doubts the servo if its clock is new, started again, or ran long
// enough between two reads for the watchdog to trip.
func (j *joint) followClock(tick int) {
	elapsed := time.Duration((tick-j.tick)&(TickWrap-1)) * time.Millisecond
	if !j.ticking || elapsed >= watchdog-WatchdogUnit/2 {
		j.doubted = true
	}
	j.tick, j.ticking = tick, true
}

// settleDoubt takes the servo's BusWatchdog, which a trip and a restart both
// change. One with a hardware error cannot be set up, and is only read.
func (j *joint) settleDoubt(units int) {
	j.doubted = false
	if units != watchdogUnits && j.hardware == "" {
		j.restart(readHardware)
	}
}
