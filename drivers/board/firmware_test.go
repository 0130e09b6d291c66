package board

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/drivers/board/frame"
)

// model is one board's firmware, and a command that makes it do something.
type model struct {
	name    string
	driver  func() *Driver
	active  device.Commands
	outputs []int    // the pins that must be low for safety
	driven  []int    // those that the active command raises
	invalid [][]byte // payloads that would raise them if they were obeyed
	stories map[string]func(*uno)
}

var models = []model{
	{
		name: "gripper", driver: func() *Driver { return NewGripper(testGripper) },
		active: device.Commands{JawDrive: 1}, outputs: motorPins, driven: []int{closePin},
		invalid: [][]byte{{0xE9, 0x03}, {0x00, 0x80}, {0xE8, 0x03, 0}, {0xE8}},
		stories: map[string]func(*uno){
			"reports": gripperReports, "drive": gripperDrives, "stall": gripperStallsLikeItsEndpoint, "contact": gripperLetsContactBeSeen,
		},
	},
	{
		name: "torch", driver: NewTorch,
		active:  device.Commands{Torch: device.TorchCommand{Valve: true, Igniter: true}},
		outputs: torchPins, driven: []int{igniterPin, safetyValvePin, mainValvePin},
		invalid: [][]byte{{0x11}, {0x01, 0}, {}},
		stories: map[string]func(*uno){"reports": torchReports, "heater": torchGuardsItsHeater},
	},
	{
		name: "legs", driver: NewLegs,
		active:  device.Commands{Legs: device.LegCommand{Claws: device.ClawsPerched}},
		outputs: actuatorPins, driven: []int{toPerchedPin},
		invalid: [][]byte{{2, 9: 1}, {9: 3}, {9: 1, 10: 1}},
		stories: map[string]func(*uno){"joints": legsMoveAndHold, "blocked": legsStopPushing, "claws": legsSwitchTheClaws},
	},
}

func TestFirmware(t *testing.T) {
	products := buildFirmware(t)
	for _, m := range models {
		shared := map[string]func(*uno){
			"greeting": m.greets, "silence": m.stopsOnSilence, "invalid": m.ignoresInvalidCommands,
			"noise": m.ridesOutNoise, "late": m.obeysNothingLate, "reset": m.recoversFromReset, "hang": m.recoversFromHang,
		}
		for _, stories := range []map[string]func(*uno){shared, m.stories} {
			for name, story := range stories {
				t.Run(m.name+"/"+name, func(t *testing.T) { story(startUno(t, products, m.name, m.driver())) })
			}
		}
	}
}

func (m model) activate(u *uno) {
	u.Helper()
	u.commands = m.active
	u.run(200 * ms)
	u.expectHigh("commanded", m.outputs, m.driven...)
}

// activeFrame is the active command as the given protocol version would send it.
func (m model) activeFrame(version uint8) []byte {
	return frame.Frame{Version: version, Type: frame.Command, Payload: m.driver().command(nil, &m.active)}.Append(nil)
}

func (m model) greets(u *uno) {
	u.down = func([]byte) []byte { return m.activeFrame(frame.Version) }
	u.run(100 * ms)
	u.expectHigh("before any hello", m.outputs)
	if len(u.heard) > 0 {
		u.Fatalf("unasked, it sent % X", u.heard)
	}
	u.down = severed
	u.step(frame.Frame{Version: 9, Type: frame.Hello}.Append(nil))
	u.run(50 * ms)
	greeting := frame.Frame{Version: 1, Type: frame.Greeting, Payload: []byte{byte(u.driver.kind), flagFresh}}.Append(nil)
	if !bytes.HasPrefix(u.heard, greeting) || u.link != (device.Link{Name: u.driver.name}) {
		u.Fatalf("sent % X; link %+v", u.heard, u.link)
	}

	u.down, u.heard = intact, nil
	u.run(500 * ms)
	reports := 0
	new(frame.Stream).Feed(u.heard, measure, func([]byte) { reports++ })
	if reports < 49 || reports > 51 || u.link.Dropped != 0 {
		u.Errorf("%d reports in half a second; link %+v", reports, u.link)
	}
}

