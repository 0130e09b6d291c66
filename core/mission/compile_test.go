package mission_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"falconer/configs"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/profile"
)

func vehicle(t testing.TB, name string, sets ...string) *profile.Profile {
	t.Helper()
	p, err := configs.LoadProfile(configs.Options{Vehicle: name, Sets: sets})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// Steps, as the insides of inline tables.
const (
	takeoff  = `do = "takeoff", height_m = 2`
	grasp    = `do = "grasp", north_m = 4, east_m = 0, height_m = 1`
	handover = `do = "handover", north_m = 0, east_m = 9, height_m = 3`
	release  = `do = "release", north_m = 4, east_m = 3, height_m = 1`
	getFire  = `do = "light", fire = "get", north_m = 9, east_m = 0, height_m = 1.5, heading_deg = 0`
	setFire  = `do = "light", fire = "make", north_m = 9, east_m = 6, height_m = 1.5, heading_deg = 0`
	perch    = `do = "perch", north_m = -5, east_m = 0, height_m = 1.5`
	unperch  = `do = "unperch"`
	extend   = `do = "switch-claws", mode = "hyperextended"`
	curl     = `do = "switch-claws", mode = "perched"`
	walk     = `do = "walk", distance_m = 1`
	land     = `do = "land"`
	home     = `do = "return"`
)

const (
	returnLine    = 2
	pointsLine    = 3
	firstStepLine = 5
)

// file is a mission with one step a line.
type file struct {
	top, points string // the first replaces a return height of 3 m
	steps       []string
}

func steps(list ...string) file { return file{steps: list} }

func (f file) load(t testing.TB) mission.Mission {
	t.Helper()
	if f.top == "" {
		f.top = "return_height_m = 3"
	}
	text := "format = 1\n" + f.top + "\npoints = {" + f.points + "}\nstep = [\n"
	for _, step := range f.steps {
		text += "{" + step + "},\n"
	}
	path := filepath.Join(t.TempDir(), "a.toml")
	if err := os.WriteFile(path, []byte(text+"]"), 0o600); err != nil {
		t.Fatal(err)
	}
	m, err := configs.LoadMission(path, "")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func mustCompile(t testing.TB, m mission.Mission, p *profile.Profile, survey mission.Survey) mission.Plan {
	t.Helper()
	plan, err := mission.Compile(m, p, survey)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func names(plan mission.Plan) string {
	var list []string
	for _, phase := range plan.Phases {
		list = append(list, phase.Name)
	}
	return strings.Join(list, " ")
}

func TestBuiltInMissionsHaveTheSamePhasesOnTheirVehicleAndOnLab(t *testing.T) {
	for name, want := range map[string]string{
		"parcel":    "takeoff approach grasp carry release depart land",
		"handover":  "takeoff rendezvous handover carry release return land",
		"get-fire":  "takeoff approach get-fire stow return land",
		"make-fire": "takeoff approach make-fire stow return land",
		"relay":     "takeoff approach get-fire approach make-fire stow return land",
		"perch":     "takeoff approach perch rest unperch return land",
		"walk":      "claws walk",
		"tour":      "takeoff approach grasp carry release approach get-fire approach make-fire stow approach perch rest unperch return land claws walk",
	} {
		m, err := configs.LoadMission(name, "")
		if err != nil {
			t.Fatal(err)
		}
		for _, on := range []string{m.Vehicle, "lab"} {
			plan := mustCompile(t, m, vehicle(t, on), mission.Survey{})
			if names(plan) != want || plan.Flies == (name == "walk") || plan.Unplaced != "" {
				t.Errorf("%s on %s: %s, flies %v, unplaced %q", name, on, names(plan), plan.Flies, plan.Unplaced)
			}
		}
	}
}

func TestUnusualOrdersGiveTheirPhases(t *testing.T) {
	const turn, pause = `do = "goto", heading_deg = 90`, `do = "wait", seconds = 2`
	for want, f := range map[string]file{
		"takeoff approach grasp return land takeoff carry release return land":    steps(takeoff, grasp, home, takeoff, release, home),
		"claws takeoff approach perch wait":                                       steps(curl, takeoff, perch, pause),
		"takeoff approach get-fire goto wait approach make-fire stow land":        steps(takeoff, getFire, turn, pause, setFire, land),
		"takeoff approach make-fire stow approach get-fire stow return land":      steps(takeoff, setFire, getFire, home),
		"takeoff approach get-fire stow approach grasp approach mine stow land":   steps(takeoff, getFire, grasp, setFire+`, name = "mine"`, land),
		"approach grasp carry release approach get-fire stow gate approach grasp": steps(`do = "grasp"`, `do = "release"`, `do = "light", fire = "get"`, `do = "gate", text = "Next"`, `do = "grasp"`),
	} {
		if got := names(mustCompile(t, f.load(t), vehicle(t, "lab"), mission.Survey{})); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRefusalsNameTheLineAndTheRemedy(t *testing.T) {
	step := func(number int) int { return firstStepLine + number - 1 }
	const low = `do = "takeoff", height_m = 1`
	for _, c := range []struct {
		vehicle string // and then any settings
		file    file
		line    int
		want    string
	}{
		{"lab", steps(), 0, "needs 1 to 1000"},
		{"lab", steps(takeoff, `height_m = 1`), step(2), "no do key"},
		{"lab", steps(`do = "takeoff"`), step(1), "needs height_m"},
		{"lab", steps(takeoff, land+", seconds = 1"), step(2), "does not take seconds"},
		{"lab", steps(takeoff, `do = "goto"`), step(2), "needs a position"},
		{"lab", steps(extend, `do = "walk", distance_m = 0`), step(2), "must not be zero"},

		{"percher", steps(takeoff, grasp), step(2), "gripper.fitted"},
		{"courier", steps(takeoff, getFire), step(2), "torch.fitted"},
		{"courier", steps(curl), step(1), "claw.fitted"},
		{"percher legs.fitted=false", steps(extend, walk), step(2), "legs.fitted"},
		{"percher legs.support=none", steps(extend, walk), step(2), "legs.support"},
		{"lab torch.igniter=false", steps(takeoff, getFire, grasp, setFire), step(4), "get fire first"},

		{"lab", steps(grasp, takeoff), step(1), "add a takeoff"},
		{"lab", steps(takeoff, release), step(2), "add a grasp"},
		{"lab", steps(takeoff, grasp, grasp), step(3), "release it first"},
		{"lab", steps(curl, takeoff, grasp, perch), step(4), "release it first"},
		{"courier", steps(takeoff, handover, release, handover), step(4), "one parcel"},
		{"lab", steps(takeoff, unperch), step(2), "add a perch"},
		{"lab", steps(curl, takeoff, perch, land), step(4), "add an unperch"},
		{"lab", steps(takeoff, extend), step(2), "add a land or return"},
		{"lab", steps(takeoff, perch), step(2), "add a switch-claws"},
		{"lab", steps(curl, walk), step(2), "must be hyperextended"},
		{"lab", steps(takeoff, grasp), step(2), "ends in the air"},
		{"lab", steps(extend, `do = "grasp"`, walk), step(3), "hands"},
		{"lab", steps(takeoff, getFire, `do = "wait", seconds = 230`, setFire, home), step(4), "max_burn_s"},

		{"lab", steps(takeoff, `do = "grasp", height_m = 1`), step(2), "needs at,"},
		{"lab", steps(takeoff, `do = "grasp", north_m = 4, east_m = 0`), step(2), "needs height_m"},
		{"lab", steps(takeoff, `do = "light", fire = "get", north_m = 9, east_m = 0, height_m = 2`), step(2), "needs heading_deg"},
		{"lab", steps(takeoff, `do = "goto", latitude_deg = 4`), step(2), "needs both latitude_deg"},
		{"lab", steps(takeoff, grasp+", latitude_deg = 4"), step(2), "not both"},
		{"lab", file{points: "a = {}", steps: []string{takeoff, `do = "goto", at = "b"`}}, step(2), "[points] has: a"},
		{"lab", file{points: "a = {}", steps: []string{takeoff, grasp + `, at = "a"`}}, step(2), "at or coordinates"},
		{"lab", file{points: "unused = {north_m = 1}", steps: []string{takeoff, land}}, pointsLine, "needs both north_m"},

		{"lab", steps(takeoff, `do = "goto", north_m = 42, east_m = 42`), step(2), "keep within 59.00 m"},
		{"lab", file{points: "a = {north_m = 70, east_m = 0}", steps: []string{takeoff, `do = "goto", at = "a"`}}, step(2), "at a (line 3)"},
		{"lab", steps(`do = "takeoff", height_m = 19.1`), step(1), "keep to 19.00 m"},
		{"courier", steps(takeoff, `do = "grasp", north_m = 4, east_m = 0, height_m = 0.17`), step(2), "the least is 0.18 m"},
		{"lab", steps(extend, takeoff, `do = "goto", north_m = 58.5, east_m = 0`, land, walk), step(5), "leaves the fence"},
		{"lab", file{top: "# none", steps: []string{curl, takeoff, land}}, step(2), "needs return_height_m"},
		{"lab", file{top: "return_height_m = 20", steps: []string{takeoff, land}}, returnLine, "to 19.00"},
		{"lab", file{top: "return_height_m = 1.5", steps: []string{takeoff, grasp, getFire, home}}, returnLine, "from 1.80 to 19.00 to be above the target of line 7"},

		{"courier", steps(takeoff, grasp, release, land), step(4), "target of line 7; add a goto"},
		{"percher", steps(curl, takeoff, perch, unperch, land), step(5), "target of line 7; add a goto"},
		{"courier", file{points: "a = {height_m = 1}", steps: []string{takeoff, grasp, `do = "release", at = "a"`, land}}, step(4), "add a goto"},
		{"courier", steps(takeoff, grasp, `do = "release", north_m = 1, east_m = 0, height_m = 1`, home), step(1), "away from the arming point"},
		{"courier", steps(low, `do = "goto", north_m = 8, east_m = 0`, grasp, home), step(2), "above 1.30 m"},
		{"lab", steps(low, strings.Replace(getFire, "heading_deg = 0", "heading_deg = 180", 1), home), step(2), "go round it"},
	} {
		words := strings.Fields(c.vehicle)
		_, err := mission.Compile(c.file.load(t), vehicle(t, words[0], words[1:]...), mission.Survey{})
		var refusal mission.Error
		if !errors.As(err, &refusal) || refusal.Line != c.line || !strings.Contains(refusal.Reason, c.want) {
			t.Errorf("got %v, want line %d and %q", err, c.line, c.want)
		}
	}
}

func TestAPrintedLimitIsAccepted(t *testing.T) {
	f := file{top: "return_height_m = 18.6", steps: []string{
		takeoff, `do = "grasp", north_m = 59, east_m = 0, height_m = 0.18`, `do = "release", north_m = 0, east_m = 59, height_m = 18.3`, home,
	}}
	mustCompile(t, f.load(t), vehicle(t, "courier"), mission.Survey{})
}

func TestAGotoAfterATargetStartsFromTheVehicleNotTheTarget(t *testing.T) {
	const turn = `do = "goto", heading_deg = 90`
	plan := mustCompile(t, steps(takeoff, grasp, turn, getFire, turn, land).load(t), vehicle(t, "lab"), mission.Survey{})
	// lab stands off by 0.7 m with its gear 0.11 m below the jaws, and reaches 1.02 m ahead.
	for index, want := range map[int]geom.Vec3{3: geom.V(4, 0, -1.59), 7: geom.V(7.68, 0, -1.8), 8: geom.V(7.68, 0, 0)} {
		if phase := plan.Phases[index]; phase.Site.Position.Sub(want).Norm() > 1e-9 {
			t.Errorf("%s is at %v, want %v", phase.Name, phase.Site.Position, want)
		}
	}
}

func TestTheSurveyPlacesPoints(t *testing.T) {
	m := file{
		points: "stand = {height_m = 1, heading_deg = 10}, tray = {latitude_deg = 60.0001, longitude_deg = 10.0002, height_m = 1}",
		steps:  []string{takeoff, `do = "grasp", at = "stand", heading_deg = 270`, `do = "release", at = "tray", height_m = 2`, home},
	}.load(t)
	courier := vehicle(t, "courier")
	var survey mission.Survey
	if got := mustCompile(t, m, courier, survey).Unplaced; got != "capture the point stand" {
		t.Errorf("at a desk: %q", got)
	}
	survey.Captured = map[string]geom.Vec3{"stand": geom.V(3, -4, -0.4)}
	if got := mustCompile(t, m, courier, survey).Unplaced; !strings.Contains(got, "global position fix") {
		t.Errorf("with no fix: %q", got)
	}
	survey.Here = device.Measured(geom.LatLon{LatitudeDeg: 60, LongitudeDeg: 10}, 0)
	plan := mustCompile(t, m, courier, survey)
	stand, tray := plan.Phases[2].Site, plan.Phases[4].Site
	if plan.Unplaced != "" || stand.Position != geom.V(3, -4, -1) || math.Abs(stand.Heading+math.Pi/2) > 1e-9 {
		t.Errorf("unplaced %q, stand %+v", plan.Unplaced, stand)
	}
	// A degree of latitude is about 111 km, and at 60 degrees one of longitude is half that.
	if tray.Position.Sub(geom.V(11.13, 11.13, -2)).Norm() > 0.05 || tray.Oriented {
		t.Errorf("tray %+v", tray)
	}
	survey.Captured["stand"] = geom.V(70, 0, 0)
	if _, err := mission.Compile(m, courier, survey); err == nil {
		t.Error("a point captured outside the fence was accepted")
	}
}

func TestOnlyGatesAndHandSwitchedClawsAskTheOperator(t *testing.T) {
	m := steps(extend, `do = "gate", text = "Boom free"`, `do = "wait", seconds = 1.5`, `do = "walk", distance_m = -2`).load(t)
	for actuator, asks := range map[string]bool{"true": false, "false": true} {
		phases := mustCompile(t, m, vehicle(t, "percher", "claw.actuator="+actuator), mission.Survey{}).Phases
		if (phases[0].Text != "") != asks || phases[1].Text != "Boom free" || phases[2].Duration != 1500*time.Millisecond || phases[3].Distance != -2 {
			t.Errorf("actuator %s: %+v", actuator, phases)
		}
	}
}

// BenchmarkTheLongestMission matters because pre-flight compiles the mission inside a tick.
func BenchmarkTheLongestMission(b *testing.B) {
	list := []string{takeoff}
	for i := range mission.MaxSteps - 2 {
		action, north, east := []string{"grasp", "release"}[i%2], 3+i/50*2, i%50-25
		list = append(list, fmt.Sprintf(`do = %q, north_m = %d, east_m = %d, height_m = 1`, action, north, east))
	}
	m, courier := steps(append(list, home)...).load(b), vehicle(b, "courier")
	for b.Loop() {
		mustCompile(b, m, courier, mission.Survey{})
	}
}
