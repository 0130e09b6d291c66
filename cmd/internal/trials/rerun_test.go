package trials

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"falconer/cmd/internal/rerun"
	"falconer/configs"
	"falconer/core/station"
	"falconer/core/view"
	"falconer/logs"
)

// recordedStory is a story on a station that has every mission, keeps logs and ticks irregularly.
type recordedStory struct {
	*story
	dir string
}

func newRecordedStory(t *testing.T, c setup) recordedStory {
	t.Helper()
	s := recordedStory{newStoryWithEveryMission(t, c), t.TempDir()}
	p, _ := c.load(t)
	s.recorder = logs.NewRecorder(s.dir, logs.Header{Profile: configs.Encode(p), Lossless: true})
	t.Cleanup(func() { _ = s.recorder.Close() })
	random := rand.New(rand.NewPCG(1, 2))
	s.eachTick = func() {
		s.now += time.Duration(random.IntN(4e6) - 2e6)
		if random.IntN(200) == 0 {
			s.now += 30 * time.Millisecond
		}
	}
	return s
}

// paths ends the recording and returns each run's file.
func (s recordedStory) paths() []string {
	s.expect(s.recorder.Close() == nil, "whole logs")
	paths, _ := filepath.Glob(filepath.Join(s.dir, "*"+logs.Extension))
	return paths
}

func rerunOf(t *testing.T, path string, sets ...string) (rerun.Report, error) {
	t.Helper()
	log, err := logs.Open(path)
	if err != nil {
		return rerun.Report{}, err
	}
	defer log.Close()
	return rerun.Run(t.Context(), log, sets)
}

func expectVerdict(t *testing.T, want rerun.Verdict, path string, sets ...string) rerun.Report {
	t.Helper()
	report, err := rerunOf(t, path, sets...)
	if err != nil || report.Verdict != want || report.Agrees != (report.Err() == nil) {
		t.Fatalf("%s with %q: want %s, got %+v, first %+v, %v", filepath.Base(path), sets, want, report, report.First, err)
	}
	return report
}

func TestARerunIsExactWhateverTheStationDidBefore(t *testing.T) {
	t.Parallel()
	s := newRecordedStory(t, setup{mission: "parcel", vehicle: "lab"})
	s.wait(3 * time.Second)
	gain := s.snapshot().Tunables[0]
	s.submit(view.Request{Verb: view.Tune, Text: gain.Key, Value: 1.3 * gain.Value}, "")
	s.finish()
	s.wait(25 * time.Second)
	s.submit(view.Request{Verb: view.Select, Text: "tour"}, "")
	s.flyTo("carry")
	s.ask(view.RecordStart) // in flight, which opens no run of its own
	s.finish()
	s.ask(view.RecordStop)
	s.expect(s.status().Outcome == view.OutcomeComplete, "a whole tour")
	s.wait(time.Second) // so the next margin begins inside the tour
	s.submit(view.Request{Verb: view.Select, Text: "walk"}, "")
	s.play("a walk", func(now view.Status) bool { return now.Phase == "walk" && !now.Waiting })
	s.wait(2 * time.Second)
	s.turn.Shutdown = true
	s.step()
	s.turn.Shutdown = false
	s.wait(time.Second)

	paths := s.paths()
	s.expect(len(paths) == 3, "three runs, not %q", paths)
	for _, path := range paths {
		expectVerdict(t, rerun.Exact, path)
	}
	// A setting that is changed overrules its tuning.
	first := expectVerdict(t, rerun.Different, paths[1], fmt.Sprint(gain.Key, "=", 1.1*gain.Value)).First
	s.expect(first.Phase == "approach" && strings.HasSuffix(first.Command, "_mps2"), "the precise law to differ first: %+v", first)
}

// Each ending leaves other things behind: a load, a perch, a latch, a carrier.
func TestACheckpointHoldsWhatAnyEndingLeaves(t *testing.T) {
	for mission, phase := range map[string]string{"parcel": "carry", "get-fire": "return", "perch": "unperch", "handover": "carry"} {
		t.Run(mission, func(t *testing.T) {
			t.Parallel()
			c := setup{mission: mission}
			s := newStory(t, c)
			s.flyTo(phase)
			s.ask(view.StopMotors)
			s.until("the end", ended)
			p, _ := c.load(t)
			restored, err := station.Restore(p, new(station.Checkpoints).Take(s.station))
			s.expect(err == nil, "a checkpoint: %v", err)
			for range 100 {
				s.step()
				again := s.turn
				restored.Play(&again)
				s.expect(again.Commands == s.commands, "the restored station to command the same")
				s.expect(reflect.DeepEqual(restored.Snapshot(), s.snapshot()), "the restored station to show the same")
			}
		})
	}
}

func TestARerunOfAPartOfALog(t *testing.T) {
	t.Parallel()
	s := newRecordedStory(t, setup{mission: "walk"})
	s.wait(12 * time.Second)
	s.ask(view.RecordStart)
	s.wait(time.Second)
	s.ask(view.RecordStop)
	s.ask(view.RecordStart)
	s.wait(time.Second)
	s.recorder.Note(&s.turn, nil) // a tick that never reaches the queue
	s.wait(time.Second)
	paths := s.paths()
	whole := expectVerdict(t, rerun.Exact, paths[0])
	if gap := expectVerdict(t, rerun.Incomplete, paths[1]); gap.LostTicks < 50 {
		t.Errorf("only %d ticks are lost", gap.LostTicks)
	}

	copyPath := filepath.Join(t.TempDir(), "copy.mcap")
	data, err := os.ReadFile(paths[0])
	s.expect(err == nil && os.WriteFile(copyPath, data[:len(data)*3/4], 0o600) == nil, "a cut copy")
	if cut := expectVerdict(t, rerun.Exact, copyPath); !cut.Unfinished || cut.Ticks >= whole.Ticks {
		t.Errorf("a cut log: %+v", cut)
	}
	exportPath := filepath.Join(t.TempDir(), "export.mcap")
	_, err = logs.ExportTo(t.Context(), paths[0], exportPath, logs.Options{Format: "mcap"})
	s.expect(err == nil && expectVerdict(t, rerun.Exact, exportPath).Ticks == whole.Ticks, "an export to rerun whole: %v", err)
	_, err = logs.ExportTo(t.Context(), paths[0], exportPath, logs.Options{Format: "mcap", Span: logs.Span{From: time.Second}})
	s.expect(err == nil, "an export: %v", err)
	for path, reason := range map[string]string{exportPath: "--from", "../../../logs/testdata/format-1.mcap": "format 1"} {
		if _, err := rerunOf(t, path); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want a refusal with %q", err, reason)
		}
	}
}

// Its commands are not pinned, since the controllers may change.
func TestTheFrozenLogStillReruns(t *testing.T) {
	if report, err := rerunOf(t, "../../../logs/testdata/format-2.mcap"); err != nil || report.Ticks != 93 {
		t.Errorf("%+v, %v", report, err)
	}
}
