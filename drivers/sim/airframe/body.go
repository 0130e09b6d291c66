// Package airframe simulates a multirotor as a rigid body in gusty wind, with
// its arm, its load, the ground and a perch. It holds the true state, which
// only simulated sensors and the judge of a trial may read.
package airframe

import (
	"math"
	"math/rand/v2"

	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/torch/arm"
	"falconer/drivers/sim/noise"
)

const (
	rotorLag = 0.04 // s
	spread   = 0.1  // of mass and rotor lag between trials
	gustTime = 2.0  // s
	// fullAuthority is the share of full thrust below which torque runs short:
	// rotors make torque by differing, and none can push downward.
	fullAuthority = 0.4
)

// Wrench is what the rotors are asked for.
type Wrench struct {
	Thrust float64   // N, upward along the body's third axis
	Torque geom.Vec3 // N·m, in the body frame
}

// State is the truth about the body. The ground is at z = 0.
type State struct {
	// Position, Velocity and Acceleration are those of the bare airframe's
	// centre of mass, in the world frame.
	Position, Velocity, Acceleration geom.Vec3
	Attitude                         geom.Mat3
	Rate                             geom.Vec3 // in the body frame
	Resting                          bool      // on the ground or a perch
	OnPerch                          bool
	Wind                             geom.Vec3
}

// Body is one vehicle.
type Body struct {
	spec       Spec
	mass       float64   // as drawn, without a load
	inertia    geom.Mat3 // of the bare airframe, as drawn
	lag        float64
	gearHeight float64
	loadPoint  geom.Vec3 // in the body frame
	loadLever  geom.Mat3 // its skew matrix squared, which is minus the inertia of a kilogram there
	meanWind   geom.Vec3
	gusts      *noise.GaussMarkov

	state  State
	rotors Wrench // what they deliver
	arm    arm.Inertia
	load   float64
	push   geom.Vec3
	pull   Strain
	claws  claws
	crash  string
}

// New stands a vehicle on the ground at the origin, heading north.
func New(p *profile.Profile, rng *rand.Rand) *Body {
	spec := Nominal(p)
	heaviness := noise.Spread(rng, spread)
	wind := p.Sim.WindMps
	if p.Sim.Ideal() {
		wind = 0
	}
	lever := geom.Skew(p.Gripper.PositionM.Vec())
	b := &Body{
		spec:       spec,
		mass:       spec.Mass * heaviness,
		inertia:    geom.Diagonal(spec.Inertia.Scale(heaviness)),
		lag:        rotorLag * noise.Spread(rng, spread),
		gearHeight: p.Vehicle.GearHeightM,
		loadPoint:  p.Gripper.PositionM.Vec(),
		loadLever:  lever.Mul(lever),
		meanWind:   geom.FromYaw(2 * math.Pi * rng.Float64()).Apply(geom.V(wind, 0, 0)),
		gusts:      noise.NewGaussMarkov(rng, geom.V(0.2, 0.2, 0.1).Scale(wind), gustTime),
		claws:      newClaws(p.Claw),
	}
	b.state = State{Position: geom.Down(-b.gearHeight), Attitude: geom.Identity(), Resting: true, Wind: b.meanWind}
	return b
}

// State returns the true state.
func (b *Body) State() State { return b.state }

// Crash says how the vehicle first came to harm, or is empty.
func (b *Body) Crash() string { return b.crash }

// SetArm gives the arm's inertia for the coming steps. The arm's mass is
// already part of the vehicle's.
func (b *Body) SetArm(inertia arm.Inertia) { b.arm = inertia }

// SetLoad sets the mass carried in the gripper; zero is none.
func (b *Body) SetLoad(kg float64) { b.load = kg }

// Push sets an outside force on the centre, in newtons in the world frame. It
// acts until it is set to zero.
func (b *Body) Push(force geom.Vec3) { b.push = force }

