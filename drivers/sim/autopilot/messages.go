package autopilot

import (
	"math"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/core/geom"
)

func (a *Autopilot) heartbeat() message.Message {
	msg := &common.MessageHeartbeat{
		Type: common.MAV_TYPE_QUADROTOR, Autopilot: a.firmware.identity, MavlinkVersion: 3,
		BaseMode: common.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED, CustomMode: a.modes.active.number,
		SystemStatus: common.MAV_STATE_STANDBY,
	}
	if a.Armed() {
		msg.BaseMode |= common.MAV_MODE_FLAG_SAFETY_ARMED
		msg.SystemStatus = common.MAV_STATE_ACTIVE
	}
	return msg
}

func (a *Autopilot) currentMode() message.Message {
	return &common.MessageCurrentMode{CustomMode: a.modes.active.number, IntendedCustomMode: a.modes.intended.number}
}

func (a *Autopilot) systemStatus() message.Message {
	const sensors = common.MAV_SYS_STATUS_SENSOR_3D_GYRO | common.MAV_SYS_STATUS_SENSOR_3D_ACCEL |
		common.MAV_SYS_STATUS_SENSOR_GPS | common.MAV_SYS_STATUS_SENSOR_RC_RECEIVER | common.MAV_SYS_STATUS_PREARM_CHECK
	msg := &common.MessageSysStatus{
		OnboardControlSensorsPresent: sensors, OnboardControlSensorsEnabled: sensors, OnboardControlSensorsHealth: sensors,
		VoltageBattery:   uint16(1000 * a.battery.volts()),
		CurrentBattery:   -1, // not measured
		BatteryRemaining: int8(math.Round(100 * a.battery.charge)),
	}
	// PX4's bit speaks for the active mode; ArduCopter's leaves the mode out.
	healthy := a.sound()
	if a.firmware.isPX4() {
		healthy = a.armingObstacle() == ""
	}
	if !healthy {
		msg.OnboardControlSensorsHealth &^= common.MAV_SYS_STATUS_PREARM_CHECK
	}
	if a.faults.noRadio {
		msg.OnboardControlSensorsHealth &^= common.MAV_SYS_STATUS_SENSOR_RC_RECEIVER
	}
	return msg
}

func (a *Autopilot) version() message.Message {
	return &common.MessageAutopilotVersion{FlightSwVersion: a.firmware.version, Capabilities: common.MAV_PROTOCOL_CAPABILITY_MAVLINK2}
}

func (a *Autopilot) landedState() message.Message {
	state := common.MAV_LANDED_STATE_IN_AIR
	switch {
	case !a.flight.airborne() || a.telemetry.claimsLanded:
		state = common.MAV_LANDED_STATE_ON_GROUND
	case a.modes.climbing:
		state = common.MAV_LANDED_STATE_TAKEOFF
	case a.modes.active.task == landing:
		state = common.MAV_LANDED_STATE_LANDING
	}
	return &common.MessageExtendedSysState{LandedState: state}
}

func (a *Autopilot) eulerAttitude() message.Message {
	msg := &common.MessageAttitude{TimeBootMs: milliseconds(a.clock())}
	msg.Roll, msg.Pitch, msg.Yaw = floats(geom.V(a.navigation.attitude.Euler()))
	msg.Rollspeed, msg.Pitchspeed, msg.Yawspeed = floats(a.navigation.rate)
	return msg
}

func (a *Autopilot) quaternionAttitude() message.Message {
	q := quaternion(a.navigation.attitude)
	msg := &common.MessageAttitudeQuaternion{TimeBootMs: milliseconds(a.clock()), Q1: q[0], Q2: q[1], Q3: q[2], Q4: q[3]}
	msg.Rollspeed, msg.Pitchspeed, msg.Yawspeed = floats(a.navigation.rate)
	return msg
}

func (a *Autopilot) highresIMU() message.Message {
	const accelerometerAndGyro = 0b111111
	msg := &common.MessageHighresImu{TimeUsec: microseconds(a.clock()), FieldsUpdated: accelerometerAndGyro}
	msg.Xacc, msg.Yacc, msg.Zacc = floats(a.takeForce())
	msg.Xgyro, msg.Ygyro, msg.Zgyro = floats(a.navigation.rate)
	return msg
}

func (a *Autopilot) scaledIMU() message.Message {
	const standardGravity = 9.80665
	msg := &common.MessageScaledImu{TimeBootMs: milliseconds(a.clock())}
	msg.Xacc, msg.Yacc, msg.Zacc = shorts(a.takeForce().Scale(1000 / standardGravity))
	msg.Xgyro, msg.Ygyro, msg.Zgyro = shorts(a.navigation.rate.Scale(1000))
	return msg
}

