package mavlink_test

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/testkit"
	"falconer/drivers/mavlink"
)

// replayed is what the driver made of a recording.
type replayed struct {
	statuses []string // each change, as mode and "+" when armed
	notices  string
	degraded string // while armed
	highest  float64
	last     device.Autopilot
	health   device.Link
}

// replay feeds a tlog, which is frames that each follow a time in microseconds.
func replay(t *testing.T, path string) replayed {
	t.Helper()
	data, err := os.ReadFile(path)
	testkit.Check(t, err)
	driver := mavlink.New(profile.Autopilot{TelemetryHz: 50})
	var result replayed
	for start := binary.BigEndian.Uint64(data); len(data) > 0; {
		now := time.Duration(binary.BigEndian.Uint64(data)-start) * time.Microsecond
		end := 8 + 8 + int(data[9])
		if data[8] == 0xFD {
			end += 4
		}
		driver.Receive(now, data[8:end])
		data = data[end:]

		var readings device.Readings
		result.health = driver.Report(now, &readings)
		result.note(readings)
		if at := readings.Autopilot.Motion.At; at > now {
			t.Fatalf("%s: a sample from %v is known at %v", path, at, now)
		}
	}
	return result
}

func (r *replayed) note(readings device.Readings) {
	r.last = readings.Autopilot
	r.highest = max(r.highest, -r.last.Motion.Value.Position.Z)
	for _, notice := range readings.Notices {
		r.notices += notice.Text + "\n"
	}
	status := r.last.Status.Value.ModeName
	if r.last.Status.Value.Armed {
		status += "+"
		r.degraded = cmp.Or(r.degraded, r.last.Degraded)
	}
	if r.last.Status.Present {
		r.statuses = slices.Compact(append(r.statuses, status))
	}
}

func TestRecordedRefusalsAreExplained(t *testing.T) {
	for name, words := range map[string]string{"px4-refusals.tlog": "arming denied", "arducopter-refusals.tlog": "Arm: "} {
		got := replay(t, filepath.Join("testdata", name))
		if !strings.Contains(got.notices, words) || got.health.Fault != "" || got.health.Dropped != 0 {
			t.Errorf("%s: link %+v, notices:\n%s", name, got.health, got.notices)
		}
	}
}

// Each recording is the firmware's own simulator under the driver. It lists
// its parameters, has one of them spoiled, and refuses to arm.
func TestRealFirmwareIsReadAndItsRefusalIsPutInWords(t *testing.T) {
	for _, c := range []struct {
		name, version, refusal, objection string
		parameters                        int
		spoiled, negative                 device.Parameter
		dated                             bool
	}{
		{
			"px4-no-compass.tlog", "1.18.0 (83c4f4e5)", "arming denied", "the compass count is 1, but SYS_HAS_MAG asks for 3", 904,
			device.Parameter{Name: "SYS_HAS_MAG", Value: 3, Integer: true}, device.Parameter{Name: "BAT1_CAPACITY", Value: -1}, false,
		},
		{
			"arducopter-low-voltage.tlog", "4.6.2 (1ebd4d99)", "Arm: Battery 1", "Battery 1 below minimum arming voltage", 1391,
			device.Parameter{Name: "BATT_ARM_VOLT", Value: 30}, device.Parameter{Name: "SERIAL5_PROTOCOL", Value: -1, Integer: true}, true,
		},
	} {
		got := replay(t, filepath.Join("testdata", c.name))
		a := got.last
		if a.Version != c.version || a.Objections != c.objection || a.Healthy.Value || a.UTC.Present != c.dated ||
			!strings.Contains(got.notices, c.refusal) {
			t.Errorf("%s: version %q, objections %q, time %v, notices:\n%s", c.name, a.Version, a.Objections, a.UTC, got.notices)
		}
		if !a.Parameters.Complete() || a.Parameters.Total != c.parameters {
			t.Errorf("%s: %d of %d parameters", c.name, len(a.Parameters.List), a.Parameters.Total)
		}
		for _, want := range []device.Parameter{c.spoiled, c.negative} {
			if found, _ := a.Parameters.Find(want.Name); found != want {
				t.Errorf("%s: %+v, want %+v", c.name, found, want)
			}
		}
	}
}

func TestRecordedFlights(t *testing.T) {
	for name, story := range map[string]string{
		"px4-flight.tlog":          "Offboard+ Land+",
		"px4-takeover.tlog":        "Offboard+ Hold+",
		"arducopter-flight.tlog":   "Guided+ Land+ Land",
		"arducopter-takeover.tlog": "Guided+ Brake+",
	} {
		got := replay(t, testkit.Data(t, "autopilot-recordings", name))
		if !strings.Contains(strings.Join(got.statuses, " "), story) || got.highest < 2 || got.health.Dropped != 0 {
			t.Errorf("%s: went through %v, up to %.1f m, link %+v", name, got.statuses, got.highest, got.health)
		}
	}
}

