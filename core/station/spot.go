package station

import (
	"math"
	"slices"

	"falconer/core/geom"
)

// Metres from a landing to a target, and to the fence.
const landClearM, landInsideFenceM = 2.0, 1.0

// landingSpot returns a near place to descend that is clear of the
// mission's targets, and whether that is another place than here.
func (s *Station) landingSpot() (spot geom.Vec3, aside bool) {
	const overheadM = 0.8
	here, home := s.tick.Vehicle().Position.Sub(s.origin), s.home.Sub(s.origin)
	spot = here
	for _, target := range s.run.targets {
		away := spot.Sub(target).Level()
		if away.Norm() > landClearM || !s.stranded && spot.Sub(home).Level().Norm() < overheadM {
			continue
		}
		if s.stranded && away.Norm() < overheadM {
			away = geom.FromYaw(s.tick.Pilot.Heading()).Apply(geom.V(-1, 0, 0)) // across the rod
		} else if away.Norm() < overheadM {
			away = home.Sub(spot).Level() // toward home, from where it came
		}
		beside := target.Level().AddScaled(away.Unit(), landClearM).Limit(s.vehicle.Fence.RadiusM - landInsideFenceM)
		spot.X, spot.Y, aside = beside.X, beside.Y, true
	}
	if aside && !s.clearToLand(spot) { // off one target is onto the next
		spot = s.nearestClear(here, geom.V(home.X, home.Y, here.Z))
	}
	return spot.Add(s.origin), aside
}

// clearToLand judges a place, given from the origin.
func (s *Station) clearToLand(place geom.Vec3) bool {
	const rounding = 1e-6
	near := func(target geom.Vec3) bool { return place.Sub(target).Level().Norm() < landClearM-rounding }
	return place.Level().Norm() < s.vehicle.Fence.RadiusM-landInsideFenceM+rounding && !slices.ContainsFunc(s.run.targets, near)
}

// nearestClear looks in widening rings. Home is the answer if nothing is clear nearby.
func (s *Station) nearestClear(here, home geom.Vec3) geom.Vec3 {
	const ringM, rings, bearings = 0.5, 12, 16
	for ring := 1.0; ring <= rings; ring++ {
		for bearing := range bearings {
			outward := geom.FromYaw(2 * math.Pi * float64(bearing) / bearings).Column(0)
			if place := here.AddScaled(outward, ring*ringM); s.clearToLand(place) {
				return place
			}
		}
	}
	return home
}
