package mavlink_test

import (
	"bytes"
	"crypto/sha256"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/device"
	"falconer/core/testkit"
	"falconer/drivers/mavlink"
	"falconer/drivers/mavlink/wire"
)

var key = wire.Key(sha256.Sum256([]byte("a long passphrase")))

func signedBench(t testing.TB) *bench {
	b := newBench(t, px4)
	b.driver.Sign(key)
	b.codec.Sign(key)
	return b
}

func TestEachSigningMismatchIsNamed(t *testing.T) {
	for want, keys := range map[string]struct{ station, autopilot *wire.Key }{
		"ignores unsigned commands": {nil, &key},
		"does not sign":             {&key, nil},
		"another key":               {&key, &wire.Key{1}},
	} {
		b := newBench(t, px4)
		if keys.station != nil {
			b.driver.Sign(*keys.station)
		}
		if keys.autopilot != nil {
			b.codec.Sign(*keys.autopilot)
		}
		b.run(5 * time.Second)
		believed := b.readings.Autopilot.Status.Present
		if !strings.Contains(b.health.Fault, want) || b.driver.Agreed() || keys.station != nil && (believed || b.health.Dropped == 0) {
			t.Errorf("%s: link %+v", want, b.health)
		}
	}
}

func TestASignedLinkSurvivesARebootThatForgetsTheTimestamp(t *testing.T) {
	b := signedBench(t)
	b.run(20 * time.Second)
	b.codec, b.boot = wire.NewCodec(vehicleSystem, 1), time.Second
	b.codec.Sign(key)
	b.run(time.Second)
	b.order(device.OrderLand, time.Second)
	b.wantOrders(device.OrderNone)
	if b.mode != px4Land || !b.readings.Autopilot.Motion.Fresh(b.now, 100*ms) {
		t.Errorf("link %+v", b.health)
	}
}

func TestTheKeyIsHandedOverOnlyOnTheGroundAndNeverTransmitted(t *testing.T) {
	b := connected(t, px4)
	frame, err := b.driver.SetupSigning(b.now, key)
	if err != nil || !bytes.Contains(frame, key[:]) {
		t.Fatalf("frame %x: %v", frame, err)
	}
	b.armed = true
	b.run(time.Second)
	if _, err := b.driver.SetupSigning(b.now, key); err == nil || receivedOf[*common.MessageSetupSigning](b) != nil {
		t.Errorf("while armed: %v", err)
	}
}

func TestKeyFiles(t *testing.T) {
	for _, c := range []struct {
		text    string
		mode    os.FileMode
		refusal string
	}{
		{"a long passphrase", 0o600, ""},
		{"\ufeffa long passphrase\r\n", 0o640, ""},
		{"a long passphrase", 0o644, "chmod"},
		{"short", 0o600, "at least"},
		{"a long passphrase\nand another", 0o600, "one line"},
		{strings.Repeat("x", 2000), 0o600, "at most"},
	} {
		path := filepath.Join(t.TempDir(), "key")
		if os.WriteFile(path, []byte(c.text), c.mode) != nil || os.Chmod(path, c.mode) != nil {
			t.Fatal("cannot write the file")
		}
		got, err := mavlink.ReadKey(path)
		if c.refusal == "" && got != key || c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%.20q with mode %o: %v", c.text, c.mode, err)
		}
	}

	path := filepath.Join(t.TempDir(), "key")
	testkit.Check(t, mavlink.CreateKey(path))
	if _, err := mavlink.ReadKey(path); err != nil || mavlink.CreateKey(path) == nil {
		t.Errorf("a new key is unreadable, or was overwritten: %v", err)
	}
}
