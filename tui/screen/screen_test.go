package screen

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"falconer/core/device"
	"falconer/core/view"
	"falconer/logs"
	"falconer/tui/internal/fake"
)

func standard(snapshot *view.Snapshot, page Page) State {
	return State{Snapshot: snapshot, Console: 7, Width: 80, Height: 24}.Opened(page)
}

func render(s State) string { return strings.Join(Compose(s).Rows, "\n") }

func text(s State) string { return ansi.Strip(render(s)) }

func shows(t *testing.T, s State, wanted ...string) {
	t.Helper()
	frame := text(s)
	for _, want := range wanted {
		if !strings.Contains(frame, want) {
			t.Errorf("%q is missing from\n%s", want, frame)
		}
	}
}

func hostile() State {
	bad := "\x1b[2J\x1b]0;title\a\r\n\t\u009b\u202e\xff日本語é" + strings.Repeat("長い words ", 30)
	s := fake.Busy()
	s.Vehicle, s.Mission, s.Run, s.Commander, s.Detail, s.Phase, s.Variant = bad, bad, bad, bad, bad, bad, bad
	s.Flight.Mode, s.Flight.Firmware, s.Claw.Mode = bad, bad, bad
	s.Gripper.State, s.Torch.Arm, s.Target.Kind = view.JawState(bad), view.ArmState(bad), view.TargetKind(bad)
	s.CommanderID, s.Dropped, s.PhaseIndex = 1, math.MaxUint64, 99
	s.Phases[0].Name, s.Points[0].Name = bad, bad
	s.Checks[0], s.Links[0] = view.Check{Name: bad, Detail: bad}, view.Link{Name: bad, Fault: bad}
	s.Missions[0], s.Messages[2] = view.Choice{Name: bad, Summary: bad, Refusal: bad}, view.Message{From: bad, Text: bad}
	s.Flight.HeightM, s.Torch.TipErrorM, s.Claw.TiltDeg, s.Gripper.OpenGapM, s.CurrentA[199] = 1e300, math.Inf(1), math.NaN(), 0, math.Inf(1)
	s.Checks[0].Fix, s.Phases[0].Hazard, s.Phases[1].NorthM = bad, bad, math.Inf(-1)
	s.Autopilot = view.Autopilot{Version: bad, Fix: device.Fix(bad), Radio: view.Radio(bad)}
	s.Alarms = slices.Repeat([]view.Alarm{{Cause: bad, Text: bad, Clears: bad}}, 5)
	s.Consoles[0].Name, s.Tunables[0].Key, s.Parameters.List[0].Name = bad, bad, bad
	s.Inspector.Flows[0] = device.Flow{Name: bad, Fields: slices.Repeat([]device.Field{{Name: bad, Value: bad}}, 50)}
	history := new(History)
	history.Record(s)
	runs := recorded()
	run, summary := &runs.List[0], runs.Story.Summary
	run.Name, run.Mission, run.Outcome, run.Note, run.Verdict, runs.Story.Run = bad, bad, bad, bad, logs.Verdict(bad), bad
	summary.Run, summary.Phases[0].Name, summary.Marks[0].From, summary.Alarms[0].Text, runs.List[3].Problem = *run, bad, bad, bad, bad
	return State{Snapshot: s, History: history, Runs: runs}
}

func awkwardStates() []State {
	courier, percher := fake.Busy(), fake.Lab()
	courier.Torch, courier.Claw, percher.Gripper, percher.Torch = nil, nil, nil, nil
	long := "\x1b[2J" + strings.Repeat("日本 word", 20)
	past := hostile()
	return []State{
		{Snapshot: fake.Lab(), Replay: &Replay{Snapshot: past.Snapshot, Summary: past.Runs.Story.Summary}, Task: &Task{Text: long}},
		{Snapshot: &view.Snapshot{}},
		{Snapshot: &view.Snapshot{Gripper: &view.Gripper{}, Torch: &view.Torch{}, Claw: &view.Claw{}, Carrier: &view.Carrier{}}},
		{Snapshot: fake.Lab(), WatchOnly: true},
		{Snapshot: courier, Silence: time.Minute},
		{Snapshot: percher, Prompt: &Prompt{Title: "ARM?", Question: long}, Notice: &Notice{Text: long, Verbatim: []string{long}}},
		hostile(),
		flown(),
	}
}

