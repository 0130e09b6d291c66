package logs

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"falconer/core/device"
	"falconer/core/view"
	"falconer/drivers/mavlink/wire"
	"falconer/logs/tlog"
)

const (
	traceStep = time.Duration(view.TraceStepS * float64(time.Second))
	// flowWindow is the time over which the inspector's messages are counted.
	flowWindow = 5 * time.Second
)

// recent rebuilds the parts of a snapshot that describe the seconds before it:
// the gripper's current and the inspector.
type recent struct {
	now      time.Duration
	currentA []float64
	flows    map[flowKey]*flow
}

type flowKey struct {
	layout            *wire.Layout
	system, component uint8
}

type flow struct {
	count  uint64
	latest []byte
}

func newRecent(now time.Duration) *recent { return &recent{now: now, flows: map[flowKey]*flow{}} }

func (h *recent) handler(c *channel) handler {
	if c.topic == autopilotReceived {
		return after(h.now-flowWindow, framesOf(c, new(Skipped), h.takeFrame))
	}
	return after(h.now-lookBack, handlerOf(c, Gripper.Each(h.takeGripper)))
}

func (h *recent) takeGripper(at time.Duration, gripper view.Gripper) {
	step := int((at - max(h.now-lookBack+1, 0)) / traceStep)
	if gripper.Stale || step < 0 {
		return
	}
	for len(h.currentA) <= step {
		h.currentA = append(h.currentA, 0)
	}
	h.currentA[step] = max(h.currentA[step], gripper.CurrentA)
}

func (h *recent) takeFrame(_ time.Duration, f *tlog.Frame) error {
	if f.Layout != nil {
		key := flowKey{f.Layout, f.System, f.Component}
		heard := cmp.Or(h.flows[key], new(flow))
		heard.count, heard.latest = heard.count+1, append(heard.latest[:0], f.Bytes...)
		h.flows[key] = heard
	}
	return nil
}

func (h *recent) show(snapshot *view.Snapshot) {
	snapshot.CurrentA = h.currentA
	if len(h.flows) == 0 {
		return
	}
	snapshot.Inspector = new(device.Inspector)
	for _, key := range slices.SortedFunc(maps.Keys(h.flows), func(a, b flowKey) int {
		return cmp.Or(cmp.Compare(a.system, b.system), cmp.Compare(a.component, b.component), cmp.Compare(a.layout.Name, b.layout.Name))
	}) {
		var frame tlog.Frame
		heard := h.flows[key]
		frame.Parse(heard.latest)
		snapshot.Inspector.Flows = append(snapshot.Inspector.Flows, device.Flow{
			Name: key.layout.Name, System: key.system, Component: key.component, Count: heard.count,
			RateHz: float64(heard.count) / max(min(flowWindow, h.now), time.Second).Seconds(), Fields: frame.Fields(),
		})
	}
}
