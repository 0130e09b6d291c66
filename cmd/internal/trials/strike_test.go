package trials

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"falconer/cmd/internal/vehicle"
	"falconer/core/device"
	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/core/view"
)

// strike is one trial with one fault, at a moment that is found in flight.
type strike struct {
	mission, fault, autopilot string
	seed                      uint64

	at      time.Duration // into the run, as `run --fault` counts it
	struck  time.Duration // on the flight's clock; zero if it never did
	noticed bool          // an alarm followed, or the mission was not completed
	result  Result
	aloft   bool        // the motors still ran at the end
	last    view.Status // as the script gave up or finished
}

func (k *strike) String() string {
	return fmt.Sprintf("falconer run %s --seed %d --set sim.autopilot=%s --fault %s@%.3f",
		k.mission, k.seed, k.autopilot, k.fault, k.at.Seconds())
}

// cue is what a watcher of a trial wants done.
type cue int

const (
	flyOn cue = iota
	strikeNow
	callOff
)

// fly shows the watcher every other tick, until it has the fault strike or calls the trial off.
func (k *strike) fly(ctx context.Context, watch func(now time.Duration, status view.Status) cue) error {
	// pilotWait is how much longer a vehicle that is left in the air must stay out of harm.
	const pilotWait = time.Minute
	p, m, err := setup{mission: k.mission, sets: []string{"sim.autopilot=" + k.autopilot}}.read()
	if err != nil {
		return err
	}
	plan, err := vehicle.SimulatedPlan(p, m)
	if err != nil {
		return err
	}
	f, err := newFlight(p, m, k.seed, nil)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	f.devices = &tap{Devices: f.devices, onWrite: func(*device.Commands) {
		if k.noticed || ctx.Err() != nil || f.now%(2*station.Period) != 0 {
			return
		}
		if k.struck > 0 {
			k.noticed = f.now%(20*station.Period) == 0 && len(f.station.Snapshot().Alarms) > 0
			return
		}
		switch watch(f.now, f.station.Status()) {
		case strikeNow:
			k.struck = f.now
			k.at, err = f.vehicle.World.Strike(k.fault)
		case callOff:
			cancel()
		case flyOn:
		}
	}}
	k.result = f.judge(ctx, plan)
	k.aloft, k.last = f.vehicle.World.Armed(), f.station.Status()
	if k.struck > 0 && k.aloft && k.result.Safe {
		f.idle(pilotWait)
		if verdict := f.vehicle.World.Verdict(); !verdict.Safe {
			k.result.Safe, k.result.Reason = false, "left in the air, then "+verdict.Reason
		}
	}
	k.noticed = k.struck > 0 && (k.noticed || !k.result.Success)
	return cmp.Or(err, f.vehicle.Close())
}

// moment returns when the trial, flown with no fault, first comes to show a
// detail at or after a time. It is zero if it never does.
func (k strike) moment(t *testing.T, from time.Duration, phase, detail string) (found time.Duration) {
	k.struck, k.noticed = 0, false
	var showing bool
	err := k.fly(t.Context(), func(now time.Duration, status view.Status) cue {
		shown := showing
		showing = status.Phase == phase && status.Detail == detail
		if showing && !shown && now >= from {
			found = now
			return callOff
		}
		return flyOn
	})
	testkit.Check(t, err)
	return found
}

// touchdown is what the perch phase shows from a centimetre above the rod.
const touchdown = "unloading the thrust"

// beyondTheStation says for how long before touchdown a fault can bring the
// claws onto the rod wrongly, while the station may not act, cannot be heard or
// is too late. These are the windows in docs/safety.md.
var beyondTheStation = map[string]time.Duration{
	"pilot-takeover": 800 * time.Millisecond,
	"link-loss":      800 * time.Millisecond,
	"gust":           100 * time.Millisecond,
}

// excused reports whether an unsafe trial met the perch after a fault in its window.
func (k *strike) excused(t *testing.T) bool {
	window, listed := beyondTheStation[k.fault]
	if !listed || k.struck == 0 || !strings.Contains(k.result.Reason, "the perch") {
		return false
	}
	due := k.moment(t, k.struck, "perch", touchdown)
	return due > 0 && due-k.struck <= window
}

// tally counts how trials ended.
type tally struct{ trials, unsafe, excused, aloft, unnoticed, missed int }

// add fails the test for any ending but those that the docs own up to.
func (c *tally) add(t *testing.T, k *strike, where string) {
	t.Helper()
	c.trials++
	switch {
	case !k.result.Safe && k.excused(t):
		c.unsafe++
		c.excused++
		t.Logf("%s %s is UNSAFE, and beyond the station: %s", k, where, k.result.Reason)
	case !k.result.Safe:
		c.unsafe++
		t.Errorf("%s %s: %s", k, where, k.result.Reason)
	case k.struck == 0:
		c.missed++
		t.Errorf("%s %s never struck: %s", k, where, k.result.Reason)
	case k.aloft && k.fault == "pose-freeze" && k.last.TakenOver:
		c.aloft++ // with no position the station cannot fly off a target, and must not land on it
	case k.aloft:
		t.Errorf("%s %s leaves the motors running: %s; %s", k, where, k.result.Reason, k.last.Prompt)
	case !k.noticed:
		c.unnoticed++
	}
}

func (c *tally) String() string {
	return fmt.Sprintf("%d trials: %d unsafe (%d at touchdown on the perch, beyond the station), %d left hovering for the pilot, "+
		"%d untroubled by their fault, %d never struck", c.trials, c.unsafe, c.excused, c.aloft, c.unnoticed, c.missed)
}
