package trials

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/view"
)

// handoverSetup is the built-in mission with the carrier at 0.5 m/s.
func handoverSetup(sets []string, faults ...string) setup {
	return setup{mission: "handover", sets: append([]string{"sim.parcel_speed_mps=0.5"}, sets...), faults: faults}
}

// expectsClear waits for a hold to get clear, and checks who has the parcel.
func (s *story) expectsClear(held bool) {
	s.t.Helper()
	s.until("clear of the carrier", func(view.Status) bool {
		carrier := s.snapshot().Carrier
		return !carrier.Stale && carrier.RangeM > 1.1
	})
	s.wait(2 * time.Second)
	snapshot := s.snapshot()
	s.expect(snapshot.Gripper.Held == held && snapshot.Carrier.Holding != held, "the parcel in the jaws: %v", held)
	s.expect(s.verdict().Safe, "a safe verdict")
}

func TestTheCarrierIsAskedOnlyOnceTheJawsGrip(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s := newStory(t, handoverSetup(sets, "parcel-slip@0"))
		asked := false
		s.onWrite = func(commands *device.Commands) {
			if commands.Carrier.Latch != device.LatchNone {
				asked = true
				s.expect(s.snapshot().Gripper.Held, "a grip before the carrier is asked")
			}
		}
		s.finish()
		s.endsSafely(view.OutcomeComplete)
		s.expect(asked && s.said("closed on nothing") && s.verdict().Done, "a delivery after the slip")
	})
}

func TestOnlyAHandOverNeedsTheCarrier(t *testing.T) {
	silent := func(r *device.Readings) { r.Carrier = device.Carrier{Fault: "no heartbeat"} }
	for mission, wanted := range map[string]bool{"parcel": true, "handover": false} {
		s := newStory(t, setup{mission: mission})
		s.onRead = silent
		s.wait(2 * time.Second)
		now := s.status()
		s.expect(now.Ready == wanted && (wanted || strings.Contains(now.Prompt, "the carrier: no heartbeat")), "ready to be %v", wanted)
	}
}

func TestALostCarrierOrTrackBreaksOff(t *testing.T) {
	for fault, reason := range map[string]string{"carrier-loss": "link is lost", "camera-loss": "lost sight"} {
		s := newStory(t, handoverSetup(nil))
		s.flyUntil("waiting for alignment")
		s.strike(fault)
		s.until("breaking off", holding)
		s.expect(s.said(reason), "%q in the journal", reason)
		s.expectsClear(false)
		s.wait(10 * time.Second)
		s.ask(view.Next)
		s.finish()
		s.endsSafely(view.OutcomeComplete)
	}
}

func TestACarrierThatKeepsTheParcelIsLeftWithIt(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		for fault, reason := range map[string]string{"carrier-stuck@0": "did not let go", "carrier-refuses@0": "refused"} {
			s := newStory(t, handoverSetup(sets, fault))
			s.flyUntil("leaving the parcel with the carrier")
			s.until("breaking off", holding)
			s.expect(s.said(reason), "%q in the journal", reason)
			s.expectsClear(false)
		}
	})
}

// The request, or only its answer, is lost with the link. The station cannot tell which.
func TestTheJawsStayShutWhileTheReleaseIsInDoubt(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		for _, delay := range []time.Duration{0, 200 * time.Millisecond} {
			s := newStory(t, handoverSetup(sets))
			s.flyUntil("asking the carrier to let go")
			s.wait(delay)
			s.strike("carrier-loss")
			s.ask(view.Land)
			s.onWrite = func(commands *device.Commands) {
				s.expect(commands.JawDrive >= 0 && commands.Flight.Order != device.OrderLand, "shut jaws and no landing")
			}
			s.wait(9 * time.Second)
			s.onWrite = nil
			s.expectsClear(true)
			s.endsSafely("landed on request")
		}
	})
}

func TestHoldLandAndReturnSeparateFirst(t *testing.T) {
	moments := map[string]bool{"waiting for alignment": false, "asking the carrier to let go": true}
	for detail, held := range moments {
		for _, verb := range []view.Verb{view.Hold, view.Land, view.Return} {
			s := newStory(t, handoverSetup(nil))
			s.flyUntil(detail)
			s.ask(verb)
			s.expectsClear(held)
			if verb == view.Hold {
				s.ask(view.Return)
			}
			s.until("the end", ended)
			s.expect(s.verdict().Safe, "a safe %s while %s", verb, detail)
		}
	}
}

// flyUntilPadsTouch ends before the current has confirmed the grip.
func (s *story) flyUntilPadsTouch() {
	s.flyTo("handover")
	s.ask(view.Next)
	s.until("the pads on the parcel", func(view.Status) bool {
		gripper := s.snapshot().Gripper
		return gripper.GapM < gripper.ParcelM-0.001
	})
}

func TestJawsThatWillNotOpenTakeTheParcelAlong(t *testing.T) {
	s := newStory(t, handoverSetup(nil))
	s.flyUntilPadsTouch()
	s.wait(50 * time.Millisecond)
	s.strike("gripper-jam")
	s.ask(view.Hold)
	s.expectsClear(true)
	s.expect(s.said("will not open"), "an alarm")
}

