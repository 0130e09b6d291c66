package torch

import (
	"math/rand/v2"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/torch/arm"
	"falconer/core/vision"
)

// servos follow the limb's rates with a 30 ms lag.
type servos struct {
	*limb
	now           time.Duration
	angles, speed arm.Joints
}

func (s *servos) step(order func()) {
	const dt = 0.01
	s.now += 10 * time.Millisecond
	s.sense(s.now, device.Measured(device.Arm{Angles: s.angles, Rates: s.speed}, s.now))
	order()
	for i := range s.angles {
		s.speed[i] += (s.rates[i] - s.speed[i]) * geom.LagFraction(dt, 0.03)
		s.angles[i] += s.speed[i] * dt
	}
}

func TestTheTipStaysInTheWorkspaceWhereverItIsUrged(t *testing.T) {
	vehicle := torchbearer(t)
	rng := rand.New(rand.NewPCG(3, 4))
	s := &servos{limb: newLimb(vehicle.Arm), angles: vehicle.Arm.Stowed()}
	for arrived := false; !arrived; {
		s.step(func() { arrived = s.deploy() })
	}
	for range 100 {
		urge := geom.V(rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()).Scale(2)
		for range 150 {
			s.step(func() { s.move(urge) })
			if tip := s.model.Tip(s.angles); !s.model.InWorkspace(tip) || tip.Z < 0.1 {
				t.Fatalf("urged along %v, the tip reached %v", urge, tip)
			}
		}
	}
	stowed := false
	for range 1000 {
		s.step(func() { stowed = s.stow() })
		if tip := s.model.Tip(s.angles); tip.Z < 0.1 {
			t.Fatalf("on the way to the stow pose the tip rose to %v", tip)
		}
	}
	if !stowed {
		t.Error("the arm did not stow in 10 s")
	}
}

func TestTheTorchsOwnReflectorRevealsTheMountingError(t *testing.T) {
	vehicle := torchbearer(t)
	e, err := newEye(vehicle)
	if err != nil {
		t.Fatal(err)
	}
	truth := vehicle.TorchCamera.Mount()
	truth.Rotation = truth.Rotation.Mul(geom.Exp(geom.V(1, -1, 1).Scale(geom.Radians(0.9))))
	work := vehicle.Arm.WorkPointM.Vec()
	misplacement := func() float64 { return e.mount.Apply(truth.Unapply(work)).Sub(work).Norm() }
	before := misplacement()

	reflector := work.Sub(geom.V(0.1, 0, 0))
	seen, _ := e.lens.Project(truth.Unapply(reflector))
	for range 60 {
		e.blobs = []vision.Pixel{{U: 100, V: 700}, seen} // and a glint
		e.calibrate(reflector)
	}
	if after := misplacement(); before < 0.01 || after > 0.003 {
		t.Errorf("the work point was seen %.4f m off, and after calibration %.4f m", before, after)
	}
}
