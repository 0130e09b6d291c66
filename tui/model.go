package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"falconer/core/view"
	"falconer/tui/display"
	"falconer/tui/screen"
)

const (
	refreshPeriod = 100 * time.Millisecond
	// silenceLimit is how long the snapshots may stand still before the station counts as gone.
	silenceLimit = 1500 * time.Millisecond
	// noticeLife is how long a refusal stays unless a key clears it.
	noticeLife = 10 * time.Second
	// lingerLimit bounds a leaving console's wait for the terminal's last answers.
	lingerLimit = 1500 * time.Millisecond
)

type (
	// tick makes the console look at the station.
	tick struct{}
	// decided says that the station has answered a request.
	decided struct{}
)

// model is a console's state. Only bubbletea's event loop touches it, but for terminalAnswers.
type model struct {
	options  Options
	now      time.Time // of the event in hand
	display  *display.Display
	outbox   *outbox
	archive  *archive
	presence presence
	frames   frames
	watch    watch

	repeats   repeatGuard
	burst     burst
	pasteEnds time.Time // until when keys count as the rest of a paste

	state      screen.State
	advancedAt time.Time // when the station's time last changed
	prompt     *prompt
	noticeEnds time.Time // zero for a notice that waits for a key
	// shownS is the station's time on the operator's screen, and seenS what that was at the latest key.
	shownS, seenS   float64
	leftAt          time.Time // zero until the console is leaving
	terminalAnswers atomic.Bool
}

func newModel(ctx context.Context, options Options, link *Link, terminal Terminal) *model {
	now, snapshot := time.Now(), options.Station.Snapshot()
	width, height := cmp.Or(terminal.Width, 80), cmp.Or(terminal.Height, 24)
	m := &model{
		options:  options,
		now:      now,
		display:  display.Open(terminal.Terminal, width, height, now),
		outbox:   newOutbox(options.Station),
		archive:  newArchive(ctx, options, link),
		presence: presence{link: link, turnedAt: now},
		// Old messages are no news, but an alarm that is still in force is.
		watch: watch{last: &view.Snapshot{Messages: snapshot.Messages}},
		state: screen.State{
			Snapshot: snapshot, History: new(screen.History), Place: screen.Place{Page: screen.Overview},
			Console: options.Operator.Console, WatchOnly: options.Operator.WatchOnly,
			Width: width, Height: height, ASCII: terminal.ASCII(),
		},
		advancedAt: now,
		shownS:     snapshot.TimeS,
	}
	if none, ok := options.Station.(noStation); ok {
		m.archive.player = &player{alone: true, speed: 1}
		m.play(none.reel)
	}
	return m
}

// Init says that the operator is there, ahead of any key, and draws the first frame.
func (m *model) Init() tea.Cmd {
	m.outbox.start()
	_, cmd := m.Update(tick{})
	return cmd
}

// close returns the refusals and failures that came too late to be shown.
func (m *model) close() (unseen error) {
	m.outbox.close(view.Request{From: m.options.Operator, Verb: view.Leave})
	for _, refusal := range m.outbox.refusals() {
		unseen = errors.Join(unseen, fmt.Errorf("%s was refused: %w", refusal.verb, refusal.err))
	}
	m.display.Close()
	return errors.Join(unseen, m.archive.close(m.display.Say))
}

// lingerOnQuit keeps the console going until the terminal's last answer is in.
func (m *model) lingerOnQuit(_ tea.Model, msg tea.Msg) tea.Msg {
	if _, quit := msg.(tea.QuitMsg); quit && m.leftAt.IsZero() && m.display.Awaiting() {
		m.leftAt = time.Now()
		return nil
	}
	return msg
}

// Update handles one event, and sends the terminal what it has room for.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.now = time.Now()
	answer, answered := msg.(tea.CursorPositionMsg)
	if answered {
		m.onAnswer(answer.X)
	}
	var cmd tea.Cmd
	if _, ok := msg.(tick); ok {
		cmd = tea.Tick(refreshPeriod, func(time.Time) tea.Msg { return tick{} })
	}
	if !m.leftAt.IsZero() {
		if !m.display.Awaiting() || m.now.Sub(m.leftAt) > lingerLimit {
			return m, tea.Quit
		}
		return m, cmd
	}
	if answered && !m.frames.owed && !m.state.Stalled {
		return m, nil // it makes room, but nothing waits for that
	}
	m.refresh()

	switch msg := msg.(type) {
	case tick, decided:
		m.onTick()
	case tea.KeyPressMsg:
		m.seenS = m.shownS
		m.frames.stir(m.now)
		cmd = m.onKey(msg)
	case keysPaused:
		m.frames.owed = true
		cmd = m.onKeysPaused()
	case tea.PasteMsg:
		m.frames.stir(m.now)
		m.onPaste(msg.Content)
	case tea.WindowSizeMsg:
		m.onResize(msg.Width, msg.Height)
	}
	m.paint()
	return m, cmd
}

// View is empty, since [model.paint] draws.
func (m *model) View() tea.View { return tea.View{} }

func (m *model) onAnswer(column int) {
	m.display.Answer(column, m.now)
	m.terminalAnswers.Store(m.display.Answers())
	// An answer that comes after the wait for one was given up moves this back.
	if timeS, _ := m.display.Confirmed(); timeS > 0 {
		m.shownS = timeS
	}
}

func (m *model) onResize(width, height int) {
	if width > 0 && height > 0 {
		m.state.Width, m.state.Height = width, height
		m.display.Resize(width, height)
		m.frames.stir(m.now)
	}
}

// refresh takes the latest snapshot and ends whatever has run out of time.
func (m *model) refresh() {
	m.state.Stalled = m.presence.stalled(m.now, m.display)
	snapshot := m.options.Station.Snapshot()
	if snapshot.TimeS != m.state.Snapshot.TimeS {
		m.advancedAt = m.now
	}
	m.state.Snapshot, m.state.Silence = snapshot, 0
	if silence := m.now.Sub(m.advancedAt); silence > silenceLimit {
		m.state.Silence = silence
	}
	m.observe()
	if !m.noticeEnds.IsZero() && m.now.After(m.noticeEnds) {
		m.state.Notice = nil
	}
	m.expirePrompt()
	if m.outbox.idle() && m.presence.due(m.now, m.display) {
		m.send(view.Request{Verb: view.Present})
	}
}

func (m *model) onTick() {
	for _, refusal := range m.outbox.refusals() {
		m.refuse(refusal.verb, refusal.err.Error())
	}
	if key := m.repeats.settled(m.now); key != "" {
		m.act(key)
	}
	m.frames.consider(m.state, m.prompt != nil, m.now)
}

// send queues a request, with the time on the screen at which its key was
// typed. The station refuses one that was decided on an old picture.
func (m *model) send(request view.Request) {
	request.From = m.options.Operator
	if request.Verb != view.Present {
		request.SeenS = m.seenS
	}
	if err := m.outbox.post(request); err != nil {
		m.refuse(request.Verb, err.Error())
	}
}

func (m *model) refuse(verb view.Verb, reason string) {
	m.notify(screen.Notice{Failed: true, Title: "REFUSED", Text: string(verb) + ": " + reason})
}

func (m *model) notify(notice screen.Notice) {
	m.state.Notice, m.noticeEnds = &notice, m.now.Add(noticeLife)
}
