package logs

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/foxglove/mcap/go/mcap"

	"falconer/core/geom"
	"falconer/core/view"
)

// ErrBadInput is matched by the errors that a user can mend: a file that is no
// log, or a choice that makes no sense.
var ErrBadInput = errors.New("bad input")

type inputError struct{ error }

func (inputError) Is(target error) bool { return target == ErrBadInput }

func badInput(format string, args ...any) error { return inputError{fmt.Errorf(format, args...)} }

var errForeign = badInput("not a Falconer run log or a MAVLink telemetry log")

// Log is a run, an exported copy of one, or another station's telemetry log,
// as it stood when it was opened. It is safe for concurrent use.
type Log struct {
	Run
	// ProfileText and MissionText are the resolved TOML. For a mission that
	// was engaged in the air, see [Summary.MissionText].
	ProfileText, MissionText string
	// Tlog says that the file is a telemetry log, which has no streams and
	// whose length only [Log.Summarize] finds.
	Tlog bool

	file     *os.File
	finished bool // the file has MCAP's ending
	exported bool
	body     int64 // where the records after the opening metadata begin
	origin   int64 // the first record's date as written, in nanoseconds
}

// Open reads the two ends of a log.
func Open(path string) (*Log, error) {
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
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	l := &Log{file: file, Run: Run{Name: view.Plain(name), Path: path, SizeBytes: info.Size(), Identity: Identity{TimeSource: NoTime}}}
	if err := l.readEnds(); err != nil {
		l.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return l, nil
}

// Close releases the file.
func (l *Log) Close() { _ = l.file.Close() } // it was only read

// Duration returns the time from the log's first record to its last.
func (l *Log) Duration() time.Duration { return geom.Seconds(l.DurationS) }

// bytesAt returns the part of a stretch that lies within the file.
func (l *Log) bytesAt(offset, size int64) ([]byte, error) {
	from, to := max(offset, 0), min(offset+size, l.SizeBytes)
	data := make([]byte, to-from)
	_, err := l.file.ReadAt(data, from)
	return data, err
}

func (l *Log) readEnds() error {
	magicSize := int64(len(mcap.Magic))
	start, startErr := l.bytesAt(0, magicSize)
	end, endErr := l.bytesAt(l.SizeBytes-endingSize, endingSize)
	if err := cmp.Or(startErr, endErr); err != nil {
		return err
	}
	if !bytes.HasPrefix(mcap.Magic, start) {
		return l.openTlog()
	}
	l.finished = l.SizeBytes > magicSize && bytes.HasSuffix(end, mcap.Magic)
	l.Unfinished = !l.finished
	if err := l.readHead(); err != nil {
		return err
	}
	if !l.exported {
		if err := l.readTail(l.dataEnd(end)); err != nil {
			return err
		}
	}
	l.readReview()
	return nil
}

// readHead reads the header, the identity and the metadata that follows them.
// A log that is cut off among them has what came before the cut.
func (l *Log) readHead() error {
	const bufferBytes = 8 << 10
	l.body = min(int64(len(mcap.Magic)), l.SizeBytes)
	records := l.recordsFrom(l.body, bufferBytes)
	for count := 0; ; count++ {
		op, content, err := records.next()
		cut, broken, identified := errors.Is(err, io.EOF), errors.Is(err, errDamaged), count > 1
		switch {
		case err != nil && !cut && !broken:
			return err
		case cut && !l.finished:
			return nil
		case cut:
			return errForeign
		case op == mcap.OpHeader && count == 0:
		case op == mcap.OpMetadata && count > 0:
			metadata, err := parseRecord(mcap.ParseMetadata, content)
			if err != nil || !identified && metadata.Name != identityRecord {
				return errForeign
			}
			if err := l.takeMetadata(metadata.Name, metadata.Metadata); err != nil {
				return err
			}
		case identified:
			return nil // the body begins here, and any damage is for a scan to report
		default:
			return errForeign
		}
		l.body = records.offset
	}
}

func (l *Log) takeMetadata(name string, entries map[string]string) (err error) {
	switch name {
	case identityRecord:
		l.Identity, err = parseIdentity(entries)
		l.origin = l.Start.UnixNano()
	case profileRecord:
		l.ProfileText = entries[textKey]
	case missionRecord:
		l.MissionText = entries[textKey]
	case exportRecord:
		l.exported, l.Unfinished = true, l.Unfinished || entries["unfinished"] == "true"
		l.DurationS, l.Outcome = secondsIn(entries["duration_s"]).Seconds(), view.Plain(entries["outcome"])
		l.Review = Review{Verdict: Verdict(entries["verdict"]), Note: entries["note"]}.plain()
	}
	return err
}

// dataEnd returns where the summary begins, going by the file's last bytes, or else the file's size.
func (l *Log) dataEnd(ending []byte) int64 {
	if l.finished && len(ending) == endingSize {
		if start := int64(binary.LittleEndian.Uint64(ending)); start > l.body && start < l.SizeBytes {
			return start
		}
	}
	return l.SizeBytes
}

// readTail takes what the last progress message before an offset says. It looks
// where a finished log has it, then over half a second, and then beyond any rubbish.
func (l *Log) readTail(end int64) error {
	for _, size := range []int64{1 << 10, 160 << 10, 2 * tornBytes} {
		tail, err := l.bytesAt(end-size, size)
		if err != nil {
			return err
		}
		last, found := lastProgress(tail)
		if !found {
			continue
		}
		l.DurationS, l.Outcome, l.Mission = last.LoggedS, view.Plain(last.Outcome), cmp.Or(view.Plain(last.Mission), l.Mission)
		// A simulated receiver knows no better than a clock that is set.
		if plausibleDate(last.GNSSStartS) && (!l.Simulated || !l.ClockTrusted) {
			l.date(time.UnixMicro(int64(math.Round(last.GNSSStartS*1e6))), GNSSTime)
		}
		break
	}
	return nil
}

func lastProgress(tail []byte) (last progress, found bool) {
	for {
		at := bytes.LastIndex(tail, []byte(progressMark))
		if at < 0 {
			return progress{}, false
		}
		if json.NewDecoder(bytes.NewReader(tail[at:])).Decode(&last) == nil {
			return last, true
		}
		tail = tail[:at]
	}
}
