package mpc

import (
	"math"
	"testing"

	"falconer/core/geom"
)

// flight flies the model under the controller, towards still targets.
type flight struct {
	t        *testing.T
	params   Params
	solver   *Solver
	state    State
	target   geom.Vec3
	approach Axis
	seconds  float64
}

func (f *flight) aimAt(target geom.Vec3) {
	f.state.Offset = f.state.Offset.Add(f.target).Sub(target)
	f.target = target
}

func (f *flight) flyUntil(phase Phase, event string, done func() bool) {
	f.t.Helper()
	for !done() {
		if f.seconds > 60 {
			f.t.Fatalf("never %s: %+v", event, f.state)
		}
		best := mustSolve(f.t, f.solver, Problem{Phase: phase, State: f.state, Approach: f.approach})
		f.state = f.params.Advance(f.state, best.Input, geom.Vec3{})
		f.seconds += f.params.Step
	}
	f.t.Logf("%s at %.1f s, %.3f m off", event, f.seconds, f.state.Offset.Norm())
}

// wantInBox checks the step in which the jaws cross the contact angle.
func (f *flight) wantInBox() {
	f.t.Helper()
	if f.state.Offset.MaxAbs() > f.params.Box || math.Abs(f.state.YawError) > f.params.YawBox {
		f.t.Errorf("outside the capture box: %+v", f.state)
	}
}

// flyMission fetches and delivers the parcel of the paper's Table 2, and
// returns the seconds that it takes.
func flyMission(t *testing.T, p Params) float64 {
	const zone, graspYaw = 3, 0.5
	f := &flight{t: t, params: p, solver: mustNew(t, p), state: State{YawError: -graspYaw}}
	inZone := func() bool { return f.state.Offset.Norm() <= zone }

	f.aimAt(geom.V(5, 10, -1))
	f.flyUntil(Travel, "near the parcel", inZone)
	f.approach = ApproachAxis(f.state.Offset.Scale(-1))
	f.flyUntil(Grasp, "touching", func() bool { return p.nextAngle(f.state.Jaws) >= p.JawClose })
	f.wantInBox()
	f.flyUntil(Grasp, "holding", func() bool { return f.state.Jaws.Angle >= p.JawClose })
	f.state.Jaws = Jaws{Angle: p.JawClose} // the parcel stops the jaws

	f.aimAt(geom.V(8, 11, -1))
	f.flyUntil(Carry, "near the drop", inZone)
	f.state.YawError += graspYaw
	f.flyUntil(Release, "letting go", func() bool { return p.nextAngle(f.state.Jaws) < p.JawClose-1e-6 })
	f.wantInBox()
	f.flyUntil(Release, "clear", func() bool { return f.state.Jaws.Angle <= p.JawPre })

	f.aimAt(geom.V(13, 16, -2))
	f.flyUntil(Travel, "at the end", func() bool { return f.state.Offset.Norm() <= 0.05 })
	return f.seconds
}

func TestFliesThePapersMission(t *testing.T) {
	if seconds := flyMission(t, PaperParams()); math.Abs(seconds-14) > 0.35 {
		t.Errorf("took %.1f s, want about 14", seconds)
	}
}

func TestFliesTheMissionSlowlyWithLag(t *testing.T) {
	p := PaperParams()
	p.Horizon, p.Lag, p.MaxSpeed = 16, 0.5, 0.5
	// The three legs' longest axes add up to 18 m, which is 36 s at this speed.
	if seconds := flyMission(t, p); seconds < 36 || seconds > 44 {
		t.Errorf("took %.1f s, want 36 to 44", seconds)
	}
}
