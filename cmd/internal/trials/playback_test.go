package trials

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/cmd/internal/vehicle"
	"falconer/core/device"
	"falconer/core/mission"
	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/drivers/link"
	"falconer/drivers/mavlink/wire"
	"falconer/drivers/rig"
)

// record is one frame of a recording.
type record struct {
	at      time.Duration
	frame   []byte
	message message.Message
}

// playback is a link to real firmware that was recorded. It says what it said
// then, whatever it is sent, except that it answers TIMESYNC by its recorded clock.
type playback struct {
	telemetry []record // from the autopilot
	cues      []record // what the recorded station ordered, and the first setpoint of each stream
	next      int      // of the telemetry
	offset    device.Sample[time.Duration]
	answers   []record

	autopilot, station *wire.Codec
	// commandedAt is when the station under test sent anything that can move the vehicle.
	commandedAt []time.Duration
}

// readPlayback reads a tlog: MAVLink 2 frames, each after a time in microseconds.
func readPlayback(t *testing.T, name string) *playback {
	t.Helper()
	const stampSize, frameOverhead = 8, 12
	packed, err := os.ReadFile(filepath.Join("testdata", "firmware", name+".tlog.gz"))
	testkit.Check(t, err)
	data := testkit.Must(io.ReadAll(testkit.Must(gzip.NewReader(bytes.NewReader(packed)))))
	p := &playback{station: wire.NewCodec(0, 0)}
	for start := binary.BigEndian.Uint64(data); len(data) > 0; {
		end := stampSize + frameOverhead + int(data[stampSize+1])
		r := record{at: time.Duration(binary.BigEndian.Uint64(data)-start) * time.Microsecond, frame: data[stampSize:end]}
		data = data[end:]
		p.station.Decode(r.frame, func(system, component uint8, msg message.Message) {
			r.message = msg
			if component != uint8(common.MAV_COMP_ID_AUTOPILOT1) {
				p.cues = append(p.cues, r)
				return
			}
			if p.autopilot == nil {
				p.autopilot = wire.NewCodec(system, component)
			}
			p.telemetry = append(p.telemetry, r)
		})
	}
	return p
}

func (p *playback) Receive(now time.Duration, deliver func(time.Duration, []byte)) {
	for _, answer := range p.answers {
		deliver(answer.at, answer.frame)
	}
	p.answers = nil
	for ; !p.ended() && p.telemetry[p.next].at <= now; p.next++ {
		r := p.telemetry[p.next]
		if sync, isSync := r.message.(*common.MessageTimesync); isSync {
			p.offset = device.Measured(r.at-time.Duration(sync.Tc1), r.at)
		} else {
			deliver(r.at, r.frame)
		}
	}
}

func (p *playback) Send(now time.Duration, data []byte) {
	p.station.Decode(data, func(_, _ uint8, msg message.Message) {
		if sync, isSync := msg.(*common.MessageTimesync); isSync && p.offset.Present {
			answer := &common.MessageTimesync{Ts1: sync.Ts1, Tc1: int64(now - p.offset.Value)}
			p.answers = append(p.answers, record{at: now, frame: p.autopilot.Encode(nil, answer)})
		}
		if !onlyAsks(msg) {
			p.commandedAt = append(p.commandedAt, now)
		}
	})
}

func (p *playback) State() link.State { return link.State{Opened: 1} }

func (p *playback) Close() error { return nil }

func (p *playback) ended() bool { return p.next == len(p.telemetry) }

// onlyAsks lists what a silent station may still send.
func onlyAsks(msg message.Message) bool {
	switch m := msg.(type) {
	case *common.MessageHeartbeat, *common.MessageTimesync, *common.MessageParamRequestRead:
		return true
	case *common.MessageCommandLong:
		return m.Command == common.MAV_CMD_SET_MESSAGE_INTERVAL || m.Command == common.MAV_CMD_REQUEST_MESSAGE ||
			m.Command == common.MAV_CMD_RUN_PREARM_CHECKS
	}
	return false
}

// rehearsal is a station whose autopilot is a recording and whose payloads are
// simulated, as under `serve --sim --set autopilot.link=…`.
type rehearsal struct {
	*story
	recording *playback
}

// onBothRecordings runs a test on each firmware's recording of that name.
func onBothRecordings(t *testing.T, name, missionName string, test func(*rehearsal, device.Firmware)) {
	for prefix, firmware := range map[string]device.Firmware{"px4": device.PX4, "arducopter": device.ArduCopter} {
		t.Run(prefix, func(t *testing.T) {
			t.Parallel()
			r := newRehearsal(t, prefix+"-"+name, missionName)
			test(r, firmware)
			r.expect(r.flightView().Firmware == string(firmware), "a recording of %s", firmware)
		})
	}
}

func newRehearsal(t *testing.T, name, missionName string) *rehearsal {
	t.Helper()
	p, m := setup{mission: missionName, sets: []string{longestSetpointLoss}}.load(t) // as the firmware was set
	p = vehicle.Simulated(p)
	p.Autopilot.Link = "serial://" + filepath.Join(t.TempDir(), "absent") // the recording takes its place
	owner, err := station.New(p, []mission.Mission{m}, m.Name)
	testkit.Check(t, err)
	devices, err := vehicle.Open(p, owner, 1, nil, func() time.Duration { return 0 })
	testkit.Check(t, err)
	replaced := devices.Rig
	t.Cleanup(func() { testkit.Check(t, replaced.Close()) })

	recording := readPlayback(t, name)
	devices.Rig, err = rig.New(p, func(name device.Name, _ string) (link.Port, error) {
		if name == device.FlightController {
			return recording, nil
		}
		return devices.World.Port(name), nil
	})
	testkit.Check(t, err)
	return &rehearsal{story: storyOf(t, &flight{station: owner, vehicle: devices}), recording: recording}
}

// when returns the time of the next record whose message fits.
func (r *rehearsal) when(records []record, what string, fits func(message.Message) bool) time.Duration {
	r.t.Helper()
	i := slices.IndexFunc(records, func(each record) bool { return each.at > r.now && fits(each.message) })
	r.expect(i >= 0, "the recording to go on to %s", what)
	return records[i].at
}

// untilSetpoints plays on until just before the recorded station began to steer.
func (r *rehearsal) untilSetpoints() {
	r.t.Helper()
	const lead = 50 * time.Millisecond // so that no recorded answer comes before its question
	at := r.when(r.recording.cues, "setpoints", func(msg message.Message) bool {
		_, isSetpoint := msg.(*common.MessageSetPositionTargetLocalNed)
		return isSetpoint
	})
	r.wait(at - lead - r.now)
}

// whenOrdered returns when the recorded station next sent a command.
func (r *rehearsal) whenOrdered(command common.MAV_CMD) time.Duration {
	r.t.Helper()
	return r.when(r.recording.cues, command.String(), func(msg message.Message) bool {
		long, isCommand := msg.(*common.MessageCommandLong)
		return isCommand && long.Command == command
	})
}

func (r *rehearsal) playOut() {
	for !r.recording.ended() {
		r.step()
	}
}

// commandedSince counts the setpoints and orders that the station has sent after a moment.
func (r *rehearsal) commandedSince(moment time.Duration) int {
	first, _ := slices.BinarySearch(r.recording.commandedAt, moment+1)
	return len(r.recording.commandedAt) - first
}
