package tui

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/x/vt"

	"falconer/core/view"
	"falconer/tui/display"
	"falconer/tui/internal/fake"
)

// line is one direction of a link, on the fake clock. Its buffer has no end, like an SSH client's.
type line struct {
	rate  float64 // bytes a second
	delay time.Duration

	mu      sync.Mutex
	freeAt  time.Time // when all that was written will have been sent
	carried []byte
	packets chan packet
}

type packet struct {
	data []byte
	due  time.Time
}

func (l *line) Write(data []byte) (int, error) {
	const sshBytes = 40
	l.mu.Lock()
	defer l.mu.Unlock()
	if now := time.Now(); l.freeAt.Before(now) {
		l.freeAt = now
	}
	l.freeAt = l.freeAt.Add(time.Duration(float64(len(data)+sshBytes) / l.rate * float64(time.Second)))
	l.carried = append(l.carried, data...)
	l.packets <- packet{bytes.Clone(data), l.freeAt.Add(l.delay)}
	return len(data), nil
}

func (l *line) change(edit func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	edit()
}

func (l *line) stall(duration time.Duration) {
	l.change(func() { l.freeAt = time.Now().Add(duration) })
}

func (l *line) history() (text string) {
	l.change(func() { text = string(l.carried) })
	return text
}

func (l *line) deliver(to io.Writer) {
	for p := range l.packets {
		time.Sleep(time.Until(p.due))
		_, _ = to.Write(p.data)
	}
}

// clockStation runs on the fake clock. In flight it writes the time, in tenths
// of a second, into its header and its latest message, and keeps its figures moving.
type clockStation struct {
	*fake.Station
	began time.Time
}

func (s clockStation) now() float64 { return 100 + time.Since(s.began).Seconds() }

func (s clockStation) Snapshot() *view.Snapshot {
	snapshot := s.Station.Snapshot()
	snapshot.TimeS = s.now()
	tenths := int(snapshot.TimeS * 10)
	snapshot.Flight.HeightM = float64(tenths%7) / 100
	if snapshot.Flying {
		snapshot.Mission = fmt.Sprintf("H%d", tenths)
		snapshot.Messages = nil
		for i := range 6 {
			// Every message changes, so that a frame costs several times what a slow link carries in its time.
			text := strings.Repeat(strconv.Itoa((tenths+i)%10), 50) + fmt.Sprintf(" B%d", tenths)
			snapshot.Messages = append(snapshot.Messages, view.Message{Number: uint64(i + 1), From: "station", Text: text})
		}
	}
	return snapshot
}

// field is a whole console, a link and a terminal emulator.
type field struct {
	*testing.T
	station  clockStation
	console  *Console
	down, up *line
	mu       sync.Mutex
	emulator *vt.Emulator
	deaf     bool // the terminal's answers are lost
	ended    chan struct{}
}

type fieldSetup struct {
	rate      float64
	roundTrip time.Duration
	deaf      bool
}

var (
	radio = fieldSetup{rate: 2400, roundTrip: 300 * time.Millisecond}
	cable = fieldSetup{rate: 1e7, roundTrip: time.Millisecond}
)

func inField(t *testing.T, setup fieldSetup, tell func(f *field)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		newLine := func() *line {
			return &line{rate: setup.rate, delay: setup.roundTrip / 2, packets: make(chan packet, 1<<12)}
		}
		f := &field{
			T: t, station: clockStation{fake.NewStation(), time.Now()}, down: newLine(), up: newLine(),
			emulator: vt.NewEmulator(120, 36), deaf: setup.deaf, ended: make(chan struct{}),
		}
		keys, keyboard := io.Pipe()
		terminal := display.Terminal{Output: f.down, Environ: []string{"TERM=xterm-256color"}, Distant: true}
		ctx, cancel := context.WithCancel(t.Context())
		options := Options{Station: f.station, Operator: view.Operator{Console: 7, Name: "pilot"}}
		f.console = New(ctx, options, nil, Terminal{Terminal: terminal, Input: keys, Width: 120, Height: 36})
		go func() {
			defer close(f.ended)
			if err := f.console.Run(); err != nil {
				t.Error(err)
			}
		}()
		var showing, answering, typing sync.WaitGroup
		showing.Go(func() { f.down.deliver(f) })
		answering.Go(func() { _, _ = io.Copy(answers{f}, f.emulator) })
		typing.Go(func() { f.up.deliver(keyboard) })
		defer func() {
			cancel()
			<-f.ended
			_ = keys.Close()
			close(f.down.packets)
			showing.Wait()
			_ = f.emulator.InputPipe().(io.Closer).Close()
			answering.Wait()
			close(f.up.packets)
			typing.Wait()
			time.Sleep(refreshPeriod) // the last tick ends by itself
		}()
		tell(f)
	})
}

// answers sends the terminal's answers up the link.
type answers struct{ *field }

func (a answers) Write(data []byte) (int, error) {
	deaf := false
	a.up.change(func() { deaf = a.deaf })
	if deaf {
		return len(data), nil
	}
	return a.up.Write(data)
}

func (f *field) Write(data []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.emulator.Write(data)
}

func (f *field) screen() string {
	synctest.Wait()
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.emulator.String()
}

func (f *field) fly() {
	f.station.Change(func(s *view.Status) { s.Armed, s.Flying, s.Running = true, true, true })
}

func (f *field) press(keys string) { _, _ = io.WriteString(f.up, keys) }

var stamps = regexp.MustCompile(`([HB])(\d{4})`)

// ages returns how far behind the header is, and the oldest row, in seconds.
func (f *field) ages() (header, oldest float64) {
	f.Helper()
	found := stamps.FindAllStringSubmatch(f.screen(), -1)
	if len(found) < 4 || found[0][1] != "H" {
		f.Fatalf("the screen lacks its times:\n%s", f.screen())
	}
	for i, stamp := range found {
		tenths, _ := strconv.Atoi(stamp[2])
		age := f.station.now() - float64(tenths)/10
		if i == 0 {
			header = age
		}
		oldest = max(oldest, age)
	}
	return header, oldest
}

// staysWithin watches the screen's ages for a while.
func (f *field) staysWithin(duration time.Duration, headerS, oldestS float64) {
	f.Helper()
	const period = 130 * time.Millisecond
	var worstHeader, worst float64
	for range duration / period {
		header, oldest := f.ages()
		worstHeader, worst = max(worstHeader, header), max(worst, oldest)
		time.Sleep(period)
	}
	f.Logf("the header was up to %.2f s behind, and any row %.2f s", worstHeader, worst)
	if worstHeader > headerS || worst > oldestS {
		f.Errorf("that is over %g or %g s", headerS, oldestS)
	}
}
