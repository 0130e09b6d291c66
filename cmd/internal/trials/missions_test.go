package trials

import (
	"testing"

	"falconer/core/view"
)

func TestASecondRunFollowsTheFirst(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		for _, name := range []string{"parcel", "get-fire", "perch", "walk"} {
			s := newStory(t, setup{mission: name, sets: sets})
			for range 2 {
				s.finish()
				s.endsSafely(view.OutcomeComplete)
				s.expect(s.vehicle.World.Verdict().Done, "the simulator to agree that %s is done", name)
			}
		}
	})
}
