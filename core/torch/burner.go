package torch

import (
	"time"

	"falconer/core/device"
	"falconer/core/profile"
	"falconer/core/task"
)

// LightingLimit bounds one lighting, and with it the flow of unlit gas.
const LightingLimit = 30 * time.Second

// Burner is the only thing that opens the gas. It reads the flame from the
// thermocouple, and keeps the valve shut unless every rule allows otherwise.
type Burner struct {
	settings profile.Torch

	Reading device.Torch
	Fresh   bool
	Lit     bool
	// Latch is why the valve is locked shut, or empty.
	Latch string
	// Trouble is why a rule last closed the valve.
	Trouble string
	// Leaking says that the main valve has failed its proof. No gas flows after that.
	Leaking bool

	hot     task.Streak // the thermocouple is above torch.lit_c
	unheard task.Streak // the board keeps the valve shut although told to open it
	shut    task.Streak // a flame burns with the valve shut
	keep    bool        // a flame is wanted, so it is fed
	feed    bool        // unlit gas is wanted this tick
	spark   bool        // and the igniter with it
	unlitS  float64     // of gas since the lighting began
	burntS  float64     // of gas for this flame, which may serve several lightings
	open    bool        // the valve, as last commanded
	heater  bool
	proofS  float64 // left of the proof
	provenC float64 // the flame's temperature that ends it
}

// NewBurner returns a burner with its valve shut.
func NewBurner(settings profile.Torch) *Burner { return &Burner{settings: settings} }

// Sense takes the board's report. It returns an alarm when a rule has just
// closed the valve or the valve has failed to close, and nothing otherwise.
func (b *Burner) Sense(now time.Duration, dt float64, sample device.Sample[device.Torch]) (alarm string) {
	const confirmS = 0.5
	b.feed, b.spark = false, false
	wasLit, wasStuck := b.Lit, b.Stuck()
	b.Fresh = sample.Fresh(now, task.StaleAfter) && !sample.Value.FlameFault
	if b.Fresh {
		b.Reading = sample.Value
		hot := b.hot.Update(b.Reading.Flame > b.settings.LitC, dt) > confirmS
		b.Lit = hot || b.Lit && b.Reading.Flame >= b.settings.OutC
	}
	b.shut.Update(!b.open && b.Lit, dt)
	b.judgeProof(dt)
	switch {
	case b.open && !b.Fresh:
		alarm = "gas closed: the flame cannot be read"
	case b.unheard.Update(b.open && !b.Reading.Valve, dt) > confirmS:
		alarm = "gas closed: the torch board does not hear the station"
	case b.open && wasLit && !b.Lit:
		alarm = "gas closed: the flame went out"
	case b.open && b.burntS >= b.settings.MaxBurnS:
		alarm = "gas closed: the burn time is used up"
	case b.Stuck() && !wasStuck:
		return valveStuck
	default:
		return ""
	}
	b.Close()
	b.Trouble = alarm
	return alarm
}

// Prove closes the main valve alone, if a flame is there to show whether it
// works. The safety valve follows once the flame fades, or else after a moment.
// Without this one valve could fail unnoticed, and leave the other with no spare.
func (b *Burner) Prove() {
	const proofS, fadeTo = 3, 0.9
	if b.settings.SafetyValve && b.Burning() && b.BurnLeft() > proofS {
		b.proofS, b.provenC = proofS, fadeTo*b.Reading.Flame
	}
	b.Close()
}

func (b *Burner) judgeProof(dt float64) {
	if b.proofS <= 0 || !b.Fresh || b.Reading.Flame < b.provenC {
		b.proofS = 0
		return
	}
	b.proofS -= dt
	b.Leaking = b.proofS <= 0
	b.shut = task.Streak{} // the gas is not yet off for certain
}

// Hot reports whether gas flows or the torch has not yet cooled.
func (b *Burner) Hot() bool { return b.open || b.Lit && b.Fresh }

// Stuck reports whether the flame has long outlived its gas.
func (b *Burner) Stuck() bool {
	const coolingS = 6
	return b.shut.Seconds() > coolingS
}

// Begin starts a lighting, with a fresh allowance of unlit gas.
func (b *Burner) Begin() {
	if !b.open {
		b.burntS = 0
	}
	b.keep, b.unlitS = true, 0
}

// Feed asks for unlit gas for this tick only. Call it only with the tip aligned.
func (b *Burner) Feed(spark bool) { b.feed, b.spark = true, spark }

// Wanted reports whether a flame is still being sought or kept.
func (b *Burner) Wanted() bool { return b.keep }

// Burning reports whether there is a flame and gas to keep it.
func (b *Burner) Burning() bool { return b.Lit && b.open && b.keep }

// Close shuts the valve until the next lighting.
func (b *Burner) Close() { b.keep = false }

// Shut is [Burner.Close] that also cuts a proof short, so both valves close at once.
func (b *Burner) Shut() { b.keep, b.proofS = false, 0 }

// Lock shuts both valves until the latch is cleared. The first reason stands.
func (b *Burner) Lock(reason string) {
	b.Shut()
	if b.Latch == "" {
		b.Latch = reason
	}
}

// BurnLeft returns the seconds for which the flame may still burn.
func (b *Burner) BurnLeft() float64 { return max(0, b.settings.MaxBurnS-b.burntS) }

// Command decides the valve, igniter and heater for a tick of dt seconds.
func (b *Burner) Command(dt float64) device.TorchCommand {
	// A thermocouple that is still hot from the last flame is no reason to
	// reopen the valve, so a flame is fed only if its gas never stopped.
	burning := b.Lit && b.open
	unlitAllowed := b.feed && b.unlitS < LightingLimit.Seconds()
	b.open = b.keep && b.Fresh && b.Latch == "" && !b.Leaking && (burning || unlitAllowed)
	if b.open {
		b.burntS += dt // from the start, since the thermocouple learns of a flame late
	}
	if b.open && !b.Lit {
		b.unlitS += dt
	}
	// The heater cycles a little above the least, so the cabin never reaches it.
	const onAbove, offAbove = 2, 5
	b.heater = b.Reading.Cabin < b.settings.MinCabinC+onAbove || b.heater && b.Reading.Cabin < b.settings.MinCabinC+offAbove
	return device.TorchCommand{Valve: b.open, Prove: b.proofS > 0, Igniter: b.open && b.spark && !b.Lit, Heater: b.heater && b.Fresh}
}
