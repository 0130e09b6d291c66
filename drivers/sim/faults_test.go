package sim

import (
	"slices"
	"strings"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
)

func TestParseFault(t *testing.T) {
	if got, err := ParseFault("link-loss@2.5"); err != nil || got != (Fault{"link-loss", 2500 * time.Millisecond}) {
		t.Errorf("got %v, %v", got, err)
	}
	for text, want := range map[string]string{
		"gale@3": "pilot-takeover, estimator-jump", "": "battery-low",
		"gust": "gust@10", "gust@": "needs a time", "gust@-1": "needs a time", "gust@NaN": "needs a time", "gust@1e30": "needs a time",
	} {
		if _, err := ParseFault(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", text, err, want)
		}
	}
}

func FuzzParseFault(f *testing.F) {
	f.Add("gust@1.5")
	f.Add("slope@0x1p4@")
	f.Fuzz(func(t *testing.T, text string) {
		fault, err := ParseFault(text)
		if err == nil && (!slices.Contains(FaultNames(), fault.Name) || fault.At < 0 || fault.At > latestFault) {
			t.Errorf("%q gave %v", text, fault)
		}
	})
}

func TestFaultNeedsItsDevice(t *testing.T) {
	_, err := New(loadProfile(t, "courier"), 1, []Fault{{Name: "flame-out"}})
	if err == nil || !strings.Contains(err.Error(), "needs a simulated torch") {
		t.Errorf("got %v", err)
	}
}

func TestFaultsShowAtTheStation(t *testing.T) {
	stale := func(s *story) bool { return !s.readings.Autopilot.Motion.Fresh(s.clock, 300*time.Millisecond) }
	for _, c := range []struct {
		name  string
		shows func(s *story) bool
		ends  bool // within 7 s
	}{
		{"takeover", func(s *story) bool { return s.readings.Autopilot.Status.Value.Mode == device.ModeOther }, false},
		{"estimator-jump", func(s *story) bool {
			reported := s.readings.Autopilot.Motion.Value.Position
			return reported.Sub(s.pose().Position).Level().Norm() > 1.9 && reported.Add(s.localOrigin()).Sub(s.pose().Position).Norm() < 0.1
		}, false},
		{"pose-freeze", stale, false},
		{"false-landed", func(s *story) bool { return !s.readings.Autopilot.Airborne.Value }, true},
		{"link-loss", stale, true},
		{"camera-loss", func(s *story) bool {
			return s.linkFault(device.DownCamera) != "" && s.linkFault(device.TorchCamera) != ""
		}, true},
		{"gripper-loss", func(s *story) bool { return s.linkFault(device.GripperBoard) != "" }, false},
		{"cold-cabin", func(s *story) bool { return s.readings.Torch.Value.Cabin < -9 }, false},
		{"battery-low", func(s *story) bool { return s.readings.Autopilot.Battery.Value.Percent < 15 }, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := setup{vehicle: "lab", faults: []string{c.name + "@10"}}.begin(t, flight())
			staged := s.clock
			s.commands.Torch.Heater = true
			s.takeOff()
			s.until("it shows", 12, func() bool { return c.shows(s) })
			wantBetween(t, "when it showed", (s.clock - staged).Seconds(), 10, 11.5)
			s.run(7)
			if c.shows(s) == c.ends {
				t.Errorf("7 s later it shows: %v", c.ends)
			}
		})
	}
}

func TestJamStallsTheJawsUntilTheNextRun(t *testing.T) {
	s := setup{vehicle: "courier", faults: []string{"gripper-jam@1"}}.begin(t, bench())
	s.commands.JawDrive = 1
	s.run(1.8) // before the board cuts the stalled motor
	wantBetween(t, "the jammed angle", s.readings.Gripper.Value.Angle, 0.45, 0.6)
	wantBetween(t, "the current", s.readings.Gripper.Value.Current, 1.4, 1.6)
	s.commands.JawDrive = 0
	s.run(0.1)
	s.Stage(bench())
	s.commands.JawDrive = 1
	s.run(3)
	wantBetween(t, "the angle at which it jams again", s.readings.Gripper.Value.Angle, 0.9, 1.18)
}

func TestTorchFaults(t *testing.T) {
	burning := func(fault string, sets ...string) *story {
		s := setup{vehicle: "torchbearer", scripted: true, sets: sets, faults: []string{fault}}.begin(t, bench())
		s.ignite()
		return s
	}
	s := burning("flame-out@3")
	wantBetween(t, "the flame's life", s.until("it is out", 3, func() bool { return !s.torch.lit }), 2.49, 2.52)
	s.ignite()
	s.run(5)
	if !s.torch.lit {
		t.Error("the flame went out twice")
	}

	s = burning("valve-stuck@0")
	s.commands.Torch = device.TorchCommand{Prove: true}
	s.run(2)
	if !s.torch.lit {
		t.Error("the proof hides a stuck main valve")
	}
	s.commands.Torch.Prove = false
	s.run(1)
	s.wantSuccess()

	s = burning("valve-stuck@0", "torch.safety_valve=false")
	s.commands.Torch.Valve = false
	s.run(5)
	if report := s.readings.Torch.Value; report.Valve || report.Flame < 700 {
		t.Errorf("with the valve stuck the board reports %+v", report)
	}
	s.wantUnsafe("the valve is open")

	s = burning("torch-loss@1")
	closedAfter := s.until("it is closed", 1, func() bool { return !s.readings.Torch.Value.Valve })
	wantBetween(t, "when the watchdog closed the valve", closedAfter, 0.72, 0.8)
	s.wantSuccess()
}

func TestCabinCanBeColdBeforeStaging(t *testing.T) {
	s := setup{vehicle: "torchbearer", faults: []string{"cold-cabin@0"}}.begin(t, bench())
	wantBetween(t, "the cabin", s.readings.Torch.Value.Cabin, -11, -9)
}

func TestHiddenMarkers(t *testing.T) {
	s := setup{vehicle: "courier", scripted: true, faults: []string{"marker-hidden@10"}}.begin(t, delivery)
	s.descend(geom.Down(-0.7), 0)
	wantBetween(t, "the markers before", float64(s.markersInView()), 3, 3)
	s.run(3)
	wantBetween(t, "the markers after", float64(s.markersInView()), 0, 0)
}
