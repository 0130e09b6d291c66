package configs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestSlipsAreRefusedByNameAndLine(t *testing.T) {
	for line, want := range map[string]string{
		"vehicle.mass_kg = 2,5":                  "not a comma",
		"camera.position_m = [0, 0, 0,03]":       "not a comma",
		"vehicle.mass_kg = .5":                   "a digit on each side",
		"vehicle.mass_kg = 5.":                   "a digit on each side",
		"vehicle.mass_kg = NaN":                  "finite",
		"vehicle.mass_kg = nan":                  "finite",
		"vehicle.mass_kg = -2":                   "must be from",
		"vehicle.mass_kg = 2.5 kg":               "leave out the unit",
		"gripper.fitted = True":                  "in lower case",
		"gripper.link = /dev/ttyACM0":            "in quotes",
		"name = “kestrel”":                       "curly quotes",
		"base = torchbearer":                     "put text in quotes",
		"name = falcon":                          "put text in quotes",
		"camera.dictionary = 4x4_50":             "put text in quotes",
		"gripper.fitted = no":                    "true or false",
		"vehicle.mass_kg = 2kg":                  "leave out the unit",
		"vehicle.mass_kg =":                      "no value",
		"vehicle.mass_kg: 2":                     "not a colon",
		"camera.yaw_deg = −5":                    "minus sign",
		"camera.position_m = 0,0,0.1":            "square brackets",
		"camera.position_m = (0, 0, 0.1)":        "square brackets",
		"fence = { radius_m = 9 ceiling_m = 5 }": "a comma between",
		"fence = { radius_m: 9 }":                "not a colon",
		"// mine":                                "starts with #",
		"format = 1e0":                           "already defined",
		"format = true":                          "already defined",
	} {
		_, err := LoadProfile(Options{File: write(t, "own.toml", "format = 1\r\n"+line+" # was 1,05\r\n")})
		for _, part := range []string{"own.toml:2:", strings.Fields(line)[0], want} {
			wantError(t, err, part)
		}
	}
}

func TestSuggestionsAreNearOrElseComplete(t *testing.T) {
	valid := []string{"", "hold", "max_deg", "max_burn_s", "stop-motors"}
	const all = "choose from: hold, max_deg, max_burn_s, stop-motors"
	for word, want := range map[string]string{
		"HODL": "did you mean hold?", "max": "did you mean max_deg or max_burn_s?", "stop-motor": "did you mean stop-motors?",
		"stop": all, "ho": all, "": all,
	} {
		if got := Suggest(word, valid); got != want {
			t.Errorf("%q: %s", word, got)
		}
	}
}

func TestPastedSpacesAreSpacesExceptInAPath(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "vols d'été")
	text := "\ufeff# Léa's\r\nformat\u00a0=\u202f1\r\n\u00a0 [vehicle]\u200b\r\nmass_kg = 5\u00a0\r\n[camera]\r\ncalibration = 'caméra\u00a01.yaml'\r\n"
	if err := os.CopyFS(folder, fstest.MapFS{"own.toml": {Data: []byte(text)}}); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	p := mustLoad(t, Options{File: "own.toml"})
	if want := filepath.Join(folder, "caméra\u00a01.yaml"); p.Vehicle.MassKg != 5 || p.Camera.Calibration != want {
		t.Errorf("got %g kg and %q, want 5 and %q", p.Vehicle.MassKg, p.Camera.Calibration, want)
	}
}
