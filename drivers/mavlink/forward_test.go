package mavlink_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/frame"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/core/device"
	"falconer/core/profile"
	"falconer/core/testkit"
	"falconer/drivers/link"
	"falconer/drivers/mavlink"
	"falconer/drivers/mavlink/wire"
)

// watch attaches a ground station, and returns its end of the link.
func watch(driver *mavlink.Driver) link.Port {
	near, far := link.Pipe(0)
	driver.Forward(near)
	return far
}

func fromWatcher(messages ...message.Message) (data []byte) {
	codec := wire.NewCodec(255, 190)
	for _, msg := range messages {
		data = codec.Encode(data, msg)
	}
	return data
}

func TestAWatcherCanConnectButNotCommand(t *testing.T) {
	onBothSimulators(t, func(r *rehearsal) {
		watcher := watch(r.driver)
		watcher.Send(r.now, fromWatcher(
			&common.MessageParamRequestList{}, &common.MessageMissionRequestList{},
			&common.MessageCommandLong{Command: common.MAV_CMD_REQUEST_MESSAGE, Param1: 148},
			&common.MessageCommandLong{Command: armDisarm, Param1: 1},
		))
		r.run(time.Second)
		heard, codec := map[string]int{}, wire.NewCodec(0, 0)
		watcher.Receive(r.now, func(_ time.Duration, datagram []byte) {
			codec.Scan(datagram, func(f *wire.Frame) { heard[wire.Name(f.ID)]++ })
			if len(datagram) > 512 {
				r.Errorf("a datagram of %d bytes", len(datagram))
			}
		})
		if heard["PARAM_VALUE"] != r.readings.Autopilot.Parameters.Total || heard["MISSION_COUNT"] != 1 ||
			heard["AUTOPILOT_VERSION"] != 1 || heard["ATTITUDE"] != 50 || r.pilot.Armed() {
			r.Errorf("armed is %v, and the watcher heard %v", r.pilot.Armed(), heard)
		}
		r.wantNotice("not passed on from the watching station: MAV_CMD_COMPONENT_ARM_DISARM")
	})
}

func TestWhatComesBackFromAWatcher(t *testing.T) {
	for _, c := range []struct {
		name               string
		data               []byte
		watching, commands bool // whether it passes, by the setting
	}{
		{"one parameter", fromWatcher(&common.MessageParamRequestRead{}), true, true},
		{"the list in flight", fromWatcher(&common.MessageParamRequestList{}), false, true},
		{"heartbeat", fromWatcher(&common.MessageHeartbeat{Type: common.MAV_TYPE_GCS}), false, true},
		{"mode", fromWatcher(&common.MessageSetMode{}), false, true},
		{"setpoint", fromWatcher(&common.MessageSetPositionTargetLocalNed{}), false, true},
		{"setting", fromWatcher(&common.MessageParamSet{}), false, true},
		{"rates", fromWatcher(&common.MessageCommandLong{Command: common.MAV_CMD_SET_MESSAGE_INTERVAL}), false, true},
		{"files", fromWatcher(&common.MessageFileTransferProtocol{}), false, true},
		{"time", fromWatcher(&common.MessageSystemTime{}), false, true},
		{"a key", fromWatcher(&common.MessageSetupSigning{SecretKey: key}), false, false},
		{"the vehicle's own ids", encodeAll([]message.Message{&common.MessageParamRequestRead{}}), false, false},
	} {
		for allowed, want := range map[bool]bool{false: c.watching, true: c.commands} {
			b := newBench(t, px4)
			b.driver, b.armed = mavlink.New(profile.Autopilot{TelemetryHz: 50, ForwardCommands: allowed}), true
			b.run(time.Second)
			watch(b.driver).Send(b.now, c.data)
			var sent []byte
			b.driver.Transmit(b.now, &device.Commands{}, func(data []byte) { sent = slices.Clone(data) })
			if bytes.Contains(sent, c.data) != want {
				t.Errorf("%s with forward_commands = %v: passing should be %v", c.name, allowed, want)
			}
		}
	}
}

