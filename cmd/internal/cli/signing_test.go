package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/cmd/internal/host"
	"falconer/core/profile"
	"falconer/drivers/link"
	"falconer/drivers/mavlink/wire"
)

// keyHolder is the port to an autopilot that only tells the time and stores keys.
type keyHolder struct {
	link.Port
	far   link.Port
	codec *wire.Codec
	key   wire.Key
}

func (k *keyHolder) Send(now time.Duration, data []byte) {
	k.codec.Decode(data, func(_, _ uint8, msg message.Message) {
		switch m := msg.(type) {
		case *common.MessageTimesync:
			k.far.Send(now, k.codec.Encode(nil, &common.MessageTimesync{Tc1: int64(now + time.Minute), Ts1: m.Ts1}))
		case *common.MessageSetupSigning:
			k.key, k.codec = m.SecretKey, wire.NewCodec(1, 1)
			if k.key != (wire.Key{}) {
				k.codec.Sign(k.key)
			}
		}
	})
	k.far.Send(now, k.codec.Encode(nil, &common.MessageHeartbeat{Type: common.MAV_TYPE_QUADROTOR, Autopilot: common.MAV_AUTOPILOT_PX4}))
}

func TestAKeyIsStoredAndRemovedOnlyByItsHolder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		autopilot := &keyHolder{codec: wire.NewCodec(1, 1)}
		autopilot.Port, autopilot.far = link.Pipe(0)
		talk := conversation{settings: profile.Autopilot{TelemetryHz: 50}, port: autopilot, clock: host.NewClock()}
		none, ours, other := wire.Key{}, wire.Key{1}, wire.Key{2}
		for i, step := range []struct {
			from, to, stored wire.Key
			refused          bool
		}{
			{none, ours, ours, false}, {none, ours, ours, false},
			{none, other, ours, true}, {other, none, ours, true},
			{ours, none, none, false}, {ours, none, none, false},
		} {
			err := talk.changeKey(step.from, step.to)
			if autopilot.key != step.stored || (err != nil) != step.refused || err != nil && !strings.Contains(err.Error(), "another key") {
				t.Errorf("step %d leaves key %d: %v", i, autopilot.key[0], err)
			}
		}
	})
}
