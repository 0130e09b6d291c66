package logs

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/foxglove/mcap/go/mcap"
)

const (
	maxChannels = 256
	// tornBytes is how much of an unfinished log's end a power cut may have
	// left as rubbish. A second of recording is about a fifth of it.
	tornBytes = 1 << 20
	// reportBytes are read between two looks at the context and reports of progress.
	reportBytes = 256 << 10
)

// errPast ends a scan at the first record after its span.
var errPast = errors.New("past the span")

// channel is a stream as a log declares it.
type channel struct {
	topic   string
	schema  []byte // of its JSON messages; nil for raw bytes
	wrapped bool   // the file holds its raw bytes in JSON
}

// record is one message. Its times count from the log's first record.
type record struct {
	at       time.Duration
	happened time.Duration // when raw bytes crossed their link
	data     []byte
	offset   int64 // in the file
}

// handler takes one channel's records, which are valid during the call.
type handler func(*record) error

// subscriber chooses a channel's handler, or nil to skip the channel.
type subscriber func(*channel) (handler, error)

// router follows a log's schemas and channels through one scan.
type router struct {
	subscribe subscriber
	span      Span
	from      int64 // the offset to start at; zero for the log's beginning
	// These two may be nil.
	progress func(fraction float64)
	metadata func(*mcap.Metadata) error // takes what follows the first stream

	schemas   map[uint16][]byte
	channels  [maxChannels]*channel
	handlers  [maxChannels]handler
	record    record
	unwrapped []byte
}

func (r *router) report(ctx context.Context, done, size int64) error {
	if r.progress != nil {
		r.progress(float64(done) / float64(max(size, 1)))
	}
	return context.Cause(ctx)
}

// scan hands every whole message to its channel's handler, in the file's order.
func (l *Log) scan(ctx context.Context, r *router) error {
	if l.Tlog {
		return badInput("%s is a telemetry log, which has none of a run's streams", l.Path)
	}
	r.schemas = map[uint16][]byte{}
	records := l.recordsFrom(cmp.Or(r.from, l.body), reportBytes)
	for reportAt := int64(0); ; {
		offset := records.offset
		if offset >= reportAt {
			reportAt = offset + reportBytes
			if err := r.report(ctx, offset, l.SizeBytes); err != nil {
				return err
			}
		}
		op, content, err := records.next()
		switch {
		case err == nil && op == mcap.OpDataEnd && len(content) == dataEndSize:
			return nil
		case err == nil && op == mcap.OpMessage:
			err = r.deliver(content, offset, l.origin)
		case err == nil:
			err = r.declare(op, content)
		case errors.Is(err, io.EOF) && l.finished:
			err = damaged(errors.New("a record that runs past the file's end"))
		case errors.Is(err, io.EOF):
			return nil
		}
		if err != nil {
			return l.endScan(err, offset)
		}
	}
}

// endScan explains what stopped a scan at an offset, or returns nil if that was its proper end.
func (l *Log) endScan(err error, offset int64) error {
	switch {
	case errors.Is(err, errPast):
		return nil
	case !errors.Is(err, errDamaged):
		return err
	case !l.finished && l.SizeBytes-offset <= tornBytes:
		return nil
	}
	return fmt.Errorf("%s is %w at byte %d; a copy cut off there can be exported", l.Path, err, offset)
}

// missionInto keeps the text of the last mission that a scan meets.
func missionInto(text *string) func(*mcap.Metadata) error {
	return func(metadata *mcap.Metadata) error {
		if metadata.Name == missionRecord {
			*text = metadata.Metadata[textKey]
		}
		return nil
	}
}

func (r *router) deliver(message []byte, offset, origin int64) error {
	order := binary.LittleEndian
	if len(message) < messageHeadSize || order.Uint16(message) >= maxChannels || r.channels[order.Uint16(message)] == nil {
		return damaged(errors.New("a message of no stream"))
	}
	id := order.Uint16(message)
	timeAt := func(place int) time.Duration { return time.Duration(int64(order.Uint64(message[place:])) - origin) }
	r.record = record{at: timeAt(logTimeAt), happened: timeAt(publishTimeAt), data: message[messageHeadSize:], offset: offset}
	switch {
	case r.span.past(r.record.at):
		return errPast
	case r.handlers[id] == nil || !r.span.holds(r.record.at):
		return nil
	case r.channels[id].wrapped:
		text := bytes.TrimSuffix(bytes.TrimPrefix(r.record.data, []byte(wrapOpening)), []byte(wrapClosing))
		var err error
		if r.unwrapped, err = base64.StdEncoding.AppendDecode(r.unwrapped[:0], text); err != nil {
			return errMessage
		}
		r.record.data = r.unwrapped
	}
	return r.handlers[id](&r.record)
}

func (r *router) declare(op mcap.OpCode, content []byte) error {
	switch op {
	case mcap.OpSchema:
		schema, err := parseRecord(mcap.ParseSchema, bytes.Clone(content))
		if err != nil || schema.ID >= maxChannels {
			return damaged(errors.New("an unreadable schema"))
		}
		r.schemas[schema.ID] = schema.Data
	case mcap.OpChannel:
		return r.addChannel(content)
	case mcap.OpMetadata:
		metadata, err := parseRecord(mcap.ParseMetadata, content)
		if err != nil {
			return damaged(err)
		}
		if r.metadata != nil {
			return r.metadata(metadata)
		}
	case mcap.OpChunk, mcap.OpMessageIndex:
	default:
		return damaged(fmt.Errorf("a %s record, which Falconer never writes there", op))
	}
	return nil
}

func (r *router) addChannel(content []byte) error {
	declared, err := parseRecord(mcap.ParseChannel, content)
	if err != nil || declared.ID >= maxChannels {
		return damaged(errors.New("an unreadable stream"))
	}
	if r.channels[declared.ID] != nil {
		return nil // a scan from the middle knows them beforehand
	}
	c := &channel{topic: declared.Topic}
	if declared.MessageEncoding == jsonEncoding {
		c.schema = r.schemas[declared.SchemaID]
		if c.schema == nil {
			return damaged(fmt.Errorf("stream %q has no schema", c.topic))
		}
		if string(c.schema) == wrapSchema {
			c.schema, c.wrapped = nil, true
		}
	}
	r.channels[declared.ID] = c
	r.handlers[declared.ID], err = r.subscribe(c)
	return err
}
