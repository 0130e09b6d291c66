package logs

import (
	"bytes"
	"testing"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/device"
	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/drivers/mavlink/wire"
)

func TestARelayedSigningKeyIsNotRecorded(t *testing.T) {
	const keyByte = 0xA7
	key := [32]byte(bytes.Repeat([]byte{keyByte}, 32))
	codec := wire.NewCodec(255, 190)
	heartbeat := codec.Encode(nil, &common.MessageHeartbeat{CustomMode: 1})
	crossing := append(codec.Encode(nil, &common.MessageSetupSigning{SecretKey: key, InitialTimestamp: 1}), heartbeat...)

	dir := t.TempDir()
	f := newFlight(dir, testHeader(noon))
	f.Running = true
	for split := range crossing {
		for _, piece := range [][]byte{crossing[:split], crossing[split:]} {
			f.traffic = []device.Traffic{{Link: device.FlightController, Bytes: piece}}
			f.fly(station.Period)
		}
	}
	var received []byte
	testkit.Check(t, open(t, f.end(t, dir)).Read(t.Context(), Span{}, Subscription{topic: autopilotReceived, handle: func(r *record) error {
		received = append(received, r.data...)
		return nil
	}}))
	if bytes.Count(received, heartbeat) != len(crossing) {
		t.Error("the frames that follow were not kept whole")
	}
	if bytes.IndexByte(bytes.ReplaceAll(received, heartbeat, nil), keyByte) >= 0 {
		t.Error("the log holds some of the key")
	}
	if !bytes.Contains(crossing, key[:]) {
		t.Error("the driver's own bytes were changed")
	}
}
