package compare

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/core/view"
	"falconer/logs"
)

var (
	monday  = time.Date(2026, time.May, 4, 12, 0, 0, 0, time.UTC)
	tuesday = monday.AddDate(0, 0, 1)
	in1970  = time.Unix(100, 0)
)

// flight describes a run. The zero one is a real parcel mission of a second on Monday, which succeeds.
type flight struct {
	mission, profile, plan, outcome string
	date                            time.Time
	length                          time.Duration
	simulated                       bool
	gain                            float64
	verdict                         logs.Verdict
}

func record(t *testing.T, flights ...flight) (dir string) {
	dir = t.TempDir()
	for i, f := range flights {
		mission, date := cmp.Or(f.mission, "parcel"), cmp.Or(f.date, monday).Add(time.Duration(i)*time.Minute)
		recorder := logs.NewRecorder(dir, logs.Header{
			Profile: cmp.Or(f.profile, "[control]\ngain = 4.0"), Missions: map[string]string{mission: f.plan},
			Now: func() time.Time { return date }, Lossless: true,
		})
		running := view.Snapshot{
			Status:   view.Status{Mission: mission, Vehicle: "lab", Simulated: f.simulated, Running: true},
			Tunables: []view.Tunable{{Key: "control.gain", Value: cmp.Or(f.gain, 4), ProfileValue: 4}},
		}
		ended, length := running, cmp.Or(f.length, time.Second)
		ended.Running, ended.Outcome = false, cmp.Or(f.outcome, view.OutcomeComplete)
		for now := time.Duration(0); now < length; now += 10 * station.Period {
			recorder.Record(now, &running, nil)
		}
		recorder.Record(length, &ended, nil)
		testkit.Check(t, recorder.Close())
		if f.verdict != "" {
			_, err := logs.Revise(filepath.Join(dir, recorder.State().Run+logs.Extension), func(r *logs.Review) { r.Verdict = f.verdict })
			testkit.Check(t, err)
		}
	}
	return dir
}

func compare(t *testing.T, dir string, choice Choice) (Comparison, error) {
	choice.Resolve, choice.Zone = logs.ResolveFile, cmp.Or(choice.Zone, time.UTC)
	return Runs(t.Context(), dir, choice)
}

// expectGroups takes a line for each group of the default choice.
func expectGroups(t *testing.T, dir string, want ...string) Comparison {
	t.Helper()
	c, err := compare(t, dir, Choice{})
	testkit.Check(t, err)
	var got []string
	for _, g := range c.Groups {
		got = append(got, fmt.Sprintf("%s %t %v %d/%d", g.Mission, g.Simulated, g.Settings, g.Successes, g.Trials))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the groups are\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return c
}

// The interval's ends are the shares from which the observed one lies 1.96 standard errors away.
func TestWilsonInvertsTheScoreTest(t *testing.T) {
	for trials := 1; trials <= 40; trials++ {
		for successes := range trials + 1 {
			rate := wilson(successes, trials)
			for _, end := range []float64{rate.Low, rate.High} {
				miss := math.Abs(rate.Value-end) - 1.96*math.Sqrt(end*(1-end)/float64(trials))
				if !(math.Abs(miss) < 1e-4) || rate.Low >= rate.High {
					t.Fatalf("%d of %d gives %+v", successes, trials, rate)
				}
			}
		}
	}
}

func TestVerdictsOutrankOutcomesAndVoidRunsAreOnlyCounted(t *testing.T) {
	dir := record(t,
		flight{length: 2 * time.Second}, flight{outcome: "aborted", verdict: logs.Success, length: 4 * time.Second},
		flight{verdict: logs.Failure}, flight{outcome: "aborted"}, flight{verdict: logs.Void},
		flight{mission: view.MissionManual}, flight{simulated: true},
	)
	c := expectGroups(t, dir, "parcel false [] 2/4", "parcel true [] 1/1")
	if took := c.Groups[0].Metrics["mission_time_s"]; took.Runs != 2 || took.Mean != 3 || *took.SD != math.Sqrt2 || c.Groups[0].Void != 1 {
		t.Errorf("the successes took %+v, and %d are void", took, c.Groups[0].Void)
	}
	var text strings.Builder
	testkit.Check(t, c.WriteText(&text))
	for _, want := range []string{
		"parcel on lab, real", "2/4 (50%)  15-85%        3.0     1-4 (1 void)", "Left out: 2", "6  no mission and no verdict", "own estimates",
	} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %q in\n%s", want, &text)
		}
	}
}

