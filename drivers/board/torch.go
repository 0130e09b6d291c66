package board

import "falconer/core/device"

const stepsPerCelsius = 10

// The flags of the torch board. Commands have the first three.
const (
	flagValve = 1 << iota
	flagIgniter
	flagHeater
	flagFlameFault
	flagTargetLit
)

// flagProve, in a command, opens the safety valve alone.
const flagProve = 1 << 3

var torchReport = layout[device.Torch]{
	size: 5,
	put: func(out []byte, t device.Torch) []byte {
		out = putFixed(out, t.Flame, stepsPerCelsius)
		out = putFixed(out, t.Cabin, stepsPerCelsius)
		driven := flag(t.Valve, flagValve) | flag(t.Heater, flagHeater)
		return append(out, driven|flag(t.FlameFault, flagFlameFault)|flag(t.TargetLit, flagTargetLit))
	},
	get: func(payload []byte) (device.Torch, bool) {
		flags := payload[4]
		return device.Torch{
			Flame:      getFixed(payload, stepsPerCelsius),
			Cabin:      getFixed(payload[2:], stepsPerCelsius),
			Valve:      flags&flagValve != 0,
			Heater:     flags&flagHeater != 0,
			FlameFault: flags&flagFlameFault != 0,
			TargetLit:  flags&flagTargetLit != 0,
		}, true
	},
}

var torchCommand = layout[device.TorchCommand]{
	size: 1,
	put: func(out []byte, c device.TorchCommand) []byte {
		// A board with one valve refuses flagProve, so it never goes with gas.
		valves := flag(c.Valve, flagValve) | flag(c.Prove && !c.Valve, flagProve)
		return append(out, valves|flag(c.Igniter, flagIgniter)|flag(c.Heater, flagHeater))
	},
	get: func(payload []byte) (device.TorchCommand, bool) {
		flags := payload[0]
		command := device.TorchCommand{
			Valve: flags&flagValve != 0, Prove: flags&flagProve != 0,
			Igniter: flags&flagIgniter != 0, Heater: flags&flagHeater != 0,
		}
		return command, flags <= flagValve|flagIgniter|flagHeater|flagProve
	},
}

// NewTorch returns the driver of the torch board.
func NewTorch() *Driver {
	var latest device.Sample[device.Torch]
	return &Driver{
		name:    device.TorchBoard,
		kind:    torchKind,
		accept:  keep(torchReport, &latest),
		fill:    func(into *device.Readings) { into.Torch = latest },
		command: func(out []byte, c *device.Commands) []byte { return torchCommand.put(out, c.Torch) },
	}
}

// TorchEndpoint is a torch board.
type TorchEndpoint = Endpoint[device.Torch, device.TorchCommand]

// NewTorchEndpoint returns a simulated torch board.
func NewTorchEndpoint() *TorchEndpoint {
	return &TorchEndpoint{kind: torchKind, reports: torchReport, commands: torchCommand}
}
