package ports

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"go.bug.st/serial"
	"golang.org/x/sys/unix"

	"falconer/core/testkit"
	"falconer/drivers/link"
)

// system is a computer whose serial ports are pseudo-terminals.
type system struct {
	*testing.T
	root string
}

func newSystem(t *testing.T) system {
	s := system{T: t, root: t.TempDir()}
	t.Setenv(RootVariable, s.root)
	return s
}

func (s system) path(name string) string { return filepath.Join(s.root, name) }

func (s system) write(name, text string) {
	testkit.Check(s.T, os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	testkit.Check(s.T, os.WriteFile(s.path(name), []byte(text+"\n"), 0o600))
}

func (s system) symlink(name, target string) {
	testkit.Check(s.T, os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	testkit.Check(s.T, os.Symlink(target, s.path(name)))
}

// behaviour is a device's work for 10 ms: it takes what it heard, and may send.
type behaviour func(now time.Duration, heard []byte, send func([]byte))

// gadget is the far end of a port.
type gadget struct {
	master *os.File
	stop   func() // ends its work, after which heard may be read
	heard  []byte
}

// startBaud is a rate that no probe uses, so any opening shows.
const startBaud = 1200

var speeds = map[uint32]int{unix.B1200: startBaud, unix.B57600: 57600, unix.B115200: 115200, unix.B921600: 921600, unix.B1000000: 1_000_000}

func (g *gadget) baud() (baud int) {
	if raw, err := g.master.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			if settings, err := unix.IoctlGetTermios(int(fd), unix.TCGETS); err == nil {
				baud = speeds[settings.Cflag&unix.CBAUD]
			}
		})
	}
	return baud
}

// plug adds a port, on USB unless the id is empty. At any other rate than its
// own, the device hears nothing and its bytes come out as rubbish.
func (s system) plug(tty, usbID string, baud int, work behaviour) *gadget {
	master, terminal, err := pty.Open()
	testkit.Check(s.T, err)
	raw, err := serial.Open(terminal.Name(), &serial.Mode{BaudRate: startBaud})
	testkit.Check(s.T, err)
	testkit.Check(s.T, raw.Close())
	testkit.Check(s.T, terminal.Close())

	s.symlink("dev/"+tty, terminal.Name())
	s.write("sys/devices/"+tty+"/interface/uevent", "")
	s.symlink("sys/class/tty/"+tty+"/device", s.path("sys/devices/"+tty+"/interface"))
	if vendor, product, isUSB := strings.Cut(usbID, ":"); isUSB {
		s.write("sys/devices/"+tty+"/idVendor", vendor)
		s.write("sys/devices/"+tty+"/idProduct", product)
		s.write("sys/devices/"+tty+"/serial", tty)
		s.symlink("dev/serial/by-id/usb-"+tty+"-if00", "../../"+tty)
	}

	began := time.Now()
	clock := func() time.Duration { return time.Since(began) }
	port := link.Adopt(master, clock)
	g := &gadget{master: master}
	done := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(10 * time.Millisecond):
				g.step(clock(), port, g.baud() == baud, work)
			}
		}
	})
	g.stop = sync.OnceFunc(func() {
		close(done)
		running.Wait()
	})
	s.Cleanup(func() {
		g.stop()
		testkit.Check(s.T, port.Close())
	})
	return g
}

func (g *gadget) step(now time.Duration, port link.Port, tuned bool, work behaviour) {
	var heard []byte
	port.Receive(now, func(_ time.Duration, data []byte) {
		g.heard = append(g.heard, data...)
		if tuned {
			heard = append(heard, data...)
		}
	})
	work(now, heard, func(data []byte) {
		if !tuned {
			data = make([]byte, len(data))
		}
		port.Send(now, data)
	})
}

// hold records in /proc that a program has the port open.
func (s system) hold(tty, pid, program string) {
	s.write("proc/"+pid+"/comm", program)
	s.symlink("proc/"+pid+"/fd/3", resolve(s.path("dev/"+tty)))
}
