package tui

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"falconer/core/view"
	"falconer/tui/display"
	"falconer/tui/internal/fake"
)

func TestASlowLinkShowsThePresentWithTheHeaderFirst(t *testing.T) {
	inField(t, radio, func(f *field) {
		f.fly()
		time.Sleep(6 * time.Second)
		f.staysWithin(10*time.Second, 0.8, 1.5)

		header, _ := f.ages()
		seenS := f.station.now() - header
		f.press(" ")
		time.Sleep(radio.roundTrip)
		if held := f.station.Requests(); len(held) != 1 || held[0].Verb != view.Hold || held[0].SeenS < seenS-0.01 || held[0].SeenS > seenS+0.1 {
			t.Errorf("at a screen of %.2f s, space sent %+v", seenS, held)
		}
	})
}

func TestAFastLinkGetsEveryFrameAndAKeyShowsAtOnce(t *testing.T) {
	inField(t, cable, func(f *field) {
		f.fly()
		time.Sleep(200 * time.Millisecond)
		f.staysWithin(time.Second, 0.21, 0.21)
		f.press("m")
		time.Sleep(2 * cable.roundTrip)
		if !strings.Contains(f.screen(), "MARK") {
			t.Errorf("the key has not shown:\n%s", f.screen())
		}
	})
}

func TestALinkThatTurnsSlowIsFollowed(t *testing.T) {
	inField(t, cable, func(f *field) {
		f.fly()
		time.Sleep(time.Second)
		for _, l := range []*line{f.down, f.up} {
			l.change(func() { l.rate, l.delay = radio.rate, radio.roundTrip/2 })
		}
		time.Sleep(8 * time.Second)
		f.staysWithin(4*time.Second, 1, 1.8)
	})
}

func TestAfterAStallTheScreenResumesAtThePresentAndKeysThatWaitedAreOld(t *testing.T) {
	const stall = 30 * time.Second
	inField(t, radio, func(f *field) {
		f.fly()
		time.Sleep(6 * time.Second)
		f.down.stall(stall)
		f.up.stall(stall)
		frozenS, before := f.station.now(), len(f.down.history())
		time.Sleep(4 * time.Second)
		presents := f.station.Count(view.Present)
		f.press("l")
		time.Sleep(stall - 4*time.Second)
		if backlog := len(f.down.history()) - before; backlog > 1500 || f.station.Count(view.Present) != presents {
			t.Errorf("%d bytes queued in the stall, or the operator counted as present", backlog)
		}

		time.Sleep(2 * time.Second)
		f.staysWithin(2*time.Second, 0.8, 1.5)
		if late := f.station.Requests(); len(late) != 1 || late[0].SeenS > frozenS || f.station.Count(view.Present) == presents {
			t.Errorf("frozen at %.1f s, the console sent %+v, or its operator is not back", frozenS, late)
		}
	})
}

func TestLostAnswersDoNotStopTheScreenForGood(t *testing.T) {
	inField(t, cable, func(f *field) {
		f.fly()
		time.Sleep(time.Second)
		f.up.change(func() { f.deaf = true })
		time.Sleep(4 * time.Second)
		if !strings.Contains(f.screen(), "STALLED") {
			t.Errorf("the screen looks alive:\n%s", f.screen())
		}
		f.up.change(func() { f.deaf = false })
		time.Sleep(11 * time.Second)
		f.staysWithin(time.Second, 0.21, 0.21)
	})
}

func TestAResizeInAStallLeavesTheWarningOnScreen(t *testing.T) {
	inField(t, cable, func(f *field) {
		time.Sleep(time.Second)
		f.up.change(func() { f.deaf = true })
		time.Sleep(5 * time.Second)
		f.console.Resize(120, 36)
		time.Sleep(11 * time.Second)
		if !strings.Contains(f.screen(), "STALLED") {
			t.Errorf("the warning has gone:\n%s", f.screen())
		}
	})
}

func TestATerminalThatNeverAnswersWorks(t *testing.T) {
	mute := cable
	mute.deaf = true
	inField(t, mute, func(f *field) {
		f.fly()
		time.Sleep(1500 * time.Millisecond)
		f.staysWithin(5*time.Second, 0.7, 0.7)
		f.press("l")
		time.Sleep(refreshPeriod)
		if sent := f.station.Requests(); len(sent) != 1 || f.station.now()-sent[0].SeenS > 1 || f.station.Count(view.Present) < 6 {
			t.Errorf("sent %+v, and was present %d times", sent, f.station.Count(view.Present))
		}
	})
}

func TestAParkedScreenIsQuietYetCurrent(t *testing.T) {
	const watched = 20
	inField(t, radio, func(f *field) {
		time.Sleep(8 * time.Second)
		before := len(f.down.history())
		time.Sleep(watched * time.Second)
		if rate := (len(f.down.history()) - before) / watched; rate > 100 {
			t.Errorf("it takes %d bytes a second", rate)
		}
		f.press("l")
		time.Sleep(radio.roundTrip)
		if age := f.station.now() - f.station.Requests()[0].SeenS; age > 2 {
			t.Errorf("a key seems %.1f s late", age)
		}
		f.station.Change(func(s *view.Status) { s.Flying = true })
		time.Sleep(600 * time.Millisecond)
		if !strings.Contains(f.screen(), "FLYING") {
			t.Errorf("news waits:\n%s", f.screen())
		}
	})
}

func TestAScreenAndLeavingMayShareAPacket(t *testing.T) {
	inField(t, radio, func(f *field) {
		time.Sleep(2 * time.Second)
		f.press("7q")
		select {
		case <-f.ended:
		case <-time.After(2 * lingerLimit):
			t.Errorf("the console stays:\n%s", f.screen())
		}
	})
}

func TestLeavingWaitsForTheTerminalsLastAnswer(t *testing.T) {
	inField(t, radio, func(f *field) {
		f.fly()
		time.Sleep(2 * time.Second)
		f.press("q")
		<-f.ended
		asked, answered := strings.Count(f.down.history(), "\x1b[6n"), strings.Count(f.up.history(), "R")
		if asked != answered || !strings.HasSuffix(f.down.history(), "\x1b[?1049l") {
			t.Errorf("left with %d of %d queries answered, or on the alternate screen", answered, asked)
		}
	})
}

func TestAnOrderRefusedAsTheOperatorLeavesIsReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		station := fake.NewStation()
		station.Decide(func(view.Request) error {
			time.Sleep(time.Second)
			return errors.New("not flying")
		})
		terminal := Terminal{Terminal: display.Terminal{Output: io.Discard}, Input: strings.NewReader("lq")}
		err := New(t.Context(), Options{Station: station}, nil, terminal).Run()
		if err == nil || err.Error() != "land was refused: not flying" {
			t.Errorf("the console ended with %v", err)
		}
		time.Sleep(refreshPeriod) // the last tick ends by itself
	})
}
