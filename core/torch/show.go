package torch

import (
	"falconer/core/geom"
	"falconer/core/task"
	"falconer/core/torch/arm"
	"falconer/core/view"
)

// Show implements [task.Payload].
func (p *Payload) Show(t *task.Tick, snapshot *view.Snapshot) {
	burner, angles, tip, workspace := p.burner, p.limb.reading.Angles, p.limb.tip(), p.limb.model.Workspace
	shown := &view.Torch{
		Absent: !t.Readings.Torch.Present || !t.Readings.Arm.Present,
		Stale:  !burner.Fresh || !p.limb.fresh, Arm: p.armState(),
		RollDeg: geom.Degrees(angles[0]), ShoulderDeg: geom.Degrees(angles[1]), ElbowDeg: geom.Degrees(angles[2]),
		TipForwardM: tip.X, TipRightM: tip.Y, TipUpM: -tip.Z,
		FlameC: burner.Reading.Flame, Lit: burner.Lit, Valve: burner.Reading.Valve, Latched: burner.Latch != "",
		CabinC: burner.Reading.Cabin, Heater: burner.Reading.Heater,
		Shape: view.ArmShape{WorkspaceRadiusM: [2]float64{workspace.MinRadius, workspace.MaxRadius}, WorkspaceHeightM: workspace.Height},
	}
	for i, point := range p.limb.model.Skeleton(angles) {
		shown.Shape.SkeletonM[i] = [2]float64{point.X, -point.Z}
	}
	_, shown.Lighting = p.Lighting()
	if shown.Lighting {
		shown.CountdownS = max(0, LightingLimit.Seconds()-p.lighting.spentS)
	} else if burner.Burning() {
		shown.CountdownS = burner.BurnLeft()
	}
	snapshot.Torch = shown
	if p.visit != nil {
		snapshot.Target = p.showTarget(t, shown, tip)
	}
}

// showTarget adds the target torch to what is shown, and returns the fire point as the tip meets it.
func (p *Payload) showTarget(t *task.Tick, shown *view.Torch, tip geom.Vec3) view.Target {
	target, heading, seen := p.visit.guide.target(t, 0)
	if !seen {
		return view.Target{Kind: view.TargetTorch}
	}
	above := p.vehicle.Torch.GetFireAboveM
	if p.lighting != nil {
		above = p.lighting.above
	}
	goal, _, _ := p.visit.guide.target(t, above)
	miss := goal.Sub(tip)
	shown.Seen, shown.Markers, shown.MarkerAgeS = true, p.eye.markers, (t.Now - p.eye.seenAt).Seconds()
	shown.TargetForwardM, shown.TargetRightM, shown.TargetUpM = target.X, target.Y, -target.Z
	shown.TargetYawDeg, shown.TipErrorM = geom.Degrees(geom.Wrap(heading-t.Vehicle().Attitude.Yaw())), miss.MaxAbs()
	return view.Target{
		Kind: view.TargetTorch, Seen: true, AgeS: shown.MarkerAgeS, Markers: shown.Markers,
		ForwardM: miss.X, RightM: miss.Y, UpM: -miss.Z, HeadingDeg: shown.TargetYawDeg,
	}
}

func (p *Payload) armState() view.ArmState {
	switch {
	case p.tracking():
		return view.ArmTracking
	case p.limb.stowed():
		return view.ArmStowed
	case p.limb.working:
		return view.ArmReady
	case p.limb.rates == arm.Joints{}:
		return view.ArmStopped
	}
	return view.ArmMoving
}
