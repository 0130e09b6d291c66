package tui

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/core/view"
	"falconer/logs"
	"falconer/tui/display"
	"falconer/tui/internal/fake"
	"falconer/tui/screen"
)

// flightAt is a flight round a circle. Its phases start at 0 s and 20 s, it is marked at 25 s, and alarmed from 30 s to 33 s.
func flightAt(at time.Duration) *view.Snapshot {
	s, t := fake.Busy(), at.Seconds()
	s.TimeS, s.Messages, s.CurrentA, s.Parameters, s.Inspector = 100+t, nil, nil, nil, nil
	s.Flight.NorthM, s.Flight.EastM, s.Flight.HeightM = 11*math.Sin(t/8), 11*math.Cos(t/8), t/10
	// These move too fast to be steadied.
	s.Torch.FlameC, s.Gripper.AngleDeg = 100+float64(at%(7*time.Second))/1e7, float64(at%(9*time.Second))/2e8
	if t >= 20 {
		s.Phase, s.PhaseIndex = "perch", 8
	}
	if t >= 25 {
		s.Messages = []view.Message{{Number: 1, TimeS: 125, From: "pilot", Text: "mark: gusty"}}
	}
	if t >= 30 && t < 33 {
		s.Alarms = []view.Alarm{{Cause: "wind", Text: "too much wind"}}
	}
	return s
}

// record writes [flightAt] as the folder's next run, and returns its path.
func record(t testing.TB, dir string, length, period time.Duration) string {
	recorder := logs.NewRecorder(dir, logs.Header{Lossless: true})
	for at := time.Duration(0); at <= length; at += period {
		recorder.Record(100*time.Second+at, flightAt(at), nil)
	}
	testkit.Check(t, recorder.Close())
	path, err := logs.Resolve(dir, logs.Latest)
	testkit.Check(t, err)
	return path
}

// atTheLogs tells a story that starts on the logs page, with one run of 45 s.
func atTheLogs(t *testing.T, tell func(o operator)) {
	story(t, nil, func(o operator) {
		record(o, o.model.options.RunsDir, 45*time.Second, 100*time.Millisecond)
		o.model.state = o.model.state.Opened(screen.Logs)
		o.wait(3 * refreshPeriod)
		tell(o)
	})
}

func inAReplay(t *testing.T, tell func(o operator)) {
	atTheLogs(t, func(o operator) {
		o.press("enter z")
		o.sees("REPLAY", "paused", "was flying")
		tell(o)
	})
}

func (o operator) misses(text string) {
	o.Helper()
	if strings.Contains(o.screen(), text) {
		o.Fatalf("%q is on the screen:\n%s", text, o.screen())
	}
}

func TestARunIsBrowsedJudgedAndExported(t *testing.T) {
	atTheLogs(t, func(o operator) {
		o.sees("0001-tour", "00:45", "00:20 ▶ perch", "pilot: gusty", "too much wind")
		record(o, o.model.options.RunsDir, time.Second, time.Second)
		o.wait(listPeriod + refreshPeriod)
		o.sees("  0002-tour", "▸ 0001-tour")

		o.press("c 2 x = 1 enter")
		o.wait(time.Second)
		o.press("c 5 2 enter")
		o.wait(3 * refreshPeriod)
		o.sees("SAVED", "failure", "x=12")
		if runs, _ := logs.List(o.model.options.RunsDir); runs[0].Review != (logs.Review{Verdict: logs.Failure, Note: "x=12"}) {
			o.Errorf("stored %+v", runs[0].Review)
		}

		o.press("e 3")
		o.sees("EXPORTED")
		copied, err := logs.Open(filepath.Join(o.model.options.ExportDir, "0001-tour.mcap"))
		testkit.Check(o, err)
		defer copied.Close()
		if copied.Verdict != logs.Failure {
			o.Errorf("exported %+v", copied.Run)
		}
		o.sent()
	})
}

func TestAnExportShowsItsProgressAndCanBeCancelled(t *testing.T) {
	story(t, nil, func(o operator) {
		a := o.model.archive
		a.export.start(a.ctx, func() {}, func(ctx context.Context) (screen.Notice, error) {
			a.export.progress(0.43)
			<-ctx.Done()
			return screen.Notice{}, ctx.Err()
		})
		o.wait(2 * refreshPeriod)
		o.sees("EXPORTING", "43%")
		o.press("e y")
		o.sees("CANCELLED")
		o.misses("EXPORTING")
	})
}

