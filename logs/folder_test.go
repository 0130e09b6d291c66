package logs

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"falconer/core/station"
	"falconer/core/testkit"
)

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

func TestResolve(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"0002-perch", "0010-parcel"} {
		testkit.Check(t, os.WriteFile(filepath.Join(dir, name+Extension), nil, 0o644))
	}
	for run, want := range map[string]string{"Latest": "0010-parcel", "2": "0002-perch", "0010": "0010-parcel", "0002-perch": "0002-perch"} {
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

func TestARunAnswersToTheNameThatIsListed(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"0002-é t\tab ", "20270102153000123456789-copy"} {
		testkit.Check(t, os.WriteFile(filepath.Join(dir, name+Extension), readFile(t, format1), 0o644))
	}
	for _, run := range testkit.Must(List(dir)) {
		if path, err := Resolve(dir, run.Name); path != run.Path {
			t.Errorf("%q leads to %q, %v", run.Name, path, err)
		}
	}
	f := newFlight(dir, testHeader(noon))
	f.mission(station.Period)
	if name := open(t, f.end(t, dir)).Name; name != "0003-parcel" {
		t.Errorf("the next run is %s", name)
	}
}
