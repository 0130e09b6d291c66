package trials

import (
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/view"
)

func (s *story) keepsGasShut() {
	s.eachTick = func() { s.expect(!s.commands.Torch.Valve, "the valve to stay shut") }
}

func TestGasOffLatchesUntilResume(t *testing.T) {
	s := newStory(t, setup{mission: "get-fire"})
	s.flyUntilGas()
	s.keepsGasShut()
	s.expect(s.send(view.Request{From: view.Operator{Console: 7}, Verb: view.GasOff}) == nil, "anyone's unconfirmed gas-off to count")
	s.wait(10 * time.Second)
	s.refused(view.Next, "latched shut after gas-off")
	s.refused(view.Auto, "latched shut after gas-off")
	s.expect(s.status().Next == view.Resume, "resume to be offered")
	s.ask(view.Resume)
	s.wait(2 * time.Second)
	s.eachTick = nil
	s.ask(view.Next)
	s.finish()
	s.endsSafely(view.OutcomeComplete)
}

func TestATakeOverClosesTheGasAndStowsTheArm(t *testing.T) {
	onBothAutopilots(t, func(t *testing.T, sets []string) {
		s := newStory(t, setup{mission: "get-fire", sets: sets})
		s.flyUntilGas()
		s.strike("takeover")
		s.untilTakenOver()
		s.keepsGasShut()
		s.wait(15 * time.Second)
		torch := s.snapshot().Torch
		s.expect(torch.Latched && torch.Arm == "stowed", "a latch and a stowed arm")
		s.ask(view.GasOff, view.Resume)
		s.expect(s.snapshot().Torch.Latched, "taking the vehicle back to leave the operator's latch")
		s.ask(view.Resume)
		s.expect(!s.snapshot().Torch.Latched, "a second resume to free it")
	})
}

func TestAbortAndDisarmingLatchTheGas(t *testing.T) {
	s := newStory(t, setup{mission: "get-fire"})
	s.flyUntilGas()
	s.keepsGasShut()
	s.ask(view.Abort)
	s.expect(s.snapshot().Torch.Latched, "a latch after the abort")
	s.ask(view.Resume, view.Return)
	s.endsSafely("aborted")
	s.expect(s.snapshot().Torch.Latched, "a latch after disarming")
	s.untilArmed()
	s.expect(!s.snapshot().Torch.Latched, "arming for a new mission to free it")
}

func TestAnUnconfirmedBenchStartDoesNotFreeTheGas(t *testing.T) {
	s := newStory(t, setup{mission: "testdata/bench-fire.toml"})
	s.until("readiness", ready)
	s.keepsGasShut()
	s.ask(view.GasOff, view.Auto)
	s.until("the latch", func(now view.Status) bool { return now.Next == view.Resume })
}

func TestAJammedArmCannotKeepTheVehicleInTheAir(t *testing.T) {
	s := newStory(t, setup{mission: "get-fire"})
	s.flyTo("get-fire")
	s.onWrite = func(c *device.Commands) { c.ArmRates = [3]float64{} }
	s.ask(view.Return)
	s.wait(19 * time.Second)
	s.expect(s.status().Detail == "getting clear", "a wait for the arm")
	s.wait(2 * time.Second)
	s.expect(s.said("have not packed up") && s.status().Detail == "flying home", "an alarm and a return")
}

func TestTheSafetyValveStopsTheGasOfAStuckOne(t *testing.T) {
	s := newStory(t, setup{mission: "get-fire", faults: []string{"valve-stuck@0"}})
	s.flyUntil("taking the flame")
	s.ask(view.Auto)
	s.untilAlarm("stuck valve")
	s.ask(view.Return)
	s.endsSafely("returned on request")
	s.refused(view.Arm, "does not close")

	s = newStory(t, setup{mission: "get-fire", faults: []string{"valve-stuck@0"}})
	s.flyUntil("closing the gas and stowing the arm")
	s.expect(s.commands.Torch.Prove, "a proof")
	s.ask(view.GasOff)
	s.expect(!s.commands.Torch.Prove && !s.commands.Torch.Valve, "gas-off to close both valves at once")

	single := setup{mission: "get-fire", sets: []string{"torch.safety_valve=false"}, faults: []string{"valve-stuck@0"}}
	s.expect(!runTrial(t, single, "").Safe, "a burner with one valve to be unsafe")
}
