package torch

import "falconer/core/task"

// Inspect implements [task.Payload].
func (p *Payload) Inspect(t *task.Tick, found *task.Findings) {
	b := p.burner
	switch {
	case b.Stuck():
		found.StuckValve = valveStuck
	case b.Leaking:
		found.StuckValve = valveLeaks
	default:
		found.FlameOut = p.alarm
	}
	if !p.limb.fresh {
		found.LostJoint = armSilent
	}
	if b.Fresh && b.Reading.Cabin < p.vehicle.Torch.MinCabinC {
		found.ColdCabin = "the gas cabin is too cold"
	}
	if p.tracking() {
		found.Seeking = true
		_, _, found.Seen = p.visit.guide.target(t, 0)
	}
}
