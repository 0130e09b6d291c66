// Package mavlink drives a PX4 or ArduCopter autopilot. The driver is a state
// machine with no clock and no I/O: it is handed bytes and the time, and hands
// back readings and bytes.
package mavlink

import (
	"cmp"
	"fmt"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/core/device"
	"falconer/core/profile"
	"falconer/core/safety"
	"falconer/drivers/mavlink/wire"
)

// The station is the onboard computer of the vehicle's system, which it takes
// to be system 1 until it has heard the vehicle.
const defaultSystem = 1

const heartbeatPeriod = time.Second

// Driver is the station's side of the link to one autopilot.
type Driver struct {
	settings  profile.Autopilot
	codec     *wire.Codec
	outgoing  []byte
	heartbeat pacer

	vehicle   *vehicle // nil until an autopilot is heard
	unsuited  string   // why an autopilot that was heard cannot be flown
	stranger  uint8    // the system of an autopilot whose telemetry came before its heartbeat; 0 for none
	greeting  pacer
	wantTruth bool
	resets    int
	discarded uint64 // messages whose values or time made no sense

	notices  noticeBoard
	orders   orderBook
	steering steering

	signatures  signatures
	inspector   *inspector                               // nil unless asked for
	forwarder   *forwarder                               // likewise
	hearWatcher func(arrived time.Duration, data []byte) // bound once, so that a tick allocates nothing
}

// New returns a driver that waits for an autopilot's heartbeat.
func New(settings profile.Autopilot) *Driver {
	system := uint8(cmp.Or(settings.SystemID, defaultSystem))
	return &Driver{settings: settings, codec: wire.NewCodec(system, wire.Companion), notices: newNoticeBoard()}
}

// WantTruth asks a simulated autopilot for its true pose at 50 Hz, not 1 Hz.
func (d *Driver) WantTruth() {
	d.wantTruth = true
	if d.vehicle != nil {
		d.vehicle.streams = d.planStreams(d.vehicle.firmware)
	}
}

// Truth returns the true pose that a simulated autopilot sent last. It is for
// simulating a target, and never appears in the readings.
func (d *Driver) Truth() device.Sample[Truth] {
	if d.vehicle == nil {
		return device.Sample[Truth]{}
	}
	return d.vehicle.truth
}

// Reset tells the driver that its port was reopened.
func (d *Driver) Reset() {
	d.codec.Reset()
	d.heartbeat = pacer{}
	if d.vehicle != nil {
		d.vehicle.reconnect()
	}
}

// Receive takes bytes from the autopilot, cut anywhere.
func (d *Driver) Receive(arrived time.Duration, data []byte) {
	d.codec.Scan(data, func(frame *wire.Frame) { d.receiveFrame(arrived, frame) })
}

func (d *Driver) receiveFrame(arrived time.Duration, frame *wire.Frame) {
	fromVehicle := d.vehicle != nil && d.vehicle.is(frame.System, frame.Component)
	fromAutopilot := fromVehicle || frame.Component == wire.Autopilot && d.wants(frame.System)
	if frame.Verdict != wire.Accepted {
		if fromAutopilot {
			d.signatures.refused = device.Measured(frame.Verdict, arrived)
		}
		return
	}
	if frame.ID == setupSigningID {
		return // another station's key goes no further
	}
	if d.inspector != nil {
		d.inspector.hear(arrived, frame)
	}
	if d.forwarder != nil {
		d.forwarder.copyOut(arrived, frame.Bytes)
	}

	msg := d.codec.Message(frame)
	if beat, isBeat := msg.(*common.MessageHeartbeat); isBeat {
		d.latch(arrived, frame.System, frame.Component, beat)
	}
	switch {
	case msg == nil:
	case d.vehicle != nil && d.vehicle.is(frame.System, frame.Component):
		d.signatures.signed = frame.Signed
		d.handle(arrived, msg)
	case d.vehicle == nil && fromAutopilot:
		d.stranger = frame.System
	}
}

// Report fills in the autopilot's readings and appends its notices.
func (d *Driver) Report(now time.Duration, into *device.Readings) device.Link {
	into.Autopilot = device.Autopilot{}
	if d.vehicle != nil {
		d.reviewOrder(now)
		into.Autopilot = d.vehicle.report(now)
	}
	if d.inspector != nil {
		into.Autopilot.Inspector = d.inspector.current(now)
	}
	into.Autopilot.Resets = d.resets
	into.Autopilot.Pending = d.orders.current.kind
	into.Autopilot.Failed, d.orders.failed = d.orders.failed, device.OrderNone

	if now-d.notices.partial.at > chunkWait {
		d.finishText()
	}
	into.Notices = d.notices.collect(into.Notices)
	return device.Link{
		Name:      device.FlightController,
		Fault:     d.fault(now),
		Simulated: d.Truth().Present,
		Dropped:   d.dropped(),
	}
}

