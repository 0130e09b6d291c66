package sim

import (
	"math"
	"time"

	"falconer/core/device"
	"falconer/core/profile"
	"falconer/drivers/board"
	detector "falconer/drivers/camera"
	"falconer/drivers/dynamixel/servo"
	"falconer/drivers/link"
)

const (
	autopilotDelay = 20 * time.Millisecond
	serialDelay    = 2 * time.Millisecond
	// A detector runs on the station's own computer.
	detectorDelay  = 200 * time.Microsecond
	reportInterval = 10 * time.Millisecond
)

// wire is a device's end of its link, which a fault can cut in either direction.
type wire struct {
	link.Port
	station    link.Port
	deaf, mute bool
}

// Receive loses what arrives while the wire is deaf.
func (w *wire) Receive(now time.Duration, deliver func(arrived time.Duration, data []byte)) {
	if w.deaf {
		deliver = func(time.Duration, []byte) {}
	}
	w.Port.Receive(now, deliver)
}

// Send loses what is sent while the wire is mute.
func (w *wire) Send(now time.Duration, data []byte) {
	if !w.mute {
		w.Port.Send(now, data)
	}
}

// wiring is the devices' side of every protocol.
type wiring struct {
	wires     map[device.Name]*wire // of the devices that the world plays
	gripper   wiredBoard[board.GripperReport, float64]
	torch     wiredBoard[device.Torch, device.TorchCommand]
	legs      wiredBoard[device.Legs, device.LegCommand]
	servos    *servo.Bus
	servoWire *wire
	encoders  map[device.Name]*detector.Encoder
}

func newWiring(p *profile.Profile) wiring {
	g := wiring{wires: map[device.Name]*wire{}, encoders: map[device.Name]*detector.Encoder{}}
	for _, connection := range p.Connections() {
		if *connection.Link != profile.SimLink {
			continue
		}
		name, delay := connection.Name, serialDelay
		switch name {
		case device.FlightController:
			delay = autopilotDelay
		case device.CarrierVehicle:
			delay = carrierDelay
		case device.DownCamera, device.TorchCamera:
			delay = detectorDelay
			g.encoders[name] = detector.NewEncoder(name, true)
		case device.ArmServos:
			g.servos = servo.NewBus(p.Arm)
		}
		station, own := link.Pipe(delay)
		g.wires[name] = &wire{Port: own, station: station}
	}
	g.gripper.Endpoint, g.gripper.wire = board.NewGripperEndpoint(), g.wires[device.GripperBoard]
	g.torch.Endpoint, g.torch.wire = board.NewTorchEndpoint(), g.wires[device.TorchBoard]
	g.legs.Endpoint, g.legs.wire = board.NewLegsEndpoint(), g.wires[device.LegBoard]
	g.servoWire = g.wires[device.ArmServos]
	return g
}

// serveBoards exchanges bytes with the station, and returns what the boards
// and servos now drive.
func (w *World) serveBoards() device.Commands {
	g, now := &w.wiring, w.now
	outputs := device.Commands{
		JawDrive: g.gripper.serve(now, w.gripperReport),
		Torch:    g.torch.serve(now, w.torchReport),
		Legs:     g.legs.serve(now, w.legsReport),
	}
	if wire := g.servoWire; wire != nil {
		g.servos.Sense(w.arm.angles, w.arm.rates)
		wire.Receive(now, func(arrived time.Duration, data []byte) {
			g.servos.Receive(arrived, data, func(answer []byte) { wire.Send(now, answer) })
		})
		// A servo with no torque has no goal, and its gears hold the joint.
		outputs.ArmRates, _ = g.servos.Goals(now)
	}
	return outputs
}

// wiredBoard is a payload board that sends reports R and takes commands C.
type wiredBoard[R, C any] struct {
	*board.Endpoint[R, C]
	wire *wire // nil unless the world plays it
}

// serve returns what the board now drives.
func (b wiredBoard[R, C]) serve(now time.Duration, report func() R) (command C) {
	if b.wire == nil {
		return command
	}
	b.wire.Receive(now, b.Receive)
	if now%reportInterval == 0 {
		b.Transmit(report(), func(data []byte) { b.wire.Send(now, data) })
	}
	return b.Command(now)
}

func (w *World) gripperReport() board.GripperReport {
	count, amperes := w.gripper.sense()
	return board.GripperReport{Count: count, Milliamps: uint16(min(math.Round(1000*amperes), math.MaxUint16))}
}

func (w *World) torchReport() device.Torch {
	t, driven := w.torch, w.wiring.torch.Command(w.now)
	return device.Torch{
		Flame: t.reading, Cabin: t.cabin + t.chance.jitter(cabinNoise),
		Valve: driven.Valve, Heater: driven.Heater, TargetLit: t.targetLit,
	}
}

func (w *World) legsReport() device.Legs {
	return device.Legs{Joints: w.legs.joints, Claws: w.claws.sensed()}
}

func (w *World) serveCameras() {
	if c := w.downCamera; c != nil {
		w.serveCamera(&c.camera, w.lookDown)
	}
	if c := w.torchCamera; c != nil {
		w.serveCamera(&c.camera, w.lookAtTorch)
	}
}

func (w *World) serveCamera(c *camera, look func() device.Frame) {
	if frame, ready := c.developed(w.now); ready {
		// A frame that the protocol cannot carry is lost, as it would be in a detector.
		if datagram, err := w.wiring.encoders[c.name].Encode(w.now-frame.At, frame.Markers, frame.Blobs); err == nil {
			w.wiring.wires[c.name].Send(w.now, datagram)
		}
	}
	if c.due(w.now) && w.wiring.wires[c.name] != nil {
		c.expose(look, w.faults.camerasFrozen)
		c.develop(w.now)
	}
}
