package trials

import (
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/view"
)

func TestASecondRunFollowsTheFirst(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		for _, name := range []string{"parcel", "get-fire", "perch", "walk"} {
			s := newStory(t, setup{mission: name, sets: sets})
			for range 2 {
				s.finish()
				s.endsSafely(view.OutcomeComplete)
				s.expect(s.verdict().Done, "the simulator to agree that %s is done", name)
			}
		}
	})
}

func TestASecondTourBeginsBySwitchingTheClawsBack(t *testing.T) {
	s := newStory(t, setup{mission: "tour"})
	s.finish()
	s.wait(3 * time.Second)
	s.expect(s.status().Next == view.Confirm && s.snapshot().Phases[0].Name == "claws", "a gate for the claws")
	s.finish()
	s.endsSafely(view.OutcomeComplete)
}

func TestAPhaseThatNeverSettlesIsGivenUp(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.onWrite = func(c *device.Commands) { c.Flight.Setpoint.YawRate = 0 } // so it never lines up
	s.flyTo("approach")
	s.ask(view.Next)
	s.until("giving up", holding)
	s.expect(s.said("taking too long"), "the reason in the journal")
}

func TestFrozenJointsEndTheirPhase(t *testing.T) {
	s := newStory(t, setup{mission: "get-fire"})
	s.flyTo("approach")
	stowed := s.readings.Arm.Value
	s.onRead = func(r *device.Readings) { r.Arm.Value = stowed }
	s.ask(view.Next)
	s.until("giving up", holding)
	s.expect(s.said("did not unfold"), "the arm's failure in the journal")

	s = newStory(t, setup{mission: "walk"})
	s.wait(2 * time.Second)
	standing := s.readings.Legs.Value
	s.onRead = func(r *device.Readings) { r.Legs.Value = standing }
	s.flyUntil("walking")
	s.until("giving up", holding)
	s.expect(*s.verdict().Metrics.DistanceM < 0.3, "a stop within a few strides")
}
