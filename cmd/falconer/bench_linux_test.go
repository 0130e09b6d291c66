package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/crypto/ssh"

	"falconer/cmd/internal/socket"
	"falconer/core/geom"
	"falconer/core/testkit"
	"falconer/core/view"
)

// hover leaves the tour waiting in the air, so that screens keep changing.
func (c computer) hover() {
	c.arm()
	c.run("ctl next")
	c.run("ctl wait")
}

// BenchmarkKeyToScreen times the keys that change page, at a local console in flight.
func BenchmarkKeyToScreen(b *testing.B) {
	const presses = 500
	s := newComputer(b).serve("--sim --mission tour")
	s.hover()
	console := s.inTerminal(large, program)
	console.await("in command")
	var times []time.Duration
	for i := range presses {
		time.Sleep(37 * time.Millisecond) // out of step with the frames
		key, pressed := fmt.Sprint(2-i%2), time.Now()
		console.press(key)
		console.until(func(screen string) bool { return strings.Contains(screen, "["+key+" ") })
		times = append(times, time.Since(pressed))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentileMs(times, 99), "key-p99-ms")
	report(b, "key", times)
}

// BenchmarkParked counts what OpenSSH receives, framing and all, at 120x36 before arming.
func BenchmarkParked(b *testing.B) {
	const settling, counting = 6 * time.Second, 20 * time.Second
	s := newComputer(b).serve("--sim --mission tour")
	_, link := s.relayed()
	s.openSSH(link.address).await(`all \d+ pass`, "in command")
	time.Sleep(settling)
	before := link.received.Load()
	time.Sleep(counting)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(link.received.Load()-before)/counting.Seconds(), "B/s")
}

// BenchmarkLocalLooks finds the station's share of a core that one local console takes, from twenty in flight.
func BenchmarkLocalLooks(b *testing.B) {
	const consoles, span, period = 20, 8 * time.Second, 100 * time.Millisecond
	s := newComputer(b).serve("--sim --mission tour")
	s.hover()
	var clients []*socket.Client
	spent := func() float64 {
		before := s.cpuS()
		for range span / period {
			for _, client := range clients {
				client.Snapshot()
			}
			time.Sleep(period)
		}
		return s.cpuS() - before
	}
	alone := spent()
	for i := range uint64(consoles) {
		clients = append(clients, testkit.Must(socket.Dial([]string{s.state.Socket()}, view.Operator{Console: i + 1})))
		b.Cleanup(clients[i].Close)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*(spent()-alone)/span.Seconds()/consoles, "%core/console")
}

// cpuS returns the processor time of the station.
func (c computer) cpuS() float64 { return testkit.Must(c.stationProcess().Stat()).CPUTime() }

// stationProcess finds the station as the peer of its socket.
func (c computer) stationProcess() procfs.Proc {
	conn := testkit.Must(net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: c.state.Socket()}))
	defer func() { _ = conn.Close() }()
	file := testkit.Must(conn.File())
	defer func() { _ = file.Close() }()
	peer := testkit.Must(syscall.GetsockoptUcred(int(file.Fd()), syscall.SOL_SOCKET, syscall.SO_PEERCRED))
	return testkit.Must(procfs.NewProc(int(peer.Pid)))
}

// BenchmarkFirstScreen times the bare command until its whole screen shows.
func BenchmarkFirstScreen(b *testing.B) {
	const starts = 15
	timeStarts := func(c computer, settled func() bool) (times []time.Duration) {
		for range starts {
			typed := time.Now()
			console := c.inTerminal(large, program)
			console.until(func(screen string) bool { return strings.Contains(screen, "[1 ") })
			times = append(times, time.Since(typed))
			console.leave()
			eventually(settled)
		}
		return times
	}
	c := newComputer(b)
	b.ReportMetric(0, "ns/op")
	report(b, "starting", timeStarts(c, c.stationHasEnded))
	c.serve("--sim")
	report(b, "joining", timeStarts(c, func() bool { return true }))
}

// BenchmarkTwentyConsoles compares the loop's lateness in flight with no
// console and with twenty over SSH, five of them stalled. The two alternate.
func BenchmarkTwentyConsoles(b *testing.B) {
	const rounds, consoles, stalled = 3, 20, 5
	s := newComputer(b).serve("--sim --mission tour")
	s.hover()
	sample := func() (lateness []time.Duration) {
		for range 2 {
			time.Sleep(6 * time.Second)
			lateness = append(lateness, geom.Seconds(s.status().Timing.LateP99Ms/1000))
		}
		return lateness
	}
	var alone, crowded []time.Duration
	for range rounds {
		alone = append(alone, sample()...)
		var clients []*ssh.Client
		var readers sync.WaitGroup
		for i := range consoles {
			clients = append(clients, s.attach(&readers, i >= consoles-stalled))
		}
		time.Sleep(2 * time.Second)
		crowded = append(crowded, sample()...)
		if answering := len(s.status().Consoles); answering != consoles-stalled {
			b.Errorf("%d consoles answer", answering)
		}
		for _, client := range clients {
			_ = client.Close()
		}
		readers.Wait()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentileMs(alone, 50), "alone-p99-ms")
	b.ReportMetric(percentileMs(crowded, 50), "crowded-p99-ms")
	b.ReportMetric(percentileMs(crowded, 50)/percentileMs(alone, 50), "ratio")
	b.Logf("alone %v, crowded %v", alone, crowded)
}

// attach opens a console whose terminal only answers queries, since twenty
// emulators would take the station's cores. One that stalls does so after a second.
func (s server) attach(readers *sync.WaitGroup, stalls bool) *ssh.Client {
	client, _, err := s.login(s.key)
	if err != nil {
		s.Fatal(err)
	}
	session := testkit.Must(client.NewSession())
	output, input := bufio.NewReader(testkit.Must(session.StdoutPipe())), testkit.Must(session.StdinPipe())
	s.startShell(session, large)
	query, opened := regexp.MustCompile(`\[(\d+;\d+)H\x1b\[6n$`), time.Now()
	readers.Go(func() {
		for !stalls || time.Since(opened) < time.Second {
			text, err := output.ReadString('n')
			if err != nil {
				return
			}
			if place := query.FindStringSubmatch(text[max(0, len(text)-16):]); place != nil {
				_, _ = io.WriteString(input, "\x1b["+place[1]+"R")
			}
		}
	})
	return client
}
