package logs

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foxglove/mcap/go/mcap"
	"golang.org/x/sys/unix"

	"falconer/core/device"
	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/core/view"
)

func TestARunHoldsItsMissionAndBothMargins(t *testing.T) {
	dir := t.TempDir()
	f := newFlight(dir, testHeader(noon))
	f.say("long before")
	f.fly(15 * time.Second)
	f.say("just before")
	f.fly(time.Second)
	f.Running, f.Armed = true, true
	f.fly(station.Period)
	if f.State() != (station.LogState{Run: "0001-parcel"}) {
		t.Errorf("state %+v as the run opens", f.State())
	}
	f.fly(2*time.Second - station.Period)
	f.Running, f.Outcome = false, "aborted"
	f.say("still armed")
	f.fly(3 * time.Second)
	f.Armed = false
	f.fly(11 * time.Second)
	f.say("long after")
	f.fly(time.Second)
	path := f.end(t, dir)

	out := tablesIn(t, path)
	expectColumn(t, out+"messages.csv", "text", "just before", "still armed")
	expectColumn(t, out+"status.csv", "time_s", "0", "10", "12", "15")
	expectColumn(t, out+"checks.csv", "time_s", "0", "10")
	flight, gripper := column(t, out+"flight.csv", "time_s"), column(t, out+"gripper.csv", "time_s")
	if len(flight) != 1250 || len(gripper) != 2500 {
		t.Errorf("%d flight and %d gripper rows in 25 s", len(flight), len(gripper))
	}
	runs, err := List(dir)
	testkit.Check(t, err)
	want := Run{
		Name: "0001-parcel", Path: path, DurationS: 24.99, Outcome: "aborted", SizeBytes: int64(len(readFile(t, path))),
		Identity: Identity{
			Mission: "parcel", Vehicle: "lab", Simulated: true, Start: noon.Add(-margin), ClockTrusted: true,
			TimeSource: ComputerTime, Build: Build(), Format: Format, StationTimeS: 66,
		},
	}
	if len(runs) != 1 || math.Abs(runs[0].DurationS-want.DurationS) > 1e-9 {
		t.Fatalf("listed %+v", runs)
	}
	runs[0].DurationS = want.DurationS
	if runs[0] != want {
		t.Errorf("listed %+v, want %+v", runs[0], want)
	}
}

func TestTheLibrarysOwnReaderOpensARun(t *testing.T) {
	dir := t.TempDir()
	f := newFlight(dir, testHeader(noon))
	f.Torch, f.Claw = &view.Torch{FlameC: math.NaN(), Arm: "é\"\n"}, &view.Claw{TiltDeg: 1e300}
	f.traffic = []device.Traffic{{Link: device.TorchBoard, Sent: true, Bytes: []byte("first")}}
	f.fly(station.Period)
	copy(f.traffic[0].Bytes, "later") // the rig reuses its buffers
	f.mission(50 * time.Millisecond)
	data := readFile(t, f.end(t, dir))
	for text, want := range map[string]bool{"name = 'lab'": true, "own = true": true, "other = true": false} {
		if bytes.Contains(data, []byte(text)) != want {
			t.Errorf("the log holds %q: %v", text, !want)
		}
	}
	reader, err := mcap.NewReader(bytes.NewReader(data))
	testkit.Check(t, err)
	info, err := reader.Info()
	testkit.Check(t, err)
	reader, err = mcap.NewReader(bytes.NewReader(data))
	testkit.Check(t, err)
	messages, err := reader.Messages(mcap.UsingIndex(false))
	testkit.Check(t, err)
	var count uint64
	var raw string
	for ; ; count++ {
		schema, channel, message, err := messages.NextInto(nil)
		if errors.Is(err, io.EOF) {
			break
		}
		testkit.Check(t, err)
		if channel.Topic == "raw/torch/sent" {
			raw += string(message.Data)
		} else if !json.Valid(message.Data) || !json.Valid(schema.Data) {
			t.Errorf("%s: %s with schema %s", channel.Topic, message.Data, schema.Data)
		}
	}
	if count != info.Statistics.MessageCount || raw != "first"+strings.Repeat("later", 6) {
		t.Errorf("%d of %d messages, traffic %q", count, info.Statistics.MessageCount, raw)
	}
}

