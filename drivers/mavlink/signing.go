package mavlink

import (
	"errors"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/device"
	"falconer/drivers/mavlink/wire"
)

// setupSigningID is the message that carries a key in the clear.
var setupSigningID = (&common.MessageSetupSigning{}).GetID()

// signatures is what the link's signatures say about why it does not work.
type signatures struct {
	keyed   bool                        // the station has a key
	signed  bool                        // the vehicle's last frame had a signature
	refused device.Sample[wire.Verdict] // the last refusal of an autopilot's frame
}

// Sign has the driver sign all that it sends, and drop what is unsigned, signed
// with another key or replayed.
func (d *Driver) Sign(key wire.Key) {
	d.codec.Sign(key)
	d.signatures.keyed = true
}

// explainSilence is empty unless the autopilot is heard and not believed.
func (s *signatures) explainSilence(now time.Duration) string {
	switch {
	case !s.refused.Fresh(now, wire.SilenceLimit):
		return ""
	case s.refused.Value == wire.Unsigned:
		return "the autopilot does not sign its messages: store the key on it with falconer signing on"
	case s.refused.Value == wire.WrongKey:
		return "the autopilot signs with another key than the one in autopilot.signing_key_file"
	default:
		return "the autopilot's messages have old signatures, as if replayed"
	}
}

func (s *signatures) explainDeafness() string {
	switch {
	case s.signed && !s.keyed:
		return "the autopilot is heard but ignores unsigned commands: set autopilot.signing_key_file"
	case s.signed:
		return "the autopilot is heard but does not answer: check the wire to it, or restart it to clear its signing timestamps"
	default:
		return "the autopilot is heard but does not answer: check the wire to it"
	}
}

// Agreed reports whether the autopilot has answered, and signs if and only if the
// driver does.
func (d *Driver) Agreed() bool {
	return d.vehicle != nil && d.vehicle.clock.synced && d.signatures.signed == d.signatures.keyed
}

// SetupSigning returns the frame that stores a key on the autopilot; the zero
// key switches signing off. The frame holds the key, so it is handed to the
// caller and never passes through Transmit, whose bytes are recorded.
func (d *Driver) SetupSigning(now time.Duration, key wire.Key) ([]byte, error) {
	if !d.Agreed() {
		return nil, errors.New("the autopilot does not answer")
	}
	v := d.vehicle
	if v.armed() {
		return nil, errors.New("the vehicle is armed")
	}
	setup := &common.MessageSetupSigning{TargetSystem: v.system, TargetComponent: v.component, SecretKey: key}
	if key != (wire.Key{}) {
		// Its own uptime outruns the timestamps that it remembers of an earlier key.
		setup.InitialTimestamp = uint64((now - v.clock.offset) / (10 * time.Microsecond))
	}
	return d.codec.Encode(nil, setup), nil
}
