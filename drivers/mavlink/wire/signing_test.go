package wire_test

import (
	"bufio"
	"bytes"
	"slices"
	"testing"

	"github.com/bluenviron/gomavlib/v3/pkg/frame"
	"github.com/bluenviron/gomavlib/v3/pkg/streamwriter"

	"falconer/core/testkit"
	"falconer/drivers/mavlink/wire"
)

var key = wire.Key{1, 2, 3}

func signing(system uint8, key wire.Key) *wire.Codec {
	codec := wire.NewCodec(system, 1)
	codec.Sign(key)
	return codec
}

func verdicts(codec *wire.Codec, frames ...[]byte) (found []wire.Verdict) {
	codec.Scan(slices.Concat(frames...), func(f *wire.Frame) { found = append(found, f.Verdict) })
	return found
}

func TestSignaturesAgreeWithGomavlib(t *testing.T) {
	codec, theirKey := signing(1, key), frame.NewV2Key(key[:])
	theirs := reference(t, streamwriter.V2, theirKey, samples[1])
	if got := verdicts(codec, theirs); !slices.Equal(got, []wire.Verdict{wire.Accepted}) {
		t.Errorf("gomavlib's frame is judged %v", got)
	}

	// Its reader refuses a frame that is well behind the first, which has today's date.
	reader := frame.Reader{BufByteReader: bufio.NewReader(bytes.NewReader(codec.Encode(theirs, samples[0]))), InKey: theirKey}
	testkit.Check(t, reader.Initialize())
	for range 2 {
		if _, err := reader.Read(); err != nil {
			t.Error(err)
		}
	}
}

func TestForgedAndReplayedFramesAreDroppedAndCounted(t *testing.T) {
	sender, receiver := signing(7, key), signing(1, key)
	first, second := sender.Encode(nil, samples[1]), sender.Encode(nil, samples[1])
	postdated := slices.Clone(second)
	postdated[len(postdated)-8]++

	got := verdicts(receiver, first, second, second, first, postdated, signing(7, wire.Key{9}).Encode(nil, samples[1]),
		encode(samples[1:2]), reference(t, streamwriter.V1, nil, samples[1]), sender.Encode(nil, samples[1]))
	want := []wire.Verdict{
		wire.Accepted, wire.Accepted, wire.Replayed, wire.Replayed, wire.WrongKey, wire.WrongKey,
		wire.Unsigned, wire.Unsigned, wire.Accepted,
	}
	if !slices.Equal(got, want) || receiver.Dropped() != 6 {
		t.Errorf("judged %v with %d dropped, want %v", got, receiver.Dropped(), want)
	}
}

func TestAStationWithNoDateCatchesUpFromOneFrame(t *testing.T) {
	autopilot, station := signing(1, key), signing(2, key)
	verdicts(autopilot, reference(t, streamwriter.V2, frame.NewV2Key(key[:]), samples[0])) // it learns today's date
	before := verdicts(autopilot, station.Encode(nil, samples[0]))
	verdicts(station, autopilot.Encode(nil, samples[0]))
	if after := verdicts(autopilot, station.Encode(nil, samples[0])); before[0] != wire.Replayed || after[0] != wire.Accepted {
		t.Errorf("judged %v and then %v", before, after)
	}
}
