package autopilot

import (
	"math/rand/v2"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/drivers/sim/airframe"
	"falconer/drivers/sim/noise"
)

const (
	convergeTime       = 0.5   // s from power-on to a usable position
	gyroNoise          = 0.005 // rad/s, each step
	accelerometerNoise = 0.2   // m/s², each step
	accelerationFilter = 0.03  // s
	sinkFilter         = 0.1   // s
)

// estimate is what the autopilot believes, in its local frame.
type estimate struct {
	position, velocity geom.Vec3
	acceleration       geom.Vec3 // filtered
	// sink is the filtered change of height, positive downward. Unlike the
	// velocity, it has no lasting error.
	sink     float64
	attitude geom.Mat3
	rate     geom.Vec3 // in the body frame
	force    geom.Vec3 // specific force in the body frame
}

// navigation spoils the truth as sensors and an estimator would.
type navigation struct {
	estimate
	// truth is kept only for the messages in which a simulator reveals it.
	truth airframe.State
	age   float64 // s since power-on

	origin geom.Vec3 // of the local frame, in the world
	// shift is the sum of the estimator's resets. Firmware moves its own targets
	// along with a reset, so only what is reported includes it.
	shift  geom.Vec3
	resets uint8

	fixType common.GPS_FIX_TYPE
	shaking *shaking // nil on a smooth airframe

	exact                                       bool
	rng                                         *rand.Rand
	positionError, velocityError, attitudeError *noise.GaussMarkov
}

func newNavigation(p *profile.Profile, rng *rand.Rand) navigation {
	deviation, correlation, fixType := 0.02, 0.2, common.GPS_FIX_TYPE_RTK_FIXED // of the velocity, in m/s and s
	if p.Sim.Navigation == "rough" {
		deviation, correlation, fixType = 0.2, 1, common.GPS_FIX_TYPE_3D_FIX
	}
	var shaken *shaking
	if p.Sim.Navigation == "shaken" {
		shaken, fixType = newShaking(rng), common.GPS_FIX_TYPE_3D_FIX
	}
	return navigation{
		shaking:       shaken,
		origin:        geom.Down(-p.Vehicle.GearHeightM),
		exact:         p.Sim.Ideal(),
		rng:           rng,
		fixType:       fixType,
		positionError: noise.NewGaussMarkov(rng, geom.V(0.01, 0.01, 0.02), 5),
		velocityError: noise.NewGaussMarkov(rng, geom.V(deviation, deviation, deviation), correlation),
		attitudeError: noise.NewGaussMarkov(rng, geom.V(0.2, 0.2, 0.5).Scale(geom.Radians(1)), 5),
	}
}

func (n *navigation) converged() bool { return n.age >= convergeTime }

func (n *navigation) update(dt float64, truth airframe.State) {
	lastZ := n.position.Z
	n.truth = truth
	n.position, n.velocity = truth.Position.Sub(n.origin), truth.Velocity
	n.attitude, n.rate = truth.Attitude, truth.Rate
	n.force = truth.Attitude.Unapply(truth.Acceleration.Sub(geom.Down(geom.Gravity)))
	if !n.exact {
		n.position = n.position.Add(n.positionError.Step(dt))
		n.velocity = n.velocity.Add(n.velocityError.Step(dt))
		n.attitude = geom.Exp(n.attitudeError.Step(dt)).Mul(n.attitude)
		n.rate = n.rate.Add(noise.White(n.rng, gyroNoise))
		n.force = n.force.Add(noise.White(n.rng, accelerometerNoise))
	}
	if n.shaking != nil {
		n.shaking.spoil(dt, n.rng, truth, &n.estimate)
	}

	measured := n.attitude.Apply(n.force).Add(geom.Down(geom.Gravity))
	n.acceleration = n.acceleration.Toward(measured, geom.LagFraction(dt, accelerationFilter))
	n.sink += geom.LagFraction(dt, sinkFilter) * ((n.position.Z-lastZ)/dt - n.sink)
	n.age += dt
}
