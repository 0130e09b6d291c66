package flight

import (
	"time"

	"falconer/core/device"
	"falconer/core/geom"
)

// receiver is a position from the satellite receiver and the dead reckoning
// alone. Vibration that the autopilot's estimator was not tuned for makes its
// position wander by decimetres while the receiver is good to centimetres.
// Only when that is seen to happen is this one steered by.
type receiver struct {
	first   device.GNSS // the fix that the others are measured from
	at      time.Duration
	started bool
	lever   geom.Vec3 // the antenna, in the body frame

	// datum is a fix less the autopilot's position at the same place. It is
	// learnt standing on the ground, where the estimator is at its best.
	datum, standing geom.Vec3
	stood           int // fixes in standing

	axes      [3]Axis // the position less the dead reckoning's
	barometer barometer
	believed  time.Duration // when a fix last fitted them

	lately       geom.Vec3 // the autopilot's velocity, lagged
	disagreement float64   // m/s by which the autopilot's velocity is lately off
	preferred    bool      // until disarming
	jumped       bool      // in flight, so that it is not believed until disarming
	correction   geom.Vec3
	share        float64 // of the correction that is applied
}

const (
	// Variances of one fix. They allow for its error lasting several fixes.
	fixVariance      = 0.045 * 0.045
	fixSpeedVariance = 0.04 * 0.04
	// fixLife is how long the position outlives the last good fix.
	fixLife = 600 * time.Millisecond
)

// antennaParameters name the first antenna's place in the body frame: in newer
// and older PX4, and in newer and older ArduCopter.
var antennaParameters = [][3]string{
	{"SENS_GPS0_OFFX", "SENS_GPS0_OFFY", "SENS_GPS0_OFFZ"}, {"EKF2_GPS_POS_X", "EKF2_GPS_POS_Y", "EKF2_GPS_POS_Z"},
	{"GPS1_POS_X", "GPS1_POS_Y", "GPS1_POS_Z"}, {"GPS_POS1_X", "GPS_POS1_Y", "GPS_POS1_Z"},
}

// antenna returns the offset that the autopilot takes out of its own position.
func antenna(parameters *device.Parameters) geom.Vec3 {
	var offset [3]float64
	for _, names := range antennaParameters {
		for i, name := range names {
			if parameter, found := parameters.Find(name); found {
				offset[i] = parameter.Value
			}
		}
	}
	return geom.FromArray(offset)
}

// wants reports whether a fix is new, and has a height.
func (r *receiver) wants(fix device.Sample[device.GNSS]) bool {
	return fix.Present && fix.At > r.at && fix.Value.Fix != device.FixNone && fix.Value.Fix != device.Fix2D
}

// observe takes a new fix. The navigator's state is still the autopilot's own.
func (r *receiver) observe(n *Navigator, telemetry *device.Autopilot) {
	const jumpM, startVariance = 0.5, 0.05
	fix, armed := telemetry.GNSS, telemetry.Status.Value.Armed
	if !r.started {
		r.first, r.started = fix.Value, true
	}
	dt, then := r.since(fix.At), n.At(fix.At)
	unbroken := fix.At-r.at <= fixLife
	r.at = fix.At
	r.moveAntenna(antenna(telemetry.Parameters), then.Attitude)
	place, velocity := r.centre(fix.Value, then.Attitude, n.State.Rate)
	if !armed || r.stood == 0 { // a station that starts in flight has only this moment for its datum
		r.stand(place, n.State.Position)
	}
	r.compare(dt, velocity, &n.State)

	gap, gapRate := place.Sub(r.datum).Sub(then.Position).Array(), velocity.Sub(then.Velocity).Array()
	if armed && fix.At-r.believed <= fixLife {
		r.filter(n, dt, gap, gapRate)
		return
	}
	tracked := geom.V(r.axes[0].After(dt).X, r.axes[1].After(dt).X, r.axes[2].After(dt).X)
	r.jumped = armed && (r.jumped || r.preferred && unbroken && geom.FromArray(gap).Sub(tracked).Norm() > jumpM)
	gapRate[2] = n.State.Velocity.Z - then.Velocity.Z // a fix has no rate of climb
	for i := range r.axes {
		r.axes[i] = NewAxis(geom.V(gap[i], gapRate[i], 0), geom.V(fixVariance, startVariance, startVariance))
	}
	r.believed, r.barometer = fix.At, barometer{}
}

// since returns the seconds from the last fix. They must count in full for as
// long as it lives, since the dead reckoning may be drifting fast.
func (r *receiver) since(at time.Duration) float64 { return min(at-r.at, fixLife).Seconds() }

// moveAntenna keeps the datum true, since the parameters may arrive after it is taken.
func (r *receiver) moveAntenna(lever geom.Vec3, attitude geom.Mat3) {
	r.datum, r.lever = r.datum.Sub(attitude.Apply(lever.Sub(r.lever))), lever
}

