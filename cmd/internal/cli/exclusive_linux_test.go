package cli

import (
	"net"
	"os"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"

	"falconer/core/testkit"
)

const signed = "format = 1\nbase = 'courier'\n[autopilot]\nlink = '/dev/serial/by-id/no-such-autopilot'\nsigning_key_file = 'mavlink.key'\n"

func besideAStation(t *testing.T) {
	t.Helper()
	atADesk(t)
	testkit.Check(t, os.Mkdir("state", 0o700))
	station := testkit.Must(net.Listen("unix", "state/station.sock"))
	t.Cleanup(func() { _ = station.Close() })
}

func TestSigningChangesNothingBesideAStation(t *testing.T) {
	besideAStation(t)
	save(t, "mine.toml", signed)
	expect(t, "signing on --config mine.toml", 1, "a station is running")
	expect(t, "signing off --config mine.toml", 1, "a station is running")
	if _, err := os.Stat("mavlink.key"); err == nil {
		t.Error("a key was made, which the station would take up at its next start")
	}
}

func TestAStationOutOfReachStillGuardsTheGripper(t *testing.T) {
	besideAStation(t)
	testkit.Check(t, os.Chmod("state/station.sock", 0))
	// Root would connect all the same. The thread gives that up, and ends with the test.
	runtime.LockOSThread()
	var none [2]unix.CapUserData
	testkit.Check(t, unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]))

	expect(t, "ctl status", 1, "belongs to another user")
	expect(t, "calibrate gripper --yes --set gripper.link=/dev/serial/by-id/no-such-board", 1, "a station is running")
}
