package trials

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"falconer/cmd/internal/vehicle"
	"falconer/configs"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/profile"
	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/core/view"
	"falconer/drivers/sim"
)

// setup describes a story. Only the mission is needed.
type setup struct {
	mission string // a built-in's name, or a file
	vehicle string // the mission's own by default
	sets    []string
	faults  []string // NAME@SECONDS, from when the run begins
	seed    uint64
}

func (c setup) read() (*profile.Profile, mission.Mission, error) {
	m, err := configs.LoadMission(c.mission, "")
	if err != nil {
		return nil, m, err
	}
	p, err := configs.LoadProfile(configs.Options{Vehicle: cmp.Or(c.vehicle, m.Vehicle), Sets: c.sets})
	return p, m, err
}

// load is read for the test's own goroutine.
func (c setup) load(t testing.TB) (*profile.Profile, mission.Mission) {
	t.Helper()
	p, m, err := c.read()
	testkit.Check(t, err)
	return p, m
}

func missionFile(t testing.TB, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "mission.toml")
	testkit.Check(t, os.WriteFile(file, []byte(text), 0o600))
	return file
}

// longestSetpointLoss has the autopilot fly a dead link's last setpoint for as long as pre-flight can allow.
const longestSetpointLoss = "autopilot.max_setpoint_loss_s=1"

var autopilots = []string{"px4", "arducopter"}

// onBothAutopilots runs a test once for each firmware, handing it the setting.
func onBothAutopilots(t *testing.T, test func(t *testing.T, sets []string)) {
	for _, name := range autopilots {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, []string{"sim.autopilot=" + name})
		})
	}
}

// tap sits between the station and the vehicle, to spoil what passes.
type tap struct {
	station.Devices
	readings *device.Readings // of the last tick
	onRead   func(*device.Readings)
	onWrite  func(*device.Commands)
}

func (p *tap) Read(now time.Duration) *device.Readings {
	readings := *p.Devices.Read(now)
	p.readings = &readings
	if p.onRead != nil {
		p.onRead(p.readings)
	}
	return p.readings
}

func (p *tap) Write(now time.Duration, commands device.Commands) {
	if p.onWrite != nil {
		p.onWrite(&commands)
	}
	p.Devices.Write(now, commands)
}

// story is a flight with a test as its operator.
type story struct {
	*flight
	tap
	t testing.TB

	alone    bool   // the operator sends no sign of life
	eachTick func() // runs after every tick
}

var tester = view.Operator{Name: "tester"}

// newStory returns a vehicle that has just been switched on.
func newStory(t testing.TB, c setup) *story {
	t.Helper()
	p, m := c.load(t)
	f, err := newFlight(p, m, cmp.Or(c.seed, 1), c.faults)
	testkit.Check(t, err)
	return storyOf(t, f)
}

// newStoryWithEveryMission is newStory on a station that can select any built-in mission, and those of the others.
func newStoryWithEveryMission(t testing.TB, c setup, others ...setup) *story {
	t.Helper()
	p, m := c.load(t)
	missions, _ := configs.Missions("")
	for _, other := range others {
		_, extra := other.load(t)
		missions = append(missions, extra)
	}
	owner, err := station.New(p, missions, m.Name)
	testkit.Check(t, err)
	devices, err := vehicle.Open(p, owner, cmp.Or(c.seed, 1), c.faults, nil)
	testkit.Check(t, err)
	return storyOf(t, &flight{station: owner, vehicle: devices})
}

// storyOf puts a tap between the flight's station and its vehicle.
func storyOf(t testing.TB, f *flight) *story {
	s := &story{flight: f, t: t, tap: tap{Devices: f.vehicle}}
	f.devices = &s.tap
	return s
}

func (s *story) status() view.Status { return s.station.Status() }

func (s *story) snapshot() *view.Snapshot { return s.station.Snapshot() }

func (s *story) verdict() sim.Verdict { return s.vehicle.World.Verdict() }

// position is the autopilot's estimate, in its local frame.
func (s *story) position() geom.Vec3 { return s.readings.Autopilot.Motion.Value.Position }

func (s *story) flightView() view.Flight { return s.snapshot().Flight }

func (s *story) speed() float64 {
	shown := s.flightView()
	return math.Hypot(shown.NorthMps, shown.EastMps)
}

func (s *story) alarmed(cause string) bool {
	return slices.ContainsFunc(s.snapshot().Alarms, func(alarm view.Alarm) bool { return alarm.Cause == cause })
}

func (s *story) journalHasAlarm() bool {
	return slices.ContainsFunc(s.snapshot().Messages, func(m view.Message) bool {
		return m.From == "station" && m.Severity == device.Alarm
	})
}

// said reports whether the journal has a line with the text.
func (s *story) said(text string) bool {
	return slices.ContainsFunc(s.snapshot().Messages, func(m view.Message) bool { return strings.Contains(m.Text, text) })
}

func (s *story) expect(holds bool, format string, args ...any) {
	s.t.Helper()
	if !holds {
		s.fail("expected "+format, args...)
	}
}

// fail ends the test with the status, the verdict and the last of the journal.
func (s *story) fail(format string, args ...any) {
	s.t.Helper()
	snapshot := s.snapshot()
	var journal strings.Builder
	for _, m := range snapshot.Messages[max(0, len(snapshot.Messages)-12):] {
		fmt.Fprintf(&journal, "\n%7.2f %s: %s", m.TimeS, m.From, m.Text)
	}
	s.t.Fatalf("at %v: %s\n%+v\nverdict: %s%s", s.now, fmt.Sprintf(format, args...), snapshot.Status, s.verdict().Reason, &journal)
}
