package board

import (
	"math"
	"strings"
	"testing"
	"time"

	"falconer/core/claw/gait"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/drivers/board/frame"
)

var testGripper = profile.Gripper{OpenCount: 600, ClosedCount: 200, MaxDeg: 80}

// bench wires a driver to a board, with a switch in each direction.
type bench[R, C any] struct {
	driver         *Driver
	board          *Endpoint[R, C]
	now            time.Duration
	report         R
	commands       device.Commands
	readings       device.Readings
	link           device.Link
	upCut, downCut bool
	commandsSent   int
}

func (b *bench[R, C]) run(d time.Duration) {
	for end := b.now + d; b.now < end; b.now += 10 * time.Millisecond {
		b.board.Transmit(b.report, func(data []byte) {
			if !b.upCut {
				b.driver.Receive(b.now, data)
			}
		})
		b.link = b.driver.Report(b.now, &b.readings)
		b.driver.Transmit(b.now, &b.commands, func(data []byte) {
			if frame.Open(data).Type == frame.Command {
				b.commandsSent++
			}
			if !b.downCut {
				b.board.Receive(b.now, data)
			}
		})
	}
}

func gripperBench() *bench[GripperReport, float64] {
	return &bench[GripperReport, float64]{
		driver: NewGripper(testGripper), board: NewGripperEndpoint(), report: GripperReport{Count: 500, Milliamps: 650},
	}
}

func torchBench() *bench[device.Torch, device.TorchCommand] {
	b := &bench[device.Torch, device.TorchCommand]{driver: NewTorch(), board: NewTorchEndpoint()}
	b.commands.Torch = device.TorchCommand{Valve: true, Heater: true}
	return b
}

func TestADeafBoardIsNotCommandedUntilItGreets(t *testing.T) {
	b := gripperBench()
	b.commands.JawDrive = -0.5
	b.board.Reboot(3 * time.Second)
	b.run(3 * time.Second)
	if b.commandsSent != 0 || b.readings.Gripper.Present || !strings.Contains(b.link.Fault, "greeting") {
		t.Fatalf("%d commands, %+v, %+v", b.commandsSent, b.readings.Gripper, b.link)
	}
	b.run(120 * time.Millisecond)
	if want := (device.Link{Name: device.GripperBoard, Simulated: true}); b.link != want || b.board.Command(b.now) != -0.5 {
		t.Errorf("%+v, drive %v", b.link, b.board.Command(b.now))
	}
	if got := b.readings.Gripper.Value; math.Abs(geom.Degrees(got.Angle)-20) > 1e-9 || got.Current != 0.65 {
		t.Errorf("reading %+v, want 20 degrees and 0.65 A", got)
	}
}

func TestOnlyARealResetIsReported(t *testing.T) {
	b := gripperBench()
	b.run(time.Second)
	b.readings.Notices = nil
	b.driver.Reset()
	b.run(time.Second)
	b.upCut = true
	b.run(time.Second)
	b.upCut = false
	b.run(time.Second)
	if len(b.readings.Notices) != 0 {
		t.Fatalf("notices with no reset: %v", b.readings.Notices)
	}
	dropped := b.link.Dropped
	b.board.Reboot(b.now + 20*time.Millisecond)
	b.run(time.Second)
	if n := b.readings.Notices; len(n) != 1 || !strings.Contains(n[0].Text, "was reset") || b.link.Fault != "" || b.link.Dropped != dropped {
		t.Errorf("%v, %+v", n, b.link)
	}
}

func TestTheValveClosesWhicheverWireBreaks(t *testing.T) {
	for _, up := range []bool{false, true} {
		b := torchBench()
		b.run(time.Second)
		b.upCut, b.downCut = up, !up
		b.run(230 * time.Millisecond)
		if got := b.board.Command(b.now); got != b.commands.Torch {
			t.Errorf("up %v: too early: %+v", up, got)
		}
		b.run(30 * time.Millisecond)
		if got := b.board.Command(b.now); got != (device.TorchCommand{}) || up && b.link.Fault != "the board is silent" {
			t.Errorf("up %v: %+v, %+v", up, got, b.link)
		}
	}
}

func TestLostReportsAreCounted(t *testing.T) {
	b := torchBench()
	b.report = device.Torch{Flame: 812.5, Cabin: -12.3, FlameFault: true, Heater: true, TargetLit: true}
	b.run(time.Second)
	b.upCut = true
	b.run(70 * time.Millisecond)
	b.upCut = false
	b.run(time.Second)
	if b.link.Dropped != 7 || b.readings.Torch.Value != b.report {
		t.Errorf("%+v, %+v", b.link, b.readings.Torch)
	}
}

