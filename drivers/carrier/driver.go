// Package carrier listens to the second vehicle of a hand-over and works its
// gripper, over MAVLink. It never steers that vehicle. The driver is a state
// machine with no clock and no I/O.
package carrier

import (
	"fmt"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/drivers/mavlink/wire"
)

const (
	ownSystem    = 1 // the station's id on the carrier's link
	greetEvery   = time.Second
	streamPeriod = 50 * time.Millisecond
)

// Driver is the station's side of the link to the carrier.
type Driver struct {
	system   uint8
	codec    *wire.Codec
	outgoing []byte

	wanted    bool
	nextGreet time.Duration
	armed     device.Sample[bool] // from its heartbeat
	simulated bool
	discarded uint64

	clock    clock
	fix      stream[device.CarrierFix]
	attitude stream[geom.Mat3]
	latch    latch
}

// New returns a driver that waits for the carrier's heartbeat.
func New(settings profile.Carrier) *Driver {
	return &Driver{
		system: uint8(settings.SystemID), codec: wire.NewCodec(ownSystem, wire.Companion),
		latch: latch{gripper: settings.GripperID},
	}
}

// Reset tells the driver that its port was reopened.
func (d *Driver) Reset() {
	d.codec.Reset()
	d.nextGreet = 0
}

// Receive takes bytes from the link, cut anywhere. Other vehicles may share it.
func (d *Driver) Receive(arrived time.Duration, data []byte) {
	d.codec.Scan(data, func(frame *wire.Frame) {
		if frame.System == d.system && frame.Component == wire.Autopilot && !d.handle(arrived, d.codec.Message(frame)) {
			d.discarded++
		}
	})
}

// handle returns false for a message that makes no sense.
func (d *Driver) handle(arrived time.Duration, msg message.Message) bool {
	switch m := msg.(type) {
	case *common.MessageHeartbeat:
		if !d.armed.Present {
			d.nextGreet = 0 // ask for its streams at once
		}
		d.armed = device.Measured(m.BaseMode&common.MAV_MODE_FLAG_SAFETY_ARMED != 0, arrived)
	case *common.MessageGlobalPositionInt:
		place, onEarth := wire.FromDegreesE7(float64(m.Lat), float64(m.Lon))
		if !onEarth {
			return false
		}
		fix := device.CarrierFix{
			Place:    place,
			Altitude: float64(m.Alt) / 1000,
			Velocity: geom.V(float64(m.Vx), float64(m.Vy), float64(m.Vz)).Scale(0.01),
		}
		if m.Lat != 0 || m.Lon != 0 { // ArduCopter sends zeros until it has a fix
			d.fix.record(fix, &d.clock, m.TimeBootMs, arrived)
		}
	case *common.MessageAttitude:
		angles := geom.V(float64(m.Roll), float64(m.Pitch), float64(m.Yaw))
		if !angles.Finite() {
			return false
		}
		d.attitude.record(geom.FromEuler(angles.X, angles.Y, angles.Z), &d.clock, m.TimeBootMs, arrived)
	case *common.MessageCommandAck:
		ours := m.TargetSystem == 0 || m.TargetSystem == ownSystem && m.TargetComponent == wire.Companion
		if ours && m.Command == common.MAV_CMD_DO_GRIPPER {
			d.latch.acknowledged(m.Result)
		}
	case *common.MessageSimState, *common.MessageHilStateQuaternion:
		d.simulated = true
	}
	return true
}

// Report fills in the carrier's readings.
func (d *Driver) Report(now time.Duration, into *device.Readings) device.Link {
	into.Carrier = device.Carrier{
		Armed: d.armed.Value, Fix: d.fix.Sample, Attitude: d.attitude.Sample,
		Asked: d.latch.request, Answer: d.latch.answer(),
	}
	link := device.Link{Name: device.CarrierVehicle, Simulated: d.simulated, Dropped: d.codec.Dropped() + d.discarded}
	switch {
	case !d.armed.Present && !d.wanted:
		link.Fault = "no heartbeat"
	case !d.armed.Present:
		link.Fault = fmt.Sprintf("no heartbeat from system %d; check carrier.link and carrier.system_id", d.system)
	case !d.armed.Fresh(now, wire.SilenceLimit):
		link.Fault = "its heartbeat has stopped"
	}
	return link
}

// Transmit is called every tick. It calls send at most once, with whole frames
// that are valid only during the call.
func (d *Driver) Transmit(now time.Duration, commands *device.Commands, send func([]byte)) {
	d.outgoing = d.outgoing[:0]
	d.wanted = d.wanted || commands.Carrier.Wanted
	if d.wanted && now >= d.nextGreet {
		d.nextGreet = now + greetEvery
		d.greet(now)
	}
	if command, due := d.latch.pursue(now, commands.Carrier.Latch); due {
		d.queueCommand(command)
	}
	if len(d.outgoing) > 0 {
		send(d.outgoing)
	}
}

// greet sends a heartbeat, and asks for each stream that is too slow.
func (d *Driver) greet(now time.Duration) {
	d.outgoing = d.codec.Encode(d.outgoing, wire.Heartbeat())
	if !d.armed.Fresh(now, wire.SilenceLimit) {
		return
	}
	if d.fix.slow() {
		d.requestStream(&common.MessageGlobalPositionInt{})
	}
	if d.attitude.slow() {
		d.requestStream(&common.MessageAttitude{})
	}
}

func (d *Driver) requestStream(of message.Message) {
	d.queueCommand(wire.StreamRequest(of.GetID(), float64(time.Second/streamPeriod)))
}

func (d *Driver) queueCommand(command common.MessageCommandLong) {
	command.TargetSystem, command.TargetComponent = d.system, wire.Autopilot
	d.outgoing = d.codec.Encode(d.outgoing, &command)
}
