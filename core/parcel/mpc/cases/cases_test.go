package cases

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"falconer/core/parcel/mpc"
)

const good = `{"horizon": 6, "lag_s": 0, "phase": "B", "jaws": [0.7, 0.6, 0.6, 1], "offset": [0, -0.55, 0], ` +
	`"velocity": [0, 1.5, 0], "last_input": [0, 1, 0], "yaw_error": 0, "target_velocity": [0, 0, 0], "approach": "+y"}`

// The stored answers are those that DAQP 0.8.3 gave for each case's MIQP.
func TestTheSolverAgreesWithTheStoredAnswers(t *testing.T) {
	data, err := os.ReadFile("testdata/mpc-cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	all, err := Read(bytes.NewReader(data))
	if err != nil || len(all) != 180 {
		t.Fatalf("read %d cases, want 180: %v", len(all), err)
	}
	answers := json.NewDecoder(bytes.NewReader(data))
	for _, c := range all {
		var want struct {
			Cost       float64    `json:"cost"`
			FirstInput [5]float64 `json:"first_input"`
		}
		if err := answers.Decode(&want); err != nil {
			t.Fatal(err)
		}
		solver, err := mpc.New(c.Params)
		if err != nil {
			t.Fatal(err)
		}
		got, err := solver.Solve(c.Problem)
		input := got.Input.Array()
		sameInput := slices.EqualFunc(input[:], want.FirstInput[:], func(a, b float64) bool { return math.Abs(a-b) <= 1e-5 })
		if err != nil || !sameInput || math.Abs(got.Cost-want.Cost) > 1e-6*max(1, math.Abs(want.Cost)) {
			t.Errorf("line %d: got %+v and %v, want %+v", c.Line, got, err, want)
		}
	}
}

func TestFilesAsPeopleSaveThemLoadAlike(t *testing.T) {
	loose := strings.NewReplacer(`"B"`, `"b"`, `+y`, `+Y`, `"horizon": 6`, `"Horizon": 6.0, "cost": "unknown"`).Replace(good)
	all, err := Read(strings.NewReader("\ufeff" + good + "\r\n \r\n  " + loose))
	if err != nil || len(all) != 2 || all[1].Line != 3 || all[0].Problem != all[1].Problem || all[0].Params != all[1].Params {
		t.Errorf("got %+v, %v", all, err)
	}
}

func TestALineMayBeAsLongAsTheLimitWithAnyEnding(t *testing.T) {
	longest := good + strings.Repeat(" ", MaxLineBytes-len(good))
	for _, ending := range []string{"", "\n", "\r\n"} {
		if _, err := Read(strings.NewReader(longest + ending)); err != nil {
			t.Errorf("ending in %q: %v", ending, err)
		}
		if _, err := Read(strings.NewReader(longest + " " + ending)); err == nil {
			t.Errorf("ending in %q: one byte more was accepted", ending)
		}
	}
}

func TestABadLineIsNamedWithItsCause(t *testing.T) {
	for _, row := range []struct{ old, spoilt, want string }{
		{`}`, ``, "not valid JSON"},
		{good, `[1]`, "not a JSON object"},
		{`6`, `41`, "horizon is 41, want 2 to 40"},
		{`6`, `6.5`, "whole number"},
		{`6`, `"6"`, "horizon cannot hold this string"},
		{`"lag_s": 0,`, ``, "lag_s needs a number"},
		{`"lag_s": 0`, `"lag_s": -1`, "lag is -1"},
		{`"B"`, `"D"`, "want A, B or C"},
		{`0.7, `, ``, "jaws has 3 numbers, want 4"},
		{`-0.55`, `null`, "offset needs a number"},
		{`-0.55`, `1e9`, "distance to the target"},
		{`"+y"`, `"up"`, `approach is "up"`},
		{`{`, strings.Repeat(" ", MaxLineBytes), "longer than the limit"},
	} {
		_, err := Read(strings.NewReader(good + "\n" + strings.Replace(good, row.old, row.spoilt, 1)))
		if err == nil || !strings.HasPrefix(err.Error(), "line 2: ") || !strings.Contains(err.Error(), row.want) {
			t.Errorf("want line 2 and %q, got %v", row.want, err)
		}
	}
	for text, want := range map[string]string{"": "no case", strings.Repeat("\n", MaxLines) + good: "limit of 10000 lines"} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(good)
	f.Fuzz(func(t *testing.T, text string) {
		all, _ := Read(strings.NewReader(text))
		for _, c := range all {
			if _, err := mpc.New(c.Params); err != nil {
				t.Errorf("line %d was accepted, but: %v", c.Line, err)
			}
		}
	})
}
