package configs

import (
	"fmt"
	"os"
	"regexp"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"falconer/core/mission"
	"falconer/core/profile"
	"falconer/core/testkit"
)

// wantLoadedWhole checks that every value in the file is in what was loaded,
// by writing that out again with the TOML library alone.
func wantLoadedWhole[T mission.Mission | profile.Profile](t *testing.T, path string, loaded *T) {
	t.Helper()
	var want, got table
	testkit.Check(t, toml.Unmarshal(testkit.Must(os.ReadFile(path)), &want))
	testkit.Check(t, toml.Unmarshal(testkit.Must(toml.Marshal(loaded)), &got))
	wantWithin(t, "", want, got)
}

func wantWithin(t *testing.T, path string, want, got any) {
	t.Helper()
	switch want := want.(type) {
	case table:
		entries, _ := got.(table)
		for key, value := range want {
			wantWithin(t, join(path, key), value, entries[key])
		}
	case []any:
		items, _ := got.([]any)
		if len(items) != len(want) {
			t.Fatalf("%s has %d values, want %d", path, len(items), len(want))
		}
		for i, item := range want {
			wantWithin(t, element(path, i), item, items[i])
		}
	default:
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s is %v, want %v", path, got, want)
		}
	}
}

func TestAFormat1ProfileLoadsWhole(t *testing.T) {
	const path = "testdata/profile-format-1.toml"
	wantLoadedWhole(t, path, mustLoad(t, Options{File: path}))
}

func TestAFormat1MissionLoadsWholeAndCompiles(t *testing.T) {
	const path = "testdata/mission-format-1.toml"
	m, err := LoadMission(path, "")
	if err != nil {
		t.Fatal(err)
	}
	wantLoadedWhole(t, path, &m)
	if _, err := mission.Compile(m, mustLoad(t, Options{File: "testdata/profile-format-1.toml"}), mission.Survey{}); err != nil {
		t.Error(err)
	}
}

func TestAnEarlierInitsProfileLoadsAsWrittenAndUncommented(t *testing.T) {
	const path = "testdata/init-format-1.toml"
	wantLoadedWhole(t, path, mustLoad(t, Options{File: path}))
	commented := regexp.MustCompile(`(?m)^# (\w+ = |\s*[\[\]])`) // a setting, or a line of its array
	edited := write(t, "edited.toml", commented.ReplaceAllString(string(testkit.Must(os.ReadFile(path))), "$1"))
	wantLoadedWhole(t, edited, mustLoad(t, Options{File: edited}))
}

func TestARunKeepsTheSetpointLimitThatItWasArmedUnder(t *testing.T) {
	for text, want := range map[string]float64{"format = 1\nbase = 'courier'": 1, Encode(mustLoad(t, Options{})): 0.3} {
		if p, err := RecordedProfile(text, nil); err != nil || p.Autopilot.MaxSetpointLossS != want {
			t.Errorf("want a limit of %g s: %+v, %v", want, p, err)
		}
	}
}

// Servos that are set to 115200 baud work, at half the loop's rate, and a dead carrier link stops only a hand-over.
func TestLinksThatAReleaseTookKeepTheirMeaning(t *testing.T) {
	const text = "format = 1\nbase = 'lab'\narm.link = '/dev/ttyUSB0'\ncarrier.link = '/dev/ttyUSB1:57600'"
	if p := mustLoad(t, Options{File: write(t, "a.toml", text)}); p.Arm.Link != "/dev/ttyUSB0" {
		t.Errorf("arm.link became %s", p.Arm.Link)
	}
}

func TestATrialFliesAndRerunsWhateverItWouldForwardTo(t *testing.T) {
	file := write(t, "a.toml", "format = 1\nbase = 'courier'\nautopilot.forward = '192.0.2.1:14550'")
	_, err := RecordedProfile(Encode(mustLoad(t, Options{File: file, Simulate: true})), nil)
	testkit.Check(t, err)
}
