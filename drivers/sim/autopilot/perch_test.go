package autopilot_test

import (
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/geom"
	"falconer/core/testkit"
	"falconer/drivers/sim/airframe"
)

// touching lets a vehicle down onto a rod that appears just under its soles.
func touching(t *testing.T, vehicle, flavour string, seed uint64) *bench {
	t.Helper()
	b := hovering(t, vehicle, flavour, seed)
	b.period = 20 * time.Millisecond
	b.fly(geom.Down(0.3), 0)
	b.run(2)
	slip, err := b.profile.SlipAngle()
	testkit.Check(t, err)
	s := b.body.State()
	soles := s.Position.Add(s.Attitude.Apply(b.profile.Claw.PositionM.Vec()))
	b.body.SetGripping(true)
	b.body.SetPerch(airframe.Perch{
		Top:        geom.Pose{Rotation: geom.Identity(), Position: soles.Add(geom.Down(0.02))},
		HalfLength: 0.3, Radius: b.profile.Perch.DiameterMm / 2000, SlipAngle: slip,
	})
	b.until("contact", 1, func() bool { return b.body.State().OnPerch })
	return b
}

func TestAPerchPassesForTheGroundAndCanBeLeftAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, flavour string) {
		for _, vehicle := range []string{"percher", "lab"} {
			b := touching(t, vehicle, flavour, 1)
			b.fly(geom.Down(1), 0)
			b.until("landed", 5, func() bool { return b.landedState() == common.MAV_LANDED_STATE_ON_GROUND })
			b.expect(accepted, armDisarm, 0)
			b.run(3)
			b.intact()
			b.arm()
			b.climb()
			b.intact()
		}
	})
}

func TestOnAccelerationSetpointsPX4CutsThrustButNeverSaysLanded(t *testing.T) {
	b := touching(t, "percher", px4, 1)
	b.accelerate(geom.Down(8))
	b.run(4)
	b.expect(b.refusal(), armDisarm, 0)
	b.accelerate(geom.Down(-3))
	b.run(2)
	if !b.body.State().OnPerch {
		t.Fatal("an upward acceleration overcame the detected contact")
	}
	b.fly(geom.Down(-1), 0)
	b.until("lift-off", 1, func() bool { return !b.body.State().OnPerch })
}
