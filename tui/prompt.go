package tui

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"falconer/core/view"
	"falconer/tui/screen"
)

// promptLife is how long a confirmation stays open, and a mode after its last key.
const promptLife = 10 * time.Second

// prompt is an open question and the request that its answer sends.
type prompt struct {
	screen.Prompt
	request  view.Request
	steering *steering           // of a mode
	then     func(answer string) // takes the answer instead, where the station has no part
	ends     time.Time
	occasion occasion
	openedAt time.Time
	// paused says that the keys have stopped since then. Time alone could be a busy console's own delay.
	paused bool
}

// occasion is the point of the mission at which a question was asked.
type occasion struct {
	mission        string
	phase          int
	next           view.Verb
	running, armed bool
}

func occasionOf(s *view.Snapshot) occasion {
	return occasion{mission: s.Mission, phase: s.PhaseIndex, next: s.Next, running: s.Running, armed: s.Armed}
}

// occasionalVerbs mean something else once the occasion has changed.
var occasionalVerbs = []view.Verb{
	view.Arm, view.Engage, view.Confirm, view.Next, view.Auto, view.Skip, view.Repeat, view.Nudge, view.Jog,
}

func (p *prompt) shown(now time.Time) *screen.Prompt {
	if p == nil {
		return nil
	}
	shown := p.Prompt
	shown.Left = p.ends.Sub(now)
	return &shown
}

func (m *model) ask(shown screen.Prompt, request view.Request) {
	m.state.Notice = nil
	m.prompt = &prompt{
		Prompt: shown, request: request, ends: m.now.Add(promptLife), occasion: occasionOf(m.state.Snapshot),
		openedAt: m.now, paused: m.burst.keys == 0,
	}
}

// askAside asks something that only concerns the console.
func (m *model) askAside(shown screen.Prompt, then func(answer string)) {
	m.ask(shown, view.Request{})
	m.prompt.then = then
}

func (m *model) askConfirmation(request view.Request) {
	request.Confirmed, request.Take = true, request.Verb == view.Take
	title := strings.ToUpper(string(request.Verb)) + "?"
	m.ask(screen.Prompt{Kind: screen.Confirmation, Title: title, Question: question(request, m.state.Snapshot)}, request)
}

// hazards says which of the mission's phases release a load or open gas, or is empty.
func hazards(snapshot *view.Snapshot) string {
	var found []string
	for _, phase := range snapshot.Phases {
		if phase.Hazard != "" && !slices.Contains(found, phase.Hazard) {
			found = append(found, phase.Hazard)
		}
	}
	if found == nil {
		return ""
	}
	return " On n or g, this mission " + strings.Join(found, " and ") + "."
}

// consequences say what a confirmed verb does.
var consequences = map[view.Verb]string{
	view.Disarm:     "The motors will stop.",
	view.Resume:     "The station will steer the vehicle again.",
	view.Take:       "This console will command, and the others will watch.",
	view.Abort:      "The mission will end. In the air, the vehicle holds until you land or return.",
	view.OpenJaws:   "The jaws will open and let go of any load.",
	view.Confirm:    "The mission will go on.",
	view.Repeat:     "The mission will go back to the gate of the last phase.",
	view.RecordStop: "The recording will end.",
}

// question says what the operator is about to confirm, in the station's words if it has any.
func question(request view.Request, snapshot *view.Snapshot) string {
	const motors = "The motors will start. Is everyone clear?"
	offered := request.Verb == snapshot.Next && snapshot.Prompt != ""
	licence := ""
	if !snapshot.Running {
		licence = hazards(snapshot)
	}
	switch verb := request.Verb; {
	case verb == view.Arm && offered:
		return snapshot.Prompt + "." + licence + " " + motors
	case verb == view.Arm && !snapshot.Bench:
		return motors + licence
	case verb == view.Arm || verb == view.Next || verb == view.Auto:
		return "The mission will start, with the motors off." + licence
	case verb == view.Engage:
		return "The station will take the vehicle from its pilot, and start " + snapshot.Mission + "." + licence
	case offered && snapshot.Vouching():
		return "Only if you can see it yourself: " + snapshot.Prompt
	case offered && verb == view.Confirm:
		return snapshot.Prompt + licence
	case offered:
		return snapshot.Prompt
	case verb == view.Skip:
		return "The mission will leave out the waiting phase: " + snapshot.Phase
	case verb == view.Capture:
		return "The point " + request.Text + " will move to where the vehicle stands."
	case verb == view.Give:
		return request.Text + " will command, and this console will watch."
	case verb == view.SetParameter:
		return "The autopilot's " + request.Text + " will be set to " + screen.Figure(request.Value) + "."
	case verb == view.Jog && request.Value != 0:
		return "The jaws hold a load, which may fall."
	case verb == view.Jog:
		return "The arrow keys will move the " + request.Text + ". Are all hands clear?"
	default:
		return consequences[verb]
	}
}

func (m *model) askMotorStop() {
	question := "A flying vehicle will fall. Type " + screen.StopWord + ", then enter:"
	m.ask(screen.Prompt{Kind: screen.MotorStop, Title: "STOP MOTORS?", Question: question},
		view.Request{Verb: view.StopMotors, Confirmed: true})
}

// expirePrompt closes a prompt that is too old, or whose occasion has gone:
// its y must not answer a later question.
func (m *model) expirePrompt() {
	p := m.prompt
	if p == nil || p.Kind.Prose() {
		return
	}
	now := occasionOf(m.state.Snapshot)
	if p.request.Verb == view.Arm && now.next == "" { // a check may fail for a moment, and the station judges that
		now.next = p.occasion.next
	}
	gone := slices.Contains(occasionalVerbs, p.request.Verb) && p.occasion != now
	if !gone && !m.now.After(p.ends) {
		return
	}
	// A key in doubt was meant for the prompt.
	m.prompt, m.repeats.inDoubt = nil, false
	outcome := " was not sent"
	switch {
	case p.then != nil:
		outcome = "nothing was changed"
	case p.steering != nil:
		outcome = " is over; the arrows move nothing"
	}
	m.notify(screen.Notice{Failed: true, Title: "LAPSED", Text: string(p.request.Verb) + outcome})
}

// answer closes a confirmation. Holding and closing the gas act as well as cancel.
func (m *model) answer(key string) {
	p, request := m.prompt, m.prompt.request
	confirms := key == "y" && p.Kind == screen.Confirmation
	if confirms && m.hasty(key) {
		return
	}
	option, _ := strconv.Atoi(key) // zero for any other key
	m.prompt = nil
	switch verb := directKeys[key]; {
	case option >= 1 && option <= len(p.Options):
		p.then(p.Options[option-1])
	case confirms && p.then != nil:
		p.then(key)
	case confirms && request.Verb == view.Jog && request.Value == 0:
		m.startJogging(request.Text)
	case confirms:
		m.order(request)
	case stops(verb) && !m.state.WatchOnly:
		m.order(view.Request{Verb: verb})
	}
	if p.Kind == screen.Confirmation && !confirms && p.then == nil {
		m.notify(screen.Notice{Failed: true, Title: "CANCELLED", Text: string(request.Verb) + " was not sent"})
	}
}
