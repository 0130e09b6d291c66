package parcel

import (
	"time"

	"falconer/core/approach"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/parcel/mpc"
	"falconer/core/profile"
	"falconer/core/task"
	"falconer/core/vision"
)

// paperController is the parcel paper's loop, with its errata corrected: the
// MPC sees the measured state at 10 Hz, and its velocity goes straight to the
// autopilot. Approach, grasp, carry, release and go-to are its A, B, A, C and A.
type paperController struct {
	params  mpc.Params
	solver  *mpc.Solver
	gripper *Gripper
	sight   *approach.Sight
	tool    geom.Vec3

	phase     mission.Phase
	velocity  geom.Vec3 // of the target
	seen      bool
	seenAt    time.Duration
	axis      mpc.Axis
	input     mpc.Input
	solvedAt  time.Duration
	startedAt time.Duration
	done      bool
}

// How near its target, in metres, phase A ends: before a grasp or a release, and otherwise.
const paperZone, paperArrived = 3.0, 0.05

func newPaperController(vehicle *profile.Profile, gripper *Gripper, sight *approach.Sight) (*paperController, error) {
	params := approach.JawParams(vehicle)
	solver, err := mpc.New(params)
	if err != nil {
		return nil, err
	}
	return &paperController{params: params, solver: solver, gripper: gripper, sight: sight, tool: vehicle.Gripper.PositionM.Vec()}, nil
}

func (c *paperController) start(t *task.Tick, phase mission.Phase) task.Task {
	if !phase.Site.Oriented || phase.Kind == mission.Carry {
		phase.Site.Heading = t.Pilot.Heading()
	}
	if (t.Now - c.solvedAt).Seconds() > 2*c.params.Step {
		c.input = mpc.Input{}
	}
	c.phase, c.startedAt, c.done = phase, t.Now, false
	c.velocity, c.seen = geom.Vec3{}, false
	c.axis = mpc.ApproachAxis(c.offset(t).Scale(-1))
	return c
}

// offset returns the jaws, or for a go-to the vehicle, less the target.
func (c *paperController) offset(t *task.Tick) geom.Vec3 {
	vehicle := t.Vehicle()
	offset := vehicle.Position.Sub(c.phase.Site.Position)
	if c.phase.Kind == mission.Goto {
		return offset
	}
	return offset.Add(vehicle.Attitude.Apply(c.tool))
}

func (c *paperController) Step(t *task.Tick) task.Progress {
	const patience = 60 * time.Second
	if c.done {
		if c.phase.Kind == mission.Release {
			c.gripper.Drive(-1)
		}
		return task.Done()
	}
	if c.phase.Kind == mission.Grasp {
		c.phase.Site.Position = c.phase.Site.Position.AddScaled(c.velocity, t.Dt)
		c.sight.Look(t, func(fix vision.Fix, at time.Duration) { c.observe(t, fix, at) })
	}
	offset, grip := c.offset(t), c.gripper.Grip
	problem := mpc.Problem{Phase: mpc.Travel, TargetVelocity: c.velocity, Approach: c.axis}
	switch c.phase.Kind {
	case mission.ApproachParcel:
		c.done = offset.Norm() <= paperZone
	case mission.Grasp:
		problem.Phase, c.done = mpc.Grasp, grip == Holding
	case mission.Carry:
		problem.Phase, c.done = mpc.Carry, offset.Norm() <= paperZone
	case mission.Release:
		problem.Phase, c.done = mpc.Release, c.gripper.Reading.Angle <= c.params.JawPre
	default:
		c.done = offset.Norm() <= paperArrived
	}
	if c.phase.Kind == mission.Grasp && (grip == Empty || grip == Jammed) {
		return task.Failed("the jaws ended up %s", grip)
	}
	if t.Now-c.startedAt > patience {
		return task.Failed("the paper's MPC did not finish in %v", patience)
	}
	if (t.Now - c.solvedAt).Seconds() > c.params.Step-t.Dt/2 {
		problem.State = mpc.State{
			Jaws: c.gripper.Jaws(), Offset: offset, Velocity: t.Vehicle().Velocity, LastInput: c.input.Velocity,
			YawError: t.Vehicle().Attitude.Yaw() - c.phase.Site.Heading,
		}
		solution, err := c.solver.Solve(problem)
		if err != nil {
			return task.Failed("%v", err)
		}
		c.input, c.solvedAt = solution.Input, t.Now
	}
	c.command(t, problem.Phase)
	return task.Progress{Done: c.done, Detail: "the paper's MPC"}
}

func (c *paperController) command(t *task.Tick, phase mpc.Phase) {
	t.Pilot.Steer(device.Setpoint{
		Steering: device.SteerVelocity,
		Velocity: c.input.Velocity.Scale(c.params.MaxSpeed),
		YawRate:  c.input.YawRate * c.params.MaxYawRate,
	})
	if phase == mpc.Release {
		c.gripper.LetGo(c.input.Jaw)
	} else {
		c.gripper.Drive(c.input.Jaw)
	}
}

// observe places the parcel in the navigation frame (eq. 11), through an α-β filter.
func (c *paperController) observe(t *task.Tick, fix vision.Fix, at time.Duration) {
	const alpha, beta = 0.2, 0.02
	vehicle, site := t.Vehicle(), &c.phase.Site
	age := (t.Now - at).Seconds()
	then := geom.Pose{Rotation: t.Navigator.At(at).Attitude, Position: vehicle.Position.AddScaled(vehicle.Velocity, -age)}
	parcel := then.Mul(c.sight.Mount).Mul(fix.Pose)
	surprise := parcel.Position.AddScaled(c.velocity, age).Sub(site.Position)
	if !c.seen {
		site.Position = parcel.Position
	} else if at > c.seenAt {
		site.Position = site.Position.AddScaled(surprise, alpha)
		c.velocity = c.velocity.AddScaled(surprise, beta/(at-c.seenAt).Seconds())
	}
	site.Heading += alpha * geom.Wrap(parcel.Rotation.Yaw()-site.Heading)
	c.seen, c.seenAt = true, at
}
