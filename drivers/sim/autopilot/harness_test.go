package autopilot_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/configs"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/testkit"
	"falconer/core/torch/arm"
	"falconer/drivers/link"
	"falconer/drivers/mavlink/wire"
	"falconer/drivers/sim/airframe"
	"falconer/drivers/sim/autopilot"
)

const (
	tick = 5 * time.Millisecond

	px4, copter, ideal = "px4", "arducopter", "ideal"
	calm               = "sim.wind_mps=0"

	px4Offboard, px4Hold, px4Return, px4Position = 0x00060000, 0x03040000, 0x05040000, 0x00030000
	copterGuided, copterLoiter, copterLand       = 4, 5, 9

	accepted = common.MAV_RESULT_ACCEPTED
)

var nan = float32(math.NaN())

// bench is a vehicle and a bare companion that speaks raw MAVLink to it.
type bench struct {
	testing.TB
	flavour string
	profile *profile.Profile
	pilot   *autopilot.Autopilot
	body    *airframe.Body
	port    link.Port
	codec   *wire.Codec
	now     time.Duration

	// setpoint is sent every period unless it is nil.
	setpoint func() message.Message
	period   time.Duration
	latest   map[uint32]message.Message
	counts   map[uint32]int
}

func newBench(t testing.TB, vehicle, flavour string, seed uint64, sets ...string) *bench {
	t.Helper()
	p, err := configs.LoadProfile(configs.Options{Vehicle: vehicle, Sets: append(sets, "sim.autopilot="+flavour)})
	testkit.Check(t, err)
	rng := rand.New(rand.NewPCG(seed, 7))
	near, far := link.Pipe(0)
	b := &bench{
		TB: t, flavour: flavour, profile: p, body: airframe.New(p, rng), pilot: autopilot.New(p, far, rng),
		port: near, codec: wire.NewCodec(1, 191), period: 100 * time.Millisecond,
		latest: map[uint32]message.Message{}, counts: map[uint32]int{},
	}
	if p.Torch.Fitted {
		b.body.SetArm(p.Arm.Model().Inertia(p.Arm.Stowed(), arm.Joints{}, arm.Joints{}))
	}
	return b
}

func (b *bench) send(msg message.Message) { b.port.Send(b.now, b.codec.Encode(nil, msg)) }

func (b *bench) step() {
	if b.setpoint != nil && b.now%b.period == 0 {
		b.send(b.setpoint())
	}
	b.pilot.Step(b.now, tick.Seconds(), b.body)
	b.port.Receive(b.now, func(_ time.Duration, data []byte) {
		b.codec.Decode(data, func(_, _ uint8, msg message.Message) {
			b.latest[msg.GetID()] = msg
			b.counts[msg.GetID()]++
		})
	})
	b.now += tick
}

func (b *bench) run(seconds float64) {
	for range int(math.Round(seconds / tick.Seconds())) {
		b.step()
	}
}

// until returns the seconds that it took for something to happen.
func (b *bench) until(what string, limit float64, done func() bool) float64 {
	b.Helper()
	start := b.now
	for !done() {
		b.step()
		if (b.now - start).Seconds() > limit {
			b.Fatalf("%s: not within %g s (crash %q, state %+v)", what, limit, b.body.Crash(), b.body.State())
		}
	}
	return (b.now - start).Seconds()
}

// last returns the latest message of a type, or nil.
func last[M message.Message](b *bench) M {
	var msg M
	msg, _ = b.latest[msg.GetID()].(M)
	return msg
}

// request asks for one fresh message of a type.
func request[M message.Message](b *bench) M {
	b.Helper()
	var msg M
	b.expect(accepted, common.MAV_CMD_REQUEST_MESSAGE, float32(msg.GetID()))
	return last[M](b)
}

func (b *bench) expect(want common.MAV_RESULT, command common.MAV_CMD, parameters ...float32) {
	b.Helper()
	var p [7]float32
	copy(p[:], parameters)
	b.send(&common.MessageCommandLong{
		TargetSystem: 1, TargetComponent: 1, Command: command,
		Param1: p[0], Param2: p[1], Param3: p[2], Param4: p[3], Param5: p[4], Param6: p[5], Param7: p[6],
	})
	b.step()
	ack := last[*common.MessageCommandAck](b)
	if ack == nil || ack.Command != command || ack.Result != want || ack.TargetComponent != 191 {
		b.Fatalf("%v%v: got %+v, want %v", command, parameters, ack, want)
	}
}

