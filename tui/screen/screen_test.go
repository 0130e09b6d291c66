package screen

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"falconer/core/view"
	"falconer/tui/internal/fake"
)

func standard(snapshot *view.Snapshot, page Page) State {
	return State{Snapshot: snapshot, Console: 7, Width: 80, Height: 24, Page: page}
}

func text(s State) string { return ansi.Strip(Render(s)) }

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
	s.Flight.Mode, s.Flight.Firmware, s.Gripper.State, s.Torch.Arm, s.Claw.Mode, s.Target.Kind = bad, bad, bad, bad, bad, bad
	s.CommanderID, s.Dropped, s.PhaseIndex = 1, math.MaxUint64, 99
	s.Phases[0].Name, s.Points[0].Name = bad, bad
	s.Checks[0], s.Links[0] = view.Check{Name: bad, Detail: bad}, view.Link{Name: bad, Fault: bad}
	s.Missions[0], s.Messages[2] = view.Choice{Name: bad, Summary: bad, Refusal: bad}, view.Message{From: bad, Text: bad}
	s.Flight.HeightM, s.Torch.TipErrorM, s.Claw.TiltDeg, s.Gripper.OpenGapM, s.CurrentA[199] = 1e300, math.Inf(1), math.NaN(), 0, math.Inf(1)
	return State{Snapshot: s}
}

func TestEveryPageFitsExactly(t *testing.T) {
	courier, percher := fake.Busy(), fake.Lab()
	courier.Torch, courier.Claw, percher.Gripper, percher.Torch = nil, nil, nil, nil
	long := "\x1b[2J" + strings.Repeat("日本 word", 20)
	states := map[string]State{
		"empty":   {Snapshot: &view.Snapshot{}},
		"zeroes":  {Snapshot: &view.Snapshot{Gripper: &view.Gripper{}, Torch: &view.Torch{}, Claw: &view.Claw{}}},
		"lab":     {Snapshot: fake.Lab(), Scroll: 99},
		"courier": {Snapshot: courier, Silence: time.Minute},
		"percher": {Snapshot: percher, Prompt: &Prompt{Title: "ARM?", Question: long}, Notice: &Notice{Text: long, Verbatim: []string{long}}},
		"hostile": hostile(),
	}
	sizes := [][2]int{{1, 1}, {2, 9}, {5, 30}, {9, 7}, {14, 12}, {20, 5}, {40, 12}, {77, 24}, {78, 22}, {80, 24}, {200, 3}, {160, 48}}
	for name, s := range states {
		for _, size := range sizes {
			for s.Page = Overview; s.Page <= Help; s.Page++ {
				s.Width, s.Height = size[0], size[1]
				if problem := misfit(Render(s.Scrolled(1)), s.Width, s.Height); problem != "" {
					t.Fatalf("%s, page %d at %v: %s\n%s", name, s.Page, size, problem, text(s))
				}
			}
		}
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
	s.Snapshot.Checks[4] = view.Check{Name: "disk", Detail: "full"}
	shows(t, s, "1 of 5 failed", "✗ disk", "full")
	s.Width, s.Height = 50, 16
	shows(t, s, "✗ disk")
}

func TestHeaderAndActionOnEveryPage(t *testing.T) {
	for page := Overview; page <= Help; page++ {
		s := standard(fake.Busy(), page)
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
		if shows(t, s, c.want); strings.Contains(text(s), c.avoid) {
			t.Errorf("%q shows in\n%s", c.avoid, text(s))
		}
	}
}

func TestTheChecksPageAccountsForEveryDrop(t *testing.T) {
	s := standard(fake.Lab(), Checks)
	s.Snapshot.Dropped, s.Snapshot.Links[1].Dropped = 5, 3
	shows(t, s, "5 dropped", "3 dropped", "not logged: 2")
}

func TestRepeatsDoNotSweepTheOverviewsMessagesAway(t *testing.T) {
	s := standard(fake.Busy(), Overview)
	for range 9 {
		s.Snapshot.Messages = append(s.Snapshot.Messages, view.Message{From: "pilot", Text: "next refused"})
	}
	shows(t, s, "mark: first try", "next refused (×9)")
	if s.Page = Messages; strings.Count(text(s), "next refused") != 9 {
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
			for s.Page = Overview; s.Page <= Claw; s.Page++ {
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
	Render(s)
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
	shows(t, standard(snap, Checks), "↓ more")
	shows(t, standard(snap, Checks).Scrolled(1000), "check59")
	shows(t, standard(snap, Overview).Scrolled(1000), "leg59")
	shows(t, standard(snap, Missions).Scrolled(1000), "leg59")
}

func TestMissionPickerExplainsARefusal(t *testing.T) {
	s := standard(fake.Lab(), Missions)
	s.Mission = 2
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

func BenchmarkOverview(b *testing.B) {
	for _, size := range [][2]int{{80, 24}, {160, 48}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			s := State{Snapshot: fake.Busy(), Width: size[0], Height: size[1]}
			b.ReportAllocs()
			for b.Loop() {
				Render(s)
			}
		})
	}
}
