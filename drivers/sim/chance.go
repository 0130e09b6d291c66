package sim

import (
	"hash/fnv"
	"math"
	"math/rand/v2"

	"falconer/core/geom"
	"falconer/drivers/sim/noise"
)

// chance is one part's own random stream, so that what one part draws never
// shifts another's. The errors that it draws are all zero in an ideal world.
type chance struct {
	*rand.Rand
	errorScale float64
}

func newChance(seed uint64, part string, ideal bool) chance {
	name := fnv.New64a()
	name.Write([]byte(part))
	c := chance{Rand: rand.New(rand.NewPCG(seed, name.Sum64())), errorScale: 1}
	if ideal {
		c.errorScale = 0
	}
	return c
}

// spread returns a factor from 1 ± fraction.
func (c chance) spread(fraction float64) float64 { return noise.Spread(c.Rand, c.errorScale*fraction) }

// within returns a uniform error of at most limit either way.
func (c chance) within(limit float64) float64 { return limit * (c.spread(1) - 1) }

// withinEach returns such an error on each axis.
func (c chance) withinEach(limit float64) geom.Vec3 {
	return geom.V(c.within(limit), c.within(limit), c.within(limit))
}

// jitter returns a normal error.
func (c chance) jitter(deviation float64) float64 { return c.errorScale * deviation * c.NormFloat64() }

// mishap reports whether something with the given probability goes wrong.
func (c chance) mishap(probability float64) bool { return c.Float64() < c.errorScale*probability }

// angle returns any heading or phase. It is no error, so an ideal world has it too.
func (c chance) angle() float64 { return geom.Wrap(2 * math.Pi * c.Float64()) }
