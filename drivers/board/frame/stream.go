package frame

// What a measuring function returns in place of a frame's size.
const (
	Incomplete = 0  // more bytes may make a frame
	Invalid    = -1 // no frame starts here
)

// Stream cuts a serial byte stream into frames of any format, and finds the
// next whole frame after damage. It keeps at most one unfinished frame.
type Stream struct {
	pending []byte
	lost    bool
}

// Feed delivers each frame that the data completes; its bytes are valid, and
// may be changed, during the call. The result is how many stretches of
// unreadable bytes began.
func (s *Stream) Feed(data []byte, measure func([]byte) int, deliver func(whole []byte)) (damaged uint64) {
	s.pending = append(s.pending, data...)
	rest := s.pending
	for len(rest) > 0 {
		size := measure(rest)
		if size == Incomplete {
			break
		}
		if size == Invalid {
			if !s.lost {
				damaged++
			}
			s.lost, rest = true, rest[1:]
			continue
		}
		deliver(rest[:size])
		s.lost, rest = false, rest[size:]
	}
	s.pending = append(s.pending[:0], rest...)
	return damaged
}

// Lost reports whether unreadable bytes have come since the last frame.
func (s *Stream) Lost() bool { return s.lost }

// Reset forgets an unfinished frame.
func (s *Stream) Reset() { s.pending, s.lost = s.pending[:0], false }
