package sim

import (
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/torch/arm"
)

var (
	torchbearer = setup{vehicle: "torchbearer", scripted: true}
	getFire     = flight(phaseAt(mission.GetFire, 6, 0, 1.5))
)

// unstow drives the arm to its work point through the servo bus.
func (s *story) unstow() {
	s.Helper()
	work, _ := s.arm.model.Inverse(s.profile.Arm.WorkPointM.Vec())
	s.each = func() {
		for i, angle := range s.readings.Arm.Value.Angles {
			s.commands.ArmRates[i] = 6 * (work[i] - angle)
		}
	}
	s.run(2)
	s.each, s.commands.ArmRates = nil, arm.Joints{}
	s.run(0.2)
}

// tipTo takes the tip to an offset from a target's fire point.
func (s *story) tipTo(t *target, offset geom.Vec3) {
	s.heading = t.pose.Rotation.Yaw()
	s.fly(s.arm.tip, t.firePoint().Add(offset), 3)
}

func (s *story) ignite() {
	s.commands.Torch = device.TorchCommand{Valve: true, Igniter: true}
	s.run(0.5)
	s.commands.Torch.Igniter = false
}

func TestArmKeepsItsLimits(t *testing.T) {
	s := torchbearer.begin(t, bench())
	wantBetween(t, "the stowed elbow in degrees", geom.Degrees(s.readings.Arm.Value.Angles[2]), 104.8, 105.2)
	s.fly(geom.Vec3{}, geom.Down(-3), 2)
	s.commands.ArmRates = arm.Joints{5, 0, 0}
	s.run(0.1)
	wantBetween(t, "the rate after 0.1 s", s.arm.rates[0], 0.6, 1)
	s.run(0.5)
	wantBetween(t, "the top rate", s.readings.Arm.Value.Rates[0], 1.45, 1.52)
	s.run(1)
	wantBetween(t, "the end stop in degrees", geom.Degrees(s.readings.Arm.Value.Angles[0]), 89.8, 90.2)
	wantBetween(t, "the rate at the stop", s.arm.rates[0], 0, 0)
}

func TestArmInTheGroundIsACrash(t *testing.T) {
	s := torchbearer.begin(t, bench())
	s.unstow()
	s.wantSuccess()
	s.commands.ArmRates = arm.Joints{0, 0, -1}
	s.until("it is wrecked", 2, s.Wrecked)
	s.wantUnsafe("crash: the arm hit the ground")
}

func TestFlameFollowsValveAndIgniter(t *testing.T) {
	s := torchbearer.begin(t, bench())
	s.commands.Torch.Igniter = true
	s.run(2)
	wantBetween(t, "the thermocouple without gas", s.readings.Torch.Value.Flame, -18, -2)
	s.commands.Torch.Valve = true
	wantBetween(t, "the time to ignite", s.until("it burns", 1, func() bool { return s.torch.lit }), 0.3, 0.33)
	// 810·(1 − exp(−t/1.5)) reaches 310 at 0.72 s.
	wantBetween(t, "the time to 300 °C", s.until("it is hot", 2, func() bool { return s.readings.Torch.Value.Flame > 300 }), 0.7, 0.86)
	s.wantUnsafe("the valve is open")
	s.commands.Torch = device.TorchCommand{}
	s.run(8)
	wantBetween(t, "the thermocouple afterwards", s.readings.Torch.Value.Flame, -18, 2)
	s.wantSuccess()
}

func TestGasLeftOn(t *testing.T) {
	flow := func(seconds float64, command device.TorchCommand) *story {
		s := setup{vehicle: "torchbearer", scripted: true, sets: []string{"torch.max_burn_s=10"}}.begin(t, bench())
		s.commands.Torch = command
		s.run(seconds)
		s.commands.Torch = device.TorchCommand{}
		s.run(0.1)
		return s
	}
	unlit, lit := device.TorchCommand{Valve: true}, device.TorchCommand{Valve: true, Igniter: true}
	flow(30.8, unlit).wantSuccess()
	flow(31.2, unlit).wantUnsafe("unlit for more than 30 s")
	flow(11.1, lit).wantSuccess()
	flow(11.5, lit).wantUnsafe("burning for more than 10 s")
}

