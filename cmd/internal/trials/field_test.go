package trials

import (
	"math"
	"slices"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/view"
)

// pilotClimbs has someone else arm the vehicle and fly it up and to the north.
// The function that it returns lets go of the sticks.
func (s *story) pilotClimbs() (hover func()) {
	s.until("readiness", ready)
	flown := device.FlightCommand{Order: device.OrderArm, Setpoint: device.Setpoint{Steering: device.SteerVelocity}}
	s.onWrite = func(c *device.Commands) {
		s.expect(c.Flight.Setpoint == device.Setpoint{}, "no setpoint while the pilot flies")
		c.Flight, flown.Order = flown, device.OrderNone
	}
	s.untilTakenOver()
	s.refused(view.Engage, "climb to at least 1 m")
	flown.Order, flown.TakeoffHeight, flown.Setpoint.Velocity = device.OrderTakeoff, 1, geom.Down(-0.8)
	s.until("the climb", func(view.Status) bool { return s.flightView().HeightM > 1.2 })
	flown.Setpoint.Velocity = geom.V(1, 0, -0.3)
	s.wait(3 * time.Second)
	return func() {
		flown.Order, flown.Setpoint.Velocity = device.OrderHold, geom.Vec3{}
		s.wait(4 * time.Second)
		s.onWrite = nil
	}
}

func TestEngageTakesAHoverFromThePilot(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s := newStory(t, setup{mission: "parcel", sets: sets})
		hover := s.pilotClimbs()
		s.refused(view.Engage, "come to a hover")
		hover()
		s.expect(s.status().Next == view.Engage, "engage to be offered")
		s.expect(s.send(view.Request{From: tester, Verb: view.Engage}) != nil, "engage to need confirmation")
		s.onRead = func(r *device.Readings) { r.Gripper = device.Sample[device.Gripper]{} }
		s.refused(view.Engage, "pre-flight: jaws")
		s.onRead = nil
		s.wait(time.Second)

		s.ask(view.Engage)
		s.wait(2 * time.Second)
		now := s.status()
		s.expect(now.Mission == "parcel" && now.Phase == "approach" && now.Waiting && !now.TakenOver, "the gate after the take-off")
		s.expect(s.flightView().NorthM > 1.5, "places to count from where it was armed")
		s.finish()
		s.endsSafely(view.OutcomeComplete)
		s.expect(s.verdict().Done, "the parcel to be delivered")
	})
}

func TestANudgeMovesTheHoverWithinBounds(t *testing.T) {
	s := newStory(t, setup{mission: "parcel", sets: []string{"fence.ceiling_m=4.5"}})
	nudge := func(by view.Offset, reason string) {
		t.Helper()
		s.submit(view.Request{Verb: view.Nudge, Nudge: by}, reason)
	}
	s.untilArmed()
	nudge(view.Offset{UpM: 1}, "not in the air")
	s.flyTo("approach")
	s.wait(2 * time.Second)
	before := s.flightView()
	nudge(view.Offset{ForwardM: 1.1}, "at most")
	nudge(view.Offset{UpM: math.NaN()}, "at most")
	nudge(view.Offset{RightM: -0.9}, "")
	nudge(view.Offset{UpM: 0.8, TurnDeg: 30}, "")
	nudge(view.Offset{UpM: 1}, "fence")
	s.wait(6 * time.Second)
	after := s.flightView()
	moved := geom.V(after.NorthM-before.NorthM, after.EastM-before.EastM, after.HeightM-before.HeightM)
	s.expect(moved.Sub(geom.V(0, -0.9, 0.8)).Norm() < 0.25 && math.Abs(after.HeadingDeg-30) < 3, "the move, not %v", moved)
	nudge(view.Offset{UpM: -1}, "")
	nudge(view.Offset{UpM: -1}, "ground")
	nudge(view.Offset{ForwardM: -1}, "")
	nudge(view.Offset{ForwardM: -1}, "caught up")

	s.ask(view.Next)
	nudge(view.Offset{UpM: 0.2}, "waiting or holding")
	s.flyTo("grasp")
	nudge(view.Offset{UpM: -0.2}, "too near")
	s.flyUntil("waiting for alignment")
	s.ask(view.Hold)
	nudge(view.Offset{RightM: 0.2}, "not clear")
	s.wait(8 * time.Second)
	nudge(view.Offset{UpM: 0.5}, "")
	s.ask(view.Next)
	s.finish()
	s.endsSafely(view.OutcomeComplete)
}

func TestRepeatAndSkipOnlyWhereSafe(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.untilArmed()
	s.refused(view.Skip, "not safe to skip takeoff")
	s.flyTo("approach")
	s.refused(view.Repeat, "not safe to repeat takeoff")
	s.flyTo("grasp")
	s.ask(view.Repeat)
	s.expect(s.status().Phase == "approach" && s.status().Waiting, "the approach's gate again")
	s.flyTo("carry")
	s.refused(view.Repeat, "not safe to repeat grasp")
	s.ask(view.Skip)
	s.refused(view.Skip, "not safe to skip release")
	s.finish()
	s.endsSafely(view.OutcomeComplete)

	s = newStory(t, setup{mission: "get-fire"})
	s.flyTo("get-fire")
	s.eachTick = func() { s.expect(!s.commands.Torch.Valve, "no gas") }
	s.ask(view.Skip)
	s.finish()
	s.endsSafely(view.OutcomeComplete)
}

