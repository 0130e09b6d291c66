package frame

import (
	"bytes"
	"slices"
	"testing"
)

func measure32(data []byte) int { return Measure(data, 32) }

// bitwiseCRC is the checksum as a board's firmware computes it.
func bitwiseCRC(data []byte) uint16 {
	crc := uint16(0xFFFF)
	for _, b := range data {
		crc ^= uint16(b) << 8
		for range 8 {
			crc = crc<<1 ^ 0x1021*(crc>>15)
		}
	}
	return crc
}

func TestFrameHasTheDocumentedBytes(t *testing.T) {
	body := []byte{1, 3, 7, 2, 0, 0xE8, 0x03}
	crc := bitwiseCRC(body)
	want := slices.Concat([]byte{0xFA, 0xC0}, body, []byte{byte(crc), byte(crc >> 8)})
	if got := (Frame{Version: 1, Type: Command, Sequence: 7, Payload: []byte{0xE8, 0x03}}).Append(nil); !bytes.Equal(got, want) {
		t.Errorf("got % X, want % X", got, want)
	}
}

func TestAFlippedBitCostsOnlyItsFrame(t *testing.T) {
	var writer Writer
	var clean []byte
	for range 6 {
		clean = append(clean, writer.Encode(Report, []byte{0xFA, 0xC0, 1, 4})...)
	}
	for bit := range len(clean) / 6 * 8 {
		data := bytes.Clone(clean)
		data[bit/8] ^= 1 << (bit % 8)
		var stream Stream
		var got []uint8
		var damaged uint64
		for i := range data {
			damaged += stream.Feed(data[i:i+1], measure32, func(whole []byte) { got = append(got, Open(whole).Sequence) })
		}
		if !slices.Equal(got, []uint8{1, 2, 3, 4, 5}) || damaged != 1 {
			t.Fatalf("bit %d: frames %v, %d damaged", bit, got, damaged)
		}
	}
}

func TestSequenceCountsGapsAcrossItsWrap(t *testing.T) {
	var s Sequence
	var got []uint64
	for _, number := range []uint8{253, 254, 1, 1, 2} {
		got = append(got, s.Missed(number))
	}
	if want := []uint64{0, 0, 2, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzStream(f *testing.F) {
	f.Add(new(Writer).Encode(Report, []byte{1, 2, 3}), uint8(4))
	f.Fuzz(func(t *testing.T, data []byte, chunk uint8) {
		var whole, pieces Stream
		var once, bitByBit []byte
		whole.Feed(data, measure32, func(raw []byte) {
			if again := Open(raw).Append(nil); !bytes.Equal(again, raw) {
				t.Fatalf("% X encodes as % X", raw, again)
			}
			once = append(once, raw...)
		})
		for piece := range slices.Chunk(data, int(chunk)+1) {
			pieces.Feed(piece, measure32, func(raw []byte) { bitByBit = append(bitByBit, raw...) })
		}
		if !bytes.Equal(once, bitByBit) || len(pieces.pending) >= headerSize+32+crcSize {
			t.Fatalf("% X at once, % X in pieces, %d bytes kept", once, bitByBit, len(pieces.pending))
		}
	})
}
