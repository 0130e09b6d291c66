package screen

import (
	"slices"

	"falconer/core/view"
)

// shown copies the snapshot as the operator may see it. Its text is made
// plain, since it may have crossed a socket, its noisy figures are steadied, and
// nothing from a silent station passes for fresh. The long lists are made plain
// where they are drawn.
func (s State) shown() *view.Snapshot {
	snap := editable(s.Snapshot)
	// A paused replay is read for its exact figures.
	if s.History != nil && (s.Replay == nil || !s.Replay.Paused) {
		s.History.steady.apply(snap)
	}
	silent := s.Silence > 0
	plain(&snap.Vehicle, &snap.Variant, &snap.Mission, &snap.Phase, &snap.Detail, &snap.Prompt, &snap.Outcome,
		&snap.Run, &snap.Commander, &snap.Flight.Mode, &snap.Flight.Firmware, &snap.Autopilot.Version)
	plain(&snap.Target.Kind)
	plain(&snap.Autopilot.Radio)
	plain(&snap.Autopilot.Fix)
	plain(&snap.Next)
	snap.Phases = edited(snap.Phases, func(p *view.Phase) { plain(&p.Name, &p.Hazard) })
	snap.Checks = edited(snap.Checks, func(c *view.Check) { plain(&c.Name, &c.Detail, &c.Fix) })
	snap.Links = edited(snap.Links, func(l *view.Link) { plain(&l.Name, &l.Fault) })
	snap.Points = edited(snap.Points, func(p *view.Point) { plain(&p.Name) })
	snap.Missions = edited(snap.Missions, func(c *view.Choice) { plain(&c.Name, &c.Summary, &c.Refusal) })
	snap.Alarms = edited(snap.Alarms, func(a *view.Alarm) { plain(&a.Cause, &a.Text, &a.Clears) })

	snap.Flight.Stale = snap.Flight.Stale || silent
	snap.Flight.AgeS += s.Silence.Seconds()
	snap.Target.AgeS += s.Silence.Seconds()
	if gripper := snap.Gripper; gripper != nil {
		plain(&gripper.State)
		gripper.Stale = gripper.Stale || silent
	}
	if torch := snap.Torch; torch != nil {
		plain(&torch.Arm)
		torch.Stale = torch.Stale || silent
	}
	if claw := snap.Claw; claw != nil {
		plain(&claw.Mode)
		claw.Stale = claw.Stale || silent
	}
	if carrier := snap.Carrier; carrier != nil {
		carrier.Stale = carrier.Stale || silent
	}
	return snap
}

// editable copies a snapshot, with its payloads, carrier and health.
func editable(snapshot *view.Snapshot) *view.Snapshot {
	snap := *snapshot
	snap.Gripper, snap.Torch, snap.Claw = copied(snap.Gripper), copied(snap.Torch), copied(snap.Claw)
	snap.Carrier, snap.Health = copied(snap.Carrier), copied(snap.Health)
	return &snap
}

func copied[T any](original *T) *T {
	if original == nil {
		return nil
	}
	duplicate := *original
	return &duplicate
}

func plain[T ~string](texts ...*T) {
	for _, text := range texts {
		*text = T(view.Plain(string(*text)))
	}
}

func edited[T any](items []T, edit func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		edit(&items[i])
	}
	return items
}
