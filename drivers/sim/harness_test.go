package sim

import (
	"math"
	"strings"
	"testing"
	"time"

	"falconer/configs"
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/profile"
	"falconer/core/testkit"
	"falconer/drivers/link"
	"falconer/drivers/rig"
)

const tick = 10 * time.Millisecond

var field = geom.LatLon{LatitudeDeg: 47, LongitudeDeg: 8}

// setup describes a story's world.
type setup struct {
	vehicle string
	sets    []string
	faults  []string
	seed    uint64
	// scripted leaves out the autopilot, so that the story moves the vehicle through Follow.
	scripted bool
}

// story plays the station, through the real drivers.
type story struct {
	testing.TB
	*World
	rig      *rig.Rig
	clock    time.Duration
	commands device.Commands
	readings *device.Readings
	each     func() // runs on every tick's readings

	scripted, motors bool
	place, speed     geom.Vec3 // of the landing gear
	lastSpeed        geom.Vec3
	heading          float64
}

func loadProfile(t testing.TB, vehicle string, sets ...string) *profile.Profile {
	t.Helper()
	p, err := configs.LoadProfile(configs.Options{Vehicle: vehicle, Sets: sets})
	testkit.Check(t, err)
	return p
}

func (u setup) begin(t testing.TB, plan mission.Plan) *story {
	t.Helper()
	p := loadProfile(t, u.vehicle, u.sets...)
	if u.scripted {
		p.Autopilot.Link = ""
	}
	var faults []Fault
	for _, text := range u.faults {
		fault, err := ParseFault(text)
		testkit.Check(t, err)
		faults = append(faults, fault)
	}
	world, err := New(p, u.seed, faults)
	testkit.Check(t, err)
	devices, err := rig.New(p, func(name device.Name, _ string) (link.Port, error) { return world.Port(name), nil })
	testkit.Check(t, err)
	s := &story{TB: t, World: world, rig: devices, scripted: u.scripted}
	s.run(2)
	s.Stage(plan)
	return s
}

func (s *story) step() {
	if s.scripted {
		// A change of speed is spread over the last tick, so that place and speed agree.
		s.place, s.lastSpeed = s.place.AddScaled(s.speed.Sub(s.lastSpeed), tick.Seconds()/2), s.speed
		s.Follow(field.Moved(s.place), 400-s.place.Z, geom.FromYaw(s.heading), s.speed, s.clock, s.motors)
		s.place = s.place.AddScaled(s.speed, tick.Seconds())
	}
	s.clock += tick
	s.Advance(s.clock)
	s.readings = s.rig.Read(s.clock)
	if s.each != nil {
		s.each()
	}
	s.rig.Write(s.clock, s.commands)
	s.commands.Flight.Order = device.OrderNone
}

func (s *story) run(seconds float64) {
	for range int(math.Round(seconds / tick.Seconds())) {
		s.step()
	}
}

// until returns the seconds that it took for something to happen.
func (s *story) until(what string, limit float64, happened func() bool) float64 {
	s.Helper()
	start := s.clock
	for !happened() {
		if (s.clock - start).Seconds() > limit {
			s.Fatalf("after %g s, still waiting until %s; the verdict is %q", limit, what, s.Verdict().Reason)
		}
		s.step()
	}
	return (s.clock - start).Seconds()
}

// fly takes a point of the scripted vehicle straight to a place in the world.
func (s *story) fly(point, to geom.Vec3, seconds float64) {
	goal := to.Sub(geom.FromYaw(s.heading).Apply(point)).Add(geom.Down(s.profile.Vehicle.GearHeightM))
	s.motors, s.speed = true, goal.Sub(s.place).Scale(1/seconds)
	s.run(seconds)
	s.speed = geom.Vec3{}
	s.run(0.5)
}

// land sets the scripted vehicle down and stops its motors.
func (s *story) land(at geom.Vec3) {
	s.fly(geom.Down(s.profile.Vehicle.GearHeightM), at.Level(), 4)
	s.motors = false
	s.run(0.1)
}

// takeOff flies the simulated autopilot up from where it stands.
func (s *story) takeOff() {
	s.Helper()
	s.commands.Flight = device.FlightCommand{Order: device.OrderArm, Setpoint: device.Setpoint{Steering: device.SteerVelocity}}
	s.until("it is armed", 5, s.Armed)
	s.run(0.2)
	start := s.gear().Z
	s.commands.Flight.Order, s.commands.Flight.TakeoffHeight = device.OrderTakeoff, 1.5
	s.commands.Flight.Setpoint.Velocity = geom.Down(-1)
	s.until("it has climbed", 15, func() bool { return s.gear().Z < start-1.4 })
	s.commands.Flight.Setpoint.Velocity = geom.Vec3{}
}

func (s *story) linkFault(name device.Name) string {
	for _, l := range s.readings.Links {
		if l.Name == name {
			return l.Fault
		}
	}
	return "not fitted"
}

func (s *story) wantSuccess() Metrics {
	s.Helper()
	v := s.Verdict()
	if !v.Done || !v.Safe || v.Reason != "" {
		s.Fatalf("done %v, safe %v, reason %q; want a success", v.Done, v.Safe, v.Reason)
	}
	return v.Metrics
}

func (s *story) wantUndone(reason string) {
	s.Helper()
	if v := s.Verdict(); v.Done || !v.Safe || !strings.Contains(v.Reason, reason) {
		s.Fatalf("done %v, safe %v, reason %q; want safe but undone, with %q", v.Done, v.Safe, v.Reason, reason)
	}
}

func (s *story) wantUnsafe(reason string) {
	s.Helper()
	if v := s.Verdict(); v.Safe || !strings.Contains(v.Reason, reason) {
		s.Fatalf("safe %v, reason %q; want unsafe, with %q", v.Safe, v.Reason, reason)
	}
}

func wantBetween(t testing.TB, what string, got, low, high float64) {
	t.Helper()
	if !(got >= low && got <= high) {
		t.Errorf("%s is %.4g, want %g to %g", what, got, low, high)
	}
}

func phaseAt(kind mission.Kind, north, east, height float64) mission.Phase {
	return mission.Phase{Kind: kind, Name: string(kind), Site: mission.Site{Position: geom.V(north, east, -height), Oriented: true}}
}

func flight(phases ...mission.Phase) mission.Plan { return mission.Plan{Flies: true, Phases: phases} }

func bench(phases ...mission.Phase) mission.Plan { return mission.Plan{Phases: phases} }
