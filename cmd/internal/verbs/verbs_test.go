package verbs

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"falconer/cmd/internal/usage"
	"falconer/core/device"
	"falconer/core/testkit"
	"falconer/core/view"
)

// storyStation shows whatever its story says of the time since it began.
type storyStation struct {
	began    time.Time
	story    func(elapsed time.Duration, s *view.Snapshot)
	refusal  error
	requests []view.Request
	presents int
}

func (s *storyStation) Snapshot() *view.Snapshot {
	snapshot := &view.Snapshot{
		Status:   view.Status{Vehicle: "lab", Simulated: true, Mission: "parcel"},
		Missions: []view.Choice{{Name: "parcel", Summary: "Deliver"}, {Name: "Relay", Refusal: "needs a torch"}},
		Points:   []view.Point{{Name: "far post"}},
		Checks:   []view.Check{{Name: "battery", Detail: "12%"}, {Name: "position", OK: true}},
		CurrentA: []float64{0.1},
	}
	if s.story != nil {
		s.story(time.Since(s.began), snapshot)
	}
	return snapshot
}

func (s *storyStation) Submit(request view.Request) error {
	if request.Verb == view.Present {
		s.presents++
		return nil
	}
	s.requests = append(s.requests, request)
	return s.refusal
}

type outcome struct {
	status  int
	printed string
	took    time.Duration
}

var operator = view.Operator{Name: "operator"}

func run(t *testing.T, station *storyStation, line string) (result outcome) {
	t.Helper()
	runner := Runner{Station: station, RunsDir: t.TempDir(), ExportDir: t.TempDir()}
	synctest.Test(t, func(t *testing.T) {
		station.began = time.Now()
		var printed strings.Builder
		status := runner.Exec(t.Context(), view.Script{From: operator, Args: strings.Fields(line), Stdout: &printed, Stderr: &printed})
		result = outcome{status, printed.String(), time.Since(station.began)}
	})
	return result
}

func (o outcome) expect(t *testing.T, status int, text string, took time.Duration) {
	t.Helper()
	if o.status != status || !strings.Contains(o.printed, text) || o.took != took {
		t.Errorf("got %+v, want status %d and %q after %v", o, status, text, took)
	}
}

func TestVerbsBecomeRequests(t *testing.T) {
	for line, want := range map[string]view.Request{
		"hold":                         {Verb: view.Hold},
		"engage --yes":                 {Verb: view.Engage, Confirmed: true},
		"record start":                 {Verb: view.RecordStart},
		"jog elbow -5 --yes":           {Verb: view.Jog, Text: "elbow", Value: -5, Confirmed: true},
		"tune control.tilt_gain 0.4":   {Verb: view.Tune, Text: "control.tilt_gain", Value: 0.4},
		"nudge Left 0.5 up 1 turn -10": {Verb: view.Nudge, Nudge: view.Offset{RightM: -0.5, UpM: 1, TurnDeg: -10}},
		"--take land":                  {Verb: view.Land, Take: true},
		"stop-motors --yes":            {Verb: view.StopMotors, Confirmed: true},
		"mark gust from \x1b[2J":       {Verb: view.Mark, Text: "gust from  [2J"},
		"mark -- -5 degrees":           {Verb: view.Mark, Text: "-5 degrees"},
		"mission relay":                {Verb: view.Select, Text: "Relay"},
		"capture Far Post":             {Verb: view.Capture, Text: "far post"},
	} {
		station := new(storyStation)
		run(t, station, line).expect(t, 0, "", 0)
		want.From = operator
		if !slices.Equal(station.requests, []view.Request{want}) {
			t.Errorf("%s sent %+v", line, station.requests)
		}
	}
}

func TestBadUsageSendsNothing(t *testing.T) {
	for line, want := range map[string]string{
		"":                                   "name a verb",
		"arm":                                "arm needs --yes",
		"disarm":                             "needs --yes",
		"resume --take":                      "needs --yes",
		"confirm":                            "needs --yes",
		"stop-motors --yes=false":            "needs --yes",
		"hodl":                               "did you mean hold?",
		"logs":                               "one of: list, show,",
		"logs shwo 1":                        "one of: list, show,",
		"record":                             "one of: start, stop",
		"help hodl":                          "did you mean hold?",
		"mark -high wind":                    "put -- before",
		"wait --timeout 30s":                 `--timeout takes a number, not "30s"`,
		"hold now":                           "usage: hold",
		"nudge north 1":                      "nudge takes forward",
		"nudge up 1 left":                    "nudge takes forward",
		"tune control.tilt_gain":             "usage: tune",
		"jog elbow NaN --yes":                "not a number",
		"set-parameter X 1":                  "needs --yes",
		"land --json":                        "usage: land",
		"land --fast":                        "unknown flag",
		"mark":                               "usage: mark TEXT",
		"mark " + strings.Repeat("x", 501):   "1 to 500 characters",
		"mission parsel":                     "did you mean parcel?",
		"wait --for ever":                    "--for takes",
		"wait --timeout NaN":                 "--timeout takes",
		"logs export latest --format tlog":   "--out -",
		"logs export a --format x --out -":   "--format takes",
		"logs export a --format csv --out b": "--out -",
	} {
		station := new(storyStation)
		run(t, station, line).expect(t, 2, want, 0)
		if len(station.requests) > 0 {
			t.Errorf("%s sent %+v", line, station.requests)
		}
	}
}

