package parcel

import (
	"time"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/task"
	"falconer/core/view"
)

const (
	// carrierLostAfter is the age past which the carrier's position is not flown by.
	carrierLostAfter = 600 * time.Millisecond
	// carrierForgottenAfter is how long a silent carrier is taken to keep its course.
	carrierForgottenAfter = 20 * time.Second
)

// carrier places the second vehicle in the autopilot's local frame.
type carrier struct {
	settings profile.Carrier

	known bool // position is measured, or reckoned since it was
	live  bool // measured, lately
	armed bool
	ageS  float64

	position, velocity geom.Vec3 // of its centre
	attitude           geom.Mat3

	datum device.Sample[datum]
	// bias is what the camera has shown to be wrong between the two vehicles' navigation.
	bias   geom.Vec3
	jumped bool // since the datum was taken
	taken  bool // the jaws have the parcel that it brought
}

// datum is one point of the vehicle's path, both on Earth and in its local frame.
type datum struct {
	place    geom.LatLon
	altitude float64
	local    geom.Vec3
}

func (d datum) locate(place geom.LatLon, altitude float64) geom.Vec3 {
	return d.local.Add(d.place.OffsetTo(place)).Add(geom.Down(d.altitude - altitude))
}

func (c *carrier) sense(t *task.Tick) {
	own, heard := &t.Readings.Autopilot, &t.Readings.Carrier
	if own.Altitude.Present && own.Motion.Present && own.Place.At != c.datum.At {
		local := own.Motion.Value.Position.AddScaled(own.Motion.Value.Velocity, (own.Place.At - own.Motion.At).Seconds())
		next := datum{place: own.Place.Value, altitude: own.Altitude.Value, local: local}
		if c.jumped && c.datum.Present {
			c.bias = c.bias.Add(c.datum.Value.locate(next.place, next.altitude).Sub(local))
		}
		c.datum, c.jumped = device.Measured(next, own.Place.At), false
	}
	if !own.Status.Value.Armed {
		c.bias = geom.Vec3{} // it does not last from one flight to the next
	}
	c.known = c.datum.Present && heard.Fix.Fresh(t.Now, carrierForgottenAfter)
	c.live = c.known && heard.Fault == "" && heard.Fix.Fresh(t.Now, carrierLostAfter) && heard.Attitude.Fresh(t.Now, carrierLostAfter)
	c.armed, c.attitude = heard.Armed, geom.Identity()
	if heard.Attitude.Present {
		c.attitude = heard.Attitude.Value
	}
	if !c.known {
		return
	}
	fix := heard.Fix.Value
	c.ageS, c.velocity = (t.Now - heard.Fix.At).Seconds(), fix.Velocity.Level()
	c.position = c.datum.Value.locate(fix.Place, fix.Altitude).Add(c.bias).AddScaled(c.velocity, c.ageS)
}

// shift follows a jump of the position estimate. The next global fix shows
// whether that has jumped too, which then goes into the bias.
func (c *carrier) shift(jump geom.Vec3) {
	c.datum.Value.local = c.datum.Value.local.Add(jump)
	c.jumped = true
}

// parcel returns the centre of the parcel, while the carrier bears it.
func (c *carrier) parcel() geom.Vec3 {
	return c.position.Sub(c.attitude.Apply(geom.Down(c.settings.ParcelHeightM)))
}

// sighted takes the parcel's position as the camera shows it.
func (c *carrier) sighted(parcel geom.Vec3, dt float64) {
	const lagS = 1.0
	if c.live {
		c.bias = c.bias.AddScaled(parcel.Sub(c.parcel()), geom.LagFraction(dt, lagS))
	}
}

// below returns how far the carrier's centre is below the vehicle's.
func (c *carrier) below(t *task.Tick) float64 { return c.position.Z - t.Vehicle().Position.Z }

// trouble says why the carrier cannot be met now, or is empty.
func (c *carrier) trouble() string {
	switch {
	case !c.live:
		return "the carrier's link is lost"
	case !c.armed:
		return "the carrier is not flying"
	}
	return ""
}

// check is the pre-flight check of a mission with a hand-over. The carrier may take off later.
func (c *carrier) check(t *task.Tick) view.Check {
	check := view.Check{Name: "hand-over", Fix: "switch the carrier on, wait for both fixes, and check carrier.link and carrier.system_id"}
	switch fault := t.Readings.Carrier.Fault; {
	case c.settings.Link == "":
		check.Detail = "needs a carrier; set carrier.link"
	case fault != "":
		check.Detail = "the carrier: " + view.Plain(fault)
	case !c.datum.Present:
		check.Detail = "the autopilot has no global position"
	case !c.live:
		check.Detail = "no fresh position and attitude from the carrier"
	default:
		check.OK, check.Detail = true, "the carrier's position is fresh"
	}
	return check
}
