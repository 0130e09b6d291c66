package autopilot

import (
	"math/rand/v2"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/drivers/link"
	"falconer/drivers/sim/airframe"
)

// Cruiser is the flight controller of a carrier: PX4's loops and telemetry,
// flying a route of its own. From its link it takes only requests for streams
// and for its gripper.
type Cruiser struct {
	// Releasing is where its gripper was last told to go.
	Releasing bool
	// Refusing makes it answer as a vehicle with no gripper set up does.
	Refusing bool

	core   *Autopilot
	system uint8
	// As PX4 does, it acknowledges a gripper command after a fixed time, sensing nothing.
	owed    *common.MessageCommandAck
	owedDue time.Duration
}

const gripperTimeout = 500 * time.Millisecond

// NewCruiser powers on a carrier's flight controller, disarmed.
func NewCruiser(p *profile.Profile, port link.Port, rng *rand.Rand) *Cruiser {
	c := &Cruiser{core: New(p, port, rng), system: uint8(p.Carrier.SystemID)}
	a := c.core
	a.codec.SetSystem(c.system)
	a.deliverTo(c.receive)
	a.telemetry.stream(idOf[*common.MessageHilStateQuaternion]()).interval = time.Second // it shows that it is simulated
	return c
}

// Locate says where on Earth the world's origin is.
func (c *Cruiser) Locate(place geom.LatLon) { c.core.origin = place }

// Misreport adds a lasting error to the position that it reports.
func (c *Cruiser) Misreport(offset geom.Vec3) { c.core.navigation.shift = offset }

// Launch puts it in flight, trimmed for a hover at the body's true mass.
func (c *Cruiser) Launch(body *airframe.Body) {
	a := c.core
	a.navigation.update(time.Millisecond.Seconds(), body.State())
	a.cascade.rest(&a.navigation.estimate)
	a.cascade.hover = body.Mass() * geom.Gravity
	a.flight = flight{stage: flying, ramp: 1}
}

// Park disarms it.
func (c *Cruiser) Park() { c.core.flight = flight{} }

// Step exchanges MAVLink and, in flight, moves the body on by dt seconds after
// a goal in the world that moves at a velocity.
func (c *Cruiser) Step(now time.Duration, dt float64, body *airframe.Body, goal geom.Pose, velocity geom.Vec3) {
	const headingGain = 2.0 // 1/s
	a := c.core
	a.listen(now, dt, body)
	if c.owed != nil && now >= c.owedDue {
		a.send(c.owed)
		c.owed = nil
	}
	a.report()
	if !a.Armed() {
		return
	}
	estimate := &a.navigation.estimate
	miss := goal.Position.Sub(a.navigation.origin).Sub(estimate.position)
	wanted := target{
		velocity: velocity.Add(miss.Mul(geom.V(0.95, 0.95, 1))), // PX4's position gains
		yawRate:  headingGain * geom.Wrap(goal.Rotation.Yaw()-estimate.attitude.Yaw()),
	}
	body.Step(dt, a.cascade.run(dt, wanted, &a.flight, estimate, geom.Vec3{}))
}

func (c *Cruiser) receive(system, component uint8, msg message.Message) {
	command, isCommand := msg.(*common.MessageCommandLong)
	if !isCommand || command.TargetSystem != c.system {
		return
	}
	ack := &common.MessageCommandAck{
		Command: command.Command, Result: common.MAV_RESULT_UNSUPPORTED, TargetSystem: system, TargetComponent: component,
	}
	releasing := command.Param2 == float32(common.GRIPPER_ACTION_OPEN)
	switch {
	case command.Command == common.MAV_CMD_SET_MESSAGE_INTERVAL:
		ack.Result = c.core.execute(command)
	case command.Command != common.MAV_CMD_DO_GRIPPER:
	case c.Refusing:
		ack.Result = common.MAV_RESULT_FAILED
	case releasing != c.Releasing:
		ack.Result = common.MAV_RESULT_ACCEPTED
		c.Releasing, c.owed, c.owedDue = releasing, ack, c.core.now+gripperTimeout
		return
	case c.owed != nil:
		ack.Result = common.MAV_RESULT_TEMPORARILY_REJECTED
	default:
		ack.Result = common.MAV_RESULT_ACCEPTED
	}
	c.core.send(ack)
}