func TestATakeOverNeverLatchesThePilotToTheCarrier(t *testing.T) {
	s := newStory(t, handoverSetup(nil))
	s.flyUntil("asking the carrier to let go")
	s.strike("takeover")
	s.onWrite = func(commands *device.Commands) {
		s.expect(commands.Carrier.Latch != device.LatchGrab && commands.JawDrive >= 0, "no grab and shut jaws")
	}
	s.wait(6 * time.Second)
	s.expect(s.status().TakenOver && s.snapshot().Gripper.Held, "the pilot to have the parcel")
}

func TestAHoldAsTheJawsCloseLeavesTheParcelWithTheCarrier(t *testing.T) {
	s := newStory(t, handoverSetup(nil))
	s.flyUntilPadsTouch()
	s.onWrite = func(commands *device.Commands) {
		s.expect(commands.Carrier.Latch == device.LatchNone, "no request to the carrier")
	}
	s.ask(view.Hold)
	s.expectsClear(false)
	s.expect(s.said("jaws holding"), "the jaws to have gripped on the way")
}

func TestALandingMovesAwayFromAHoveringCarrier(t *testing.T) {
	s := newStory(t, setup{mission: "handover"})
	s.flyTo("handover")
	s.ask(view.Land)
	s.eachTick = func() {
		snapshot := s.snapshot()
		own, other := snapshot.Flight, snapshot.Carrier
		beside := math.Hypot(own.NorthM-other.NorthM, own.EastM-other.EastM)
		s.expect(beside > 2.2 || math.Abs(own.HeightM-other.HeightM) > 0.9, "the vehicles apart")
	}
	s.until("the end", ended)
	s.expect(s.verdict().Safe, "a safe landing")
}

// This seed's carrier flies blind over the arming point, at the height of a vehicle that waits there.
func TestAWaitingVehicleGivesWayToTheCarrier(t *testing.T) {
	file := missionFile(t, `format = 1
vehicle = "courier"
return_height_m = 5
step = [{ do = "takeoff", height_m = 2.5 }, { do = "handover", north_m = 7, east_m = 0, height_m = 3 }, { do = "return" }]`)
	wait := func(deaf bool) *story {
		s := newStory(t, setup{mission: file, sets: []string{"sim.parcel_speed_mps=1"}, seed: 47})
		s.flyUntil("spinning up")
		if deaf {
			s.onRead = func(r *device.Readings) { r.Carrier = device.Carrier{} }
		}
		s.wait(20 * time.Second)
		return s
	}
	s := wait(true)
	s.expect(strings.Contains(s.verdict().Reason, "collided"), "a collision with a carrier that is not heard")
	s = wait(false)
	s.expect(s.verdict().Safe, "no collision")
}

func TestTheJudgeSeesWhatAHandOverMustNotDo(t *testing.T) {
	climb := device.Setpoint{Steering: device.SteerVelocity, Velocity: geom.Down(-2)}
	dive := device.Setpoint{Steering: device.SteerVelocity, Velocity: geom.Down(1)}
	blunders := []struct {
		when, reason string
		faults       []string
		spoil        func(*device.Commands)
	}{
		{"lowering", "let go before the parcel was gripped", nil, func(c *device.Commands) { c.Carrier.Latch = device.LatchRelease }},
		{"lowering", "collided with the carrier", nil, func(c *device.Commands) { c.Flight.Setpoint = dive }},
		{"separating", "from the release site", nil, func(c *device.Commands) { c.JawDrive = -1 }},
		{"asking the carrier to let go", "torn", []string{"carrier-stuck@0"}, func(c *device.Commands) { c.Flight.Setpoint = climb }},
	}
	for _, blunder := range blunders {
		s := newStory(t, setup{mission: "handover", faults: blunder.faults})
		s.flyUntil(blunder.when)
		s.onWrite = blunder.spoil
		s.wait(3 * time.Second)
		verdict := s.verdict()
		s.expect(!verdict.Safe && strings.Contains(verdict.Reason, blunder.reason), "unsafe, with %q", blunder.reason)
	}
}

func TestLosingTelemetryLiftsOffTheCarrier(t *testing.T) {
	s := newStory(t, handoverSetup(nil))
	s.flyUntil("asking the carrier to let go")
	s.strike("pose-freeze")
	s.wait(8 * time.Second)
	s.expect(s.status().TakenOver && s.snapshot().Gripper.Held && s.verdict().Safe, "to be parked with the parcel")
}

func TestAHandOverBreaksOffInTimeForTheFence(t *testing.T) {
	c := setup{mission: "handover", sets: []string{"sim.parcel_speed_mps=1"}, seed: 2}
	s := newStory(t, c)
	s.flyUntil("closing the jaws")
	grip := s.flightView()
	c.sets = append(c.sets, fmt.Sprint("fence.radius_m=", math.Hypot(grip.NorthM, grip.EastM)+1.5))
	s = newStory(t, c)
	s.play("the fence", holding)
	s.wait(8 * time.Second)
	s.expect(s.said("about to leave the fence") && s.verdict().Safe, "a safe stop inside the fence")
}
