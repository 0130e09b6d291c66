package logs

import (
	"cmp"
	"math"
	"time"

	"falconer/core/device"
	"falconer/core/view"
)

// margin is how much a run holds before and after its mission.
const margin = 10 * time.Second

// How often streams are written.
const (
	samplePeriod   = 20 * time.Millisecond  // the vehicle, its target and most payloads
	shapePeriod    = 100 * time.Millisecond // the arm's drawing
	progressPeriod = 500 * time.Millisecond
	slowPeriod     = time.Second     // the autopilot, the timing, and details in lists
	detailPeriod   = 5 * time.Second // details of the checks, whose list is long
)

const (
	// MissionByHand stands for the mission of a run from "record start", which has none.
	MissionByHand = "by-hand"
	// OutcomeByHand is the outcome of a run from "record start" to "record stop".
	OutcomeByHand = "recorded by hand"
	// outcomeCutShort is the outcome of a run that was closed while its mission ran.
	outcomeCutShort = "the station stopped first"
)

// recording decides what of each tick goes into one run.
type recording struct {
	*writer
	first    stamp // in the lead-in
	byHand   bool
	missions map[string]string

	opened   bool // the lead-in is written
	activeAt time.Duration
	progress progress

	last       *view.Snapshot // nil before the first tick
	shape      view.ArmShape
	parameters map[string]float64
	turns      turnWriter

	alarms   listing[view.Alarm]
	checks   listing[view.Check]
	links    listing[view.Link]
	joints   listing[view.Joint]
	phases   listing[view.Phase]
	tunables listing[view.Tunable]
	consoles listing[view.Console]
	choices  listing[view.Choice]
	points   listing[view.Point]

	nextSample, nextShape, nextProgress, nextSlow time.Duration
}

func (r *recording) add(t tick) {
	s := t.snapshot
	r.now = t.now
	r.addChanges(s, t.news)
	r.addLists(s)
	r.addSamples(s)
	for _, traffic := range t.traffic {
		r.raw(route{link: traffic.Link, sent: traffic.Sent}, traffic.At, traffic.Bytes)
	}
	if t.turn != nil {
		r.turns.add(r.writer, t.turn)
	}
	r.addProgress(t)
	r.last = s
}

// addChanges writes the values that differ from the last tick's.
func (r *recording) addChanges(s *view.Snapshot, news []view.Message) {
	last, first := r.last, r.last == nil
	if first {
		last = new(view.Snapshot)
	}
	status, autopilot := last.Status, last.Autopilot
	status.TimeS, autopilot.UnixS = s.TimeS, s.Autopilot.UnixS // the passing of time is no change
	if first || status != s.Status {
		emit(r.writer, Status, &s.Status)
	}
	if r.opened && !r.byHand && s.Running && s.Mission != r.progress.Mission {
		r.addMission(s.Mission) // taken over from the pilot, in the air
	}
	for i := range news {
		emit(r.writer, Messages, &news[i])
	}
	slow := due(&r.nextSlow, r.now, slowPeriod)
	if slow || autopilot != s.Autopilot {
		emit(r.writer, Autopilot, &s.Autopilot)
	}
	if slow {
		emit(r.writer, Timing, &s.Timing)
	}
	if s.Map != last.Map {
		emit(r.writer, Fence, &s.Map)
	}
	if s.Health != nil && (last.Health == nil || *s.Health != *last.Health) {
		emit(r.writer, Health, s.Health)
	}
	if s.Carrier == nil && last.Carrier != nil {
		emitEncoded(r.writer, Carrier, []byte(absentMessage))
	}
	if s.Parameters != nil && s.Parameters != last.Parameters {
		r.addParameters(s.Parameters)
	}
}

func (r *recording) addMission(name string) {
	r.progress.Mission = name
	r.metadata(missionRecord, map[string]string{textKey: r.missions[name]})
}

func (r *recording) addParameters(all *device.Parameters) {
	for _, p := range all.List {
		if old, written := r.parameters[p.Name]; !written || math.Float64bits(old) != math.Float64bits(p.Value) {
			r.parameters[p.Name] = p.Value
			emit(r.writer, Parameters, &Parameter{Name: p.Name, Value: p.Value, Integer: p.Integer, Total: all.Total})
		}
	}
}

func (r *recording) addLists(s *view.Snapshot) {
	r.alarms.add(r.writer, Alarms, s.Alarms)
	r.checks.add(r.writer, Checks, s.Checks)
	r.links.add(r.writer, Links, s.Links)
	r.joints.add(r.writer, Joints, s.Joints)
	r.phases.add(r.writer, Phases, s.Phases)
	r.tunables.add(r.writer, Tunables, s.Tunables)
	r.consoles.add(r.writer, Consoles, s.Consoles)
	r.choices.add(r.writer, Missions, s.Missions)
	r.points.add(r.writer, Points, s.Points)
}

func (r *recording) addSamples(s *view.Snapshot) {
	if due(&r.nextSample, r.now, samplePeriod) {
		emit(r.writer, Flight, &s.Flight)
		emit(r.writer, Setpoint, &s.Setpoint)
		emit(r.writer, Target, &s.Target)
		emit(r.writer, Torch, s.Torch)
		emit(r.writer, Claw, s.Claw)
		emit(r.writer, Carrier, s.Carrier)
	}
	emit(r.writer, Gripper, s.Gripper)
	if s.Torch != nil && s.Torch.Shape != r.shape && due(&r.nextShape, r.now, shapePeriod) {
		r.shape = s.Torch.Shape
		emit(r.writer, ArmShape, &r.shape)
	}
}

func (r *recording) addProgress(t tick) {
	s := t.snapshot
	if s.Running || s.Armed {
		r.activeAt = t.now
	}
	r.progress.LoggedS, r.progress.Dropped = (t.now - r.first.now).Seconds(), t.dropped-r.first.dropped
	ended := r.opened && !r.byHand && !s.Running && r.progress.Outcome == "" && s.Outcome != ""
	if ended {
		r.progress.Outcome = s.Outcome
	}
	// The first date stands, so that exports agree, unless the receiver corrects it by leap seconds or more.
	start := s.Autopilot.UnixS - r.progress.LoggedS
	if plausibleDate(start) && math.Abs(start-r.progress.GNSSStartS) > 1 {
		r.progress.GNSSStartS = start
	}
	if due(&r.nextProgress, t.now, progressPeriod) || ended {
		emit(r.writer, progressStream, &r.progress)
	}
}

// plausibleDate refuses what a receiver says before it has a fix, or after its week number wraps.
func plausibleDate(unixS float64) bool {
	const year2200 = 7_258_118_400
	return unixS >= float64(trustedSince.Unix()) && unixS < year2200
}

// due reports whether now is the first tick of a period.
func due(next *time.Duration, now, period time.Duration) bool {
	if now < *next {
		return false
	}
	*next = now.Truncate(period) + period
	return true
}

// over reports whether the operator has stopped recording, and the margin after any mission is complete.
func (r *recording) over() bool {
	return !r.last.Recording && (r.byHand || r.now-r.activeAt >= margin)
}

func (r *recording) finish() error {
	switch {
	case r.byHand:
		r.progress.Outcome = OutcomeByHand
	case r.last.Running:
		r.progress.Outcome = cmp.Or(r.progress.Outcome, outcomeCutShort)
	}
	emit(r.writer, progressStream, &r.progress)
	return r.close()
}
