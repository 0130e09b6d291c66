package logs

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/core/view"
)

// fill gives every field a value of its own, so that one that is added to the
// snapshot and not to the log fails a test.
func fill(v reflect.Value, next *int) {
	*next++
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), next)
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), next)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			fill(v.Index(i), next)
		}
	case reflect.String:
		v.SetString(fmt.Sprintf(`é,"%06d`, *next))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Float64:
		v.SetFloat(-float64(*next) / 8)
	default:
		v.Set(reflect.ValueOf(*next % 100).Convert(v.Type()))
	}
}

func fullSnapshot(seed int) (s view.Snapshot) {
	fill(reflect.ValueOf(&s).Elem(), &seed)
	s.Gripper.Stale, s.Torch.Stale, s.Claw.Stale, s.Setpoint.Steering = false, false, false, device.SteerVelocity
	s.Messages, s.CurrentA, s.Inspector = nil, nil, nil
	return s
}

func TestAReplayRebuildsTheWholeSnapshotAnywhere(t *testing.T) {
	dir := t.TempDir()
	f := newFlight(dir, testHeader(noon))
	first, second := fullSnapshot(0), fullSnapshot(1000)
	second.Alarms, second.Carrier = nil, nil
	second.Parameters.List = []device.Parameter{first.Parameters.List[0], {Name: first.Parameters.List[1].Name, Value: 1.5e-9}}
	f.Snapshot, f.traffic = first, autopilotTraffic()
	f.fly(3 * time.Second)
	f.Snapshot = second
	f.say("mark: here")
	f.fly(33 * time.Second)
	path := f.end(t, dir)
	testkit.Check(t, os.Truncate(path, open(t, path).SizeBytes-100_001))
	second.Messages = []view.Message{{Number: 1, TimeS: 63, Severity: device.Info, From: "station", Text: "mark: here"}}

	for _, path := range []string{path, exportAs(t, path, "x.mcap", asMCAP)} {
		replay := replayOf(t, path)
		for at, want := range map[time.Duration]view.Snapshot{2 * time.Second: first, 4 * time.Second: second, 32 * time.Second: second} {
			got, err := replay.At(t.Context(), at)
			testkit.Check(t, err)
			want.TimeS = 60 + at.Seconds()
			want.Flight.NorthM = math.Round(math.Sin(want.TimeS)*1e6) / 1e6
			if steps := int(min(at, lookBack) / traceStep); len(got.CurrentA) < steps || len(got.CurrentA) > steps+1 {
				t.Errorf("at %v the trace has %d steps", at, len(got.CurrentA))
			}
			if flows := got.Inspector.Flows; len(flows) != 2 || flows[0].Name != "ATTITUDE" || math.Abs(flows[0].RateHz-100) > 1 {
				t.Errorf("at %v the flows are %+v", at, flows)
			}
			got.CurrentA, got.Inspector = nil, nil
			for field, value := range reflect.ValueOf(*got).Fields() {
				if wanted := reflect.ValueOf(want).FieldByIndex(field.Index); !reflect.DeepEqual(value.Interface(), wanted.Interface()) {
					t.Errorf("at %v %s is\n%+v, want\n%+v", at, field.Name, reflect.Indirect(value), reflect.Indirect(wanted))
				}
			}
		}
		if !slices.Equal(replay.Marks, []Event{{TimeS: 3, From: "station", Text: "here"}}) || replay.Mission != second.Mission {
			t.Errorf("marks %v of mission %s", replay.Marks, replay.Mission)
		}
	}
}

func TestASummaryTimesPhasesAndAlarms(t *testing.T) {
	dir := t.TempDir()
	f := newFlight(dir, testHeader(noon))
	f.Running, f.Phase = true, "takeoff"
	for _, change := range []func(){
		func() {},
		func() { f.Armed, f.Alarms = true, []view.Alarm{{Cause: "wind", Text: "gusts"}} },
		func() { f.Waiting, f.Phase, f.PhaseIndex = true, "grasp", 1 },
		func() { f.Waiting, f.Alarms = false, []view.Alarm{{Cause: "battery", Text: "low"}} },
	} {
		change()
		f.fly(time.Second)
	}
	path := f.end(t, dir)
	got := summarize(t, path)
	if want := []PhaseSpan{{"takeoff", 1, 2}, {"grasp", 3, 3.99}}; !slices.Equal(got.Phases, want) {
		t.Errorf("phases %v", got.Phases)
	}
	if want := []AlarmSpan{{"wind", "gusts", 1, 3, true}, {"battery", "low", 3, 3.99, false}}; !slices.Equal(got.Alarms, want) {
		t.Errorf("alarms %v", got.Alarms)
	}
	var currents []float64
	testkit.Check(t, open(t, path).Read(t.Context(), Span{From: time.Second, To: 1010 * time.Millisecond},
		Gripper.Each(func(_ time.Duration, g view.Gripper) { currents = append(currents, g.CurrentA) })))
	if !slices.Equal(currents, []float64{0.25, 0.25}) {
		t.Errorf("read %v", currents)
	}
}

func TestASweepGivesEachStepWithThePeakSinceTheLast(t *testing.T) {
	dir := t.TempDir()
	f := newFlight(dir, testHeader(noon))
	f.Running = true
	f.fly(7500 * time.Millisecond) // past a bookmark
	f.Gripper = &view.Gripper{CurrentA: 2}
	f.fly(station.Period)
	f.Gripper, f.Phase = &view.Gripper{CurrentA: 0.5}, "carry"
	f.fly(3 * time.Second)
	var got []string
	testkit.Check(t, replayOf(t, f.end(t, dir)).Sweep(t.Context(), 6*time.Second, 10*time.Second, time.Second, func(s *view.Snapshot) {
		got = append(got, fmt.Sprintf("%v %v %s", s.TimeS, s.CurrentA, s.Phase))
	}))
	if want := []string{"67 [0.25] ", "68 [2] carry", "69 [0.5] carry"}; !slices.Equal(got, want) {
		t.Errorf("swept %q", got)
	}
}
