package wire

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
)

// Key is the secret that both ends of a signed link share.
type Key [32]byte

// Verdict is what became of a frame's signature.
type Verdict uint8

// The verdicts. A codec with no key accepts every frame.
const (
	Accepted Verdict = iota
	Unsigned
	WrongKey
	Replayed
)

const (
	digestSize = 6
	// A new sender's timestamp may be this far behind: a minute, in units of 10 µs.
	newStreamLag = 6_000_000
	maxStreams   = 64
	// A telemetry radio adds its status to the stream, and has no key.
	radioStatusID = 109
)

// signer signs and checks frames. Its timestamp comes from no clock: it counts
// on from the newest that a holder of the key has sent. So it works in 1970,
// and a wrong date cannot push the autopilot's beyond other stations' reach.
type signer struct {
	key       Key
	timestamp uint64
	newest    map[stream]uint64
}

type stream struct{ system, component, link uint8 }

// Sign has the codec sign what it encodes, and judge what it receives.
func (c *Codec) Sign(key Key) { c.signer = &signer{key: key, newest: map[stream]uint64{}} }

// sign appends the signature to the frame that begins at start.
func (s *signer) sign(dst []byte, start int) []byte {
	const link = 0
	s.timestamp++
	var stamp [8]byte
	binary.LittleEndian.PutUint64(stamp[:], s.timestamp<<8|link)
	dst = append(dst, stamp[:signatureSize-digestSize]...)
	digest := s.digest(dst[start:])
	return append(dst, digest[:digestSize]...)
}

func (s *signer) digest(signed []byte) [sha256.Size]byte {
	var buffer [len(s.key) + MaxFrame]byte
	return sha256.Sum256(append(append(buffer[:0], s.key[:]...), signed...))
}

// CatchUp takes the timestamp of a frame from another link, if it is signed with
// this codec's key.
func (c *Codec) CatchUp(f *Frame) {
	if s := c.signer; s != nil && f.Signed {
		if _, timestamp, genuine := s.open(f); genuine {
			s.timestamp = max(s.timestamp, timestamp)
		}
	}
}

// open reads the signature of a signed frame.
func (s *signer) open(f *Frame) (from stream, timestamp uint64, genuine bool) {
	end := len(f.Bytes) - digestSize
	digest := s.digest(f.Bytes[:end])
	var stamp [8]byte
	copy(stamp[:], f.Bytes[len(f.Bytes)-signatureSize:end])
	genuine = subtle.ConstantTimeCompare(digest[:digestSize], f.Bytes[end:]) == 1
	return stream{f.System, f.Component, stamp[0]}, binary.LittleEndian.Uint64(stamp[:]) >> 8, genuine
}

func (s *signer) judge(f *Frame) Verdict {
	if !f.Signed {
		if f.ID == radioStatusID {
			return Accepted
		}
		return Unsigned
	}
	from, timestamp, genuine := s.open(f)
	if !genuine {
		return WrongKey
	}
	newest, known := s.newest[from]
	if known && timestamp <= newest {
		return Replayed
	}
	if !known && (timestamp+newStreamLag < s.timestamp || len(s.newest) == maxStreams) {
		return Replayed // or it could not be told from a replay
	}
	s.newest[from], s.timestamp = timestamp, max(s.timestamp, timestamp)
	return Accepted
}
