package wire_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/core/testkit"
	"falconer/drivers/mavlink/wire"
)

func TestEveryMessageIsLaidOutAsGomavlibDoes(t *testing.T) {
	random := rand.NewChaCha8([32]byte{2})
	codec := wire.NewCodec(1, 1)
	for _, kind := range ardupilotmega.Dialect.Messages {
		reference := message.ReadWriter{Message: kind}
		testkit.Check(t, reference.Initialize())
		// A long payload and then a short one shows that a reused message keeps nothing.
		for _, size := range []int{255, 5} {
			payload := make([]byte, size)
			_, _ = random.Read(payload)
			want, err := reference.Read(&message.MessageRaw{Payload: payload}, true)
			testkit.Check(t, err)
			frames := 0
			codec.Scan(codec.Encode(nil, want), func(f *wire.Frame) {
				frames++
				if !bytes.Equal(f.Payload, reference.Write(want, true).Payload) {
					t.Errorf("%T is written differently", kind)
				}
				if got := codec.Message(f); fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", want) {
					t.Errorf("read %#v, want %#v", got, want)
				}
			})
			if frames != 1 {
				t.Errorf("%T came back in %d frames", kind, frames)
			}
		}
	}
}