func TestEveryPageFitsAnyWindow(t *testing.T) {
	states, random := awkwardStates(), rand.New(rand.NewPCG(1, 2))
	sizes := [][2]int{{1, 1}, {2, 9}, {5, 30}, {9, 7}, {20, 5}, {79, 24}, {80, 23}, {80, 24}, {200, 3}}
	for range 10 {
		sizes = append(sizes, [2]int{1 + random.IntN(140), 1 + random.IntN(45)})
	}
	for i, s := range states {
		for _, size := range sizes {
			for _, page := range append(Pages(), Menu) {
				s.Width, s.Height, s.ASCII = size[0], size[1], random.IntN(4) == 0
				s.Place = Place{Page: page, Cursor: random.IntN(4), Side: random.IntN(60), Zoom: random.IntN(2*MostZoom) - MostZoom}
				s.Search = []string{"", "", "a", "nothing has this"}[random.IntN(4)]
				frame := render(s.Scrolled(random.IntN(9)))
				if problem := misfit(frame, s.Width, s.Height); problem != "" {
					t.Fatalf("state %d, %+v at %v: %s\n%s", i, s.Place, size, problem, ansi.Strip(frame))
				}
				if s.ASCII && strings.ContainsFunc(frame, func(r rune) bool { return r > unicode.MaxASCII }) {
					t.Fatalf("state %d, %s is not ASCII:\n%s", i, page, frame)
				}
			}
		}
	}
}

func TestAlarmAndPhaseOutlastEverythingElse(t *testing.T) {
	for _, page := range append(Pages(), Menu) {
		s := standard(fake.Busy(), page)
		s.Snapshot.Alarms = []view.Alarm{{Text: "battery low"}, {Text: "fence"}}
		for _, s.Width = range []int{28, 40, 80, 130} {
			for s.Height = 1; s.Height <= 26; s.Height++ {
				shows(t, s, "ALARM  battery low")
				if s.Height > 1 {
					shows(t, s, "▶ make-fire")
				}
			}
		}
	}
}

func TestAReplayNeverLooksLive(t *testing.T) {
	for _, page := range append(Pages(), Menu) {
		for _, size := range [][2]int{{20, 1}, {28, 2}, {40, 4}, {40, 30}, {80, 24}} {
			s := replaying().Opened(page)
			s.Width, s.Height = size[0], size[1]
			shows(t, s, "REPLAY")
			for _, live := range []string{"FLYING", "in command", "Next  "} {
				if strings.Contains(text(s), live) {
					t.Errorf("%q shows in\n%s", live, text(s))
				}
			}
		}
	}
}

func TestANarrowWindowHasOneColumn(t *testing.T) {
	for _, page := range Pages() {
		for _, size := range [][2]int{{40, 60}, {79, 60}, {120, 23}} {
			s := flown().Opened(page)
			s.Width, s.Height = size[0], size[1]
			if strings.ContainsAny(text(s), "┬┴┼") {
				t.Errorf("panels stand side by side in\n%s", text(s))
			}
		}
	}
	s := flown().Opened("Claw")
	s.Width, s.Height = 40, 20
	shows(t, s, "↓ more")
	shows(t, s.Scrolled(1000), "Legs")
}

