package sim

import (
	"math"

	"falconer/core/geom"
	"falconer/core/parcel/jaws"
	"falconer/core/profile"
	"falconer/drivers/board"
)

const (
	// Currents in amperes.
	stallCurrent   = 1.5
	runningCurrent = 0.15
	currentNoise   = 0.012

	potentiometerNoise = 0.7 // counts

	// A pad, in metres.
	padLength    = 0.06
	padThickness = 0.008
	padGive      = 0.001
)

// What the motor's two lags cover in a step. They are poles of 0.3 and 0.1 at the parcel paper's step of 0.1 s.
var rotorResponse, linkageResponse = geom.LagFraction(dt, 0.083), geom.LagFraction(dt, 0.043)

// gripper is the jaws and their motor.
type gripper struct {
	spec    profile.Gripper
	linkage jaws.Linkage
	chance  chance
	topRate float64 // rad/s, as drawn
	jammed  bool

	angle       float64
	rotor, rate float64 // as shares of topRate, before and after the linkage's lag
	current     float64
}

func newGripper(spec profile.Gripper, c chance) *gripper {
	return &gripper{spec: spec, linkage: spec.Linkage(), chance: c, topRate: geom.Radians(spec.RateDegPS) * c.spread(buildSpread)}
}

// step drives the motor. The jaws stop on a held object of the given width,
// which is zero for none. Nothing but the motor moves them: the gear locks.
func (g *gripper) step(drive, heldWidth float64) {
	stop := geom.Radians(g.spec.MaxDeg)
	if heldWidth > 0 {
		squeezed, _ := g.linkage.AngleFor(heldWidth - 2*padGive) // a valid parcel is well inside the jaws' range
		stop = min(stop, squeezed)
	}
	g.rotor += rotorResponse * (drive - g.rotor)
	g.rate += linkageResponse * (g.rotor - g.rate)
	next := g.angle + g.rate*g.topRate*dt
	if !g.jammed {
		g.angle = geom.Clamp(next, 0, stop)
	}
	if g.angle != next {
		g.rotor, g.rate = 0, 0
	}
	g.current = 0
	if drive != 0 {
		// What the rotor's back EMF does not cancel flows through the winding.
		g.current = stallCurrent*math.Abs(drive-g.rotor) + runningCurrent*math.Abs(g.rotor)
	}
}

func (g *gripper) gap() float64 { return g.linkage.Gap(g.angle) }

// closing is false for the last creep of a motor that is running down.
func (g *gripper) closing() bool { return g.rate > 0.01 }

// frame places the point midway between the pads.
func (g *gripper) frame(body geom.Pose) geom.Pose { return shifted(body, g.spec.PositionM.Vec()) }

// pads returns the left and right pad in the jaws' frame.
func (g *gripper) pads() [2]box {
	half := geom.V(padLength, padThickness, g.spec.PadHeightM).Scale(0.5)
	out := g.gap()/2 + half.Y
	return [2]box{{centre: geom.V(0, -out, 0), half: half}, {centre: geom.V(0, out, 0), half: half}}
}

// sense reads the potentiometer and the current sensor.
func (g *gripper) sense() (count uint16, amperes float64) {
	travel := float64(g.spec.ClosedCount-g.spec.OpenCount) * g.angle / geom.Radians(g.spec.MaxDeg)
	reading := float64(g.spec.OpenCount) + travel + g.chance.jitter(potentiometerNoise)
	amperes = g.current + g.chance.jitter(currentNoise)
	return uint16(math.Round(geom.Clamp(reading, 0, board.MaxCount))), max(0, amperes)
}
