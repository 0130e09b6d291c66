package dynamixel

import (
	"encoding/binary"
	"fmt"
	"strings"

	"falconer/core/device"
)

// step is how far a servo's set-up has come. Each is one request and its answer.
type step int

const (
	readModel step = iota
	readLimit
	readHardware // recovery starts here
	readWatchdog
	readMode
	torqueOff // only to change the mode, since a limp arm falls
	setMode
	clearWatchdog
	standStill
	setWatchdog
	torqueOn
	ready
)

var steps = [ready]struct {
	instruction Instruction
	item        Item
	value       int
	purpose     string
}{
	readModel:     {Read, ModelNumber, 0, "give its model"},
	readLimit:     {Read, VelocityLimit, 0, "give its velocity limit"},
	readHardware:  {Read, HardwareError, 0, "give its hardware errors"},
	readWatchdog:  {Read, BusWatchdog, 0, "give its bus watchdog"},
	readMode:      {Read, OperatingMode, 0, "give its operating mode"},
	torqueOff:     {Write, TorqueEnable, 0, "turn its torque off"},
	setMode:       {Write, OperatingMode, VelocityMode, "enter velocity mode"},
	clearWatchdog: {Write, BusWatchdog, 0, "clear its bus watchdog"},
	standStill:    {Write, GoalVelocity, 0, "stand still"},
	setWatchdog:   {Write, BusWatchdog, watchdogUnits, "set its bus watchdog"},
	torqueOn:      {Write, TorqueEnable, 1, "turn its torque on"},
}

// stepPacket returns the packet of the servo's next step, built in scratch.
func (j *joint) stepPacket(scratch []byte) Packet {
	s := steps[j.step]
	parameters := binary.LittleEndian.AppendUint16(scratch, s.item.Address)
	if s.instruction == Read {
		parameters = binary.LittleEndian.AppendUint16(parameters, s.item.Size)
	} else {
		parameters = s.item.Append(parameters, s.value)
	}
	return Packet{ID: j.id, Instruction: s.instruction, Parameters: parameters}
}

// restart sends the set-up back to an earlier step.
func (j *joint) restart(from step) { j.step, j.ticking, j.doubted = min(j.step, from), false, true }

// advance takes the answer to a step, and reports whether it fits the request.
func (a *Arm) advance(j *joint, result Result, data []byte) bool {
	s := steps[j.step]
	if result != Done {
		j.trouble = fmt.Sprintf("servo %d refuses to %s: %s", j.id, s.purpose, result)
		j.restart(readHardware)
		return true
	}
	switch {
	case s.instruction == Write && len(data) == 0:
		j.step++
	case s.instruction == Read && len(data) == int(s.item.Size):
		j.step = a.learn(j, s.item.Get(data))
	default:
		return false
	}
	if j.step == ready {
		j.trouble, j.wasReady = "", true
	}
	return true
}

// learn takes the value that a step has read, and returns the next step.
func (a *Arm) learn(j *joint, value int) step {
	switch j.step {
	case readModel:
		j.simulated, j.trouble = value == SimulatedModel, ""
	case readLimit:
		j.limit = max(value, 0)
	case readHardware:
		known := j.hardware
		j.hardware = hardwareErrors(j.id, value)
		if j.hardware == "" {
			break
		}
		if j.hardware != known {
			a.notify(device.Alarm, j.hardware)
		}
		// Only a restart clears the error, and whether that is wise is for the
		// operator to say. The angle can still be read.
		return ready
	case readWatchdog:
		if j.wasReady && value == WatchdogTripped {
			a.notify(device.Warning, fmt.Sprintf("servo %d stopped on its bus watchdog; setting it up again", j.id))
		} else if j.wasReady && value == 0 {
			a.notify(device.Warning, fmt.Sprintf("servo %d restarted; setting it up again", j.id))
		}
		j.wasReady = false
	case readMode:
		if value == VelocityMode {
			return clearWatchdog
		}
	}
	return j.step + 1
}

// hardwareBits names the bits of [HardwareError], lowest first.
var hardwareBits = [8]string{"input voltage", "bit 1", "overheating", "motor encoder", "electrical shock", "overload", "bit 6", "bit 7"}

func hardwareErrors(id uint8, bits int) string {
	if bits == 0 {
		return ""
	}
	var names []string
	for bit, name := range hardwareBits {
		if bits&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return fmt.Sprintf("servo %d has a hardware error (%s): remove the cause and cycle its power", id, strings.Join(names, ", "))
}