func TestWatchOnlyOffersNoAction(t *testing.T) {
	for _, snapshot := range []*view.Snapshot{fake.Lab(), fake.Busy()} {
		for _, page := range Pages() {
			s := standard(snapshot, page)
			s.WatchOnly, s.Width = true, 200
			shows(t, s, "WATCH ONLY")
			for _, offer := range []string{"Next  ", "space hold", "^K", "a arm", "enter ", "x gas", "m mark", "t take", "e export"} {
				if strings.Contains(text(s), offer) {
					t.Errorf("%q shows in\n%s", offer, text(s))
				}
			}
		}
	}
}

func TestHeaderGivesTheLinksFigures(t *testing.T) {
	for _, width := range []int{40, 80} {
		s := standard(fake.Busy(), Map)
		s.Width, s.Snapshot.TimeS, s.RoundTrip, s.Behind = width, 3725, 310*time.Millisecond, 200*time.Millisecond
		shows(t, s, "rtt 310 ms", "age 0.2 s", "1:02:05")
		s.Behind = 4 * time.Second
		shows(t, s, "OLD 4 s")
	}
}

// misfit says how a frame differs from plain or coloured text of the size.
func misfit(frame string, width, height int) string {
	rows := strings.Split(frame, "\n")
	if len(rows) != height {
		return fmt.Sprintf("%d rows", len(rows))
	}
	for i, row := range rows {
		if got := ansi.StringWidth(row); got != width {
			return fmt.Sprintf("row %d is %d wide", i, got)
		}
		for j, part := range strings.Split(row, "\x1b[") {
			if j > 0 && !strings.HasPrefix(strings.TrimLeft(part, "0123456789;"), "m") ||
				strings.ContainsFunc(part, func(r rune) bool { return !unicode.IsGraphic(r) }) {
				return fmt.Sprintf("row %d holds %q", i, part)
			}
		}
	}
	return ""
}

func TestOverviewShowsEveryPanelTogether(t *testing.T) {
	s := standard(fake.Busy(), Overview)
	shows(t, s, "SIMULATED", "FLYING", "lab · tour", "OFFBOARD", "98%", "0007-tour", "holding the tip on the target",
		"Phase", "✓ get-fire", "▶ make-fire", "· perch", "Vehicle", "1.93 m", "315°",
		"Gripper angle", "57.3°", "Current threshold", "0.72 A ≥ 0.60 A",
		"Torch pose", "+1.16 +0.01 -0.55", "+1.15 +0.00 -0.50", "1.2 cm", " 2 cm", "-60°", "6, 0.04 s", "612°C", "OPEN", "23 s",
		"Claw mode", "PERCHED", "280 mm", "412 N", "5.2/12.6°", "45%", "-44°", "0.52/1.50 m",
		"mark: first try")
	if strings.Contains(text(s), "…") {
		t.Errorf("something is cut:\n%s", text(s))
	}
}

func TestOverviewBeforeArming(t *testing.T) {
	s := standard(fake.Lab(), Overview)
	shows(t, s, "all 5 pass", "5.7 m", "Next  a", "Torch pose", "Claw mode", "ready to arm")
	s.Snapshot.Checks[4] = view.Check{Name: "disk", Detail: "full", Fix: "delete old runs"}
	shows(t, s, "1 of 5 failed", "✗ disk", "full")
	shows(t, s.Opened("Checks"), "fix: delete old runs", "RTK fixed, 21 sats", "RC link   heard", "98% 50.2 V")
	s.Width, s.Height = 50, 16
	shows(t, s, "✗ disk")
}

func TestHeaderAndActionOnEveryPage(t *testing.T) {
	for _, page := range Pages() {
		s := standard(fake.Busy(), page)
		s.Width = 100
		s.Snapshot.CommanderID, s.Snapshot.Commander, s.Snapshot.Dropped = 9, "pilot", 3
		s.Snapshot.TakenOver, s.Snapshot.Next = true, view.Resume
		shows(t, s, "SIMULATED", "watching · pilot commands", "3 dropped", "TAKEN OVER", "for the commander", "(holding the tip", "t take", "^K stop")
		s.Snapshot.CommanderID = s.Console
		shows(t, s, "in command", "Next  u")
	}
}

