package gait

import (
	"math"
	"math/rand/v2"
	"testing"

	"falconer/core/geom"
)

const tick = 0.01

// rig is a walker whose servos lag, with an odometer on their true angles.
type rig struct {
	t               *testing.T
	model           Model
	walker          *Walker
	odometer        *Odometer
	lag             float64
	command, joints [2]Leg
	now, distance   float64
}

func newRig(t *testing.T, lag float64) *rig {
	m := Paper()
	r := &rig{t: t, model: m, walker: NewWalker(m), odometer: NewOdometer(m), lag: lag, command: m.Stand(), joints: m.Stand()}
	r.odometer.Update(r.joints)
	return r
}

// step also checks what must hold at all times: no jump, and a foot on the ground.
func (r *rig) step(remaining float64) {
	r.t.Helper()
	const fastestJoint = 5 // rad/s
	command := r.walker.Step(tick, remaining)
	follow := geom.LagFraction(tick, r.lag)
	var lowest float64
	for i, leg := range command {
		wantNear(r.t, "hip command", leg.Hip, r.command[i].Hip, fastestJoint*tick)
		wantNear(r.t, "knee command", leg.Knee, r.command[i].Knee, fastestJoint*tick)
		r.joints[i].Hip += follow * (leg.Hip - r.joints[i].Hip)
		r.joints[i].Knee += follow * (leg.Knee - r.joints[i].Knee)
		_, depth := r.model.Foot(leg)
		lowest = max(lowest, depth)
	}
	wantNear(r.t, "lower foot's depth", lowest, r.model.HipHeight, 1e-12)
	r.command, r.distance = command, r.odometer.Update(r.joints)
	r.now += tick
}

// finish walks until the walker stands, which must take at most the given seconds.
func (r *rig) finish(remaining func() float64, seconds float64) {
	r.t.Helper()
	deadline := r.now + seconds
	for r.step(remaining()); !r.walker.Standing(); r.step(remaining()) {
		if r.now > deadline {
			r.t.Fatalf("still walking after %.2f s, %.4f m from the goal", seconds, remaining())
		}
	}
	if r.command != r.model.Stand() {
		r.t.Fatalf("ended with legs at %v", r.command)
	}
}

func TestSteadyWalkIsTheHalfEllipse(t *testing.T) {
	r := newRig(t, 0)
	for r.now < 0.5 {
		r.step(10)
	}
	start := r.distance
	for range 1000 {
		r.step(10)
		for i, leg := range r.command {
			phase := math.Mod(r.walker.Phase()+0.5*float64(i), 1)
			wantForward, wantDepth := 0.02-0.08*phase, 0.15
			if phase >= 0.5 {
				sin, cos := math.Sincos(2 * math.Pi * (phase - 0.5))
				wantForward, wantDepth = -0.02*cos, 0.15-0.02*sin
			}
			forward, depth := r.model.Foot(leg)
			wantNear(t, "forward", forward, wantForward, 1e-9)
			wantNear(t, "depth", depth, wantDepth, 1e-9)
		}
	}
	wantNear(t, "distance in 10 s", r.distance-start, 0.88, 0.01)
}

func TestWalkEndsAtTheGoal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, lag := range []float64{0, 0.03, 0.06} {
		for range 100 {
			r, goal := newRig(t, lag), 2*random.Float64()-1
			remaining := func() float64 { return goal - r.distance }
			r.finish(remaining, 1.1*math.Abs(goal)/0.088+2)
			for range 50 {
				r.step(remaining())
				if !r.walker.Standing() {
					t.Fatalf("lag %g: set off again, %.4f m from the goal", lag, remaining())
				}
			}
			wantNear(t, "distance", r.distance, goal, 0.01)
		}
	}
}

func TestSlippingFeetStillArrive(t *testing.T) {
	r := newRig(t, 0.03)
	remaining := func() float64 { return 0.5 - 0.7*r.distance }
	r.finish(remaining, 12)
	wantNear(t, "remaining", remaining(), 0, 0.01)
}

func TestGoalMovesBehindMidWalk(t *testing.T) {
	r := newRig(t, 0)
	for r.now < 2.2 {
		r.step(1)
	}
	r.finish(func() float64 { return -r.distance }, 5)
	wantNear(t, "distance", r.distance, 0, 0.005)
}

func TestStopTakesAtMostOneCycleAndLasts(t *testing.T) {
	for when := 0.0; when < 2; when += 0.07 {
		r := newRig(t, 0)
		for r.now < when {
			r.step(1)
		}
		r.walker.Stop()
		r.finish(func() float64 { return 1 }, 1/r.model.Frequency)
		r.step(1)
		if !r.walker.Standing() {
			t.Fatal("a stopped walker set off again")
		}
	}
}

func TestUnknownInputIsHarmless(t *testing.T) {
	r := newRig(t, 0)
	for r.now < 1 {
		r.step(1)
	}
	for _, dt := range []float64{0, -1, math.NaN()} {
		if legs := r.walker.Step(dt, 1); legs != r.command {
			t.Errorf("a step of %g s moved the legs", dt)
		}
	}
	wantNear(t, "distance", r.odometer.Update([2]Leg{{Hip: math.NaN()}}), r.distance, 0)
	r.finish(math.NaN, 1/r.model.Frequency)
}
