package flight

import (
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
)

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
