package ports

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"
	"go.bug.st/serial"

	"falconer/core/device"
	"falconer/drivers/board"
	"falconer/drivers/dynamixel"
	"falconer/drivers/link"
	"falconer/drivers/mavlink/wire"
)

const (
	heartbeatWait = 1200 * time.Millisecond
	// bootWait runs from the opening, which resets an Uno and leaves it deaf for up to 3 s.
	bootWait    = 3500 * time.Millisecond
	helloPeriod = 100 * time.Millisecond
	// pingWait lets the highest ID have its turn.
	pingWait = 800 * time.Millisecond
	// strayBytes is how much noise a reset may make. More is a device that talks.
	strayBytes = 16

	factoryServoBaud = 57600
)

var autopilotBauds = []int{link.DefaultBaud, 921600, 57600}

// answer is what a port said.
type answer struct {
	device   device.Name // empty unless it is one of a vehicle's
	what     string      // empty if nothing was understood
	fix      string      // if it cannot be used as it is
	baud     int
	servoIDs []int
	talks    bool // it sent bytes in no known protocol
}

// prober is one opening of a port. Its methods do nothing after a failure.
type prober struct {
	line    serial.Port
	opened  time.Time
	baud    int
	mavlink *wire.Codec
	boards  board.Finder
	servos  dynamixel.Parser

	unknown    int  // bytes in no known protocol
	boardHeard bool // one that an earlier program had greeted is still reporting
	answer     answer
	err        error
}

func (p *Port) probe() {
	// Closing this before the line is open would reset a board twice.
	file, err := openUnlocked(p.path)
	if err == nil {
		err = errors.Join(p.converse(), file.Close())
	}
	if err != nil {
		p.obstacle = cannotOpen(err)
	}
}

func (p *Port) converse() error {
	preferred := link.DefaultBaud
	if len(p.claims) > 0 {
		preferred = p.claims[0].baud
	}
	line, err := serial.Open(p.path, &serial.Mode{BaudRate: preferred})
	if err != nil {
		return err
	}
	r := prober{line: line, opened: time.Now(), mavlink: wire.NewCodec(0, 0), err: line.SetReadTimeout(helloPeriod / 4)}
	r.overhear(preferred)
	if p.manner == ask {
		r.greet()
		r.ping(preferred)
	}
	p.answer = r.answer
	p.answer.talks = r.unknown > strayBytes
	return cmp.Or(r.err, line.Close())
}

// overhear waits for an autopilot. Bytes that make no sense may be one at another rate.
func (r *prober) overhear(preferred int) {
	r.tune(preferred)
	r.hear(heartbeatWait)
	for _, baud := range autopilotBauds {
		if baud != preferred && r.unknown > 0 && r.answer.what == "" {
			r.tune(baud)
			r.hear(heartbeatWait)
		}
	}
}

func (r *prober) mayWrite() bool {
	return r.err == nil && r.answer.what == "" && (r.unknown <= strayBytes || r.boardHeard)
}

// greet sends hellos, which command nothing.
func (r *prober) greet() {
	const leastHellos = 3
	r.tune(link.DefaultBaud)
	for sent := 0; r.mayWrite() && (sent < leastHellos || time.Since(r.opened) < bootWait); sent++ {
		_, r.err = r.line.Write(r.boards.Hello())
		r.hear(helloPeriod)
	}
}

func (r *prober) ping(preferred int) {
	bauds := []int{dynamixel.Baud, factoryServoBaud}
	if !slices.Contains(bauds, preferred) {
		bauds = append(bauds, preferred)
	}
	for _, baud := range bauds {
		r.tune(baud)
		if r.mayWrite() {
			_, r.err = r.line.Write(dynamixel.Packet{ID: dynamixel.Broadcast, Instruction: dynamixel.Ping}.Append(nil))
			r.hear(pingWait)
		}
	}
}

func (r *prober) tune(baud int) {
	if r.err == nil && baud != r.baud {
		r.baud = baud
		r.err = cmp.Or(r.line.SetMode(&serial.Mode{BaudRate: baud}), r.line.ResetInputBuffer())
	}
}

// hear reads until the time is up or the device is known. Servos answer one
// after another, and so get all of the time.
func (r *prober) hear(limit time.Duration) {
	buffer := make([]byte, 4096)
	for start := time.Now(); r.err == nil && time.Since(start) < limit; {
		if r.answer.device != "" && r.answer.device != device.ArmServos {
			return
		}
		var size int
		size, r.err = r.line.Read(buffer)
		if r.err == nil {
			r.take(buffer[:size])
		}
	}
}

func (r *prober) take(data []byte) {
	r.unknown += len(data)
	r.mavlink.Decode(data, r.takeMessage)
	r.servos.Feed(data, r.takePacket)
	greeting, framed := r.boards.Receive(data)
	if framed {
		r.boardHeard, r.unknown = true, 0
	}
	if greeting.Description != "" {
		r.answer = answer{device: greeting.Device, what: greeting.Description, baud: r.baud}
		if greeting.Device == "" {
			r.answer.fix = "flash it with this release's firmware"
		}
	}
}

var firmwareNames = map[common.MAV_AUTOPILOT]string{
	common.MAV_AUTOPILOT_PX4:           "a PX4",
	common.MAV_AUTOPILOT_ARDUPILOTMEGA: "an ArduPilot",
}

func (r *prober) takeMessage(system, _ uint8, msg message.Message) {
	if beat, ok := msg.(*common.MessageHeartbeat); ok && firmwareNames[beat.Autopilot] != "" {
		what := fmt.Sprintf("%s autopilot, system %d", firmwareNames[beat.Autopilot], system)
		r.answer = answer{device: device.FlightController, what: what, baud: r.baud}
	} else if r.answer.what == "" {
		r.answer.what = "MAVLink, with no heartbeat from PX4 or ArduPilot"
	}
}

func (r *prober) takePacket(packet dynamixel.Packet) {
	if packet.Instruction != dynamixel.Status {
		r.unknown = 0 // the adapter echoes the ping
		return
	}
	ids := slices.Concat(r.answer.servoIDs, []int{int(packet.ID)})
	slices.Sort(ids)
	ids = slices.Compact(ids)
	r.answer = answer{device: device.ArmServos, what: fmt.Sprintf("servos with the IDs %v", ids), baud: r.baud, servoIDs: ids}
	if r.baud < dynamixel.Baud {
		r.answer.fix = fmt.Sprintf("set the servos to %d baud; at %d the arm's loop is too slow", dynamixel.Baud, r.baud)
	}
}
