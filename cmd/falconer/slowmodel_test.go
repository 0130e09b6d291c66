package main

import (
	"context"
	"io"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"falconer/cmd/internal/host"
	"falconer/cmd/internal/vehicle"
	"falconer/configs"
	"falconer/core/station"
	"falconer/core/testkit"
	"falconer/core/view"
	"falconer/tui"
	"falconer/tui/display"
)

// The slow link, and what it must not exceed.
const (
	slowBitsPerSecond, slowRoundTrip = 19200, 300 * time.Millisecond
	longStall                        = 30 * time.Second
	mostBehind, longestRecovery      = 1500 * time.Millisecond, 2 * time.Second
)

func tourOptions() host.Options {
	missions, _ := configs.Missions("")
	lab := testkit.Must(configs.LoadProfile(configs.Options{Simulate: true}))
	return host.Options{Profile: lab, Missions: missions, Mission: "tour", Seed: 1}
}

// steppedTour is a simulated station that catches up with the clock whenever it is used. A script flies it.
type steppedTour struct {
	mu      sync.Mutex
	station *station.Station
	vehicle *vehicle.Vehicle
	began   time.Time
	now     time.Duration
	outcome string
}

func newSteppedTour() *steppedTour {
	options := tourOptions()
	owner := testkit.Must(station.New(options.Profile, options.Missions, options.Mission))
	devices := testkit.Must(vehicle.Open(options.Profile, owner, options.Seed, nil, nil))
	return &steppedTour{station: owner, vehicle: devices, began: time.Now()}
}

func (s *steppedTour) catchUp() {
	const firstOrderAt = 6 * time.Second
	for s.now+station.Period <= time.Since(s.began) {
		s.now += station.Period
		s.station.Sense(s.now, s.vehicle.Read(s.now), station.LogState{})
		if s.now%time.Second == 0 && s.now >= firstOrderAt && s.outcome == "" {
			s.order()
		}
		s.vehicle.Write(s.now, s.station.Act())
	}
}

func (s *steppedTour) order() {
	status, verb := s.station.Status(), view.Present
	if s.now%(2*time.Second) == 0 {
		verb = view.Mark // keeps the messages moving
	}
	s.outcome = status.Outcome
	switch {
	case s.outcome != "":
	case status.Next == view.Next:
		verb = view.Auto
	case status.Next != "" && (status.Waiting || !status.Running):
		verb = status.Next
	}
	request := view.Request{From: view.Operator{Name: "script"}, Verb: verb, Confirmed: true, Take: true}
	if verb == view.Mark {
		request.Text = s.now.String()
	}
	_ = s.station.Submit(request) // what is refused is asked again
}

func (s *steppedTour) Snapshot() *view.Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.catchUp()
	return s.station.Snapshot()
}

func (s *steppedTour) Submit(request view.Request) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.catchUp()
	return s.station.Submit(request)
}

// packets stands in for SSH, which adds to each write and delivers it whole.
type packets struct {
	link   *relay
	queued chan piece
}

func (p packets) Write(data []byte) (int, error) {
	const framingBytes = 44
	p.link.received.Add(int64(len(data) + framingBytes))
	p.queued <- piece{data: slices.Clone(data), size: len(data) + framingBytes, at: time.Now()}
	return len(data), nil
}

// modelConsole is a console and a terminal at the ends of the slow link, for a fake clock.
func modelConsole(t *testing.T, watched view.Station) (*terminal, *relay) {
	link := newRelay(slowBitsPerSecond, slowRoundTrip)
	output, toTerminal := io.Pipe()
	keys, keyboard := io.Pipe()
	down, up := packets{link, make(chan piece, 1<<10)}, packets{new(relay), make(chan piece, 1<<10)}
	var running, carrying sync.WaitGroup
	carrying.Go(func() { link.deliver(toTerminal, down.queued) })
	carrying.Go(func() { link.deliver(keyboard, up.queued) })
	t.Cleanup(func() {
		close(up.queued)
		carrying.Wait()
		time.Sleep(time.Second) // the last tick ends by itself
	})
	ctx, cancel := context.WithCancel(context.Background())
	console := tui.New(ctx, tui.Options{Station: watched, Operator: view.Operator{Console: 1, Name: "pilot"}}, nil, tui.Terminal{
		Terminal: display.Terminal{Output: down, Environ: []string{"TERM=xterm-256color"}, Distant: true},
		Input:    keys, Width: int(large.Cols), Height: int(large.Rows),
	})
	running.Go(func() {
		defer close(down.queued)
		if err := console.Run(); err != nil {
			t.Error(err)
		}
	})
	return newTerminal(t, large, output, up, func() error {
		cancel()
		running.Wait()
		return keys.Close()
	}), link
}

// watchModel flies the tour on a fake clock, and calls look again and again until it ends.
func watchModel(t *testing.T, look func(console *terminal, link *relay, truth judge)) {
	if testing.Short() {
		t.Skip("flies the whole tour")
	}
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		tour := newSteppedTour()
		truth := newWitness(tour)
		console, link := modelConsole(t, truth)
		time.Sleep(6 * time.Second)
		for tour.Snapshot().Outcome == "" {
			look(console, link, truth.judge)
		}
		t.Logf("%d bytes a second", link.received.Load()/int64(time.Since(tour.began).Seconds()))
		if outcome := tour.Snapshot().Outcome; outcome != view.OutcomeComplete {
			t.Errorf("the tour ended: %s", outcome)
		}
	})
}

func TestEveryRowKeepsUpWithTheTourOnASlowLink(t *testing.T) {
	var lags []time.Duration
	watchModel(t, func(console *terminal, _ *relay, truth judge) {
		time.Sleep(70 * time.Millisecond)
		synctest.Wait()
		text := console.screen()
		verdict := truth(text)
		lags = append(lags, verdict.Behind)
		if verdict.Behind > mostBehind || verdict.Unknown > 0 {
			console.Fatalf("a row is %v behind, and %d were never true:\n%s", verdict.Behind, verdict.Unknown, text)
		}
	})
	t.Logf("the oldest row is %.0f ms behind at the median, and %.0f ms at worst", percentileMs(lags, 50), percentileMs(lags, 100))
}

func TestEveryRowIsCurrentSoonAfterEachStallOfTheTour(t *testing.T) {
	watchModel(t, func(console *terminal, link *relay, truth judge) {
		link.stall(longStall)
		time.Sleep(longStall)
		took := awaitCurrent(console, truth)
		console.Logf("current after %v", took)
		if took > longestRecovery {
			console.Fail()
		}
		time.Sleep(3 * time.Second)
	})
}
