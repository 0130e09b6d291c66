package logs

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"
	"time"

	"falconer/core/geom"
)

// longestGap is how long the chosen streams may all be silent before the table
// skips ahead. A damaged date would otherwise fill the disk.
const longestGap = time.Hour

// held is one stream's latest message, and its cells once a row has needed them.
type held struct {
	topic   string
	columns columns
	message []byte
	cells   []byte
}

// resampler writes rows at whole multiples of a period. Each has every
// stream's latest values, so nothing is made up between samples.
type resampler struct {
	*export
	table   *table
	streams []*held
	row     int64 // the number of the next
	latest  time.Duration
}

func (e *export) writeResampled(ctx context.Context, out io.Writer) error {
	const firstPassShare = 0.2
	s := &resampler{export: e, row: int64(math.Ceil(e.Span.From.Seconds()*e.RateHz - 1e-6))}
	// Values from before the span still hold within it.
	first, second := e.router(0, firstPassShare), e.router(firstPassShare, 1)
	first.span.From, second.span.From = 0, 0
	header := []string{unixColumn}
	err := e.scanStreams(ctx, first, func(c *channel) (handler, error) {
		if c.schema == nil || len(e.Streams) == 0 && !isSeries(c.topic) {
			return nil, nil
		}
		columns, err := columnsOf(c.schema)
		s.streams = append(s.streams, &held{topic: c.topic, columns: columns, message: []byte(absentMessage)})
		for _, column := range columns {
			header = append(header, c.topic+"."+column)
		}
		return nil, err
	})
	if err != nil || len(s.streams) == 0 {
		return cmp.Or(err, errNothing)
	}
	if s.table, err = newTable(out, header); err != nil {
		return err
	}
	if err := e.scanStreams(ctx, second, func(c *channel) (handler, error) { return s.handler(ctx, c), nil }); err != nil {
		return err
	}
	if !e.Tlog {
		s.latest = max(s.latest, min(e.Duration(), s.latest+longestGap))
	}
	return cmp.Or(s.writeBefore(ctx, s.latest+1), s.table.out.Flush())
}

// isSeries reports whether a stream's latest message is the whole of its state.
func isSeries(topic string) bool {
	return !slices.Contains(listTopics, topic) && topic != Messages.topic && topic != Parameters.topic && topic != progressStream.topic
}

func (s *resampler) handler(ctx context.Context, c *channel) handler {
	at := slices.IndexFunc(s.streams, func(h *held) bool { return h.topic == c.topic })
	if at < 0 {
		return nil
	}
	stream := s.streams[at]
	return func(r *record) error {
		if r.at-s.latest > longestGap {
			if err := s.writeBefore(ctx, s.latest+1); err != nil {
				return err
			}
			s.row = max(s.row, int64(math.Ceil(r.at.Seconds()*s.RateHz)))
		}
		s.latest = max(s.latest, r.at)
		err := s.writeBefore(ctx, r.at)
		stream.message, stream.cells = append(stream.message[:0], r.data...), stream.cells[:0]
		return err
	}
}

func (s *resampler) writeBefore(ctx context.Context, end time.Duration) (err error) {
	for ; ; s.row++ {
		at := geom.Seconds(float64(s.row) / s.RateHz)
		if at >= end || at < 0 || s.Span.past(at) || ctx.Err() != nil {
			return context.Cause(ctx)
		}
		row := s.appendDate(s.table.begin(at), at)
		for _, stream := range s.streams {
			if len(stream.cells) == 0 {
				if stream.cells, err = stream.columns.appendCells(stream.cells, stream.message); err != nil {
					return err
				}
			}
			row = append(row, stream.cells...)
		}
		if err := s.table.end(row); err != nil {
			return err
		}
	}
}
