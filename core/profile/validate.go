package profile

import (
	"fmt"
	"math"
	"slices"

	"falconer/core/geom"
	"falconer/core/torch/arm"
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
	const (
		// Closing on nothing is told from contact by the angle, so the two must differ.
		angleRoom = 0.1 // rad
		// The open pads must pass both sides of the parcel in a gust.
		sideRoom = 0.015 // m
		// Past this share of the vehicle's mass, the sag keeps a release from settling.
		heaviestShare = 0.3
	)
	g, box := p.Gripper, p.Parcel
	widest := g.Linkage().Gap(geom.Radians(g.PreDeg)) - 2*sideRoom
	narrowest := g.Linkage().Gap(geom.Radians(g.MaxDeg) - angleRoom)
	switch bottom := g.PositionM[2] + box.HeightM/2; {
	case widest < narrowest:
		return KeyError{"gripper.pre_deg", "must be well below gripper.max_deg, or the jaws grip nothing"}
	case box.WidthM > widest || box.WidthM < narrowest:
		// Both are rounded inward, so that either can be typed as printed.
		from, to := math.Ceil(1000*max(narrowest, 0))/1000, math.Floor(1000*widest)/1000
		return KeyError{"parcel.width_m", fmt.Sprintf("these jaws grip widths from %.3f to %.3f m", from, to)}
	case bottom >= p.Vehicle.GearHeightM:
		return KeyError{"parcel.height_m", fmt.Sprintf(
			"a held parcel reaches %.2f m down, so the vehicle would land on it; vehicle.gear_height_m is %g", bottom, p.Vehicle.GearHeightM)}
	case box.MassKg > heaviestShare*p.Vehicle.MassKg:
		return KeyError{"parcel.mass_kg", fmt.Sprintf(
			"must be at most %g%% of vehicle.mass_kg, which is %g", 100*heaviestShare, p.Vehicle.MassKg)}
	case g.OpenCount == g.ClosedCount:
		return KeyError{"gripper.closed_count", "must differ from gripper.open_count"}
	}
	return p.validateMarkers("parcel", box.Squares(), g.PositionM)
}

// validateMarkers wants a whole marker in view when the tool is on its target,
// since contact is confirmed by sight.
func (p *Profile) validateMarkers(target string, squares []vision.Square, tool Triple) error {
	if len(squares) == 0 {
		return KeyError{target + ".markers.offsets_m", "needs at least one marker"}
	}
	lens, mount := p.Camera.Lens(), p.Camera.Mount()
	hidden := func(corner geom.Vec3) bool {
		_, seen := lens.Project(mount.Unapply(tool.Vec().Add(corner)))
		return !seen
	}
	for _, square := range squares {
		if corners := square.Corners(); !slices.ContainsFunc(corners[:], hidden) {
			return nil
		}
	}
	return KeyError{target + ".markers.size_m", "no whole marker is in view at contact; use smaller or more central markers, " +
		"or check camera.pitch_deg and the position_m of the camera and the tool, whose third value is downward"}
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
	case slices.Contains(p.Arm.CountsPerTurn[:], 0):
		return KeyError{"arm.counts_per_turn", "must not be zero"}
	case !reachable || !model.InWorkspace(p.Arm.WorkPointM.Vec()):
		return KeyError{"arm.work_point_m", "must be inside the workspace and the joint limits"}
	case len(p.Arm.StowPathDeg) == 0:
		return KeyError{"arm.stow_path_deg", "needs at least the stow pose"}
	}
	if _, err := vision.NewConstellation(p.TorchCamera.Lens(), p.Torch.TargetMarkers()); err != nil {
		return KeyError{"torch.target_markers_m", err.Error()}
	}
	return p.validateStowPath(model, work)
}

func (p *Profile) validateStowPath(model arm.Model, from arm.Joints) error {
	for _, to := range p.Arm.StowPath() {
		for joint := range to {
			if to[joint] < model.Min[joint] || to[joint] > model.Max[joint] {
				return KeyError{"arm.stow_path_deg", fmt.Sprintf("joint %d leaves its limits", joint+1)}
			}
		}
		if depth := deepestBetween(model, from, to); depth >= p.Vehicle.GearHeightM {
			return KeyError{"arm.stow_path_deg", fmt.Sprintf("reaches %.2f m down, below the landing gear", depth)}
		}
		from = to
	}
	return nil
}

// deepestBetween returns how far down the arm and the torch reach as the joints turn evenly.
func deepestBetween(model arm.Model, from, to arm.Joints) (depth float64) {
	const samples = 20
	for i := range samples + 1 {
		pose := geom.FromArray(from).Toward(geom.FromArray(to), float64(i)/samples).Array()
		depth = max(depth, model.AlongTorch(pose, model.TorchLength).Z)
		for _, point := range model.Skeleton(pose) {
			depth = max(depth, point.Z)
		}
	}
	return depth
}

func (p *Profile) validateClaw() error {
	if _, err := p.Grip(); err != nil {
		return KeyError{"perch.diameter_mm", err.Error()}
	}
	if _, err := p.SlipAngle(); err != nil {
		return KeyError{"perch.round", err.Error()}
	}
	if err := p.validateLatch(); err != nil {
		return err
	}
	if p.Claw.Actuator && !p.Legs.Fitted {
		return KeyError{"claw.actuator", "the leg board drives it, so legs.fitted must be true"}
	}
	if p.Gripper.Fitted && p.Perch.Markers.overlaps(p.Parcel.Markers) {
		return KeyError{"perch.markers.first_id", "the perch's marker ids must differ from the parcel's"}
	}
	return p.validateMarkers("perch", p.Perch.Squares(), p.Claw.PositionM)
}

// validateLatch refuses one that a hover would open, or that a climb would not.
func (p *Profile) validateLatch() error {
	const least, most = 0.15, 0.3
	if share := p.LatchShare(); p.Claw.LatchPreloadN > 0 && (share < least || share > most) {
		weight := p.Vehicle.MassKg * geom.Gravity
		return KeyError{"claw.latch_trip_n", fmt.Sprintf(
			"must be from %.1f to %.1f, so that a hover leaves the latch closed and a climb opens it", least*weight, most*weight)}
	}
	return nil
}