func TestTheActionLineOffersOnlyTheKeyThatComesNext(t *testing.T) {
	failing, vouching, gate, complete := fake.Lab(), fake.Busy(), fake.Busy(), fake.Lab()
	failing.Checks[4] = view.Check{Name: "disk", Detail: "full"}
	vouching.Next, vouching.Prompt = view.Confirm, "It burns"
	gate.Next, gate.Prompt, gate.Waiting = view.Confirm, "Hands clear", true
	complete.Outcome = view.OutcomeComplete
	for _, c := range []struct {
		snapshot    *view.Snapshot
		want, avoid string
	}{
		{failing, "NOT READY  disk: full", "Next"},
		{vouching, "holding the tip on the target (n only if it burns)", "Next"},
		{gate, "Next  n  Hands clear", "only if"},
		{complete, "COMPLETE  Next  e  Export the run. a starts again", "l land"},
	} {
		s := standard(c.snapshot, Overview)
		shows(t, s, c.want)
		if strings.Contains(text(s), c.avoid) {
			t.Errorf("%q shows in\n%s", c.avoid, text(s))
		}
	}
}

func TestTheHelpLineOffersNoKeyThatWouldBeRefused(t *testing.T) {
	flying, flowing, gate, perched, vouching := fake.Busy(), fake.Busy(), fake.Busy(), fake.Busy(), fake.Busy()
	flowing.Auto = true
	gate.Next, gate.Waiting = view.Next, true
	perched.Next, perched.Waiting, perched.Armed, perched.Flying = view.Arm, true, false, false
	vouching.Next = view.Confirm
	for i, c := range []struct {
		snapshot   *view.Snapshot
		next, auto bool
	}{{flying, false, true}, {flowing, false, false}, {gate, true, true}, {perched, false, false}, {vouching, true, true}} {
		s := standard(c.snapshot, Overview)
		s.Width = 120
		if line := ansi.Strip(s.helpLine()); strings.Contains(line, "n next") != c.next || strings.Contains(line, "g auto") != c.auto {
			t.Errorf("state %d offers %s", i, line)
		}
	}
}

func TestEveryPageOffersToLand(t *testing.T) {
	for _, page := range append(Pages(), Menu) {
		s := flown().Opened(page)
		s.Width, s.Height = 80, 24
		shows(t, s, "space hold  l land")
	}
}

func TestTheChecksPageAccountsForEveryDrop(t *testing.T) {
	s := standard(fake.Lab(), "Checks")
	s.Snapshot.Dropped, s.Snapshot.Links[1].Dropped = 5, 3
	shows(t, s, "5 dropped", "3 dropped", "not logged: 2")
}

func TestRepeatsDoNotSweepTheOverviewsMessagesAway(t *testing.T) {
	s := standard(fake.Busy(), Overview)
	for range 9 {
		s.Snapshot.Messages = append(s.Snapshot.Messages, view.Message{From: "pilot", Text: "next refused"})
	}
	shows(t, s, "mark: first try", "next refused (×9)")
	s.Page = Messages
	if strings.Count(text(s), "next refused") != 9 {
		t.Error(text(s))
	}
}

func TestRealVehicleIsNotMarkedSimulated(t *testing.T) {
	s := standard(fake.Lab(), Overview)
	s.Snapshot.Simulated = false
	if strings.Contains(text(s), "SIMULATED") {
		t.Error(text(s))
	}
}