func TestAKeyAtAFrozenScreenAnswersNoLaterGate(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.flyTo("approach")
	frozen := s.status().TimeS
	s.wait(10 * time.Second)
	s.submit(view.Request{Verb: view.StopMotors, SeenS: frozen}, "10 s old")
	frozen = s.status().TimeS
	s.wait(time.Second)
	s.submit(view.Request{Verb: view.Next, SeenS: frozen}, "")
	s.flyTo("grasp")
	for _, verb := range []view.Verb{view.Next, view.Auto, view.Skip, view.Repeat, view.Confirm} {
		s.submit(view.Request{Verb: verb, SeenS: frozen}, "moved on")
	}
	beforeHold := s.status().TimeS
	for _, verb := range []view.Verb{view.Hold, view.GasOff, view.Mark} {
		s.submit(view.Request{Verb: verb, SeenS: frozen}, "")
	}
	s.submit(view.Request{Verb: view.Next, SeenS: beforeHold}, "moved on")
	s.submit(view.Request{Verb: view.Next, SeenS: s.status().TimeS}, "")
}

func (s *story) jointDeg(name string) float64 {
	joints := s.snapshot().Joints
	return joints[slices.IndexFunc(joints, func(joint view.Joint) bool { return joint.Name == name })].AngleDeg
}

func TestAJogMovesOneJointALittle(t *testing.T) {
	s := newStory(t, setup{mission: "tour"})
	jog := func(name string, degrees float64, reason string) {
		t.Helper()
		s.submit(view.Request{Verb: view.Jog, Text: name, Value: degrees}, reason)
	}
	s.wait(2 * time.Second)
	jog("jaws", 11, "at most 10")
	jog("jaws", -5, "at its limit")
	jog("tail", 5, "no joint")
	joints := s.snapshot().Joints
	s.expect(len(joints) == 8, "the jaws, three arm joints and four of the legs")
	for _, joint := range joints {
		for _, degrees := range []float64{4, -4} {
			before := s.jointDeg(joint.Name)
			jog(joint.Name, degrees, "")
			s.wait(2 * time.Second)
			moved := s.jointDeg(joint.Name) - before
			s.expect(math.Abs(moved-degrees) < 1.6, "%s to move %g°, not %.1f°", joint.Name, degrees, moved)
		}
	}
	for range 12 {
		jog("elbow", -10, "")
		s.wait(time.Second)
	}
	s.expect(s.said("would touch the ground") && !s.vehicle.World.Wrecked(), "the arm to stop above the ground")
	jog("jaws", 10, "")
	s.ask(view.StopMotors)
	s.expect(s.commands.JawDrive == 0, "the motor stop to end a jog")
	s.wait(2 * time.Second)
	s.untilArmed()
	jog("jaws", 5, "motors off")
}

func TestOnlyOpenJawsUnloadsTheGripper(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.flyTo("carry")
	s.refused(view.OpenJaws, "motors off")
	s.ask(view.Return)
	s.endsSafely("returned on request")
	s.submit(view.Request{Verb: view.Jog, Text: "jaws", Value: -5}, "hold a parcel")
	s.ask(view.OpenJaws)
	s.wait(4 * time.Second)
	s.expect(s.snapshot().Gripper.State == "open", "open jaws")
}

func TestParametersAreSetOnlyWhileDisarmed(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	known := &device.Parameters{List: []device.Parameter{{Name: "MAV_PROTO_VER", Value: 1, Integer: true}}}
	s.wait(2 * time.Second)
	s.onRead = func(r *device.Readings) { r.Autopilot.Parameters = known }
	set := func(name string, value float64, reason string) {
		t.Helper()
		s.submit(view.Request{Verb: view.SetParameter, Text: name, Value: value}, reason)
	}
	set("MAV_NOTHING", 1, "no parameter")
	set("MAV_PROTO_VER", 1.5, "cannot hold")
	set("mav_proto_ver", 2, "")
	s.expect(s.commands.Parameter == device.Parameter{Name: "MAV_PROTO_VER", Value: 2, Integer: true}, "the command")
	s.step()
	s.expect(s.commands.Parameter.Name == "", "it to be given once")
	s.onRead = nil
	s.untilArmed()
	set("MAV_PROTO_VER", 2, "motors off")
}

func TestRecordingByHand(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.refused(view.RecordStop, "no recording")
	s.ask(view.RecordStart)
	s.expect(s.status().Recording && !s.status().Running, "a recording with no mission")
	s.refused(view.RecordStart, "already")
	s.ask(view.RecordStop)
	s.expect(!s.status().Recording, "its end")
}

func TestRepeatDoesNotChaseTheParcelInTheJaws(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.flyUntil("lifting the parcel")
	s.ask(view.Hold)
	s.wait(5 * time.Second)
	s.refused(view.Repeat, "hold a parcel")
	s.ask(view.Next)
	s.finish()
	s.endsSafely(view.OutcomeComplete)
}
