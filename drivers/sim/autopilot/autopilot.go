// Package autopilot simulates a flight controller that speaks MAVLink and
// flies an [airframe.Body] on its own noisy estimate. It copies the habits of
// PX4 or ArduCopter, the awkward ones included, or is the parcel paper's ideal
// vehicle behind PX4's protocol.
//
// As on real firmware, the local frame has its origin where the vehicle's
// centre was at power-on: the gear's height above the world's origin.
package autopilot

import (
	"math/rand/v2"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/drivers/link"
	"falconer/drivers/mavlink/wire"
	"falconer/drivers/sim/airframe"
)

const (
	systemID    = 1
	componentID = 1
)

// OriginAltitude is the height above sea level, in metres, that a simulated
// autopilot reports while its vehicle stands on the ground.
const OriginAltitude = 488.0

// Autopilot is one flight controller. It is not safe for concurrent use.
type Autopilot struct {
	// Drives says that Step moves the body, as it does at first. Clear it while
	// a hand or the legs do; telemetry goes on.
	Drives bool

	origin   geom.LatLon // of the world
	firmware *firmware
	port     link.Port
	codec    *wire.Codec
	frame    []byte
	// deliver is the port's callback, bound once so that a step allocates nothing.
	deliver func(arrived time.Duration, data []byte)

	now time.Duration
	// uptime is its own clock's reading when the simulation's is zero.
	uptime time.Duration
	epoch  time.Time // the date when the simulation's clock is zero, if known

	navigation navigation
	battery    battery
	telemetry  telemetry
	modes      modes
	flight     flight
	setpoint   setpoint
	faults     faults
	parameters []parameter
	coupling   geom.Vec3 // the arm's torque, as last told

	// Exactly one of these moves the body.
	cascade *cascade
	ideal   *idealVehicle
}

// New powers on the flight controller that the profile's sim section names.
func New(p *profile.Profile, port link.Port, rng *rand.Rand) *Autopilot {
	a := &Autopilot{
		Drives:     true,
		origin:     p.Sim.Place(),
		firmware:   firmwareFor(p.Sim),
		port:       port,
		codec:      wire.NewCodec(systemID, componentID),
		uptime:     time.Duration(10_000+rng.IntN(50_000)) * time.Millisecond,
		navigation: newNavigation(p, rng),
		battery:    battery{charge: 1},
	}
	a.deliverTo(a.receive)
	a.parameters = newParameters(a.firmware, p)
	a.applyParameters()
	a.boot()
	if p.Sim.Ideal() {
		a.ideal = &idealVehicle{groundZ: -p.Vehicle.GearHeightM}
	} else {
		a.cascade = newCascade(p, a.firmware)
	}
	return a
}

// boot forgets all that does not outlast a restart.
func (a *Autopilot) boot() {
	a.flight, a.setpoint = flight{}, setpoint{}
	a.navigation.age = 0
	a.telemetry = newTelemetry(a.firmware)
	a.modes = modes{active: a.firmware.bootMode, intended: a.firmware.bootMode}
}

// Step senses the body as it is at now, exchanges MAVLink, and moves the body
// on by dt seconds.
func (a *Autopilot) Step(now time.Duration, dt float64, body *airframe.Body) {
	a.listen(now, dt, body)
	a.watchStream()
	wanted := a.guide()
	a.advanceFlight(dt, wanted)
	a.report()

	if a.ideal != nil && a.flight.stage == flying {
		a.battery.drain(dt, 1)
		if a.Drives {
			a.ideal.move(now, dt, wanted, body)
		}
		return
	}
	var wrench airframe.Wrench
	if a.cascade != nil {
		wrench = a.cascade.run(dt, wanted, &a.flight, &a.navigation.estimate, a.coupling)
		a.battery.drain(dt, wrench.Thrust/(a.cascade.spec.Mass*geom.Gravity))
	}
	if a.Drives {
		body.Step(dt, wrench)
	}
}

// listen senses the body and takes the messages that have arrived.
func (a *Autopilot) listen(now time.Duration, dt float64, body *airframe.Body) {
	a.now = now
	a.navigation.update(dt, body.State())
	a.sample()
	a.port.Receive(now, a.deliver)
}

// deliverTo names who takes each message, which is valid only during the call.
func (a *Autopilot) deliverTo(receive func(system, component uint8, msg message.Message)) {
	decode := func(f *wire.Frame) { receive(f.System, f.Component, a.codec.Message(f)) }
	a.deliver = func(_ time.Duration, data []byte) { a.codec.Scan(data, decode) }
}

// Armed reports whether the motors may turn.
func (a *Autopilot) Armed() bool { return a.flight.stage != disarmed }

// clock reads the autopilot's own time since boot.
func (a *Autopilot) clock() time.Duration { return a.now + a.uptime }

func (a *Autopilot) send(msg message.Message) {
	a.frame = a.codec.Encode(a.frame[:0], msg)
	a.port.Send(a.now, a.frame)
}