func TestHelp(t *testing.T) {
	station := new(storyStation)
	for line := range strings.Lines(run(t, station, "help").printed) {
		if utf8.RuneCountInString(line) > 81 {
			t.Errorf("%q is wider than a terminal", line)
		}
	}
	run(t, station, "help logs export").expect(t, 0, "--rate HZ", 0)
	run(t, station, "logs --help").expect(t, 0, "logs verdict RUN", 0)
	if got := run(t, station, "arm --yes -h").printed; !strings.HasPrefix(got, "  arm --yes") || len(station.requests) > 0 {
		t.Errorf("got %q, and sent %+v", got, station.requests)
	}
}

func FuzzParse(f *testing.F) {
	for _, line := range []string{"jog elbow -5 --yes", "--take logs export 1 --format csv --out -", "mark -- --yes", "arm -h"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		c, err := parse(strings.Split(line, " "))
		if err != nil && !errors.As(err, new(usage.Error)) {
			t.Errorf("%v is not bad usage", err)
		}
		if err == nil && c.verb.needsYes() && !strings.Contains(line, "--yes") {
			t.Errorf("%s went unconfirmed", c.verb.name)
		}
	})
}

func TestARefusalSaysWhy(t *testing.T) {
	run(t, &storyStation{refusal: errors.New("bo commands")}, "next").expect(t, 1, "next refused: bo commands", 0)
}

func TestStatus(t *testing.T) {
	station := new(storyStation)
	var fields map[string]json.RawMessage
	testkit.Check(t, json.Unmarshal([]byte(run(t, station, "status --json").printed), &fields))
	for _, name := range strings.Fields("simulated ready armed flying mission phase waiting holding run checks") {
		if fields[name] == nil {
			t.Errorf("%s is missing", name)
		}
	}
	for name, value := range fields {
		if string(value) == "null" {
			t.Errorf("%s is null", name)
		}
	}
	if fields["current_trace_a"] != nil || station.presents != 1 {
		t.Errorf("trace %s, %d signs of presence", fields["current_trace_a"], station.presents)
	}
	const want = "Vehicle    lab (SIMULATED): disarmed, not ready\nMission    parcel: not started\nFailed     battery: 12%\n"
	if got := run(t, station, "status").printed; got != want {
		t.Errorf("got %q", got)
	}
	run(t, station, "mission").expect(t, 0, "* parcel  Deliver\n  Relay   cannot be flown: needs a torch\n", 0)
}

func TestStatusNamesNoPhaseWhenNoneIsLeft(t *testing.T) {
	resumed := view.Status{Running: true, Holding: true, Detail: "resumed"}
	if got := progress(&view.Snapshot{Status: resumed}); got != "holding, resumed" {
		t.Errorf("got %q", got)
	}
}

func TestArmWaitsForTheAutopilot(t *testing.T) {
	arms := func(elapsed time.Duration, s *view.Snapshot) { s.Running, s.Armed = true, elapsed >= 2*time.Second }
	run(t, &storyStation{story: arms}, "arm --yes").expect(t, 0, "", 2*time.Second)

	refuses := func(elapsed time.Duration, s *view.Snapshot) {
		s.Messages = []view.Message{{Number: 1, Severity: device.Warning, Text: "old news"}}
		s.Running = elapsed < time.Second
		if elapsed > time.Second {
			s.Messages = append(s.Messages, view.Message{Number: 2, Severity: device.Warning, From: "autopilot", Text: "compass"})
		}
	}
	run(t, &storyStation{story: refuses}, "arm --yes").expect(t, 1, "did not arm\n  autopilot: compass\n", time.Second+reasonDelay)

	silent := func(_ time.Duration, s *view.Snapshot) { s.Running = true }
	run(t, &storyStation{story: silent}, "arm --yes").expect(t, 1, "within 8s", armTimeout+reasonDelay)

	byHandFirst := func(_ time.Duration, s *view.Snapshot) { s.Running, s.Next = true, view.Confirm }
	run(t, &storyStation{story: byHandFirst}, "arm --yes").expect(t, 0, "", 0)
}

func TestWait(t *testing.T) {
	flight := func(ending string) *storyStation {
		return &storyStation{story: func(elapsed time.Duration, s *view.Snapshot) {
			s.Phase, s.Waiting = "grasp", elapsed >= 20*time.Second
			s.Running = elapsed < time.Minute
			if !s.Running {
				s.Outcome = ending
			}
		}}
	}
	station := flight(view.OutcomeComplete)
	run(t, station, "wait").expect(t, 0, "waiting to start grasp", 20*time.Second)
	if station.presents < 20 {
		t.Errorf("only %d signs of presence in 20 s", station.presents)
	}
	run(t, station, "wait --for end").expect(t, 0, "complete", time.Minute)
	run(t, station, "wait --timeout 1.5").expect(t, 1, "timed out after 1.5 s", 1500*time.Millisecond)
	run(t, flight("aborted"), "wait --for end").expect(t, 1, "the mission ended: aborted", time.Minute)
	run(t, new(storyStation), "wait").expect(t, 1, "no mission is under way", 0)
	lighting := &storyStation{story: func(_ time.Duration, s *view.Snapshot) { s.Running, s.Next = true, view.Confirm }}
	run(t, lighting, "wait --timeout 2").expect(t, 1, "timed out", 2*time.Second)
	held := &storyStation{story: func(_ time.Duration, s *view.Snapshot) { s.Running, s.Holding = true, true }}
	run(t, held, "wait").expect(t, 1, "holding", 0)
}
