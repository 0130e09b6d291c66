package autopilot

import (
	"time"

	"falconer/core/geom"
)

// TakeOver has a pilot switch to position or loiter mode and hover.
func (a *Autopilot) TakeOver() { a.choose(a.firmware.pilotMode) }

// JumpEstimate resets the estimator, moving the reported position by offset.
// Only PX4 announces that, in ODOMETRY's reset counter.
func (a *Autopilot) JumpEstimate(offset geom.Vec3) {
	a.navigation.shift = a.navigation.shift.Add(offset)
	a.navigation.resets++
}

// FreezePosition makes telemetry repeat the last position and velocity, with
// the time at which they were measured. The vehicle flies on as before.
func (a *Autopilot) FreezePosition(frozen bool) { a.telemetry.frozen = frozen }

// ClaimLanded makes telemetry say that the vehicle is on the ground, wherever
// it is. Nothing else changes.
func (a *Autopilot) ClaimLanded(claim bool) { a.telemetry.claimsLanded = claim }

// DrainBattery leaves enough charge for about a minute of flight. As with the
// default parameters of both firmwares, no failsafe follows.
func (a *Autopilot) DrainBattery() { a.battery.charge = min(a.battery.charge, 0.05) }

// LoseFix takes the satellites away. The estimator soon says that it has no
// level position, though what it reports stays as good as before.
func (a *Autopilot) LoseFix(lost bool) { a.faults.noFix = lost }

// LoseRadio switches the pilot's transmitter off. No failsafe follows.
func (a *Autopilot) LoseRadio(lost bool) { a.faults.noRadio = lost }

// RefuseArming fails a compass check at the moment of arming, so that the
// vehicle looks ready and is refused.
func (a *Autopilot) RefuseArming(refuse bool) { a.faults.refusesArming = refuse }

// Reboot restarts the flight controller, which forgets its mode and streams and
// keeps its parameters. The motors stop, so a flying vehicle falls.
func (a *Autopilot) Reboot() {
	a.uptime = time.Millisecond - a.now
	a.boot()
}

// faults is those in force that belong to no other part.
type faults struct{ noFix, noRadio, refusesArming bool }
