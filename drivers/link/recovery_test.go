package link_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/core/device"
	"falconer/core/profile"
	"falconer/core/testkit"
	"falconer/drivers/board"
	"falconer/drivers/link"
	"falconer/drivers/mavlink/wire"
	"falconer/drivers/rig"
)

// replugged is the station's real drivers, and one device on a pseudo-terminal
// behind a stable name.
type replugged struct {
	*testing.T
	path     string
	rig      *rig.Rig
	far      link.Port // nil while unplugged
	serve    func(now time.Duration)
	commands device.Commands
	readings *device.Readings
	notices  []device.Notice
}

func newReplugged(t *testing.T, p *profile.Profile, address *string) *replugged {
	r := &replugged{T: t, path: filepath.Join(t.TempDir(), "usb-device-if00")}
	*address = r.path
	var err error
	r.rig, err = rig.New(p, func(_ device.Name, address string) (link.Port, error) { return link.Open(address, clock) })
	testkit.Check(t, err)
	closeLater(t, r.rig)
	return r
}

func (r *replugged) plug() {
	r.far = link.Adopt(plug(r.T, r.path), clock)
	closeLater(r.T, r.far)
}

func (r *replugged) unplug() {
	testkit.Check(r.T, os.Remove(r.path))
	testkit.Check(r.T, r.far.Close())
	r.far = nil
}

// until ticks both ends until the condition holds.
func (r *replugged) until(what string, holds func() bool) {
	r.Helper()
	eventually(r.T, what, func() bool {
		time.Sleep(8 * ms)
		now := clock()
		if r.far != nil {
			r.serve(now)
		}
		r.readings = r.rig.Read(now)
		r.notices = append(r.notices, r.readings.Notices...)
		r.rig.Write(now, r.commands)
		return holds()
	})
}

func (r *replugged) fault(name device.Name) string {
	for _, health := range r.readings.Links {
		if health.Name == name {
			return health.Fault
		}
	}
	return "no such link"
}

func TestABoardThatResetsOnOpeningIsAwaitedAndTheResetReported(t *testing.T) {
	t.Parallel()
	const deafFor = time.Second
	p := &profile.Profile{Gripper: profile.Gripper{Fitted: true, OpenCount: 200, ClosedCount: 460, MaxDeg: 68.8}}
	r := newReplugged(t, p, &p.Gripper.Link)
	endpoint := board.NewGripperEndpoint()
	r.serve = func(now time.Duration) {
		r.far.Receive(now, endpoint.Receive)
		endpoint.Transmit(board.GripperReport{Count: 380}, func(data []byte) { r.far.Send(now, data) })
		if drive := endpoint.Command(now); drive != 0 {
			t.Fatalf("the loaded jaws are driven at %v", drive)
		}
	}
	usable := func() bool { return r.fault(device.GripperBoard) == "" }
	r.plug()
	r.until("the board reports", usable)
	r.unplug()
	r.until("the port has gone", func() bool { return strings.Contains(r.fault(device.GripperBoard), "no such file") })

	r.plug()
	r.until("the port opens", func() bool { return !strings.Contains(r.fault(device.GripperBoard), "no such file") })
	awakeAt := clock() + deafFor
	endpoint.Reboot(awakeAt)
	r.notices = nil
	// What is commanded meanwhile must not be kept for the board's return.
	r.commands.JawDrive = -1
	r.until("it is nearly awake", func() bool { return usable() || clock() > awakeAt-500*ms })
	r.commands.JawDrive = 0
	r.until("the board is back", usable)

	if clock() < awakeAt {
		t.Error("the link was usable while the board was deaf")
	}
	if n := r.notices; len(n) != 1 || n[0].Severity != device.Warning || !strings.Contains(n[0].Text, "was reset") {
		t.Errorf("notices %v", n)
	}
}

func TestAReturningAutopilotIsAskedForItsStreamsAgain(t *testing.T) {
	t.Parallel()
	p := &profile.Profile{}
	p.Autopilot.TelemetryHz = 50
	r := newReplugged(t, p, &p.Autopilot.Link)
	codec := wire.NewCodec(1, 1)
	intervals := map[float32]float32{} // by message id
	var nextHeartbeat time.Duration
	r.serve = func(now time.Duration) {
		send := func(msg message.Message) { r.far.Send(now, codec.Encode(nil, msg)) }
		if now >= nextHeartbeat {
			nextHeartbeat = now + time.Second
			send(&common.MessageHeartbeat{Type: common.MAV_TYPE_QUADROTOR, Autopilot: common.MAV_AUTOPILOT_PX4})
		}
		answer := func(system, component uint8, msg message.Message) {
			switch m := msg.(type) {
			case *common.MessageTimesync:
				send(&common.MessageTimesync{Tc1: int64(now), Ts1: m.Ts1})
			case *common.MessageCommandLong:
				if m.Command == common.MAV_CMD_SET_MESSAGE_INTERVAL {
					intervals[m.Param1] = m.Param2
				}
				send(&common.MessageCommandAck{Command: m.Command, TargetSystem: system, TargetComponent: component})
			}
		}
		r.far.Receive(now, func(_ time.Duration, data []byte) { codec.Decode(data, answer) })
	}
	r.plug()
	r.until("it is heard", func() bool { return r.fault(device.FlightController) == "" && len(intervals) > 0 })
	quietAt := clock() + 700*ms
	r.until("the requests are over", func() bool { return clock() > quietAt })
	first := maps.Clone(intervals)
	const localPosition = 32
	if first[localPosition] != 20000 {
		t.Fatalf("intervals %v", first)
	}

	r.unplug()
	r.until("the port has gone", func() bool { return r.fault(device.FlightController) != "" })
	clear(intervals)
	r.plug()
	r.until("every stream is asked for again", func() bool {
		return r.fault(device.FlightController) == "" && maps.Equal(intervals, first)
	})
}
