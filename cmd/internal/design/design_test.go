package design

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"falconer/cmd/internal/usage"
	"falconer/core/geom"
)

// Valid command lines, to which a test adds flags. Of two like flags the last counts.
const claw, gripper = "claw --diameter-mm 40 --load-kg 0.3 ", "gripper --width-mm 120 --mass-kg 0.2 "

func run(line string, more ...string) (string, error) {
	var out strings.Builder
	command := Command()
	command.SilenceErrors, command.SilenceUsage = true, true
	command.SetOut(&out)
	command.SetArgs(append(append([]string{}, strings.Fields(line)...), more...))
	err := command.Execute()
	return out.String(), err
}

func TestJSONFigures(t *testing.T) {
	for line, want := range map[string]map[string]float64{
		claw:                              {"max_tilt_deg": 7.05, "squeeze_n": 0.85 * 0.3 * 9.81, "diameter_mm": 40, "lever_mm": 200},
		claw + "--friction 0.25 --talons": {"max_tilt_deg": 7.05, "friction": 0.25},
		claw + "--pad Rigid":              {"squeeze_n": 0},

		"claw --diameter-mm 80 --load-kg 1 --scale 2 --lever-mm 400":     {"max_tilt_deg": 7.05, "squeeze_n": 0.85 * 9.81},
		"gripper --width-mm 220 --mass-kg 1 --acceleration-mps2 0":       {"jaw_angle_deg": 0, "jaw_force_n": 9.81 / 1.6},
		"gripper --width-mm 220 --mass-kg 1 --friction 0.5 --arm-mm 200": {"jaw_angle_deg": 60, "jaw_torque_nm": 2.4},

		gripper: {"jaw_angle_deg": 60, "jaw_force_n": 1.5, "jaw_torque_nm": 0.15, "min_gear_ratio": 3},

		gripper + "--motor-torque-nm 0.01":                     {"min_gear_ratio": 30},
		gripper + "--gears 10:20,2:3 --gear-efficiency 1":      {"gear_ratio": 3, "payload_margin": 1, "grip_force_n": 1.5},
		gripper + "--width-mm 20 --max-angle-deg 95":           {"jaw_angle_deg": 90},
		gripper + "--width-mm 200 --pivot-mm 60 --inset-mm 10": {"jaw_angle_deg": 60},
	} {
		out, err := run(line, "--json")
		var fields map[string]json.RawMessage
		if err := errors.Join(err, json.Unmarshal([]byte(out), &fields)); err != nil {
			t.Errorf("%s: %v", line, err)
			continue
		}
		for key, value := range want {
			var got float64
			if err := json.Unmarshal(fields[key], &got); err != nil || math.Abs(got-value) > 0.006*value+1e-5 {
				t.Errorf("%s: %s = %s, want %g", line, key, fields[key], value)
			}
		}
	}
}

func TestJSONWarningsAreAlwaysAList(t *testing.T) {
	for load, want := range map[string]string{"0.3": `"warnings":[]`, "0.5": `"warnings":["overload`} {
		if out, err := run("claw --json --diameter-mm 40 --load-kg " + load); err != nil || !strings.Contains(out, want) {
			t.Errorf("%s kg gave %q, %v", load, out, err)
		}
	}
}

func TestClawFitsASmallTerminal(t *testing.T) {
	for line, want := range map[string]string{
		"claw --diameter-mm 40 --load-kg 0.3":                "max_tilt_deg  7.05\n",
		"claw --diameter-mm 30 --load-kg 0.3":                "squeeze_n     0.4",
		"claw --diameter-mm 60 --load-kg 9999":               "warning: lift-off",
		"claw --diameter-mm 6000 --load-kg 9999 --scale 100": "warning: overload",
	} {
		out, err := run(line)
		if err != nil || !strings.Contains(out, want) {
			t.Fatalf("%s gave %q, %v", line, out, err)
		}
		if !strings.ContainsFunc(out, func(r rune) bool { return r > '\u2800' && r <= '\u28ff' }) {
			t.Errorf("%s drew nothing", line)
		}
		if rows := strings.Count(out, "\n"); rows >= 24 {
			t.Errorf("%s takes %d rows", line, rows)
		}
		for row := range strings.SplitSeq(out, "\n") {
			if utf8.RuneCountInString(row) > 80 {
				t.Errorf("%s: too wide: %q", line, row)
			}
		}
	}
}

func TestGripperPrintsItsFigures(t *testing.T) {
	const want = "jaw_angle_deg   60.00\njaw_force_n     1.500\njaw_torque_nm   0.1500\nmin_gear_ratio  3.00\n" +
		"gear_ratio      54.00\nrate_deg_per_s  34.4\ngrip_force_n    17.28\n" +
		"max_mass_kg     2.304\npayload_margin  11.52\nholds           true\n"
	if out, err := run("gripper --width-mm 120 --mass-kg 0.2"); err != nil || out != want {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestSVGFile(t *testing.T) {
	const line = "claw --diameter-mm 40 --load-kg 0.3 --svg"
	path := filepath.Join(t.TempDir(), "claw.svg")
	if _, err := run(line, path); err != nil {
		t.Fatal(err)
	}
	if svg, err := os.ReadFile(path); err != nil || !strings.Contains(string(svg), "perch 40 mm") {
		t.Errorf("wrote %q, %v", svg, err)
	}
	if _, err := run(line, filepath.Join(t.TempDir(), "missing", "claw.svg")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing folder gave %v", err)
	}
}

func TestBadInputIsAUsageError(t *testing.T) {
	for line, cause := range map[string]string{
		"":                                 "claw or gripper",
		"wing":                             "wing",
		"claw --load-kg 0.3":               "--diameter-mm is required",
		"claw --diameter-mm 40":            "--load-kg is required",
		claw + "extra":                     "extra",
		claw + "--diameter-mm NaN":         "diameter",
		claw + "--diameter-mm 5":           "from 30 to 60 mm",
		claw + "--load-kg -1":              "load",
		claw + "--friction Inf":            "friction",
		claw + "--lever-mm -1":             "lever",
		claw + "--scale 0":                 "scale",
		claw + "--pad soft":                "chain or rigid",
		"gripper --width-mm 120":           "--mass-kg is required",
		gripper + "--width-mm 221":         "92.5 to 220.0 mm",
		gripper + "--width-mm 90":          "92.5 to 220.0 mm",
		gripper + "--mass-kg NaN":          "--mass-kg",
		gripper + "--gears 0:30":           "driving:driven",
		gripper + "--gears 30":             "driving:driven",
		gripper + "--friction 0":           "--friction",
		gripper + "--acceleration-mps2 -1": "--acceleration-mps2",
	} {
		out, err := run(line)
		if _, isUsage := errors.AsType[usage.Error](err); !isUsage || !strings.Contains(err.Error(), cause) || out != "" {
			t.Errorf("%q gave %q, %v; want a usage error about %q", line, out, err, cause)
		}
	}
}

func FuzzGearRatio(f *testing.F) {
	f.Add("1:30, 20 : 36")
	f.Add("100000:1,0:1,1:2:3")
	f.Fuzz(func(t *testing.T, train string) {
		if ratio, err := gearRatio(strings.Split(train, ",")); err == nil && (ratio <= 0 || !geom.Finite(ratio)) {
			t.Errorf("%q has a ratio of %g", train, ratio)
		}
	})
}