func (m model) stopsOnSilence(u *uno) {
	m.activate(u)
	u.down = func([]byte) []byte { return new(frame.Writer).Encode(frame.Hello, nil) }
	// The last command began to leave a tick ago.
	after := reportPeriod + u.timeUntilLow(m.driven[0])
	u.Logf("off %v after the last command was sent", after)
	if after < 230*ms || after > Watchdog {
		u.Errorf("that is not just within %v", Watchdog)
	}
	u.run(20 * ms)
	u.expectHigh("with only hellos", m.outputs)
	u.down = intact
	m.activate(u)
}

func (m model) ignoresInvalidCommands(u *uno) {
	m.activate(u)
	frames := [][]byte{m.activeFrame(2)}
	for _, payload := range m.invalid {
		frames = append(frames, new(frame.Writer).Encode(frame.Command, payload))
	}
	for i := range 60 {
		u.step(frames[i%len(frames)])
		if i > 25 {
			u.expectHigh("with only invalid commands", m.outputs)
		}
	}
}

func (m model) ridesOutNoise(u *uno) {
	random := rand.New(rand.NewPCG(1, 2))
	rubbish := func(size int) []byte {
		data := make([]byte, size)
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		// Random bytes alone would seldom get past the header.
		return append(data, 0xFA, 0xC0, 1, 3, 0, byte(random.IntN(40)), 0)
	}
	damage := func(data []byte) []byte {
		if len(data) == 0 || random.IntN(3) > 0 {
			return data
		}
		data[random.IntN(len(data))] ^= 1 << random.IntN(8)
		return append(data, rubbish(random.IntN(20))...)
	}
	m.activate(u)
	u.down, u.up = damage, damage
	for range 100 {
		u.run(reportPeriod)
		u.expectHigh("on a noisy line", m.outputs, m.driven...)
	}
	if u.link.Fault != "" || u.link.Dropped == 0 {
		u.Errorf("link %+v", u.link)
	}
	u.down, u.up = func([]byte) []byte { return rubbish(40) }, intact
	u.run(Watchdog + 2*reportPeriod)
	u.expectHigh("with nothing but noise", m.outputs)
	u.down = intact
	m.activate(u)
	if len(u.readings.Notices) != 1 {
		u.Errorf("noise reset the board: %v", u.readings.Notices)
	}
}

// falseHeader promises the longest payload, and so holds back what follows.
var falseHeader = []byte{0xFA, 0xC0, 1, 3, 0, maxPayload, 0}

func (m model) obeysNothingLate(u *uno) {
	u.run(100 * ms)
	u.step(slices.Concat(falseHeader, m.activeFrame(frame.Version)))
	u.down = severed
	u.run(300 * ms)
	u.step(make([]byte, maxPayload))
	u.run(30 * ms)
	u.expectHigh("long after the command", m.outputs)
}

func (m model) recoversFromReset(u *uno) {
	m.activate(u)
	u.run(settleTime)
	u.tell("reset")
	m.expectRestart(u)
}

func (m model) recoversFromHang(u *uno) {
	m.activate(u)
	u.run(settleTime)
	u.tell("hang")
	after := u.timeUntilLow(m.driven[0])
	u.Logf("off %v after hanging", after)
	if after > 70*ms {
		u.Error("the hardware watchdog is slow")
	}
	m.expectRestart(u)
}

func (m model) expectRestart(u *uno) {
	u.Helper()
	u.run(reportPeriod)
	for range 15 {
		u.run(reportPeriod)
		u.expectHigh("restarted, with commands still coming", m.outputs)
	}
	u.run(100 * time.Millisecond)
	m.activate(u)
	if n := u.readings.Notices; len(n) != 2 || !strings.Contains(n[1].Text, "was reset") || u.link.Fault != "" {
		u.Errorf("notices %v; link %+v", n, u.link)
	}
}

func TestAnEndpointObeysNothingLate(t *testing.T) {
	b := gripperBench()
	b.run(time.Second)
	b.board.Receive(b.now, slices.Concat(falseHeader, models[0].activeFrame(frame.Version)))
	b.board.Receive(b.now+time.Second, make([]byte, maxPayload))
	if drive := b.board.Command(b.now + time.Second); drive != 0 {
		t.Errorf("drive %v", drive)
	}
}
