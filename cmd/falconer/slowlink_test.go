package main

import (
	"errors"
	"fmt"
	"net/rpc"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"falconer/cmd/internal/host"
	"falconer/cmd/internal/socket"
	"falconer/cmd/internal/verbs"
	"falconer/core/geom"
	"falconer/core/testkit"
	"falconer/core/view"
	"falconer/tui/remote"
)

// BenchmarkSlowLink flies the tour at 120x36 with OpenSSH, through 19.2 kbit/s
// and a 300 ms round trip. It judges every row of a terminal emulator by the
// station's snapshots, not by the console's own estimates.
func BenchmarkSlowLink(b *testing.B) {
	b.Run("built-in", func(b *testing.B) {
		s, truth := newComputer(b).serveWitnessed()
		link := s.relay(s.address, slowBitsPerSecond, slowRoundTrip)
		watchTour(b, s, truth.judge, link, s.openSSH(link.address))
	})
	b.Run("login", func(b *testing.B) {
		s := newComputer(b).serve("--sim --mission tour")
		link, path := s.relay(s.startSSHD(), slowBitsPerSecond, slowRoundTrip), filepath.Join(string(s.state), "witness")
		command := []string{witnessVariable + "=" + path, testkit.Must(os.Executable()), "-test.short", "-test.run=AsAWitnessedConsole"}
		console := s.openSSH(link.address, slices.Concat([]string{"env"}, s.environ(), command)...)
		console.await("Falconer")
		truth := testkit.Must(rpc.Dial("unix", path))
		defer func() { _ = truth.Close() }()
		watchTour(b, s, func(screen string) (verdict Verdict) {
			if err := truth.Call("Witness.Judge", screen, &verdict); err != nil {
				b.Error(err)
			}
			return verdict
		}, link, console)
	})
}

// serveWitnessed runs the station in this process, with a witness before its SSH server.
func (c computer) serveWitnessed() (server, *witness) {
	s, options := server{computer: c}, tourOptions()
	s.key, s.keyFile = c.makeKey("pilot_key")
	options.RunsDir = c.state.Runs()
	station := testkit.Must(host.Start(options))
	truth, runner := newWitness(station), verbs.Runner{Station: station}
	local := testkit.Must(socket.Listen(c.state.Socket()))
	var serving sync.WaitGroup
	serving.Go(func() {
		local.Serve(c.Context(), socket.Service{Station: station, Exec: runner.Exec})
	})
	door := testkit.Must(remote.Listen(remote.Options{
		Address: "127.0.0.1:0", HostKeyPath: c.state.HostKey(), AuthorizedKeysPath: c.write("authorized_keys", keyLine(s.key)+" pilot\n"),
		Station: truth, Exec: runner.Exec,
	}))
	c.Cleanup(func() {
		serving.Wait()
		if err := errors.Join(door.Close(), local.Close(), station.Close()); err != nil {
			c.Error(err)
		}
	})
	s.address = door.Addr().String()
	return s, truth
}

// stationStart returns when the station's clock read zero. Any error is a few milliseconds.
func (c computer) stationStart() (start time.Time) {
	for i := range 10 {
		timeS := c.status().TimeS
		if latest := time.Now().Add(-geom.Seconds(timeS)); i == 0 || latest.Before(start) {
			start = latest
		}
	}
	return start
}

// lagMeter judges a screen again and again.
type lagMeter struct {
	paused      atomic.Bool
	lags        []time.Duration // of the oldest row
	unknown     int             // rows that could not be judged
	worst       time.Duration
	worstHeader string // says when that was
}

func (m *lagMeter) follow(console *terminal, truth judge) (stop func()) {
	var stopped atomic.Bool
	var follower sync.WaitGroup
	follower.Go(func() {
		for ; !stopped.Load(); time.Sleep(50 * time.Millisecond) {
			if !m.paused.Load() {
				text := console.screen()
				verdict := truth(text)
				if verdict.Behind > m.worst {
					m.worst, m.worstHeader = verdict.Behind, strings.Join(comparableRows(text)[:2], "\n")
				}
				m.lags, m.unknown = append(m.lags, verdict.Behind), m.unknown+verdict.Unknown
			}
		}
	})
	return func() {
		stopped.Store(true)
		follower.Wait()
	}
}

func watchTour(b *testing.B, s server, truth judge, link *relay, console *terminal) {
	const markPeriod = 2300 * time.Millisecond
	console.await(`all \d+ pass`, "in command", "Overview", "╰")
	start, meter := s.stationStart(), new(lagMeter)
	console.arm() // until then the screen is parked, and its panels may rest
	stop := meter.follow(console, truth)
	defer stop()

	var holds []time.Duration
	for round := 1; ; round++ {
		status := s.status()
		switch {
		case !status.Running:
			if status.Outcome != view.OutcomeComplete {
				b.Errorf("the tour ended: %s", status.Outcome)
			}
			stop()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(100*float64(meter.unknown)/float64(len(meter.lags)*int(large.Rows)), "%rows-unjudged")
			b.Logf("furthest behind at\n%s", meter.worstHeader)
			report(b, "behind", meter.lags)
			report(b, "hold", holds)
			return
		case status.Next.NeedsConfirmation() && !status.Vouching():
			s.ctl(string(status.Next) + " --yes --take")
		case !status.Auto || status.Holding:
			s.ctl("auto --take")
		case round >= 8*(len(holds)+1) && slices.Contains([]string{"approach", "carry", "return"}, status.Phase):
			holds = append(holds, timeHold(s, console, start))
			if len(holds) == 1 {
				s.ctl("auto --take")
				meter.paused.Store(true)
				stallInFlight(s, link)
				b.ReportMetric(awaitCurrent(console, truth).Seconds(), "s-to-recover")
				meter.paused.Store(false)
			}
		}
		s.ctl(fmt.Sprint("mark round ", round)) // keeps the messages moving
		time.Sleep(markPeriod)
	}
}

// timeHold returns the time from the key to the tick that sends the vehicle its braking setpoint.
func timeHold(s server, console *terminal, start time.Time) time.Duration {
	pressed := time.Since(start)
	console.press(" ")
	var took time.Duration
	held := eventually(func() bool {
		for _, message := range s.status().Messages {
			if message.Text == "hold" && geom.Seconds(message.TimeS) > pressed {
				took = geom.Seconds(message.TimeS) - pressed
			}
		}
		return took > 0
	})
	if !held {
		s.Fatalf("no hold:\n%s", console.screen())
	}
	return took
}

// stallInFlight returns as the stall ends.
func stallInFlight(s server, link *relay) {
	link.stall(longStall)
	ends := time.Now().Add(longStall)
	for time.Until(ends) > 5*time.Second {
		s.status() // a script stays attached, so the mission goes on
		time.Sleep(4 * time.Second)
	}
	time.Sleep(time.Until(ends))
}

// report gives the median and the worst of some times.
func report(b *testing.B, name string, times []time.Duration) {
	if len(times) == 0 {
		b.Fatalf("%s was never measured", name)
	}
	b.ReportMetric(percentileMs(times, 50), name+"-median-ms")
	b.ReportMetric(percentileMs(times, 100), name+"-worst-ms")
	b.Logf("%s: %d samples", name, len(times))
}

func percentileMs(times []time.Duration, percent int) float64 {
	return slices.Sorted(slices.Values(times))[(len(times)-1)*percent/100].Seconds() * 1000
}
