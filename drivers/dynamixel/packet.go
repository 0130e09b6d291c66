// Package dynamixel drives the arm's three X-series servos over their
// Protocol 2.0, and exports that protocol's packets and control table.
package dynamixel

import (
	"bytes"
	"encoding/binary"

	"github.com/sigurn/crc16"

	"falconer/drivers/board/frame"
)

// Baud is the rate at which the bus keeps up with the loop.
const Baud = 1_000_000

// Broadcast is the ID that addresses every servo.
const Broadcast = 0xFE

// Instruction says what a packet asks for.
type Instruction uint8

// The instructions in use.
const (
	Ping      Instruction = 0x01
	Read      Instruction = 0x02
	Write     Instruction = 0x03
	Status    Instruction = 0x55 // a servo's answer; its first parameter is the error byte
	SyncRead  Instruction = 0x82
	SyncWrite Instruction = 0x83
)

// Alert is the bit of the error byte that says a hardware error is latched.
const Alert = 0x80

// Result is the rest of the error byte: why an instruction was refused.
type Result uint8

// The results.
const (
	Done Result = iota
	Failed
	BadInstruction
	BadCRC
	OutOfRange
	BadLength
	OverLimit
	NoAccess
)

var resultNames = [...]string{
	"done", "failed", "instruction error", "CRC error", "data range error", "data length error", "data limit error", "access error",
}

func (r Result) String() string {
	if int(r) >= len(resultNames) {
		return "unknown error"
	}
	return resultNames[r]
}

const (
	header   = "\xFF\xFF\xFD\x00"
	stuffing = 0xFD
	bodyAt   = 7 // the instruction's place, after the header, ID and length
	crcSize  = 2
	// maxLength is above any packet in use, and bounds the wait on a damaged length.
	maxLength = 64
)

var (
	crcTable = crc16.MakeTable(crc16.CRC16_BUYPASS)
	// escaped is the pattern that must be followed by stuffing inside a packet.
	escaped = []byte(header[:3])
)

// Packet is an instruction or a status packet, without byte stuffing.
type Packet struct {
	ID          uint8
	Instruction Instruction
	Parameters  []byte
}

// Append adds the packet's bytes to out.
func (p Packet) Append(out []byte) []byte {
	start := len(out)
	out = append(out, header...)
	out = append(out, p.ID, 0, 0, byte(p.Instruction))
	for _, b := range p.Parameters {
		out = append(out, b)
		if b == stuffing && bytes.HasSuffix(out[start+bodyAt:], escaped) {
			out = append(out, stuffing)
		}
	}
	binary.LittleEndian.PutUint16(out[start+5:], uint16(len(out)-start-bodyAt+crcSize))
	return binary.LittleEndian.AppendUint16(out, crc16.Checksum(out[start:], crcTable))
}

// Parser finds packets of up to 61 parameter bytes in a byte stream.
type Parser struct{ stream frame.Stream }

// Feed delivers each packet that the data completes; its parameters are valid
// during the call.
func (p *Parser) Feed(data []byte, deliver func(Packet)) {
	p.stream.Feed(data, measure, func(whole []byte) {
		body := unstuff(whole[bodyAt : len(whole)-crcSize])
		deliver(Packet{ID: whole[4], Instruction: Instruction(body[0]), Parameters: body[1:]})
	})
}

// Reset forgets an unfinished packet.
func (p *Parser) Reset() { p.stream.Reset() }

func measure(data []byte) int {
	if n := min(len(data), len(header)); string(data[:n]) != header[:n] {
		return frame.Invalid
	}
	if len(data) < bodyAt {
		return frame.Incomplete
	}
	length := int(binary.LittleEndian.Uint16(data[5:]))
	if length < 1+crcSize || length > maxLength {
		return frame.Invalid
	}
	size := bodyAt + length
	if len(data) < size {
		return frame.Incomplete
	}
	if binary.LittleEndian.Uint16(data[size-crcSize:]) != crc16.Checksum(data[:size-crcSize], crcTable) {
		return frame.Invalid
	}
	return size
}

// unstuff removes the stuffing in place.
func unstuff(body []byte) []byte {
	out := body[:0]
	for i := 0; i < len(body); i++ {
		out = append(out, body[i])
		if i+1 < len(body) && body[i+1] == stuffing && bytes.HasSuffix(out, escaped) {
			i++
		}
	}
	return out
}
