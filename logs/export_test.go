package logs

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/device"
	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/core/view"
	"falconer/drivers/mavlink/wire"
)

func TestUnknownValuesAreEmptyAndTextIsInert(t *testing.T) {
	dir := t.TempDir()
	f := newFlight(dir, testHeader(noon))
	f.Running = true
	f.Flight.HeightM = -1.5
	f.fly(samplePeriod)
	f.Flight.Known, f.Flight.Gauged, f.Target.Seen = true, true, true
	for _, text := range []string{`=SUM(A1:A9)`, "\t@x", "-1", "a,\"b\":\\ é", "\x1b[2Jx\ny"} {
		f.say(text)
	}
	f.fly(samplePeriod)
	out := tablesIn(t, f.end(t, dir))
	expectColumn(t, out+"flight.csv", "height_m", "", "-1.5")
	expectColumn(t, out+"flight.csv", "battery_pct", "", "0")
	expectColumn(t, out+"target.csv", "forward_m", "", "0")
	expectColumn(t, out+"messages.csv", "text", "'=SUM(A1:A9)", "'@x", "'-1", "a,\"b\":\\ é", "[2Jx y")
}

func TestColumnsComeFromTheLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "other.mcap")
	testkit.Check(t, os.WriteFile(path, bytes.ReplaceAll(readFile(t, format1), []byte("current_a"), []byte("retired_a")), 0o644))
	expectColumn(t, tablesIn(t, path)+"gripper.csv", "retired_a", "0.25", "0.25", "0.25")
}

func TestAnExportReplacesOnlyItsOwnFiles(t *testing.T) {
	out, data := t.TempDir(), readFile(t, format1)
	earlier := filepath.Join(t.TempDir(), filepath.Base(format1))
	testkit.Check(t, os.WriteFile(earlier, data[:rowEnds(data)[8]], 0o644))
	testkit.Check(t, os.WriteFile(out+"/notes.txt", []byte("mine"), 0o644))
	for _, path := range []string{earlier, format1, format1} {
		_, err := ExportTo(t.Context(), path, out, asCSV)
		testkit.Check(t, err)
	}
	expectColumn(t, out+"/gripper.csv", "time_s", "0", "0.01", "0.02")

	testkit.Check(t, os.WriteFile(out+"/gripper.csv", []byte("mine"), 0o644))
	testkit.Check(t, os.Remove(out+"/status.csv"))
	if _, err := ExportTo(t.Context(), format1, out, asCSV); err == nil || !strings.Contains(err.Error(), "gripper.csv exists") {
		t.Errorf("got %v", err)
	}
	_, err := os.Stat(out + "/status.csv")
	if !errors.Is(err, fs.ErrNotExist) || string(readFile(t, out+"/gripper.csv"))+string(readFile(t, out+"/notes.txt")) != "minemine" {
		t.Error("the refused export changed the folder")
	}
}

func TestTheZipHoldsTheSameFilesHoweverManyPassesItTakes(t *testing.T) {
	exported, err := ExportTo(t.Context(), format1, t.TempDir(), asCSV)
	testkit.Check(t, err)
	e, err := newExport(format1, asCSV)
	testkit.Check(t, err)
	defer e.Close()
	for _, memoryBytes := range []int{zipMemoryBytes, 1000, 0} {
		var zipped bytes.Buffer
		testkit.Check(t, e.writeZip(t.Context(), &zipped, memoryBytes))
		archive, err := zip.NewReader(bytes.NewReader(zipped.Bytes()), int64(zipped.Len()))
		testkit.Check(t, err)
		if len(archive.File) != len(exported.Files) || len(exported.Files) != 9 {
			t.Fatalf("%d files in the archive, %d in the folder", len(archive.File), len(exported.Files))
		}
		for _, path := range exported.Files {
			if got, err := fs.ReadFile(archive, filepath.Base(path)); !bytes.Equal(got, readFile(t, path)) {
				t.Errorf("%s in %d bytes: %q, %v", path, memoryBytes, got, err)
			}
		}
	}
}

func TestTheTlogHasWholeFramesOfBothDirections(t *testing.T) {
	codec := wire.NewCodec(1, 1)
	up := codec.Encode(nil, &common.MessageAttitude{Roll: 0.5})
	down := codec.Encode(nil, &common.MessageHeartbeat{CustomMode: 4})
	// A MAVLink 1 SYSTEM_TIME, which Falconer does not decode.
	foreign := []byte{0xFE, 12, 0, 1, 1, 2, 1, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0x40, 0xE0}
	corrupt := slices.Concat(up[:11], []byte{^up[11]}, up[12:])

	dir := t.TempDir()
	f := newFlight(dir, testHeader(noon))
	f.Running = true
	for _, traffic := range [][]device.Traffic{
		{{Link: device.FlightController, Bytes: slices.Concat(up[5:], up[:7])}, {Link: device.FlightController, Sent: true, Bytes: down}},
		{{Link: device.GripperBoard, Bytes: down}, {Link: device.FlightController, Bytes: slices.Concat(up[7:], corrupt, foreign)}},
	} {
		f.traffic = traffic
		f.fly(station.Period)
	}
	got := stream(t, f.end(t, dir), asTlog)
	stamp := func(after time.Duration) []byte {
		return binary.BigEndian.AppendUint64(nil, uint64(noon.Add(after).UnixMicro()))
	}
	if want := slices.Concat(stamp(0), down, stamp(station.Period), up, stamp(station.Period), foreign); !bytes.Equal(got, want) {
		t.Errorf("got  % X\nwant % X", got, want)
	}
}

