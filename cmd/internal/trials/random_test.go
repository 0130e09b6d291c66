package trials

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/view"
	"falconer/drivers/sim"
)

var everyVerb = []view.Verb{
	view.Arm, view.Disarm, view.Next, view.Auto, view.Hold, view.Hold, view.Land, view.Return, view.Resume,
	view.Confirm, view.Abort, view.GasOff, view.OpenJaws, view.Take, view.Give, view.Mark, view.Select, view.Capture,
	view.StopMotors, view.Engage, view.Repeat, view.Skip, view.Nudge, view.Nudge, view.Jog, view.Tune,
	view.SetParameter, view.RecordStart, view.RecordStop,
}

func randomRequest(random *rand.Rand, snapshot *view.Snapshot) view.Request {
	about := func(most float64) float64 { return most * (2*random.Float64() - 1) }
	request := view.Request{From: tester, Verb: everyVerb[random.IntN(len(everyVerb))], Confirmed: random.IntN(8) > 0}
	switch request.Verb {
	case view.Nudge:
		request.Nudge = view.Offset{ForwardM: about(0.7), RightM: about(0.7), UpM: about(0.7), TurnDeg: about(50)}
	case view.Jog:
		request.Text, request.Value = snapshot.Joints[random.IntN(len(snapshot.Joints))].Name, about(12)
	case view.Tune:
		tunable := snapshot.Tunables[random.IntN(len(snapshot.Tunables))]
		request.Text, request.Value = tunable.Key, tunable.Least+1.1*random.Float64()*(tunable.Most-tunable.Least)
	case view.Select:
		request.Text = snapshot.Mission
	case view.SetParameter:
		request.Text, request.Value = "MIS_TAKEOFF_ALT", 2
	}
	return request
}

// promises checks on every tick what no request or fault may bring about.
type promises struct {
	*story
	request           view.Request // of this tick
	aborted           bool         // and the gas has not been freed since
	held, mayOpenJaws bool
	phase             string // of the tick before
}

func (p *promises) submit(request view.Request) error {
	p.request = request
	err := p.send(request)
	p.request = view.Request{}
	if verb := request.Verb; err == nil && verb == view.Abort {
		p.aborted = true
		p.check()
	} else if err == nil && (verb == view.Resume || verb == view.Arm || verb == view.Engage) {
		p.aborted = false
	}
	return err
}

func (p *promises) check() {
	sent, now := p.commands, p.station.Snapshot()
	if sent.Flight.Order == device.OrderArm {
		p.expect(p.request.Verb == view.Arm && p.request.Confirmed, "arming only when confirmed")
		p.expect(!slices.ContainsFunc(now.Checks, func(check view.Check) bool { return !check.OK }), "arming only with every check passed")
		for _, link := range p.readings.Links {
			p.expect(link.Fault == "", "arming only with every device, not without the %s", link.Name)
		}
		p.expect(p.readings.Autopilot.Motion.Fresh(p.now, time.Second/2), "arming only with a position")
		p.expect(!p.vehicle.Disturbance().DiskFull, "arming only with a log")
	}
	p.expect(!p.aborted || !sent.Torch.Valve && !sent.Torch.Prove, "no gas after an abort")
	if now.Gripper == nil {
		return
	}
	releasing := p.phase == "release" && !now.Waiting && !now.Holding
	p.mayOpenJaws = p.held && (p.mayOpenJaws || releasing && sent.JawDrive < 0 || p.request.Verb == view.OpenJaws && !now.Armed)
	p.expect(!p.held || sent.JawDrive >= 0 || p.mayOpenJaws, "a load to be let go only in a release, or by open-jaws on the ground")
	p.held, p.phase = now.Gripper.Held, now.Phase
}

func TestRandomRequestsAndFaultsBreakNoPromise(t *testing.T) {
	missions := []string{"parcel", "relay", "perch", "walk", "tour"}
	seeds := uint64(20)
	if *thorough {
		seeds = 400
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			c := setup{mission: missions[seed%5], seed: seed + 1, sets: []string{"sim.autopilot=" + autopilots[seed%2]}}
			vehicle, _ := c.load(t)
			var mayTopple bool
			for range 2 {
				fault := sim.Fault{Name: sim.FaultNames()[random.IntN(len(sim.FaultNames()))]}
				if _, err := sim.New(vehicle, 1, []sim.Fault{fault}); err == nil && fault.Name != "operator-loss" {
					c.faults = append(c.faults, fmt.Sprintf("%s@%.2f", fault.Name, 1+50*random.Float64()))
					_, topples := beyondTheStation[fault.Name]
					mayTopple = mayTopple || topples
				}
			}
			t.Log(c)
			s := newStory(t, c)
			s.watchInvariants()
			p, invariants := &promises{story: s}, s.eachTick
			s.eachTick = func() {
				invariants()
				p.check()
			}
			mustBeSafe := p.harass(random)
			s.eachTick = invariants
			s.windUp()
			verdict := s.verdict()
			s.expect(!mustBeSafe || verdict.Safe || mayTopple && strings.Contains(verdict.Reason, "the perch"), "a safe verdict")
		})
	}
}

// harass sends requests for a minute, and reports whether none asked for harm.
func (p *promises) harass(random *rand.Rand) (harmless bool) {
	harmless = true
	for p.now < time.Minute && !p.vehicle.World.Wrecked() {
		// Some requests follow within a tick or two, to meet orders in mid-flight.
		p.wait(time.Duration(random.IntN([]int{30, 3000}[min(1, random.IntN(3))])) * time.Millisecond)
		now := p.station.Snapshot()
		switch request := randomRequest(random, now); {
		case now.Next != "" && random.IntN(3) > 0:
			if p.submit(view.Request{From: tester, Verb: now.Next, Confirmed: true}) != nil && p.status().Next == now.Next {
				p.fail("%s is offered and refused", now.Next)
			}
		case p.submit(request) == nil:
			harmless = harmless && request.Verb != view.OpenJaws && (request.Verb != view.StopMotors || !now.Armed)
		}
	}
	return harmless
}
