package sim

import (
	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/mission"
	"falconer/core/profile"
)

// Temperatures are °C and times seconds.
const (
	igniterDelay = 0.3
	// A flame-out waits for a flame this old, so that the station has seen it.
	flameOutAge = 2.0
	signalRange = 3.0 // m, within which a lit target's radio is heard

	ambient           = -10.0
	flameHeat         = 800.0
	neighbourHeat     = 200.0 // above ambient, at a burning target's fire point
	thermocoupleLag   = 1.5
	thermocoupleNoise = 2.0
	thermocoupleEvery = 0.1

	cabinStart = 12.0
	cabinLag   = 600.0
	heaterRise = 45.0 // above ambient, in the end
	cabinNoise = 0.1
)

// What the two lags cover in a step.
var thermocoupleResponse, cabinResponse = geom.LagFraction(dt, thermocoupleLag), geom.LagFraction(dt, cabinLag)

// torch is the vehicle's own gas, flame and heated cabin.
type torch struct {
	spec   profile.Torch
	chance chance

	valveSticks, heaterDead, flameOutDue bool

	mainOpen, gas, lit           bool    // gas flows only if the safety valve is open too
	sparking, unlitFor, burntFor float64 // s without a break
	targetLit                    bool    // its signal is heard

	probe, cabin        float64
	reading, readingAge float64 // the converter's last value of probe
}

func newTorch(spec profile.Torch, c chance) *torch {
	return &torch{spec: spec, chance: c, probe: ambient, reading: ambient, cabin: cabinStart + c.within(1)}
}

// step advances with the board's outputs and the tip's place in the world.
func (t *torch) step(outputs device.TorchCommand, tip, wind geom.Vec3, targets []*target) {
	t.mainOpen = outputs.Valve || t.mainOpen && t.valveSticks
	t.gas = t.mainOpen && (outputs.Valve || outputs.Prove || !t.spec.SafetyValve)
	t.sparking = lasted(t.sparking, t.gas && outputs.Igniter && t.spec.Igniter)
	t.lit = t.gas && (t.lit || t.sparking >= igniterDelay)
	if t.flameOutDue && t.burntFor >= flameOutAge {
		t.lit, t.sparking, t.flameOutDue = false, 0, false
	}
	warmth := t.exchangeHeat(tip, wind, targets)
	t.unlitFor = lasted(t.unlitFor, t.gas && !t.lit)
	t.burntFor = lasted(t.burntFor, t.lit)

	surroundings := ambient + neighbourHeat*warmth
	if t.lit {
		surroundings = flameHeat
	}
	t.probe += thermocoupleResponse * (surroundings - t.probe)
	t.readingAge += dt
	if t.readingAge >= thermocoupleEvery {
		t.reading = t.probe + t.chance.jitter(thermocoupleNoise)
		t.readingAge -= thermocoupleEvery
	}

	settled := ambient
	if outputs.Heater && !t.heaterDead {
		settled += heaterRise
	}
	t.cabin += cabinResponse * (settled - t.cabin)
}

// exchangeHeat lets the flame cross to or from the nearest target, and returns
// the flux that reaches the tip from a burning one.
func (t *torch) exchangeHeat(tip, wind geom.Vec3, targets []*target) (warmth float64) {
	near := nearest(targets, tip)
	t.targetLit = false
	for _, other := range targets {
		flux := 0.0
		if other == near {
			flux = other.flux(tip, wind)
		}
		if other.kind == mission.GetFire {
			warmth += flux
			if !t.gas || t.lit {
				flux = 0
			}
			t.lit = other.warm(flux) || t.lit
			continue
		}
		if !t.lit {
			flux = 0
		}
		other.warm(flux)
		// A torch that the plan lights and later takes fire from is two targets in one place.
		faced := other == near || near.kind == mission.GetFire && near.mooring == other.mooring
		t.targetLit = t.targetLit || faced && other.passed && other.pose.Position.Sub(tip).Norm() < signalRange
	}
	return warmth
}

// lasted returns for how many seconds a condition has held without a break, one step on.
func lasted(before float64, holds bool) float64 {
	if !holds {
		return 0
	}
	return before + dt
}
