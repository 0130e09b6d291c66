package flight

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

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

func TestNavigatorTellsAJumpFromFastFlight(t *testing.T) {
	navigator := NewNavigator()
	velocity, step := geom.V(15, 0, 0), geom.V(0, 2, 0)
	for tick := 1; tick <= 100; tick++ {
		now := time.Duration(tick) * 50 * time.Millisecond
		position, want := velocity.Scale(now.Seconds()), geom.Vec3{}
		if tick >= 50 {
			position = position.Add(step)
		}
		if tick == 50 {
			want = step
		}
		jump := navigator.Update(now, &device.Autopilot{Motion: device.Measured(device.Motion{Position: position, Velocity: velocity}, now)})
		if jump.Sub(want).Norm() > 1e-6 {
			t.Fatalf("at %v the jump was %v, want %v", now, jump, want)
		}
	}
}

func TestCourseIgnoresAWrongVelocityEstimate(t *testing.T) {
	navigator := NewNavigator()
	truth := geom.V(0.5, 0, 0)
	for now := time.Duration(0); now < 10*time.Second; now += 10 * time.Millisecond {
		navigator.Update(now, &device.Autopilot{
			Motion:   device.Measured(device.Motion{Position: truth.Scale(now.Seconds()), Velocity: geom.V(0.8, 0.2, 0)}, now),
			Attitude: device.Measured(device.Attitude{Rotation: geom.Identity()}, now),
			Force:    device.Measured(geom.V(0.1, 0, -geom.Gravity), now),
		})
	}
	if course := navigator.State.Course; course.Sub(truth).Norm() > 0.01 {
		t.Errorf("course = %v, want %v", course, truth)
	}
}