func TestEveryRecordingSelectsItsVehicle(t *testing.T) {
	paths, err := filepath.Glob(testkit.Data(t, "autopilot-recordings", "*.tlog"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no recordings: %v", err)
	}
	for _, path := range paths {
		got := replay(t, path)
		firmware := strings.ToLower(string(got.last.Status.Value.Firmware))
		if !strings.HasPrefix(filepath.Base(path), firmware+"-") || strings.Count(got.notices, "connected to") != 1 ||
			got.health.Fault != "" || got.health.Dropped != 0 || got.degraded != "" {
			t.Errorf("%s: %q, degraded %q, link %+v", path, firmware, got.degraded, got.health)
		}
	}
}

func TestPublicLogs(t *testing.T) {
	copter := replay(t, testkit.Data(t, "public-tlogs", "arducopter-v1-clean.tlog"))
	if !strings.Contains(fmt.Sprint(copter.statuses), "+") || !copter.last.Attitude.Present || copter.health.Simulated {
		t.Errorf("copter: %+v", copter)
	}
	bench := replay(t, testkit.Data(t, "public-tlogs", "px4-v1-bench.tlog"))
	if bench.last.Status.Value.Firmware != device.PX4 || strings.Contains(fmt.Sprint(bench.statuses), "+") {
		t.Errorf("PX4 as component 241: %+v", bench)
	}

	// This log has damaged records, so it goes in as one stream.
	data, err := os.ReadFile(testkit.Data(t, "public-tlogs", "ardusub-v2.tlog"))
	testkit.Check(t, err)
	driver := mavlink.New(profile.Autopilot{TelemetryHz: 50})
	driver.Receive(0, data)
	if health := driver.Report(0, &device.Readings{}); !strings.Contains(health.Fault, "not a copter") {
		t.Errorf("submarine: %+v", health)
	}
}

// FuzzDriver gives the fuzzer's bytes to the driver as the payloads of sound
// frames, since it would seldom get past a checksum.
func FuzzDriver(f *testing.F) {
	f.Add([]byte("\x00\x04\xff\xff\xc0\x7f\x07\x40"))
	f.Add([]byte(strings.Repeat("\x05\x10\xff\x7f\x80\x3f", 40)))
	f.Fuzz(func(t *testing.T, data []byte) {
		kinds := []message.Message{
			&common.MessageHeartbeat{}, &common.MessageLocalPositionNed{}, &common.MessageAttitude{},
			&common.MessageAttitudeQuaternion{}, &common.MessageHighresImu{}, &common.MessageTimesync{},
			&common.MessageStatustext{}, &common.MessageEvent{}, &common.MessageCommandAck{}, &common.MessageSimState{},
			&common.MessageHilStateQuaternion{}, &common.MessageGlobalPositionInt{}, &common.MessageCurrentMode{},
			&common.MessageParamValue{}, &common.MessageGpsRawInt{}, &common.MessageSystemTime{}, &common.MessageSysStatus{},
			&common.MessageAutopilotVersion{}, &common.MessageEstimatorStatus{}, &common.MessageOdometry{},
		}
		b := connected(t, px4)
		b.driver.Inspect()
		b.commands.Flight.Order = device.OrderHold
		for len(data) >= 2 {
			kind, size := kinds[int(data[0])%len(kinds)], min(int(data[1]), len(data)-2)
			b.say(fill(t, kind, data[2:2+size]))
			data = data[2+size:]
			b.run(3 * tick)

			a, truth := b.readings.Autopilot, b.driver.Truth().Value
			sum := a.Motion.Value.Position.Add(a.Motion.Value.Velocity).Add(a.Force.Value).Add(truth.Velocity).Add(a.GNSS.Value.Velocity)
			sum = sum.Add(a.Attitude.Value.Rotation.Apply(a.Attitude.Value.Rate)).Add(truth.Attitude.Apply(geom.Down(truth.Altitude)))
			if !sum.Finite() || math.Abs(truth.Place.LatitudeDeg) > 90 || max(a.Motion.At, a.Attitude.At, a.Force.At) > b.now {
				t.Fatalf("readings %+v and truth %+v at %v", a, truth, b.now)
			}
		}
		b.wantSent(armDisarm, 0)
	})
}

func fill(t *testing.T, kind message.Message, payload []byte) message.Message {
	layout := message.ReadWriter{Message: kind}
	testkit.Check(t, layout.Initialize())
	msg, err := layout.Read(&message.MessageRaw{Payload: slices.Clone(payload)}, true)
	testkit.Check(t, err)
	return msg
}
