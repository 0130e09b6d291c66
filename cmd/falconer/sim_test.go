package main

import (
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"falconer/core/testkit"
	"falconer/core/view"
)

func TestParcelAgainstASimulatorInAnotherProcess(t *testing.T) {
	const run = "0001-parcel"
	c := newComputer(t)
	simulatorSays := c.launch("sim --mission " + c.write("parcel.toml", shortParcel))
	config := simulatorSays(`falconer --config (\S+)\n`)
	// A name under /dev/pts would pass to another program's terminal when the simulator ends.
	for _, link := range []string{`link = .udp://127\.0\.0\.1:`, `link = ./proc/\d+/fd/`} {
		if profile := testkit.Must(os.ReadFile(config)); !regexp.MustCompile(link).Match(profile) {
			t.Fatalf("no %s in\n%s", link, profile)
		}
	}
	c.serve("--config " + config)

	c.run("ctl wait --for ready")
	if !c.status().Simulated {
		t.Error("the station takes the simulator for a real vehicle")
	}
	c.run("ctl arm --yes")
	for _, phase := range []string{"takeoff", "approach", "grasp", "carry", "release", "depart", "land"} {
		if gate := c.run("ctl wait"); !strings.HasPrefix(gate, "waiting to start "+phase) {
			t.Fatalf("before %s: %s", phase, gate)
		}
		if held := c.status().Gripper.Held; held != (phase == "carry" || phase == "release") {
			t.Errorf("before %s, held is %t", phase, held)
		}
		c.run("ctl next")
	}
	c.run("ctl wait --for end")
	if end := c.status(); end.Armed || end.Flying {
		t.Errorf("at the end: %+v", end.Status)
	}
	if verdict := simulatorSays(`simulator: .*\nsimulator: (.*)\n`); verdict != "success" {
		t.Errorf("the simulator says %q", verdict)
	}
	c.run("ctl export")
	c.expectGrip(run)
	if ends := c.exported(run, "messages").where("text", startingWith("parcel ends: complete")); len(ends.rows) != 1 {
		t.Error("an export made as the mission ended lacks that end")
	}
}

func TestOnlyServeHonoursALinkNamedBySet(t *testing.T) {
	c := newComputer(t)
	autopilot := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = autopilot.Close() }()
	flags := "--mission parcel --set autopilot.link=tcp://" + autopilot.Addr().String()
	for _, command := range []string{"run", "sim"} {
		if output, status := c.try(command + " " + flags); status != 2 || !strings.Contains(output, "--set autopilot.link") {
			t.Errorf("%s: status %d\n%s", command, status, output)
		}
	}

	c.serve("--sim " + flags)
	_ = autopilot.(*net.TCPListener).SetDeadline(time.Now().Add(patience))
	connection, err := autopilot.Accept()
	if err != nil {
		t.Fatalf("the station never called its autopilot: %v", err)
	}
	defer func() { _ = connection.Close() }()
	// A device says that it is simulated only with its first report.
	status := c.status()
	eventually(func() bool {
		status = c.status()
		return !slices.ContainsFunc(status.Links, func(link view.Link) bool { return link.Name != "autopilot" && link.Fault != "" })
	})
	if status.Ready || !status.Simulated || len(status.Links) != 3 {
		t.Fatalf("with a silent autopilot: %+v, %+v", status.Status, status.Links)
	}
	for _, link := range status.Links {
		if link.Simulated == (link.Name == "autopilot") {
			t.Errorf("%+v", link)
		}
	}
}
