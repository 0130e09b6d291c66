package mpc

import "falconer/core/geom"

// The jaw motor is second order, with poles 0.3 and 0.1 per step. The two input
// shares give it a steady gain of one.
const (
	motorRateShare      = 0.4
	motorLastRateShare  = -0.03
	motorInputShare     = 0.5
	motorLastInputShare = 0.13
)

// Jaws is the state of the gripper.
type Jaws struct {
	Angle     float64 // rad
	Rate      float64 // rad/s
	LastRate  float64 // one step ago, rad/s
	LastInput float64 // one step ago, normalised
}

// State is the drone and its jaws, relative to the target, on world axes.
type State struct {
	Jaws      Jaws
	Offset    geom.Vec3 // the drone's position less the target's, m
	Velocity  geom.Vec3 // over the ground, m/s
	LastInput geom.Vec3 // the velocity input of one step ago, normalised
	YawError  float64   // the drone's yaw less the wanted one, rad
}

// Input is one step's command, each part in [−1, 1] as a share of JawMaxRate,
// MaxSpeed or MaxYawRate. A positive Jaw closes.
type Input struct {
	Jaw      float64
	Velocity geom.Vec3
	YawRate  float64
}

// Advance returns the model's state one step later. A velocity input takes
// effect one step after it is given. The yaw error is not wrapped.
func (p Params) Advance(s State, u Input, targetVelocity geom.Vec3) State {
	jaws := s.Jaws
	drive := p.JawMaxRate * (motorInputShare*u.Jaw + motorLastInputShare*jaws.LastInput)
	command := s.LastInput.Scale(p.MaxSpeed)
	covered := geom.LagFraction(p.Step, p.Lag)
	coast := p.Lag * covered // the part of the step that is in effect flown at the old velocity
	travel := s.Velocity.Scale(coast).AddScaled(command, p.Step-coast)
	return State{
		Jaws: Jaws{
			Angle:     p.nextAngle(jaws),
			Rate:      motorRateShare*jaws.Rate + motorLastRateShare*jaws.LastRate + drive,
			LastRate:  jaws.Rate,
			LastInput: u.Jaw,
		},
		Offset:    s.Offset.Add(travel).AddScaled(targetVelocity, -p.Step),
		Velocity:  s.Velocity.Toward(command, covered),
		LastInput: u.Velocity,
		YawError:  s.YawError + p.Step*p.MaxYawRate*u.YawRate,
	}
}

// nextAngle is the jaw angle one step later, which no input can change any more.
func (p *Params) nextAngle(j Jaws) float64 { return j.Angle + p.Step*j.Rate }

// predict fills path with the states after one input and then none.
func (p *Params) predict(path []State, s State, first Input, targetVelocity geom.Vec3) {
	path[0] = p.Advance(s, first, targetVelocity)
	for k := 1; k < len(path); k++ {
		path[k] = p.Advance(path[k-1], Input{}, targetVelocity)
	}
}
