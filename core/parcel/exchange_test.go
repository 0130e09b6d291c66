package parcel

import (
	"math/rand/v2"
	"testing"
	"time"

	"falconer/configs"
	"falconer/core/device"
	"falconer/core/flight"
	"falconer/core/geom"
	"falconer/core/profile"
	"falconer/core/task"
	"falconer/core/testkit"
)

func courier(sets ...string) *profile.Profile {
	return testkit.Must(configs.LoadProfile(configs.Options{Vehicle: "courier", Sets: sets}))
}

// newTick returns a flying vehicle's, at the origin.
func newTick(vehicle *profile.Profile) *task.Tick {
	navigator := flight.NewNavigator()
	return &task.Tick{
		Dt: 0.01, Flying: true, Readings: &device.Readings{}, Navigator: navigator, Pilot: flight.NewPilot(vehicle, &navigator.State),
		Say: func(device.Severity, string) {},
	}
}

// partner is a hovering carrier that may misbehave. While it is latched it rises with the vehicle.
type partner struct {
	stuck, refuses bool    // to let go; a stuck one says that it has
	mute           bool    // its answers to a release are lost
	latchS         float64 // that its latch takes to move
	deafFromS      float64 // its whole link is lost for the 3 s from then

	latched bool
	asked   device.Latch
	askedS  float64
}

func (p *partner) step(t *task.Tick, c *carrier) {
	now := t.Now.Seconds()
	c.live = now < p.deafFromS || now > p.deafFromS+3
	if !c.live {
		return
	}
	if latch := t.Commands.Carrier.Latch; latch != p.asked {
		p.asked, p.askedS = latch, now
	}
	answer := device.Accepted
	switch {
	case p.asked == device.LatchNone || now < p.askedS+p.latchS:
		answer = device.Unanswered
	case p.asked == device.LatchGrab:
		p.latched = true
	case p.refuses:
		answer = device.Refused
	default:
		p.latched = p.stuck
	}
	if p.mute && p.asked == device.LatchRelease {
		answer = device.Unanswered
	}
	t.Readings.Carrier = device.Carrier{Asked: p.asked, Answer: answer}
}

func TestAnExchangeLeavesTheParcelWithExactlyOneVehicle(t *testing.T) {
	vehicle, random := courier(), rand.New(rand.NewPCG(7, 8))
	ends := map[exchangeStage]int{}
	for range 100 {
		p := partner{
			stuck: random.IntN(4) == 0, refuses: random.IntN(4) == 0, mute: random.IntN(3) == 0,
			latchS: 3 * random.Float64(), deafFromS: 12*random.Float64() - 1, latched: true,
		}
		if p.stuck {
			p.deafFromS = 3600 // a blind pull cannot tell a stuck latch from an open one
		}
		tick, jaws := newTick(vehicle), newBench(1.0, 1.0)
		jaws.run(0.01, func() {})
		c := &carrier{armed: true, position: geom.Down(0.57)}
		e := newExchange(tick, vehicle, jaws.Gripper, c, geom.Vec3{})
		for !e.over() {
			tick.Now += 10 * time.Millisecond
			p.step(tick, c)
			tick.Pilot.Begin(tick.Dt, device.PX4)
			jaws.run(0.01, func() { e.step(tick, true) })
			moved := tick.Pilot.Setpoint().Velocity.Scale(tick.Dt)
			tick.Vehicle().Position = tick.Vehicle().Position.Add(moved)
			if p.latched {
				c.position = c.position.Add(moved)
			}
			if !p.latched && !jaws.Held() || tick.Now > time.Minute {
				t.Fatalf("%+v: at %v in stage %d, the jaws are %s", p, tick.Now, e.stage, jaws.State())
			}
		}
		if jaws.Held() == p.latched || jaws.Held() != (e.stage == taken) {
			t.Fatalf("%+v: ended in stage %d with the jaws %s", p, e.stage, jaws.State())
		}
		ends[e.stage]++
	}
	if ends[taken] < 20 || ends[returned] < 20 {
		t.Errorf("too few of one ending to test it: %v", ends)
	}
}
