package logs

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"io"
	"strconv"
	"time"

	"github.com/foxglove/mcap/go/mcap"
)

// An exported copy has its raw bytes in JSON, because PlotJuggler refuses a
// whole file for one channel with no schema.
const (
	wrapSchema  = `{"title":"bytes","type":"object","properties":{"data":{"type":"string","contentEncoding":"base64"}}}`
	wrapOpening = `{"data":"`
	wrapClosing = `"}`
)

const chunkBytes = 1 << 20

// writeMCAP writes a finished, indexed copy, dated by the log's true time.
func (e *export) writeMCAP(ctx context.Context, out io.Writer) error {
	buffer := bufio.NewWriterSize(out, writeBufferBytes)
	layout := &mcap.WriterOptions{IncludeCRC: true, Chunked: true, ChunkSize: chunkBytes, Compression: mcap.CompressionNone}
	w, err := mcap.NewWriter(buffer, layout)
	if err != nil {
		return err
	}
	if err := w.WriteHeader(&mcap.Header{Library: "falconer"}); err != nil {
		return err
	}
	for _, metadata := range e.openingMetadata() {
		if err := w.WriteMetadata(metadata); err != nil {
			return err
		}
	}
	r := e.router(0, 1)
	r.metadata = w.WriteMetadata
	var id uint16
	err = e.scanStreams(ctx, r, func(c *channel) (handler, error) {
		id++
		return e.copyChannel(w, id, c)
	})
	if err != nil {
		return err
	}
	if len(e.Streams) > 0 && id == 0 && !e.chose(runTopic) {
		return errNothing
	}
	return cmp.Or(w.Close(), buffer.Flush())
}

func (e *export) openingMetadata() []*mcap.Metadata {
	identity := e.Identity
	if identity.Start.IsZero() {
		identity.date(time.Unix(0, 0), NoTime) // the log was cut off before it gave one
	}
	durationS := e.DurationS
	if e.Span.To != 0 {
		durationS = min(durationS, e.Span.To.Seconds())
	}
	return []*mcap.Metadata{
		{Name: identityRecord, Metadata: identity.metadata()},
		{Name: exportRecord, Metadata: map[string]string{
			"run": e.Name, "duration_s": strconv.FormatFloat(durationS, 'f', -1, 64), "outcome": e.Outcome,
			"unfinished": strconv.FormatBool(e.Unfinished), "verdict": string(e.Verdict), "note": e.Note,
		}},
		{Name: profileRecord, Metadata: map[string]string{textKey: e.ProfileText}},
		{Name: missionRecord, Metadata: map[string]string{textKey: e.MissionText}},
	}
}

func (e *export) copyChannel(w *mcap.Writer, id uint16, c *channel) (handler, error) {
	schema := &mcap.Schema{ID: id, Name: "falconer." + c.topic, Encoding: schemaEncoding, Data: c.schema}
	if c.schema == nil {
		schema.Name, schema.Data = "falconer.bytes", []byte(wrapSchema)
	}
	err := cmp.Or(w.WriteSchema(schema), w.WriteChannel(&mcap.Channel{ID: id, SchemaID: id, Topic: c.topic, MessageEncoding: jsonEncoding}))
	start, message := e.Start.UnixNano(), mcap.Message{ChannelID: id}
	var wrapped []byte
	return func(r *record) error {
		message.LogTime, message.PublishTime = uint64(max(start+int64(r.at), 0)), uint64(max(start+int64(r.happened), 0))
		message.Data = r.data
		if c.schema == nil {
			wrapped = append(wrapped[:0], wrapOpening...)
			wrapped = base64.StdEncoding.AppendEncode(wrapped, r.data)
			wrapped = append(wrapped, wrapClosing...)
			message.Data = wrapped
		} else if err := eachMember(r.data, func(_, _ []byte) bool { return true }); err != nil {
			return err // a checksum must not vouch for the rubbish that a power cut left
		}
		return w.WriteMessage(&message)
	}, err
}
