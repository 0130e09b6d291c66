package logs

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"falconer/core/device"
	"falconer/core/view"
	"falconer/drivers/mavlink/wire"
	"falconer/logs/tlog"
)

// markPrefix begins the journal's message for an operator's mark.
const markPrefix = "mark"

// Summary is the story of a log. Its times count from the first record.
type Summary struct {
	Run
	Tlog       bool   `json:"tlog"`
	Firmware   string `json:"firmware"` // the autopilot's, with its version if that is known
	Parameters int    `json:"parameters"`
	// DroppedTicks are missing from the log, because the disk was too slow.
	DroppedTicks uint64 `json:"dropped_ticks"`

	Phases []PhaseSpan `json:"phases"`
	Alarms []AlarmSpan `json:"alarms"`
	Marks  []Event     `json:"marks"`
	// Warnings are the journal's messages that are graver than information.
	Warnings []Event `json:"warnings"`

	Streams []Count `json:"streams"`
	MAVLink []Count `json:"mavlink"` // by type of message, both ways
	Skipped

	ProfileText string `json:"profile_toml"`
	MissionText string `json:"mission_toml"`
}

// PhaseSpan is a phase from leaving its gate to the next gate, phase or end.
type PhaseSpan struct {
	Name  string  `json:"name"`
	FromS float64 `json:"from_s"`
	ToS   float64 `json:"to_s"`
}

// AlarmSpan is an alarm for as long as it was in force, with its first text.
type AlarmSpan struct {
	Cause   string  `json:"cause"`
	Text    string  `json:"text"`
	FromS   float64 `json:"from_s"`
	ToS     float64 `json:"to_s"`
	Cleared bool    `json:"cleared"` // false when the log ends first
}

// Event is a message of the journal.
type Event struct {
	TimeS float64 `json:"time_s"`
	From  string  `json:"from"`
	Text  string  `json:"text"`
}

// Count is how many messages a stream or a type has.
type Count struct {
	Name  string `json:"name"`
	Count uint64 `json:"count"`
}

// summarizer builds a summary during a scan.
type summarizer struct {
	Summary
	status     view.Status
	inPhase    bool // the last of Phases is under way
	version    string
	parameters map[string]bool
	streams    []*Count
	types      map[*wire.Layout]*Count
	latest     time.Duration
}

// Summarize reads the whole log.
func (l *Log) Summarize(ctx context.Context) (Summary, error) {
	s := l.newSummarizer()
	r := &router{metadata: missionInto(&s.MissionText)}
	var err error
	if l.Tlog {
		err = l.scanFrames(ctx, r, &s.Skipped, s.takeFrame)
	} else {
		r.subscribe = subscriberOf(func(c *channel) handler { return join(s.handler(c), framesOf(c, &s.Skipped, s.takeFrame)) })
		err = l.scan(ctx, r)
	}
	return s.finish(), err
}

func (l *Log) newSummarizer() *summarizer {
	return &summarizer{
		Summary: Summary{
			Run: l.Run, Tlog: l.Tlog, ProfileText: l.ProfileText, MissionText: l.MissionText,
			// In JSON an empty list is not null.
			Phases: []PhaseSpan{}, Alarms: []AlarmSpan{}, Marks: []Event{}, Warnings: []Event{}, Streams: []Count{}, MAVLink: []Count{},
		},
		parameters: map[string]bool{}, types: map[*wire.Layout]*Count{},
	}
}

// handler counts any channel's records, and decodes those that tell the story.
func (s *summarizer) handler(c *channel) handler {
	count := &Count{Name: view.Plain(c.topic)}
	s.streams = append(s.streams, count)
	firmware := Flight.Each(func(_ time.Duration, f view.Flight) { s.Firmware = f.Firmware })
	tell := handlerOf(c,
		Status.Each(s.takeStatus), Alarms.Each(s.takeAlarms), Messages.Each(s.takeMessage),
		Autopilot.Each(func(_ time.Duration, a view.Autopilot) { s.version = cmp.Or(a.Version, s.version) }),
		Parameters.Each(func(_ time.Duration, p Parameter) { s.parameters[p.Name] = true }),
		progressStream.Each(func(_ time.Duration, p progress) { s.DroppedTicks = p.Dropped }),
		firmware.Every(time.Second).only(func(*record) bool { return s.Firmware == "" }),
	)
	return func(r *record) error {
		count.Count++
		s.latest = max(s.latest, r.at)
		if tell == nil {
			return nil
		}
		return tell(r)
	}
}

func (s *summarizer) takeStatus(at time.Duration, status view.Status) {
	was := s.status
	s.status = status
	if status.Running && !was.Running {
		s.Phases = s.Phases[:0] // an older log may begin with the end of the mission before
	}
	arming := len(s.Phases) == 0 && !status.Armed && !status.Bench
	inPhase := status.Running && !status.Waiting && !arming && status.Phase != ""
	if inPhase && s.inPhase && status.PhaseIndex == was.PhaseIndex && status.Phase == was.Phase {
		return
	}
	s.endPhase(at)
	s.inPhase = inPhase
	if inPhase {
		s.Phases = append(s.Phases, PhaseSpan{Name: status.Phase, FromS: at.Seconds()})
	}
}

func (s *summarizer) endPhase(at time.Duration) {
	if s.inPhase {
		s.Phases[len(s.Phases)-1].ToS = at.Seconds()
	}
}

func (s *summarizer) takeAlarms(at time.Duration, alarms []view.Alarm) {
	raised := slices.Clone(alarms)
	for i := range s.Alarms {
		span := &s.Alarms[i]
		if span.Cleared {
			continue
		}
		before := len(raised)
		raised = slices.DeleteFunc(raised, func(a view.Alarm) bool { return a.Cause == span.Cause })
		span.ToS, span.Cleared = at.Seconds(), len(raised) == before
	}
	for _, alarm := range raised {
		s.Alarms = append(s.Alarms, AlarmSpan{Cause: alarm.Cause, Text: alarm.Text, FromS: at.Seconds()})
	}
}

func (s *summarizer) takeMessage(at time.Duration, message view.Message) {
	event := Event{TimeS: at.Seconds(), From: message.From, Text: message.Text}
	if word, note, _ := strings.Cut(message.Text, ": "); word == markPrefix {
		event.Text = note
		s.Marks = append(s.Marks, event)
	} else if message.Severity != device.Info {
		s.Warnings = append(s.Warnings, event)
	}
}

func (s *summarizer) takeFrame(at time.Duration, f *tlog.Frame) error {
	s.latest = max(s.latest, at)
	if f.Layout == nil {
		return nil
	}
	if s.types[f.Layout] == nil {
		s.types[f.Layout] = &Count{Name: f.Layout.Name}
	}
	s.types[f.Layout].Count++
	return nil
}

func (s *summarizer) finish() Summary {
	s.DurationS, s.Parameters = s.latest.Seconds(), len(s.parameters)
	if !strings.Contains(s.version, s.Firmware) {
		s.version = s.Firmware + " " + s.version
	}
	s.Firmware = strings.TrimSpace(s.version)
	s.endPhase(s.latest)
	for i := range s.Alarms {
		if !s.Alarms[i].Cleared {
			s.Alarms[i].ToS = s.DurationS
		}
	}
	for _, count := range s.streams {
		s.Streams = append(s.Streams, *count)
	}
	for _, count := range s.types {
		s.MAVLink = append(s.MAVLink, *count)
	}
	byName := func(a, b Count) int { return strings.Compare(a.Name, b.Name) }
	slices.SortFunc(s.Streams, byName)
	slices.SortFunc(s.MAVLink, byName)
	return s.Summary
}
