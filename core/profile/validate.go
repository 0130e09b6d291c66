package profile

import (
	"fmt"

	"falconer/core/geom"
	"falconer/core/vision"
)

// KeyError is a setting that is in range but does not fit the others.
type KeyError struct {
	Key    string // as section.key
	Reason string
}

func (e KeyError) Error() string { return e.Key + ": " + e.Reason }

// Validate checks the settings against each other, after their ranges have
// been checked. Its error is a [KeyError].
func (p *Profile) Validate() error {
	payloads := []struct {
		fitted   bool
		validate func() error
	}{{p.Gripper.Fitted, p.validateGripper}, {p.Torch.Fitted, p.validateTorch}, {p.Claw.Fitted, p.validateClaw}}
	for _, payload := range payloads {
		if !payload.fitted {
			continue
		}
		if err := payload.validate(); err != nil {
			return err
		}
	}
	if p.Legs.Fitted && !p.Claw.Fitted {
		return KeyError{"legs.fitted", "the legs stand on the claws, so claw.fitted must be true"}
	}
	return nil
}

func (p *Profile) validateGripper() error {
	g := p.Gripper
	// Closing on nothing is told from contact by the angle, so the two must differ.
	const room = 0.1
	widest, narrowest := g.Linkage().Gap(geom.Radians(g.PreDeg)+room), g.Linkage().Gap(geom.Radians(g.MaxDeg)-room)
	switch {
	case p.Parcel.WidthM > widest || p.Parcel.WidthM < narrowest:
		return KeyError{"parcel.width_m", fmt.Sprintf("these jaws grip widths from %.3f to %.3f m", narrowest, widest)}
	case g.OpenCount == g.ClosedCount:
		return KeyError{"gripper.closed_count", "must differ from gripper.open_count"}
	case len(p.Parcel.Markers.OffsetsM) == 0:
		return KeyError{"parcel.markers.offsets_m", "needs at least one marker"}
	}
	return nil
}

func (p *Profile) validateTorch() error {
	model := p.Arm.Model()
	work, reachable := model.Inverse(p.Arm.WorkPointM.Vec())
	ids := p.Arm.ServoIDs
	switch {
	case p.Torch.OutC >= p.Torch.LitC:
		return KeyError{"torch.out_c", "must be below torch.lit_c"}
	case model.Mass() >= p.Vehicle.MassKg:
		return KeyError{"vehicle.mass_kg", fmt.Sprintf("must include the arm's %.1f kg", model.Mass())}
	case ids[0] == ids[1] || ids[0] == ids[2] || ids[1] == ids[2]:
		return KeyError{"arm.servo_ids", "each servo needs its own id"}
	case p.Arm.CountsPerTurn[0]*p.Arm.CountsPerTurn[1]*p.Arm.CountsPerTurn[2] == 0:
		return KeyError{"arm.counts_per_turn", "must not be zero"}
	case !reachable || !model.InWorkspace(p.Arm.WorkPointM.Vec()):
		return KeyError{"arm.work_point_m", "must be inside the workspace and the joint limits"}
	case len(p.Arm.StowPathDeg) == 0:
		return KeyError{"arm.stow_path_deg", "needs at least the stow pose"}
	}
	if _, err := vision.NewConstellation(p.TorchCamera.Lens(), p.Torch.TargetMarkers()); err != nil {
		return KeyError{"torch.target_markers_m", err.Error()}
	}
	from := work
	for _, to := range p.Arm.StowPath() {
		for joint := range to {
			if to[joint] < model.Min[joint] || to[joint] > model.Max[joint] {
				return KeyError{"arm.stow_path_deg", fmt.Sprintf("joint %d leaves its limits", joint+1)}
			}
		}
		for fraction := 0.0; fraction < 1.01; fraction += 0.05 {
			pose := geom.FromArray(from).Toward(geom.FromArray(to), fraction).Array()
			depth := model.AlongTorch(pose, model.TorchLength).Z
			for _, point := range model.Skeleton(pose) {
				depth = max(depth, point.Z)
			}
			if depth >= p.Vehicle.GearHeightM {
				return KeyError{"arm.stow_path_deg", fmt.Sprintf("reaches %.2f m down, below the landing gear", depth)}
			}
		}
		from = to
	}
	return nil
}

func (p *Profile) validateClaw() error {
	if _, err := p.Grip(); err != nil {
		return KeyError{"perch.diameter_mm", err.Error()}
	}
	if _, err := p.SlipAngle(); err != nil {
		return KeyError{"perch.round", err.Error()}
	}
	if len(p.Perch.Markers.OffsetsM) == 0 {
		return KeyError{"perch.markers.offsets_m", "needs at least one marker"}
	}
	if p.Claw.Actuator && !p.Legs.Fitted {
		return KeyError{"claw.actuator", "the leg board drives it, so legs.fitted must be true"}
	}
	return nil
}
