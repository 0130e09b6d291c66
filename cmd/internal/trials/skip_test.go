package trials

import (
	"fmt"
	"math"
	"testing"
	"time"

	"falconer/core/view"
)

// missionOf writes a mission with more keys at its top and the given steps, and returns its file.
func missionOf(t *testing.T, vehicle, top, steps string) string {
	t.Helper()
	return missionFile(t, fmt.Sprintf(`format = 1
name = "skips"
vehicle = %q
%s
step = [%s]
`, vehicle, top, steps))
}

func TestAWalkAfterASkippedOneCoversItsOwnDistance(t *testing.T) {
	s := newStory(t, setup{mission: missionOf(t, "percher", "", `{ do = "switch-claws", mode = "hyperextended" },
		{ do = "walk", distance_m = 1 }, { do = "walk", distance_m = -0.2 }`)})
	s.wait(2 * time.Second)
	s.flyUntil("walking")
	s.wait(3 * time.Second)
	s.ask(view.Hold)
	s.wait(2 * time.Second)
	s.ask(view.Skip, view.Next)
	s.endsSafely(view.OutcomeComplete)
	walked := s.station.Snapshot().Claw.DistanceM
	s.expect(math.Abs(walked+0.2) < 0.02, "the second walk's -0.2 m, not %.2f m", walked)
}

func TestALightingWhoseApproachIsSkippedGoesToItsOwnTorch(t *testing.T) {
	s := newStory(t, setup{mission: "relay"})
	s.wait(2 * time.Second)
	s.flyTo("get-fire")
	s.flyTo("approach")
	s.ask(view.Skip)
	s.flyUntil("lighting the target")
	east := s.station.Snapshot().Flight.EastM
	s.expect(east > 8, "to be at the torch 10 m east, not %.1f m east", east)
}

func TestACarryAfterASkippedGraspGoesToItsOwnDropPoint(t *testing.T) {
	s := newStory(t, setup{mission: missionOf(t, "courier", "return_height_m = 3", `{ do = "takeoff", height_m = 2 },
		{ do = "grasp", north_m = 3, east_m = 0, height_m = 0.5 }, { do = "release", north_m = 3, east_m = 3, height_m = 0.5 },
		{ do = "grasp", north_m = 0, east_m = 9, height_m = 0.5 }, { do = "release", north_m = -4, east_m = 9, height_m = 0.5 },
		{ do = "return" }`)})
	s.wait(2 * time.Second)
	s.flyTo("release")
	s.flyTo("approach")
	s.ask(view.Skip, view.Skip)
	s.flyTo("release")
	north := s.station.Snapshot().Flight.NorthM
	s.expect(math.Abs(north+4) < 1, "to be over the drop point 4 m south, not %.1f m north", north)
}

func TestAPerchWhoseApproachIsSkippedGoesToItsOwnRod(t *testing.T) {
	s := newStory(t, setup{mission: missionOf(t, "percher", "return_height_m = 3\nclaws = 'perched'", `{ do = "takeoff", height_m = 2.5 },
		{ do = "perch", north_m = 3, east_m = 0, height_m = 1.5, heading_deg = 0 }, { do = "unperch" },
		{ do = "perch", north_m = 3, east_m = 8, height_m = 1.5, heading_deg = 0 }`)})
	s.wait(2 * time.Second)
	s.flyTo("unperch")
	s.flyTo("approach")
	s.ask(view.Skip, view.Next)
	s.wait(12 * time.Second)
	east := s.station.Snapshot().Flight.EastM
	s.expect(east > 7, "to be at the rod 8 m east, not %.1f m east", east)
}
