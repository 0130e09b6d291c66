package torch

import (
	"strings"
	"testing"
	"time"

	"falconer/configs"
	"falconer/core/device"
	"falconer/core/profile"
)

func torchbearer(t *testing.T) *profile.Profile {
	t.Helper()
	vehicle, err := configs.LoadProfile(configs.Options{Vehicle: "torchbearer"})
	if err != nil {
		t.Fatal(err)
	}
	return vehicle
}

type gasBench struct {
	*Burner
	now          time.Duration
	reading      device.Torch
	silent, deaf bool
	last         device.TorchCommand
	alarms       string
}

func newGasBench(t *testing.T) *gasBench {
	return &gasBench{Burner: NewBurner(torchbearer(t).Torch), reading: device.Torch{Cabin: 12}}
}

// run returns for how many seconds the valve was open.
func (b *gasBench) run(seconds float64, aligned bool) (open float64) {
	const dt = 0.01
	at := b.now
	for range int(seconds / dt) {
		b.now += 10 * time.Millisecond
		if !b.silent {
			at = b.now
		}
		b.reading.Valve = b.last.Valve && !b.deaf
		b.alarms += b.Sense(b.now, dt, device.Measured(b.reading, at))
		if aligned {
			b.Feed(false)
		}
		b.last = b.Command(dt)
		if b.last.Valve {
			open += dt
		}
	}
	return open
}

func (b *gasBench) light(t *testing.T) {
	t.Helper()
	b.Begin()
	b.reading.Flame = 700
	b.run(1, true)
	if !b.Burning() {
		t.Fatal("the torch did not light")
	}
}

func TestUnlitGasFlowsOnlyAlignedAndForThirtySeconds(t *testing.T) {
	b := newGasBench(t)
	if open := b.run(1, true); open != 0 {
		t.Errorf("open for %.2f s before a lighting began", open)
	}
	b.Begin()
	if open := b.run(5, false); open != 0 {
		t.Errorf("open for %.2f s with the tip off the target", open)
	}
	if open := b.run(60, true); open < 29.9 || open > 30.02 {
		t.Errorf("unlit gas flowed for %.2f s", open)
	}
}

func TestEachFailureClosesTheValveForGood(t *testing.T) {
	for alarm, fail := range map[string]func(*gasBench){
		"went out":       func(b *gasBench) { b.reading.Flame = 150 },
		"cannot be read": func(b *gasBench) { b.reading.FlameFault = true },
		"be read":        func(b *gasBench) { b.silent = true },
		"does not hear":  func(b *gasBench) { b.deaf = true; b.run(0.2, false) },
		"burn time":      func(b *gasBench) { b.run(b.settings.MaxBurnS, false) },
		"":               func(b *gasBench) { b.Lock("gas-off") },
	} {
		b := newGasBench(t)
		b.light(t)
		if open := b.run(5, false); open < 4.99 {
			t.Fatalf("a flame was fed for only %.2f of 5 s", open)
		}
		fail(b)
		b.run(0.4, true)
		b.reading, b.silent, b.deaf = device.Torch{Flame: 700}, false, false
		if open := b.run(2, true); open != 0 || !strings.Contains(b.alarms, alarm) {
			t.Errorf("%q: open for %.2f s more, with alarms %q", alarm, open, b.alarms)
		}
	}
}

func TestALatchOutlastsANewLighting(t *testing.T) {
	b := newGasBench(t)
	b.Lock("gas-off")
	b.Begin()
	if open := b.run(1, true); open != 0 {
		t.Errorf("open for %.2f s while latched", open)
	}
}

func TestAFlameThatOutlivesItsGasRaisesAnAlarm(t *testing.T) {
	b := newGasBench(t)
	b.light(t)
	b.Close()
	b.run(3, false)
	if b.Stuck() {
		t.Fatal("a cooling thermocouple counts as a stuck valve")
	}
	b.run(4, false)
	if !b.Stuck() || !strings.Contains(b.alarms, "still burns") {
		t.Errorf("stuck = %v, alarms %q", b.Stuck(), b.alarms)
	}
}

func TestTheHeaterKeepsTheCabinAboveFiveDegrees(t *testing.T) {
	b := newGasBench(t)
	lowest, highest := b.reading.Cabin, 0.0
	for second := range 600 {
		b.run(1, false)
		b.reading.Cabin -= 0.1
		if b.last.Heater {
			b.reading.Cabin += 0.3
		}
		lowest = min(lowest, b.reading.Cabin)
		if second > 100 {
			highest = max(highest, b.reading.Cabin)
		}
	}
	if lowest < 5 || highest > 11 {
		t.Errorf("the cabin ranged from %.1f to %.1f °C", lowest, highest)
	}
}
