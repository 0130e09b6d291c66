package tui

import (
	"errors"
	"strings"
	"testing"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"falconer/core/view"
)

func TestRefusalShowsItsReasonForAWhile(t *testing.T) {
	story(t, nil, func(o operator) {
		o.station.Decide(func(view.Request) error { return errors.New("not armed\x1b[2J") })
		o.press("n")
		o.wait(2 * time.Second)
		o.sees("REFUSED", "next: not armed [2J", "Next  a")
		o.wait(noticeLife)
		if strings.Contains(o.screen(), "REFUSED") {
			o.Errorf("the refusal stays:\n%s", o.screen())
		}
	})
}

func TestPanicInTheStationIsARefusal(t *testing.T) {
	story(t, nil, func(o operator) {
		o.station.Decide(func(view.Request) error { panic("broken") })
		o.press("l")
		o.wait(refreshPeriod)
		o.sees("land: internal error: broken")
	})
}

func TestBlockedStationCostsTheConsoleNothing(t *testing.T) {
	story(t, nil, func(o operator) {
		release := make(chan struct{})
		o.station.Decide(func(view.Request) error { <-release; return nil })
		o.press("g x " + strings.Repeat("l r ", maxPending))
		o.sees("the station is not answering")
		o.press("3")
		o.sees("[3 Torch]")
		o.wait(maxWait + time.Second)
		close(release)
		o.wait(refreshPeriod)
		o.sent("auto", "gas-off")
	})
}

func TestSilentStationIsMarked(t *testing.T) {
	story(t, nil, func(o operator) {
		o.wait(3 * time.Second)
		o.sees("DISARMED")
		o.station.Freeze()
		o.wait(2 * time.Second)
		o.sees("NO STATION", "?0.00 m")
	})
}

func TestPresentAtOnceAndEverySecond(t *testing.T) {
	story(t, nil, func(o operator) {
		first := o.station.Count(view.Present)
		o.wait(5 * time.Second)
		if later := o.station.Count(view.Present); first != 1 || later != 6 {
			o.Errorf("present %d times at first and %d after 5 s", first, later)
		}
	})
}

// stallStory runs a stall that begins and ends as the functions say.
func stallStory(o operator, wait func(time.Duration), begin, end func()) {
	wait(3 * time.Second)
	begin()
	wait(3 * time.Second)
	o.sees("LINK STALLED")
	presents, frame := o.station.Count(view.Present), o.screen()
	o.station.Change(func(s *view.Status) { s.Flying = true })
	wait(30 * time.Second)
	if o.station.Count(view.Present) != presents || o.screen() != frame {
		o.Fatal("the console went on during the stall")
	}

	end()
	o.press("a y space")
	o.sent("hold")
	wait(2 * time.Second)
	o.sees("FLYING")
	o.press("d y")
	o.sent("hold", "disarm!")
	if o.station.Count(view.Present) == presents {
		o.Error("the operator is not present again")
	}
}

func TestStalledLink(t *testing.T) {
	var cutAt time.Time
	link := &Link{Answered: func() time.Time {
		if cutAt.IsZero() {
			return time.Now()
		}
		return cutAt
	}}
	story(t, link, func(o operator) {
		stallStory(o, o.wait, func() { cutAt = time.Now() }, func() { cutAt = time.Time{} })
	})
}

func TestStalledTerminalBehindALiveLink(t *testing.T) {
	story(t, &Link{Answered: time.Now}, func(o operator) {
		answering := true
		wait := func(duration time.Duration) {
			for range duration / time.Second {
				if answering {
					o.event(uv.PrimaryDeviceAttributesEvent{})
				}
				o.wait(time.Second)
			}
		}
		stallStory(o, wait, func() { answering = false }, func() { answering = true })
	})
}

func TestKeysThatWaitedBehindABlockedTerminalAreLate(t *testing.T) {
	story(t, nil, func(o operator) {
		time.Sleep(30 * time.Second)
		o.press("a y")
		o.sent()
		o.wait(time.Second)
		o.sees("the key came late")
	})
}

func TestExportWithoutARunSaysSo(t *testing.T) {
	story(t, nil, func(o operator) {
		o.press("e")
		o.wait(time.Minute)
		o.sees("EXPORT FAILED")
	})
}
