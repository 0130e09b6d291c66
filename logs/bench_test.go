package logs

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"falconer/core/testkit"
)

func BenchmarkRecordAMinute(b *testing.B) {
	for b.Loop() {
		testkit.Check(b, busyFlight(b.TempDir(), time.Minute).Close())
	}
}

func BenchmarkExport(b *testing.B) {
	for _, minutes := range []time.Duration{10, 100} {
		b.Run(fmt.Sprintf("%dmin", int(minutes)), func(b *testing.B) {
			dir := b.TempDir()
			path := busyFlight(dir, minutes*time.Minute).end(b, dir)
			size := open(b, path).SizeBytes
			for _, export := range []struct {
				name    string
				options Options
			}{
				{"folder", asCSV}, {"csv.zip", asCSV}, {"table.csv", Options{Format: "csv", RateHz: 50}},
				{"mavlink", Options{Format: "csv", MAVLink: true}}, {"tlog", asTlog}, {"mcap", asMCAP},
			} {
				b.Run(export.name, func(b *testing.B) {
					b.SetBytes(size)
					reportCost(b, size, func() { testkit.Check(b, os.RemoveAll(exportAs(b, path, export.name, export.options))) })
				})
			}
		})
	}
}

// reportCost runs a benchmark's loop. Its peak memory is the whole process's, which also records the log.
func reportCost(b *testing.B, logBytes int64, work func()) {
	var before, after unix.Rusage
	testkit.Check(b, unix.Getrusage(unix.RUSAGE_SELF, &before))
	for b.Loop() {
		work()
	}
	testkit.Check(b, unix.Getrusage(unix.RUSAGE_SELF, &after))
	cpu := after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano()
	b.ReportMetric(float64(cpu)/1e9/float64(b.N), "cpu-s/op")
	b.ReportMetric(float64(logBytes)/1e6, "log-MB")
	b.ReportMetric(float64(after.Maxrss)*1024/1e6, "peak-MB")
}

// BenchmarkReplayACutHour times the index, which is built once, and a seek.
func BenchmarkReplayACutHour(b *testing.B) {
	dir := b.TempDir()
	path := busyFlight(dir, time.Hour).end(b, dir)
	testkit.Check(b, os.Truncate(path, open(b, path).SizeBytes-100_000))
	var replay *Replay
	index := func(b *testing.B) {
		var err error
		replay, err = open(b, path).Replay(b.Context(), nil)
		testkit.Check(b, err)
	}
	b.Run("index", func(b *testing.B) {
		for b.Loop() {
			index(b)
		}
	})
	b.Run("seek", func(b *testing.B) {
		index(b)
		for at := time.Duration(0); b.Loop(); at += 1237 * time.Second {
			_, err := replay.At(b.Context(), (at+time.Minute)%time.Hour)
			testkit.Check(b, err)
		}
	})
}

func BenchmarkList1000(b *testing.B) {
	dir := b.TempDir()
	path := busyFlight(dir, time.Minute).end(b, dir)
	for number := 2; number <= 1000; number++ {
		testkit.Check(b, os.Link(path, filepath.Join(dir, fmt.Sprintf("%04d-parcel.mcap", number))))
	}
	for b.Loop() {
		_, err := List(dir)
		testkit.Check(b, err)
	}
}

// BenchmarkTlogAgainstMavlogdump runs both programs on the same file, start-up included.
func BenchmarkTlogAgainstMavlogdump(b *testing.B) {
	needPymavlink(b)
	path, program := testkit.Data(b, "public-tlogs/ardusub-v2.tlog"), filepath.Join(b.TempDir(), "falconer")
	testkit.Check(b, exec.Command("go", "build", "-o", program, "../cmd/falconer").Run())
	cpuOf := func(name string, args ...string) float64 {
		command := exec.Command(name, args...)
		testkit.Check(b, command.Run())
		return (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
	}
	var types []string
	for _, count := range summarize(b, path).MAVLink {
		types = append(types, count.Name)
	}
	var ours, theirs float64
	for b.Loop() {
		ours += cpuOf(program, "logs", "export", path, "--format", "csv", "--out", b.TempDir())
		theirs += cpuOf("python3", "-m", "pymavlink.tools.mavlogdump", "--format", "csv", "--types", strings.Join(types, ","), path)
	}
	b.ReportMetric(ours/float64(b.N), "falconer-cpu-s")
	b.ReportMetric(theirs/float64(b.N), "mavlogdump-cpu-s")
	b.ReportMetric(theirs/ours, "times")
}

// BenchmarkTurn is what holding a tick exactly adds to recording it.
func BenchmarkTurn(b *testing.B) {
	var turns []Turn
	testkit.Check(b, open(b, format2).Turns(b.Context(), func(turn Turn) error {
		turns = append(turns, turn)
		return nil
	}))
	file, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	testkit.Check(b, err)
	w, recorder := newWriter(file, 0), new(Recorder)
	var stream turnWriter
	for i := 0; b.Loop(); i++ {
		recorder.Note(&turns[len(turns)/2+i%(len(turns)/2)].Turn, nil)
		stream.add(w, recorder.noted)
	}
	testkit.Check(b, cmp.Or(w.err, file.Close()))
}

func BenchmarkReportOnAGigabyte(b *testing.B) {
	dir := b.TempDir()
	path := busyFlight(dir, 105*time.Minute).end(b, dir)
	var page []byte
	reportCost(b, open(b, path).SizeBytes, func() { page = stream(b, path, asHTML) })
	b.ReportMetric(float64(len(page))/1e3, "page-kB")
}
