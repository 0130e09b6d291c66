// Package board talks to the gripper, torch and leg boards over their shared
// serial protocol, which docs/protocols.md specifies. [Driver] is the
// station's side and [Endpoint] the board's. Neither reads a clock, and the
// bytes that they send are valid only during the call to send.
package board

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"falconer/core/geom"
	"falconer/drivers/board/frame"
)

// Watchdog is how long a board obeys its last command.
const Watchdog = 250 * time.Millisecond

// maxPayload keeps a frame within an Uno's 64-byte receive buffer.
const maxPayload = 32

func measure(data []byte) int { return frame.Measure(data, maxPayload) }

// kind is what a board drives.
type kind uint8

const (
	gripperKind kind = 1
	torchKind   kind = 2
	legsKind    kind = 3
)

func (k kind) String() string {
	switch k {
	case gripperKind:
		return "gripper"
	case torchKind:
		return "torch"
	case legsKind:
		return "leg"
	}
	return fmt.Sprintf("kind %d", uint8(k))
}

// A greeting is the board's kind, then these flags.
const (
	greetingSize  = 2
	flagSimulated = 1 << 0
	flagFresh     = 1 << 1 // no command has come since the board started
)

// layout is the byte format of one kind of payload.
type layout[T any] struct {
	size int
	put  func(out []byte, value T) []byte
	get  func(payload []byte) (value T, inRange bool)
}

func (l layout[T]) decode(payload []byte) (value T, ok bool) {
	if len(payload) != l.size {
		return value, false
	}
	return l.get(payload)
}

// putFixed appends a signed 16-bit count of steps, which saturates. A value
// that is not a number becomes zero.
func putFixed(out []byte, value, stepsPerUnit float64) []byte {
	if math.IsNaN(value) {
		value = 0
	}
	steps := geom.Clamp(math.Round(value*stepsPerUnit), math.MinInt16, math.MaxInt16)
	return binary.LittleEndian.AppendUint16(out, uint16(int16(steps)))
}

func getFixed(data []byte, stepsPerUnit float64) float64 {
	return float64(int16(binary.LittleEndian.Uint16(data))) / stepsPerUnit
}

func flag(set bool, bit byte) byte {
	if set {
		return bit
	}
	return 0
}
