package logs

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foxglove/mcap/go/mcap"

	"falconer/core/testkit"
)

// tablesOf exports to memory.
func tablesOf(path string) (map[string]*bytes.Buffer, error) {
	e, err := newExport(path, asCSV)
	if err != nil {
		return nil, err
	}
	defer e.Close()
	tables := map[string]*bytes.Buffer{}
	return tables, e.writeTables(context.Background(), e.router(0, 1), func(name string) (io.Writer, error) {
		if name == "run.csv" {
			return nil, nil
		}
		tables[name] = new(bytes.Buffer)
		return tables[name], nil
	})
}

// rowEnds walks the records by their lengths, and returns where each JSON message ends.
func rowEnds(data []byte) (ends []int) {
	for at := len(mcap.Magic); mcap.OpCode(data[at]) != mcap.OpDataEnd; {
		next := at + 9 + int(binary.LittleEndian.Uint64(data[at+1:]))
		if mcap.OpCode(data[at]) == mcap.OpChunk {
			next = at + 9 + 40
		}
		if mcap.OpCode(data[at]) == mcap.OpMessage && data[at+9+22] == '{' && !bytes.HasPrefix(data[at+9+22:], []byte(`{"data"`)) {
			ends = append(ends, next)
		}
		at = next
	}
	return ends
}

func TestALogCutAtAnyByteExportsEveryWholeRecord(t *testing.T) {
	t.Run("recorded", func(t *testing.T) { cutEverywhere(t, readFile(t, format1)) })
	t.Run("exported", func(t *testing.T) {
		cutEverywhere(t, stream(t, format1, Options{Format: "mcap", Streams: []string{"gripper", "raw"}}))
	})
}

func cutEverywhere(t *testing.T, data []byte) {
	ends := rowEnds(data)
	path := filepath.Join(t.TempDir(), "cut.mcap")
	testkit.Check(t, os.WriteFile(path, data, 0o644))
	whole, err := tablesOf(path)
	testkit.Check(t, err)
	for size := len(data) - 1; size >= 0; size-- {
		testkit.Check(t, os.Truncate(path, int64(size)))
		tables, err := tablesOf(path)
		if err != nil {
			t.Fatalf("cut at %d: %v", size, err)
		}
		rows := 0
		for name, table := range tables {
			rows += bytes.Count(table.Bytes(), []byte("\n")) - 1
			if !bytes.HasPrefix(whole[name].Bytes(), table.Bytes()) {
				t.Fatalf("cut at %d: %s is\n%s", size, name, table)
			}
		}
		if want, _ := slices.BinarySearch(ends, size+1); rows != want {
			t.Fatalf("cut at %d: %d rows, want %d", size, rows, want)
		}
		if run := describe("cut", path); !run.Unfinished {
			t.Fatalf("cut at %d: %+v", size, run)
		}
	}
}

func TestBadFilesAreExplained(t *testing.T) {
	data := readFile(t, format1)
	for want, content := range map[string][]byte{
		"has format 3":           bytes.Replace(data, []byte("format\x01\x00\x00\x001"), []byte("format\x01\x00\x00\x003"), 1),
		"not a Falconer run log": []byte("time_s,north_m\n"),
		"damaged":                bytes.Replace(data, []byte(`"current_a":0.25`), []byte(`"current_a":=A25`), 1),
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, "bad.mcap")
		testkit.Check(t, os.WriteFile(path, content, 0o644))
		if _, err := ExportTo(t.Context(), path, dir+"/a/b", asCSV); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if left, _ := os.ReadDir(dir); len(left) != 1 {
			t.Errorf("%s: left %v", want, left)
		}
	}
}

func TestZerosLeftByAPowerCutEndTheLog(t *testing.T) {
	data := readFile(t, format1)
	ends := rowEnds(data)
	path := filepath.Join(t.TempDir(), "torn.mcap")
	testkit.Check(t, os.WriteFile(path, append(data[:ends[len(ends)-1]-5], make([]byte, 4096)...), 0o644))
	expectColumn(t, tablesIn(t, path)+"gripper.csv", "time_s", "0", "0.01", "0.02")
}

func FuzzLog(f *testing.F) {
	data := readFile(f, format1)
	f.Add(uint16(0), []byte{})
	for _, end := range rowEnds(data) {
		f.Add(uint16(end), []byte{byte(mcap.OpChannel)})
	}
	path := filepath.Join(f.TempDir(), "fuzz.mcap")
	f.Fuzz(func(t *testing.T, at uint16, patch []byte) {
		patched := bytes.Clone(data)
		copy(patched[int(at)%len(data):], patch)
		testkit.Check(t, os.WriteFile(path, patched, 0o644))
		tables, _ := tablesOf(path)
		for name, table := range tables {
			if !filepath.IsLocal(name) || bytes.ContainsAny(table.Bytes(), "\x1b\r\x00") {
				t.Errorf("%q holds %q", name, table)
			}
		}
		for _, options := range []Options{asTlog, asMCAP, asHTML, {Format: "csv", MAVLink: true}, {Format: "csv", RateHz: 0.01}} {
			_, _ = Export(t.Context(), path, io.Discard, options)
		}
		if log, err := Open(path); err == nil {
			defer log.Close()
			if replay, err := log.Replay(t.Context(), nil); err == nil {
				_, _ = replay.At(t.Context(), time.Second)
			}
		}
	})
}
