package autopilot

import (
	"time"

	"falconer/core/geom"
	"falconer/drivers/sim/airframe"
)

const idealDelay = 100 * time.Millisecond

// idealVehicle is the parcel paper's model: it stays level, takes on a
// commanded velocity one sample later and turns at the commanded rate at once.
type idealVehicle struct {
	groundZ   float64 // of its centre, standing
	commanded geom.Vec3
	flown     geom.Vec3

	// pending is a ring with room for the delay at steps of 1 ms or longer.
	pending     [128]delayedVelocity
	first, size int
}

type delayedVelocity struct {
	velocity geom.Vec3
	due      time.Duration
}

func (v *idealVehicle) reset() { *v = idealVehicle{groundZ: v.groundZ} }

func (v *idealVehicle) move(now time.Duration, dt float64, wanted target, body *airframe.Body) {
	if wanted.accelerationOnly {
		v.commanded = v.commanded.AddScaled(wanted.acceleration, dt)
	} else {
		v.commanded = wanted.velocity
	}
	for v.size > 0 && (v.pending[v.first].due <= now || v.size == len(v.pending)) {
		v.flown = v.pending[v.first].velocity
		v.first, v.size = (v.first+1)%len(v.pending), v.size-1
	}
	v.pending[(v.first+v.size)%len(v.pending)] = delayedVelocity{velocity: v.commanded, due: now + idealDelay}
	v.size++

	state := body.State()
	position := state.Position.AddScaled(v.flown, dt)
	if position.Z >= v.groundZ {
		position.Z, v.commanded.Z = v.groundZ, min(v.commanded.Z, 0)
	}
	body.Place(position, geom.FromYaw(state.Attitude.Yaw()+wanted.yawRate*dt), dt)
}
