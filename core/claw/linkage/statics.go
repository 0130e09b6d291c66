package linkage

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"falconer/core/geom"
)

// grip is what one digit does to the perch.
type grip struct {
	squeeze float64 // level force
	normal  float64 // sum of the contact forces
	liftOff bool    // some hub would have to pull on the perch
}

// padForces follows half the weight from the gear down to the hubs. It also
// returns the compression in the first outer link. The two digits mirror each
// other, so they exchange only level forces.
func (s Shape) padForces(weight float64) (forces [5]r2.Vec, hoberman float64) {
	gear, cross, pivot := s.Hoberman[0], s.Hoberman[1], s.Hoberman[2]
	half := weight / 2
	onCross := r2.Scale(half/(gear.Y-cross.Y), r2.Sub(cross, gear))
	// The bent link's moments about the pivot balance.
	drive := r2.Sub(s.Outer[0], pivot)
	passed := r2.Vec{X: -(r2.Cross(r2.Sub(cross, pivot), onCross) + drive.X*half) / drive.Y, Y: -half}

	// Ribs and outer links are pinned at both ends, so they carry force only along themselves.
	for i, joint := range s.Outer {
		rib, link := r2.Unit(r2.Sub(s.Hubs[i], joint)), r2.Unit(r2.Sub(s.NextOuter(i), joint))
		inRib, inLink := resolve(passed, rib, link)
		forces[i], passed = r2.Scale(inRib, rib), r2.Scale(inLink, link)
		if i == 0 {
			hoberman = inLink
		}
	}
	forces[len(forces)-1] = passed
	return forces, hoberman
}

// resolve returns a and b such that force = a·u + b·v.
func resolve(force, u, v r2.Vec) (a, b float64) {
	determinant := r2.Cross(u, v)
	return r2.Cross(force, v) / determinant, r2.Cross(u, force) / determinant
}

// chainGrip balances each hub from the tip upward between the linkage, the
// pad's chords and a radial push from the perch.
func (s Shape) chainGrip(forces [5]r2.Vec) grip {
	var g grip
	press := func(contact float64) {
		g.normal += max(contact, 0)
		g.liftOff = g.liftOff || contact < 0
	}
	var fromBelow r2.Vec
	for i := len(s.Hubs) - 1; i > 0; i-- {
		outward, chord := r2.Unit(s.Hubs[i]), r2.Unit(r2.Sub(s.Hubs[i-1], s.Hubs[i]))
		contact, tension := resolve(r2.Scale(-1, r2.Add(forces[i], fromBelow)), outward, chord)
		fromBelow = r2.Scale(-tension, chord)
		g.squeeze += contact * math.Abs(outward.X)
		press(contact)
	}
	// At the top hub the other digit takes the level part.
	press(-(forces[0].Y + fromBelow.Y))
	return g
}

// rigidGrip sums the forces that point at the perch. For its squeeze the paper
// counts two, three and four hubs on perches of 30, 40 and 50 mm; the nearest
// of those to the unscaled diameter applies.
func (s Shape) rigidGrip(forces [5]r2.Vec, unscaledDiameter float64) grip {
	counted := int(geom.Clamp(math.Round(unscaledDiameter/0.010)-1, 2, 4))
	var g grip
	for _, force := range forces[1 : counted+1] {
		g.squeeze += max(-force.X, 0)
	}
	for i, force := range forces {
		g.normal += max(-r2.Dot(force, r2.Unit(s.Hubs[i])), 0)
	}
	return g
}
