package wire_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/bluenviron/gomavlib/v3/pkg/dialect"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/frame"
	"github.com/bluenviron/gomavlib/v3/pkg/message"
	"github.com/bluenviron/gomavlib/v3/pkg/streamwriter"

	"falconer/core/testkit"
	"falconer/drivers/mavlink/wire"
)

var samples = []message.Message{
	&common.MessageHeartbeat{Type: 2, Autopilot: 12, CustomMode: 0xFDFEFDFE, MavlinkVersion: 3},
	&common.MessageLocalPositionNed{TimeBootMs: 1234, X: 1.5, Z: -3},
	&common.MessageStatustext{Severity: 4, Text: "low battery"},
	&common.MessageAttitude{},
}

// reference frames messages with gomavlib's own writer.
func reference(t testing.TB, version streamwriter.Version, key *frame.V2Key, messages ...message.Message) []byte {
	t.Helper()
	layouts := &dialect.ReadWriter{Dialect: &dialect.Dialect{Version: 3, Messages: append(samples, &MessageForeign{})}}
	var out bytes.Buffer
	frames := &frame.Writer{ByteWriter: &out, DialectRW: layouts}
	writer := &streamwriter.Writer{FrameWriter: frames, Version: version, SystemID: 7, ComponentID: 9, Key: key}
	for _, initialize := range []func() error{layouts.Initialize, frames.Initialize, writer.Initialize} {
		testkit.Check(t, initialize())
	}
	for _, msg := range messages {
		testkit.Check(t, writer.Write(msg))
	}
	return out.Bytes()
}

func decode(data []byte, chunkSize int) (messages []message.Message, dropped uint64) {
	codec := wire.NewCodec(1, 1)
	for chunk := range slices.Chunk(data, chunkSize) {
		codec.Decode(chunk, func(_, _ uint8, msg message.Message) { messages = append(messages, msg) })
	}
	return messages, codec.Dropped()
}

func encode(messages []message.Message) []byte {
	var data []byte
	codec := wire.NewCodec(7, 9)
	for _, msg := range messages {
		data = codec.Encode(data, msg)
	}
	return data
}

func TestEncodeMatchesGomavlib(t *testing.T) {
	if got, want := encode(samples), reference(t, streamwriter.V2, nil, samples...); !bytes.Equal(got, want) {
		t.Errorf("got  %x\nwant %x", got, want)
	}
}

func TestDecodeTakesEveryFramingCutAnywhere(t *testing.T) {
	want := slices.Repeat(samples, 30)
	for name, data := range map[string][]byte{
		"v1":     reference(t, streamwriter.V1, nil, want...),
		"v2":     reference(t, streamwriter.V2, nil, want...),
		"signed": reference(t, streamwriter.V2, frame.NewV2Key([]byte("key")), want...),
	} {
		for _, size := range []int{1, 7, 64, len(data)} {
			if got, dropped := decode(data, size); !reflect.DeepEqual(got, want) || dropped != 0 {
				t.Errorf("%s in chunks of %d: %d of %d messages, %d dropped", name, size, len(got), len(want), dropped)
			}
		}
	}
}

// MessageForeign is outside the dialect.
type MessageForeign struct{ Data [200]uint8 }

func (*MessageForeign) GetID() uint32 { return 60000 }

func TestUnknownMessageIsSkippedWhole(t *testing.T) {
	wrapper := &MessageForeign{}
	copy(wrapper.Data[:], encode(samples))
	got, dropped := decode(reference(t, streamwriter.V2, nil, wrapper, samples[1]), 5)
	if !reflect.DeepEqual(got, samples[1:2]) || dropped != 0 {
		t.Errorf("got %v, %d dropped", got, dropped)
	}
}

func TestOneBadBitCostsOneFrame(t *testing.T) {
	followers := slices.Repeat(samples[1:2], 12)
	for bit := 8; bit < 8*len(encode(samples[2:3])); bit++ {
		data := encode(slices.Concat(samples[2:3], followers))
		data[bit/8] ^= 1 << (bit % 8)
		if got, dropped := decode(data, 16); !reflect.DeepEqual(got, followers) || dropped != 1 {
			t.Errorf("bit %d: %d of %d followers, %d dropped", bit, len(got), len(followers), dropped)
		}
	}
}

func TestFramesAreFoundAmongJunk(t *testing.T) {
	const frames = 2000
	random := rand.NewChaCha8([32]byte{1})
	var data []byte
	for range frames {
		junk := make([]byte, 20)
		_, _ = random.Read(junk)
		data = append(append(data, junk...), encode(samples[1:2])...)
	}
	data = append(data, make([]byte, 300)...) // ends any frame that the junk began
	if got, dropped := decode(data, 100); len(got) != frames || dropped == 0 {
		t.Errorf("%d of %d frames, %d dropped", len(got), frames, dropped)
	}
}

// The time stamps between a tlog's frames are junk to the codec.
func TestPublicLogsAgreeWithPymavlink(t *testing.T) {
	folder := testkit.Data(t, "public-tlogs")
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(folder, name))
		testkit.Check(t, err)
		return data
	}
	var expected struct {
		Files map[string]struct {
			ByType map[string]int `json:"by_type"`
		}
	}
	if err := json.Unmarshal(read("expected.json"), &expected); err != nil || len(expected.Files) == 0 {
		t.Fatalf("no expected counts: %v", err)
	}
	ids := map[string]uint32{
		"HEARTBEAT": 0, "SYS_STATUS": 1, "ATTITUDE": 30, "LOCAL_POSITION_NED": 32, "GLOBAL_POSITION_INT": 33, "STATUSTEXT": 253,
	}
	for name, file := range expected.Files {
		messages, _ := decode(append(read(name), make([]byte, 300)...), 1000)
		counts := map[uint32]int{}
		for _, msg := range messages {
			counts[msg.GetID()]++
		}
		for kind, id := range ids {
			if want := file.ByType[kind]; counts[id] != want {
				t.Errorf("%s: %d of %s, want %d", name, counts[id], kind, want)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encode(samples), uint8(3))
	f.Add(reference(f, streamwriter.V1, nil, samples...), uint8(0))
	f.Fuzz(func(t *testing.T, data []byte, cut uint8) {
		whole, wholeDropped := decode(data, len(data)+1)
		pieces, piecesDropped := decode(data, int(cut)+1)
		if !bytes.Equal(encode(whole), encode(pieces)) || wholeDropped != piecesDropped {
			t.Error("the result depends on where the stream is cut")
		}
	})
}

func BenchmarkEncode(b *testing.B) {
	codec := wire.NewCodec(1, 1)
	var data []byte
	b.ReportAllocs()
	for b.Loop() {
		data = codec.Encode(data[:0], samples[1])
	}
}

func BenchmarkDecode(b *testing.B) {
	codec, data := wire.NewCodec(1, 1), encode(samples[1:2])
	b.ReportAllocs()
	for b.Loop() {
		codec.Scan(data, func(f *wire.Frame) { codec.Message(f) })
	}
}
