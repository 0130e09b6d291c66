package screen

import (
	"slices"

	"falconer/core/view"
)

// shown copies the snapshot as the operator may see it. Its text is made
// plain, since it may have crossed a socket, and nothing from a silent station
// passes for fresh.
func (s State) shown() *view.Snapshot {
	snap := *s.Snapshot
	silent := s.Silence > 0
	plain(&snap.Vehicle, &snap.Variant, &snap.Mission, &snap.Phase, &snap.Detail, &snap.Prompt, &snap.Outcome,
		&snap.Run, &snap.Commander, &snap.Flight.Mode, &snap.Flight.Firmware, &snap.Target.Kind)
	snap.Phases = edited(snap.Phases, func(p *view.Phase) { plain(&p.Name) })
	snap.Checks = edited(snap.Checks, func(c *view.Check) { plain(&c.Name, &c.Detail) })
	snap.Links = edited(snap.Links, func(l *view.Link) { plain(&l.Name, &l.Fault) })
	snap.Points = edited(snap.Points, func(p *view.Point) { plain(&p.Name) })
	snap.Missions = edited(snap.Missions, func(c *view.Choice) { plain(&c.Name, &c.Summary, &c.Refusal) })

	snap.Flight.Stale = snap.Flight.Stale || silent
	snap.Flight.AgeS += s.Silence.Seconds()
	snap.Target.AgeS += s.Silence.Seconds()
	if snap.Gripper != nil {
		gripper := *snap.Gripper
		plain(&gripper.State)
		gripper.Stale = gripper.Stale || silent
		snap.Gripper = &gripper
	}
	if snap.Torch != nil {
		torch := *snap.Torch
		plain(&torch.Arm)
		torch.Stale = torch.Stale || silent
		snap.Torch = &torch
	}
	if snap.Claw != nil {
		claw := *snap.Claw
		plain(&claw.Mode)
		claw.Stale = claw.Stale || silent
		snap.Claw = &claw
	}
	return &snap
}

func plain(texts ...*string) {
	for _, text := range texts {
		*text = view.Plain(*text)
	}
}

func edited[T any](items []T, edit func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		edit(&items[i])
	}
	return items
}
