package parcel

import (
	"math"
	"testing"
	"time"

	"falconer/core/approach"
	"falconer/core/device"
)

// bench is a gripper on a crude motor: a surge at each start or reversal, and a
// stall against whatever stands at the given angle.
type bench struct {
	*Gripper
	now, surgeUntil time.Duration
	angle, obstacle float64
	input           float64
}

func newBench(from, obstacle float64) *bench {
	vehicle := courier()
	return &bench{Gripper: NewGripper(vehicle.Gripper, approach.JawParams(vehicle)), angle: from, obstacle: obstacle}
}

func (b *bench) run(seconds float64, ask func()) {
	const dt = 0.01
	for range int(seconds / dt) {
		b.now += 10 * time.Millisecond
		current := 0.2 * math.Abs(b.input)
		if b.now < b.surgeUntil || b.angle >= b.obstacle && b.input > 0 {
			current = 1.5
		}
		b.Sense(b.now, dt, device.Measured(device.Gripper{Angle: b.angle, Current: current}, b.now))
		ask()
		input := b.Command()
		if input != 0 && input*b.input <= 0 {
			b.surgeUntil = b.now + 150*time.Millisecond
		}
		b.input, b.angle = input, min(max(b.angle+0.6*input*dt, 0), b.obstacle)
	}
}

func (b *bench) closeJaws() { b.Drive(1) }

func TestContactNeedsTheAngleAndTheCurrent(t *testing.T) {
	for name, story := range map[string]struct {
		obstacle float64
		want     Grip
	}{
		"the parcel":      {1.0, Holding},
		"nothing":         {1.2, Empty},
		"something wider": {0.6, Jammed},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(0, story.obstacle)
			b.run(3, b.closeJaws)
			if b.Grip != story.want || b.input != 0 {
				t.Errorf("grip %q with the motor at %v, want %q and no power", b.Grip, b.input, story.want)
			}
		})
	}
}

func TestSurgeAtTheParcelsWidthIsNotContact(t *testing.T) {
	b := newBench(0, 1.2)
	b.run(0.01, func() {})
	b.angle = 0.95
	held := false
	b.run(1, func() { b.Drive(1); held = held || b.Grip == Holding })
	if held || b.Grip != Empty {
		t.Errorf("held = %v and grip %q after starting at the parcel's width with no parcel", held, b.Grip)
	}
}

func TestReversingAgainAndAgainIsNotAJam(t *testing.T) {
	b := newBench(0.4, 1.2)
	for i := range 20 {
		b.run(0.05, func() { b.Drive(float64(1 - 2*(i%2))) })
	}
	if b.Grip != Free {
		t.Errorf("grip = %q", b.Grip)
	}
}

func TestJawsThatHaveMetTheParcelDoNotReopen(t *testing.T) {
	b := newBench(0, 1.0)
	for b.angle < 0.99 {
		b.run(0.01, b.closeJaws)
	}
	b.run(1, func() { b.Drive(-1) })
	if !b.Held() {
		t.Fatalf("grip %q at %.2f rad, want the parcel held", b.Grip, b.angle)
	}
	b.angle = 0.5 // a loose wire on the potentiometer
	b.run(0.5, func() { b.Drive(-1) })
	if !b.Held() || b.input != 0 {
		t.Errorf("a wild angle left grip %q and the motor at %v", b.Grip, b.input)
	}
}

func TestJawsFoundClosedOnAParcelStayClosedUntilToldToLetGo(t *testing.T) {
	b := newBench(1.0, 1.0)
	b.run(1, func() { b.Drive(-1) })
	if !b.Held() || b.angle != 1.0 {
		t.Fatalf("grip %q at %.2f rad", b.Grip, b.angle)
	}
	b.run(2, func() { b.LetGo(-1) })
	if b.Grip != Free || !b.Open() {
		t.Errorf("after letting go, grip %q at %.2f rad", b.Grip, b.angle)
	}
}
