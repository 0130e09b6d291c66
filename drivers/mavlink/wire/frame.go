package wire

import (
	"encoding/binary"

	mavframe "github.com/bluenviron/gomavlib/v3/pkg/frame"
	"github.com/sigurn/crc16"

	"falconer/drivers/board/frame"
)

// Sizes in bytes. A header includes the magic byte.
const (
	v1HeaderSize  = 6
	v2HeaderSize  = 10
	checksumSize  = 2
	signatureSize = 13
	MaxPayload    = 255
	MaxFrame      = v2HeaderSize + MaxPayload + checksumSize + signatureSize
)

// Frame is one that arrived whole. It refers to the bytes that it was found in.
type Frame struct {
	System, Component uint8
	ID                uint32
	Layout            *Layout // nil outside the dialect
	Bytes, Payload    []byte
	Signed            bool
	Verdict           Verdict // nothing in a frame that is not Accepted may be believed
}

func isMagic(b byte) bool { return b == mavframe.V1MagicByte || b == mavframe.V2MagicByte }

// ClaimedSize returns the size that the header at the start of the data gives
// its frame, or [frame.Incomplete] or [frame.Invalid]. The data must not be empty.
func ClaimedSize(data []byte) int {
	switch {
	case !isMagic(data[0]):
		return frame.Invalid
	case len(data) < v1HeaderSize:
		return frame.Incomplete
	case data[0] == mavframe.V1MagicByte:
		return v1HeaderSize + int(data[1]) + checksumSize
	case data[2] == 0:
		return v2HeaderSize + int(data[1]) + checksumSize
	case data[2] == mavframe.V2FlagSigned:
		return v2HeaderSize + int(data[1]) + checksumSize + signatureSize
	}
	return frame.Invalid // an incompatibility flag that is not understood
}

// Parse makes f the frame that starts the data, which must not be empty. It
// returns the frame's size, or [frame.Incomplete] or [frame.Invalid]. It checks
// the checksum; only a [Codec] judges the signature.
func (f *Frame) Parse(data []byte) int {
	size := ClaimedSize(data)
	if size <= 0 {
		return size
	}
	if len(data) < size {
		return frame.Incomplete
	}
	start := v1HeaderSize
	*f = Frame{System: data[3], Component: data[4], ID: uint32(data[5])}
	if data[0] == mavframe.V2MagicByte {
		start, f.Signed = v2HeaderSize, data[2] == mavframe.V2FlagSigned
		f.System, f.Component = data[5], data[6]
		f.ID = uint32(data[7]) | uint32(data[8])<<8 | uint32(data[9])<<16
	}
	end := start + int(data[1])
	f.Layout, f.Bytes, f.Payload = LayoutOf(f.ID), data[:size], data[start:end]
	if !f.sealed(hash(data[1:end]), binary.LittleEndian.Uint16(data[end:])) {
		return frame.Invalid
	}
	return size
}

// sealed checks the checksum. For an unknown message any layout will do, which
// still tells it from junk 255 times in 256.
func (f *Frame) sealed(sum, claimed uint16) bool {
	if f.Layout != nil {
		return seal(sum, f.Layout.CRCExtra) == claimed
	}
	for extra := range 256 {
		if seal(sum, byte(extra)) == claimed {
			return true
		}
	}
	return false
}

// crcTable gives MAVLink's checksum. gomavlib's own has no table, and takes twice as long.
var crcTable = crc16.MakeTable(crc16.CRC16_MCRF4XX)

// hash begins a checksum.
func hash(data []byte) uint16 { return crc16.Update(crc16.Init(crcTable), data, crcTable) }

// seal ends a checksum with the byte that stands for the message's layout.
func seal(sum uint16, extra byte) uint16 {
	return crc16.Complete(crc16.Update(sum, []byte{extra}, crcTable), crcTable)
}
