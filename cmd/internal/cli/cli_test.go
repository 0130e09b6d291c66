package cli

import (
	"context"
	"crypto/ed25519"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"falconer/cmd/internal/ports"
	"falconer/cmd/internal/statedir"
	"falconer/cmd/internal/trials"
	"falconer/core/testkit"
)

// atADesk gives the test an empty working folder with a state folder in it.
func atADesk(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv(statedir.Variable, "state")
	t.Setenv(ports.RootVariable, os.DevNull) // no test may find this machine's own serial ports
}

func save(t *testing.T, path, text string) {
	t.Helper()
	testkit.Check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
}

// expect runs a command line and looks for each text, ignoring spacing.
func expect(t *testing.T, line string, status int, texts ...string) {
	t.Helper()
	var printed strings.Builder
	got := Main(t.Context(), strings.Fields(line), &printed, &printed)
	if got != status {
		t.Errorf("%s: status %d, want %d\n%s", line, got, status, &printed)
	}
	for _, text := range texts {
		if !strings.Contains(strings.Join(strings.Fields(printed.String()), " "), text) {
			t.Errorf("%s: no %q in\n%s", line, text, &printed)
		}
	}
}

// stopper ends a command at its first output.
type stopper struct{ stop context.CancelFunc }

func (s stopper) Write(text []byte) (int, error) {
	s.stop()
	return len(text), nil
}

// runUntilOutput runs a command that would go on until Ctrl-C, and returns its exit status.
func runUntilOutput(t *testing.T, line string) int {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	return Main(ctx, strings.Fields(line), stopper{stop}, stopper{stop})
}

const hop = `format = 1
vehicle = "percher"
return_height_m = 3
[[step]]
do = "takeoff"
height_m = 2
[[step]]
do = "goto"
north_m = 3
east_m = 4
[[step]]
do = "land"
`

func TestBadUsageEndsWithStatus2(t *testing.T) {
	atADesk(t)
	for line, want := range map[string]string{
		"":                                       "needs a terminal",
		"--vehicle lob":                          "did you mean lab?",
		"--fast":                                 "unknown flag",
		"chek":                                   "did you mean check?",
		"status":                                 "use falconer ctl status",
		"status --json":                          "use falconer ctl status",
		"record start":                           "use falconer ctl record start",
		"chek --strict":                          "did you mean check?",
		"help chek":                              "did you mean check?",
		"help logs shwo":                         "did you mean show?",
		"calibrate":                              "camera, gripper",
		"completion bash now":                    "usage: falconer completion bash",
		"run parcel --trials many":               `--trials takes a whole number, not "many"`,
		"serve --sim --listen 127.0.0.1:99999":   "HOST:PORT",
		"ctl wait --for ever":                    "--for takes",
		"ctl nudge up much":                      "not a number",
		"ctl tune gain":                          "usage: tune",
		"ctl jog elbow far --yes":                "not a number",
		"ctl logs verdict 1 maybe":               "maybe",
		"ctl logs compare --json --csv":          "not both",
		"ctl logs export 1 --format doc --out -": "doc",
		"ctl arm":                                "needs --yes",
		"serve":                                  "--config FILE",
		"serve --sim --listen 2222":              "HOST:PORT",
		"serve --sim --listen 127.0.0.1:0":       "authorized_keys",
		"run":                                    "name a mission",
		"run parcel --trials 0":                  "--trials takes",
		"run parcel --mission relay":             "two missions",
		"run parcel --vehicle percher":           "needs a gripper",
		"run parcel --fault gremlins@3":          "gremlins",
		"check --config absent.toml":             "absent.toml",
		"check a b":                              "usage: falconer check",
		"logs":                                   "list",
		"logs export latest":                     "--format",
	} {
		expect(t, line, 2, want)
	}
}

func TestHelpNamesItsCommand(t *testing.T) {
	expect(t, "help", 0, "Available Commands", "--version")
	expect(t, "help logs export", 0, "Export a run", "--rate HZ")
}

