package main

import (
	"net"
	"net/rpc"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"falconer/cmd/internal/socket"
	"falconer/cmd/internal/statedir"
	"falconer/core/testkit"
	"falconer/core/view"
	"falconer/tui"
	"falconer/tui/screen"
)

// witness stands between a station and one console at 120x36. It draws every
// snapshot that passes, and so can tell when each row of a screen was last true.
type witness struct {
	view.Station

	mu      sync.Mutex
	history screen.History
	present []string
	trueAt  map[placedRow]time.Time
}

type placedRow struct {
	y    int
	text string
}

func newWitness(station view.Station) *witness {
	return &witness{Station: station, trueAt: map[placedRow]time.Time{}}
}

// linkFigures are the console's own, not the station's.
var linkFigures = regexp.MustCompile(` +rtt .*\d s`)

func comparableRows(text string) []string {
	rows := strings.Split(text, "\n")
	rows[1] = strings.Join(strings.Fields(linkFigures.ReplaceAllString(rows[1], "")), " ")
	for y, row := range rows {
		rows[y] = strings.TrimRight(row, " ")
	}
	return rows
}

func (w *witness) Snapshot() *view.Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	snapshot, now := w.Station.Snapshot(), time.Now()
	w.history.Record(snapshot)
	state := screen.State{
		Snapshot: snapshot, History: &w.history, Console: snapshot.CommanderID, Width: int(large.Cols), Height: int(large.Rows),
	}
	w.present = comparableRows(ansi.Strip(strings.Join(screen.Compose(state).Rows, "\n")))
	for y, text := range w.present {
		w.trueAt[placedRow{y, text}] = now
	}
	return snapshot
}

// Verdict is on one screen.
type Verdict struct {
	Behind  time.Duration // how long ago its oldest row was true
	Unknown int           // rows that never were, such as a prompt
}

type judge func(screen string) Verdict

func (w *witness) judge(text string) (verdict Verdict) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for y, row := range comparableRows(text) {
		if at, known := w.trueAt[placedRow{y, row}]; !known {
			verdict.Unknown++
		} else if row != w.present[y] {
			verdict.Behind = max(verdict.Behind, time.Since(at))
		}
	}
	return verdict
}

// awaitCurrent returns how long a screen takes from now until no row is over mostBehind old.
func awaitCurrent(console *terminal, truth judge) time.Duration {
	began := time.Now()
	for time.Since(began) < patience {
		if text := console.screen(); truth(text).Behind <= mostBehind && !strings.Contains(text, "STALLED") {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	return time.Since(began)
}

// witnessVariable names the socket at which [TestAsAWitnessedConsole] gives verdicts.
const witnessVariable = "FALCONER_TEST_WITNESS"

// Judge is for net/rpc.
func (w *witness) Judge(text string, verdict *Verdict) error { //nolint:unparam // net/rpc needs the result
	*verdict = w.judge(text)
	return nil
}

// TestAsAWitnessedConsole is what [BenchmarkSlowLink] runs in a login: the
// program's local console, with a witness that sees exactly what it sees.
func TestAsAWitnessedConsole(t *testing.T) {
	path := os.Getenv(witnessVariable)
	if path == "" {
		t.Skip("a part of BenchmarkSlowLink")
	}
	operator := view.Operator{Console: tui.NewConsoleID(), Name: "pilot"}
	client := testkit.Must(socket.Dial([]string{testkit.Must(statedir.Find()).Socket()}, operator))
	defer client.Close()
	truth := newWitness(client)
	testkit.Check(t, rpc.RegisterName("Witness", truth))
	go rpc.Accept(testkit.Must(net.Listen("unix", path))) // until the process ends
	if err := tui.RunLocal(t.Context(), tui.Options{Station: truth, Operator: operator}, os.Environ()); err != nil {
		t.Error(err)
	}
}
