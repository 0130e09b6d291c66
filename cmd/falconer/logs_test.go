package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"falconer/core/device"
	"falconer/core/testkit"
	"falconer/core/view"
	"falconer/logs"
)

// serveDoomed starts a simulated station that is killed, by the test or after it.
func (c computer) serveDoomed() *exec.Cmd {
	c.Helper()
	key, _ := c.makeKey("pilot_key")
	c.write("authorized_keys", keyLine(key)+"\n")
	station := c.command(c.Context(), program, "serve", "--sim", "--mission", "parcel", "--listen", "127.0.0.1:0")
	station.Cancel = func() error { return station.Process.Kill() }
	testkit.Check(c, station.Start())
	c.Cleanup(func() { _ = station.Wait() })
	if !eventually(func() bool { _, answered := c.ctl("status"); return answered }) {
		c.Fatal("the station did not start")
	}
	return station
}

func (c computer) takeOff() {
	c.Helper()
	c.arm()
	c.run("ctl next")
	if !eventually(func() bool { return c.status().Flying }) {
		c.Fatal("the vehicle did not take off")
	}
}

func TestKillInFlightLosesAtMostASecond(t *testing.T) {
	c := newComputer(t)
	station := c.serveDoomed()
	c.takeOff()
	last := c.status()
	testkit.Check(t, station.Process.Kill())
	var run logs.Summary
	testkit.Check(t, json.Unmarshal([]byte(c.run("logs show latest --json")), &run))
	lostS := last.TimeS - run.StationTimeS - run.DurationS
	t.Logf("the log ends %.2f s before the last status", lostS)
	if lostS > 1 || !run.Unfinished || run.StationTimeS > last.TimeS {
		t.Errorf("%+v", run.Run)
	}
	c.run("logs export latest --format csv --out exports/" + run.Name)
	if times := c.exported(run.Name, "flight").numbers("time_s"); run.DurationS-slices.Max(times) > 0.1 {
		t.Errorf("the export ends at %v s of %v", slices.Max(times), run.DurationS)
	}
}

func TestALogThatCannotGrowRaisesAnAlarmAndKeepsControl(t *testing.T) {
	c := newComputer(t)
	station := c.serveDoomed()
	c.takeOff()
	// To the station, a limit on its files' size is a disk that has just filled.
	testkit.Check(t, unix.Prlimit(station.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 1, Max: 1}, nil))
	told := func(m view.Message) bool {
		return m.Severity == device.Alarm && strings.Contains(m.Text, "cannot record")
	}
	if !eventually(func() bool { return slices.ContainsFunc(c.status().Messages, told) }) {
		t.Fatalf("no alarm:\n%s", c.run("ctl status"))
	}
	c.run("ctl land")
	if !eventually(func() bool { return !c.status().Flying }) {
		t.Errorf("the vehicle did not land:\n%s", c.run("ctl status"))
	}
	c.run("logs export latest --format mcap --out copy.mcap")
}

func TestAStationThatCannotRecordStartsAndFailsPreflight(t *testing.T) {
	c := newComputer(t)
	testkit.Check(t, os.Symlink("/dev/full", c.state.Runs()))
	c.serveDoomed()
	failed := func(check view.Check) bool { return !check.OK && strings.Contains(check.Detail, "cannot write logs") }
	if status := c.status(); status.Ready || !slices.ContainsFunc(status.Checks, failed) {
		t.Errorf("checks %+v", status.Checks)
	}
}

func TestARunIsRecordedJudgedAndFetchedOverSSH(t *testing.T) {
	s := newComputer(t).serve("--sim --mission parcel")
	client, _, err := s.login(s.key)
	testkit.Check(t, err)
	defer func() { _ = client.Close() }()
	remote := func(line string) []byte { return testkit.Must(testkit.Must(client.NewSession()).Output(line)) }
	remote("record start")
	remote("record stop")
	if !eventually(func() bool { return bytes.Contains(remote("logs list"), []byte(logs.OutcomeByHand)) }) {
		t.Fatalf("%s", remote("logs list"))
	}
	remote("logs verdict latest void =1+1")
	if shown := string(remote("logs show 1")); !strings.Contains(shown, "void") || !strings.Contains(shown, "=1+1") {
		t.Error(shown)
	}
	zipped := remote("logs export latest --format csv --out -")
	archive := testkit.Must(zip.NewReader(bytes.NewReader(zipped), int64(len(zipped))))
	if run := testkit.Must(fs.ReadFile(archive, "run.csv")); !bytes.HasSuffix(run, []byte(",void,'=1+1\n")) {
		t.Errorf("run.csv is %s", run)
	}
	s.run("logs export latest --format csv --out local")
	local := testkit.Must(os.ReadFile(filepath.Join(string(s.state), "local", "flight.csv")))
	if !bytes.Equal(testkit.Must(fs.ReadFile(archive, "flight.csv")), local) {
		t.Error("flight.csv differs from a local export")
	}
}
