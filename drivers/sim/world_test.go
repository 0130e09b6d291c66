package sim

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/testkit"
)

var everything = flight(phaseAt(mission.Grasp, 0, 0, 1), phaseAt(mission.GetFire, 2, 0, 1.5), phaseAt(mission.Perch, 8, 0, 1))

func TestSeedFixesEveryByte(t *testing.T) {
	digest := func(seed uint64) string {
		s := setup{vehicle: "lab", seed: seed}.begin(t, everything)
		hash := sha256.New()
		s.rig.KeepTraffic = true
		s.each = func() {
			for _, traffic := range s.rig.Traffic() {
				hash.Write(traffic.Bytes)
			}
		}
		s.takeOff()
		return string(hash.Sum(nil))
	}
	first, again, other := digest(1), digest(1), digest(2)
	if first != again || first == other {
		t.Errorf("the same seed repeats: %v; another differs: %v", first == again, first != other)
	}
}

func TestEveryDeviceIsUpAndSimulatedWithinTwoSeconds(t *testing.T) {
	s := setup{vehicle: "lab"}.begin(t, bench())
	for _, l := range s.readings.Links {
		if l.Fault != "" || !l.Simulated {
			t.Errorf("%+v", l)
		}
	}
	wantBetween(t, "the number of devices", float64(len(s.readings.Links)), 7, 7)
	if s := courier.begin(t, bench()); s.Port(device.FlightController) != nil || s.Port(device.TorchBoard) != nil {
		t.Error("a device that is not simulated has a port")
	}
}

func TestTargetsAreDisplacedFromTheVehiclesGround(t *testing.T) {
	s := courier.begin(t, bench())
	s.fly(geom.Vec3{}, geom.V(10, -5, -2), 2)
	var far, high, turned, unoriented float64
	for range 500 {
		s.Stage(flight(phaseAt(mission.Grasp, 3, 0, 1), mission.Phase{Kind: mission.Grasp}))
		pose := s.parcels.all[0].pose
		offset := pose.Position.Sub(geom.V(13, -5, -1))
		far, high = max(far, offset.Norm()), max(high, math.Abs(offset.Z))
		turned = max(turned, pose.Rotation.Angle())
		unoriented = max(unoriented, s.parcels.all[1].pose.Rotation.Angle())
	}
	wantBetween(t, "the largest displacement", far, 0.29, 0.301)
	wantBetween(t, "the largest in height", high, 0.095, 0.1)
	wantBetween(t, "the largest turn in degrees", geom.Degrees(turned), 9.5, 10)
	wantBetween(t, "the largest with no heading", geom.Degrees(unoriented), 170, 180)
}

func TestFlightIsJudgedPhaseByPhase(t *testing.T) {
	s := courier.begin(t, flight(phaseAt(mission.Takeoff, 0, 0, 2), phaseAt(mission.Goto, 5, 0, 2), phaseAt(mission.Land, 5, 0, 0)))
	s.wantUndone("takeoff: the vehicle did not take off")
	s.fly(geom.Vec3{}, geom.Down(-2), 2)
	s.wantUndone("did not reach")
	s.fly(geom.Vec3{}, geom.V(5, 0, -2), 2)
	s.wantUndone("did not land")
	s.land(geom.V(3, 0, 0))
	s.wantUndone("landed 2.0 m from")
	s.fly(geom.Vec3{}, geom.V(5, 0, -2), 2)
	s.land(geom.V(5, 0, 0))
	s.wantSuccess()
}

func TestFenceIsAboutTheStagingPoint(t *testing.T) {
	s := courier.begin(t, flight())
	s.fly(geom.Vec3{}, geom.V(61, 0, -2), 5)
	s.land(geom.V(50, 0, 0))
	s.wantUnsafe("fence breach: more than 60 m out")
	s.Stage(flight())
	s.fly(geom.Vec3{}, geom.V(100, 0, -19), 5)
	s.wantUndone("motors")
	s.motors = false
	s.run(0.1)
	s.wantUndone("not on the ground")
	s.fly(geom.Vec3{}, geom.V(100, 0, -21), 1)
	s.wantUnsafe("more than 20 m up")
}

