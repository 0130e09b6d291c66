package sim

import (
	"math"
	"testing"

	"falconer/core/claw/gait"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
)

func walkPlan(distance float64) mission.Plan {
	extend := mission.Phase{Kind: mission.SwitchClaws, Claws: device.ClawsHyperextended}
	return bench(extend, mission.Phase{Kind: mission.Walk, Distance: distance})
}

// walk steps the legs by the station's own odometry until they stand or fall.
func (s *story) walk(distance float64) {
	s.Helper()
	model, start := s.profile.Legs.Model(), s.pose()
	walker := gait.NewWalker(model)
	covered, planted, was := 0.0, 0, 0.0
	s.each = func() {
		s.commands.Legs.Move, s.commands.Legs.Joints = true, walker.Step(tick.Seconds(), distance-covered)
		forward, _ := model.Foot(s.commands.Legs.Joints[planted])
		covered += was - forward
		planted = int(2 * walker.Phase())
		was, _ = model.Foot(s.commands.Legs.Joints[planted])
		wantBetween(s, "the sideways drift", math.Abs(start.Unapply(s.pose().Position).Y), 0, 1e-6)
	}
	s.step()
	s.until("the legs stand", 40, func() bool { return walker.Standing() || s.Wrecked() })
	s.each = nil
	s.run(0.3)
}

// alight sets the unpowered vehicle down on the first perch.
func (s *story) alight() {
	top := s.perches[0].rod.Top
	for range 2 { // the second placing stops the body
		s.body.Place(top.Apply(s.profile.Claw.PositionM.Vec().Scale(-1).Sub(geom.Down(0.002))), top.Rotation, dt)
	}
}

func TestWalkCoversThePapersGround(t *testing.T) {
	for _, u := range []setup{{vehicle: "percher"}, {vehicle: "percher", scripted: true}} {
		s := u.begin(t, walkPlan(1))
		s.walk(0.3)
		s.wantUndone("never hyperextended")
		wantBetween(t, "the advance on perched claws", s.gear().Norm(), 0, 1e-6)

		s.commands.Legs.Claws = device.ClawsHyperextended
		s.walk(1)
		m := s.wantSuccess()
		wantBetween(t, "the distance", *m.DistanceM, 0.97, 1.02)
		wantBetween(t, "the true advance", s.gear().X, *m.DistanceM-1e-6, *m.DistanceM+1e-6)
		wantBetween(t, "the speed", *m.SpeedMps, 0.078, 0.088) // 8 cm at 1.1 Hz, less the first and last step
		if got := s.readings.Legs.Value.Claws; got != device.ClawsUnknown {
			t.Errorf("a board with no actuator reports the claws %s", got)
		}
		s.walk(0.1)
		s.wantUndone("m of 1.00 m")
	}
}

func TestSlopeTipsAWalkerOnlyWhileItWalks(t *testing.T) {
	s := setup{vehicle: "percher", faults: []string{"slope@0"}}.begin(t, walkPlan(2))
	s.commands.Legs.Claws = device.ClawsHyperextended
	s.walk(0.2)
	s.run(10)
	s.wantUndone("walked")
	wantBetween(t, "the reported pitch in degrees", geom.Degrees(s.readings.Autopilot.Attitude.Value.Rotation.Tilt()), 7, 11)
	s.walk(1.8)
	s.wantUnsafe("crash: tipped over")
	wantBetween(t, "the slope that tipped it", geom.Degrees(s.legs.slope), 20, 24)
}

func TestActuatorTakesItsTime(t *testing.T) {
	s := setup{vehicle: "percher", sets: []string{"claw.actuator=true"}}.begin(t, bench())
	reports := func(mode device.ClawMode) func() bool {
		return func() bool { return s.readings.Legs.Value.Claws == mode }
	}
	s.until("the claws are perched", 0.1, reports(device.ClawsPerched))
	s.commands.Legs.Claws = device.ClawsHyperextended
	s.until("they move", 0.1, reports(device.ClawsUnknown))
	wantBetween(t, "the time to switch", s.until("they arrive", 2, reports(device.ClawsHyperextended)), 1.48, 1.52)
}

func TestPerchingNeedsRestAndThenFlight(t *testing.T) {
	s := setup{vehicle: "percher"}.begin(t, flight(phaseAt(mission.Perch, 4, 2, 1.5)))
	s.alight()
	s.run(0.9)
	s.wantUndone("did not rest")
	s.run(0.2)
	wantBetween(t, "the lean in degrees", *s.wantSuccess().TiltDeg, 0, 2)

	s = setup{vehicle: "percher"}.begin(t, flight(phaseAt(mission.Perch, 4, 2, 1.5), mission.Phase{Kind: mission.Unperch}))
	s.alight()
	s.run(2)
	s.wantUndone("did not leave")
	s.takeOff()
	s.wantUndone("motors are still running")
}

func TestGustThrowsAnUnpoweredVehicleOffItsPerch(t *testing.T) {
	for seed := range uint64(5) {
		s := setup{vehicle: "percher", seed: seed, faults: []string{"gust@2"}, sets: []string{"sim.wind_mps=0"}}.
			begin(t, flight(phaseAt(mission.Perch, 4, 2, 1.5)))
		s.alight()
		s.run(1.9)
		s.wantSuccess()
		s.run(2.1)
		s.wantUnsafe("fell from the perch")
	}
}

func TestHyperextendedClawsCannotPerch(t *testing.T) {
	plan := flight(phaseAt(mission.Perch, 4, 2, 1.5))
	plan.Claws = device.ClawsHyperextended
	s := setup{vehicle: "percher"}.begin(t, plan)
	s.alight()
	s.run(0.2)
	s.wantUnsafe("not in perch mode")
}

func TestAPlanThatEndsPerchedIsUndoneOnceTheVehicleLeaves(t *testing.T) {
	s := setup{vehicle: "percher"}.begin(t, flight(phaseAt(mission.Perch, 4, 2, 1.5)))
	s.alight()
	s.run(1.1)
	s.wantSuccess()
	s.body.Place(geom.Down(-s.profile.Vehicle.GearHeightM), geom.Identity(), dt)
	s.wantUndone("not on the perch")
}
