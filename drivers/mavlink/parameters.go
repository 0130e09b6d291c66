package mavlink

import (
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/device"
	"falconer/core/view"
)

const (
	// parameterWindow is how many requests may be unanswered. A slow link thus
	// sets the pace, and telemetry never waits behind more answers than this.
	parameterWindow = 8
	parameterWait   = 500 * time.Millisecond
	maxParameters   = 8192
	// publishPeriod spares the readers a new list for each arrival.
	publishPeriod = 500 * time.Millisecond
)

// parameterStore downloads the autopilot's parameters by index. A request for
// the whole list could be neither paced nor stopped when the vehicle arms.
type parameterStore struct {
	values map[string]parameter
	// names holds, by index, those that have arrived in this download.
	names   []string
	missing int
	cursor  int
	asked   []parameterRequest

	checked    []string // the names that pre-flight reads
	byName     pacer
	namesTried int

	published *device.Parameters
	changed   bool
	publish   pacer
	write     parameterWrite
}

type parameter struct {
	value float64
	kind  common.MAV_PARAM_TYPE
}

func (p parameter) integer() bool { return p.kind < common.MAV_PARAM_TYPE_REAL32 }

type parameterRequest struct {
	index int
	at    time.Duration
}

// restart downloads a list of the given length, keeping the values meanwhile.
func (s *parameterStore) restart(total int) {
	s.names, s.missing, s.asked = make([]string, total), total, s.asked[:0]
	s.cursor, s.namesTried = 0, 0
}

func (d *Driver) requestParameters(now time.Duration) {
	v := d.vehicle
	s := &v.parameters
	if v.silent(now) {
		return
	}
	d.requestChecked(now)
	if v.armed() {
		return
	}
	s.asked = slices.DeleteFunc(s.asked, func(r parameterRequest) bool { return now-r.at >= parameterWait })
	wanted := min(parameterWindow, s.missing)
	if len(s.names) == 0 {
		wanted = 1 // the first answer says how many there are
	}
	for len(s.asked) < wanted {
		index := s.nextGap()
		s.asked = append(s.asked, parameterRequest{index, now})
		d.queue(&common.MessageParamRequestRead{TargetSystem: v.system, TargetComponent: v.component, ParamIndex: int16(index)})
	}
}

// requestChecked asks by name for what pre-flight reads, so that arming need not
// wait for a slow download. It does so in flight too, where a pilot may hand over.
func (d *Driver) requestChecked(now time.Duration) {
	const period, rounds = 50 * time.Millisecond, 10
	v := d.vehicle
	s := &v.parameters
	if s.published.Complete() || !s.byName.due(now, period) {
		return
	}
	for s.namesTried < rounds*len(s.checked) {
		name := s.checked[s.namesTried%len(s.checked)]
		s.namesTried++
		if _, known := s.values[name]; !known {
			d.queue(&common.MessageParamRequestRead{TargetSystem: v.system, TargetComponent: v.component, ParamId: name, ParamIndex: -1})
			return
		}
	}
}

// nextGap goes round the list, so that an index that is never answered holds up no other.
func (s *parameterStore) nextGap() int {
	for range s.names {
		index := s.cursor
		s.cursor = (s.cursor + 1) % len(s.names)
		if s.names[index] == "" && !slices.ContainsFunc(s.asked, func(r parameterRequest) bool { return r.index == index }) {
			return index
		}
	}
	return 0
}

// handleParameter takes answers, and what the autopilot sends unasked after a change.
func (d *Driver) handleParameter(m *common.MessageParamValue) {
	s := &d.vehicle.parameters
	name, index, total := view.Plain(m.ParamId), int(m.ParamIndex), int(m.ParamCount)
	if name == "_HASH_CHECK" {
		return // PX4's checksum of the list, for a station that caches it
	}
	old, known := s.values[name]
	if name == "" || total == 0 || total > maxParameters || !known && len(s.values) >= maxParameters {
		d.discarded++
		return
	}
	if total != len(s.names) {
		s.restart(total) // a feature was switched on or off, which moves the indices
		s.changed = true
	}
	if s.values == nil {
		s.values = map[string]parameter{}
	}
	arrived := parameter{value: d.vehicle.firmware.decodeParameter(m), kind: m.ParamType}
	if !known || old != arrived {
		s.values[name], s.changed = arrived, true
	}
	if index < total && s.names[index] == "" {
		s.fill(index, name)
	}
	d.confirmWrite(name, arrived)
}

func (s *parameterStore) fill(index int, name string) {
	s.names[index] = name
	s.missing--
	s.asked = slices.DeleteFunc(s.asked, func(r parameterRequest) bool { return r.index == index })
	if s.missing > 0 {
		return
	}
	listed := make(map[string]parameter, len(s.names))
	for _, name := range s.names {
		listed[name] = s.values[name]
	}
	// The total may change too, if the autopilot lists a name twice.
	s.changed = s.changed || !maps.Equal(listed, s.values) || !s.published.Complete()
	s.values, s.publish = listed, pacer{}
}

// current returns the list that readers may keep.
func (s *parameterStore) current(now time.Duration) *device.Parameters {
	if !s.changed || !s.publish.due(now, publishPeriod) {
		return s.published
	}
	list := make([]device.Parameter, 0, len(s.values))
	for name, p := range s.values {
		list = append(list, device.Parameter{Name: name, Value: p.value, Integer: p.integer()})
	}
	slices.SortFunc(list, func(a, b device.Parameter) int { return strings.Compare(a.Name, b.Name) })
	s.published, s.changed = &device.Parameters{List: list, Total: len(s.names)}, false
	if s.missing == 0 {
		s.published.Total = len(list)
	}
	return s.published
}

// decodeParameter knows that PX4 puts an integer's bytes in the float, where
// ArduCopter converts its value. A float that is not finite reads as zero.
func (f *firmware) decodeParameter(m *common.MessageParamValue) float64 {
	switch {
	case f == px4 && m.ParamType < common.MAV_PARAM_TYPE_REAL32:
		return float64(int32(math.Float32bits(m.ParamValue)))
	case !finite(m.ParamValue):
		return 0
	case m.ParamType < common.MAV_PARAM_TYPE_REAL32:
		return float64(m.ParamValue)
	default:
		return shortest(m.ParamValue)
	}
}

func (f *firmware) encodeParameter(p parameter) float32 {
	if f == px4 && p.integer() {
		return math.Float32frombits(uint32(int32(p.value)))
	}
	return float32(p.value)
}
