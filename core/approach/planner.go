package approach

import (
	"falconer/core/geom"
	"falconer/core/parcel/mpc"
	"falconer/core/profile"
)

// Planner runs the hybrid MPC on an ideal vehicle that obeys its model, and so
// makes a reference that a real one can follow. Feeding the MPC measurements
// instead, as the parcel paper does, puts the autopilot's lag inside its loop.
type Planner struct {
	// Offset is the planned tool less the target, on world axes.
	Offset, Velocity, Acceleration geom.Vec3
	YawError                       float64
	// Solution is the MPC's latest answer.
	Solution mpc.Solution

	params    mpc.Params
	solver    *mpc.Solver
	applied   geom.Vec3 // the velocity input in force, which is the one before the latest
	untilNext float64   // seconds
}

// Request is what the plan should do from now on.
type Request struct {
	Phase mpc.Phase
	Above float64 // metres over the target
	Jaws  mpc.Jaws
	// Sink, unless zero, is a speed of descent that replaces the plan's height.
	Sink float64
}

// NewPlanner builds the MPC for a vehicle.
func NewPlanner(vehicle *profile.Profile) (*Planner, error) {
	tuning, params := vehicle.MPC, JawParams(vehicle)
	params.Horizon, params.Lag, params.MaxSpeed = tuning.Horizon, tuning.LagS, tuning.SpeedMps
	params.MaxYawRate, params.Box = 0.5, 0.01 // rad/s, m
	weights := &params.Weights
	weights.JawAngle, weights.JawInput, weights.Motion = tuning.JawWeight, tuning.JawInputWeight, tuning.MotionWeight
	weights.Position = geom.V(tuning.LevelWeight, tuning.LevelWeight, tuning.HeightWeight)
	weights.TerminalY, weights.VelocityInput, weights.Yaw = tuning.LevelWeight, tuning.VelocityInputWeight, tuning.YawWeight
	solver, err := mpc.New(params)
	if err != nil {
		return nil, err
	}
	return &Planner{params: params, solver: solver}, nil
}

// JawParams returns the paper's MPC with this vehicle's jaws, if it has any.
func JawParams(vehicle *profile.Profile) mpc.Params {
	params := mpc.PaperParams()
	if gripper := vehicle.Gripper; gripper.Fitted {
		params.JawPre, params.JawClose = geom.Radians(gripper.PreDeg), vehicle.ContactAngle()
		params.JawMax, params.JawMaxRate = geom.Radians(gripper.MaxDeg), geom.Radians(gripper.RateDegPS)
		params.Motor = mpc.SampledMotor(gripper.Lags(), params.Step)
		params.LeadTime = (params.JawClose - params.JawPre) / params.JawMaxRate
	}
	return params
}

// Anchor restarts the plan from a measured state.
func (p *Planner) Anchor(offset, velocity geom.Vec3, yawError float64) {
	p.Offset, p.Velocity, p.YawError = offset, velocity, yawError
	p.applied = velocity.Limit(p.params.MaxSpeed).Scale(1 / p.params.MaxSpeed)
	p.Solution.Input.Velocity = p.applied
}

// Advance moves the plan on by dt seconds, solving the MPC at its own rate.
func (p *Planner) Advance(dt float64, request Request) error {
	p.untilNext -= dt
	if p.untilNext < dt/2 {
		p.untilNext = max(p.untilNext, 0) + p.params.Step
		p.applied = p.Solution.Input.Velocity
		solution, err := p.solver.Solve(mpc.Problem{
			Phase: request.Phase,
			State: mpc.State{
				Jaws: request.Jaws, Offset: p.Offset.Add(geom.Down(request.Above)),
				Velocity: p.Velocity, LastInput: p.applied, YawError: p.YawError,
			},
			Approach: mpc.Axis{Index: 2, Sign: 1}, // downward
		})
		if err != nil {
			return err
		}
		p.Solution = solution
	}
	p.Acceleration = p.applied.Scale(p.params.MaxSpeed).Sub(p.Velocity).Scale(1 / p.params.Lag)
	change := p.Acceleration.Scale(p.params.Lag * geom.LagFraction(dt, p.params.Lag))
	p.Offset = p.Offset.AddScaled(p.Velocity.AddScaled(change, 0.5), dt)
	p.Velocity = p.Velocity.Add(change)
	p.YawError += p.Solution.Input.YawRate * p.params.MaxYawRate * dt
	return nil
}
