package carrier

import (
	"math"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/core/device"
	"falconer/core/profile"
	"falconer/drivers/mavlink/wire"
)

// bench plays the carrier, as system 7.
type bench struct {
	*Driver
	now      time.Duration
	far      *wire.Codec
	commands device.Commands
	heard    []*common.MessageCommandLong
}

func newBench() *bench {
	return &bench{Driver: New(profile.Carrier{SystemID: 7, GripperID: 3}), far: wire.NewCodec(7, 1)}
}

func (b *bench) say(msg message.Message) { b.Receive(b.now, b.far.Encode(nil, msg)) }

func (b *bench) answer(result common.MAV_RESULT) {
	b.say(&common.MessageCommandAck{Command: common.MAV_CMD_DO_GRIPPER, Result: result})
}

func (b *bench) run(span time.Duration) {
	for end := b.now + span; b.now < end; b.now += 10 * time.Millisecond {
		b.Transmit(b.now, &b.commands, func(data []byte) {
			b.far.Decode(data, func(_, _ uint8, msg message.Message) {
				if command, ok := msg.(*common.MessageCommandLong); ok {
					b.heard = append(b.heard, command)
				}
			})
		})
	}
}

func (b *bench) read() (device.Carrier, device.Link) {
	var readings device.Readings
	link := b.Report(b.now, &readings)
	return readings.Carrier, link
}

func TestOnlyTheNamedSystemIsHeard(t *testing.T) {
	b := newBench()
	beat := &common.MessageHeartbeat{BaseMode: common.MAV_MODE_FLAG_SAFETY_ARMED}
	b.Receive(0, wire.NewCodec(1, 1).Encode(nil, beat))
	if _, link := b.read(); link.Fault == "" {
		t.Error("another vehicle was taken for the carrier")
	}
	b.say(beat)
	b.say(&common.MessageGlobalPositionInt{TimeBootMs: 9000, Lat: 473977420, Lon: -85455940, Alt: 491250, Vx: 50, Vz: -10})
	carrier, link := b.read()
	fix := carrier.Fix.Value
	if link.Fault != "" || !carrier.Armed || fix.Place.LongitudeDeg != -8.545594 || fix.Altitude != 491.25 || fix.Velocity.X != 0.5 {
		t.Errorf("got %+v, %+v", carrier, link)
	}
	b.run(4 * time.Second)
	if _, link := b.read(); link.Fault == "" || len(b.heard) > 0 {
		t.Errorf("after silence, with no hand-over planned: %+v, and %d commands", link, len(b.heard))
	}
}

func TestALateOrRepeatedFixIsOld(t *testing.T) {
	b := newBench()
	fix := func(bootMs uint32) time.Duration {
		b.say(&common.MessageGlobalPositionInt{TimeBootMs: bootMs, Lat: 1})
		carrier, _ := b.read()
		return b.now - carrier.Fix.At
	}
	fix(9000)
	b.run(time.Second)
	if age := fix(9000); age != time.Second {
		t.Errorf("a repeat is %v old", age)
	}
	if age := fix(9100); age < 850*time.Millisecond {
		t.Errorf("a fix that took 0.9 s is %v old", age)
	}
	if age := fix(100); age != 0 {
		t.Errorf("the first fix after a restart is %v old", age)
	}
}

func TestAReleaseIsRefusedOnlyIfEverySendingWas(t *testing.T) {
	const failed, busy = common.MAV_RESULT_FAILED, common.MAV_RESULT_TEMPORARILY_REJECTED
	cases := []struct {
		name     string
		sendings int
		result   common.MAV_RESULT
		want     device.Answer
	}{
		{"accepted", 1, common.MAV_RESULT_ACCEPTED, device.Accepted},
		{"refused", 1, failed, device.Refused},
		{"under way", 1, busy, device.Unanswered},
		{"refused after a lost answer", 2, failed, device.Unanswered},
	}
	for _, c := range cases {
		b := newBench()
		b.commands.Carrier.Latch = device.LatchRelease
		b.run(time.Duration(c.sendings) * answerWait)
		b.answer(c.result)
		if carrier, _ := b.read(); carrier.Answer != c.want || len(b.heard) != c.sendings {
			t.Errorf("%s: %q after %d sendings", c.name, carrier.Answer, len(b.heard))
		}
		if sent := b.heard[0]; sent.Command != 211 || sent.TargetSystem != 7 || sent.Param1 != 3 || sent.Param2 != 0 {
			t.Errorf("sent %+v", sent)
		}
	}
}

func TestALateAnswerToAReleaseIsNotTakenForAGrab(t *testing.T) {
	b := newBench()
	b.commands.Carrier.Latch = device.LatchRelease
	b.run(100 * time.Millisecond)
	b.commands.Carrier.Latch = device.LatchGrab
	b.run(400 * time.Millisecond)
	b.answer(common.MAV_RESULT_ACCEPTED)
	b.run(400 * time.Millisecond)
	if carrier, _ := b.read(); carrier.Answer != device.Unanswered || len(b.heard) != 2 || b.heard[1].Param2 != 1 {
		t.Errorf("%q after %d commands", carrier.Answer, len(b.heard))
	}
}

func TestTelemetryAllocatesNothing(t *testing.T) {
	b := newBench()
	data := b.far.Encode(b.far.Encode(nil, &common.MessageAttitude{}), &common.MessageServoOutputRaw{})
	if allocations := testing.AllocsPerRun(10, func() { b.Receive(0, data) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func FuzzReceive(f *testing.F) {
	far := wire.NewCodec(7, 1)
	f.Add(far.Encode(nil, &common.MessageGlobalPositionInt{Lat: math.MaxInt32}))
	f.Add(far.Encode(nil, &common.MessageAttitude{Yaw: float32(math.NaN())}))
	f.Fuzz(func(t *testing.T, data []byte) {
		b := newBench()
		b.Receive(0, data)
		carrier, _ := b.read()
		if math.Abs(carrier.Fix.Value.Place.LatitudeDeg) > 90 || !carrier.Attitude.Value.Column(0).Finite() {
			t.Errorf("got %+v", carrier)
		}
	})
}
