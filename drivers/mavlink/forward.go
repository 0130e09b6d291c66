package mavlink

import (
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/core/device"
	"falconer/drivers/link"
	"falconer/drivers/mavlink/wire"
)

const (
	// maxDatagram is where some receivers cut one.
	maxDatagram = 512
	// In each period a watcher may have this much read, and this much sent on to
	// the autopilot. The second is a quarter of a link at 115200 baud.
	watcherPeriod    = 100 * time.Millisecond
	watcherReadBytes = 8192
	watcherSendBytes = 288
)

// forwarder shares the autopilot's link with another ground station. Frames pass
// unchanged, so the station never lends its signature.
type forwarder struct {
	port     link.Port
	codec    *wire.Codec
	datagram []byte
	fault    string

	pace       pacer
	read, sent int // bytes in this period
	dropped    uint64
}

// Forward copies all that the autopilot sends to the port, and lets a watcher's
// questions through. The caller closes the port.
func (d *Driver) Forward(port link.Port) {
	d.forwarder = &forwarder{port: port, codec: wire.NewCodec(0, 0)}
	d.hearWatcher = d.readWatcher
}

func (f *forwarder) copyOut(now time.Duration, frame []byte) {
	if len(f.datagram)+len(frame) > maxDatagram {
		f.flush(now)
	}
	f.datagram = append(f.datagram, frame...)
}

func (f *forwarder) flush(now time.Duration) {
	if len(f.datagram) > 0 {
		f.port.Send(now, f.datagram)
		f.datagram = f.datagram[:0]
	}
}

// serveWatcher runs after the station's own messages are queued.
func (d *Driver) serveWatcher(now time.Duration) {
	f := d.forwarder
	f.flush(now)
	if fault := f.port.State().Fault; fault != f.fault {
		f.fault = fault
		if fault != "" {
			d.notices.postSparingly(now, device.Info, "forwarding: "+fault)
		}
	}
	if f.pace.due(now, watcherPeriod) {
		f.read, f.sent = 0, 0
	}
	f.port.Receive(now, d.hearWatcher)
}

func (d *Driver) readWatcher(arrived time.Duration, data []byte) {
	f := d.forwarder
	f.read += len(data)
	if f.read > watcherReadBytes {
		f.dropped++
		return
	}
	f.codec.Scan(data, func(frame *wire.Frame) {
		// The watcher would refuse the autopilot's frames as old, unless its time
		// reaches the autopilot. Its heartbeats do not, so the station's must carry it.
		d.codec.CatchUp(frame)
		switch {
		case !d.admit(arrived, frame):
		case f.sent+len(frame.Bytes) > watcherSendBytes:
			f.dropped++
		default:
			f.sent += len(frame.Bytes)
			d.outgoing = append(d.outgoing, frame.Bytes...)
		}
	})
}

func (d *Driver) admit(arrived time.Duration, frame *wire.Frame) bool {
	// Answers to the station's own ids would be taken for answers to the station.
	if d.vehicle == nil || frame.System == d.vehicle.system {
		return false
	}
	msg := d.forwarder.codec.Message(frame)
	// A frame outside the dialect is unchecked, and could hide any other inside it.
	if msg != nil && frame.ID != setupSigningID && (d.settings.ForwardCommands || onlyAsks(msg, d.vehicle.armed())) {
		return true
	}
	if name := deliberate(frame, msg); name != "" {
		d.notices.postSparingly(arrived, device.Info, "not passed on from the watching station: "+name)
	}
	return false
}

// onlyAsks reports whether a message changes nothing on the vehicle. A heartbeat
// does: it would hold off the failsafe for a lost ground station. File transfer
// could read the signing key, and the parameter list would crowd out telemetry in flight.
func onlyAsks(msg message.Message, armed bool) bool {
	switch m := msg.(type) {
	case *common.MessageParamRequestRead, *common.MessageRequestEvent, *common.MessageMissionRequestList,
		*common.MessageMissionRequest, *common.MessageMissionRequestInt, *common.MessageMissionAck:
		return true
	case *common.MessageParamRequestList:
		return !armed
	case *common.MessageCommandLong:
		switch m.Command {
		case common.MAV_CMD_REQUEST_MESSAGE, common.MAV_CMD_REQUEST_PROTOCOL_VERSION,
			common.MAV_CMD_REQUEST_AUTOPILOT_CAPABILITIES, common.MAV_CMD_GET_HOME_POSITION:
			return true
		}
	}
	return false
}

// deliberate names what a person at the watcher must have asked for. It is empty
// for what ground stations send by themselves.
func deliberate(frame *wire.Frame, msg message.Message) string {
	switch m := msg.(type) {
	case *common.MessageCommandLong:
		if m.Command != common.MAV_CMD_SET_MESSAGE_INTERVAL {
			return m.Command.String()
		}
	case *common.MessageCommandInt:
		return m.Command.String()
	case *common.MessageSetMode, *common.MessageParamSet, *common.MessageMissionCount,
		*common.MessageMissionClearAll, *common.MessageSetupSigning:
		return wire.Name(frame.ID)
	}
	return ""
}
