package logs

import (
	"context"
	"io"
	"time"

	"falconer/core/device"
	"falconer/drivers/board/frame"
	"falconer/logs/tlog"
)

// The autopilot's link.
var (
	autopilotReceived = route{link: device.FlightController}.topic()
	autopilotSent     = route{link: device.FlightController, sent: true}.topic()
)

// Skipped counts the MAVLink frames that could not be read.
type Skipped struct {
	Damaged uint64 `json:"damaged_frames"`
	Unknown uint64 `json:"unknown_frames"` // whole, but of a type that Falconer does not know
}

func (s *Skipped) countUnknown(f *tlog.Frame) {
	if f.Layout == nil {
		s.Unknown++
	}
}

// frameHandler takes a frame, which is valid during the call.
type frameHandler func(at time.Duration, f *tlog.Frame) error

// openTlog takes the file for a telemetry log if a known frame is near its start.
func (l *Log) openTlog() error {
	const searchedBytes, firstMAVLinkYear = 1 << 20, 2009
	reader := tlog.NewReader(io.NewSectionReader(l.file, 0, searchedBytes))
	for found := false; reader.Next(); found = true {
		if !found {
			l.date(time.UnixMicro(reader.UnixUs), ComputerTime)
		}
		if reader.Frame.Layout != nil {
			if l.Start.Year() < firstMAVLinkYear {
				l.date(l.Start, NoTime)
			}
			l.Tlog = true
			return nil
		}
	}
	if err := reader.Err(); err != nil {
		return err
	}
	return errForeign
}

// scanFrames hands over the whole frames of a telemetry log, or of a run's
// link to its autopilot. It sets the router's subscriber.
func (l *Log) scanFrames(ctx context.Context, r *router, skipped *Skipped, take frameHandler) error {
	*skipped = Skipped{}
	if !l.Tlog {
		r.subscribe = subscriberOf(func(c *channel) handler { return framesOf(c, skipped, take) })
		return l.scan(ctx, r)
	}
	reader, startUs := tlog.NewReader(io.NewSectionReader(l.file, 0, l.SizeBytes)), l.Start.UnixMicro()
	for reportAt := int64(0); reader.Next(); {
		if reader.Offset >= reportAt {
			reportAt = reader.Offset + reportBytes
			if err := r.report(ctx, reader.Offset, l.SizeBytes); err != nil {
				return err
			}
		}
		// Another station's clock may step back, so the span's end ends nothing.
		if at := time.Duration(reader.UnixUs-startUs) * time.Microsecond; r.span.holds(at) {
			skipped.countUnknown(&reader.Frame)
			if err := take(at, &reader.Frame); err != nil {
				return err
			}
		}
	}
	skipped.Damaged = reader.Damaged
	return reader.Err()
}

// framesOf cuts a channel's bytes into frames. It returns nil unless they are the autopilot's.
func framesOf(c *channel, skipped *Skipped, take frameHandler) handler {
	if c.topic != autopilotReceived && c.topic != autopilotSent {
		return nil
	}
	var stream frame.Stream
	var found tlog.Frame
	return func(r *record) (err error) {
		skipped.Damaged += stream.Feed(r.data, found.Parse, func([]byte) {
			if err == nil {
				skipped.countUnknown(&found)
				err = take(r.happened, &found)
			}
		})
		return err
	}
}
