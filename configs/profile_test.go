package configs

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"falconer/core/profile"
)

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustLoad(t *testing.T, options Options) *profile.Profile {
	t.Helper()
	p, err := LoadProfile(options)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func TestBuiltInVehiclesAreSimulatedAndSurviveEncoding(t *testing.T) {
	for _, vehicle := range Vehicles() {
		p := mustLoad(t, Options{Vehicle: vehicle})
		for _, connection := range p.Connections() {
			if *connection.Link != profile.SimLink {
				t.Errorf("%s: %s has the link %q", vehicle, connection.Name, *connection.Link)
			}
		}
		if back := mustLoad(t, Options{File: write(t, "back.toml", Encode(p))}); !reflect.DeepEqual(p, back) {
			t.Errorf("%s came back as %+v", vehicle, back)
		}
	}
}

func TestLaterLayersWin(t *testing.T) {
	file := write(t, "mine.toml", "format = 1\nbase = 'lab'\n[fence]\nradius_m = 30\nceiling_m = 9\n[parcel.markers]\noffsets_m = [0.01]\n")
	p := mustLoad(t, Options{File: file, Sets: []string{
		"fence.radius_m=40", "Fence.Radius_M = 45", "control.variant=Paper", "parcel.markers.size_m=.03",
		"camera.position_m=[0, 0.1, 0.2]", "sim.target_floating=TRUE", "name=007",
	}})
	got := []any{
		p.Vehicle.SpeedMps, p.Vehicle.MassKg, p.Fence, p.Control.Variant,
		p.Parcel.Markers, p.Camera.PositionM, p.Sim.TargetFloating, p.Name,
	}
	want := []any{
		2.0, 35.0, profile.Fence{RadiusM: 45, CeilingM: 9}, "paper",
		profile.MarkerRow{SizeM: 0.03, OffsetsM: []float64{0.01}}, profile.Triple{0, 0.1, 0.2}, true, "007",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAFileIsNeverSimulatedUnasked(t *testing.T) {
	p := mustLoad(t, Options{File: write(t, "kestrel.toml", "format = 1")})
	if p.Autopilot.Link != "" || p.Name != "kestrel" || p.Gripper.Fitted {
		t.Errorf("got link %q, name %q, gripper %v", p.Autopilot.Link, p.Name, p.Gripper.Fitted)
	}
}

func TestFilesAreFoundFromTheProfilesFolder(t *testing.T) {
	file := write(t, "a.toml", "format = 1\nautopilot.signing_key_file = 'key'\ncamera.calibration = '/lens.yaml'")
	p := mustLoad(t, Options{File: file})
	if p.Autopilot.SigningKeyFile != filepath.Join(filepath.Dir(file), "key") || p.Camera.Calibration != "/lens.yaml" {
		t.Errorf("got %q and %q", p.Autopilot.SigningKeyFile, p.Camera.Calibration)
	}
}

func TestWaysOfSavingAProfileAgree(t *testing.T) {
	const plain = "format = 1\nbase = \"courier\"\n[control]\nvariant = \"paper\"\nretries = 5\nstand_off_m = 1.0\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	if err != nil {
		t.Fatal(err)
	}
	want := mustLoad(t, Options{File: write(t, "a.toml", plain)})
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(plain, "\n", "\r\n"),
		"byte-order mark": "\ufeff" + plain,
		"UTF-16":          wide,
		"capitals":        strings.ToUpper(plain),
		"numbers":         strings.NewReplacer("5", "5.0", "1.0", "1", "= 1\n", "= 1.0\n").Replace(plain),
		"spacing":         strings.NewReplacer(" = ", "\t=", "paper", " paper ", "[", "  [ ").Replace(plain),
	} {
		if got := mustLoad(t, Options{File: write(t, "a.toml", text)}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got.Control)
		}
	}
}

func TestProfileErrorsSayWhereAndWhy(t *testing.T) {
	const top = "format = 1\n"
	for _, c := range []struct{ text, want string }{
		{"", "a.toml: format is missing"},
		{"format = 2\nnovelty = 1", "a.toml:1: format 2 needs a newer Falconer"},
		{"format = 0", "format must be 1"},
		{top + "base = 'curier'", `a.toml:2: base: unknown vehicle "curier"; did you mean courier?`},
		{top + "[vehicle]\nmass = 3", "a.toml:3: unknown key vehicle.mass; did you mean mass_kg?"},
		{top + "[sim]\nmass_kg = 3", "a.toml:3: unknown key sim.mass_kg; it belongs in [vehicle] or in [parcel]"},
		{top + "[parcel]\nsize_m = 0.05", "it belongs in [parcel.markers] or in [perch.markers]"},
		{top + "[autopilot]\nforward = '192.0.2.1:14550'", "a.toml:3: autopilot.forward: "},
		{top + "[fense]", "a.toml:2: unknown key fense; did you mean fence?"},
		{top + "[sim]\nautopilot = 'px5'", "a.toml:3: sim.autopilot: unknown word \"px5\"; did you mean px4?"},
		{top + "sim.wind_mps = nan", "a.toml:2: sim.wind_mps: must be a finite number"},
		{top + "sim.wind_mps = 31", "must be from 0 to 30, not 31"},
		{top + "sim.wind_mps = '3'", `must be a number, not the text "3"`},
		{top + "sim.wind_mps = 2,5", "a.toml:2: not valid TOML"},
		{top + "control.retries = 1.5", "must be a whole number"},
		{top + "claw.fitted = 1", "must be true or false"},
		{top + "camera.position_m = [0, 0]", "needs 3 values, not 2"},
		{top + "camera.position_m = [\n0,\n9,\n0]", "a.toml:4: camera.position_m[2]: must be from -3 to 3"},
		{top + "[fence]\nradius_m = 5\nRadius_m = 6", "are the same key"},
		{top + "name = 'caf\xe9'", "save the file as UTF-8"},
		{top + "base = 'courier'\n[parcel]\nwidth_m = 0.5", "a.toml:4: parcel.width_m: these jaws grip"},
		{top + "[autopilot]\nlink = 'ttyACM0'", "a.toml:3: autopilot.link: "},
		{top + "[[step]]\ndo = 'land'", "this is a mission"},
		{top + strings.Repeat("#", maxFileBytes), "limit of 1 MiB"},
		{top + "a = [" + strings.Repeat("1,", maxEntries) + "]", "limit of 20000 keys"},
		{top + strings.Repeat("a.", 1000) + "a = 1", "too deeply nested"},
	} {
		_, err := LoadProfile(Options{File: write(t, "a.toml", c.text)})
		wantError(t, err, c.want)
	}
	_, err := LoadProfile(Options{File: write(t, "a.toml", top+"base = 'lab'"), Vehicle: "courier"})
	wantError(t, err, "a.toml:2: the file's base is lab")
}