func TestLegsCrossTheWire(t *testing.T) {
	b := &bench[device.Legs, device.LegCommand]{driver: NewLegs(), board: NewLegsEndpoint()}
	joints := [2]gait.Leg{{Hip: 0.1, Knee: -2.2}, {Hip: -0.3, Knee: 3.1}}
	b.report = device.Legs{Joints: joints, Claws: device.ClawsPerched}
	b.commands.Legs = device.LegCommand{Move: true, Joints: joints, Claws: device.ClawsHyperextended}
	b.run(100 * time.Millisecond)
	up, down := b.readings.Legs.Value, b.board.Command(b.now)
	if up.Claws != device.ClawsPerched || down.Claws != device.ClawsHyperextended || !down.Move {
		t.Errorf("up %+v, down %+v", up, down)
	}
	for i, want := range joints {
		if got := up.Joints[i]; got != down.Joints[i] || math.Hypot(got.Hip-want.Hip, got.Knee-want.Knee) > 2e-4 {
			t.Errorf("leg %d: up %v, down %v, want %v", i, got, down.Joints[i], want)
		}
	}
}

func TestLegsHoldRatherThanObeyAnAngleThatIsNoNumber(t *testing.T) {
	command := device.LegCommand{Move: true, Joints: [2]gait.Leg{{}, {Knee: math.NaN()}}}
	if got, ok := legsCommand.decode(legsCommand.put(nil, command)); !ok || got.Move {
		t.Errorf("%+v, %v", got, ok)
	}
}

func TestWhatIsNotTheRightBoardIsNamedAndNeverCommanded(t *testing.T) {
	greeting := func(version uint8, k kind) []byte {
		return frame.Frame{Version: version, Type: frame.Greeting, Payload: []byte{byte(k), 0}}.Append(nil)
	}
	for want, data := range map[string][]byte{
		"a torch board answers where the gripper board should be": greeting(1, torchKind),
		"protocol version 2": greeting(2, gripperKind),
		"baud rate":          []byte("hello\r\n"),
	} {
		d := NewGripper(testGripper)
		d.Receive(0, data)
		if link := d.Report(0, new(device.Readings)); !strings.Contains(link.Fault, want) {
			t.Errorf("fault %q, want %q", link.Fault, want)
		}
		d.Transmit(0, &device.Commands{JawDrive: 1}, func(sent []byte) {
			if frame.Open(sent).Type != frame.Hello {
				t.Errorf("%s: sent % X", want, sent)
			}
		})
	}
}

func TestATickAllocatesNothing(t *testing.T) {
	b := gripperBench()
	b.run(time.Second)
	if n := testing.AllocsPerRun(10, func() { b.run(time.Second) }); n != 0 {
		t.Errorf("%v allocations a second", n)
	}
}

// FuzzPayloads sends well-framed rubbish, which a fuzzer could not get past the checksum.
func FuzzPayloads(f *testing.F) {
	f.Add(uint8(frame.Report), []byte{0, 4, 0, 0})
	f.Add(uint8(frame.Command), []byte{0xFF, 0x7F})
	f.Fuzz(func(t *testing.T, kind uint8, payload []byte) {
		data := append(new(frame.Writer).Encode(frame.Type(kind), payload), payload...)
		gripper, torch := gripperBench(), torchBench()
		legs := &bench[device.Legs, device.LegCommand]{driver: NewLegs(), board: NewLegsEndpoint()}
		for _, run := range []func(time.Duration){gripper.run, torch.run, legs.run} {
			run(30 * time.Millisecond)
		}
		for _, receive := range []func(time.Duration, []byte){
			gripper.driver.Receive, gripper.board.Receive, torch.driver.Receive, torch.board.Receive, legs.driver.Receive, legs.board.Receive,
		} {
			receive(gripper.now, data)
		}
		gripper.driver.Report(gripper.now, &gripper.readings)
		angle, drive := geom.Degrees(gripper.readings.Gripper.Value.Angle), gripper.board.Command(gripper.now)
		if angle < -84.7 || angle > 120.1 || math.Abs(drive) > 1 {
			t.Errorf("angle %v is beyond the potentiometer, or drive %v beyond full", angle, drive)
		}
	})
}
