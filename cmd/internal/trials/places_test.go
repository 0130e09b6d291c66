package trials

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/view"
)

// crowdedFields are missions with several like targets, each within a few metres of the next.
var crowdedFields = []struct{ vehicle, top, steps string }{
	{"courier", "", `{ do = "goto", north_m = 2, east_m = -2 },
		{ do = "grasp", north_m = 5.5, east_m = 0, height_m = 0.5 }, { do = "release", north_m = 4, east_m = 3, height_m = 1 },
		{ do = "wait", seconds = 1 },
		{ do = "grasp", north_m = 4, east_m = 0, height_m = 0.5 }, { do = "release", north_m = 2, east_m = 3, height_m = 0.5 }`},
	{"percher", "claws = 'perched'", `{ do = "perch", north_m = 3, east_m = 0, height_m = 1.5, heading_deg = 0 }, 
		{ do = "wait", seconds = 3 }, { do = "unperch" }, { do = "perch", north_m = 4.7, east_m = 0, height_m = 1.2, heading_deg = 0 },
		{ do = "wait", seconds = 3 }, { do = "unperch" }`},
	{"torchbearer", "", `{ do = "light", fire = "get", north_m = 5, east_m = 0, height_m = 1.5, heading_deg = 0 },
		{ do = "light", fire = "make", north_m = 5, east_m = 2, height_m = 1.5, heading_deg = 0 },
		{ do = "light", fire = "make", north_m = 5, east_m = 4, height_m = 1.2, heading_deg = 0 }`},
}

// watchPlaces fails the story if a grip, a letting go, a perching or a lighting
// happens anywhere but at the site of the phase that does it.
func (s *story) watchPlaces() {
	var held, perched bool
	s.eachTick = func() {
		now := s.snapshot()
		if !now.Running || now.PhaseIndex >= len(now.Phases) {
			return
		}
		site, at := now.Phases[now.PhaseIndex], now.Flight
		expectAtSite := func(what string, ahead float64) {
			miss := math.Hypot(at.NorthM+ahead-site.NorthM, at.EastM-site.EastM)
			s.expect(miss < 0.7, "%s at the site of %s, not %.1f m from it", what, site.Name, miss)
		}
		switch {
		case now.Gripper != nil && now.Gripper.Held != held:
			held = now.Gripper.Held
			expectAtSite("the jaws to work", 0)
		case now.Claw != nil && now.Claw.OnPerch != perched:
			perched = now.Claw.OnPerch
			if perched {
				expectAtSite("to perch", 0)
			}
		case now.Torch != nil && now.Torch.Lighting:
			expectAtSite("to light", now.Torch.TargetForwardM) // every torch is faced northward
		}
	}
}

// meddle sends one of the requests that change a mission's course, and reports whether a phase was skipped.
func (s *story) meddle(random *rand.Rand) (skipped bool) {
	verbs := []view.Verb{view.Hold, view.Hold, view.Skip, view.Repeat, view.Repeat, view.Nudge, view.Nudge, view.Tune}
	request := view.Request{From: tester, Verb: verbs[random.IntN(len(verbs))], Confirmed: true}
	request.Nudge = view.Offset{ForwardM: random.Float64() - 0.5, RightM: random.Float64() - 0.5, UpM: random.Float64() / 2}
	if request.Verb == view.Tune {
		request.Text, request.Value = s.snapshot().Tunables[0].Key, s.snapshot().Tunables[0].ProfileValue*(0.9+random.Float64()/5)
	}
	return s.send(request) == nil && request.Verb == view.Skip
}

func TestAMeddlingOperatorNeverSendsWorkToTheWrongPlace(t *testing.T) {
	seeds := uint64(3)
	if *thorough {
		seeds = 90
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random, field := rand.New(rand.NewPCG(seed, 1)), crowdedFields[seed%3]
			steps := `{ do = "takeoff", height_m = 2 }, ` + field.steps + `, { do = "return" }`
			s := newStory(t, setup{
				mission: missionOf(t, field.vehicle, "return_height_m = 3\n"+field.top, steps),
				seed:    seed + 1, sets: []string{"sim.autopilot=" + autopilots[seed%2]},
			})
			s.untilArmed()
			s.watchPlaces()
			var skipped bool
			for s.status().Running {
				s.expect(s.now < 10*time.Minute && !s.vehicle.World.Wrecked(), "the mission to get on")
				now, meddling := s.status(), s.now < 150*time.Second
				switch atRest := now.Waiting || now.Holding; {
				case meddling && now.PhaseIndex > 0 && (atRest && random.IntN(2) == 0 || random.IntN(25) == 0):
					skipped = s.meddle(random) || skipped
				case meddling && now.Flying && field.vehicle != "percher" && now.Phase != "land" && random.IntN(60) == 0:
					s.strike("takeover")
				case now.Next != "" && now.Next != view.Confirm: // that would vouch for a torch that does not burn
					_ = s.try(now.Next) // arming may be refused just after the motors have stopped
				}
				s.wait(time.Duration(random.IntN(1000)) * time.Millisecond)
			}
			s.endsSafely(view.OutcomeComplete)
			s.expect(skipped || s.verdict().Done, "every task to be done")
		})
	}
}

// breakOff flies the selected mission for a while, and then ends it early.
func (s *story) breakOff(random *rand.Rand) {
	s.play("a run", func(now view.Status) bool { return now.Running })
	end := s.now + time.Duration(random.IntN(50_000))*time.Millisecond
	s.play("the moment", func(now view.Status) bool { return s.now > end || ended(now) })
	switch now := s.status(); {
	case !now.Flying:
		s.ask(view.StopMotors)
	case now.Phase != "perch" && now.Phase != "unperch" && random.IntN(2) == 0:
		// A take-over that only the station sees.
		s.onRead = func(r *device.Readings) { r.Autopilot.Status.Value.Mode = device.ModeOther }
		s.wait(2 * time.Second)
		s.onRead = nil
	}
	s.windUp()
}

func TestAMissionOwesNothingToOneThatWasBrokenOff(t *testing.T) {
	missions := []string{"parcel", "relay", "perch", "walk", "handover"}
	seeds := uint64(3)
	if *thorough {
		seeds = 100
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			first, second := missions[seed%5], missions[seed/5%4]
			s := newStoryWithEveryMission(t, setup{
				mission: first, vehicle: "lab", seed: seed + 1, sets: []string{"sim.autopilot=" + autopilots[seed%2]},
			})
			s.breakOff(rand.New(rand.NewPCG(seed, 2)))
			if s.snapshot().Claw.OnPerch {
				t.Skip("it stays on its perch")
			}
			s.ask(view.OpenJaws)
			s.submit(view.Request{Verb: view.Select, Text: second}, "")
			s.wait(10 * time.Second)
			s.does()
		})
	}
}