func TestRunsAreGroupedByTheSettingsThatDiffered(t *testing.T) {
	dir := record(t,
		flight{}, flight{profile: "[Control]\r\ngain=4\r\n[sim]\r\nwind_mps = 9"}, // the same, to a real vehicle
		flight{gain: 4.5}, flight{profile: "[control]\ngain = 4.5"},
		flight{mission: "perch", plan: "[[step]]\nheight_m = -1"},
		flight{mission: "perch", plan: "# moved\n[[step]]\nheight_m = '=1+1'"},
	)
	c := expectGroups(t, dir, "parcel false [{control.gain 4}] 2/2", "parcel false [{control.gain 4.5}] 2/2",
		"perch false [{mission.step.1.height_m -1}] 1/1", "perch false [{mission.step.1.height_m =1+1}] 1/1")
	var text strings.Builder
	testkit.Check(t, c.WriteCSV(&text))
	rows, err := csv.NewReader(strings.NewReader(text.String())).ReadAll()
	testkit.Check(t, err)
	at := slices.Index(rows[0], "mission.step.1.height_m")
	if len(rows) != 5 || rows[3][at] != "-1" || rows[4][at] != "'=1+1" || rows[1][slices.Index(rows[0], "success_low")] != "0.34238" {
		t.Errorf("the CSV is\n%s", &text)
	}
}

func TestACutLogIsAFailureUnlessItIsStillGrowing(t *testing.T) {
	dir := record(t, flight{}, flight{length: time.Minute})
	path := filepath.Join(dir, "0002-parcel.mcap")
	info, err := os.Stat(path)
	testkit.Check(t, err)
	testkit.Check(t, os.WriteFile(filepath.Join(dir, "0003-parcel.mcap"), []byte("this is no log of any kind at all"), 0o644))
	testkit.Check(t, os.Truncate(path, info.Size()/2))
	c := expectGroups(t, dir, "parcel false [] 1/1")
	if len(c.LeftOut) != 2 || c.LeftOut[0].Reason != "still under way" || !strings.HasPrefix(c.LeftOut[1].Reason, "unreadable") {
		t.Errorf("left out %v", c.LeftOut)
	}
	testkit.Check(t, os.Chtimes(path, monday, monday))
	expectGroups(t, dir, "parcel false [] 1/2")
}

func TestChoosingRuns(t *testing.T) {
	dated := record(t, flight{mission: "perch"}, flight{date: in1970}, flight{date: tuesday}, flight{date: in1970}, flight{date: tuesday})
	undated := record(t, flight{}, flight{date: in1970}, flight{date: in1970})
	copied := filepath.Join(t.TempDir(), "copy.mcap")
	_, err := logs.ExportTo(t.Context(), filepath.Join(dated, "0003-parcel.mcap"), copied, logs.Options{Format: "mcap"})
	testkit.Check(t, err)
	for _, test := range []struct {
		dir    string
		choice Choice
		want   string
		err    error
	}{
		{dir: dated, want: "3-5"},
		{dir: undated, want: "2-3"},
		{dir: dated, choice: Choice{Day: "2026-05-04"}, want: "1"},
		{dir: dated, choice: Choice{Day: "2026-05-05", Zone: time.FixedZone("NZDT", 13*3600)}, want: "1"},
		{dir: dated, choice: Choice{Day: EveryDay}, want: "2-5 1"},
		{dir: dated, choice: Choice{Mission: "Parcel"}, want: "2-5"},
		{dir: dated, choice: Choice{Runs: []string{"2-3", "latest", "0003-parcel", copied}}, want: "2-3 5"},
		{dir: dated, choice: Choice{Runs: []string{copied}}, want: copied},
		{dir: dated, choice: Choice{Day: "monday"}, err: logs.ErrBadInput},
		{dir: dated, choice: Choice{Mission: "walk"}, err: logs.ErrNoRun},
		{dir: dated, choice: Choice{Runs: []string{"7-9"}}, err: logs.ErrNoRun},
		{dir: t.TempDir(), err: logs.ErrNoRun},
	} {
		c, err := compare(t, test.dir, test.choice)
		var got []string
		for _, g := range c.Groups {
			got = append(got, abridge(g.counted()))
		}
		if strings.Join(got, " ") != test.want || !errors.Is(err, test.err) {
			t.Errorf("%+v chose %q with %v, want %q with %v", test.choice, got, err, test.want, test.err)
		}
	}
}

func TestAnEmptyLogOrAnOddNameSpoilsNoDay(t *testing.T) {
	dir := record(t, flight{}, flight{})
	testkit.Check(t, os.Rename(filepath.Join(dir, "0002-parcel.mcap"), filepath.Join(dir, "0002-windy .mcap")))
	testkit.Check(t, os.WriteFile(filepath.Join(dir, "0003-parcel.mcap"), nil, 0o644)) // as a full disk leaves it
	if c := expectGroups(t, dir, "parcel false [] 2/2"); !slices.Equal(c.LeftOut, []LeftOut{{"0003-parcel", "nothing was written"}}) {
		t.Errorf("left out %v", c.LeftOut)
	}
}
