package main

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"falconer/core/geom"
	"falconer/core/station"
)

// BenchmarkLateness compares a flying station's ticks, as its log has them, with
// a bare ticker's in this process, where the station's collector cannot stop it.
func BenchmarkLateness(b *testing.B) {
	const span, mostRatio = time.Minute, 2
	for _, consoles := range []int{1, 20} {
		b.Run(fmt.Sprint(consoles, "consoles"), func(b *testing.B) {
			const run = "0001-tour"
			s := newComputer(b).serve("--sim --mission tour")
			s.arm()
			s.run("ctl auto")
			var readers sync.WaitGroup
			defer readers.Wait()
			for range consoles {
				client := s.attach(&readers, false)
				defer func() { _ = client.Close() }()
			}
			time.Sleep(3 * time.Second)

			s.ctl("mark watch")
			bare := bareTicks(span)
			s.ctl("mark watched")
			s.run("ctl stop-motors --yes --take")
			s.run("ctl export --take")
			marks := s.exported(run, "messages").where("text", startingWith("mark: watch")).numbers("time_s")
			// The gripper's stream has a row for every tick.
			ticks := s.exported(run, "gripper").where("time_s", between(marks[0], marks[1])).numbers("time_s")

			loopMs, tickerMs := rareLatenessMs(ticks), rareLatenessMs(bare)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(loopMs, "loop-p99.9-ms")
			b.ReportMetric(tickerMs, "ticker-p99.9-ms")
			b.ReportMetric(loopMs/tickerMs, "ratio")
			if loopMs > mostRatio*tickerMs {
				b.Errorf("the loop is %.2f ms late, and a bare ticker %.2f ms", loopMs, tickerMs)
			}
		})
	}
}

// bareTicks returns when a goroutine that only waits woke, in seconds.
func bareTicks(span time.Duration) []float64 {
	ticker := time.NewTicker(station.Period)
	defer ticker.Stop()
	woke := make([]float64, 0, span/station.Period)
	for began := time.Now(); time.Since(began) < span; {
		<-ticker.C
		woke = append(woke, time.Since(began).Seconds())
	}
	return woke
}

// rareLatenessMs returns the 99.9th percentile of how much the time between ticks exceeds the period.
func rareLatenessMs(ticksS []float64) float64 {
	late := make([]time.Duration, len(ticksS)-1)
	for i := range late {
		late[i] = max(0, geom.Seconds(ticksS[i+1]-ticksS[i])-station.Period)
	}
	slices.Sort(late)
	return 1000 * late[(len(late)-1)*999/1000].Seconds()
}
