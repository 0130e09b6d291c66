package logs

import (
	"archive/zip"
	"context"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"
)

// zipMemoryBytes is how much of the files the first pass keeps in memory.
const zipMemoryBytes = 12 << 20

// member is a file of the archive.
type member struct {
	name    string
	archive *memberSet
	content []byte
	large   bool // it outgrew the memory, and needs a pass of its own
}

type memberSet struct {
	members []*member
	passes  int // one for each large member
	room    int // bytes
}

// Write keeps the bytes, and lets the largest files go when there are too many.
func (m *member) Write(data []byte) (int, error) {
	set := m.archive
	if !m.large {
		m.content = append(m.content, data...)
		set.room -= len(data)
	}
	for set.room < 0 {
		largest := slices.MaxFunc(set.members, func(a, b *member) int { return len(a.content) - len(b.content) })
		set.room += len(largest.content)
		largest.content, largest.large = nil, true
		set.passes++
	}
	return len(data), nil
}

// writeZip needs no temporary file, since the station's disk may be full, and
// writes nothing if the log is damaged.
func (e *export) writeZip(ctx context.Context, out io.Writer, memoryBytes int) error {
	const firstPassShare = 0.25
	set := &memberSet{room: memoryBytes}
	err := e.writeTables(ctx, e.router(0, firstPassShare), func(name string) (io.Writer, error) {
		m := &member{name: name, archive: set}
		set.members = append(set.members, m)
		return m, nil
	})
	if err != nil {
		return err
	}
	archive := zip.NewWriter(out)
	deflater, err := flate.NewWriter(out, flate.BestSpeed)
	if err != nil {
		return err
	}
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		deflater.Reset(w)
		return deflater, nil
	})
	done, share := firstPassShare, (1-firstPassShare)/float64(max(set.passes, 1))
	for _, m := range set.members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate}
		if e.ClockTrusted {
			header.Modified = e.Start
		}
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if m.large {
			err = e.writeTables(ctx, e.router(done, min(done+share, 1)), only(m.name, file))
			done += share
		} else {
			_, err = file.Write(m.content)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

func only(wanted string, out io.Writer) creator {
	return func(name string) (io.Writer, error) {
		if name != wanted {
			return nil, nil
		}
		return out, nil
	}
}