func TestAnExportThatOutlastsItsConsoleIsReported(t *testing.T) {
	for _, failure := range []error{nil, errors.New("the disk is full")} {
		synctest.Test(t, func(t *testing.T) {
			var output strings.Builder
			m := newModel(t.Context(), Options{Station: fake.NewStation()}, nil, Terminal{Terminal: display.Terminal{Output: &output}})
			m.archive.exporting = "0001-tour as csv"
			m.archive.export.start(t.Context(), func() {}, func(context.Context) (screen.Notice, error) {
				time.Sleep(time.Minute)
				return screen.Notice{Text: "CSV files are in", Verbatim: []string{"/exports/0001-tour"}}, failure
			})
			err := m.close()
			_, shell, _ := strings.Cut(output.String(), ansi.ResetModeAltScreenSaveCursor)
			placed := strings.Contains(shell, "/exports/0001-tour")
			if !errors.Is(err, failure) || !strings.Contains(shell, "0001-tour as csv") || placed != (failure == nil) {
				t.Errorf("with %v, the console ended with %v after %q", failure, err, shell)
			}
		})
	}
}

func TestAWatchOnlyConsoleReplaysAndWritesNothing(t *testing.T) {
	atTheLogs(t, func(o operator) {
		o.model.state.WatchOnly = true
		o.press("c")
		o.sees("WATCH ONLY")
		o.press("e")
		o.misses("csv")
		o.press("enter space x ctrl+k : x space")
		o.sees("REPLAY")
		o.sent()
	})
}

func TestReplayKeysMoveInTime(t *testing.T) {
	inAReplay(t, func(o operator) {
		for _, step := range [][]string{
			{": 0 : 1 2 enter", "00:12.0", "1.20 m"}, {". . . ,", "00:12.2", "1.22 m"}, {"right", "00:17.2"},
			{"]", "00:20.0", "▶ perch"}, {"]", "no later phase"}, {"}", "00:25.0", "00:25  pilot: mark: gusty"},
			{")", "00:30.0", "PAST ALARM  too much wind"}, {"[ [", "00:00.0", "▶ make-fire"},
			{": 1 e 9 9 enter", "end", "00:45.0"}, {": - 1 enter", "not a time"}, {"( > >", "00:30.0"},
		} {
			o.press(step[0])
			o.sees(step[1:]...)
		}
		o.press("z")
		o.wait(2 * time.Second)
		o.sees("4×", "00:37.")
		o.wait(3 * time.Second)
		o.sees("end")
		o.sent()
	})
}

func TestOnlySafetyKeysReachTheVehicleFromAReplay(t *testing.T) {
	inAReplay(t, func(o operator) {
		for _, page := range []string{"1", "2", "7", "9"} {
			o.press(page + " a y d y n g l r v u y t y b y o y i y p y s y w m enter y c y e")
		}
		o.sent()
		o.press("space x")
		o.sees("REPLAY", "gas-off went to the live vehicle")
		o.press("ctrl+k")
		o.misses("REPLAY")
		o.press("s t o p enter")
		o.sent("hold", "gas-off", "stop-motors!")
		if seenS, liveS := o.last().SeenS, o.station.Snapshot().TimeS; math.Abs(seenS-liveS) > 1 {
			o.Errorf("decided at %g s, and the station is at %g s", seenS, liveS)
		}
	})
}

func TestTheVehicleTakesTheScreenBack(t *testing.T) {
	for reason, happen := range map[string]func(*view.Snapshot){
		"is armed":  func(s *view.Snapshot) { s.Armed = true },
		"under way": func(s *view.Snapshot) { s.Running = true },
		"new alarm": func(s *view.Snapshot) { s.Alarms = []view.Alarm{{Cause: "gas"}} },
	} {
		inAReplay(t, func(o operator) {
			o.station.Edit(happen)
			o.wait(refreshPeriod)
			o.sees(reason, "[1 Overview]", "SIMULATED")
			o.press("z , . < > [ ] { } ( ) : right")
			o.misses("REPLAY")
			o.sent()
		})
	}
}

func TestNoReplayStartsInFlight(t *testing.T) {
	atTheLogs(t, func(o operator) {
		o.show(fake.Busy())
		o.press("enter")
		o.sees("replay: the vehicle is armed")
	})
}