func TestServeTakesItsOwnSocketByARelativePath(t *testing.T) {
	atADesk(t)
	public, _, _ := ed25519.GenerateKey(nil)
	save(t, "state/authorized_keys", string(ssh.MarshalAuthorizedKey(testkit.Must(ssh.NewPublicKey(public)))))
	if status := runUntilOutput(t, "serve --sim --listen 127.0.0.1:0 --socket state/station.sock"); status != 0 {
		t.Errorf("status %d", status)
	}
}

func TestCtlWithoutAStation(t *testing.T) {
	atADesk(t)
	expect(t, "ctl status", 1, "no station is running")
	expect(t, "ctl help", 0, "stop-motors --yes")
}

func TestCheckPrintsLegsAndPlacesErrors(t *testing.T) {
	atADesk(t)
	save(t, "state/missions/hop.toml", hop)
	expect(t, "check hop", 0, "percher (SIMULATED)", "2 goto 5.0 3.0 4.0 2.0", "add up to 9.0 m")
	expect(t, "check hop --vehicle courier", 0, "courier")
	save(t, "far.toml", strings.Replace(hop, "north_m = 3", "north_m = 300", 1))
	expect(t, "check far.toml", 2, "far.toml:8: goto:", "leaves the fence")
}

func TestAProfileFindsItsMissionBesideIt(t *testing.T) {
	atADesk(t)
	save(t, "field/hop.toml", hop)
	save(t, "field/kestrel.toml", "format = 1\nmission = 'hop.toml'")
	expect(t, "check field/kestrel.toml", 0, "Profile kestrel: ok", "Mission hop: ok")
}

func TestInitWritesAProfileOnceAndSimKeepsIt(t *testing.T) {
	atADesk(t)
	expect(t, "init --vehicle courier", 0, "falconer.toml")
	expect(t, "init", 2, "exists already")
	expect(t, "sim --out falconer.toml", 2, "sim did not write it")
	expect(t, "check --config falconer.toml", 0, "until these have a link: autopilot, camera, gripper", "Mission parcel: ok")
}

func TestARunIsSimulatedWhateverItsLinksAndCanBeExported(t *testing.T) {
	atADesk(t)
	save(t, "real.toml", "format = 1\nbase = 'percher'\nlegs.link = '/absent/leg-board'")
	save(t, "step.toml", "format = 1\nclaws = 'hyperextended'\n[[step]]\ndo = 'walk'\ndistance_m = 0.3")
	expect(t, "run step.toml --config real.toml --seed 4 --json", 0, `{"seed":4,"success":true,"safe":true`)
	expect(t, "logs list --json", 0, `"mission":"step"`)
	expect(t, "logs export latest --format csv --out tables", 0, "tables/claw.csv")
	expect(t, "logs export latest --format mcap --out copy.mcap", 0)
	expect(t, "logs export copy.mcap --format csv --out -", 0, "PK", "claw.csv")
	expect(t, "logs export copy.mcap --format tlog --out copy.mcap", 2, "own log")
	expect(t, "logs export 7 --format tlog --out -", 2, "no such run")
}

func TestALongTallyListsOnlyBadTrials(t *testing.T) {
	var results tally
	for seed := range uint64(22) {
		result := trials.Result{Seed: seed, Success: seed != 3, Safe: seed != 5, DurationS: float64(seed * seed)}
		if seed < 3 {
			result.Metrics.SpeedMps = new(float64(seed + 1))
		}
		results = append(results, result)
	}
	var table strings.Builder
	results.write(&table)
	got := strings.Join(strings.Fields(table.String()), " ")
	for _, want := range []string{
		"log 3 false true 9.0 5 true false 25.0 success 21 of 22, safe 21 of 22",
		"duration_s 110.5 150.5 441 22", "speed_mps 2 2 1 3",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}

func TestAFailedWriteKeepsTheOldFile(t *testing.T) {
	atADesk(t)
	save(t, "out", "old")
	full := errors.New("full")
	err := writeWhole("out", func(file io.Writer) error {
		_, err := io.WriteString(file, "new")
		return errors.Join(err, full)
	})
	files, _ := filepath.Glob("*")
	if kept, _ := os.ReadFile("out"); !errors.Is(err, full) || string(kept) != "old" || len(files) != 1 {
		t.Errorf("got %v, %q, %v", err, kept, files)
	}
}
