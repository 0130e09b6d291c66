package screen

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"falconer/core/view"
	"falconer/tui/internal/fake"
)

// changedCells records ten snapshots a second, and counts the cells that change in each second after the first sweep.
func changedCells(page Page, edit func(*view.Snapshot)) float64 {
	const warmUp, measured = 320, 100
	s := standard(fake.Lab(), page)
	s.History = new(History)
	var before []rune
	changed := 0
	for step := range warmUp + measured {
		s.Snapshot = fake.Lab()
		s.Snapshot.TimeS = float64(step) / 10
		edit(s.Snapshot)
		s.History.Record(s.Snapshot)
		if step < warmUp-1 {
			continue
		}
		now := []rune(text(s))
		for i := range before {
			if now[i] != before[i] {
				changed++
			}
		}
		before = now
	}
	return float64(changed) / (measured / 10)
}

func TestNoiseLeavesAParkedScreenStill(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, page := range Pages()[:4] {
		perSecond := changedCells(page, func(s *view.Snapshot) {
			s.Flight.NorthM, s.Flight.HeightM = 0.007*random.NormFloat64(), 0.007*random.NormFloat64()
			s.Flight.HeadingDeg, s.Flight.BatteryV = 0.2*random.NormFloat64(), 50.25+0.02*random.NormFloat64()
			s.Gripper.AngleDeg, s.Gripper.CurrentA = 1+0.1*random.NormFloat64(), 0.005*math.Abs(random.NormFloat64())
			s.Torch.FlameC, s.Claw.TiltDeg = 18.5+0.5*random.NormFloat64(), 0.1*random.NormFloat64()
		})
		if perSecond > 4 {
			t.Errorf("%s: %.1f cells change each second", page, perSecond)
		}
	}
}

func TestAPlotChangesOnlyAtItsPen(t *testing.T) {
	const width, height, mostColumns = 60, 8, 4
	s := State{Snapshot: fake.Lab(), History: new(History)}
	var before []rune
	moved := 0
	for step := range 2 * sweepSlots {
		s.Snapshot.TimeS = slotS * (float64(step) + 0.5)
		s.Snapshot.Claw.TiltDeg = 9 + 8*math.Sin(s.Snapshot.TimeS)
		s.History.Record(s.Snapshot)
		now := []rune(ansi.Strip(strings.Join(s.plotted(plot{signal: clawTilt, format: "%.0f", most: 20}, width, height), "")))
		columns := map[int]bool{}
		for i := range before {
			if now[i] != before[i] {
				columns[i%width] = true
			}
		}
		before, moved = now, moved+len(columns)
		if len(columns) > mostColumns {
			t.Fatalf("step %d changes the columns %v", step, columns)
		}
	}
	if moved < sweepSlots {
		t.Errorf("only %d columns ever changed", moved)
	}
}

func TestASteadiedFigureFollowsAMoveAtOnceAndADriftSoon(t *testing.T) {
	s := standard(fake.Lab(), Overview)
	s.History = new(History)
	for _, step := range []struct {
		timeS, heightM float64
		want           string
	}{{1, 1.5, "1.50 m"}, {2, 1.52, "1.50 m"}, {3, 1.6, "1.60 m"}, {4, 1.62, "1.60 m"}, {6, 1.62, "1.62 m"}} {
		s.Snapshot.TimeS, s.Snapshot.Flight.HeightM = step.timeS, step.heightM
		s.History.Record(s.Snapshot)
		shows(t, s, step.want)
	}
}

func TestHistoryKeepsSurgesAndLeavesGaps(t *testing.T) {
	var h History
	snap := fake.Lab()
	snap.TimeS, snap.CurrentA = 1, []float64{0, 0.9, 0}
	h.Record(snap)
	snap.TimeS, snap.CurrentA = 9, nil
	h.Record(snap)
	if surge, unseen := h.sweep[slotAt(1)][jawCurrent], h.sweep[slotAt(5)][jawCurrent]; surge.value != 0.9 || unseen.known {
		t.Errorf("the surge is %v, and the time unseen %v", surge, unseen)
	}
	snap.TimeS, snap.Gripper.Stale = 9.5, true
	h.Record(snap)
	if h.sweep[slotAt(9.5)][jawCurrent].known {
		t.Error("a stale reading is plotted")
	}
}

func TestALongTrackKeepsItsEnds(t *testing.T) {
	var h History
	snap := fake.Busy()
	for north := range 5000 {
		snap.Flight.NorthM = float64(north)
		h.Record(snap)
	}
	if count := len(h.track); count > mostTrackPoints || h.track[0].Y != 0 || h.track[count-1].Y != 4999 {
		t.Errorf("%d points, from %v to %v", count, h.track[0], h.track[count-1])
	}
}

func TestTheMapHasNorthUpAndEastRight(t *testing.T) {
	s := standard(fake.Lab(), Map)
	snap := s.Snapshot
	snap.Phases, snap.Flight.NorthM, snap.Flight.HeadingDeg = nil, 2, 90
	snap.Target = view.Target{Seen: true, ForwardM: 2, RightM: 2} // so due east of home
	places := map[rune][2]int{}
	for y, row := range strings.Split(text(s), "\n")[3:20] {
		for x, sign := range []rune(row)[:54] {
			places[sign] = [2]int{x, y}
		}
	}
	home, vehicle, target := places['H'], places['@'], places['T']
	if vehicle[0] != home[0] || vehicle[1] >= home[1] || target[0] <= home[0] || math.Abs(float64(target[1]-home[1])) > 1 {
		t.Error(text(s))
	}
}
