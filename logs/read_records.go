package logs

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/foxglove/mcap/go/mcap"
)

// Sizes in bytes.
const (
	maxRecordBytes  = 4 << 20
	recordHeadSize  = 1 + 8         // opcode and length
	messageHeadSize = 2 + 4 + 8 + 8 // channel, sequence and two dates
	// chunkHeadSize is an uncompressed chunk's, up to its first record.
	chunkHeadSize = 8 + 8 + 8 + 4 + 4 + 8
	// endingSize is the footer's content, which starts with the summary's offset, and the magic.
	endingSize  = 8 + 8 + 4 + 8
	dataEndSize = 4 // a checksum
)

// Places in a record's content.
const (
	logTimeAt     = 2 + 4 // of a message
	publishTimeAt = logTimeAt + 8
	compressionAt = 8 + 8 + 8 + 4 // the length of the name of a chunk's compression
)

// errDamaged is wrapped by the error for a record that makes no sense.
var errDamaged = errors.New("damaged")

func damaged(cause error) error { return fmt.Errorf("%w (%w)", errDamaged, cause) }

// records walks MCAP records from any one of them. Unlike the library's lexer
// it copies nothing, and steps into a chunk that is cut off or entered midway.
type records struct {
	in     *bufio.Reader
	offset int64 // of the next record
}

func (l *Log) recordsFrom(offset, bufferSize int64) *records {
	section := io.NewSectionReader(l.file, offset, l.SizeBytes-offset)
	return &records{in: bufio.NewReaderSize(section, int(min(bufferSize, l.SizeBytes))), offset: offset}
}

// next returns a record, valid until the next call, or io.EOF if the file ends before it does.
func (r *records) next() (mcap.OpCode, []byte, error) {
	head, err := r.in.Peek(recordHeadSize)
	if err != nil {
		return 0, nil, err
	}
	op, length := mcap.OpCode(head[0]), binary.LittleEndian.Uint64(head[1:])
	if op == mcap.OpChunk {
		length = chunkHeadSize
	}
	if length > maxRecordBytes {
		return 0, nil, damaged(fmt.Errorf("a record of %d bytes", length))
	}
	whole, err := r.take(recordHeadSize + int(length))
	if err != nil {
		return 0, nil, err
	}
	content := whole[recordHeadSize:]
	if op == mcap.OpChunk && binary.LittleEndian.Uint32(content[compressionAt:]) != 0 {
		return 0, nil, damaged(errors.New("a chunk that another program has compressed"))
	}
	r.offset += int64(len(whole))
	return op, content, nil
}

func (r *records) take(size int) ([]byte, error) {
	if size <= r.in.Size() {
		data, err := r.in.Peek(size)
		_, _ = r.in.Discard(len(data)) // they were peeked at
		return data, err
	}
	data := make([]byte, size)
	_, err := io.ReadFull(r.in, data)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return data, err
}

// parseRecord calls one of the mcap package's parsers. Where an int has 32 bits,
// a damaged length of 2 GiB or more passes their checks as a negative, and they panic.
func parseRecord[R mcap.Schema | mcap.Channel | mcap.Metadata](parse func([]byte) (*R, error), content []byte) (record *R, err error) {
	defer func() {
		if recover() != nil {
			record, err = nil, errors.New("a field that is longer than its record")
		}
	}()
	return parse(content)
}
