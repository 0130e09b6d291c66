package trials

import (
	"fmt"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/view"
)

// The estimate drifts upward in flight, so the ground is higher than the station takes it to be.
func TestALowHandOverIsGentleOnHighGround(t *testing.T) {
	s := newStory(t, setup{mission: "parcel", sets: []string{"sim.navigation=shaken"}})
	s.flyTo("land")
	s.expect(s.said("steering by its satellite receiver"), "the receiver to be preferred")
	var drift float64
	s.onRead = func(r *device.Readings) {
		drift = min(drift+0.001, 2)
		r.Autopilot.Motion.Value.Position.Z -= drift
		r.Autopilot.GNSS.Value.Altitude += drift
	}
	for range 3 {
		s.submit(view.Request{Verb: view.Nudge, Nudge: view.Offset{UpM: 1}}, "")
		s.wait(8 * time.Second)
	}
	began := s.now
	s.ask(view.Next)
	s.until("the autopilot's landing", func(now view.Status) bool {
		s.expect(s.commands.Flight.Setpoint.Velocity.Z < 0.9, "a slow descent, not %v", s.commands.Flight.Setpoint.Velocity)
		return now.Detail == "landing"
	})
	s.expect(s.now-began < 10*time.Second, "no pushing against the ground")
	s.endsSafely(view.OutcomeComplete)
}

func TestAGustPutsALandingOff(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		for _, height := range []float64{0.7, 0.35, 0.15} {
			t.Run(fmt.Sprint(height), func(t *testing.T) {
				s := newStory(t, setup{mission: "parcel", vehicle: "lab", sets: sets})
				s.flyTo("approach")
				s.ask(view.Land)
				s.until("the last of the descent", func(view.Status) bool { return s.flightView().HeightM < height })
				s.strike("gust")
				s.endsSafely("landed on request")
				s.expect(s.said("putting the landing off"), "the landing to have been put off")
			})
		}
	})
}

func TestALandingCanBeCalledOffAtOnce(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		for _, after := range []time.Duration{0, 50 * time.Millisecond, time.Second} {
			s := newStory(t, setup{mission: "parcel", sets: sets})
			s.flyTo("approach")
			s.ask(view.Land)
			s.until("the descent", func(now view.Status) bool { return now.Detail == "landing" })
			s.wait(after)
			s.ask(view.Hold)
			s.wait(6 * time.Second)
			s.expect(!s.status().TakenOver && s.flightView().HeightM > 0.5, "a hold in the air, %v into the landing", after)
		}
	})
}

func TestAnUnplannedLandingMovesOffTheTarget(t *testing.T) {
	s := newStory(t, setup{mission: "perch"})
	s.flyTo("perch")
	over := s.position()
	s.ask(view.Land)
	s.endsSafely("landed on request")
	s.expect(s.position().Sub(over).Level().Norm() > 1.5, "a landing beside the perch")
}
