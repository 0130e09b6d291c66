package logs

import (
	"bytes"
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/device"
	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/core/view"
	"falconer/drivers/mavlink/wire"
)

var noon = time.Date(2026, time.May, 4, 12, 0, 0, 0, time.UTC)

func testHeader(wall time.Time) Header {
	return Header{
		Profile: "name = 'lab'", Missions: map[string]string{"parcel": "own = true", "perch": "other = true"},
		Now: func() time.Time { return wall }, Lossless: true,
	}
}

// flight plays the station's part on a fake clock.
type flight struct {
	*Recorder
	view.Snapshot
	now     time.Duration
	traffic []device.Traffic
}

func newFlight(dir string, header Header) *flight {
	f := &flight{Recorder: NewRecorder(dir, header), now: time.Minute}
	f.Mission, f.Vehicle, f.Simulated = "parcel", "lab", true
	f.Gripper = &view.Gripper{State: "open", CurrentA: 0.25}
	f.Checks = []view.Check{{Name: "battery", OK: true, Detail: "96%"}}
	return f
}

func (f *flight) fly(d time.Duration) {
	for end := f.now + d; f.now < end; f.now += station.Period {
		snapshot := f.Snapshot
		snapshot.TimeS = f.now.Seconds()
		snapshot.Flight.NorthM = math.Sin(snapshot.TimeS)
		for i := range f.traffic {
			f.traffic[i].At = f.now
		}
		f.Record(f.now, &snapshot, f.traffic)
	}
}

func (f *flight) say(text string) {
	message := view.Message{Number: uint64(len(f.Messages) + 1), Severity: device.Info, From: "station", Text: text}
	f.Messages = append(slices.Clip(f.Messages), message)
}

// mission flies one whole mission of the given length.
func (f *flight) mission(d time.Duration) {
	f.Running, f.Armed, f.Outcome = true, true, ""
	f.fly(d)
	f.Running, f.Armed, f.Outcome = false, false, view.OutcomeComplete
	f.fly(station.Period)
}

// end closes the recorder and returns the latest run's path.
func (f *flight) end(t testing.TB, dir string) string {
	t.Helper()
	testkit.Check(t, f.Close())
	path, err := Resolve(dir, f.State().Run)
	testkit.Check(t, err)
	return path
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	testkit.Check(t, err)
	return data
}

// column returns a CSV file's cells under one header.
func column(t testing.TB, path, header string) (cells []string) {
	t.Helper()
	file, err := os.Open(path)
	testkit.Check(t, err)
	rows, err := csv.NewReader(file).ReadAll()
	testkit.Check(t, err)
	testkit.Check(t, file.Close())
	at := slices.Index(rows[0], header)
	if at < 0 || rows[0][0] != "time_s" {
		t.Fatalf("%s has the columns %v, want time_s first and %s", path, rows[0], header)
	}
	for _, row := range rows[1:] {
		cells = append(cells, row[at])
	}
	return cells
}

func expectColumn(t *testing.T, path, header string, want ...string) {
	t.Helper()
	if got := column(t, path, header); !slices.Equal(got, want) {
		t.Errorf("%s is %q, want %q", header, got, want)
	}
}

var (
	asCSV  = Options{Format: "csv"}
	asTlog = Options{Format: "tlog"}
	asMCAP = Options{Format: "mcap"}
	asHTML = Options{Format: "html"}
)

// stream exports to memory.
func stream(t testing.TB, path string, options Options) []byte {
	t.Helper()
	var out bytes.Buffer
	_, err := Export(t.Context(), path, &out, options)
	testkit.Check(t, err)
	return out.Bytes()
}

// exportAs exports to a new file or folder of that name.
func exportAs(t testing.TB, path, name string, options Options) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), name)
	_, err := ExportTo(t.Context(), path, out, options)
	testkit.Check(t, err)
	return out
}

func open(t testing.TB, path string) *Log {
	t.Helper()
	log, err := Open(path)
	testkit.Check(t, err)
	t.Cleanup(log.Close)
	return log
}

func tablesIn(t *testing.T, path string) (outDir string) {
	t.Helper()
	return exportAs(t, path, "new/csv", asCSV) + "/"
}

func autopilotTraffic() []device.Traffic {
	codec := wire.NewCodec(1, 1)
	attitude := codec.Encode(nil, &common.MessageAttitude{Yawspeed: 1})
	return []device.Traffic{
		{Link: device.FlightController, Bytes: codec.Encode(attitude, &common.MessageLocalPositionNed{Vz: 1})},
		{Link: device.FlightController, Sent: true, Bytes: codec.Encode(nil, &common.MessageSetPositionTargetLocalNed{CoordinateFrame: 1})},
	}
}

// busyFlight has all three payloads, with values that change at every tick.
func busyFlight(dir string, length time.Duration) *flight {
	f := newFlight(dir, testHeader(noon))
	f.traffic = autopilotTraffic()
	for name, size := range map[device.Name]int{device.GripperBoard: 13, device.TorchBoard: 14, device.LegBoard: 19, device.ArmServos: 62} {
		silence := make([]byte, size)
		f.traffic = append(f.traffic, device.Traffic{Link: name, Bytes: silence}, device.Traffic{Link: name, Sent: true, Bytes: silence})
	}
	f.Running = true
	for end := f.now + length; f.now < end; {
		x := f.now.Seconds() / 777
		f.Flight = view.Flight{
			Known: true, Mode: "offboard", EastM: x, HeightM: 2 * x, NorthMps: 3 * x, EastMps: -x, ClimbMps: x,
			RollDeg: x, PitchDeg: -x, HeadingDeg: 9 * x, BatteryV: 15.2,
		}
		f.Setpoint = view.Setpoint{Steering: device.SteerVelocity, NorthMps: x, EastMps: -x, ClimbMps: x, NorthMps2: x, EastMps2: x, UpMps2: x}
		f.Target = view.Target{Kind: "parcel", Seen: true, ForwardM: x, RightM: -x, UpM: x, HeadingDeg: x}
		f.Gripper = &view.Gripper{State: "closing", AngleDeg: 5 * x, GapM: x, CurrentA: x}
		f.Torch = &view.Torch{Arm: "tracking", RollDeg: x, ShoulderDeg: x, ElbowDeg: x, TipForwardM: x, TipUpM: x, FlameC: 99 * x}
		f.Claw = &view.Claw{Mode: "perched", HasLegs: true, TiltDeg: x, LeftHipDeg: x, RightHipDeg: -x}
		f.fly(station.Period)
	}
	return f
}

func summarize(t testing.TB, path string) Summary {
	t.Helper()
	summary, err := open(t, path).Summarize(t.Context())
	testkit.Check(t, err)
	return summary
}

func replayOf(t *testing.T, path string) *Replay {
	t.Helper()
	replay, err := open(t, path).Replay(t.Context(), nil)
	testkit.Check(t, err)
	return replay
}
