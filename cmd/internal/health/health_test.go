package health

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"falconer/core/testkit"
	"falconer/core/view"
)

// computer is a made-up proc and sys.
type computer struct {
	t *testing.T
	sampler
	seconds int
}

func newComputer(t *testing.T) *computer {
	const onASteadyDisk = "/proc/not/made/yet"
	c := &computer{t: t, sampler: sampler{goroutines: func() int { return 9 }, root: t.TempDir(), runsDir: onASteadyDisk}}
	c.write("proc/meminfo", "MemAvailable: 500000 kB\n")
	testkit.Check(t, os.Symlink("7", filepath.Join(c.root, "proc/self")))
	return c
}

func (c *computer) write(name, text string) {
	path := filepath.Join(c.root, name)
	testkit.Check(c.t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
}

// second passes with one of four cores busy, and the station on 5% of one.
func (c *computer) second() (changed bool) {
	c.seconds++
	c.write("proc/stat", fmt.Sprintf("cpu %d 0 0 %d 0 0 0 0 0 0\n", 100*c.seconds, 300*c.seconds))
	c.write("proc/7/stat", fmt.Sprintf("7 (falconer) S%s %d%s\n", strings.Repeat(" 0", 10), 5*c.seconds, strings.Repeat(" 0", 38)))
	return c.update(time.Unix(int64(c.seconds), 0))
}

func TestHealthKeepsItsAddressUntilItChanges(t *testing.T) {
	c := newComputer(t)
	if c.second() || c.shown != nil {
		t.Fatalf("one reading gave a rate: %+v", c.shown)
	}
	want := view.Health{CPUPct: 25, StationCPUPct: 5, StationGoroutines: 9, MemoryFreeMB: 512}
	if !c.second() || *c.shown != want {
		t.Fatalf("got %+v, want %+v", c.shown, want)
	}
	first := c.shown
	if c.second() || c.shown != first {
		t.Error("the same figures were published again")
	}

	for zone, millidegrees := range []string{"48000", "71300"} {
		for name, text := range map[string]string{"type": "cpu", "policy": "step_wise", "temp": millidegrees} {
			c.write(fmt.Sprintf("sys/class/thermal/thermal_zone%d/%s", zone, name), text)
		}
	}
	if !c.second() || !c.shown.HasTemperature || c.shown.TemperatureC != 71 || *first != want {
		t.Errorf("got %+v after %+v, want 71 °C in a new value", c.shown, first)
	}

	c.write("proc/meminfo", "")
	if !c.second() || c.shown != nil {
		t.Errorf("an unreadable system still shows %+v", c.shown)
	}
}

func BenchmarkSample(b *testing.B) {
	s := sampler{goroutines: func() int { return 9 }, root: "/", runsDir: b.TempDir()}
	for b.Loop() {
		s.update(time.Now())
	}
}