func TestSetErrorsQuoteTheSetting(t *testing.T) {
	for setting, want := range map[string]string{
		"sim.wind_mps":       "write it as section.key=value",
		"sim.wind=3":         "--set sim.wind=3: unknown key sim.wind; did you mean wind_mps?",
		"wind_mps=3":         "it belongs in [sim]",
		"sim.wind_mps=fast":  `must be a number, not the text "fast"`,
		"sim.wind_mps=inf":   "must be a finite number",
		"sim=3":              "must be a table",
		"sim.wind_mps.x=3":   "must be a number, not a table",
		"base=courier":       "--vehicle chooses",
		"parcel.width_m=0.5": "--set parcel.width_m=0.5: parcel.width_m: these jaws",
	} {
		_, err := LoadProfile(Options{Sets: []string{setting}})
		wantError(t, err, want)
	}
}

func TestConflictWithARunningProfile(t *testing.T) {
	running := mustLoad(t, Options{Vehicle: "courier", Sets: []string{"sim.wind_mps=4"}})
	same := write(t, "same.toml", Encode(running))
	for _, agrees := range []Options{{}, {Vehicle: "Courier"}, {Sets: []string{"sim.wind_mps=4.0"}}, {File: same}} {
		if err := Conflict(running, agrees); err != nil {
			t.Errorf("%+v: %v", agrees, err)
		}
	}
	wantError(t, Conflict(running, Options{Vehicle: "lab"}), "asks for lab")
	wantError(t, Conflict(running, Options{Sets: []string{"sim.wind_mps=5"}}), "other settings")
	wantError(t, Conflict(running, Options{File: write(t, "a.toml", "format = 1")}), "a.toml has other settings")
}

func TestATemplateIsItsVehicleWithNoLinks(t *testing.T) {
	setting := regexp.MustCompile(`(?m)^# (\w+ = )`)
	for _, vehicle := range Vehicles() {
		want := mustLoad(t, Options{Vehicle: vehicle})
		connections := want.Connections()
		for _, connection := range connections {
			*connection.Link = ""
		}
		text, err := Template(vehicle)
		if err != nil {
			t.Fatal(err)
		}
		if links := strings.Count(text, "\nlink = "); links != len(connections) {
			t.Errorf("%s has %d links to fill in", vehicle, links)
		}
		for _, text := range []string{text, setting.ReplaceAllString(text, "$1")} {
			if got := mustLoad(t, Options{File: write(t, "a.toml", text)}); !reflect.DeepEqual(got, want) {
				t.Errorf("%s loaded as %+v", vehicle, got)
			}
		}
	}
}

func FuzzProfile(f *testing.F) {
	f.Add("format = 1\nbase = 'lab'\n[arm]\nstow_path_deg = [[0, -125, 105]]", "sim.wind_mps=3")
	f.Add("format = 1\nclaw = { fitted = true, scale = 2 }", "perch.markers.offsets_m=[0]")
	f.Fuzz(func(t *testing.T, text, setting string) {
		load := func(text string, sets ...string) (*profile.Profile, error) {
			d, err := parse("a.toml", []byte(text))
			if err != nil {
				return nil, err
			}
			return buildProfile(d, Options{File: "a.toml", Sets: sets})
		}
		p, err := load(text, setting)
		if err != nil {
			if strings.ContainsAny(err.Error(), "\x1b\n") {
				t.Fatalf("control character in %q", err)
			}
			return
		}
		if back, err := load(Encode(p)); err != nil || !reflect.DeepEqual(p, back) {
			t.Fatalf("%+v came back as %+v, %v", p, back, err)
		}
	})
}

func TestAPerchThatIsNotRoundNeedsTheUsersOwnMeasurement(t *testing.T) {
	options := Options{Vehicle: "percher", Sets: []string{"perch.round=false"}}
	_, err := LoadProfile(options)
	wantError(t, err, "needs perch.measured_slip_deg")
	options.Sets = append(options.Sets, "perch.measured_slip_deg=12")
	if got := mustLoad(t, options).Perch.MeasuredSlipDeg; got != 12 {
		t.Errorf("the slip angle is %g", got)
	}
}
