package logs

import (
	"archive/zip"
	"compress/flate"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/foxglove/mcap/go/mcap"
)

// ExportCSV writes one CSV file for each of the log's streams into outDir,
// which it makes if need be, and returns their paths. Nothing appears there
// unless all is written. An existing file is replaced only when the new one
// begins with all that it holds, as after an earlier export of the same run.
func ExportCSV(ctx context.Context, path, outDir string) (files []string, err error) {
	log, err := openLog(path)
	if err != nil {
		return nil, err
	}
	defer log.close()
	stage, err := newStage(outDir)
	if err != nil {
		return nil, err
	}
	defer stage.discard()
	if err := log.writeTables(ctx, stage.create); err != nil {
		return nil, err
	}
	return stage.publish(ctx)
}

// ExportCSVZip writes the files of [ExportCSV] as one zip archive. It needs no
// temporary file, and writes nothing if the log is damaged.
func ExportCSVZip(ctx context.Context, path string, out io.Writer) error {
	log, err := openLog(path)
	if err != nil {
		return err
	}
	defer log.close()
	var names []string
	err = log.writeTables(ctx, func(name string) (io.Writer, error) {
		names = append(names, name)
		return io.Discard, nil
	})
	if err != nil {
		return err
	}
	archive := zip.NewWriter(out)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	// An archive takes its files one after another, so each costs a pass.
	for _, wanted := range names {
		err := log.writeTables(ctx, func(name string) (io.Writer, error) {
			if name != wanted {
				return nil, nil
			}
			header := &zip.FileHeader{Name: name, Method: zip.Deflate}
			if log.ClockTrusted {
				header.Modified = log.Start
			}
			return archive.CreateHeader(header)
		})
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

// writeTables writes each JSON stream to the writer that create returns for
// its file's name. A nil writer skips the stream.
func (l *logFile) writeTables(ctx context.Context, create func(name string) (io.Writer, error)) error {
	var names []string
	var tables []*table
	err := l.scan(ctx, func(channel *mcap.Channel, schema *mcap.Schema) (handler, error) {
		if channel.MessageEncoding != jsonEncoding {
			return nil, nil
		}
		name := safeName(channel.Topic) + ".csv"
		if schema == nil || slices.Contains(names, name) {
			return nil, damaged(fmt.Errorf("stream %q is repeated or has no schema", channel.Topic))
		}
		names = append(names, name)
		columns, err := columnsOf(schema.Data)
		if err != nil {
			return nil, damaged(err)
		}
		out, err := create(name)
		if err != nil || out == nil {
			return nil, err
		}
		t, err := newTable(out, columns, l.Start)
		tables = append(tables, t)
		return t.add, err
	})
	if err != nil {
		return err
	}
	for _, t := range tables {
		err = errors.Join(err, t.flush())
	}
	return err
}