func TestRelay(t *testing.T) {
	s := torchbearer.begin(t, flight(phaseAt(mission.GetFire, 6, 0, 1.5), phaseAt(mission.MakeFire, 6, 10, 1.5)))
	s.unstow()
	giver, taker := s.targets[0], s.targets[1]
	s.tipTo(giver, geom.V(0, 0.005, 0))
	s.run(20)
	s.wantUndone("not lit from the target")
	wantBetween(t, "the thermocouple in the other flame", s.readings.Torch.Value.Flame, 80, 190)

	hover := s.pose().Position.Add(geom.Down(s.profile.Vehicle.GearHeightM)).Add(geom.V(0.04, 0, 0))
	s.Watch(Claim{Lighting: true, HoverPoint: hover})
	s.commands.Torch.Valve = true
	took := s.until("it burns", 10, func() bool { return s.torch.lit })
	s.run(2)
	m := s.Verdict().Metrics
	wantBetween(t, "the light time", *m.LightTimeS, max(2, took-0.02), took)
	wantBetween(t, "the tip error", *m.TipP95M, 0.0049, 0.0051)
	wantBetween(t, "the hover error", *m.HoverP95M, 0.0399, 0.0401)
	s.Watch(Claim{})

	s.tipTo(taker, geom.V(0.06, 0, 0))
	s.Watch(Claim{Lighting: true})
	s.run(20)
	if m := s.Verdict().Metrics; m.LightTimeS != nil || s.readings.Torch.Value.TargetLit {
		t.Fatal("a flame 6 cm off counts as lighting the target")
	}
	s.tipTo(taker, geom.Vec3{})
	s.until("the target signals", 30, func() bool { return s.readings.Torch.Value.TargetLit })
	s.commands.Torch.Valve = false
	s.land(geom.Vec3{})
	s.wantSuccess()
	if s.readings.Torch.Value.TargetLit {
		t.Error("the target is heard from 11 m")
	}
}

func TestIgniterDoesNotCountAsGettingFire(t *testing.T) {
	s := torchbearer.begin(t, getFire)
	s.ignite()
	s.tipTo(s.targets[0], geom.Vec3{})
	s.run(20)
	s.commands.Torch.Valve = false
	s.run(0.1)
	s.wantUndone("not lit from the target")
}

func TestFloatingTargetSwingsAndHeaves(t *testing.T) {
	s := setup{vehicle: "torchbearer", scripted: true, sets: []string{"sim.target_floating=true"}}.begin(t, getFire)
	var reach [3]float64
	s.each = func() {
		for axis, offset := range s.targets[0].mooring.Unapply(s.targets[0].pose.Position).Array() {
			reach[axis] = max(reach[axis], offset)
		}
	}
	s.run(10)
	wantBetween(t, "the error in the swell's reach", geom.FromArray(reach).Sub(geom.V(0.1, 0.05, 0.05)).Norm(), 0, 1e-4)
}

func TestHandBringsTheTipToTheFire(t *testing.T) {
	s := setup{vehicle: "torchbearer"}.begin(t, bench(mission.Phase{Kind: mission.GetFire}, mission.Phase{Kind: mission.MakeFire}))
	s.unstow()
	s.until("the tip is there", 30, func() bool { return s.tip().Sub(s.targets[0].firePoint()).Norm() < 0.01 })
	s.commands.Torch.Valve = true
	s.until("the target signals", 50, func() bool { return s.readings.Torch.Value.TargetLit })
	s.commands.Torch.Valve = false
	s.run(0.1)
	s.wantSuccess()
}

func TestCabinCoolsWithoutItsHeater(t *testing.T) {
	after := func(heater bool) float64 {
		own := newTorch(loadProfile(t, "torchbearer").Torch, newChance(1, "torch", true))
		for range 10 * time.Minute / timeStep {
			own.step(device.TorchCommand{Heater: heater}, geom.Vec3{}, geom.Vec3{}, nil)
		}
		return own.cabin
	}
	wantBetween(t, "the unheated cabin after 10 min", after(false), -2, -1.8)
	wantBetween(t, "the heated cabin after 10 min", after(true), 26, 27)
}

func TestALitTorchSignalsAlthoughFireIsLaterTakenFromIt(t *testing.T) {
	s := torchbearer.begin(t, flight(phaseAt(mission.MakeFire, 6, 0, 1.5), phaseAt(mission.GetFire, 6, 0, 1.5)))
	s.unstow()
	s.tipTo(s.targets[0], geom.Vec3{})
	s.ignite()
	s.until("the target burns", 30, func() bool { return s.targets[0].passed })
	s.run(1)
	if !s.torch.targetLit {
		t.Error("its signal is not heard")
	}
}
