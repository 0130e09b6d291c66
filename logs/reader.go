package logs

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/foxglove/mcap/go/mcap"
)

const (
	maxRecordBytes = 4 << 20
	maxChannels    = 256
	// tornBytes is how much of an unfinished log's end a power cut may have
	// left as rubbish. A second of recording is about a tenth of it.
	tornBytes = 1 << 20
)

var (
	errForeign = errors.New("not a Falconer run log")
	// errDamaged is wrapped by the error for a record that makes no sense.
	errDamaged = errors.New("damaged")
)

// logFile is a log as it stood when it was opened, though it may still grow.
type logFile struct {
	Identity // zero if the file ends before it
	file     *os.File
	size     int64
	finished bool
	body     int64 // where the records after the identity begin
}

func openLog(path string) (*logFile, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: %w", path, errForeign)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	l := &logFile{file: file, size: info.Size()}
	if err := l.readEnds(); err != nil {
		l.close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return l, nil
}

func (l *logFile) close() { _ = l.file.Close() } // it was only read

// tail returns the file's last bytes, or all of them if it has fewer.
func (l *logFile) tail(size int64) ([]byte, error) {
	data := make([]byte, min(size, l.size))
	_, err := l.file.ReadAt(data, l.size-int64(len(data)))
	return data, err
}

func (l *logFile) readEnds() error {
	l.body = l.size
	end, err := l.tail(int64(len(mcap.Magic)))
	if err != nil {
		return err
	}
	if l.size <= int64(len(mcap.Magic)) && bytes.HasPrefix(mcap.Magic, end) {
		return nil
	}
	l.finished = bytes.Equal(end, mcap.Magic)

	head := io.NewSectionReader(l.file, 0, l.size)
	lexer, err := mcap.NewLexer(head, &mcap.LexerOptions{EmitChunks: true, MaxRecordSize: maxRecordBytes})
	if err != nil {
		return errForeign
	}
	defer lexer.Close()
	var record []byte
	for _, want := range []mcap.TokenType{mcap.TokenHeader, mcap.TokenMetadata} {
		var token mcap.TokenType
		token, record, err = lexer.Next(nil)
		if cutOff(err) && !l.finished {
			return nil
		}
		if err != nil || token != want {
			return errForeign
		}
	}
	metadata, err := mcap.ParseMetadata(record)
	if err != nil || metadata.Name != identityRecord {
		return errForeign
	}
	l.body, _ = head.Seek(0, io.SeekCurrent) // cannot fail
	l.Identity, err = parseIdentity(metadata.Metadata)
	return err
}

// cutOff reports whether the error is the end of the file, within a record or between two.
func cutOff(err error) bool {
	_, truncated := errors.AsType[*mcap.ErrTruncatedRecord](err)
	return truncated || errors.Is(err, io.EOF)
}

// handler takes one channel's messages, which are valid during the call.
type handler func(*mcap.Message) error

// subscriber chooses a channel's handler, or nil to skip the channel. The
// schema is nil for raw bytes.
type subscriber func(channel *mcap.Channel, schema *mcap.Schema) (handler, error)

// scan hands every whole message to its channel's handler, in the file's order.
func (l *logFile) scan(ctx context.Context, subscribe subscriber) error {
	section := io.NewSectionReader(l.file, l.body, l.size-l.body)
	buffer := bufio.NewReaderSize(section, int(min(l.size, 256<<10)))
	lexer, err := mcap.NewLexer(buffer, &mcap.LexerOptions{SkipMagic: true, EmitChunks: true, MaxRecordSize: maxRecordBytes})
	if err != nil {
		return err
	}
	defer lexer.Close()
	router := router{subscribe: subscribe, schemas: map[uint16]*mcap.Schema{}, handlers: map[uint16]handler{}}
	scratch := make([]byte, 4<<10)
	for ctx.Err() == nil {
		read, _ := section.Seek(0, io.SeekCurrent) // cannot fail
		offset := l.body + read - int64(buffer.Buffered())
		token, record, err := lexer.Next(scratch)
		_, unreadable := errors.AsType[*os.PathError](err)
		switch {
		case unreadable:
			return err
		case token == mcap.TokenDataEnd && len(record) == 4, cutOff(err) && !l.finished:
			return nil
		case err != nil:
			err = damaged(err)
		default:
			err = router.route(token, record)
		}
		if errors.Is(err, errDamaged) {
			if !l.finished && l.size-offset <= tornBytes {
				return nil
			}
			return fmt.Errorf("%s is %w at byte %d; a copy cut off there can be exported", l.file.Name(), err, offset)
		}
		if err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

func damaged(cause error) error { return fmt.Errorf("%w (%w)", errDamaged, cause) }

// router follows a log's schemas and channels.
type router struct {
	subscribe subscriber
	schemas   map[uint16]*mcap.Schema
	handlers  map[uint16]handler
	message   mcap.Message
}

func (r *router) route(token mcap.TokenType, record []byte) error {
	if len(r.schemas) > maxChannels || len(r.handlers) > maxChannels {
		return fmt.Errorf("the log has more than %d streams", maxChannels)
	}
	switch token {
	case mcap.TokenMessage:
		if err := r.message.PopulateFrom(record, false); err != nil {
			return damaged(err)
		}
		handle, declared := r.handlers[r.message.ChannelID]
		if !declared {
			return damaged(errors.New("a message of no stream"))
		}
		if handle != nil {
			return handle(&r.message)
		}
	case mcap.TokenSchema:
		schema, err := mcap.ParseSchema(bytes.Clone(record))
		if err != nil {
			return damaged(err)
		}
		r.schemas[schema.ID] = schema
	case mcap.TokenChannel:
		channel, err := mcap.ParseChannel(record)
		if err != nil {
			return damaged(err)
		}
		r.handlers[channel.ID], err = r.subscribe(channel, r.schemas[channel.SchemaID])
		return err
	case mcap.TokenMetadata:
	default:
		return damaged(fmt.Errorf("a %s record, which Falconer never writes there", token))
	}
	return nil
}