func TestStaleAndAbsentValuesAreNeverPlain(t *testing.T) {
	figures := []string{"1.93", "0.72", "612", "1.2 cm", "+1.15", "+1.16", "-44", "45%"}
	stale, silent := standard(fake.Busy(), Overview), standard(fake.Busy(), Overview)
	snap := stale.Snapshot
	snap.Flight.Stale, snap.Gripper.Stale, snap.Torch.Stale, snap.Claw.Stale = true, true, true, true
	silent.Silence = time.Minute
	for _, s := range []State{stale, silent} {
		for _, figure := range figures {
			shows(t, s, "?"+figure)
			for _, s.Page = range Pages()[:4] {
				if frame := text(s); strings.Count(frame, figure) != strings.Count(frame, "?"+figure) {
					t.Errorf("%s is unmarked in\n%s", figure, frame)
				}
			}
			s.Page = Overview
		}
	}

	s := standard(fake.Busy(), Overview)
	s.Snapshot.Flight.Known, s.Snapshot.Torch.Seen, s.Snapshot.Claw.HasLegs = false, false, false
	for _, figure := range []string{"1.93", "+1.16", "1.2 cm", "-44", "45%"} {
		if strings.Contains(text(s), figure) {
			t.Errorf("absent %s shows in\n%s", figure, text(s))
		}
	}
}

func TestRenderLeavesTheSnapshotAlone(t *testing.T) {
	s := hostile()
	s.Width, s.Height, s.Silence = 80, 24, time.Minute
	render(s)
	if snap := s.Snapshot; snap.Gripper.Stale || snap.Flight.Stale || !strings.Contains(snap.Phases[0].Name, "\x1b") {
		t.Error("the shared snapshot was changed")
	}
}

func TestScrolledMessagesKeepTheirPlace(t *testing.T) {
	s := standard(fake.Lab(), Messages)
	s.Snapshot.Messages = nil
	say := func(count int) {
		for range count {
			number := len(s.Snapshot.Messages) + 1
			s.Snapshot.Messages = append(s.Snapshot.Messages, view.Message{Number: uint64(number), Text: fmt.Sprintf("<%d>", number)})
		}
	}
	say(100)
	shows(t, s, "<83>", "<100>")
	s = s.Scrolled(-10)
	say(5)
	shows(t, s, "<73>", "<90>", "newer below")
	s = s.Scrolled(-1000)
	shows(t, s, "<1>", "<18>")
	s = s.Scrolled(1)
	shows(t, s, "<19>")
	s = s.Scrolled(1000)
	say(1)
	shows(t, s, "<106>")
}

func TestLongListsScrollToTheirEnd(t *testing.T) {
	snap := fake.Lab()
	for i := range 60 {
		snap.Checks = append(snap.Checks, view.Check{Name: fmt.Sprint("check", i), OK: true})
		snap.Phases = append(snap.Phases, view.Phase{Name: fmt.Sprint("leg", i)})
	}
	shows(t, standard(snap, "Checks"), "↓ more")
	shows(t, standard(snap, "Checks").Scrolled(1000), "check59")
	shows(t, standard(snap, Overview).Scrolled(1000), "leg59")
	shows(t, standard(snap, Missions).Scrolled(1000), "leg59")
}

func TestMissionPickerExplainsARefusal(t *testing.T) {
	s := standard(fake.Lab(), Missions)
	s.Cursor = 2
	shows(t, s, "▸ ✗ far", "leaves the fence", "● tour", "Fetch a parcel", "17 m", "pickup", "captured")
}

func TestLongPathShowsInFull(t *testing.T) {
	s := standard(fake.Lab(), Overview)
	path := strings.Repeat("/some folder", 20)
	s.Notice = &Notice{Title: "EXPORTED", Verbatim: []string{path}}
	if !strings.Contains(strings.ReplaceAll(text(s), "\n", ""), path) {
		t.Error(text(s))
	}
}

func BenchmarkPages(b *testing.B) {
	for _, page := range Pages() {
		b.Run(string(page), func(b *testing.B) {
			s := flown().Opened(page)
			s.Width, s.Height = 120, 36
			b.ReportAllocs()
			for b.Loop() {
				s.History.Record(s.Snapshot)
				Compose(s)
			}
		})
	}
}