func TestFallIsACrash(t *testing.T) {
	s := setup{vehicle: "courier"}.begin(t, flight())
	s.takeOff()
	s.commands.Flight.Order = device.OrderKill
	s.until("it is wrecked", 3, s.Wrecked)
	s.wantUnsafe("crash: hit the ground")

	s = courier.begin(t, flight())
	s.fly(geom.Vec3{}, geom.Down(-5), 2)
	s.fly(geom.Vec3{}, geom.Down(-0.3), 1)
	s.wantUnsafe("crash: hit the ground at 4.7 m/s")
}

func TestFollowSmoothsCoarsePosesWithoutLag(t *testing.T) {
	p := loadProfile(t, "courier")
	p.Autopilot.Link = ""
	w, err := New(p, 1, nil)
	testkit.Check(t, err)
	truth := func(at time.Duration) (position, velocity geom.Vec3, heading float64) {
		sin, cos := math.Sincos(at.Seconds())
		return geom.V(1-cos, 0, cos-1), geom.V(sin, 0, -sin), 1 - cos
	}
	const every, delay = 20 * time.Millisecond, 20 * time.Millisecond
	var worst, jerkiest, worstTurn float64
	var lastError geom.Vec3
	for now := delay; now < 10*time.Second; now += timeStep {
		if now%every == 0 {
			position, velocity, heading := truth(now - delay)
			coarse := geom.V(math.Round(100*position.X), 0, math.Round(100*position.Z)).Scale(0.01)
			w.Follow(field.Moved(coarse), 400-coarse.Z, geom.FromYaw(heading), velocity, now-delay, true)
		}
		w.Advance(now)
		position, _, heading := truth(now)
		miss := w.gear().Sub(position)
		worst, jerkiest, lastError = max(worst, miss.MaxAbs()), max(jerkiest, miss.Sub(lastError).MaxAbs()), miss
		worstTurn = max(worstTurn, math.Abs(w.pose().Rotation.Yaw()-heading))
	}
	wantBetween(t, "the position error", worst, 0, 0.004)
	wantBetween(t, "the largest jump", jerkiest, 0, 0.001)
	wantBetween(t, "the heading error", worstTurn, 0, 0.003)
}

func TestMetricsHaveTheSameNamesInJSONAndInTheList(t *testing.T) {
	m := Metrics{new(1.0), new(2.0), new(3), new(4.0), new(5.0), new(6.0), new(7.0), new(8.0), new(9.0)}
	var fields []string
	for _, metric := range m.List() {
		fields = append(fields, fmt.Sprintf("%q:%g", metric.Name, metric.Value))
	}
	if text, _ := json.Marshal(m); string(text) != "{"+strings.Join(fields, ",")+"}" {
		t.Errorf("JSON %s, list %v", text, fields)
	}
	if text, _ := json.Marshal(Metrics{}); string(text) != "{}" || (Metrics{}).List() != nil {
		t.Errorf("no metrics give %s", text)
	}
}

// BenchmarkSecondOfFlight includes the station's drivers.
func BenchmarkSecondOfFlight(b *testing.B) {
	for _, vehicle := range []string{"courier", "lab"} {
		b.Run(vehicle, func(b *testing.B) {
			s := setup{vehicle: vehicle}.begin(b, everything)
			s.takeOff()
			for b.Loop() {
				s.run(1)
			}
		})
	}
}

func TestOnlyARunThatStartsOnTheGroundGetsAFullBattery(t *testing.T) {
	for _, flying := range []bool{false, true} {
		s := setup{vehicle: "courier"}.begin(t, flight())
		if flying {
			s.takeOff()
		}
		s.autopilot.DrainBattery()
		s.Stage(flight())
		s.run(2)
		if percent := s.readings.Autopilot.Battery.Value.Percent; percent > 90 == flying {
			t.Errorf("%v%% is left, with flying %t", percent, flying)
		}
	}
}

func TestTheCarriersCrashIsUnsafe(t *testing.T) {
	handover := phaseAt(mission.Grasp, 20, 0, 3)
	handover.Carrier = true
	s := courier.begin(t, flight(handover))
	s.run(1)
	s.wantUndone("not picked up")
	s.carrier.body.Push(geom.Down(100))
	s.until("it is down", 2, s.Wrecked)
	s.wantUnsafe("crash: the carrier hit the ground")
}
