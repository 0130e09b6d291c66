package logs

import (
	"bufio"
	"cmp"
	"os"
	"time"

	"github.com/foxglove/mcap/go/mcap"
)

// writeBufferBytes holds a quarter of a second of the busiest run, and makes a system call rare in an export.
const writeBufferBytes = 64 << 10

// writer puts records into one run's file. After a failure it writes nothing
// more, and err says why.
type writer struct {
	file   *os.File
	buffer *bufio.Writer
	mcap   *mcap.Writer
	err    error

	// epoch, added to the station's monotonic time, gives a record's date. It
	// is fixed, so a step of the wall clock cannot disorder the log.
	epoch    time.Duration
	now      time.Duration // of the tick being written
	channels map[string]uint16
	routes   map[route]uint16
	message  []byte
}

func newWriter(file *os.File, epoch time.Duration) *writer {
	w := &writer{
		file: file, buffer: bufio.NewWriterSize(file, writeBufferBytes), epoch: epoch,
		channels: map[string]uint16{}, routes: map[route]uint16{},
	}
	w.mcap, w.err = mcap.NewWriter(w.buffer, &mcap.WriterOptions{IncludeCRC: true})
	if w.err == nil {
		w.err = w.mcap.WriteHeader(&mcap.Header{Library: "falconer"})
	}
	return w
}

func (w *writer) metadata(name string, entries map[string]string) {
	if w.err == nil {
		w.err = w.mcap.WriteMetadata(&mcap.Metadata{Name: name, Metadata: entries})
	}
}

// declare opens a channel: of JSON messages with the schema, or else of raw bytes.
func (w *writer) declare(topic string, schema []byte) uint16 {
	id := uint16(len(w.channels) + 1)
	w.channels[topic] = id
	channel := &mcap.Channel{ID: id, Topic: topic, MessageEncoding: rawEncoding}
	if schema != nil && w.err == nil {
		channel.SchemaID, channel.MessageEncoding = id, jsonEncoding
		w.err = w.mcap.WriteSchema(&mcap.Schema{ID: id, Name: "falconer." + topic, Encoding: schemaEncoding, Data: schema})
	}
	if w.err == nil {
		w.err = w.mcap.WriteChannel(channel)
	}
	return id
}

func (w *writer) write(channel uint16, happened time.Duration, data []byte) {
	if w.err == nil {
		w.err = w.mcap.WriteMessage(&mcap.Message{
			ChannelID: channel, LogTime: uint64(max(w.epoch+w.now, 0)), PublishTime: uint64(max(w.epoch+happened, 0)), Data: data,
		})
	}
}

// emit writes the value to its stream, unless it is nil.
func emit[T any](w *writer, s *Stream[T], value *T) {
	if value == nil {
		return
	}
	w.message = s.append(w.message[:0], value)
	emitEncoded(w, s, w.message)
}

func emitEncoded[T any](w *writer, s *Stream[T], message []byte) {
	channel, declared := w.channels[s.topic]
	if !declared {
		channel = w.declare(s.topic, s.schema)
	}
	w.write(channel, w.now, message)
}

func (w *writer) raw(r route, at time.Duration, data []byte) {
	channel, declared := w.routes[r]
	if !declared {
		channel = w.declare(r.topic(), nil)
		w.routes[r] = channel
	}
	w.write(channel, at, data)
}

// flush lets readers see all that was written.
func (w *writer) flush() {
	if w.err == nil {
		w.err = w.buffer.Flush()
	}
}

// sync returns once all that was written is on the disk.
func (w *writer) sync() {
	w.flush()
	if w.err == nil {
		w.err = w.file.Sync()
	}
}

func (w *writer) close() error {
	if w.err == nil {
		w.err = w.mcap.Close()
	}
	w.sync()
	return cmp.Or(w.err, w.file.Close())
}
