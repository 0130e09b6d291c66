package trials

import (
	"testing"

	"falconer/core/device"
	"falconer/core/mission"
	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/core/view"
)

func TestTheTiltSettingsCanBeTuned(t *testing.T) {
	p, _ := setup{mission: "parcel"}.load(t)
	for key, profiled := range map[string]float64{"control.tilt_lead_s": p.Control.TiltLeadS, "control.tilt_gain": p.Control.TiltGain} {
		steered := func(tuned float64) device.Setpoint {
			s := newStory(t, setup{mission: "parcel"})
			s.flyTo("grasp")
			s.submit(view.Request{Verb: view.Tune, Text: key, Value: tuned}, "")
			return s.commands.Flight.Setpoint
		}
		if steered(profiled) == steered(profiled/2) {
			t.Errorf("%s does not reach the setpoint", key)
		}
	}
}

func TestTuningChangesOnlyThisStation(t *testing.T) {
	const key = "control.position_gain_per_s2"
	p, m := setup{mission: "parcel"}.load(t)
	profiled := p.Control.PositionGain
	steered := func(tuned float64) device.Setpoint {
		s := newStory(t, setup{mission: "parcel"})
		s.flyTo("grasp")
		s.submit(view.Request{Verb: view.Tune, Text: key, Value: 3 * profiled}, "takes")
		s.submit(view.Request{Verb: view.Tune, Text: key, Value: tuned}, "")
		sent := s.commands.Flight.Setpoint
		s.expect(s.snapshot().Tunables[0].Value == tuned && s.said(key+" was"), "the change to show")
		s.ask(view.Next)
		s.submit(view.Request{Verb: view.Tune, Text: key, Value: tuned}, "contact phase")
		return sent
	}
	if steered(profiled) == steered(1.5*profiled) {
		t.Error("the gain does not reach the setpoint")
	}

	owner, err := station.New(p, []mission.Mission{m}, m.Name)
	testkit.Check(t, err)
	before := owner.Snapshot()
	testkit.Check(t, owner.Submit(view.Request{Verb: view.Tune, Text: key, Value: 2 * profiled}))
	if p.Control.PositionGain != profiled || before.Tunables[0].Value != profiled {
		t.Error("tuning changed what others share")
	}
}
