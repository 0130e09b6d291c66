package geom

import "math"

// LatLon is a place on the WGS 84 ellipsoid, in degrees.
type LatLon struct{ LatitudeDeg, LongitudeDeg float64 }

// OffsetTo returns the level displacement from p to q. It is good to about a
// decimetre over a kilometre, which covers any fence that Falconer flies in.
func (p LatLon) OffsetTo(q LatLon) Vec3 {
	north, east := p.metresPerRadian()
	return V(Radians(q.LatitudeDeg-p.LatitudeDeg)*north, Wrap(Radians(q.LongitudeDeg-p.LongitudeDeg))*east, 0)
}

// Moved is the inverse of [LatLon.OffsetTo].
func (p LatLon) Moved(offset Vec3) LatLon {
	north, east := p.metresPerRadian()
	return LatLon{
		LatitudeDeg:  p.LatitudeDeg + Degrees(offset.X/north),
		LongitudeDeg: Degrees(Wrap(Radians(p.LongitudeDeg) + offset.Y/east)),
	}
}

func (p LatLon) metresPerRadian() (north, east float64) {
	const equatorRadius, eccentricitySquared = 6378137.0, 6.69437999014e-3
	sin, cos := math.Sincos(Radians(p.LatitudeDeg))
	w := 1 - eccentricitySquared*sin*sin
	primeVertical := equatorRadius / math.Sqrt(w)
	return primeVertical * (1 - eccentricitySquared) / w, primeVertical * cos
}
