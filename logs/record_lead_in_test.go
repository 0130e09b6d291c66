package logs

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/core/view"
)

func expectOnlyTheSecondMission(t *testing.T, path string, fromS float64) {
	t.Helper()
	measures, err := open(t, path).Measure(t.Context())
	testkit.Check(t, err)
	phases := summarize(t, path).Phases
	if took := measures.Values[missionTime]; took != 2 || !slices.Equal(phases, []PhaseSpan{{"takeoff", fromS, fromS + 2}}) {
		t.Errorf("the second mission took %v s, with the phases %v", took, phases)
	}
}

func TestAMissionCountsNothingOfTheOneJustBefore(t *testing.T) {
	dir := t.TempDir()
	f := newFlight(dir, testHeader(noon))
	f.Phase = "land"
	f.mission(3 * time.Second)
	f.fly(time.Second - station.Period)
	f.Phase = "takeoff"
	f.mission(2 * time.Second)
	expectOnlyTheSecondMission(t, f.end(t, dir), 1)
}

// Earlier releases let the lead-in reach back into the mission before.
func TestNorDoesItInAnOlderLog(t *testing.T) {
	f := newFlight(t.TempDir(), Header{})
	testkit.Check(t, f.Close())
	s := &scribe{Recorder: f.Recorder, dir: t.TempDir()} // driven by hand
	landing, takingOff := view.Status{Running: true, Armed: true, Phase: "land"}, view.Status{Running: true, Armed: true, Phase: "takeoff"}
	ended := view.Status{Outcome: view.OutcomeComplete}
	s.take(tick{snapshot: &view.Snapshot{Status: landing}, opensAt: &noon})
	for i, status := range []view.Status{ended, takingOff, ended} {
		s.take(tick{stamp: stamp{now: time.Duration(i+1) * 2 * time.Second}, snapshot: &view.Snapshot{Status: status}})
	}
	s.finish()
	expectOnlyTheSecondMission(t, testkit.Must(Resolve(s.dir, Latest)), 4)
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
