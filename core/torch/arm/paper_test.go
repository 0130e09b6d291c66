package arm

import "falconer/core/geom"

// paper returns the torch paper's arm. The paper gives no link masses or joint
// limits, so those are assumed.
func paper() Model {
	return Model{
		Base:            geom.V(0.30, 0, 0),
		Lengths:         [4]float64{0.10, 0.40, 0.20, 0.53},
		Bend:            geom.Radians(45),
		LinkMasses:      [3]float64{1.5, 1.2, 0.8},
		TorchMass:       1.5,
		TorchLength:     0.80,
		Min:             Joints{geom.Radians(-90), geom.Radians(-135), geom.Radians(-20)},
		Max:             Joints{geom.Radians(90), geom.Radians(10), geom.Radians(110)},
		MaxRate:         1.5,
		MaxAcceleration: 10,
		Workspace:       Workspace{Height: 0.70, Azimuth: geom.Radians(40), MinRadius: 0.65, MaxRadius: 0.95},
	}
}
