package logs

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/core/view"
)

// flyWithGNSS flies with a receiver that says it is the given date now.
func (f *flight) flyWithGNSS(date time.Time, d time.Duration) {
	for elapsed := time.Duration(0); elapsed < d; elapsed += station.Period {
		f.Autopilot.UnixS = float64(date.Add(elapsed).UnixMicro()) / 1e6
		f.fly(station.Period)
	}
	f.Autopilot.UnixS = 0
}

func TestTwoBootsIn1970GiveOrderedRunsDatedOnlyByGNSS(t *testing.T) {
	dir := t.TempDir()
	var path string
	for _, fix := range []time.Time{time.Unix(315964800, 0), noon} { // a receiver with no fix may say 1980
		f := newFlight(dir, testHeader(time.Unix(30, 0)))
		f.Running, f.Simulated, f.traffic = true, false, autopilotTraffic()
		f.fly(3 * time.Second)
		f.flyWithGNSS(fix, time.Second)
		f.fly(time.Second)
		path = f.end(t, dir)
	}
	testkit.Check(t, os.Truncate(path, open(t, path).SizeBytes-20_000))
	runs, err := List(dir)
	testkit.Check(t, err)
	start := noon.Add(-3 * time.Second)
	if len(runs) != 2 || runs[0].Name != "0001-parcel" || runs[0].ClockTrusted || runs[0].TimeSource != NoTime ||
		runs[1].Name != "0002-parcel" || runs[1].TimeSource != GNSSTime || !runs[1].Start.Equal(start) {
		t.Fatalf("listed %+v", runs)
	}
	exported := exportAs(t, path, "x.mcap", asMCAP)
	if log := open(t, exported); log.origin != start.UnixNano() || log.TimeSource != GNSSTime {
		t.Errorf("the exported copy is %+v", log.Run)
	}
	for _, path := range []string{path, exported} {
		if stamp := binary.BigEndian.Uint64(stream(t, path, asTlog)); stamp != uint64(start.UnixMicro()) {
			t.Errorf("the tlog of %s begins at %d", path, stamp)
		}
		expectColumn(t, tablesIn(t, path)+"run.csv", "unix_s", fmt.Sprint(start.Unix()))
	}
	expectColumn(t, tablesIn(t, filepath.Join(dir, "0001-parcel.mcap"))+"run.csv", "unix_s", "")
}

func TestADiskThatFillsInFlightIsAFaultAndCostsNoRun(t *testing.T) {
	dir := t.TempDir()
	f := newFlight(dir, testHeader(noon))
	f.mission(time.Second)
	earlier := f.end(t, dir)
	before := readFile(t, earlier)

	f.header.Lossless = false
	s := &scribe{Recorder: f.Recorder, dir: dir} // driven by hand
	f.Running = true
	s.take(tick{snapshot: &f.Snapshot, opensAt: &noon})
	s.run.sync()
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	testkit.Check(t, err)
	testkit.Check(t, errors.Join(unix.Dup3(int(full.Fd()), int(s.run.file.Fd()), 0), full.Close()))
	for now := station.Period; now < 10*time.Second; now += station.Period {
		s.take(tick{stamp: stamp{now: now}, snapshot: &f.Snapshot})
	}
	if state := f.State(); !strings.Contains(state.Fault, "no space left") || state.Dropped == 0 {
		t.Errorf("state %+v", state)
	}
	expectColumn(t, tablesIn(t, filepath.Join(dir, "0002-parcel.mcap"))+"gripper.csv", "time_s", "0")
	if !bytes.Equal(readFile(t, earlier), before) {
		t.Error("the earlier run changed")
	}
}

func TestExportsShowProgressAndCancelCleanly(t *testing.T) {
	dir := t.TempDir()
	path := busyFlight(dir, 6*time.Second).end(t, dir)
	for name, options := range map[string]Options{
		"folder": asCSV, "x.zip": asCSV, "x.csv": {Format: "csv", RateHz: 10}, "types": {Format: "CSV", MAVLink: true}, "x.tlog": asTlog, "x.mcap": asMCAP,
	} {
		var shares []float64
		options.Progress = func(fraction float64) { shares = append(shares, fraction) }
		if exportAs(t, path, name, options); len(shares) < 4 || !slices.IsSorted(shares) || shares[len(shares)-1] != 1 {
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
		{Format: "csv", Streams: []string{"fligth"}}, {Format: "tlog", Streams: []string{"flight"}}, {Format: "csv", Streams: []string{"carrier"}},
		{Format: "mcap", RateHz: 1}, {Format: "csv", RateHz: 1e9}, {Format: "csv", Span: Span{From: 2, To: 1}}, {Format: "csv", Span: Span{From: time.Hour}},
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

func TestARunByHandLastsFromStartToStop(t *testing.T) {
	dir := t.TempDir()
	f := newFlight(dir, testHeader(noon))
	f.Outcome = "an earlier mission's"
	for _, withMission := range []bool{false, true} {
		f.fly(12 * time.Second)
		f.Recording = true
		if f.fly(15 * time.Second); withMission {
			f.mission(time.Second - station.Period)
			f.fly(20 * time.Second)
		}
		f.Recording = false
	}
	f.fly(time.Second)
	f.end(t, dir)
	runs, err := List(dir)
	testkit.Check(t, err)
	var got []string
	for _, run := range runs {
		got = append(got, fmt.Sprintf("%s %.0f %s", run.Name, run.DurationS, run.Outcome))
	}
	if want := []string{"0001-by-hand 25 recorded by hand", "0002-by-hand 25 recorded by hand", "0003-parcel 31 complete"}; !slices.Equal(got, want) {
		t.Errorf("listed %q", got)
	}
}

func TestAReviewLeavesTheLogAloneAndTravelsWithExports(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	cut, path := readFile(t, format1)[:7000], filepath.Join(dir, "0004-parcel.mcap")
	testkit.Check(t, os.WriteFile(path, cut, 0o444))
	for _, change := range []func(*Review){func(r *Review) { r.Note = "=1+1" }, func(r *Review) { r.Verdict = Failure }} {
		_, err := Revise(path, change)
		testkit.Check(t, err)
		_, err = ExportTo(t.Context(), path, out, asCSV)
		testkit.Check(t, err)
	}
	expectColumn(t, out+"/run.csv", "note", "'=1+1")
	expectColumn(t, out+"/run.csv", "verdict", "failure")
	if _, err := Revise(path, func(r *Review) { r.Note = strings.Repeat("x", 501) }); !errors.Is(err, ErrBadInput) {
		t.Errorf("a long note: %v", err)
	}
	exported := exportAs(t, path, "x.mcap", asMCAP)
	for _, path := range []string{path, exported} {
		if run := open(t, path).Run; run.Review != (Review{Failure, "=1+1"}) || !run.Unfinished {
			t.Errorf("%+v", run)
		}
	}
	if _, err := ExportTo(t.Context(), exported, path, asMCAP); !errors.Is(err, ErrBadInput) || !bytes.Equal(readFile(t, path), cut) {
		t.Errorf("the log changed; %v", err)
	}

	testkit.Check(t, os.Remove(path))
	f := newFlight(dir, testHeader(noon))
	f.mission(station.Period)
	if run := open(t, f.end(t, dir)).Run; run.Name != "0005-parcel" || run.Review != (Review{}) {
		t.Errorf("the next run is %+v", run)
	}
}
