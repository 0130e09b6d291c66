package main

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"falconer/core/testkit"
	"falconer/core/view"
)

var soakLength = flag.Duration("soak", 0, "how long TestSoak flies, as in 1h")

// census is what the station holds at a moment when no console is attached.
type census struct{ memoryMB, goroutines, files float64 }

// growth names whatever is higher in the last quarter of the censuses than in
// the second. The first quarter is left for every buffer to fill.
func growth(censuses []census) (grown []string, summary string) {
	quarter := len(censuses) / 4
	early, late := censuses[quarter:2*quarter], censuses[len(censuses)-quarter:]
	for _, resource := range []struct {
		name string
		of   func(census) float64
		// slack is the collector's swing, or a session that is still closing and an open run.
		slack float64
	}{
		{"resident MB", func(c census) float64 { return c.memoryMB }, 2},
		{"goroutines", func(c census) float64 { return c.goroutines }, 1},
		{"open files", func(c census) float64 { return c.files }, 1},
	} {
		median := func(part []census) float64 {
			sorted := slices.SortedFunc(slices.Values(part), func(a, b census) int { return cmp.Compare(resource.of(a), resource.of(b)) })
			return resource.of(sorted[len(sorted)/2])
		}
		before, after := median(early), median(late)
		summary += fmt.Sprintf("\n%s: %.1f, then %.1f", resource.name, before, after)
		if after > before+resource.slack {
			grown = append(grown, resource.name)
		}
	}
	return grown, summary
}

func TestGrowthTellsALeakFromASwing(t *testing.T) {
	for want, leak := range map[string]census{
		"[]": {}, "[resident MB]": {memoryMB: 0.01}, "[goroutines]": {goroutines: 0.01}, "[open files]": {files: 0.01},
	} {
		var censuses []census
		for i := range 600 {
			visits, swing := float64(i), float64(i%7)
			censuses = append(censuses, census{
				memoryMB:   min(visits/4, 25) + swing + leak.memoryMB*visits,
				goroutines: 20 + swing + leak.goroutines*visits,
				files:      10 + swing + leak.files*visits,
			})
		}
		if grown, summary := growth(censuses); fmt.Sprint(grown) != want {
			t.Errorf("got %v, want %s:%s", grown, want, summary)
		}
	}
}

// TestSoak flies missions back to back while consoles come and go.
func TestSoak(t *testing.T) {
	const shortest, settling, reportEvery = 2 * time.Minute, 2 * time.Second, 12
	if *soakLength == 0 {
		t.Skip("needs -soak DURATION")
	} else if *soakLength < shortest {
		t.Fatalf("-soak takes %v or more", shortest)
	}
	s := newComputer(t).serve("--sim")
	station := s.stationProcess()
	crew := crew{computer: s.computer, missions: []string{"parcel", "tour", "relay", "perch", "handover", "walk"}}
	var censuses []census
	for began := time.Now(); time.Since(began) < *soakLength && !t.Failed(); {
		t.Run("visit", func(t *testing.T) {
			visitor := s
			visitor.TB = t
			visitor.visit(len(censuses))
		})
		crew.tend()
		time.Sleep(settling)
		now := census{
			memoryMB:   float64(testkit.Must(station.Stat()).ResidentMemory()) / 1e6,
			goroutines: float64(s.status().Health.StationGoroutines),
			files:      float64(testkit.Must(station.FileDescriptorsLen())),
		}
		censuses = append(censuses, now)
		if len(censuses)%reportEvery == 0 {
			t.Logf("after %v: %+v", time.Since(began).Round(time.Second), now)
		}
	}
	s.ctl("stop-motors --yes --take")
	if t.Failed() {
		return
	}
	grown, summary := growth(censuses)
	t.Logf("%d missions flown, %d of them complete; %d visits of two consoles%s", crew.ended, crew.complete, len(censuses), summary)
	if len(grown) > 0 {
		t.Errorf("these grew: %q", grown)
	}
	if crew.complete == 0 || 10*crew.complete < 9*crew.ended {
		t.Error("under nine in ten missions were completed")
	}
}

// visit has a local and a remote console look at a page, and leave politely or not.
func (s server) visit(number int) {
	const pages, stay = 9, time.Second
	remote, cut := s.connect(s.key)
	local := s.openConsole()
	for _, console := range []*terminal{remote, local} {
		console.await(`\[1 `)
		console.press(fmt.Sprint(1 + number%pages))
	}
	time.Sleep(stay)
	if number%2 == 0 {
		cut() // and the local console is ended with the test
		return
	}
	remote.leave()
	local.leave()
}

// crew answers every gate, and starts the next mission as soon as one has ended.
type crew struct {
	computer
	missions        []string
	running         bool
	ended, complete int
	step            string // how far the work has come
	steppedAt       time.Time
}

func (c *crew) tend() {
	const longestPhase = 3 * time.Minute
	status := c.status()
	if step := fmt.Sprint(c.ended, status.Phase); step != c.step {
		c.step, c.steppedAt = step, time.Now()
	} else if time.Since(c.steppedAt) > longestPhase {
		c.Fatalf("the missions have stopped: %+v", status.Status)
	}
	if c.running && !status.Running {
		c.Logf("%s: %s", status.Mission, status.Outcome)
		c.ended++
		if status.Outcome == view.OutcomeComplete {
			c.complete++
		}
	}
	c.running = status.Running
	if status.Holding {
		c.Logf("%s holds in %s: %s", status.Mission, status.Phase, status.Detail)
	}
	// What is refused is asked again at the next look.
	switch next := c.missions[c.ended%len(c.missions)]; {
	case !status.Running && status.Mission != next:
		c.ctl("mission " + next + " --take")
	case status.Holding && !status.TakenOver && status.Flying:
		c.ctl("return --take")
	case status.Holding && !status.TakenOver:
		c.ctl("abort --take")
	case status.Next == view.Next:
		c.ctl("auto --take")
	case status.Next != "":
		c.ctl(string(status.Next) + " --yes --take")
	}
}
