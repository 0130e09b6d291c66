package ports

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"go.bug.st/serial"

	"falconer/core/device"
	"falconer/core/profile"
	"falconer/core/testkit"
	"falconer/drivers/board"
	"falconer/drivers/board/frame"
	"falconer/drivers/dynamixel"
	"falconer/drivers/dynamixel/servo"
	"falconer/drivers/mavlink/wire"
)

const (
	uno     = "2341:0043"
	u2d2    = "0403:6014"
	adapter = "10c4:ea60"
)

func silent(time.Duration, []byte, func([]byte)) {}

func repeating(data []byte) behaviour {
	var next time.Duration
	return func(now time.Duration, _ []byte, send func([]byte)) {
		if now >= next {
			next = now + 500*time.Millisecond
			send(data)
		}
	}
}

func autopilot(kind common.MAV_AUTOPILOT) behaviour {
	return repeating(wire.NewCodec(7, 1).Encode(nil, &common.MessageHeartbeat{Type: common.MAV_TYPE_QUADROTOR, Autopilot: kind}))
}

func payload[R, C any](endpoint *board.Endpoint[R, C], deafFor time.Duration) behaviour {
	endpoint.Reboot(deafFor)
	return func(now time.Duration, heard []byte, send func([]byte)) {
		var report R
		endpoint.Receive(now, heard)
		endpoint.Transmit(report, send)
	}
}

func armWith(ids ...int) (arm profile.Arm) {
	copy(arm.ServoIDs[:], ids)
	return arm
}

func servos(ids ...int) behaviour { return servo.NewBus(armWith(ids...)).Receive }

// expectReport looks for each text in the paragraph of the port that it is keyed by.
func expectReport(t *testing.T, report string, wanted map[string][]string) {
	t.Helper()
	paragraphs := strings.Split(strings.ReplaceAll(report, "\n    ", " | "), "\n")
	for name, texts := range wanted {
		at := slices.IndexFunc(paragraphs, func(p string) bool { return strings.Contains(strings.Split(p, "|")[0], name) })
		for _, text := range texts {
			if at < 0 || !strings.Contains(paragraphs[at]+"$", text) {
				t.Errorf("%s: no %q", name, text)
			}
		}
	}
	if t.Failed() {
		t.Log(report)
	}
}

func TestEveryKindOfPortIsNamedAndNoneIsHarmed(t *testing.T) {
	s := newSystem(t)
	reporting := board.NewLegsEndpoint()
	legs := payload(reporting, 0)
	reporting.Receive(0, new(board.Finder).Hello())
	future := frame.Frame{Version: 2, Type: frame.Greeting}.Append(nil)

	gripper := s.plug("ttyACM0", uno, 115200, payload(board.NewGripperEndpoint(), 3*time.Second))
	s.plug("ttyACM1", uno, 115200, legs)
	s.plug("ttyACM2", uno, 115200, repeating(future))
	s.plug("ttyACM3", uno, 115200, silent)
	s.plug("ttyUSB0", u2d2, 1_000_000, servos(1, 2, 3))
	s.plug("ttyUSB1", u2d2, 57600, servos(1, 2, 3))
	s.plug("ttyUSB2", "1a86:7523", 115200, payload(board.NewTorchEndpoint(), 0))
	testkit.Check(t, os.Remove(s.path("sys/devices/ttyUSB2/serial")))
	s.symlink("dev/serial/by-path/socket-2", "../../ttyUSB2")
	unwritten := []*gadget{
		s.plug("ttyUSB3", adapter, 921600, autopilot(common.MAV_AUTOPILOT_ARDUPILOTMEGA)),
		s.plug("ttyUSB4", adapter, 115200, silent),
		s.plug("ttyACM4", uno, 115200, repeating([]byte("$GPGGA,123519,4807.038,N\r\n"))),
	}
	unopened := []*gadget{
		s.plug("ttyUSB5", "2c7c:0125", 115200, silent),
		s.plug("ttyAMA0", "", 115200, silent),
		s.plug("ttyAMA1", "", 115200, silent),
		s.plug("ttyACM5", uno, 115200, silent),
		s.plug("ttyACM6", uno, 115200, silent),
		s.plug("ttyS0", "", 115200, silent),
		s.plug("ttyACM7", uno, 115200, silent),
	}
	unseen, err := serial.Open(s.path("dev/ttyACM7"), &serial.Mode{BaudRate: startBaud})
	testkit.Check(t, err)
	defer func() { testkit.Check(t, unseen.Close()) }()
	s.write("sys/class/tty/ttyS0/type", "0")
	s.write("sys/devices/ttyUSB5/product", "modem\x1b[2J")
	s.write("sys/class/tty/console/active", "tty0 ttyAMA1")
	s.hold("ttyACM5", "41", "falconer")
	s.hold("ttyACM6", "42", "ModemManager")

	vehicle := new(profile.Profile)
	var report strings.Builder
	named := []string{s.path("dev/ttyUSB2"), s.path("dev/ttyAMA1"), s.path("dev/ttyACM5")}
	if failed := Report(&report, Survey(vehicle, named), vehicle); failed != nil {
		t.Errorf("with no profile, %v failed", failed)
	}
	stable := s.path("dev/serial/by-id/usb-")
	expectReport(t, report.String(), map[string][]string{
		"ttyACM0":  {"the gripper board", `[gripper], write: link = "` + stable + `ttyACM0-if00"`, "not have that payload fitted"},
		"ttyACM1":  {"the leg board", "[legs]"},
		"ttyACM2":  {"protocol version 2", "fix: flash it"},
		"ttyACM3":  {"answers: nothing |", "fix: check its power"},
		"ttyUSB0":  {"IDs [1 2 3]", `[arm], write: link = "serial://` + stable + `ttyUSB0-if00?baud=1000000"`},
		"ttyUSB1":  {"fix: set the servos to 1000000 baud"},
		"socket-2": {"the torch board", `by-path/socket-2"`},
		"ttyUSB3":  {"an ArduPilot autopilot, system 7", "[autopilot]", `?baud=921600"$`},
		"ttyUSB4":  {"nothing unasked", "falconer check --port " + stable + "ttyUSB4-if00"},
		"ttyACM4":  {"something else"},
		"ttyUSB5":  {"modem?[2J", "not probed"},
		"ttyAMA0":  {"not probed", "--port"},
		"ttyAMA1":  {"the system's console", "serial-getty@ttyAMA1"},
		"ttyACM5":  {"in use by falconer (process 41)", "falconer ctl status"},
		"ttyACM6":  {"mask --now ModemManager"},
		"ttyACM7":  {"locked by another program"},
	})
	if strings.Contains(report.String(), "ttyS0") {
		t.Error("a placeholder is listed")
	}
	for i, g := range slices.Concat(unwritten, unopened) {
		g.stop()
		if opened := g.baud() != startBaud; len(g.heard) > 0 || opened != (i < len(unwritten)) {
			t.Errorf("device %d: opened %v, and sent % X", i, opened, g.heard)
		}
	}
	gripper.stop()
	var hellos board.Finder
	for rest := gripper.heard; len(rest) > 0; {
		var found bool
		rest, found = bytes.CutPrefix(rest, hellos.Hello())
		if !found {
			t.Fatalf("the gripper got more than hellos: % X", rest)
		}
	}
}