func TestARunReachesTheDiskWithinASecond(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		f := newFlight(dir, Header{})
		f.Running = true
		f.say("on the disk")
		f.fly(600 * time.Millisecond)
		time.Sleep(syncPeriod)
		synctest.Wait()
		runs, err := List(dir)
		testkit.Check(t, err)
		if len(runs) != 1 || !runs[0].Unfinished || runs[0].DurationS != 0.5 {
			t.Errorf("listed %+v", runs)
		}
		expectColumn(t, tablesIn(t, filepath.Join(dir, "0001-parcel.mcap"))+"messages.csv", "text", "on the disk")
		testkit.Check(t, f.Close())
	})
}

func TestAStalledDiskCostsTheLoopNothing(t *testing.T) {
	dir := t.TempDir()
	folder, err := lockFolder(dir) // the recorder now hangs as it opens a run
	testkit.Check(t, err)
	f := newFlight(dir, Header{})
	f.Running = true
	f.fly(15 * time.Second)
	state := f.State()
	if state.Dropped < 499 || state.Dropped > 500 || !strings.Contains(state.Fault, "behind") {
		t.Errorf("state %+v", state)
	}
	testkit.Check(t, folder.Close())
	if rows := column(t, tablesIn(t, f.end(t, dir))+"gripper.csv", "time_s"); len(rows)+int(state.Dropped) != 1500 {
		t.Errorf("%d ticks written and %d dropped, of 1500", len(rows), state.Dropped)
	}
	f.fly(time.Minute) // nor does a closed recorder
}

func TestAnUnusableFolderIsAFaultBeforeAnyRun(t *testing.T) {
	blocker := filepath.Join(t.TempDir(), "file")
	testkit.Check(t, os.WriteFile(blocker, nil, 0o644))
	f := newFlight(filepath.Join(blocker, "runs"), testHeader(noon))
	if fault := f.State().Fault; !strings.Contains(fault, "cannot write logs") {
		t.Errorf("fault %q", fault)
	}
	f.mission(time.Second)
	if err := f.Close(); err == nil || f.State().Dropped != 100 || f.State().Run != "" {
		t.Errorf("%v, %+v", err, f.State())
	}
	if err := checkDisk(t.TempDir(), math.MaxUint64); err == nil || !strings.Contains(err.Error(), "MB free") {
		t.Errorf("a disk with too little room: %v", err)
	}
}

func TestAWriteErrorInFlightIsAFault(t *testing.T) {
	f := newFlight(t.TempDir(), Header{})
	testkit.Check(t, f.Close())
	s := &scribe{Recorder: f.Recorder, dir: t.TempDir()} // driven by hand
	f.Running = true
	s.take(tick{snapshot: &f.Snapshot, opensAt: &noon})
	testkit.Check(t, s.run.file.Close())
	s.run.sync()
	for range 3 {
		s.take(tick{snapshot: &f.Snapshot})
		s.probe()
	}
	if state := f.State(); !strings.Contains(state.Fault, "cannot record") || state.Dropped != 2 {
		t.Errorf("state %+v", state)
	}
}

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

	f.header.Lossless = false                    // nobody waits for the run to open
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

func TestARunByHandLastsFromStartToStop(t *testing.T) {
	dir := t.TempDir()
	f := newFlight(dir, testHeader(noon))
	f.Outcome = "an earlier mission's"
	for _, withMission := range []bool{false, true} {
		f.fly(12 * time.Second)
		f.Recording = true
		f.fly(15 * time.Second)
		if withMission {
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
