package gait

import "math"

// Odometer measures the distance walked from the legs' joints. It takes the
// lower foot to be planted, and cannot see that foot slip.
type Odometer struct {
	model          Model
	started        bool
	forward, depth [2]float64 // of each foot at the last update
	distance       float64
}

// NewOdometer returns an odometer that counts from its first update.
func NewOdometer(model Model) *Odometer { return &Odometer{model: model} }

// Update takes measured joints and returns the total distance so far in
// metres, positive forward. Joints that are not finite are ignored.
func (o *Odometer) Update(legs [2]Leg) (distance float64) {
	var forward, depth [2]float64
	for i, leg := range legs {
		forward[i], depth[i] = o.model.Foot(leg)
		if math.IsNaN(forward[i]) {
			return o.distance
		}
	}
	if o.started {
		// Both ends of the interval count, since the feet may have changed within it.
		planted := 0
		if depth[1]+o.depth[1] > depth[0]+o.depth[0] {
			planted = 1
		}
		o.distance += o.forward[planted] - forward[planted]
	}
	o.started, o.forward, o.depth = true, forward, depth
	return o.distance
}