// centre returns the place and the level velocity of the vehicle's centre, from its antenna's.
func (r *receiver) centre(fix device.GNSS, attitude geom.Mat3, rate geom.Vec3) (place, velocity geom.Vec3) {
	place = r.first.Place.OffsetTo(fix.Place).Add(geom.Down(r.first.Altitude - fix.Altitude))
	return place.Sub(attitude.Apply(r.lever)), fix.Velocity.Sub(attitude.Apply(rate.Cross(r.lever)).Level())
}

// filter takes the latest fix's position and velocity, less the dead reckoning's.
func (r *receiver) filter(n *Navigator, dt float64, gap, gapRate [3]float64) {
	acceleration, jerk := n.Drift()
	fits := true
	for i := range r.axes {
		r.axes[i].Predict(dt, acceleration.Array()[i], jerk.Array()[i])
		fits = fits && r.axes[i].Fits(gap[i], fixVariance)
	}
	// With nothing else to steady it, the height is best followed closely.
	variances := [3]float64{fixVariance, fixVariance, fixVariance / 4}
	if surprise, variance, counts := r.barometer.take(dt); counts {
		r.axes[2].Correct(r.axes[2].State.X+surprise, variance)
		variances[2] = fixVariance
	}
	r.axes[0].CorrectVelocity(gapRate[0], fixSpeedVariance)
	r.axes[1].CorrectVelocity(gapRate[1], fixSpeedVariance)
	if fits {
		for i := range r.axes {
			r.axes[i].Correct(gap[i], variances[i])
		}
		r.believed = r.at
	}
}

// observePressure takes the barometer's latest altitude, if it is new.
func (r *receiver) observePressure(n *Navigator, altitude device.Sample[float64]) {
	if altitude.Present && altitude.At > r.barometer.at {
		tracked := n.At(altitude.At).Position.Z + r.axes[2].After(r.since(altitude.At)).X
		r.barometer.add(altitude.At, -altitude.Value-tracked)
	}
}

// stand averages the fixes for as long as the vehicle stays in one place.
func (r *receiver) stand(place, estimated geom.Vec3) {
	const movedM, mostFixes = 0.2, 100
	if place.Sub(r.standing).Norm() > movedM {
		r.stood = 0
	}
	r.stood = min(r.stood+1, mostFixes)
	r.standing = r.standing.Toward(place, 1/float64(r.stood))
	r.datum, r.preferred, r.disagreement = r.standing.Sub(estimated), false, 0
}

// compare decides from their velocities whether the autopilot is worse than its receiver.
func (r *receiver) compare(dt float64, measured geom.Vec3, state *State) {
	const latencyS, averageS = 0.25, 3
	wanderingMps := 0.08
	if state.Shaken() {
		wanderingMps /= 3 // the likely cause is there to see, so less proof is needed
	}
	// A receiver that is merely late differs by what the velocity has lately changed.
	r.lately = r.lately.Toward(state.Velocity, geom.LagFraction(dt, latencyS))
	off := measured.Sub(state.Velocity).Level().Norm() - r.lately.Sub(state.Velocity).Level().Norm()
	r.disagreement += (max(off, 0) - r.disagreement) * geom.LagFraction(dt, averageS)
	r.preferred = r.preferred || r.disagreement > wanderingMps
}

// correct moves the state toward the receiver's, if that is the better one.
func (r *receiver) correct(dt float64, state *State) {
	const blendS, mostM = 1.0, 1.0 // past that distance it is the receiver that is doubted
	var position, velocity, acceleration [3]float64
	for i := range r.axes {
		gap := r.axes[i].After(r.since(state.Inertial.At))
		position[i], velocity[i], acceleration[i] = gap.X, gap.Y, gap.Z
	}
	correction := state.Inertial.Position.Add(geom.FromArray(position)).Sub(state.Position)
	step := -dt / blendS
	// One that is no longer believed fades from its last good value.
	if r.preferred && !r.jumped && state.Inertial.At-r.believed <= fixLife && correction.Norm() < 2*mostM {
		r.correction, step = correction.Limit(mostM), -step
	}
	r.share = geom.Clamp(r.share+step, 0, 1)
	state.Position = state.Position.AddScaled(r.correction, r.share)
	state.Course = state.Course.Toward(state.Inertial.Velocity.Add(geom.FromArray(velocity)), r.share)
	state.Bias = state.Bias.Toward(geom.FromArray(acceleration).Scale(-1), r.share)
	state.ByReceiver = r.preferred && (!r.jumped || r.share > 0)
}

// shift follows a jump of the autopilot's frame.
func (r *receiver) shift(jump geom.Vec3) {
	r.datum = r.datum.Sub(jump)
	if jump.Z != 0 {
		r.barometer = barometer{}
	}
	for i, step := range jump.Array() {
		r.axes[i].State.X += step
	}
}
