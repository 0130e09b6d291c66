package configs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"falconer/core/mission"
)

const hop = `format = 1
return_height_m = 3
step = [
  { do = "Takeoff", height_m = 2 },
  { do = "goto", at = "Far Post" },
  { do = "land" },
]
[points]
"far post" = { north_m = 3, east_m = 4 }
`

func TestBuiltInMissionsCompileForTheirVehicleAndForLab(t *testing.T) {
	missions, failures := Missions("")
	if len(failures) > 0 || len(missions) == 0 {
		t.Fatal(len(missions), failures)
	}
	for _, m := range missions {
		for _, vehicle := range []string{m.Vehicle, DefaultVehicle} {
			if _, err := mission.Compile(m, mustLoad(t, Options{Vehicle: vehicle}), mission.Survey{}); err != nil {
				t.Errorf("%s: %v", vehicle, err)
			}
		}
		lines := strings.Split(m.Text, "\n")
		for _, step := range m.Steps {
			if line := lines[step.Line-1]; line != `do = "`+string(step.Do)+`"` {
				t.Errorf("%s: %s is placed at %q", m.Name, step.Do, line)
			}
		}
	}
}

func TestInlineTablesKeepTheirLines(t *testing.T) {
	path := write(t, "Hop.toml", hop)
	for _, name := range []string{path, "hop"} {
		m, err := LoadMission(name, filepath.Dir(path))
		if err != nil {
			t.Fatal(err)
		}
		second := m.Steps[1]
		if m.Name != "Hop" || m.File != path || m.Text != hop || second.Line != 5 || m.Points[second.At].Line != 9 {
			t.Errorf("got %+v", m)
		}
	}
}

func TestBrokenAndClashingUserMissionsAreReported(t *testing.T) {
	dir := filepath.Dir(write(t, "hop.toml", hop))
	for name, text := range map[string]string{"broken.toml": "format = 9", "parcel.toml": hop, "notes.txt": "?"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	missions, failures := Missions(dir)
	if len(missions) != len(embeddedNames("missions"))+1 || len(failures) != 2 {
		t.Fatal(len(missions), failures)
	}
	wantError(t, failures[1], "the name parcel is taken")
	_, err := LoadMission("broken", dir)
	wantError(t, err, "broken.toml:1: format 9")
	_, err = LoadMission("hopp", dir)
	wantError(t, err, "did you mean hop?")
}

func TestMissionErrorsSayWhereAndWhy(t *testing.T) {
	for text, want := range map[string]string{
		"[[steps]]\ndo = 'land'":                        "a.toml:2: unknown key steps; did you mean step?",
		"[step]\ndo = 'land'":                           "double brackets",
		"[[step]]\ndo = 'land'\n[[step]]\ndo = 'grasb'": `a.toml:5: step[2].do: unknown word "grasb"; did you mean grasp?`,
		"[[step]]\nheight = 2":                          "did you mean height_m?",
		"[points.a]\nlatitude_deg = 91":                 "a.toml:3: points.a.latitude_deg: must be from -90 to 90",
		"name = '../up'":                                "a.toml:2: \"../up\" cannot name a run's file",
		"[step]\ndo = 'land'\n[step]":                   "a.toml:4: not valid TOML: write each one as [[step]]",
		"[[step]]\ndo = 'wait'\ndo = 'land'":            "a.toml:4: not valid TOML: start each step with a line of [[step]]",
		"[[step]]\ndo = 'rtl'":                          "choose from: takeoff, goto,",
		"[[step]]\nlat = 47":                            "did you mean latitude_deg?",
		"[[step]]\nwest_m = 5":                          "write it as a negative east_m",
		"[points.a]\nsouth_m = 5":                       "write it as a negative north_m",
		"[[step]]\nreturn_height_m = 3":                 "it belongs above the first table",
		"height_m = 2":                                  "it belongs in [points.NAME] or in [[step]]",
		"[[step]]\nspeed_mps = 1":                       "it belongs in the vehicle's profile",
		"base = 'lab'":                                  "a.toml:2: this is a vehicle profile, not a mission",
		"vehicle = 'lob'":                               "did you mean lab?",
	} {
		_, err := LoadMission(write(t, "a.toml", "format = 1\n"+text), "")
		wantError(t, err, want)
	}
}

func TestAMissionFileNamedWithoutItsExtensionIsPointedOut(t *testing.T) {
	t.Chdir(filepath.Dir(write(t, "errand.toml", hop)))
	_, err := LoadMission("errand", "")
	wantError(t, err, "did you mean errand.toml?")
}

func FuzzMission(f *testing.F) {
	f.Add(hop)
	f.Add("format = 1\n[[step]]\ndo = 'wait'\nseconds = 1\n[points.a]\n")
	lab, err := LoadProfile(Options{})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := parse("a.toml", []byte(text))
		if err != nil {
			return
		}
		m, err := buildMission(d)
		if err != nil {
			return
		}
		for _, step := range m.Steps {
			if step.Line < 1 || step.Line > strings.Count(m.Text, "\n")+1 {
				t.Fatalf("a step is on line %d", step.Line)
			}
		}
		if plan, err := mission.Compile(m, lab, mission.Survey{}); err == nil && len(plan.Phases) < len(m.Steps) {
			t.Fatalf("%d steps gave %d phases", len(m.Steps), len(plan.Phases))
		}
	})
}
