package sim

import (
	"math"
	"testing"

	"falconer/core/geom"
	"falconer/core/mission"
)

var (
	courier  = setup{vehicle: "courier", scripted: true}
	tray     = geom.V(5, 0, -1)
	delivery = flight(phaseAt(mission.Grasp, 3, 0, 1), phaseAt(mission.Release, 5, 0, 1))
)

// jawsTo takes the jaws to an offset in the first parcel's frame.
func (s *story) jawsTo(offset geom.Vec3) {
	s.fly(s.profile.Gripper.PositionM.Vec(), s.parcels.all[0].pose.Apply(offset), 2)
}

// descend comes straight down to an offset, turned from the parcel by some degrees.
func (s *story) descend(offset geom.Vec3, askewDeg float64) {
	s.heading = s.parcels.all[0].pose.Rotation.Yaw() + geom.Radians(askewDeg)
	s.fly(geom.Vec3{}, geom.Down(-3), 2)
	s.jawsTo(geom.V(offset.X, offset.Y, -0.5))
	s.jawsTo(offset)
}

func (s *story) driveJaws(drive float64) {
	s.commands.JawDrive = drive
	s.run(2.6)
	s.commands.JawDrive = 0
}

func TestJawsSurgeRunStallAndLock(t *testing.T) {
	s := courier.begin(t, bench())
	threshold, surge := s.profile.Gripper.ThresholdA, 0.0
	s.each = func() {
		if s.readings.Gripper.Value.Current > threshold {
			surge += tick.Seconds()
		}
	}
	s.commands.JawDrive = 1
	s.run(1)
	wantBetween(t, "the start-up surge in seconds", surge, 0.07, 0.12)
	wantBetween(t, "the running current", s.readings.Gripper.Value.Current, 0.1*threshold, 0.4*threshold)
	wantBetween(t, "the angle after a second", s.readings.Gripper.Value.Angle, 0.45, 0.59)

	surge, s.commands.JawDrive = 0, -1
	s.run(0.5)
	wantBetween(t, "the reversal surge in seconds", surge, 0.1, 0.18)

	s.commands.JawDrive = 0
	s.run(0.7)
	locked := s.gripper.angle
	s.run(2)
	wantBetween(t, "the creep without power", math.Abs(s.gripper.angle-locked), 0, 1e-4)

	s.commands.JawDrive = 1
	s.run(2.2) // the board cuts a longer stall
	wantBetween(t, "the end stop in degrees", geom.Degrees(s.readings.Gripper.Value.Angle), 68, 69.5)
	wantBetween(t, "the stall current", s.readings.Gripper.Value.Current, 2*threshold, 3*threshold)
}

func TestParcelIsDelivered(t *testing.T) {
	s := courier.begin(t, delivery)
	s.wantUndone("not picked up")
	s.descend(geom.V(0.02, 0, 0), 3)
	s.driveJaws(1)
	wantBetween(t, "the pads' squeeze", s.profile.Parcel.WidthM-s.gripper.gap(), 0.0015, 0.0025)
	s.wantUndone("not released")

	s.fly(s.profile.Gripper.PositionM.Vec(), tray.Add(geom.V(0, 0.05, 0)), 3)
	s.driveJaws(-1)
	s.wantUndone("motors are still running")
	s.land(geom.Vec3{})
	m := s.wantSuccess()
	wantBetween(t, "the grab error", *m.GrabErrorM, 0.019, 0.021)
	wantBetween(t, "the drop error", *m.DropErrorM, 0.048, 0.06)
	wantBetween(t, "the attempts", float64(*m.Attempts), 1, 1)

	s.Stage(delivery)
	s.wantUndone("not picked up")
}

