package logs

import (
	"bufio"
	"context"
	"io"
	"time"

	"falconer/drivers/mavlink/wire"
	"falconer/logs/tlog"
)

// scanTypes is scanFrames for the chosen types, each with the handler that open returns, which may be nil.
func (e *export) scanTypes(ctx context.Context, r *router, open func(*wire.Layout) (frameHandler, error)) error {
	handlers := map[*wire.Layout]frameHandler{nil: nil} // unknown types have none
	return e.scanFrames(ctx, r, &e.skipped, func(at time.Duration, f *tlog.Frame) (err error) {
		handle, opened := handlers[f.Layout]
		if !opened {
			if e.chose(f.Layout.Name) {
				handle, err = open(f.Layout)
			}
			handlers[f.Layout] = handle
		}
		if handle == nil || err != nil {
			return err
		}
		return handle(at, f)
	})
}

// writeTlog writes each whole frame unchanged, also those of unknown types.
func (e *export) writeTlog(ctx context.Context, out io.Writer) error {
	buffer, startUs := bufio.NewWriterSize(out, writeBufferBytes), e.Start.UnixMicro()
	var record []byte
	err := e.scanFrames(ctx, e.router(0, 1), &e.skipped, func(at time.Duration, f *tlog.Frame) error {
		if len(e.Streams) > 0 && (f.Layout == nil || !e.chose(f.Layout.Name)) {
			return nil
		}
		record = tlog.AppendRecord(record[:0], max(startUs+at.Microseconds(), 0), f.Bytes)
		_, err := buffer.Write(record)
		return err
	})
	if err != nil {
		return err
	}
	if len(e.Streams) > 0 && record == nil {
		return errNothing
	}
	e.skipped.Unknown = 0 // they were copied
	return buffer.Flush()
}
