// Package sim is the simulated vehicle and its surroundings: the airframe and
// autopilot, the payloads' bodies, the scene that a mission works on, and a
// judge that sees the true state. It reaches the station only through ports
// that carry the devices' real bytes, and its seed fixes a run exactly.
//
// The world frame is north-east-down, with its origin on the ground where the
// vehicle first stands.
package sim

import (
	"fmt"
	"image"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/drivers/link"
	"falconer/drivers/sim/airframe"
	"falconer/drivers/sim/autopilot"
)

const (
	timeStep = 5 * time.Millisecond
	dt       = float64(timeStep) / float64(time.Second)
	// buildSpread is how far a motor's rate or lag may be from its design, as a share of it.
	buildSpread = 0.1
)

// World is one simulated vehicle. One goroutine must use it and its ports.
type World struct {
	profile *profile.Profile
	now     time.Duration

	body      *airframe.Body
	autopilot *autopilot.Autopilot // nil when the body follows a real one
	follower  follower
	hand      *hand // nil unless it carries the vehicle
	crash     string

	// What is not fitted is nil.
	gripper     *gripper
	parcels     *parcels
	carrier     *carrier
	arm         *torchArm
	torch       *torch
	legs        *legs
	downCamera  *downCamera
	torchCamera *torchCamera
	claws       claws
	wiring      wiring

	scene     chance
	slipAngle float64 // as the profile expects it
	targets   []*target
	perches   []*perch

	faults   faultState
	judge    judge
	claim    Claim
	lighting *target // the one that the claim is about
}

// New stands the vehicle of a valid profile on the ground, heading north, at
// time zero. It refuses a fault in a device that it does not play.
func New(p *profile.Profile, seed uint64, faults []Fault) (*World, error) {
	stream := func(part string) chance { return newChance(seed, part, p.Sim.Ideal()) }
	w := &World{
		profile: p, body: airframe.New(p, stream("airframe").Rand), scene: stream("scene"),
		claws: claws{actuated: p.Claw.Actuator, goal: device.ClawsPerched}, wiring: newWiring(p),
	}
	if wire := w.wiring.wires[device.FlightController]; wire != nil {
		w.autopilot = autopilot.New(p, wire, stream("autopilot").Rand)
	}
	if p.Gripper.Fitted {
		w.gripper = newGripper(p.Gripper, stream("gripper"))
		w.parcels = &parcels{spec: p.Parcel, jaws: w.gripper, chance: stream("parcel"), strikes: !p.Sim.Ideal()}
	}
	if wire := w.wiring.wires[device.CarrierVehicle]; wire != nil {
		w.carrier = newCarrier(p, wire, w.body, stream("carrier"))
	}
	if p.Claw.Fitted {
		var err error
		if w.slipAngle, err = p.SlipAngle(); err != nil {
			return nil, fmt.Errorf("simulating the perch: %w", err)
		}
	}
	if p.Legs.Fitted {
		w.legs = newLegs(p.Legs.Model(), stream("legs"))
	}
	if p.Gripper.Fitted || p.Claw.Fitted {
		w.downCamera = &downCamera{
			camera:        newCamera(device.DownCamera, p.Camera, stream("down camera")),
			parcelSquares: p.BoxSquares(), perchSquares: p.Perch.Squares(), jaws: w.gripper,
		}
	}
	if p.Torch.Fitted {
		w.fitTorch(stream)
	}
	if err := w.planFaults(faults); err != nil {
		return nil, err
	}
	return w, nil
}

func (w *World) fitTorch(stream func(part string) chance) {
	p := w.profile
	w.arm, w.torch = newArm(p.Arm, stream("arm")), newTorch(p.Torch, stream("torch"))
	w.torchCamera = &torchCamera{
		camera: newCamera(device.TorchCamera, p.TorchCamera, stream("torch camera")),
		arm:    w.arm, reflectors: p.Torch.TargetMarkers(), ownMarker: p.Torch.OwnMarkerM,
	}
	if p.Sim.Camera == "rendered" {
		w.torchCamera.canvas = image.NewGray(image.Rect(0, 0, p.TorchCamera.WidthPx, p.TorchCamera.HeightPx))
	}
	w.body.SetArm(w.arm.inertia)
}

