package autopilot_test

import (
	"math"
	"testing"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/core/geom"
	"falconer/core/torch/arm"
)

// The recorded figures come from PX4 1.18 (SIH, low drag) and ArduCopter 4.6.2
// (SITL), flown with setpoints at 10 Hz. A range stands for several runs.
func TestStepsAreWithinAFifthOfTheRecordings(t *testing.T) {
	type span [2]float64
	for _, c := range []struct {
		name, flavour string
		velocity      geom.Vec3
		yawRate       float64
		to63, to90    span
	}{
		{"1 m/s", px4, geom.V(1, 0, 0), 0, span{0.7, 0.8}, span{1.0, 1.2}},
		{"3 m/s", px4, geom.V(0, 3, 0), 0, span{0.7, 0.8}, span{1.0, 1.2}},
		{"climb", px4, geom.Down(-1), 0, span{0.27, 0.27}, span{0.43, 0.43}},
		{"yaw", px4, geom.Vec3{}, 0.5, span{0.4, 0.4}, span{0.5, 0.7}},
		{"1 m/s", copter, geom.V(1, 0, 0), 0, span{0.73, 0.73}, span{1.2, 1.2}},
		{"3 m/s", copter, geom.V(0, 3, 0), 0, span{1.08, 1.08}, span{1.6, 1.6}},
		{"climb", copter, geom.Down(-1), 0, span{0.8, 0.8}, span{1.05, 1.05}},
		{"yaw", copter, geom.Vec3{}, 0.5, span{0.3, 0.3}, span{0.38, 0.38}},
	} {
		t.Run(c.flavour+" "+c.name, func(t *testing.T) {
			const seeds = 6
			var to63, to90 float64
			for seed := range uint64(seeds) {
				b := hovering(t, "courier", c.flavour, seed, calm)
				reached := func(share float64) func() bool {
					return func() bool {
						s := b.body.State()
						return s.Velocity.Dot(c.velocity)+s.Rate.Z*c.yawRate >= share*(c.velocity.Dot(c.velocity)+c.yawRate*c.yawRate)
					}
				}
				b.fly(c.velocity, c.yawRate)
				first := b.until("63%", 5, reached(0.63))
				to63 += first / seeds
				to90 += (first + b.until("90%", 5, reached(0.9))) / seeds
			}
			t.Logf("63%% at %.2f s (recorded %v), 90%% at %.2f s (recorded %v)", to63, c.to63, to90, c.to90)
			judge := bench{TB: t}
			judge.within("time to 63%", to63, 0.8*(c.to63[0]+c.to63[1])/2, 1.2*(c.to63[0]+c.to63[1])/2)
			judge.within("time to 90%", to90, 0.8*(c.to90[0]+c.to90[1])/2, 1.2*(c.to90[0]+c.to90[1])/2)
		})
	}
}

func TestFollowingASineIsAsRecorded(t *testing.T) {
	const period, frequency = 4.0, math.Pi / 2
	for _, c := range []struct {
		flavour     string
		feedForward float64
		lag, rms    float64
	}{
		{px4, 0, 0.72, 0.73}, {px4, 1, 0.25, 0.30},
		{copter, 0, 0.53, 0.54}, {copter, 1, 0.07, 0.13},
	} {
		b := hovering(t, "courier", c.flavour, 1, calm)
		b.setpoint = func() message.Message {
			sin, cos := math.Sincos(frequency * b.now.Seconds())
			return target(0x407, geom.V(sin, 0, 0), geom.V(c.feedForward*frequency*cos, 0, 0), 0)
		}
		b.run(period)
		var inPhase, behind, squares float64
		steps := 3 * period / tick.Seconds()
		for range int(steps) {
			b.step()
			sin, cos := math.Sincos(frequency * b.now.Seconds())
			v := b.velocity().X
			inPhase, behind, squares = inPhase+v*sin, behind-v*cos, squares+(v-sin)*(v-sin)
		}
		lag, rms := math.Atan2(behind, inPhase)/frequency, math.Sqrt(squares/steps)
		t.Logf("%s, feed-forward %g: lag %.2f s (recorded %g), error %.2f m/s (recorded %g)",
			c.flavour, c.feedForward, lag, c.lag, rms, c.rms)
		// The small figures cannot be known to a fifth from setpoints at 10 Hz.
		b.within("lag", lag, 0.8*c.lag-0.03, 1.2*c.lag+0.03)
		b.within("rms error", rms, 0.8*c.rms-0.03, 1.2*c.rms+0.03)
	}
}

