// Package view is what operators and logs see of the station, and what they
// may ask of it. Values are as on screen: height upward, degrees, and units in
// the names. Text is already free of control characters.
package view

import "falconer/core/device"

// Snapshot is the station at one tick. Nobody changes one, or anything that it
// points to, once it is published.
type Snapshot struct {
	Status
	Flight   Flight   `json:"flight"`
	Setpoint Setpoint `json:"setpoint"`
	Target   Target   `json:"target"`
	Gripper  *Gripper `json:"gripper,omitempty"` // nil when not fitted
	Torch    *Torch   `json:"torch,omitempty"`
	Claw     *Claw    `json:"claw,omitempty"`
	Carrier  *Carrier `json:"carrier,omitempty"` // nil unless one is heard

	Autopilot Autopilot `json:"autopilot"`
	Map       Map       `json:"map"`
	Alarms    []Alarm   `json:"alarms"` // those in force, the gravest first
	Consoles  []Console `json:"consoles"`
	Tunables  []Tunable `json:"tunables"`
	Joints    []Joint   `json:"joints"`
	Timing    Timing    `json:"timing"`
	// These three are nil until known. Each keeps its address until it changes.
	Health     *Health            `json:"health,omitempty"`
	Parameters *device.Parameters `json:"-"`
	Inspector  *device.Inspector  `json:"-"`

	Phases   []Phase  `json:"phases"`
	Checks   []Check  `json:"checks"`
	Links    []Link   `json:"links"`
	Missions []Choice `json:"missions"`
	Points   []Point  `json:"points"`
	// Messages are the latest, oldest first.
	Messages []Message `json:"messages"`
	// CurrentA is the gripper's peak current in each TraceStepS, oldest first.
	CurrentA []float64 `json:"current_trace_a,omitempty"`
}

// LastMessage returns the number of the newest message, or zero.
func (s *Snapshot) LastMessage() uint64 {
	if len(s.Messages) == 0 {
		return 0
	}
	return s.Messages[len(s.Messages)-1].Number
}

// TraceStepS is the spacing of [Snapshot.CurrentA].
const TraceStepS = 0.05

// Status is the summary that scripts read.
type Status struct {
	TimeS     float64 `json:"time_s"` // since the station started
	Vehicle   string  `json:"vehicle"`
	Variant   string  `json:"variant"`
	Simulated bool    `json:"simulated"`
	Ready     bool    `json:"ready"` // to arm, or to start a mission that does not fly
	Armed     bool    `json:"armed"`
	Flying    bool    `json:"flying"`
	Mission   string  `json:"mission"`
	Bench     bool    `json:"bench"`   // the mission runs disarmed
	Running   bool    `json:"running"` // a mission is under way
	// Phase is the phase under way or, while Waiting, the one that next starts.
	// It is empty with no mission under way.
	Phase      string `json:"phase"`
	PhaseIndex int    `json:"phase_index"` // into Snapshot.Phases
	Detail     string `json:"detail"`      // what the phase is doing, in a few words
	Waiting    bool   `json:"waiting"`     // at a gate
	Holding    bool   `json:"holding"`     // by request, or after a fault
	Auto       bool   `json:"auto"`        // phases follow without stopping
	TakenOver  bool   `json:"taken_over"`  // the station is silent until resume
	// Next is the verb that moves the mission on, or empty when none is needed.
	Next Verb `json:"next"`
	// Prompt says what Next does or, for a confirmed verb, what is confirmed.
	Prompt string `json:"prompt"`
	// Outcome is how the last mission ended: empty before that, OutcomeComplete or the reason.
	Outcome     string `json:"outcome"`
	Run         string `json:"run"` // the current or latest run's name
	Commander   string `json:"commander"`
	CommanderID uint64 `json:"commander_id"` // zero when no console commands
	Attached    bool   `json:"attached"`     // an operator is attached
	Dropped     uint64 `json:"dropped"`      // frames, log records and ticks, in all
	Recording   bool   `json:"recording"`    // a run was started by hand
}

// Vouching reports whether a phase under way would take the operator's word
// for something. Unlike a gate, it may well go on without an answer.
func (s Status) Vouching() bool { return s.Next == Confirm && s.Running && !s.Waiting && !s.Holding }

// MissionManual names the run of a vehicle that was armed from elsewhere.
const MissionManual = "manual"

// OutcomeComplete is the outcome of a mission whose every phase worked.
const OutcomeComplete = "complete"

// MaxMessages is how many of the latest messages a snapshot has.
const MaxMessages = 200

// Phase is one row of the mission.
type Phase struct {
	Name string  `json:"name"`
	LegM float64 `json:"leg_m"` // from the phase before
	// Hazard is "releases the load" or "opens the gas", and empty for other phases.
	Hazard string `json:"hazard"`
	// Its site, from the arming point.
	NorthM  float64 `json:"north_m"`
	EastM   float64 `json:"east_m"`
	HeightM float64 `json:"height_m"`
}

// Check is one pre-flight check.
type Check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Fix    string `json:"fix"` // what to do about a failed one, as a clause
}

// String gives the finding with its remedy, on one line.
func (c Check) String() string {
	if c.Fix == "" {
		return c.Name + ": " + c.Detail
	}
	return c.Name + ": " + c.Detail + "; " + c.Fix
}

// Link is one device's connection.
type Link struct {
	Name      string `json:"name"`
	Fault     string `json:"fault"`
	Simulated bool   `json:"simulated"`
	Dropped   uint64 `json:"dropped"`
}

// Choice is a mission in the picker.
type Choice struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	Refusal string `json:"refusal"` // why this vehicle cannot fly it; empty when it can
}

// Point is one of the selected mission's named points.
type Point struct {
	Name     string `json:"name"`
	Captured bool   `json:"captured"`
}

// Message is one line of the station's journal.
type Message struct {
	Number   uint64          `json:"number"` // counts up from one
	TimeS    float64         `json:"time_s"`
	Severity device.Severity `json:"severity"`
	From     string          `json:"from"` // a device, an operator or "station"
	Text     string          `json:"text"`
}

// Alarm is a cause of the safety table that is in force.
type Alarm struct {
	Cause  string  `json:"cause"` // its name in the table
	Text   string  `json:"text"`
	Clears string  `json:"clears"` // what ends it
	SinceS float64 `json:"since_s"`
}

// Console is one that is answering.
type Console struct {
	ID        uint64 `json:"id"`
	Name      string `json:"name"`
	WatchOnly bool   `json:"watch_only"`
}

// Tunable is a setting that [Tune] may change.
type Tunable struct {
	Key          string  `json:"key"` // as in the profile
	Value        float64 `json:"value"`
	ProfileValue float64 `json:"profile_value"`
	Least        float64 `json:"least"`
	Most         float64 `json:"most"`
	Step         float64 `json:"step"` // for one key press
}

// Joint is one that [Jog] may move.
type Joint struct {
	Name     string  `json:"name"`
	Payload  string  `json:"payload"` // gripper, torch or claw
	AngleDeg float64 `json:"angle_deg"`
	Refusal  string  `json:"refusal"` // why it cannot be jogged now; empty when it can
}
