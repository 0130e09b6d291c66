// Package frame is the envelope that payload boards and detectors share:
//
//	FA C0 | version | type | sequence | length (2) | payload | CRC (2)
//
// Numbers are little-endian. The CRC is CRC-16/CCITT-FALSE of all that lies
// between the two sync bytes and itself. The envelope is the same in every
// version, so that a version mismatch can be named.
package frame

import (
	"encoding/binary"
	"fmt"

	"github.com/sigurn/crc16"
)

// Version is the protocol version that this build speaks.
const Version = 1

const (
	sync0, sync1 = 0xFA, 0xC0
	headerSize   = 7
	crcSize      = 2
)

var crcTable = crc16.MakeTable(crc16.CRC16_CCITT_FALSE)

// Type says what a payload holds.
type Type uint8

// The types.
const (
	Hello    Type = 1 // the station asks for a greeting
	Greeting Type = 2
	Command  Type = 3
	Report   Type = 4
	Image    Type = 5 // what a detector found
)

// Frame is one message.
type Frame struct {
	Version  uint8
	Type     Type
	Sequence uint8
	Payload  []byte
}

// Append adds the frame's bytes to out.
func (f Frame) Append(out []byte) []byte {
	out = append(out, sync0, sync1)
	start := len(out)
	out = append(out, f.Version, byte(f.Type), f.Sequence)
	out = binary.LittleEndian.AppendUint16(out, uint16(len(f.Payload)))
	out = append(out, f.Payload...)
	return binary.LittleEndian.AppendUint16(out, crc16.Checksum(out[start:], crcTable))
}

// Measure judges the start of data, as [Stream.Feed] asks.
func Measure(data []byte, maxPayload int) int {
	if len(data) > 0 && data[0] != sync0 || len(data) > 1 && data[1] != sync1 {
		return Invalid
	}
	if len(data) < headerSize {
		return Incomplete
	}
	length := int(binary.LittleEndian.Uint16(data[5:]))
	if length > maxPayload {
		return Invalid
	}
	end := headerSize + length
	if len(data) < end+crcSize {
		return Incomplete
	}
	if binary.LittleEndian.Uint16(data[end:]) != crc16.Checksum(data[2:end], crcTable) {
		return Invalid
	}
	return end + crcSize
}

// Open takes apart exactly one frame that [Measure] accepted. The payload
// shares its bytes.
func Open(whole []byte) Frame {
	return Frame{Version: whole[2], Type: Type(whole[3]), Sequence: whole[4], Payload: whole[headerSize : len(whole)-crcSize]}
}

// WrongVersion explains why a peer's frames cannot be used.
func WrongVersion(version uint8) string {
	return fmt.Sprintf("speaks protocol version %d, but this station needs version %d", version, Version)
}

// Writer numbers and encodes one sender's frames.
type Writer struct {
	sequence uint8
	buffer   []byte
}

// Encode returns the next frame, valid until the next call.
func (w *Writer) Encode(kind Type, payload []byte) []byte {
	w.buffer = Frame{Version: Version, Type: kind, Sequence: w.sequence, Payload: payload}.Append(w.buffer[:0])
	w.sequence++
	return w.buffer
}

// Sequence follows one sender's numbering. The zero value accepts any start.
type Sequence struct {
	next    uint8
	started bool
}

// Missed returns how many frames were lost before this one. A step backward
// is a repeat or a restart, and loses none.
func (s *Sequence) Missed(number uint8) uint64 {
	gap := int8(number - s.next)
	started := s.started
	s.next, s.started = number+1, true
	if !started || gap < 0 {
		return 0
	}
	return uint64(gap)
}
