package trials

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"falconer/core/device"
	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/core/view"
)

// brokenLog is a recorder that can be made to panic.
type brokenLog struct{ ticksLeft int }

func (l *brokenLog) State() station.LogState { return station.LogState{} }

func (l *brokenLog) Note(*station.Turn, *station.Checkpoint) {}

func (l *brokenLog) Record(time.Duration, *view.Snapshot, []device.Traffic) {
	l.ticksLeft--
	if l.ticksLeft == 0 {
		panic("on purpose")
	}
}

// endLoop hands the story to the real-time loop on a fake clock. The loop is
// shut down at once or, if it panics, runs until then. For five seconds more
// the vehicle gets no commands.
func (s *story) endLoop(t *testing.T, panics bool) (err error) {
	synctest.Test(t, func(t *testing.T) {
		start, log := time.Now(), &brokenLog{}
		clock := func() time.Duration { return s.now + station.Period + time.Since(start) }
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if panics {
			log.ticksLeft = 5
		} else {
			cancel()
		}
		loop := station.NewLoop(s.station, s.devices, log, clock)
		err = loop.Run(ctx)
		s.now = clock()
		if loop.Submit(view.Request{Verb: view.Mark}) == nil {
			t.Error("a stopped loop took a request")
		}
	})
	for end := s.now + 5*time.Second; s.now < end; s.now += station.Period {
		s.devices.Read(s.now)
	}
	return err
}

func (s *story) expectAutopilotHolds() {
	s.t.Helper()
	autopilot := s.readings.Autopilot
	s.expect(autopilot.Status.Value.Mode == device.ModeHold, "the autopilot's hold, not %s", autopilot.Status.Value.ModeName)
	s.expect(autopilot.Motion.Value.Velocity.Norm() < 0.5 && s.verdict().Safe, "a safe hover")
}

func TestTheLoopEndsWithTheVehicleInSafeHands(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		for _, panics := range []bool{false, true} {
			end := func(mission string, opening func(*story)) *story {
				s := newStory(t, setup{mission: mission, sets: sets})
				opening(s)
				err := s.endLoop(t, panics)
				s.expect(panics == (err != nil && strings.Contains(err.Error(), "on purpose")), "an error only for a panic, not %v", err)
				return s
			}
			end("parcel", (*story).getUnderWay).expectAutopilotHolds()

			s := end("get-fire", (*story).flyUntilGas)
			s.expectAutopilotHolds()
			s.expect(panics || s.snapshot().Torch.Arm == "stowed", "a shutdown to stow the arm")

			s = end("parcel", (*story).untilArmed)
			s.expect(!s.vehicle.World.Armed(), "a vehicle on the ground to be disarmed")

			s = end("parcel", func(s *story) { s.flyTo("approach"); s.ask(view.Land); s.wait(2 * time.Second) })
			s.expect(!s.vehicle.World.Armed() || s.readings.Autopilot.Status.Value.Mode == device.ModeLand, "a landing to go on")
		}
	})
}

func TestAPanicDoesNotFightATakeOverThatTheStationHasNotSeen(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.getUnderWay()
	ticks := 0
	s.onRead = func(r *device.Readings) {
		ticks++
		if ticks > 5 { // the fifth panics
			r.Autopilot.Status.Value.Mode = device.ModeOther
		}
	}
	s.onWrite = func(c *device.Commands) {
		if ticks > 5 && c.Flight != (device.FlightCommand{}) {
			t.Errorf("sent %+v", c.Flight)
		}
	}
	s.expect(s.endLoop(t, true) != nil, "the panic to be reported")
}

func TestADriverThatKeepsPanickingStillLeavesTheVehicleHolding(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.getUnderWay()
	from, ticks := s.now, 0
	s.onRead = func(*device.Readings) {
		ticks++
		if ticks > 2 && s.now == from { // the story's clock stands still while the loop runs
			panic("on purpose")
		}
	}
	s.expect(s.endLoop(t, true) != nil, "the panic to be reported")
	s.expectAutopilotHolds()
}

func TestTheLoopTimesItself(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	synctest.Test(t, func(t *testing.T) {
		start, ticks := time.Now(), 0
		s.onWrite = func(*device.Commands) {
			work := 2 * time.Millisecond
			ticks++
			if ticks == 150 {
				work = 45 * time.Millisecond
			}
			time.Sleep(work)
		}
		loop := station.NewLoop(s.station, s.devices, &brokenLog{}, func() time.Duration { return station.Period + time.Since(start) })
		ctx, cancel := context.WithTimeout(t.Context(), 4*time.Second)
		defer cancel()
		testkit.Check(t, loop.Run(ctx))
		want := view.Timing{LateWorstMs: 35, WorkP99Ms: 2, WorkWorstMs: 45, Skipped: 3}
		if got := loop.Snapshot().Timing; got != want {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAShutdownSendsNothingAfterATakeOver(t *testing.T) {
	for _, panics := range []bool{false, true} {
		s := newStory(t, setup{mission: "parcel"})
		s.getUnderWay()
		s.strike("takeover")
		s.untilTakenOver()
		s.onWrite = func(c *device.Commands) {
			if c.Flight != (device.FlightCommand{}) {
				t.Errorf("sent %+v", c.Flight)
			}
		}
		s.expect((s.endLoop(t, panics) != nil) == panics, "an error only for a panic")
	}
}
