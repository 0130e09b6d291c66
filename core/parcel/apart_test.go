package parcel

import (
	"math"
	"math/rand/v2"
	"testing"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/testkit"
)

func TestAVehicleOnACollisionCourseKeepsApartAndNeverDives(t *testing.T) {
	const meetS = 8
	vehicle, random := courier(), rand.New(rand.NewPCG(9, 10))
	course := func(mostMps float64) geom.Vec3 {
		return geom.FromYaw(2 * math.Pi * random.Float64()).Column(0).Scale(mostMps * random.Float64())
	}
	for range 100 {
		p, tick := testkit.Must(New(vehicle, nil)), newTick(vehicle)
		own, c, wanted := tick.Vehicle(), &p.carrier, course(vehicle.Vehicle.SpeedMps)
		c.known, c.armed, c.velocity = true, true, course(1)
		c.position = wanted.Sub(c.velocity).Scale(meetS).Add(geom.Down(random.Float64() - 0.5))
		if c.position.Level().Norm() < c.berth() {
			continue
		}
		for range 200 * meetS {
			tick.Pilot.Steer(device.Setpoint{Steering: device.SteerVelocity, Velocity: wanted})
			p.keepApart(tick)
			own.Velocity = tick.Pilot.Setpoint().Velocity
			own.Position, c.position = own.Position.AddScaled(own.Velocity, tick.Dt), c.position.AddScaled(c.velocity, tick.Dt)
			away := own.Position.Sub(c.position)
			tooNear := away.Level().Norm() < 0.99*c.berth() && math.Abs(away.Z) < passingShare*vehicle.CarrierHeadroom()
			if tooNear || own.Velocity.Z > 0 {
				t.Fatalf("wanting %v, it flew at %v when %v from a carrier at %v", wanted, own.Velocity, away, c.velocity)
			}
		}
	}
}
