package board

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"falconer/core/device"
	"falconer/core/testkit"
)

const ms = time.Millisecond

// buildFirmware runs the documented command on a copy of the sources, and
// returns the folder of its products.
func buildFirmware(t *testing.T) string {
	for _, needed := range []string{"/usr/bin/avr-g++", "/usr/share/arduino/hardware/arduino/avr", "/usr/include/simavr"} {
		_, err := os.Stat(needed)
		testkit.NeedTool(t, err)
	}
	folder := t.TempDir()
	testkit.Check(t, os.CopyFS(folder, os.DirFS("firmware")))
	products := filepath.Join(folder, "build")
	testkit.Check(t, os.RemoveAll(products))
	if output, err := exec.Command("make", "-j2", "-C", folder, "all", "build/bench").CombinedOutput(); err != nil {
		t.Fatalf("make: %v\n%s", err, output)
	}
	return products
}

// pin is what a digital pin did in the last 10 ms.
type pin struct {
	high        float64 // share of the time
	pulseMicros float64 // of the last pulse, however long ago
}

// uno is a real firmware binary on an emulated processor, wired to a driver.
type uno struct {
	*testing.T
	orders  io.Writer
	answers *bufio.Scanner

	driver   *Driver
	commands device.Commands
	readings device.Readings
	link     device.Link
	now      time.Duration
	pins     [14]pin
	heard    []byte // all that the board has sent
	// down and up may alter a tick's bytes on their way to and from the board.
	down, up func([]byte) []byte
}

func intact(data []byte) []byte { return data }
func severed([]byte) []byte     { return nil }

func startUno(t *testing.T, products, board string, driver *Driver) *uno {
	emulator := exec.Command(filepath.Join(products, "bench"), filepath.Join(products, board+".elf"))
	emulator.Stderr = t.Output()
	orders, err := emulator.StdinPipe()
	testkit.Check(t, err)
	answers, err := emulator.StdoutPipe()
	testkit.Check(t, err)
	testkit.Check(t, emulator.Start())
	t.Cleanup(func() {
		testkit.Check(t, orders.Close())
		testkit.Check(t, emulator.Wait())
	})
	return &uno{T: t, orders: orders, answers: bufio.NewScanner(answers), driver: driver, down: intact, up: intact}
}

func (u *uno) tell(format string, values ...any) {
	_, err := fmt.Fprintf(u.orders, format+"\n", values...)
	testkit.Check(u.T, err)
}

func (u *uno) run(d time.Duration) {
	for end := u.now + d; u.now < end; {
		var out []byte
		u.driver.Transmit(u.now, &u.commands, func(data []byte) { out = append(out, data...) })
		in := u.step(u.down(out))
		u.heard = append(u.heard, in...)
		u.now += reportPeriod
		u.driver.Receive(u.now, u.up(in))
		u.link = u.driver.Report(u.now, &u.readings)
	}
}

// step sends bytes to the board, runs it for 10 ms and returns what it sent.
func (u *uno) step(data []byte) []byte {
	u.tell("step %x", data)
	for u.answers.Scan() {
		levels, sent, isAnswer := strings.Cut(u.answers.Text(), " x")
		if !isAnswer {
			continue // the library's own remarks
		}
		numbers := strings.NewReader(levels)
		for i := range u.pins {
			_, err := fmt.Fscan(numbers, &u.pins[i].high, &u.pins[i].pulseMicros)
			testkit.Check(u.T, err)
		}
		in, err := hex.DecodeString(sent)
		testkit.Check(u.T, err)
		return in
	}
	u.Fatal("the emulator has stopped")
	return nil
}

// expectHigh checks that of the given pins exactly the wanted ones are driven.
func (u *uno) expectHigh(when string, among []int, wanted ...int) {
	u.Helper()
	want := map[int]float64{}
	for _, number := range wanted {
		want[number] = 1
	}
	for _, number := range among {
		if got := u.pins[number].high; got != want[number] {
			u.Fatalf("%s: D%d is high for %v of the time, want %v", when, number, got, want[number])
		}
	}
}

// timeUntilLow runs until the pin has fallen, and returns how long that took.
func (u *uno) timeUntilLow(number int) time.Duration {
	u.Helper()
	for elapsed := time.Duration(0); elapsed < 5*time.Second; elapsed += reportPeriod {
		u.run(reportPeriod)
		if u.pins[number].high < 1 {
			return elapsed + time.Duration(u.pins[number].high*float64(reportPeriod))
		}
	}
	u.Fatalf("D%d stays high", number)
	return 0
}