func (d *Driver) dropped() uint64 {
	count := d.codec.Dropped() + d.discarded + d.notices.dropped
	if d.inspector != nil {
		count += d.inspector.dropped
	}
	if f := d.forwarder; f != nil {
		count += f.dropped + f.codec.Dropped() + f.port.State().Dropped
	}
	return count
}

// Transmit is called every tick. It calls send at most once, with whole frames
// that are valid only during the call.
func (d *Driver) Transmit(now time.Duration, commands *device.Commands, send func([]byte)) {
	d.outgoing = d.outgoing[:0]
	d.takeOrder(now, commands.Flight)
	d.takeParameter(commands.Parameter)
	if d.vehicle != nil {
		d.pursueOrder(now)
		d.steer(now, commands)
		d.pollHeartbeat(now)
		d.synchronise(now)
		d.requestStreams(now)
		d.requestChecks(now)
		d.requestVersion(now)
		d.pursueWrite(now)
		d.requestParameters(now)
	} else if d.stranger != 0 && d.unsuited == "" && d.greeting.due(now, heartbeatPeriod) {
		// Waiting for its next heartbeat would take up to a second.
		request := messageRequest(&common.MessageHeartbeat{})
		request.TargetSystem, request.TargetComponent = d.stranger, wire.Autopilot
		d.queue(&request)
	}
	if d.heartbeat.due(now, heartbeatPeriod) {
		d.queue(wire.Heartbeat())
	}
	if d.forwarder != nil {
		d.serveWatcher(now)
	}
	if len(d.outgoing) > 0 {
		send(d.outgoing)
	}
}

func (d *Driver) queue(msg message.Message) { d.outgoing = d.codec.Encode(d.outgoing, msg) }

func (d *Driver) queueCommand(command common.MessageCommandLong) {
	command.TargetSystem, command.TargetComponent = d.vehicle.system, d.vehicle.component
	d.queue(&command)
}

// latch picks the vehicle from among all who send heartbeats. Another may take
// its place only once it has fallen silent while disarmed.
func (d *Driver) latch(now time.Duration, system, component uint8, beat *common.MessageHeartbeat) {
	firmware := firmwareOf(beat.Autopilot)
	if firmware == nil {
		return
	}
	if known := d.vehicle; known != nil {
		if !known.silent(now) {
			return
		}
		if known.armed() {
			if known.is(system, component) {
				known.reconnect()
			}
			return
		}
	}
	if !d.wants(system) {
		d.unsuited = fmt.Sprintf("system %d is heard, but autopilot.system_id is %d", system, d.settings.SystemID)
		return
	}
	if !isCopter(beat.Type) {
		d.unsuited = fmt.Sprintf("system %d is not a copter (MAV_TYPE %d)", system, uint64(beat.Type))
		return
	}
	d.adopt(system, component, firmware)
	d.notices.post(device.Info, fmt.Sprintf("connected to %s, system %d", firmware.name, system))
}

func (d *Driver) wants(system uint8) bool {
	return d.settings.SystemID == 0 || d.settings.SystemID == int(system) || d.settings.Link == profile.SimLink
}

// adopt starts afresh with an autopilot. If it follows another, or itself
// before a restart, the local frame may have moved.
func (d *Driver) adopt(system, component uint8, firmware *firmware) {
	if d.vehicle != nil {
		d.resets++
		d.failOrder("the autopilot restarted")
		d.failWrite("the autopilot restarted")
	}
	d.vehicle = &vehicle{
		system: system, component: component, firmware: firmware, streams: d.planStreams(firmware),
		parameters: parameterStore{checked: safety.ParametersRead(firmware.name)},
	}
	d.codec.SetSystem(system)
	d.unsuited = ""
}

// restarted forgets all that the autopilot has said except its status, which
// its next heartbeat replaces.
func (d *Driver) restarted() {
	old := d.vehicle
	d.notices.post(device.Alarm, "the autopilot restarted")
	d.adopt(old.system, old.component, old.firmware)
	d.vehicle.readings.Status, d.vehicle.mode = old.readings.Status, old.mode
}

func (d *Driver) fault(now time.Duration) string {
	switch {
	case d.unsuited != "":
		return d.unsuited
	case d.vehicle == nil:
		return cmp.Or(d.signatures.explainSilence(now), "no heartbeat from a PX4 or ArduCopter autopilot")
	case d.vehicle.silent(now):
		return cmp.Or(d.signatures.explainSilence(now), "the autopilot's heartbeat has stopped")
	case d.vehicle.clock.ignored():
		return d.signatures.explainDeafness()
	}
	return ""
}

// pacer times something periodic that is polled every tick.
type pacer struct {
	last    time.Duration
	started bool
}

// due allows half a tick of slack, so that jitter does not cost a whole tick.
func (p *pacer) due(now, period time.Duration) bool {
	const slack = 5 * time.Millisecond
	if p.started && now-p.last < period-slack {
		return false
	}
	p.last, p.started = now, true
	return true
}
