package tui

import (
	"io"
	"strings"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/view"
	"falconer/tui/display"
	"falconer/tui/internal/fake"
	"falconer/tui/screen"
)

func (o operator) last() view.Request {
	o.Helper()
	requests := o.station.Requests()
	if len(requests) == 0 {
		o.Fatalf("nothing was sent:\n%s", o.screen())
	}
	return requests[len(requests)-1]
}

func TestTabReachesEveryScreen(t *testing.T) {
	story(t, nil, func(o operator) {
		for _, page := range screen.Pages() {
			o.sees(string(page) + "]")
			o.press("tab")
		}
		o.press("0 down enter")
		o.sees("[Parameters]")
	})
}

func TestArrowsNudgeOnlyInTheirMode(t *testing.T) {
	story(t, nil, func(o operator) {
		o.show(fake.Busy())
		o.press("up right v up tab right ] + esc up")
		want := []view.Offset{{ForwardM: 0.1}, {RightM: 0.25}, {TurnDeg: 5}, {UpM: 0.25}}
		o.sent("nudge", "nudge", "nudge", "nudge")
		for i, request := range o.station.Requests() {
			if request.Nudge != want[i] {
				o.Errorf("nudge %d is %+v", i, request.Nudge)
			}
		}
		o.press("v")
		o.wait(promptLife + time.Second)
		o.press("up v l up")
		o.sent("nudge", "nudge", "nudge", "nudge", "land")
	})
}

func TestEachJogOfLoadedJawsIsConfirmed(t *testing.T) {
	story(t, nil, func(o operator) {
		o.show(fake.Busy())
		o.press("2 enter y right")
		o.sees("may fall")
		o.sent()
		o.press("y right")
		o.sent("jog!:jaws")
	})
}

func TestSettingValues(t *testing.T) {
	for keys, want := range map[string]view.Request{
		"2 c up up enter": {Verb: view.Tune, Text: "gripper.threshold_a", Value: 0.7},
		"0 down enter / x y enter z enter 2 enter y": {Verb: view.SetParameter, Text: "MPC_XY_P", Value: 2},
		"9 down enter y": {Verb: view.Give, Text: "spotter", Console: 8},
		"w":              {Verb: view.RecordStart},
	} {
		story(t, nil, func(o operator) {
			o.press(keys)
			if got := o.last(); got.Verb != want.Verb || got.Text != want.Text || got.Value != want.Value || got.Console != want.Console {
				o.Errorf("%s sent %+v", keys, got)
			}
		})
	}
}

func TestParametersAreLockedWhileArmed(t *testing.T) {
	story(t, nil, func(o operator) {
		o.show(fake.Busy())
		o.press("0 down enter enter")
		o.sees("only while disarmed")
	})
}

func TestMessagesFilter(t *testing.T) {
	story(t, nil, func(o operator) {
		o.show(fake.Busy())
		for _, step := range [][3]string{{"6 f", "wind is rising", "first try"}, {"f f / M a r k", "first try", "wind"}, {"esc", "wind", "/Mark"}} {
			o.press(step[0])
			o.sees(step[1])
			if strings.Contains(o.screen(), step[2]) {
				o.Errorf("after %s:\n%s", step[0], o.screen())
			}
		}
	})
}

func TestOnlyANewAlarmRings(t *testing.T) {
	quiet, low, both, told := fake.Busy(), fake.Busy(), fake.Busy(), fake.Busy()
	low.Alarms = []view.Alarm{{Cause: "battery"}}
	both.Alarms = []view.Alarm{{Cause: "fence"}, {Cause: "battery"}}
	told.Messages = append(told.Messages, view.Message{Number: 4, Severity: device.Alarm})
	var output strings.Builder
	storyOn(t, nil, &output, func(o operator) {
		for i, step := range []struct {
			snapshot *view.Snapshot
			rings    int
		}{{quiet, 0}, {low, 1}, {low, 0}, {both, 1}, {low, 0}, {quiet, 0}, {told, 1}, {told, 0}} {
			output.Reset()
			o.show(step.snapshot)
			o.wait(time.Second)
			if rings := strings.Count(output.String(), "\a"); rings != step.rings {
				o.Errorf("step %d rang %d times", i, rings)
			}
		}
	})
}

func TestAnOldAlarmMessageDoesNotRingOnArrival(t *testing.T) {
	station := fake.NewStation()
	station.Edit(func(s *view.Snapshot) { s.Messages = []view.Message{{Number: 4, Severity: device.Alarm}} })
	m := newModel(t.Context(), Options{Station: station}, nil, Terminal{Terminal: display.Terminal{Output: io.Discard}})
	defer func() { _ = m.close() }()
	m.observe()
	if m.watch.bell {
		t.Error("it rang")
	}
}
