package link

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"syscall"
	"time"

	"go.bug.st/serial"
)

// serialDevice moves its bytes through a file of its own, because closing the
// library's port does not end a write to a device that has stopped reading.
type serialDevice struct {
	*descriptor
	line serial.Port // holds the line's settings and its exclusive lock
}

// foreignBaud is how other ground stations add a rate to a path. A device's own name may end like that too.
var foreignBaud = regexp.MustCompile(`^(/.*)[:,](\d{4,})$`)

func openSerial(path string, baud int) (io.ReadWriteCloser, error) {
	file, err := os.OpenFile(path, os.O_RDWR|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0)
	if foreign := foreignBaud.FindStringSubmatch(path); foreign != nil && errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; a rate is written as serial://%s?baud=%s", err, foreign[1], foreign[2])
	}
	if err != nil {
		return nil, err
	}
	d, err := newDescriptor(file)
	if err != nil {
		return nil, err
	}
	line, err := serial.Open(path, &serial.Mode{BaudRate: baud})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), file.Close())
	}
	return serialDevice{descriptor: d, line: line}, nil
}

func (d serialDevice) Close() error { return errors.Join(d.descriptor.Close(), d.line.Close()) }

// Adopt makes a port of a stream that is open already, such as the master side
// of a pseudo-terminal, and closes it in the end. Closing the stream must
// interrupt its reads and writes. If the stream fails, the fault is final.
func Adopt(stream io.ReadWriteCloser, clock func() time.Duration) Port {
	unused := true
	return start(clock, func(context.Context) (io.ReadWriteCloser, error) {
		if !unused {
			return nil, errors.New("the stream has ended")
		}
		unused = false
		file, isFile := stream.(*os.File)
		if !isFile {
			return stream, nil
		}
		// Setting up a pseudo-terminal leaves it blocking, and so deaf to Close.
		if err := syscall.SetNonblock(int(file.Fd()), true); err != nil {
			return nil, errors.Join(err, file.Close())
		}
		d, err := newDescriptor(file)
		return terminalMaster{d}, err
	})
}

// terminalMaster outlasts the times when nobody has the other side open.
type terminalMaster struct{ *descriptor }

func (m terminalMaster) Read(buffer []byte) (int, error) {
	const pause = 20 * time.Millisecond
	size, err := m.descriptor.Read(buffer)
	if errors.Is(err, syscall.EIO) {
		time.Sleep(pause)
		return 0, nil
	}
	return size, err
}
