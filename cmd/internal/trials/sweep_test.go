package trials

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"falconer/core/mission"
	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/core/view"
	"falconer/drivers/sim"
)

var (
	sweepTrials = flag.Int("sweep", 0, "fly this many trials of a sweep, instead of a sample")
	sweepOnly   = flag.String("sweep-only", "", "of those, fly only the ones whose FAULT/PHASE matches this regular expression")
)

// phaseSpans returns a mission's plan, and how long each phase takes on each autopilot with no fault.
func phaseSpans(t *testing.T, name string) (plan mission.Plan, spans map[string][]time.Duration) {
	spans = map[string][]time.Duration{}
	for _, autopilot := range autopilots {
		s := newStory(t, setup{mission: name, sets: []string{"sim.autopilot=" + autopilot}})
		s.untilArmed()
		plan, _ = s.station.Plan()
		spans[autopilot] = make([]time.Duration, len(plan.Phases))
		s.eachTick = func() {
			if now := s.status(); now.Running {
				spans[autopilot][now.PhaseIndex] += station.Period
			}
		}
		s.finish()
	}
	return plan, spans
}

// strikeInPhase strikes at a share of the phase's usual span. If this seed's
// phase ends before that, it flies again and strikes at that share of what it took.
func (k *strike) strikeInPhase(ctx context.Context, phase int, share float64, span time.Duration) error {
	for range 2 {
		var began time.Duration
		after := time.Duration(share * float64(span))
		err := k.fly(ctx, func(now time.Duration, status view.Status) cue {
			switch {
			case status.Running && status.PhaseIndex == phase:
				began = cmp.Or(began, now)
				span = now - began
				if span >= after {
					return strikeNow
				}
			case began > 0:
				return callOff
			}
			return flyOn
		})
		if err != nil || k.struck > 0 {
			return err
		}
	}
	return nil
}

// flyAll runs the jobs on every core.
func flyAll(t *testing.T, jobs []func() error) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, job := range jobs {
		group.Go(job)
	}
	testkit.Check(t, group.Wait())
}

// sweep goes round every fault, then every phase, then both autopilots. The
// sample takes a few from all over that order.
func sweep(t *testing.T, name string, faults []string, sample int) {
	const sampleStride = 167
	plan, spans := phaseSpans(t, name)
	count, stride, only := *sweepTrials, 1, regexp.MustCompile(*sweepOnly)
	if count == 0 {
		count, stride = sample, sampleStride
	}
	var strikes []*strike
	var places []string
	var jobs []func() error
	for n := range count {
		i := n * stride
		fault, round := i%len(faults), i/len(faults)
		phase := round % len(plan.Phases)
		autopilot := autopilots[(round/len(plan.Phases)+fault+phase)%2]
		k := &strike{mission: name, fault: faults[fault], seed: uint64(i + 1), autopilot: autopilot}
		if !only.MatchString(k.fault + "/" + plan.Phases[phase].Name) {
			continue
		}
		share := rand.New(rand.NewPCG(k.seed, 0)).Float64()
		strikes, places = append(strikes, k), append(places, "in "+plan.Phases[phase].Name)
		jobs = append(jobs, func() error { return k.strikeInPhase(t.Context(), phase, share, spans[k.autopilot][phase]) })
	}
	flyAll(t, jobs)

	var total tally
	troubled := map[string]int{}
	for i, k := range strikes {
		total.add(t, k, places[i])
		if k.noticed {
			troubled[k.fault]++
		}
	}
	t.Logf("trials that each fault troubled: %v", troubled)
	t.Log(&total)
}

func TestEveryFaultInEveryPhaseOfTheTourIsSafe(t *testing.T) { sweep(t, "tour", sim.FaultNames(), 6) }

// The tour has no carrier, so the carrier's faults do nothing there.
func TestEveryCarrierFaultInEveryPhaseOfAHandoverIsSafe(t *testing.T) {
	sweep(t, "handover", []string{"carrier-loss", "carrier-stuck", "carrier-refuses"}, 2)
}

// The moments that matter on a perch are so short that the tour's sweep seldom meets them.
func TestFaultsAimedAtThePerchAreSafe(t *testing.T) {
	const sample = 6
	aims := []struct {
		phase, detail string
		before, after time.Duration
	}{
		{"perch", touchdown, 1500 * time.Millisecond, 3 * time.Second},
		{"unperch", "climbing", 2 * time.Second, 0},
	}
	faults := []string{"pilot-takeover", "link-loss", "gust", "pose-freeze", "estimator-jump", "camera-loss"}
	only := regexp.MustCompile(*sweepOnly)
	var total tally
	for i := range cmp.Or(*sweepTrials, sample) {
		round := i / len(faults)
		aim := aims[round%len(aims)]
		k := &strike{mission: shortPerch, fault: faults[i%len(faults)], seed: uint64(i + 1), autopilot: autopilots[(round/len(aims)+i)%2]}
		if !only.MatchString(k.fault + "/" + aim.phase) {
			continue
		}
		offset := time.Duration(rand.New(rand.NewPCG(k.seed, 0)).Int64N(int64(aim.before+aim.after))) - aim.before
		due := k.moment(t, 0, aim.phase, aim.detail)
		err := k.fly(t.Context(), func(now time.Duration, _ view.Status) cue {
			if due > 0 && now >= due+offset {
				return strikeNow
			}
			return flyOn
		})
		testkit.Check(t, err)
		total.add(t, k, fmt.Sprintf("%+.2f s from %q", offset.Seconds(), aim.detail))
	}
	t.Log(&total)
}
