package mavlink

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"falconer/core/device"
)

// findingHeader is the modes that a check's finding blocks, and the part that it concerns.
const findingHeader = 5

// knownEvent is an event that has words.
type knownEvent struct {
	wording
	finding, routine bool
}

var knownEvents = sync.OnceValue(func() map[uint32]knownEvent {
	known := map[uint32]knownEvent{}
	for name, words := range checkWords {
		known[eventID("check_"+name)] = knownEvent{wording: words, finding: true}
	}
	for name, words := range routineWords {
		known[eventID("check_"+name)] = knownEvent{wording: words, finding: true, routine: true}
	}
	for name, words := range commanderWords {
		known[eventID("commander_"+name)] = knownEvent{wording: words}
	}
	known[eventID("logger_open_file_time")] = knownEvent{wording: say("the autopilot's own log has begun")}
	return known
})

// eventID numbers an event as PX4 does: 24 bits of its name's hash, under the
// autopilot's component id.
func eventID(name string) uint32 {
	hash := fnv.New32a()
	hash.Write([]byte(name))
	return 1<<24 | hash.Sum32()&0xffffff
}

func (d *Driver) handleEvent(arrived time.Duration, m *common.MessageEvent) {
	if m.Id == checkSummaryID {
		d.vehicle.handleCheckSummary(m)
		return
	}
	// The upper four bits are the level for the autopilot's own log.
	level := int(m.LogLevels & 0x0f)
	if level >= len(levelNames) {
		return // for debugging, or part of a protocol
	}
	severity := rank(common.MAV_SEVERITY(level))
	event, known := knownEvents()[m.Id]
	if !known {
		d.notices.postSparingly(arrived, severity, fmt.Sprintf("event %d (%s)", m.Id, levelNames[level]))
		return
	}

	words := event.explain(m.Arguments[:])
	text := fmt.Sprintf("event %d: %s", m.Id, words)
	if event.routine {
		if !d.notices.routine[m.Id] {
			d.notices.routine[m.Id] = true
			d.notices.post(device.Info, text)
		}
		return
	}
	// A finding that blocks nothing is marked for every mode, but only informs.
	blockedModes := binary.LittleEndian.Uint32(m.Arguments[:])
	if event.finding && severity != device.Info && blockedModes&(offboardModeBit|takeoffModeBit) != 0 {
		d.vehicle.objections.add(arrived, words)
	}
	d.notices.postSparingly(arrived, severity, text)
}

func (e knownEvent) explain(data []byte) string {
	if e.finding {
		data = data[findingHeader:]
	}
	words := e.words
	for _, read := range e.arguments {
		value, size := read(data)
		data = data[size:]
		if value != "" {
			words = strings.Replace(words, "%s", value, 1)
		}
	}
	return words
}

// argument puts the start of an event's data in words, and says how many bytes that took.
type argument func(data []byte) (words string, size int)

func skipModes([]byte) (string, int) { return "", 4 }

func byteNumber(data []byte) (string, int) { return strconv.Itoa(int(data[0])), 1 }

func shortNumber(data []byte) (string, int) {
	return strconv.Itoa(int(int16(binary.LittleEndian.Uint16(data)))), 2
}

func decimal(data []byte) (string, int) {
	return fmt.Sprintf("%.3g", math.Float32frombits(binary.LittleEndian.Uint32(data))), 4
}

func failsafeAction(data []byte) (string, int) { return choice(failsafeActions, "action", data[0]), 1 }

func failsafeCause(data []byte) (string, int) { return choice(failsafeCauses, "cause", data[0]), 1 }

func choice(names []string, kind string, index byte) string {
	if int(index) < len(names) {
		return names[index]
	}
	return fmt.Sprintf("%s %d", kind, index)
}
