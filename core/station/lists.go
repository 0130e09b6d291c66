package station

import (
	"cmp"
	"math"
	"slices"

	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/view"
)

// list builds one of a snapshot's slices, and shares the last one while nothing changes.
type list[T comparable] struct{ draft, published []T }

func (l *list[T]) add(item T) { l.draft = append(l.draft, item) }

// publish returns what has been added since the last call.
func (l *list[T]) publish() []T {
	if l.published == nil || !slices.Equal(l.draft, l.published) {
		l.published = append([]T{}, l.draft...)
	}
	l.draft = l.draft[:0]
	return l.published
}

// lists are the slices that snapshots share.
type lists struct {
	phases list[view.Phase]
	links  list[view.Link]
	joints list[view.Joint]

	planned []mission.Phase // what phases was made from; a plan's phases are replaced, never changed
}

func (s *Station) showPhases() []view.Phase {
	phases, l := s.shownPlan().Phases, &s.lists
	if len(phases) > 0 && len(phases) == len(l.planned) && &phases[0] == &l.planned[0] {
		return l.phases.published
	}
	l.planned = phases
	for _, phase := range phases {
		site := phase.Site.Position
		l.phases.add(view.Phase{
			Name: view.Plain(phase.Name), LegM: phase.Leg, Hazard: hazard(phase.Kind),
			NorthM: site.X, EastM: site.Y, HeightM: site.Up(),
		})
	}
	return l.phases.publish()
}

func hazard(kind mission.Kind) string {
	switch {
	case kind == mission.Release:
		return "releases the load"
	case kind.NeedsGas():
		return "opens the gas"
	}
	return ""
}

func (s *Station) showLinks() []view.Link {
	for _, link := range s.tick.Readings.Links {
		s.lists.links.add(view.Link{
			Name: string(link.Name), Fault: view.Plain(link.Fault), Simulated: link.Simulated, Dropped: link.Dropped,
		})
	}
	return s.lists.links.publish()
}

func (s *Station) showJoints(refusal string) []view.Joint {
	const flickerDeg = 0.75 // a joint at rest keeps its figure through its sensor's noise
	l := &s.lists.joints
	for _, payload := range s.joggers {
		for _, joint := range s.jointsOf(payload) {
			angle := geom.Degrees(joint.Angle)
			if i := len(l.draft); i < len(l.published) && s.jog.payload == nil && math.Abs(angle-l.published[i].AngleDeg) < flickerDeg {
				angle = l.published[i].AngleDeg
			}
			l.add(view.Joint{Name: joint.Name, Payload: joint.Payload, AngleDeg: angle, Refusal: cmp.Or(refusal, joint.Refusal)})
		}
	}
	return l.publish()
}