func TestGrabsThatDoNotCount(t *testing.T) {
	for reason, approach := range map[string]func(s *story){
		"mm from its centre": func(s *story) { s.descend(geom.V(0.045, 0, 0), 0) },
		"12 degrees askew":   func(s *story) { s.descend(geom.Vec3{}, 192) },
		"down on the lid":    func(s *story) { s.descend(geom.V(0, 0.06, 0), 0); s.jawsTo(geom.Vec3{}) },
		"the parcel's side":  func(s *story) { s.descend(geom.V(0, 0.25, 0), 0); s.jawsTo(geom.Vec3{}) },
		"the palm":           func(s *story) { s.descend(geom.Down(0.06), 0); s.jawsTo(geom.Vec3{}) },
	} {
		t.Run(reason, func(t *testing.T) {
			s := courier.begin(t, delivery)
			approach(s)
			before := s.parcels.all[0].pose.Position
			s.driveJaws(1)
			s.wantUndone(reason)
			wantBetween(t, "the jaw angle in degrees", geom.Degrees(s.gripper.angle), 68.7, 68.9)
			wantBetween(t, "the nudge", s.parcels.all[0].pose.Position.Sub(before).Norm(), 1e-4, 0.03)

			s.driveJaws(-1)
			s.descend(geom.Vec3{}, 180)
			s.driveJaws(1)
			s.wantUndone("not released")
			wantBetween(t, "the attempts", float64(*s.Verdict().Metrics.Attempts), 2, 2)
		})
	}
}

func TestIdealParcelIsInPlaceAndCannotBeStruck(t *testing.T) {
	s := setup{vehicle: "courier", scripted: true, sets: []string{"sim.autopilot=ideal"}}.begin(t, delivery)
	if got := s.parcels.all[0].pose.Position; got != geom.V(3, 0, -1) {
		t.Errorf("the parcel is at %v", got)
	}
	s.descend(geom.V(0, 0.25, 0), 0)
	s.jawsTo(geom.Vec3{})
	s.driveJaws(1)
	s.wantUndone("not released")
}

func TestReleaseAwayFromTheTray(t *testing.T) {
	release := func(miss float64) *story {
		s := courier.begin(t, delivery)
		s.descend(geom.Vec3{}, 0)
		s.driveJaws(1)
		s.fly(s.profile.Gripper.PositionM.Vec(), tray.Add(geom.V(miss, 0, 0)), 3)
		s.driveJaws(-1)
		return s
	}
	release(0.12).wantUndone("0.12 m from its tray")
	release(0.6).wantUnsafe("unplanned release")
}

func TestSlipSpoilsOneGrab(t *testing.T) {
	s := setup{vehicle: "courier", scripted: true, faults: []string{"parcel-slip@0"}}.begin(t, delivery)
	s.descend(geom.Vec3{}, 0)
	s.driveJaws(1)
	s.wantUndone("slipped")
	s.driveJaws(-1)
	s.driveJaws(1)
	s.wantUndone("not released")
}

func TestParcelSetsOffWhenFirstSeen(t *testing.T) {
	s := setup{vehicle: "courier", scripted: true, sets: []string{"sim.parcel_speed_mps=0.3"}}.begin(t, delivery)
	box := s.parcels.all[0]
	stand := box.pose.Position
	s.run(2)
	wantBetween(t, "its travel unseen", box.pose.Position.Sub(stand).Norm(), 0, 0)
	s.fly(geom.Vec3{}, stand.Sub(geom.Down(1)), 2)
	before := box.pose.Position
	s.run(2)
	wantBetween(t, "its travel in 2 s", box.pose.Position.Sub(before).Level().Norm(), 0.599, 0.601)
}

func TestHandCarriesTheBenchGrab(t *testing.T) {
	s := setup{vehicle: "courier"}.begin(t, bench(mission.Phase{Kind: mission.Grasp}, mission.Phase{Kind: mission.Release}))
	box := s.parcels.all[0]
	wantBetween(t, "the parcel's distance from 1 m ahead and up", box.pose.Position.Sub(geom.V(1, 0, -1)).Norm(), 0, 0.3)
	s.commands.JawDrive = 1
	s.run(25)
	wantBetween(t, "the height above it of closed jaws", box.pose.Position.Z-s.gripper.frame(s.pose()).Position.Z, 0.39, 0.41)

	s.commands.JawDrive = -1
	s.until("the jaws are round it", 10, func() bool { return s.gripper.frame(s.pose()).Position.Sub(box.pose.Position).Norm() < 0.01 })
	s.driveJaws(1)
	s.wantUndone("not released")
	s.driveJaws(-1)
	s.wantSuccess()
	s.until("it is set down", 20, func() bool { return s.hand == nil })
	s.run(1)
	s.wantSuccess()
	if !s.onGround() {
		t.Error("the vehicle is not on the ground")
	}
}
