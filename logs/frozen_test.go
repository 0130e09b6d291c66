package logs

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"time"

	"falconer/core/testkit"
	"falconer/core/view"
)

// Each was written by the first release of its format. Never write them anew.
const (
	format1 = "testdata/format-1.mcap"
	format2 = "testdata/format-2.mcap"
)

func TestAFormat2LogOpensExportsAndReplays(t *testing.T) {
	log := open(t, format2)
	summary, err := log.Summarize(t.Context())
	testkit.Check(t, err)
	if log.Format != 2 || log.Outcome != OutcomeByHand || len(summary.Streams) != 34 || summary.Parameters != 24 {
		t.Fatalf("%+v", summary.Run)
	}
	out := tablesIn(t, format2)
	for _, stream := range summary.Streams {
		if strings.HasPrefix(stream.Name, rawPrefix) {
			continue
		}
		if rows := len(column(t, out+stream.Name+".csv", "time_s")); uint64(rows) != stream.Count {
			t.Errorf("%s has %d rows of %d", stream.Name, rows, stream.Count)
		}
	}
	frames, err := open(t, exportAs(t, format2, "run.tlog", asTlog)).Summarize(t.Context())
	testkit.Check(t, err)
	if len(frames.MAVLink) != 19 || !slices.Equal(frames.MAVLink, summary.MAVLink) {
		t.Errorf("the tlog has %v", frames.MAVLink)
	}
	if !bytes.Contains(stream(t, format2, Options{Format: "html"}), []byte("frozen")) {
		t.Error("the report lacks the mark")
	}
	last, err := replayOf(t, format2).At(t.Context(), log.Duration())
	testkit.Check(t, err)
	if last.Mission != "tour" || len(last.Phases) != 18 || last.Gripper == nil || last.Torch == nil || last.Claw == nil || !last.Flight.Known {
		t.Errorf("the replay ends with %+v", last)
	}
}

// A field of a turn that is renamed would read as zero from every log that exists.
func TestAFormat2LogKeepsItsTurns(t *testing.T) {
	for _, path := range []string{format2, exportAs(t, format2, "copy.mcap", asMCAP)} {
		var turns []Turn
		var requests []view.Request
		testkit.Check(t, open(t, path).Turns(t.Context(), func(turn Turn) error {
			turns, requests = append(turns, turn), append(requests, turn.Requests...)
			return nil
		}))
		if len(turns) != 93 || turns[0].Checkpoint == nil || len(turns[0].Checkpoint.Tuned) != 5 {
			t.Fatalf("%s has %d turns, or no checkpoint", path, len(turns))
		}
		if !slices.ContainsFunc(requests, func(r view.Request) bool { return r.Verb == view.Mark && r.Text == "frozen" }) {
			t.Errorf("the requests are %+v", requests)
		}
		last := turns[len(turns)-1]
		autopilot := last.Readings.Autopilot
		if autopilot.StateAge(last.Now) > last.Now/2 || autopilot.Force.Value.Z > -9 || len(autopilot.Parameters.List) != 24 ||
			!last.Readings.Gripper.Present || last.Log.Run != "0001-by-hand" || last.Log.Work == 0 {
			t.Errorf("the last turn is %+v", last)
		}
	}
}

func TestAFormat1LogExports(t *testing.T) {
	out := tablesIn(t, format1)
	expectColumn(t, out+"messages.csv", "text", "armed")
	expectColumn(t, out+"gripper.csv", "current_a", "0.25", "0.25", "0.25")
	expectColumn(t, out+"flight.csv", "north_m", "-0.304811", "-0.323797")
	expectColumn(t, out+"status.csv", "outcome", "", "complete")
	if tlog := stream(t, format1, asTlog); len(tlog) == 0 || binary.BigEndian.Uint64(tlog) != uint64(noon.UnixMicro()) {
		t.Errorf("tlog % X", tlog)
	}
}

func TestAFormat1LogReplays(t *testing.T) {
	got, err := replayOf(t, format1).At(t.Context(), time.Hour)
	testkit.Check(t, err)
	if got.Outcome != "complete" || got.Gripper.CurrentA != 0.25 || len(got.Checks) != 1 ||
		got.Messages[0].Text != "armed" || slices.Max(got.CurrentA) != 0.25 {
		t.Errorf("%+v", got)
	}
}
