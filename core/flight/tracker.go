package flight

import (
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
)

// Demand is what the precise law is asked for, on world axes.
type Demand struct {
	Miss, MissRate geom.Vec3 // the reference less the vehicle
	// Velocity is the reference's as the autopilot would measure it, and
	// Acceleration is fed forward.
	Velocity, Acceleration geom.Vec3
	// Far says that precision does not matter yet, so the tilt is not led.
	Far     bool
	YawRate float64 // fed forward
}

// tracker is the precise law. PX4 takes acceleration setpoints straight to its
// attitude loop, so there the station closes the position loop itself (the
// torch paper's eq. 5) and PX4's velocity error drops out. ArduCopter always
// runs its own position loop, so it gets a velocity and its derivative.
type tracker struct {
	position, integral, velocity geom.Vec3 // gains for each axis
	responseS, windFilterS       float64
	tiltGain, tiltLeadS          float64
	speedGain                    float64
	paper                        bool // the plain law, blind to the wind

	direct   bool      // the firmware takes acceleration alone
	steering bool      // and was sent that in the last tick
	drag     geom.Vec3 // filtered
	steady   geom.Vec3 // the drag without its gusts
	thrust   geom.Vec3 // the level acceleration that the present tilt gives
	asked    geom.Vec3 // the level acceleration lately wanted
	lift     float64   // vertical acceleration that the setpoints do not explain
	expected float64   // vertical acceleration from the setpoints so far
	sum      geom.Vec3 // integral of the miss
}

func newTracker(control profile.Control) tracker {
	t := tracker{responseS: control.ResponseS, windFilterS: control.WindFilterS, speedGain: control.SpeedGain, paper: control.Paper()}
	if t.paper { // the torch paper's gains
		t.position, t.integral, t.velocity = geom.V(4, 4, 6), geom.V(1, 1, 2), geom.V(3.5, 3.5, 4.5)
		return t
	}
	const integralRate = 0.3 // 1/s
	// Height is held more stiffly, in the paper's proportions.
	t.position = geom.V(1, 1, 1.5).Scale(control.PositionGain)
	t.velocity = geom.V(1, 1, 1.3).Scale(control.VelocityGain)
	t.integral = t.position.Scale(integralRate)
	t.tiltGain, t.tiltLeadS = control.TiltGain, control.TiltLeadS
	return t
}

// observe follows the disturbances. It runs every tick, so that the precise
// law starts already trimmed.
func (t *tracker) observe(dt float64, firmware device.Firmware, state *State, last device.Setpoint) {
	const liftFilterS, steadyFilterS = 1.0, 0.5
	t.direct = firmware == device.PX4
	t.steady = t.steady.Toward(t.drag, geom.LagFraction(dt, steadyFilterS))
	t.thrust = state.Acceleration.Sub(state.Drag).Level()
	t.drag = t.drag.Toward(state.Drag, geom.LagFraction(dt, t.windFilterS))
	t.steering = last.Steering == device.SteerAcceleration
	if t.steering {
		t.expected += (last.Acceleration.Z - t.expected) * geom.LagFraction(dt, t.responseS/2)
		t.lift += (state.Acceleration.Z - t.expected - t.lift) * geom.LagFraction(dt, liftFilterS+state.SmoothingS)
		return
	}
	t.expected, t.lift, t.sum = 0, 0, geom.Vec3{}
	if t.paper {
		t.sum = t.steady.Scale(-1 / t.integral.X)
	}
}

func (t *tracker) steer(dt float64, d Demand) device.Setpoint {
	const (
		maxSum   = 3   // m·s
		maxLevel = 4.5 // m/s², which is 25° of tilt
		maxUp    = 3   // m/s²
		maxMiss  = 0.7 // m; a larger one is closed at a steady speed
	)
	miss := d.Miss.Limit(maxMiss)
	if !t.direct {
		// The autopilot's own loop trims out steady wind, but meets a gust late.
		const damping, gustShare = 0.2, 0.7
		return device.Setpoint{
			Steering:     device.SteerVelocity,
			Velocity:     d.Velocity.AddScaled(miss, t.speedGain).AddScaled(d.MissRate, damping),
			Acceleration: d.Acceleration.AddScaled(d.MissRate, t.speedGain).AddScaled(t.steady.Sub(t.drag), gustShare).Limit(maxLevel),
		}
	}
	t.sum = t.sum.AddScaled(miss, dt).Limit(maxSum)
	wanted := d.Acceleration.Add(t.position.Mul(miss)).Add(t.integral.Mul(t.sum)).Add(t.velocity.Mul(d.MissRate))
	if !t.paper {
		wanted = wanted.Sub(t.drag).Sub(geom.Down(t.lift))
	}
	// The attitude loop answers sooner when asked for more than the tilt still
	// lacks, and for a change ahead of time. Only the first is feedback, so
	// only the first can make it ring.
	const leadFilterS = 0.05
	if !t.steering || d.Far {
		t.asked = wanted.Level()
	}
	t.asked = t.asked.Toward(wanted.Level(), geom.LagFraction(dt, leadFilterS))
	wanted = wanted.AddScaled(wanted.Sub(t.thrust).Level(), t.tiltGain).AddScaled(wanted.Level().Sub(t.asked), t.tiltLeadS/leadFilterS)
	return device.Setpoint{
		Steering:     device.SteerAcceleration,
		Acceleration: wanted.Level().Limit(maxLevel).Add(geom.Down(geom.Clamp(wanted.Z, -maxUp, maxUp))),
	}
}

// retune keeps the integral's force, and what has been learnt of the wind.
func (t *tracker) retune(control profile.Control) {
	tuned := newTracker(control)
	t.sum = t.sum.Scale(t.integral.X / tuned.integral.X)
	t.position, t.integral, t.velocity = tuned.position, tuned.integral, tuned.velocity
	t.tiltGain, t.tiltLeadS, t.speedGain = tuned.tiltGain, tuned.tiltLeadS, tuned.speedGain
}
