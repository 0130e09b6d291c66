package view

// Timing is how well the control loop keeps its period, over the last few seconds.
type Timing struct {
	LateP99Ms   float64 `json:"late_p99_ms"`
	LateWorstMs float64 `json:"late_worst_ms"`
	WorkP99Ms   float64 `json:"work_p99_ms"`
	WorkWorstMs float64 `json:"work_worst_ms"`
	Skipped     uint64  `json:"skipped_ticks"` // since the start
	LogDropped  uint64  `json:"log_dropped"`
}

// Health is the companion computer's state.
type Health struct {
	CPUPct            float64 `json:"cpu_pct"`         // of all cores, by all programs
	StationCPUPct     float64 `json:"station_cpu_pct"` // of one core
	StationMB         float64 `json:"station_mb"`
	StationGoroutines int     `json:"station_goroutines"`
	MemoryFreeMB      float64 `json:"memory_free_mb"`
	DiskFreeMB        float64 `json:"disk_free_mb"`
	TemperatureC      float64 `json:"temperature_c"`
	HasTemperature    bool    `json:"has_temperature"`
}
