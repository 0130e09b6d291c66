package cli

import (
	"net"
	"os"
	"strings"
	"testing"

	"falconer/configs"
	"falconer/core/approach"
	"falconer/core/parcel/mpc"
	"falconer/core/testkit"
)

const uncalibrated = "format = 1\nbase = 'courier'\n[gripper] # the red one\nslow_lag_s = 0.4 # a guess\nthreshold_a = 3\n"

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v", path, got, err)
	}
}

func TestACalibratedGripperIsSavedAndPlannedWith(t *testing.T) {
	atADesk(t)
	save(t, "real.toml", uncalibrated+"link = 'sim'\n")
	testkit.Check(t, os.Symlink("real.toml", "mine.toml"))
	expect(t, "calibrate gripper --config mine.toml --yes --dry-run", 0, "Nothing was saved")
	wantFile(t, "real.toml", uncalibrated+"link = 'sim'\n")
	expect(t, "calibrate gripper --config mine.toml --yes", 0, "SIMULATED", "gripper.threshold_a 3 0.6", "Saved to mine.toml")

	text, _ := os.ReadFile("real.toml")
	if info, err := os.Stat("real.toml"); err != nil || info.Mode().Perm() != 0o600 || !strings.Contains(string(text), " # a guess\n") {
		t.Errorf("the file lost its permissions or its comment: %v\n%s", err, text)
	}
	vehicle, err := configs.LoadProfile(configs.Options{File: "real.toml"})
	if err != nil {
		t.Fatal(err)
	}
	params := approach.JawParams(vehicle)
	if vehicle.Gripper.SlowLagS > 0.11 || params.Motor != mpc.SampledMotor(vehicle.Gripper.Lags(), params.Step) {
		t.Errorf("the MPC has %+v for lags of %v", params.Motor, vehicle.Gripper.Lags())
	}
}

func TestGripperCalibrationLeavesAProfileAloneWhenItShould(t *testing.T) {
	atADesk(t)
	const wired = uncalibrated + "link = '/dev/serial/by-id/no-such-board'\n"
	save(t, "mine.toml", wired)
	expect(t, "calibrate gripper --vehicle percher --yes", 2, "no gripper")
	expect(t, "calibrate gripper --config mine.toml --yes", 1, "missing")
	expect(t, "calibrate gripper --config mine.toml --yes --set gripper.link=sim", 0, "another board")

	save(t, "state/empty", "")
	station, err := net.Listen("unix", "state/station.sock")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = station.Close() }()
	expect(t, "calibrate gripper --config mine.toml --yes", 1, "a station is running")
	wantFile(t, "mine.toml", wired)
}

func TestOnlyAYesLetsTheJawsMove(t *testing.T) {
	atADesk(t)
	for answer, moves := range map[string]bool{"": false, "\n": false, "n\n": false, "yellow\n": false, "Yes\r\n": true} {
		var printed strings.Builder
		command := calibrateGripperCommand()
		command.SetArgs([]string{})
		command.SetIn(strings.NewReader(answer))
		command.SetOut(&printed)
		command.SetErr(&printed)
		if err := command.ExecuteContext(t.Context()); (err == nil) != moves || strings.Contains(printed.String(), "Exercising") != moves {
			t.Errorf("%q: %v\n%s", answer, err, &printed)
		}
	}
}