func TestIdealTakesAVelocityOneSampleLaterAndAYawRateAtOnce(t *testing.T) {
	b := hovering(t, "courier", ideal, 1)
	wanted := geom.V(0.5, -0.25, 0.125)
	b.fly(wanted, 0.5)
	b.step()
	b.within("yaw rate", b.body.State().Rate.Z, 0.4999, 0.5001)
	b.run(0.095)
	b.within("speed before 0.1 s", b.velocity().Norm(), 0, 0)
	b.step()
	b.within("velocity error after 0.1 s", b.velocity().Sub(wanted).Norm(), 0, 1e-9)
	s := b.body.State()
	b.within("tilt and wind", s.Attitude.Tilt()+s.Wind.Norm(), 0, 0)
	b.within("position error", float64(request[*common.MessageLocalPositionNed](b).X)-s.Position.X, -1e-6, 1e-6)
}

// meanAcceleration commands one and measures it between two times.
func (b *bench) meanAcceleration(wanted geom.Vec3, from, to float64) geom.Vec3 {
	b.accelerate(wanted)
	b.run(from)
	before := b.velocity()
	b.run(to - from)
	return b.velocity().Sub(before).Scale(1 / (to - from))
}

func TestAccelerationSetpointsPassPX4sVelocityLoopButNotArduCopters(t *testing.T) {
	onBoth(t, func(t *testing.T, flavour string) {
		b := hovering(t, "courier", flavour, 1, calm)
		b.within("acceleration", b.meanAcceleration(geom.V(1, 0, 0), 0.8, 1.5).X, 0.8, 1.1)

		b = hovering(t, "courier", flavour, 1, calm)
		b.body.Push(geom.V(1, 0, 0))
		drift := b.meanAcceleration(geom.Vec3{}, 2, 3).X
		if flavour == px4 {
			b.within("drift under a push", drift, 0.25, 0.55)
		} else {
			b.within("drift under a push", drift, -0.1, 0.1)
		}
	})
}

func TestPX4KeepsItsMinimumThrust(t *testing.T) {
	b := hovering(t, "courier", px4, 1, calm)
	const hoverThrottle = 0.536
	want := geom.Gravity * (1 - 0.12/hoverThrottle)
	b.within("fall", b.meanAcceleration(geom.Down(30), 0.2, 0.3).Z, want-0.5, want+0.3)
}

// standingPitch holds out the arm under a command to stay level, and returns
// the mean pitch in degrees after the given time. The autopilot is told the
// arm's torque times told.
func standingPitch(t *testing.T, told, after float64, sets ...string) float64 {
	b := hovering(t, "torchbearer", px4, 1, append(sets, calm)...)
	model := b.profile.Arm.Model()
	reach, _ := model.Inverse(b.profile.Arm.WorkPointM.Vec())
	inertia := model.Inertia(reach, arm.Joints{}, arm.Joints{})
	_, torque := inertia.Coupling(arm.Motion{Attitude: geom.Identity()})
	b.body.SetArm(inertia)
	b.send(&common.MessageDebugVect{Name: "COUPLING", Y: float32(told * torque.Y)})
	b.accelerate(geom.Down(-0.3))
	b.run(after)
	var mean float64
	for range 100 {
		mean += geom.Degrees(float64(request[*common.MessageAttitude](b).Pitch)) / 100
	}
	return mean
}

// 22 N·m against a stiffness of 320 N·m is 3.9 degrees. With eq. 7's sign as
// printed, telling the truth would give the last case's error.
func TestThePapersLawCancelsTheTorqueThatItIsTold(t *testing.T) {
	b := bench{TB: t}
	b.within("pitch when told", standingPitch(t, 1, 2), -0.3, 0.3)
	b.within("pitch when not told", standingPitch(t, 0, 2), -4.3, -3.6)
	b.within("pitch when told the opposite", standingPitch(t, -1, 2), -8.4, -7.4)
}

func TestTheStockLoopSlowlyAbsorbsTheArmsTorque(t *testing.T) {
	const stock = "autopilot.cancels_coupling=false"
	b := bench{TB: t}
	b.within("pitch at first", standingPitch(t, 1, 0.3, stock), -3, -0.5)
	b.within("pitch later", standingPitch(t, 1, 8, stock), -0.2, 0.2)
}