func TestAnotherStationsKeyIsNeitherForwardedNorInspected(t *testing.T) {
	b := connected(t, arduCopter)
	watcher := watch(b.driver)
	b.driver.Inspect()
	b.far.Send(b.now, fromWatcher(&common.MessageSetupSigning{SecretKey: key}))
	b.run(2 * time.Second)
	var forwarded []byte
	watcher.Receive(b.now, func(_ time.Duration, data []byte) { forwarded = append(forwarded, data...) })
	flows := b.readings.Autopilot.Inspector.Flows
	inspected := slices.ContainsFunc(flows, func(f device.Flow) bool { return f.System == 255 })
	if len(forwarded) == 0 || bytes.Contains(forwarded, key[:]) || inspected {
		t.Errorf("%d bytes forwarded; flows %+v", len(forwarded), flows)
	}
}

func TestASigningWatcherWithTheDateBelievesAnAutopilotWithout(t *testing.T) {
	b := signedBench(t)
	watcher, theirs := watch(b.driver), wire.NewCodec(255, 190)
	theirs.Sign(key)
	beat := &frame.V2Frame{
		IncompatibilityFlag: frame.V2FlagSigned, SystemID: 255, SignatureTimestamp: 1 << 45, Message: &message.MessageRaw{Payload: []byte{0}},
	}
	const heartbeatLayout = 50
	beat.Checksum = beat.GenerateChecksum(heartbeatLayout)
	beat.Signature = beat.GenerateSignature(frame.NewV2Key(key[:]))
	var dated bytes.Buffer
	writer := frame.Writer{ByteWriter: &dated}
	testkit.Check(t, errors.Join(writer.Initialize(), writer.Write(beat)))
	theirs.Scan(dated.Bytes(), func(*wire.Frame) {})

	believed := func() (count int) {
		b.run(time.Second)
		watcher.Receive(b.now, func(_ time.Duration, data []byte) {
			theirs.Decode(data, func(_, _ uint8, _ message.Message) { count++ })
		})
		return count
	}
	before := believed()
	watcher.Send(b.now, dated.Bytes())
	if after := believed(); before != 0 || after < 50 {
		t.Errorf("it believed %d frames before its heartbeat and %d after", before, after)
	}
}

func TestAFloodingWatcherThatNeverReadsCostsTheVehicleLittle(t *testing.T) {
	onBothSimulators(t, func(r *rehearsal) {
		watcher, flood := watch(r.driver), bytes.Repeat(fromWatcher(&common.MessageParamRequestRead{ParamIndex: 1}), 500)
		r.sent = nil
		r.run(time.Second)
		quiet := len(r.sent)
		for range 100 {
			watcher.Send(r.now, flood)
			r.run(tick)
		}
		r.wantReady()
		if extra := len(r.sent) - 2*quiet; extra > 3200 || r.readings.Links[0].Dropped == 0 {
			r.Errorf("%d bytes more in a second; link %+v", extra, r.readings.Links[0])
		}
	})
}

func TestFramesThatTheWatchersPortLosesAreCounted(t *testing.T) {
	b := connected(t, px4)
	watch(b.driver) // which nobody reads
	b.run(30 * time.Second)
	if b.health.Dropped == 0 {
		t.Errorf("link %+v", b.health)
	}
}

// FuzzLinks gives the same raw bytes to the driver as the autopilot's and as a watcher's.
func FuzzLinks(f *testing.F) {
	f.Add(fromWatcher(&common.MessageCommandLong{Command: armDisarm, Param1: 1}, &common.MessageParamRequestList{}), false)
	f.Add(encodeAll([]message.Message{&common.MessageParamValue{ParamId: "A", ParamCount: 2}, &common.MessageStatustext{Text: "\x1b"}}), true)
	f.Fuzz(func(t *testing.T, data []byte, signed bool) {
		b := newBench(t, px4)
		if signed {
			b = signedBench(t)
		}
		b.driver.Inspect()
		watcher := watch(b.driver)
		b.run(100 * ms)
		watcher.Send(b.now, data)
		b.far.Send(b.now, data)
		b.run(100 * ms)
		b.wantSent(armDisarm, 0)
	})
}