// Port returns the station's end of a device's link, or nil for a device that
// is not fitted or whose link is not [profile.SimLink].
func (w *World) Port(name device.Name) link.Port {
	if wire := w.wiring.wires[name]; wire != nil {
		return wire.station
	}
	return nil
}

// Advance runs the world, in steps of 5 ms, until it has reached now.
func (w *World) Advance(now time.Duration) {
	for w.now < now {
		w.injectFaults()
		w.serveCameras()
		w.stepPayloads(w.serveBoards())
		w.moveBody()
		if w.carrier != nil {
			w.flyCarrier()
		}
		w.now += timeStep
		w.touchScene()
		w.watchOver()
	}
}

func (w *World) stepPayloads(outputs device.Commands) {
	if w.gripper != nil {
		w.gripper.step(outputs.JawDrive, w.parcels.heldWidth())
	}
	if w.torch != nil {
		w.arm.step(outputs.ArmRates)
		w.body.SetArm(w.arm.inertia)
		w.torch.step(outputs.Torch, w.tip(), w.body.State().Wind, w.targets)
	}
	if w.legs != nil {
		w.legs.step(outputs.Legs)
		w.claws.command(outputs.Legs.Claws)
		w.claws.step()
	}
	w.body.SetGripping(w.profile.Claw.Fitted && w.claws.mode() == device.ClawsPerched)
}

// moveBody gives the body to the hand, the legs or the rotors for one step.
func (w *World) moveBody() {
	if w.Armed() {
		w.hand = nil
	}
	walks := w.hand == nil && w.legs != nil && !w.Armed() && w.onGround() && w.claws.mode() == device.ClawsHyperextended
	if w.autopilot != nil {
		w.autopilot.Drives = w.hand == nil && !walks
		w.autopilot.Step(w.now, dt, w.body)
	}
	switch {
	case w.hand != nil:
		w.carryByHand()
	case walks:
		w.carryOnLegs()
	case w.autopilot == nil:
		w.followPose()
	}
}

// touchScene lets the moved vehicle and the scene act on each other.
func (w *World) touchScene() {
	body := w.pose()
	w.wreck(w.body.Crash())
	if w.arm != nil && w.arm.hitsGround(body) {
		w.wreck("the arm hit the ground")
	}
	if w.parcels != nil {
		w.parcels.step(body)
		w.body.SetLoad(w.parcels.load())
	}
	if w.carrier != nil {
		w.touchCarrier()
	}
	for _, t := range w.targets {
		t.float(w.now.Seconds())
	}
	if near := nearest(w.perches, body.Position); near != nil {
		if !w.body.State().OnPerch {
			w.body.SetPerch(near.rod)
		}
		near.observe(w.body.State(), w.Armed())
	}
}

// wreck keeps the first cause of a crash. An empty one is none.
func (w *World) wreck(how string) {
	if w.crash == "" {
		w.crash = how
	}
}

func (w *World) pose() geom.Pose { return w.body.State().Pose() }

// gear returns the point that is on the ground when the vehicle stands level.
func (w *World) gear() geom.Vec3 {
	return w.body.State().Position.Add(geom.Down(w.profile.Vehicle.GearHeightM))
}

func (w *World) tip() geom.Vec3 { return w.pose().Apply(w.arm.tip) }

func (w *World) onGround() bool {
	state := w.body.State()
	return state.Resting && !state.OnPerch
}

// Armed reports whether the motors are truly armed.
func (w *World) Armed() bool {
	if w.autopilot == nil {
		return w.follower.armed
	}
	return w.autopilot.Armed()
}

// localOrigin returns where the autopilot's local frame has its origin.
func (w *World) localOrigin() geom.Vec3 {
	return geom.Down(-w.profile.Vehicle.GearHeightM).Sub(w.faults.jumped)
}

// SetDate gives the simulated satellite receiver, if there is one, the true time.
func (w *World) SetDate(date time.Time) {
	if w.autopilot != nil {
		w.autopilot.SetDate(date)
	}
}
