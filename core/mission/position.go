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

func (p Position) check() error {
	switch {
	case p.local() && p.global():
		return errors.New("give north_m and east_m, or latitude_deg and longitude_deg, not both")
	case p.local() && (p.NorthM == nil || p.EastM == nil):
		return errors.New("needs both north_m and east_m")
	case p.global() && (p.LatitudeDeg == nil || p.LongitudeDeg == nil):
		return errors.New("needs both latitude_deg and longitude_deg")
	}
	return nil
}

func (m Mission) checkPoints() error {
	for _, name := range m.PointNames() {
		point := m.Points[name]
		if err := point.check(); err != nil {
			return Error{m.File, point.Line, fmt.Sprintf("point %s: %v", name, err)}
		}
	}
	return nil
}

// frame is what a level position is measured from: the arming point, or else a
// place that the survey does not know yet. Only positions in the same frame
// can be compared.
type frame string

const armingPoint frame = ""

// locate returns where a step happens. What it does not give is taken from
// where the vehicle is.
func (c *compiler) locate(step Step) (Site, frame, error) {
	site, from := Site{Position: c.route.gear}, c.route.frame
	switch {
	case step.Do == DoReturn:
		c.walked = 0
		return Site{Position: geom.Down(-c.mission.ReturnHeightM)}, armingPoint, nil
	case step.Do == DoLand || step.Do == DoUnperch:
		return site, from, nil
	case step.Do != DoTakeoff && step.Do != DoGoto && !step.Do.hasTarget():
		return Site{Position: c.site.Position}, from, nil
	}
	position, err := c.mission.resolve(step)
	if err != nil {
		return site, from, err
	}
	placed := step.At != "" || step.placed()
	if c.plan.Flies && step.Do.hasTarget() {
		switch {
		case !placed:
			return site, from, errors.New("needs at, or north_m and east_m, or latitude_deg and longitude_deg")
		case position.HeightM == nil:
			return site, from, errors.New("needs height_m, here or in its point")
		case step.Do == DoLight && position.HeadingDeg == nil:
			return site, from, errors.New("needs heading_deg, the way that the vehicle faces the torch")
		}
	}
	if placed {
		var level geom.Vec3
		level, from = c.place(step.At, position)
		site.Position.X, site.Position.Y = level.X, level.Y
		c.walked = 0
	}
	if position.HeightM != nil {
		site.Position.Z = -*position.HeightM
	}
	if position.HeadingDeg != nil {
		site.Heading, site.Oriented = geom.Wrap(geom.Radians(*position.HeadingDeg)), true
	}
	return site, from, nil
}

// resolve merges a step with its named point.
func (m Mission) resolve(step Step) (Position, error) {
	if step.At == "" {
		return step.Position, step.check()
	}
	point, declared := m.Points[step.At]
	switch {
	case !declared:
		names := cmp.Or(strings.Join(m.PointNames(), ", "), "none")
		return Position{}, fmt.Errorf("no point is named %q; [points] has: %s", step.At, names)
	case step.placed():
		return Position{}, errors.New("give at or coordinates, not both")
	}
	position := point.Position
	position.HeightM, position.HeadingDeg = cmp.Or(step.HeightM, point.HeightM), cmp.Or(step.HeadingDeg, point.HeadingDeg)
	return position, nil
}

// place returns the level position of a named point or of coordinates.
func (c *compiler) place(name string, p Position) (geom.Vec3, frame) {
	if captured, ok := c.survey.Captured[name]; ok {
		return captured, armingPoint
	}
	switch {
	case p.local():
		return geom.V(*p.NorthM, *p.EastM, 0), armingPoint
	case !p.global():
		c.plan.Unplaced = cmp.Or(c.plan.Unplaced, "capture the point "+name)
		return geom.Vec3{}, frame(name)
	}
	place := geom.LatLon{LatitudeDeg: *p.LatitudeDeg, LongitudeDeg: *p.LongitudeDeg}
	if !c.survey.Here.Present {
		c.plan.Unplaced = cmp.Or(c.plan.Unplaced, "latitude and longitude need a global position fix")
		return geom.Vec3{}, frame(fmt.Sprint(place))
	}
	return c.survey.Here.Value.OffsetTo(place), armingPoint
}
