package trials

import (
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/torch/arm"
	"falconer/core/view"
)

func TestAResumeThatTheAutopilotRefusesLeavesItToThePilot(t *testing.T) {
	s := newStory(t, setup{mission: "parcel"})
	s.getUnderWay()
	s.strike("takeover")
	s.untilTakenOver()
	s.wait(3 * time.Second)
	s.onWrite = func(c *device.Commands) { c.Flight.Order = device.OrderNone }
	s.ask(view.Resume)
	s.onRead = func(r *device.Readings) { r.Autopilot.Failed = device.OrderEngage }
	s.step()
	s.onRead, s.onWrite = nil, nil
	s.wait(time.Second)
	s.expect(s.status().TakenOver && s.said("did not hand over") && s.commands.Flight.Setpoint == device.Setpoint{}, "silence, and why")
	s.ask(view.Resume, view.Return)
	s.endsSafely("returned on request")
}

func TestALowBatteryLandsAVehicleWithNoKnownHome(t *testing.T) {
	c := setup{mission: "parcel"}
	s := newStory(t, c)
	s.getUnderWay()
	s.restart(c)
	s.until("the offer", func(now view.Status) bool { return now.Next == view.Resume })
	s.ask(view.Resume)
	s.wait(2 * time.Second)
	s.onRead = flatBattery
	s.until("the end", ended)
	s.expect(s.said("landing: the battery is low") && s.verdict().Safe, "a safe landing on the spot")
}

func TestATakeOffWaitsForTheArm(t *testing.T) {
	s := newStory(t, setup{mission: "get-fire"})
	s.onWrite = func(c *device.Commands) { c.ArmRates = arm.Joints{0.5, 0, 0} }
	s.wait(time.Second)
	s.onWrite = func(c *device.Commands) {
		c.ArmRates = arm.Joints{}
		s.expect(c.Flight.Order != device.OrderTakeoff, "no take-off with the arm out")
	}
	s.flyUntil("stowing the arm")
	s.until("giving up", func(now view.Status) bool { return now.Holding || ended(now) })
	s.expect(s.verdict().Safe && !s.status().Flying, "to stay down")
}

func TestAnEstimatorJumpDoesNotPassForTheCarrierLettingGo(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s := newStory(t, handoverSetup(sets, "carrier-stuck@0"))
		s.flyUntil("asking the carrier to let go")
		s.strike("estimator-jump")
		s.expectsClear(false)
	})
}

func TestJawsThatNeitherHoldNorOpenAtTheCarrierRaiseAnAlarm(t *testing.T) {
	for fault, cause := range map[string]string{"gripper-jam": "jammed grip", "gripper-loss": "lost board"} {
		s := newStory(t, handoverSetup(nil, "carrier-refuses@0"))
		s.flyUntil("leaving the parcel with the carrier")
		s.until("the pads to ease", func(view.Status) bool {
			gripper := s.snapshot().Gripper
			return gripper.GapM > gripper.ParcelM-0.003 && fault == "gripper-loss" || gripper.GapM > gripper.ParcelM
		})
		s.strike(fault)
		s.wait(6 * time.Second)
		s.expect(s.alarmed(cause) && s.said("rides with the carrier"), "to be told, after %s", fault)
	}
}

func TestAValveThatFailedItsProofBarsTheNextLighting(t *testing.T) {
	s := newStory(t, setup{faults: []string{"valve-stuck@0"}, mission: missionOf(t, "torchbearer", "return_height_m = 3",
		`{ do = "takeoff", height_m = 2 }, { do = "light", fire = "get", north_m = 4, east_m = 0, height_m = 1.5, heading_deg = 0 },
		{ do = "light", fire = "get", name = "again", north_m = 4, east_m = 0, height_m = 1.5, heading_deg = 0 }, { do = "return" }`)})
	s.play("the alarm", holding)
	s.onWrite = func(c *device.Commands) { s.expect(!c.Torch.Valve, "no more gas") }
	s.ask(view.Next)
	s.flyTo("again")
	s.ask(view.Next)
	s.until("giving up", holding)
	s.expect(s.said("again failed: the main gas valve does not close"), "the reason")
}

func TestAFlameThatWillNotGoOutKeepsTheArmOut(t *testing.T) {
	s := newStory(t, setup{mission: "get-fire", sets: []string{"torch.safety_valve=false"}, faults: []string{"valve-stuck@0"}})
	s.play("the alarm", holding)
	s.ask(view.Next)
	s.until("giving up", holding)
	s.expect(s.said("so the arm stays out") && s.snapshot().Torch.Arm != view.ArmStowed, "the arm to stay out")
}

func TestABlindLandingThatIsCalledOffCanBeAskedForAgain(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s := newStory(t, setup{mission: "parcel", sets: sets})
		s.getUnderWay()
		s.strike("pose-freeze")
		s.untilTakenOver()
		s.wait(time.Second)
		s.ask(view.Land)
		s.wait(time.Second)
		s.ask(view.Hold)
		s.wait(5 * time.Second)
		s.expect(s.status().Next == view.Land && s.readings.Autopilot.Status.Value.Mode == device.ModeHold, "a hold, and the offer again")
		s.ask(view.Land)
		s.endsSafely("landed on request")
	})
}
