package flight

import (
	"math"
	"math/rand/v2"
	"testing"

	"falconer/configs"
	"falconer/core/device"
	"falconer/core/geom"
)

func TestTransitKeepsItsLimitsAndStaysHigh(t *testing.T) {
	vehicle, err := configs.LoadProfile(configs.Options{Vehicle: "courier"})
	if err != nil {
		t.Fatal(err)
	}
	const dt = 0.01
	limits, rng := vehicle.Vehicle, rand.New(rand.NewPCG(7, 8))
	state := &State{Attitude: geom.Identity()}
	pilot := NewPilot(vehicle, state)
	for range 20 {
		from, goal := state.Position, geom.V(10*rng.NormFloat64(), 10*rng.NormFloat64(), -5*rng.Float64())
		for arrived, ticks := false, 0; !arrived; ticks++ {
			pilot.Begin(dt, device.PX4)
			arrived = pilot.Transit(goal, 0)
			setpoint := pilot.Setpoint()
			state.Velocity = setpoint.Velocity
			state.Position = state.Position.AddScaled(state.Velocity, dt)

			between := min(state.Position.Sub(from).Level().Norm(), state.Position.Sub(goal).Level().Norm()) > 0.5
			switch {
			case ticks > 6000:
				t.Fatalf("never reached %v", goal)
			case state.Velocity.Norm() > 1.1*limits.SpeedMps || math.Abs(state.Velocity.Z) > 1.1*limits.ClimbMps:
				t.Fatalf("flew at %v", state.Velocity)
			case setpoint.Acceleration.Norm() > limits.AccelerationMps2+1e-9:
				t.Fatalf("accelerated at %v", setpoint.Acceleration)
			case between && state.Position.Z > min(from.Z, goal.Z)+0.35:
				t.Fatalf("from %v to %v it passed low, at %v", from, goal, state.Position)
			}
		}
	}
}
