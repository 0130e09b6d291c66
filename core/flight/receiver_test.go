package flight

import (
	"cmp"
	"math"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
)

// hover is a vehicle that truly stays at the origin.
type hover struct {
	*Navigator
	now     time.Duration
	armed   bool
	wanderM float64   // how far the autopilot's estimate swings
	reset   geom.Vec3 // of the autopilot's frame
	glitch  geom.Vec3 // of the receiver
	// Errors of height, by the time in seconds; nil for none, and for no barometer.
	fixError, pressureError func(float64) float64
	push                    geom.Vec3 // that only the accelerometer feels
	fixTicks                int       // between fixes; 20 if zero
	noSignal                bool
	mast                    float64 // how far ahead of the centre the antenna is
	yaw, yawRate            float64
	fix                     device.Sample[device.GNSS]
}

// run returns the position's worst error in its second half.
func (h *hover) run(seconds int) (worst float64) {
	home := geom.LatLon{LatitudeDeg: 47, LongitudeDeg: 8}
	for tick := range 100 * seconds {
		h.now += 10 * time.Millisecond
		h.yaw += h.yawRate / 100
		attitude := geom.FromYaw(h.yaw)
		if tick%cmp.Or(h.fixTicks, 20) == 0 && !h.noSignal {
			place, velocity := home.Moved(h.glitch.Add(attitude.Apply(geom.V(h.mast, 0, 0)))), attitude.Apply(geom.V(0, h.mast*h.yawRate, 0))
			h.fix = device.Measured(device.GNSS{Fix: device.Fix3D, Place: place, Altitude: 400, Velocity: velocity}, h.now)
			if h.fixError != nil {
				h.fix.Value.Altitude += h.fixError(h.now.Seconds())
			}
		}
		var pressure device.Sample[float64]
		if h.pressureError != nil {
			pressure = device.Measured(350+h.pressureError(h.now.Seconds()), h.now)
		}
		sin, cos := math.Sincos(h.now.Seconds())
		h.Update(h.now, &device.Autopilot{
			Status:           device.Measured(device.Status{Armed: h.armed}, h.now),
			Motion:           device.Measured(device.Motion{Position: geom.V(h.wanderM*sin, 0, 0).Add(h.reset), Velocity: geom.V(h.wanderM*cos, 0, 0)}, h.now),
			Attitude:         device.Measured(device.Attitude{Rotation: attitude, Rate: geom.Down(h.yawRate)}, h.now),
			Force:            device.Measured(geom.Down(-geom.Gravity).Add(h.push), h.now),
			PressureAltitude: pressure,
			GNSS:             h.fix,
			Parameters:       &device.Parameters{List: []device.Parameter{{Name: "GPS1_POS_X", Value: h.mast}}},
		})
		if tick > 50*seconds {
			worst = max(worst, h.State.Position.Sub(h.reset).Norm())
		}
	}
	return worst
}

func wandering(metres float64) *hover {
	h := &hover{Navigator: NewNavigator()}
	h.run(2)
	h.armed, h.wanderM = true, metres
	return h
}

func TestTheReceiverReplacesOnlyAnEstimateThatWanders(t *testing.T) {
	if h := wandering(0.05); h.run(20) < 0.049 || h.State.ByReceiver {
		t.Error("a good estimate was replaced")
	}
	h := wandering(0.3)
	if worst := h.run(20); worst > 0.01 || !h.State.ByReceiver {
		t.Errorf("a wandering estimate left the position %.3f m off", worst)
	}
	h.reset = geom.V(0, 2, 0)
	if worst := h.run(2); worst > 0.02 {
		t.Errorf("%.3f m off the autopilot's frame after it jumped", worst)
	}
}

func TestAFailingReceiverHandsBackToTheAutopilot(t *testing.T) {
	for name, fail := range map[string]func(*hover){
		"silent":   func(h *hover) { h.noSignal = true },
		"stepping": func(h *hover) { h.glitch = geom.V(0, 0.9, 0) },
		"jumping":  func(h *hover) { h.glitch = geom.V(5, 0, 0) },
	} {
		h := wandering(0.3)
		h.run(20)
		fail(h)
		if worst := h.run(14); math.Abs(worst-0.3) > 0.01 {
			t.Errorf("%s: %.2f m off, where the autopilot is 0.30 m off", name, worst)
		}
	}
}

func TestAStationStartedInFlightAlsoSteersByTheReceiver(t *testing.T) {
	h := &hover{Navigator: NewNavigator(), armed: true, wanderM: 0.3}
	if worst := h.run(20); worst > 0.02 || !h.State.ByReceiver {
		t.Errorf("the position wanders by %.3f m", worst)
	}
}

func TestAnAntennaOffTheCentreIsAllowedFor(t *testing.T) {
	h := &hover{Navigator: NewNavigator(), mast: 0.4}
	h.run(2)
	h.armed, h.yawRate = true, 0.5
	h.run(20)
	if h.State.ByReceiver {
		t.Error("turning made a good estimate seem to wander")
	}
	h.wanderM = 0.3
	if worst := h.run(20); worst > 0.03 || !h.State.ByReceiver {
		t.Errorf("turning left the position %.3f m off", worst)
	}
}

func TestOnlyABarometerThatAgreesSteadiesTheHeight(t *testing.T) {
	worst := func(pressureError func(float64) float64) float64 {
		h := wandering(0.3)
		h.fixError, h.pressureError = func(s float64) float64 { return 0.04 * math.Sin(1.5*s) }, pressureError
		return h.run(40)
	}
	alone, still := worst(nil), worst(func(float64) float64 { return 0 })
	washed := worst(func(s float64) float64 { return 0.3 * math.Sin(s) })
	if still > 0.7*alone || math.Abs(washed-alone) > 0.002 {
		t.Errorf("%.3f m off with no barometer, %.3f m with a good one and %.3f m with one in the wash", alone, still, washed)
	}
}

func TestSparseFixesAreBelievedHoweverFarTheDeadReckoningHasDrifted(t *testing.T) {
	h := &hover{Navigator: NewNavigator(), push: geom.V(4, 0, 0)}
	h.run(2)
	h.push = geom.Vec3{}
	h.run(10)
	h.armed, h.wanderM = true, 0.3
	h.run(21)
	h.fixTicks = 60
	if worst := h.run(12); worst > 0.02 || !h.State.ByReceiver {
		t.Errorf("the position is %.3f m off; by the receiver: %v", worst, h.State.ByReceiver)
	}
}