// Step advances by dt seconds with the rotors asked for the given wrench.
func (b *Body) Step(dt float64, wrench Wrench) {
	b.blow(dt)
	b.spinRotors(dt, wrench)
	before := b.state.Velocity
	loads := b.loads()
	pressing := b.state.Attitude.Apply(loads.force).Z >= 0
	latched := b.claws.latched(dt, loads.force.Z, b.state.OnPerch)

	switch {
	case latched, pressing && b.state.OnPerch:
		b.pivot(dt, loads)
	case pressing && b.state.Resting:
		b.stand(dt)
	default:
		b.fly(dt, loads)
		b.meetPerch(loads)
		b.meetGround()
	}
	// Taken from the velocity so that an accelerometer feels every impact.
	b.state.Acceleration = b.state.Velocity.Sub(before).Scale(1 / dt)
}

// Place moves the body to a pose over dt seconds, in place of [Body.Step], as
// a hand or the legs do. It takes the body off a perch and judges no contact.
func (b *Body) Place(position geom.Vec3, attitude geom.Mat3, dt float64) {
	b.blow(dt)
	b.spinRotors(dt, Wrench{})
	s := &b.state
	velocity := position.Sub(s.Position).Scale(1 / dt)
	s.Acceleration = velocity.Sub(s.Velocity).Scale(1 / dt)
	s.Rate = rateBetween(s.Attitude, attitude, dt)
	s.Position, s.Velocity, s.Attitude = position, velocity, attitude
	s.Resting, s.OnPerch = b.clearance() <= standingGap, false
	b.claws.around = false
}

func (b *Body) blow(dt float64) { b.state.Wind = b.meanWind.Add(b.gusts.Step(dt)) }

func (b *Body) spinRotors(dt float64, asked Wrench) {
	thrust := geom.Clamp(asked.Thrust, 0, b.spec.MaxThrust)
	limit := b.spec.MaxTorque.Scale(min(1, thrust/(fullAuthority*b.spec.MaxThrust)))
	torque := geom.V(
		geom.Clamp(asked.Torque.X, -limit.X, limit.X),
		geom.Clamp(asked.Torque.Y, -limit.Y, limit.Y),
		geom.Clamp(asked.Torque.Z, -limit.Z, limit.Z),
	)
	fraction := geom.LagFraction(dt, b.lag)
	b.rotors.Thrust += fraction * (thrust - b.rotors.Thrust)
	b.rotors.Torque = b.rotors.Torque.Toward(torque, fraction)
}

func (b *Body) wreck(how string) {
	if b.crash == "" {
		b.crash = how
	}
}

// rateBetween returns the body rate that turns one attitude into another in dt.
func rateBetween(from, to geom.Mat3, dt float64) geom.Vec3 {
	turn := from.Transpose().Mul(to)
	return turn.Vee().Unit().Scale(turn.Angle() / dt)
}

// Strain is a force in N and a torque in N·m, both in the world frame.
type Strain struct{ Force, Torque geom.Vec3 }

// Opposite returns the strain on the other of two joined bodies.
func (s Strain) Opposite() Strain { return Strain{s.Force.Scale(-1), s.Torque.Scale(-1)} }

// Pull sets an outside strain on the load's place. It acts until it is set to zero.
func (b *Body) Pull(strain Strain) { b.pull = strain }

// ShareWind gives the body another's mean wind. Its gusts stay its own.
func (b *Body) ShareWind(other *Body) { b.meanWind = other.meanWind }

// Hover puts the body at rest in the air.
func (b *Body) Hover(pose geom.Pose) {
	b.state = State{Position: pose.Position, Attitude: pose.Rotation, Wind: b.meanWind}
	b.rotors = Wrench{Thrust: b.Mass() * geom.Gravity}
}

// Mass returns the true mass with the load.
func (b *Body) Mass() float64 { return b.mass + b.load }

// Radius returns the distance from the centre to the rotors' tips.
func (b *Body) Radius() float64 { return referenceSpan * b.spec.size }

// Pose places the body frame in the world.
func (s State) Pose() geom.Pose { return geom.Pose{Rotation: s.Attitude, Position: s.Position} }

// VelocityAt returns the velocity of a point of the world that moves with the body.
func (s State) VelocityAt(point geom.Vec3) geom.Vec3 {
	return s.Velocity.Add(s.Attitude.Apply(s.Rate).Cross(point.Sub(s.Position)))
}