func (a *Autopilot) localPosition() message.Message {
	f := a.telemetry.fix
	msg := &common.MessageLocalPositionNed{TimeBootMs: milliseconds(f.at)}
	msg.X, msg.Y, msg.Z = floats(f.position)
	msg.Vx, msg.Vy, msg.Vz = floats(f.velocity)
	return msg
}

func (a *Autopilot) globalPosition() message.Message {
	f := a.telemetry.fix
	msg := &common.MessageGlobalPositionInt{
		TimeBootMs:  milliseconds(f.at),
		RelativeAlt: int32(1000 * (a.modes.home.Z - f.position.Z)),
		Hdg:         centidegrees(a.navigation.attitude.Yaw()),
	}
	msg.Lat, msg.Lon, msg.Alt = a.onEarth(f.position)
	msg.Vx, msg.Vy, msg.Vz = shorts(f.velocity.Scale(100))
	return msg
}

func (a *Autopilot) odometry() message.Message {
	f := a.telemetry.fix
	msg := &common.MessageOdometry{
		TimeUsec: microseconds(f.at), FrameId: common.MAV_FRAME_LOCAL_NED, ChildFrameId: common.MAV_FRAME_LOCAL_NED,
		Q: quaternion(a.navigation.attitude), ResetCounter: bootResets + a.navigation.resets,
		EstimatorType: common.MAV_ESTIMATOR_TYPE_AUTOPILOT,
	}
	msg.X, msg.Y, msg.Z = floats(f.position)
	msg.Vx, msg.Vy, msg.Vz = floats(f.velocity)
	msg.Rollspeed, msg.Pitchspeed, msg.Yawspeed = floats(a.navigation.rate)
	return msg
}

// bootResets is how often PX4's estimator resets while it starts.
const bootResets = 4

func (a *Autopilot) hilState() message.Message {
	truth := &a.navigation.truth
	msg := &common.MessageHilStateQuaternion{
		TimeUsec: microseconds(a.clock()), AttitudeQuaternion: quaternion(truth.Attitude),
	}
	msg.Lat, msg.Lon, msg.Alt = a.onEarth(truth.Position.Sub(a.navigation.origin))
	msg.Vx, msg.Vy, msg.Vz = shorts(truth.Velocity.Scale(100))
	msg.Rollspeed, msg.Pitchspeed, msg.Yawspeed = floats(truth.Rate)
	return msg
}

func (a *Autopilot) simState() message.Message {
	truth := &a.navigation.truth
	q := quaternion(truth.Attitude)
	lat, lon, alt := a.onEarth(truth.Position.Sub(a.navigation.origin))
	msg := &common.MessageSimState{
		Q1: q[0], Q2: q[1], Q3: q[2], Q4: q[3],
		Lat: float32(lat), Lon: float32(lon), LatInt: lat, LonInt: lon, Alt: float32(alt) / 1000,
	}
	msg.Roll, msg.Pitch, msg.Yaw = floats(geom.V(truth.Attitude.Euler()))
	msg.Vn, msg.Ve, msg.Vd = floats(truth.Velocity)
	msg.Xgyro, msg.Ygyro, msg.Zgyro = floats(truth.Rate)
	return msg
}

// onEarth turns a local position into 10⁻⁷ degrees and millimetres above sea level.
func (a *Autopilot) onEarth(local geom.Vec3) (latitude, longitude, altitude int32) {
	place := a.origin.Moved(local)
	return int32(math.Round(place.LatitudeDeg * 1e7)), int32(math.Round(place.LongitudeDeg * 1e7)),
		int32(math.Round(1000 * (OriginAltitude - local.Z)))
}

// centidegrees turns a heading into hundredths of a degree, from 0 to 35999.
func centidegrees(heading float64) uint16 {
	return uint16(100 * math.Mod(geom.Degrees(heading)+360, 360))
}

func milliseconds(d time.Duration) uint32 { return uint32(d.Milliseconds()) }

func microseconds(d time.Duration) uint64 { return uint64(d.Microseconds()) }

func floats(v geom.Vec3) (x, y, z float32) { return float32(v.X), float32(v.Y), float32(v.Z) }

func shorts(v geom.Vec3) (x, y, z int16) {
	short := func(f float64) int16 { return int16(geom.Clamp(math.Round(f), math.MinInt16, math.MaxInt16)) }
	return short(v.X), short(v.Y), short(v.Z)
}

// quaternion returns a rotation with the scalar first.
func quaternion(rotation geom.Mat3) [4]float32 {
	roll, pitch, yaw := rotation.Euler()
	sr, cr := math.Sincos(roll / 2)
	sp, cp := math.Sincos(pitch / 2)
	sy, cy := math.Sincos(yaw / 2)
	return [4]float32{
		float32(cr*cp*cy + sr*sp*sy),
		float32(sr*cp*cy - cr*sp*sy),
		float32(cr*sp*cy + sr*cp*sy),
		float32(cr*cp*sy - sr*sp*cy),
	}
}
