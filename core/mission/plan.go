package mission

import (
	"time"

	"falconer/core/device"
	"falconer/core/geom"
)

// Plan is a mission made ready to fly from one spot.
type Plan struct {
	Name         string
	Phases       []Phase
	ReturnHeight float64
	Flies        bool // false for a bench mission, which runs disarmed
	Unattended   bool
	Claws        device.ClawMode // at the start
	// Unplaced says why the plan cannot be flown yet, such as a point that
	// nobody has captured. It is empty when every site is known.
	Unplaced string
	Stands   []Stand // of the targets on the ground
}

// Stand is the space that a target takes, from the ground up, and that the landing gear must stay out of.
type Stand struct {
	Foot        geom.Vec3
	Radius, Top float64
}

// HeightToPass returns the top of the highest stand on the way between two places, or zero.
func (p *Plan) HeightToPass(from, to geom.Vec3) (height float64) {
	for _, stand := range p.Stands {
		if stand.between(from, to) {
			height = max(height, stand.Top)
		}
	}
	return height
}

// Spacing returns the level distance from a phase's parcel or perch to the nearest
// other that the camera could take for it, or zero if there is none.
func (p *Plan) Spacing(index int) (nearest float64) {
	const samePlaceM = 0.3 // as exact as a position need be
	own := p.Phases[index]
	for i, other := range p.Phases {
		var alike bool
		switch own.Kind {
		case ApproachParcel, Grasp:
			alike = other.Kind == Grasp || other.Kind == Release && i < index
		case ApproachPerch, Perch:
			alike = other.Kind == Perch
		}
		apart := other.Site.Position.Sub(own.Site.Position).Level().Norm()
		if alike && !other.Carrier && apart > samePlaceM && (nearest == 0 || apart < nearest) {
			nearest = apart
		}
	}
	return nearest
}

// between reports whether a straight line passes over or through the stand.
func (s Stand) between(from, to geom.Vec3) bool {
	along, toFoot := to.Sub(from).Level(), s.Foot.Sub(from).Level()
	nearest := geom.Clamp(toFoot.Dot(along.Unit()), 0, along.Norm())
	return toFoot.AddScaled(along.Unit(), -nearest).Norm() < s.Radius-rounding
}

// Phase is what one press of the next key starts.
type Phase struct {
	Kind     Kind
	Name     string
	Step     int // the index of the mission's step that it belongs to
	Site     Site
	Leg      float64         // metres from the site before
	Spacing  float64         // see [Plan.Spacing]; set as the phase starts
	Carrier  bool            // the parcel of this ApproachParcel or Grasp is on a flying carrier
	Duration time.Duration   // of Wait
	Distance float64         // of Walk
	Claws    device.ClawMode // of SwitchClaws
	Text     string          // what the operator must confirm before it starts; empty for nothing
}

// Site is where a phase happens, from the ground under the vehicle when the
// run began. It places the parcel's centre, the target torch's tip or the
// perch's top; for other phases, the landing gear.
type Site struct {
	Position geom.Vec3
	Heading  float64
	Oriented bool // Heading was given
}

// Kind is what a phase does.
type Kind string

// The kinds of phase. One that works on a target follows its approach, and
// shares its site.
const (
	Takeoff        Kind = "takeoff"
	Goto           Kind = "goto"
	Wait           Kind = "wait"
	ApproachParcel Kind = "approach parcel"
	Grasp          Kind = "grasp"
	Carry          Kind = "carry"
	Release        Kind = "release"
	ApproachTorch  Kind = "approach torch"
	GetFire        Kind = "get-fire"
	MakeFire       Kind = "make-fire"
	Stow           Kind = "stow"
	ApproachPerch  Kind = "approach perch"
	Perch          Kind = "perch"
	Unperch        Kind = "unperch"
	SwitchClaws    Kind = "switch-claws"
	Walk           Kind = "walk"
	Gate           Kind = "gate"
	Return         Kind = "return" // to above the arming point, at the return height
	Land           Kind = "land"
)

// Contact reports whether the phase touches something, lets go of something or
// opens the gas, and so needs an attached operator.
func (k Kind) Contact() bool {
	return k == Grasp || k == Release || k == Perch || k.NeedsGas()
}

// OnTarget reports whether the phase's site places a target, not the vehicle.
func (k Kind) OnTarget() bool {
	return k.Contact() || k == ApproachParcel || k == Carry || k == ApproachTorch || k == ApproachPerch
}

// NeedsGas reports whether the phase lights a torch.
func (k Kind) NeedsGas() bool { return k == GetFire || k == MakeFire }

// StartsMotors reports whether the vehicle must be armed afresh for the phase.
func (k Kind) StartsMotors() bool { return k == Takeoff || k == Unperch }

// Survey is what is known of the field when a plan is made. The zero Survey
// knows nothing, as when a file is checked at a desk.
type Survey struct {
	Here device.Sample[geom.LatLon]
	// Claws is their present mode. A mission that starts in the other switches them first.
	Claws    device.ClawMode
	Captured map[string]geom.Vec3 // named points, from the vehicle
}
