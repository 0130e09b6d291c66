package trials

import (
	"slices"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/view"
)

func TestMakeFireNeedsTheTargetsSignalOrTheOperatorsWord(t *testing.T) {
	noSignal := func(r *device.Readings) { r.Torch.Value.TargetLit = false }

	s := newStory(t, setup{mission: "make-fire"})
	s.onRead = noSignal
	s.flyUntil("lighting the target")
	began := s.now
	s.until("giving up", holding)
	s.expect(s.said("not lit in 30s") && s.now-began <= 30100*time.Millisecond, "the lighting to end at 30 s")

	s = newStory(t, setup{mission: "make-fire"})
	s.onRead = noSignal
	s.flyUntil("lighting the target")
	s.wait(25 * time.Second)
	s.ask(view.Confirm)
	s.finish()
	s.endsSafely(view.OutcomeComplete)
}

func TestTheTipKeepsToItsWorkspaceInAGale(t *testing.T) {
	c := setup{mission: "make-fire", sets: []string{"sim.wind_mps=9.4", "sim.target_floating=true", "control.variant=paper"}}
	vehicle, _ := c.load(t)
	model, lighting := vehicle.Arm.Model(), 0
	for c.seed = 1; c.seed <= 5; c.seed++ {
		s := newStory(t, c)
		s.flyTo("make-fire")
		s.ask(view.Next)
		s.until("the end of the lighting", func(now view.Status) bool {
			if _, underWay := s.station.Lighting(); underWay {
				lighting++
				tip := model.Tip(s.readings.Arm.Value.Angles)
				s.expect(model.InWorkspace(tip), "the tip in its workspace, not at %v", tip)
			}
			return now.Holding || now.Waiting
		})
	}
	if lighting < 1000 {
		t.Errorf("only %d ticks of lighting were checked", lighting)
	}
}

func TestTheGasClosesWhenTheStationIsLost(t *testing.T) {
	s := newStory(t, setup{mission: "relay"})
	s.flyTo("make-fire")
	s.strike("torch-loss")
	s.expect(s.readings.Torch.Value.Valve, "an open valve to begin with")
	s.wait(400 * time.Millisecond)
	s.expect(s.verdict().Safe, "the board to have closed the valve by itself")
}

func TestAColdCabinFailsPreflight(t *testing.T) {
	s := newStory(t, setup{mission: "relay"})
	s.onRead = func(r *device.Readings) { r.Torch.Value.Cabin = 4 }
	s.wait(3 * time.Second)
	s.refused(view.Arm, "cabin")
	s.expect(s.commands.Torch.Heater, "the heater on")
}

func TestLightingCopesWithAHiddenMarker(t *testing.T) {
	s := newStory(t, setup{mission: "get-fire"})
	s.onRead = func(r *device.Readings) {
		for i, frame := range r.Frames {
			if len(frame.Blobs) > 0 {
				r.Frames[i].Blobs = slices.Clone(frame.Blobs[1:]) // they come shuffled, so any one
			}
		}
	}
	s.finish()
	s.endsSafely(view.OutcomeComplete)
	s.expect(s.verdict().Done, "a lit torch")
}
