package autopilot

import (
	"math"

	"falconer/core/geom"
	"falconer/drivers/sim/airframe"
)

// thrustAxis returns the direction of a vector that points below the horizon,
// brought within maxTilt of straight down.
func thrustAxis(down geom.Vec3, maxTilt float64) geom.Vec3 {
	return down.Level().Limit(down.Z * math.Tan(maxTilt)).Add(geom.Down(down.Z)).Unit()
}

// attitudeFor builds the attitude with the given third axis and heading (the
// torch paper, eq. 6, with the axes as columns).
func attitudeFor(down geom.Vec3, heading float64) geom.Mat3 {
	return geom.FromDown(down, geom.FromYaw(heading).Column(0))
}

// attitudeError is the sine of the turn from the wanted attitude to the actual
// one, along its axis in the body frame.
func attitudeError(wanted, actual geom.Mat3) geom.Vec3 { return wanted.Transpose().Mul(actual).Vee() }

// paperLaw is the torch paper's eqs. 5 to 7, with the signs of the thrust and
// of the coupling torque corrected. It has no integrator, so a torque that it
// is not told of leaves a standing error.
func paperLaw(acceleration geom.Vec3, heading float64, e *estimate, coupling geom.Vec3, mass float64, inertia geom.Vec3) airframe.Wrench {
	const minLift, maxTiltDeg = 0.3, 25
	// The gains belong to the paper's airframe and scale with inertia.
	scale := inertia.Mul(geom.V(1/2.0, 1/2.8, 1/4.2))
	stiffness, damping := geom.V(200, 320, 100).Mul(scale), geom.V(40, 65, 40).Mul(scale)

	specific := geom.Down(geom.Gravity).Sub(acceleration)
	// The floor keeps the direction defined while thrust falls to its minimum.
	floored := geom.V(specific.X, specific.Y, max(specific.Z, minLift*geom.Gravity))
	wanted := attitudeFor(thrustAxis(floored, geom.Radians(maxTiltDeg)), heading)
	restoring := attitudeError(wanted, e.attitude).Mul(stiffness).Add(e.rate.Mul(damping))
	return airframe.Wrench{
		Thrust: mass * specific.Dot(e.attitude.Column(2)),
		Torque: restoring.Scale(-1).Sub(coupling),
	}
}

// stockAttitude is an angle loop around a rate loop, whose integrator takes
// some seconds to absorb a steady torque.
type stockAttitude struct{ integral geom.Vec3 }

func (s *stockAttitude) torque(dt float64, wanted geom.Mat3, yawRate float64, e *estimate, spec airframe.Spec) geom.Vec3 {
	const (
		integralTime = 2.0 // s
		maxIntegral  = 0.4 // share of the full roll torque
	)
	angleGain, rateGain := geom.V(6.5, 6.5, 2.8), geom.V(20, 20, 12) // 1/s
	wantedRate := e.attitude.Unapply(geom.Down(yawRate)).Sub(attitudeError(wanted, e.attitude).Mul(angleGain))
	proportional := wantedRate.Sub(e.rate).Mul(rateGain).Mul(spec.Inertia)
	s.integral = s.integral.AddScaled(proportional, dt/integralTime).Limit(maxIntegral * spec.MaxTorque.X)
	return proportional.Add(s.integral)
}