func TestAProfilesLinksAreJudged(t *testing.T) {
	s := newSystem(t)
	s.plug("ttyAMA0", "", 921600, autopilot(common.MAV_AUTOPILOT_PX4))
	s.plug("ttyACM0", uno, 115200, payload(board.NewGripperEndpoint(), 0))
	s.plug("ttyACM1", uno, 115200, payload(board.NewLegsEndpoint(), 0))
	s.plug("ttyUSB0", u2d2, 1_000_000, servos(1, 2, 9))

	vehicle := &profile.Profile{Arm: armWith(1, 2, 3)}
	vehicle.Gripper.Fitted, vehicle.Torch.Fitted, vehicle.Legs.Fitted = true, true, true
	vehicle.Autopilot.Link = s.path("dev/ttyAMA0")
	vehicle.Gripper.Link = s.path("dev/ttyACM0")
	vehicle.Torch.Link = s.path("dev/serial/by-id/usb-ttyACM1-if00")
	vehicle.Legs.Link = s.path("dev/gone")
	vehicle.Arm.Link = "serial://" + s.path("dev/serial/by-id/usb-ttyUSB0-if00") + "?baud=1000000"
	vehicle.Camera.Link = "udp://127.0.0.1:5600"
	s.write("notes.txt", "")

	var report strings.Builder
	failed := Report(&report, Survey(vehicle, []string{s.path("notes.txt")}), vehicle)
	slices.Sort(failed)
	if !slices.Equal(failed, []string{"arm", "autopilot", "legs", "torch"}) {
		t.Errorf("failed: %v", failed)
	}
	expectReport(t, report.String(), map[string][]string{
		"ttyAMA0":   {"a PX4 autopilot", "FAILS, since it says 115200 baud", "ttyAMA0?baud=921600"},
		"ttyACM0":   {"gripper.link: ok", "usb-ttyACM0-if00\"$"},
		"ttyACM1":   {"the leg board", "torch.link: FAILS", "under [legs]"},
		"ttyUSB0":   {"servo 3 of arm.servo_ids is absent; check its ID and cable$"},
		"gone":      {"missing", "legs.link: FAILS"},
		"notes.txt": {"not a serial port"},
	})
}

func TestTwoLinksCannotShareAPort(t *testing.T) {
	claims := []claim{{device: device.GripperBoard}, {device: device.TorchBoard}}
	port := &Port{claims: claims, answer: answer{device: device.GripperBoard}}
	if verdict, works := port.judge(claims[0], nil); works {
		t.Error(verdict)
	}
}

func TestEachLackOfPermissionHasItsFix(t *testing.T) {
	for want, a := range map[string]access{
		"sudo usermod -aG uucp pilot": {account: "pilot", group: "uucp", groupMayUse: true},
		"since this login":            {account: "pilot", group: "dialout", groupMayUse: true, member: true},
		"udev rule":                   {account: "pilot", group: "root", groupMayUse: true},
		"MODE=\"0660\"":               {account: "pilot", group: "dialout", member: true},
		"serial-getty":                {account: "pilot", group: "tty"},
	} {
		if got := a.fix(); !strings.Contains(got, want) {
			t.Errorf("%+v: %q, want %q", a, got, want)
		}
	}
}

// FuzzAnswer checks that bytes are never blamed on a device without a description and a rate.
func FuzzAnswer(f *testing.F) {
	f.Add(frame.Frame{Version: 1, Type: frame.Greeting, Payload: []byte{1, 0}}.Append(nil))
	f.Add([]byte{0xFF, 0xFF, 0xFD, 0x00, 0x01, 0x07, 0x00, 0x55, 0x00, 0x06, 0x04, 0x26, 0x65, 0x5D})
	f.Fuzz(func(t *testing.T, data []byte) {
		r := prober{mavlink: wire.NewCodec(0, 0), baud: dynamixel.Baud}
		for chunk := range slices.Chunk(data, 5) {
			r.take(chunk)
		}
		if a := r.answer; a.device != "" && (a.what == "" || a.baud == 0 || r.mayWrite()) {
			t.Errorf("%+v", a)
		}
	})
}
