package logs

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foxglove/mcap/go/mcap"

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
	if f.fly(station.Period); f.State() != (station.LogState{Run: "0001-parcel"}) {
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
	if flight, gripper := column(t, out+"flight.csv", "time_s"), column(t, out+"gripper.csv", "time_s"); len(flight) != 1250 || len(gripper) != 2500 {
		t.Errorf("%d flight and %d gripper rows in 25 s", len(flight), len(gripper))
	}
	runs, err := List(dir)
	testkit.Check(t, err)
	want := Run{
		Name: "0001-parcel", DurationS: 24.99, Outcome: "aborted", SizeBytes: int64(len(readFile(t, path))),
		Identity: Identity{
			Mission: "parcel", Vehicle: "lab", Simulated: true, Start: noon.Add(-margin), ClockTrusted: true,
			TimeSource: ComputerTime, Build: Build(), Format: Format, StationTimeS: 66,
		},
	}
	if len(runs) != 1 || math.Abs(runs[0].DurationS-want.DurationS) > 1e-9 {
		t.Fatalf("listed %+v", runs)
	}
	if runs[0].DurationS = want.DurationS; runs[0] != want {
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

func TestRunsAreOrderedWhateverTheClockSays(t *testing.T) {
	dir := t.TempDir()
	testkit.Check(t, os.WriteFile(filepath.Join(dir, "9998-old.mcap"), []byte("someone's"), 0o644))
	for _, wall := range []time.Time{noon, time.Unix(1, 0)} {
		f := newFlight(dir, testHeader(wall))
		f.Mission = "../my mission"
		f.fly(2 * time.Second)
		f.mission(time.Second)
		f.Running = true // the next run begins within the margin
		f.fly(time.Second)
		f.end(t, dir)
	}
	runs, err := List(dir)
	testkit.Check(t, err)
	var got []string
	for _, run := range runs {
		got = append(got, fmt.Sprint(run.Name, " ", run.ClockTrusted, " ", run.Problem != "", " ", run.Outcome))
	}
	want := []string{
		"9998-old false true ", "9999-my-mission true false complete", "10000-my-mission true false " + outcomeCutShort,
		"10001-my-mission false false complete", "10002-my-mission false false " + outcomeCutShort,
	}
	if !slices.Equal(got, want) {
		t.Errorf("listed %q", got)
	}
}

func TestRecordersSharingAFolderTakeDistinctNumbers(t *testing.T) {
	dir := t.TempDir()
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() {
			f := newFlight(dir, testHeader(noon))
			f.Mission = fmt.Sprint("m", i)
			f.mission(station.Period)
			if err := f.Close(); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	found, err := entries(dir)
	testkit.Check(t, err)
	if len(found) != 16 || found[15].number != 16 {
		t.Errorf("found %v", found)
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
	folder, err := os.Open(dir)
	testkit.Check(t, err)
	testkit.Check(t, lock(folder)) // the recorder now hangs as it opens a run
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

func TestResolve(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"0002-perch", "0010-parcel"} {
		testkit.Check(t, os.WriteFile(filepath.Join(dir, name+Extension), nil, 0o644))
	}
	for run, want := range map[string]string{"latest": "0010-parcel", "2": "0002-perch", "0010": "0010-parcel", "0002-perch": "0002-perch"} {
		if got, err := ResolveFile(dir, run); err != nil || got != filepath.Join(dir, want+Extension) {
			t.Errorf("%s: %s, %v", run, got, err)
		}
	}
	path := filepath.Join(dir, "0002-perch.mcap")
	for _, run := range []string{"", "0", "3", path, "../" + filepath.Base(dir) + "/0002-perch"} {
		if got, err := Resolve(dir, run); !errors.Is(err, ErrNoRun) {
			t.Errorf("%q: %s, %v", run, got, err)
		}
	}
	if got, err := ResolveFile(filepath.Join(dir, "missing"), path); got != path {
		t.Errorf("a path: %s, %v", got, err)
	}
}

func TestAMissionCountsNothingOfTheOneJustBefore(t *testing.T) {
	dir := t.TempDir()
	f := newFlight(dir, testHeader(noon))
	f.Phase = "land"
	f.mission(3 * time.Second)
	f.fly(time.Second)
	f.Phase = "takeoff"
	f.mission(2 * time.Second)
	path := f.end(t, dir)
	measures, err := open(t, path).Measure(t.Context())
	testkit.Check(t, err)
	phases := summarize(t, path).Phases
	if took := measures.Values[missionTime]; took != 2 || !slices.Equal(phases, []PhaseSpan{{"takeoff", 1.01, 3.01}}) {
		t.Errorf("the second mission took %v s, with the phases %v", took, phases)
	}
}

// The frozen log's turns are real ones, with a checkpoint, parameters and requests.
func TestTheLeadInGivesBackItsTicksExactly(t *testing.T) {
	var lead leadIn
	var want []tick
	testkit.Check(t, open(t, format2).Turns(t.Context(), func(stored Turn) error {
		number := len(want) + 1
		snapshot := fullSnapshot(number / 3)
		snapshot.Running = false
		next := tick{stamp: stamp{now: stored.At, dropped: uint64(number)}, snapshot: &snapshot}
		if number%4 != 0 {
			next.turn = &turn{Number: uint64(number), Checkpoint: stored.Checkpoint, Turn: stored.Turn}
			next.traffic = autopilotTraffic()[:1+number%2]
			next.news = []view.Message{{Number: uint64(number), Text: "news"}}
		}
		lead.add(next)
		want = append(want, next)
		return nil
	}))
	for _, forgotten := range []int{0, 0, 30, 50} { // a run by hand and then a mission may each replay it
		lead.forget(want[forgotten].now)
		var got []tick
		testkit.Check(t, lead.replay(func(next tick) { got = append(got, next) }))
		if !reflect.DeepEqual(got, want[forgotten:]) {
			t.Errorf("without the first %d ticks, %d came back, or differ", forgotten, len(got))
		}
	}
}