func target(mask common.POSITION_TARGET_TYPEMASK, velocity, acceleration geom.Vec3, yawRate float64) message.Message {
	return &common.MessageSetPositionTargetLocalNed{
		TargetSystem: 1, TargetComponent: 1, CoordinateFrame: common.MAV_FRAME_LOCAL_NED, TypeMask: mask,
		Vx: float32(velocity.X), Vy: float32(velocity.Y), Vz: float32(velocity.Z), YawRate: float32(yawRate),
		Afx: float32(acceleration.X), Afy: float32(acceleration.Y), Afz: float32(acceleration.Z),
	}
}

func (b *bench) fly(velocity geom.Vec3, yawRate float64) {
	b.setpoint = func() message.Message { return target(0x407, velocity, geom.Vec3{}, yawRate) }
}

func (b *bench) accelerate(acceleration geom.Vec3) {
	b.setpoint = func() message.Message { return target(0x43F, geom.Vec3{}, acceleration, 0) }
}

// align waits for the step in which the next setpoint goes out.
func (b *bench) align() {
	for b.now%b.period != 0 {
		b.step()
	}
}

func (b *bench) engage(want common.MAV_RESULT) {
	b.Helper()
	if b.flavour == copter {
		b.expect(want, common.MAV_CMD_DO_SET_MODE, 1, copterGuided)
	} else {
		b.expect(want, common.MAV_CMD_DO_SET_MODE, 1, 6)
	}
}

func (b *bench) arm() {
	b.Helper()
	b.fly(geom.Vec3{}, 0)
	b.run(1)
	b.engage(accepted)
	b.expect(accepted, common.MAV_CMD_COMPONENT_ARM_DISARM, 1)
}

// climb takes off in the flavour's own way and settles about 3 m higher.
func (b *bench) climb() {
	b.Helper()
	start := b.height()
	if b.flavour == copter {
		b.setpoint = nil
		b.expect(accepted, common.MAV_CMD_NAV_TAKEOFF, 0, 0, 0, 0, 0, 0, 3)
	} else {
		b.fly(geom.Down(-1), 0)
	}
	b.until("climb", 10, func() bool { return b.height() > start+2.7 })
	b.fly(geom.Vec3{}, 0)
	b.run(8)
	b.align()
}

func hovering(t testing.TB, vehicle, flavour string, seed uint64, sets ...string) *bench {
	t.Helper()
	b := newBench(t, vehicle, flavour, seed, sets...)
	b.arm()
	b.climb()
	return b
}

func (b *bench) height() float64     { return -b.body.State().Position.Z - b.profile.Vehicle.GearHeightM }
func (b *bench) velocity() geom.Vec3 { return b.body.State().Velocity }
func (b *bench) mode() uint32        { return last[*common.MessageHeartbeat](b).CustomMode }
func (b *bench) disarmed() bool      { return !b.pilot.Armed() }

func (b *bench) landedState() common.MAV_LANDED_STATE {
	return request[*common.MessageExtendedSysState](b).LandedState
}

func (b *bench) refusal() common.MAV_RESULT {
	if b.flavour == copter {
		return common.MAV_RESULT_FAILED
	}
	return common.MAV_RESULT_TEMPORARILY_REJECTED
}

func (b *bench) within(what string, got, low, high float64) {
	b.Helper()
	if !(got >= low && got <= high) {
		b.Errorf("%s is %.3f, want %.3f to %.3f", what, got, low, high)
	}
}

func (b *bench) intact() {
	b.Helper()
	if crash := b.body.Crash(); crash != "" {
		b.Fatal(crash)
	}
}

// onBoth runs a story on both real flavours.
func onBoth(t *testing.T, story func(t *testing.T, flavour string)) {
	for _, flavour := range []string{px4, copter} {
		t.Run(flavour, func(t *testing.T) { story(t, flavour) })
	}
}

func BenchmarkStepInFlight(b *testing.B) {
	flight := hovering(b, "lab", px4, 1)
	flight.pilot.TakeOver()
	b.ReportAllocs()
	for b.Loop() {
		flight.pilot.Step(flight.now, tick.Seconds(), flight.body)
	}
}