func FuzzText(f *testing.F) {
	f.Add(`a","number":"\`)
	f.Add(" \t=1;+1")
	f.Fuzz(func(t *testing.T, text string) {
		columns, err := columnsOf(Messages.schema)
		testkit.Check(t, err)
		row, err := columns.appendCells([]byte("0"), Messages.append(nil, &view.Message{From: text, Text: "end"}))
		testkit.Check(t, err)
		cells, err := csv.NewReader(bytes.NewReader(row)).Read()
		testkit.Check(t, err)
		want := view.Plain(text)
		if want != "" && strings.ContainsAny(want[:1], "=+-@") {
			want = "'" + want
		}
		if len(text) <= view.MaxTextRunes && !slices.Equal(cells, []string{"0", "0", "", want, "end"}) {
			t.Errorf("%q became %q", text, cells)
		}
	})
}

func TestExportsShowProgressAndCancelCleanly(t *testing.T) {
	dir := t.TempDir()
	path := busyFlight(dir, 6*time.Second).end(t, dir)
	for name, options := range map[string]Options{
		"folder": asCSV, "x.zip": asCSV, "x.csv": {Format: "csv", RateHz: 10}, "types": {Format: "CSV", MAVLink: true},
		"x.tlog": asTlog, "x.mcap": asMCAP, "x.html": asHTML,
	} {
		var shares []float64
		options.Progress = func(fraction float64) { shares = append(shares, fraction) }
		exportAs(t, path, name, options)
		if len(shares) < 4 || !slices.IsSorted(shares) || shares[len(shares)-1] != 1 {
			t.Errorf("%s: progress %v", name, shares)
		}
		ctx, cancel := context.WithCancel(t.Context())
		options.Progress = func(fraction float64) {
			if fraction > 0.1 {
				cancel()
			}
		}
		out := t.TempDir()
		_, err := ExportTo(ctx, path, filepath.Join(out, name), options)
		if left, _ := os.ReadDir(out); !errors.Is(err, context.Canceled) || len(left) != 0 {
			t.Errorf("%s: %v, left %v", name, err, left)
		}
		cancel()
	}
}

func TestExportsTakeARangeAndStreams(t *testing.T) {
	dir := t.TempDir()
	path := busyFlight(dir, 2*time.Second).end(t, dir)
	span := Span{From: time.Second, To: 1040 * time.Millisecond}
	out := exportAs(t, path, "csv", Options{Format: "csv", Span: span, Streams: []string{"Flight"}})
	expectColumn(t, out+"/flight.csv", "time_s", "1", "1.02", "1.04")
	if files, _ := os.ReadDir(out); len(files) != 1 {
		t.Errorf("files %v", files)
	}
	part := summarize(t, exportAs(t, path, "x.mcap", Options{Format: "mcap", Span: span, Streams: []string{"gripper", "raw/torch"}}))
	if want := []Count{{"gripper", 5}, {"raw/torch/received", 5}, {"raw/torch/sent", 5}}; !slices.Equal(part.Streams, want) {
		t.Errorf("the MCAP has %v", part.Streams)
	}
	foreign := exportAs(t, path, "x.tlog", Options{Format: "tlog", Span: span, Streams: []string{"attitude"}})
	if got := summarize(t, foreign).MAVLink; !slices.Equal(got, []Count{{"ATTITUDE", 5}}) {
		t.Errorf("the tlog has %v", got)
	}
	out = exportAs(t, foreign, "csv", Options{Format: "csv", Span: Span{From: 30 * time.Millisecond}})
	expectColumn(t, out+"/ATTITUDE.csv", "unix_s", fmt.Sprint(noon.Unix()+1, ".03"), fmt.Sprint(noon.Unix()+1, ".04"))
	expectColumn(t, exportAs(t, exportAs(t, foreign, "x.mcap", asMCAP), "csv", asCSV)+"/ATTITUDE.csv", "yawspeed", "1", "1", "1", "1", "1")

	for _, options := range []Options{
		{Format: "csv", Streams: []string{"fligth"}}, {Format: "tlog", Streams: []string{"flight"}},
		{Format: "csv", Streams: []string{"carrier"}}, {Format: "mcap", Streams: []string{"raw/nothing"}},
		{Format: "tlog", Streams: []string{"AHRS2"}}, {Format: "mcap", RateHz: 1}, {Format: "csv", RateHz: 1e9},
		{Format: "csv", Span: Span{From: 2, To: 1}}, {Format: "csv", Span: Span{From: time.Hour}},
	} {
		var out bytes.Buffer
		if _, err := Export(t.Context(), path, &out, options); !errors.Is(err, ErrBadInput) || out.Len() > 0 {
			t.Errorf("%+v: %v", options, err)
		}
	}
}

func TestOneTableHoldsEachStreamsLatestValue(t *testing.T) {
	dir := t.TempDir()
	f := newFlight(dir, testHeader(noon))
	f.Running, f.Phase = true, "=grasp"
	f.fly(1250 * time.Millisecond)
	f.Carrier = &view.Carrier{RangeM: 2}
	f.fly(750 * time.Millisecond)
	f.Carrier, f.Phase = nil, "carry"
	f.fly(900 * time.Millisecond)
	out := exportAs(t, f.end(t, dir), "table.csv", Options{Format: "csv", RateHz: 2, Span: Span{From: 700 * time.Millisecond}})
	expectColumn(t, out, "time_s", "1", "1.5", "2", "2.5")
	expectColumn(t, out, "status.phase", "'=grasp", "'=grasp", "carry", "carry")
	expectColumn(t, out, "carrier.range_m", "", "2", "", "")
}
