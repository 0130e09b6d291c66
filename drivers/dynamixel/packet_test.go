package dynamixel

import (
	"bytes"
	"encoding/hex"
	"reflect"
	"strings"
	"testing"

	"falconer/core/testkit"
)

func unhex(t testing.TB, text string) []byte {
	t.Helper()
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	testkit.Check(t, err)
	return data
}

func parseBytewise(data []byte) (packets []Packet) {
	var parser Parser
	for i := range data {
		parser.Feed(data[i:i+1], func(p Packet) {
			p.Parameters = bytes.Clone(p.Parameters)
			packets = append(packets, p)
		})
	}
	return packets
}

// The examples are from the page on Protocol 2.0 in the maker's manual.
func TestTheManualsPackets(t *testing.T) {
	for _, c := range []struct {
		id               uint8
		instruction      Instruction
		parameters, wire string
	}{
		{1, 0x01, "", "FF FF FD 00 01 03 00 01 19 4E"},
		{1, Status, "00 06 04 26", "FF FF FD 00 01 07 00 55 00 06 04 26 65 5D"},
		{1, Read, "84 00 04 00", "FF FF FD 00 01 07 00 02 84 00 04 00 1D 15"},
		{1, Status, "00 A6 00 00 00", "FF FF FD 00 01 08 00 55 00 A6 00 00 00 8C C0"},
		{1, Write, "74 00 00 02 00 00", "FF FF FD 00 01 09 00 03 74 00 00 02 00 00 CA 89"},
		{1, Status, "00", "FF FF FD 00 01 04 00 55 00 A1 0C"},
		{Broadcast, SyncRead, "84 00 04 00 01 02", "FF FF FD 00 FE 09 00 82 84 00 04 00 01 02 CE FA"},
		{2, Status, "00 1F 08 00 00", "FF FF FD 00 02 08 00 55 00 1F 08 00 00 BA BE"},
		{
			Broadcast, SyncWrite, "74 00 04 00 01 96 00 00 00 02 AA 00 00 00",
			"FF FF FD 00 FE 11 00 83 74 00 04 00 01 96 00 00 00 02 AA 00 00 00 82 87",
		},
	} {
		packet, wire := Packet{c.id, c.instruction, unhex(t, c.parameters)}, unhex(t, c.wire)
		if got := packet.Append(nil); !bytes.Equal(got, wire) {
			t.Errorf("encoded % X, want %s", got, c.wire)
		}
		if got := parseBytewise(append([]byte{0xFF, 0xFF}, wire...)); !reflect.DeepEqual(got, []Packet{packet}) {
			t.Errorf("%s parsed as %v", c.wire, got)
		}
	}
}

func TestAHeaderInsideAPacketIsStuffed(t *testing.T) {
	packet := Packet{1, Write, unhex(t, "FF FF FD 00 FF FF FF FD FD")}
	wire := packet.Append(nil)
	if want := unhex(t, "FF FF FD 00 01 0E 00 03 FF FF FD FD 00 FF FF FF FD FD FD"); !bytes.Equal(wire[:len(wire)-2], want) {
		t.Errorf("encoded % X", wire)
	}
	if got := parseBytewise(wire); !reflect.DeepEqual(got, []Packet{packet}) {
		t.Errorf("parsed as %v", got)
	}
}

func TestUnitsAreTheManuals(t *testing.T) {
	// 100 units are 22.9 rpm, or 2.398 rad/s, and half of that behind a reversing 2:1 gear.
	if got := 100 * Gearing(-8192).PerVelocityUnit(); got < -1.1991 || got > -1.1989 {
		t.Errorf("got %v rad/s", got)
	}
	if got := GoalVelocity.Get(unhex(t, "38 FF FF FF")); got != -200 {
		t.Errorf("got %d, want -200", got)
	}
}

func FuzzParser(f *testing.F) {
	f.Add([]byte("\xFF\xFF\xFD\x00\x01\x30"), []byte("\xFF\xFF\xFD\xFD"))
	f.Fuzz(func(t *testing.T, noise, parameters []byte) {
		packet := Packet{7, Status, append([]byte{0}, parameters[:min(len(parameters), 40)]...)}
		// The padding flushes a false start that the noise left open.
		got := parseBytewise(append(packet.Append(bytes.Clone(noise)), make([]byte, maxLength)...))
		if len(got) == 0 || !reflect.DeepEqual(got[len(got)-1], packet) {
			t.Errorf("parsed %v, want %v last", got, packet)
		}
	})
}
