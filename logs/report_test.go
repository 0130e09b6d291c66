package logs

import (
	"errors"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/testkit"
	"falconer/core/view"
)

// awkward would be a formula, an element, an attribute and a format verb if it did not stay text.
const awkward = `=1+1 <b>"'><img src=x.png> &amp; %s`

// plantedTour records every payload at work, with figures that are known beforehand.
func plantedTour(t *testing.T, header Header) string {
	dir := t.TempDir()
	f := newFlight(dir, header)
	f.Flight, f.Torch, f.Claw = view.Flight{Known: true, HeightM: 2}, &view.Torch{}, &view.Claw{HasLegs: true}
	f.Tunables = []view.Tunable{
		{Key: "control.tilt_gain", Value: 0.5, ProfileValue: 0.5},
		{Key: "gripper.threshold_a", Value: 0.6, ProfileValue: 0.6},
	}
	phase := func(name string, length time.Duration) {
		f.Phase, f.PhaseIndex = name, f.PhaseIndex+1
		f.fly(length)
	}
	f.Running, f.Armed, f.Flying = true, true, true
	f.Setpoint = view.Setpoint{Steering: device.SteerVelocity, TrackingError: 0.04}
	f.Target = view.Target{Kind: "parcel", Seen: true, ForwardM: 0.02, RightM: -0.01, UpM: 0.02, Attempt: 2}
	phase("grasp", time.Second)
	f.Gripper = &view.Gripper{Held: true, AngleDeg: 58, CurrentA: 1.5, ThresholdA: 0.6}
	f.say("mark: " + awkward)
	f.fly(time.Second)

	f.Gripper, f.Target, f.Waiting = &view.Gripper{}, view.Target{}, true
	f.Tunables = []view.Tunable{f.Tunables[0], {Key: "gripper.threshold_a", Value: 0.7, ProfileValue: 0.6}}
	f.fly(4 * time.Second)

	f.Waiting, f.Target = false, view.Target{Kind: "torch", Seen: true, UpM: 0.01}
	f.Torch = &view.Torch{Arm: "tracking", Lighting: true, Seen: true, TipErrorM: 0.01, FlameC: 500}
	phase("get-fire", 2900*time.Millisecond)
	f.Torch = &view.Torch{Arm: "tracking", Lighting: true, Seen: true, TipErrorM: 0.05} // for under 5% of the time
	f.fly(100 * time.Millisecond)

	f.Torch, f.Target, f.Claw = &view.Torch{}, view.Target{Kind: "perch", Seen: true}, &view.Claw{OnPerch: true, TiltDeg: -3}
	f.Alarms = []view.Alarm{{Cause: "wind", Text: awkward}}
	phase(awkward, time.Second)

	f.Alarms, f.Target, f.Flying, f.Setpoint = nil, view.Target{}, false, view.Setpoint{}
	f.Phase, f.PhaseIndex = "walk", f.PhaseIndex+1
	for step := range 100 {
		f.Claw = &view.Claw{HasLegs: true, Walking: true, DistanceM: -0.003 * float64(step), TiltDeg: 9}
		f.fly(20 * time.Millisecond)
	}
	f.Claw, f.Running, f.Armed, f.Outcome = &view.Claw{}, false, false, view.OutcomeComplete
	f.fly(time.Second)
	return f.end(t, dir)
}

func TestMeasuresFindThePlantedFigures(t *testing.T) {
	got, err := open(t, plantedTour(t, testHeader(noon))).Measure(t.Context())
	testkit.Check(t, err)
	want := map[Metric]float64{
		missionTime: 8, lightTime: 3, trackingRMS: 0.04, grabError: 0.03, attempts: 2,
		tipP95: 0.01, hoverP95: 0.04, perchTilt: 3, walkSpeed: 0.15,
	}
	if !maps.EqualFunc(got.Values, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
		t.Errorf("measured %v", got.Values)
	}
	if len(got.Tuned) != 1 || InTurn(got.Tuned["gripper.threshold_a"]) != "0.6 then 0.7" {
		t.Errorf("tuned %v", got.Tuned)
	}
}

// plotsIn returns the titles of a page's plots, up to their first space or comma.
func plotsIn(page []byte) string {
	var titles []string
	for _, match := range regexp.MustCompile(`<figcaption><b>(\w+)`).FindAllSubmatch(page, -1) {
		titles = append(titles, string(match[1]))
	}
	return strings.Join(titles, " ")
}

func TestAReportHasOnlyThePlotsOfItsRunAndRange(t *testing.T) {
	path := plantedTour(t, testHeader(noon))
	const flight = "From Height Tracking Tilt"
	for want, options := range map[string]Options{
		flight + " Parcel Jaw Motor Fire Tip Hover Flame Perch Tilt Gait Tilt Distance": asHTML,
		flight + " Parcel Jaw Motor":     {Format: "html", Span: Span{To: 3 * time.Second}},
		flight + " Fire Tip Hover Flame": {Format: "html", Span: Span{From: 7 * time.Second, To: 8 * time.Second}},
		"Jaw Motor":                      {Format: "HTML", Streams: []string{"gripper"}},
	} {
		if got := plotsIn(stream(t, path, options)); got != want {
			t.Errorf("%+v plots %s, want %s", options, got, want)
		}
	}
	page := string(stream(t, path, Options{Format: "html", Span: Span{From: 7 * time.Second, To: 8 * time.Second}}))
	if !strings.Contains(page, "Only 7.0 to 8.0 s") || !strings.Contains(page, "<td>get-fire</td>") ||
		strings.Contains(page, "grasp") || strings.Contains(page, "=1+1") {
		t.Errorf("a range should say so, keep the phase that began before it, and leave out the rest:\n%s", page)
	}
	if _, err := Export(t.Context(), path, io.Discard, Options{Format: "html", MAVLink: true}); !errors.Is(err, ErrBadInput) {
		t.Errorf("a report on MAVLink messages: %v", err)
	}
}

func TestAReportOpensFormat1AndCutLogs(t *testing.T) {
	if page := stream(t, format1, asHTML); !strings.Contains(plotsIn(page), "Height") || !strings.Contains(string(page), "<dd>complete</dd>") {
		t.Errorf("format 1 gives\n%s", page)
	}
	whole, cut := readFile(t, plantedTour(t, testHeader(noon))), filepath.Join(t.TempDir(), "cut.mcap")
	for _, size := range []int{0, 20, 700, 5000, len(whole) / 2} {
		testkit.Check(t, os.WriteFile(cut, whole[:size], 0o644))
		page := string(stream(t, cut, asHTML))
		if !strings.Contains(page, "Log not closed") || !strings.Contains(page, "No result") || strings.Contains(page, "NaN") {
			t.Errorf("cut at %d gives\n%s", size, page)
		}
	}
}
