package logs

import (
	"cmp"
	"context"
	"encoding/binary"
	"time"

	"falconer/core/patch"
	"falconer/core/station"
)

// turnsTopic has a message for each tick: its count from 0 as a varint, and a
// patch from the turn before.
const turnsTopic = rawPrefix + "station/turns"

// turn is one tick as it is stored.
type turn struct {
	Number     uint64              // from 1, and counting those that were dropped
	Checkpoint *station.Checkpoint // from just before it, or nil
	station.Turn
}

// turnWriter writes one run's turns.
type turnWriter struct {
	encoder  *patch.Encoder // nil before the first
	channel  uint16
	count    uint64
	last     turn
	next     turn // scratch
	anchored bool // a checkpoint and every turn since are written
}

func (t *turnWriter) add(w *writer, noted *turn) {
	if t.encoder == nil {
		t.encoder, t.channel = patch.NewEncoder(), w.declare(turnsTopic, nil)
	}
	next := &t.next
	*next = *noted
	if t.anchored && next.Number == t.last.Number+1 {
		next.Checkpoint = nil // a rerun has no need of another
	} else {
		t.anchored = next.Checkpoint != nil && next.Checkpoint.Fault == ""
	}
	message, err := patch.Append(t.encoder, binary.AppendUvarint(w.message[:0], t.count), &t.last, next)
	w.message, w.err = message, cmp.Or(w.err, err)
	w.write(t.channel, w.now, message)
	t.last, t.count = *next, t.count+1
}

// Turn is one tick of the station, exactly as it was.
type Turn struct {
	station.Turn
	At         time.Duration       // from the log's first record
	Checkpoint *station.Checkpoint // the station just before, or nil
	Missing    uint64              // ticks that were dropped just before
}

// Turns hands over every tick in order, up to where the log is cut off.
func (l *Log) Turns(ctx context.Context, each func(Turn) error) error {
	var decoder patch.Decoder
	var stored turn
	var count uint64
	handle := func(r *record) error {
		place, size := binary.Uvarint(r.data)
		if count == 0 && place > 0 && l.exported {
			return badInput("%s was exported with --from, and lacks the station's state at the start", l.Name)
		}
		if size <= 0 || place != count {
			return errMessage
		}
		before := stored.Number
		if err := patch.Apply(&decoder, r.data[size:], &stored); err != nil {
			return damaged(err)
		}
		next := Turn{Turn: stored.Turn, At: r.at, Checkpoint: stored.Checkpoint}
		if count > 0 {
			next.Missing = stored.Number - before - 1
		}
		count++
		return each(next)
	}
	return l.Read(ctx, Span{}, Subscription{topic: turnsTopic, handle: handle})
}
