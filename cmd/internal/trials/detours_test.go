package trials

import (
	"math"
	"testing"

	"falconer/core/view"
)

// keepsOff fails the story if the gear comes within a metre of a stand, below its top.
func (s *story) keepsOff(north, east, top float64) {
	s.eachTick = func() {
		at := s.flightView()
		s.expect(math.Hypot(at.NorthM-north, at.EastM-east) > 1 || at.HeightM > top, "to keep off the stand, not to be at %+v", at)
	}
}

// The first leg leads round a stand that is between the arming point and the parcel.
const roundAStand = `format = 1
vehicle = "courier"
return_height_m = 5
step = [
  { do = "takeoff", height_m = 2 },
  { do = "goto", name = "round", north_m = 7, east_m = 4, height_m = 2 },
  { do = "grasp", north_m = 12, east_m = 0, height_m = 1 },
  { do = "release", north_m = 6, east_m = 0, height_m = 3.5 },
  { do = "return" },
]`

func TestALegFromOffTheRouteClearsTheStands(t *testing.T) {
	s := newStory(t, setup{mission: missionFile(t, roundAStand)})
	s.flyTo("round")
	s.keepsOff(6, 0, 3.5)
	s.ask(view.Skip)
	s.flyTo("grasp")
}

func TestASkippedLegDoesNotLandOnATarget(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.flyTo("depart")
	s.keepsOff(8, 11, 1.2)
	s.ask(view.Skip)
	s.finish()
	s.endsSafely(view.OutcomeComplete)
}
