package autopilot

import (
	"math"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"
)

// fixPeriod is how often the satellite receiver has a new fix.
const fixPeriod = 200 * time.Millisecond

// SetDate tells the satellite receiver the true time now. Until then it has
// none to give, so that a seed alone fixes a run.
func (a *Autopilot) SetDate(date time.Time) { a.epoch = date.Add(-a.now) }

// unixMicroseconds is zero when the time is not known.
func (a *Autopilot) unixMicroseconds() uint64 {
	if a.epoch.IsZero() || !a.hasFix() {
		return 0
	}
	return uint64(a.epoch.Add(a.now).UnixMicro())
}

func (a *Autopilot) hasFix() bool { return a.navigation.converged() && !a.faults.noFix }

// rawFix has the estimate's errors but none of its resets. PX4 stamps it with
// the true time if it knows that.
func (a *Autopilot) rawFix() message.Message {
	const satellites = 18
	msg := &common.MessageGpsRawInt{TimeUsec: microseconds(a.clock()), FixType: common.GPS_FIX_TYPE_NO_FIX}
	if !a.hasFix() {
		return msg
	}
	if utc := a.unixMicroseconds(); utc != 0 && a.firmware.isPX4() {
		msg.TimeUsec = utc
	}
	position, velocity := a.navigation.position, a.navigation.velocity.Level()
	if shaking := a.navigation.shaking; shaking != nil {
		position, velocity = shaking.fixPosition, shaking.fixVelocity.Level()
	}
	msg.FixType, msg.SatellitesVisible = a.navigation.fixType, satellites
	msg.Lat, msg.Lon, msg.Alt = a.onEarth(position)
	msg.Vel = uint16(math.Round(100 * velocity.Norm()))
	msg.Cog = centidegrees(math.Atan2(velocity.Y, velocity.X))
	return msg
}

func (a *Autopilot) systemTime() message.Message {
	return &common.MessageSystemTime{TimeUnixUsec: a.unixMicroseconds(), TimeBootMs: milliseconds(a.clock())}
}

func (a *Autopilot) estimatorStatus() message.Message {
	flags := common.ESTIMATOR_ATTITUDE | common.ESTIMATOR_VELOCITY_VERT | common.ESTIMATOR_POS_VERT_ABS
	if a.hasFix() {
		flags |= common.ESTIMATOR_VELOCITY_HORIZ | common.ESTIMATOR_POS_HORIZ_REL | common.ESTIMATOR_POS_HORIZ_ABS
	}
	if a.firmware.isPX4() {
		return &common.MessageEstimatorStatus{TimeUsec: microseconds(a.clock()), Flags: flags}
	}
	return &ardupilotmega.MessageEkfStatusReport{Flags: ardupilotmega.EKF_STATUS_FLAGS(flags)}
}
