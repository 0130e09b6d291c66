package process

import (
	"sync"
	"time"

	"falconer/core/device"
)

// health is what the loop may know of a child. Its lock is never held over I/O.
type health struct {
	camera device.Name

	mutex    sync.Mutex
	fault    string
	untold   string // the latest failure, until the loop has taken it
	told     string // the same failure again is no news
	failures int    // since the child last worked for a while
	worked   int    // images since the last failure
	dropped  uint64
}

// fail records why a child ended, and returns how long to wait before the next.
func (h *health) fail(reason string) time.Duration {
	const firstPause, longestPause = 50 * time.Millisecond, 3 * time.Second
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.fault = "restarting the camera process: " + reason
	if h.fault != h.told {
		h.untold, h.told = h.fault, h.fault
	}
	pause := min(firstPause<<min(h.failures, 8), longestPause)
	h.failures, h.worked = h.failures+1, 0
	return pause
}

// succeed records an image. One alone does not clear a fault that keeps coming
// back, since a frozen camera gives one on every start.
func (h *health) succeed() {
	const proof, recovery = 2, 30 // images
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.worked++
	if h.worked >= proof {
		h.fault = ""
	}
	if h.worked >= recovery {
		h.failures, h.told = 0, ""
	}
}

func (h *health) drop() {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.dropped++
}

// Report adds the child's troubles to one tick's readings. Its fault goes
// before the driver's, which is only the symptom.
func (h *health) Report(into *device.Readings) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.untold != "" {
		into.Notices = append(into.Notices, device.Notice{From: h.camera, Severity: device.Warning, Text: h.untold})
		h.untold = ""
	}
	for i := range into.Links {
		if link := &into.Links[i]; link.Name == h.camera {
			link.Dropped += h.dropped
			if h.fault != "" {
				link.Fault = h.fault
			}
		}
	}
}
