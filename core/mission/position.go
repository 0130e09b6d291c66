package mission

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"falconer/core/geom"
)

// PointNames lists the mission's named points in alphabetical order.
func (m Mission) PointNames() []string { return slices.Sorted(maps.Keys(m.Points)) }

func (p Position) local() bool  { return p.NorthM != nil || p.EastM != nil }
func (p Position) global() bool { return p.LatitudeDeg != nil || p.LongitudeDeg != nil }
func (p Position) placed() bool { return p.local() || p.global() }

// resolve merges a step with its named point and sets the site's level position.
func (c *compiler) resolve(step Step, site *Site) (Position, error) {
	if step.At == "" {
		if !step.placed() && step.Do != DoTakeoff && step.Do != DoGoto && c.plan.Flies {
			return Position{}, errors.New("needs at, or north_m and east_m, or latitude_deg and longitude_deg")
		}
		return step.Position, c.place(step.Position, site)
	}
	point, declared := c.mission.Points[step.At]
	switch {
	case !declared:
		return Position{}, fmt.Errorf("no point is named %q; [points] has: %s", step.At, cmp.Or(strings.Join(c.mission.PointNames(), ", "), "none"))
	case step.placed():
		return Position{}, errors.New("give at or coordinates, not both")
	}
	position := point.Position
	position.HeightM, position.HeadingDeg = cmp.Or(step.HeightM, point.HeightM), cmp.Or(step.HeadingDeg, point.HeadingDeg)
	if captured, ok := c.survey.Captured[step.At]; ok {
		site.Position.X, site.Position.Y = captured.X, captured.Y
		return position, nil
	}
	if !position.placed() {
		c.plan.Unplaced = cmp.Or(c.plan.Unplaced, fmt.Sprintf("capture the point %s", step.At))
	}
	if err := c.place(position, site); err != nil {
		return position, fmt.Errorf("point %s on line %d: %w", step.At, point.Line, err)
	}
	return position, nil
}

func (c *compiler) place(p Position, site *Site) error {
	switch {
	case p.local() && p.global():
		return errors.New("give north_m and east_m, or latitude_deg and longitude_deg, not both")
	case p.local() && (p.NorthM == nil || p.EastM == nil):
		return errors.New("needs both north_m and east_m")
	case p.global() && (p.LatitudeDeg == nil || p.LongitudeDeg == nil):
		return errors.New("needs both latitude_deg and longitude_deg")
	case p.local():
		site.Position.X, site.Position.Y = *p.NorthM, *p.EastM
	case p.global() && !c.survey.Here.Present:
		c.plan.Unplaced = cmp.Or(c.plan.Unplaced, "latitude and longitude need a global position fix")
	case p.global():
		offset := c.survey.Here.Value.OffsetTo(geom.LatLon{LatitudeDeg: *p.LatitudeDeg, LongitudeDeg: *p.LongitudeDeg})
		site.Position.X, site.Position.Y = offset.X, offset.Y
	}
	return nil
}
