package trials

import (
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
)

// The dead reckoning gains some tens of metres a second in each quarter hour of
// flight. A push that only the accelerometer feels stands for a long day.
func TestALongDaysDriftCostsNoPrecision(t *testing.T) {
	const pushMps2, pushFor = 100, 3 * time.Second
	for _, mission := range []string{"parcel", "handover", "perch", "get-fire"} {
		t.Run(mission, func(t *testing.T) {
			t.Parallel()
			s := newStory(t, setup{mission: mission})
			s.until("readiness", ready)
			s.onRead = func(r *device.Readings) {
				r.Autopilot.Force.Value = r.Autopilot.Force.Value.Add(geom.V(pushMps2, pushMps2/2, 0))
			}
			s.wait(pushFor)
			s.onRead = nil
			s.wait(15 * time.Second)
			s.does()
		})
	}
}
