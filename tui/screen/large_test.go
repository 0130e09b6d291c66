package screen

import (
	"fmt"
	"testing"

	"falconer/core/device"
	"falconer/core/view"
)

// large has the longest mission, a year's runs and an autopilot's whole list of parameters.
func large() State {
	s := flown()
	snap := s.Snapshot
	snap.Phases, snap.PhaseIndex, snap.Parameters = nil, 500, &device.Parameters{Total: 1400}
	for i := range 1000 {
		snap.Phases = append(snap.Phases, view.Phase{Name: "goto", LegM: 20, NorthM: float64(i % 21), EastM: float64(i * 7 % 23), HeightM: 2})
		run := s.Runs.List[1]
		run.Name = fmt.Sprintf("%04d-parcel", 1000+i)
		s.Runs.List = append(s.Runs.List, run)
		snap.Messages = append(snap.Messages, view.Message{Number: uint64(100 + i), From: "station", Text: fmt.Sprint("phase ", i, " begins")})
	}
	for i := range snap.Parameters.Total {
		snap.Parameters.List = append(snap.Parameters.List, device.Parameter{Name: fmt.Sprintf("MPC_%04d", i), Value: float64(i) / 7})
	}
	return s
}

func BenchmarkLargePages(b *testing.B) {
	for _, size := range [][2]int{{80, 24}, {300, 100}} {
		for _, page := range Pages() {
			b.Run(fmt.Sprintf("%dx%d/%s", size[0], size[1], page), func(b *testing.B) {
				s := large().Opened(page)
				s.Width, s.Height = size[0], size[1]
				b.ReportAllocs()
				for b.Loop() {
					s.History.Record(s.Snapshot)
					Compose(s)
				}
			})
		}
	}
}