func TestAHeldKeyLeavesTheReplayAndNotTheConsole(t *testing.T) {
	inAReplay(t, func(o operator) {
		for range 3 {
			if o.together("q") {
				o.Fatal("the console left")
			}
		}
		o.sees("[Logs]")
	})
}

func TestASeekRebuildsWhatPlayingWouldHaveDrawn(t *testing.T) {
	const end = 44 * time.Second
	reel, err := OpenReel(t.Context(), record(t, t.TempDir(), 45*time.Second, 100*time.Millisecond), nil)
	testkit.Check(t, err)
	defer reel.Close()
	// The oracle is a live console that watched the flight.
	watched := new(screen.History)
	for at := time.Duration(0); at <= end; at += screen.PlotStep {
		snapshot := flightAt(at)
		snapshot.TimeS = at.Seconds()
		watched.Record(snapshot)
	}
	sought, err := reel.stillAt(t.Context(), end, still{})
	testkit.Check(t, err)
	played := reel.first
	for at := time.Second; at <= end; at += time.Second {
		played, err = reel.stillAt(t.Context(), at, played)
		testkit.Check(t, err)
	}
	for _, page := range []screen.Page{screen.Gripper, "Torch", screen.Map} {
		draw := func(history *screen.History) string {
			replay := &screen.Replay{Snapshot: sought.snapshot, History: history, Summary: &reel.replay.Summary, Paused: true}
			state := screen.State{Snapshot: fake.Lab(), Replay: replay, Width: 80, Height: 24}.Opened(page)
			return ansi.Strip(strings.Join(screen.Compose(state).Rows, "\n"))
		}
		if want := draw(watched); draw(sought.history) != want || draw(played.history) != want || draw(nil) == want {
			t.Errorf("watched\n%s\nsought\n%s\nplayed\n%s", want, draw(sought.history), draw(played.history))
		}
	}
}

func TestOldAndCutLogsReplayWithNoStation(t *testing.T) {
	whole, err := os.ReadFile(record(t, t.TempDir(), 45*time.Second, 100*time.Millisecond))
	testkit.Check(t, err)
	cut := filepath.Join(t.TempDir(), "cut.mcap")
	testkit.Check(t, os.WriteFile(cut, whole[:bytes.LastIndex(whole, []byte("too much wind"))], 0o644))
	for path, want := range map[string]string{cut: "gusty", "../logs/testdata/format-1.mcap": "complete"} {
		synctest.Test(t, func(t *testing.T) {
			reel, err := OpenReel(t.Context(), path, nil)
			testkit.Check(t, err)
			defer reel.Close()
			o := operator{T: t, model: newModel(t.Context(), reel.Options(), nil, Terminal{Terminal: display.Terminal{Output: io.Discard}})}
			o.model.Init()
			defer func() { _ = o.model.close() }()
			o.press("> > > > >")
			o.wait(2 * time.Second)
			o.sees("REPLAY", "no vehicle", "end", want)
			if !o.together("q") {
				t.Error("q does not leave")
			}
		})
	}
}

// BenchmarkSeekInAnHour times a key that seeks, until the frame with its plots and track is drawn.
func BenchmarkSeekInAnHour(b *testing.B) {
	path := record(b, b.TempDir(), time.Hour, station.Period)
	began := time.Now()
	reel, err := OpenReel(b.Context(), path, nil)
	testkit.Check(b, err)
	defer reel.Close()
	opening := time.Since(began)
	m := newModel(b.Context(), reel.Options(), nil, Terminal{Terminal: display.Terminal{Output: io.Discard}, Width: 120, Height: 36})
	m.Init()
	defer func() { _ = m.close() }()
	player := m.archive.player
	player.paused, m.state.Page = true, screen.Map
	var worst time.Duration
	for at := time.Duration(0); b.Loop(); at += 1237 * time.Second {
		player.at, m.burst, began = time.Minute+at%(59*time.Minute), burst{}, time.Now()
		player.shown.at = player.at // so that the key's seek, backward, is the only one
		m.Update(tea.KeyPressMsg{Code: tea.KeyLeft})
		m.archive.seek.worker.Wait()
		m.Update(decided{})
		worst = max(worst, time.Since(began))
		if player.shown.at != player.at {
			b.Fatalf("at %v, not %v", player.shown.at, player.at)
		}
	}
	b.ReportMetric(worst.Seconds()*1000, "worst-ms")
	b.ReportMetric(opening.Seconds(), "opening-s")
}
