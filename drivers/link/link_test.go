package link_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/creack/pty"

	"falconer/core/testkit"
	"falconer/drivers/link"
)

const ms = time.Millisecond

var began = time.Now()

func clock() time.Duration { return time.Since(began) }

func closeLater(t *testing.T, c io.Closer) { t.Cleanup(func() { _ = c.Close() }) }

func open(t *testing.T, address string, clock func() time.Duration) link.Port {
	t.Helper()
	port, err := link.Open(address, clock)
	testkit.Check(t, err)
	closeLater(t, port)
	return port
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := clock() + 10*time.Second; !holds(); time.Sleep(2 * ms) {
		if clock() > deadline {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// expect waits for bytes, and fails if they are not the very next ones.
func expect(t *testing.T, port link.Port, want string) {
	t.Helper()
	got := ""
	eventually(t, "bytes arrive", func() bool {
		port.Receive(time.Hour, func(_ time.Duration, data []byte) { got += string(data) })
		return len(got) >= len(want)
	})
	if got != want {
		t.Fatalf("received %.40q, want %.40q", got, want)
	}
}

func freeUDPAddress(t *testing.T) string {
	t.Helper()
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	testkit.Check(t, err)
	testkit.Check(t, socket.Close())
	return socket.LocalAddr().String()
}

func TestPipeDelaysCopiesAndKeepsOrder(t *testing.T) {
	a, b := link.Pipe(20 * ms)
	data := []byte("one")
	a.Send(0, data)
	copy(data, "two")
	a.Send(5*ms, data)

	var got []string
	for now := 19 * ms; now < 40*ms; now += 4 * ms {
		b.Receive(now, func(arrived time.Duration, data []byte) {
			got = append(got, fmt.Sprintf("%s %v %v", data, arrived, now))
		})
	}
	if want := "[one 20ms 23ms two 25ms 27ms]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestPipeCountsWhatItCannotHold(t *testing.T) {
	a, b := link.Pipe(0)
	const sent = 5000
	for range sent {
		a.Send(0, []byte("x"))
	}
	received := uint64(0)
	b.Receive(0, func(time.Duration, []byte) { received++ })
	if dropped := a.State().Dropped; dropped == 0 || dropped+received != sent {
		t.Errorf("%d received and %d dropped of %d", received, dropped, sent)
	}
}

func TestCheck(t *testing.T) {
	for address, cause := range map[string]string{
		"udp://:14540":                    "",
		"udpout://[::1]:14550":            "",
		"tcp://localhost:5760":            "",
		"/dev/serial/by-path/pci-0:1.0":   "",
		"serial:///dev/ttyS0?baud=921600": "",
		"":                                "unknown kind",
		"udp":                             "host and a port",
		"http://localhost:80":             "unknown kind",
		"udp://localhost":                 "host and a port",
		"udp://localhost:65536":           "from 1 to 65535",
		"tcp://:5760":                     "host is missing",
		"serial://ttyS0":                  "absolute",
		"serial:///dev/ttyS0?baud=fast":   "baud must be",
		"serial:///dev/ttyS0?parity=even": "only option",
		"/dev/ttyS0?baud=57600":           "serial:// form",
		"/dev/ftdi-0403:6001":             "",
	} {
		err := link.Check(address)
		if cause == "" && err != nil {
			t.Errorf("%q: %v", address, err)
		}
		if text := fmt.Sprint(err); cause != "" && (!strings.Contains(text, cause) || !strings.Contains(text, "udpout://HOST:PORT")) {
			t.Errorf("%q: got %v, want %q and the forms", address, err, cause)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("serial:///dev/ttyS0?baud=9600")
	f.Add("udp://[::1]:1")
	f.Fuzz(func(t *testing.T, address string) {
		if link.Check(address) == nil && !strings.Contains(address, "/") {
			t.Errorf("accepted %q", address)
		}
	})
}

func TestUDPKeepsItsPeerUntilItFallsSilent(t *testing.T) {
	var now atomic.Int64
	address := freeUDPAddress(t)
	server := open(t, "udp://"+address, func() time.Duration { return time.Duration(now.Load()) })
	first, second := open(t, "udpout://"+address, clock), open(t, "udpout://"+address, clock)

	large := strings.Repeat("x", 9000)
	first.Send(0, []byte(large))
	expect(t, server, large)

	second.Send(0, []byte("stray"))
	testkit.Check(t, second.Close()) // it has been sent by now
	first.Send(0, []byte("again"))
	expect(t, server, "again")
	if dropped := server.State().Dropped; dropped != 1 {
		t.Errorf("%d dropped, want the stray datagram", dropped)
	}
	server.Send(0, []byte("answer"))
	expect(t, first, "answer")

	now.Store(int64(2 * time.Second))
	third := open(t, "udpout://"+address, clock)
	third.Send(0, []byte("successor"))
	expect(t, server, "successor")
	server.Send(0, []byte("welcome"))
	expect(t, third, "welcome")
}

func TestUDPClientOutlastsAnAbsentListener(t *testing.T) {
	address := freeUDPAddress(t)
	client := open(t, "udpout://"+address, clock)
	for range 5 {
		client.Send(0, []byte("x"))
		time.Sleep(2 * ms)
	}
	server := open(t, "udp://"+address, clock)
	heard := false
	eventually(t, "the server hears", func() bool {
		client.Send(0, []byte("x"))
		server.Receive(time.Hour, func(time.Duration, []byte) { heard = true })
		return heard
	})
	if state := client.State(); state.Opened != 1 || state.Fault != "" {
		t.Errorf("state %+v", state)
	}
}

func TestTCPReconnectsAndFlushesOnClose(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	closeLater(t, listener)
	port := open(t, "tcp://"+listener.Addr().String(), clock)
	first, err := listener.Accept()
	testkit.Check(t, err)
	testkit.Check(t, first.Close())

	second, err := listener.Accept()
	testkit.Check(t, err)
	closeLater(t, second)
	eventually(t, "it reopens", func() bool { return port.State().Opened == 2 })
	port.Send(0, []byte("last words"))
	testkit.Check(t, port.Close())
	if got, _ := io.ReadAll(second); string(got) != "last words" {
		t.Errorf("got %q", got)
	}
}

// plug makes a pseudo-terminal appear under the path, and returns its far end.
func plug(t *testing.T, path string) *os.File {
	t.Helper()
	master, slave, err := pty.Open()
	testkit.Check(t, err)
	closeLater(t, master)
	testkit.Check(t, slave.Close())
	testkit.Check(t, os.Symlink(slave.Name(), path))
	return master
}

func TestSerialDeviceComesAndGoes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "board")
	port := open(t, "serial://"+path+"?baud=57600", clock)
	for opening := 1; opening <= 2; opening++ {
		eventually(t, "the fault names the cause", func() bool {
			return strings.Contains(port.State().Fault, path+": no such file")
		})
		port.Send(0, []byte("stale"))

		board := link.Adopt(plug(t, path), clock)
		eventually(t, "it opens", func() bool { return port.State() == link.State{Opened: opening} })
		const awkward = "\x00\x03\r\n\x11\x13\xff" // a terminal that is not raw would alter these
		port.Send(0, []byte(awkward))
		expect(t, board, awkward)
		board.Send(0, []byte(awkward))
		expect(t, port, awkward)

		testkit.Check(t, os.Remove(path))
		testkit.Check(t, board.Close())
	}
}

func TestSerialDeviceThatStopsReadingBlocksNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "board")
	plug(t, path)
	port := open(t, path, clock)
	eventually(t, "the queue overflows", func() bool {
		for range 100 {
			port.Send(0, make([]byte, 1000))
		}
		return port.State().Dropped > 0
	})
	testkit.Check(t, port.Close())
	if port.State().Fault == "" {
		t.Error("a closed port shows no fault")
	}
}

func TestOutputThatWaitedTooLongIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		near, far := net.Pipe()
		port := link.Adopt(near, func() time.Duration { return time.Since(start) })
		port.Send(0, []byte("stuck "))
		synctest.Wait()
		port.Send(0, []byte("old "))
		time.Sleep(time.Second)
		port.Send(0, []byte("new"))

		got := make([]byte, len("stuck new"))
		_, err := io.ReadFull(far, got)
		testkit.Check(t, err)
		if string(got) != "stuck new" || port.State().Dropped != 1 {
			t.Errorf("got %q with state %+v", got, port.State())
		}
		testkit.Check(t, port.Close())
	})
}

func BenchmarkPipe(b *testing.B) {
	from, to := link.Pipe(20 * ms)
	data := make([]byte, 150)
	b.ReportAllocs()
	for now := time.Duration(0); b.Loop(); now += 10 * ms {
		from.Send(now, data)
		to.Receive(now, func(time.Duration, []byte) {})
	}
}

func TestARateInAnotherStationsSpellingIsExplained(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ttyS0")
	for _, address := range []string{path + ",57600", "serial://" + path + ":57600"} {
		if fault := open(t, address, clock).State().Fault; !strings.Contains(fault, "serial://"+path+"?baud=57600") {
			t.Errorf("%s: %s", address, fault)
		}
	}
}
