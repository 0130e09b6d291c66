package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"falconer/core/geom"
	"falconer/core/view"
	"falconer/tui/screen"
)

const (
	slowestSpeed, fastestSpeed = 0.125, 32
	// rewindGrace lets a jump back pass the place that a playing replay has only just left.
	rewindGrace = time.Second
)

// seekKeys move a replay by a fixed time.
var seekKeys = map[string]time.Duration{
	"left": -5 * time.Second, "right": 5 * time.Second, "shift+left": -time.Minute, "shift+right": time.Minute,
}

// stepKeys pause it too.
var stepKeys = map[string]time.Duration{",": -100 * time.Millisecond, ".": 100 * time.Millisecond}

// jumpKeys go to the next landmark of a kind, or to the one before.
var jumpKeys = map[string]struct {
	to   screen.Landmark
	back bool
}{
	"[": {screen.PhaseStart, true}, "]": {screen.PhaseStart, false},
	"{": {screen.MarkMade, true}, "}": {screen.MarkMade, false},
	"(": {screen.AlarmRaised, true}, ")": {screen.AlarmRaised, false},
}

// transport handles the keys that move a replay, and reports whether this is one.
func (m *model) transport(key string) bool {
	p, s := m.archive.player, m.state
	jump, jumps := jumpKeys[key]
	notice := s.Notice
	switch {
	case p == nil:
		return false
	case !p.alone && (key == "q" || key == "esc" && (p.reel == nil || s.Page == screen.Overview)):
		m.closeReplay()
		m.archive.leftAt, m.state.Notice = m.now, nil
		return true
	case p.reel == nil, (key == "left" || key == "right") && s.HasSideList():
		return false
	case key == "z" || key == "space" && p.alone:
		p.paused = !p.paused
		if !p.paused && p.at == p.reel.length() {
			p.goTo(0)
		}
	case key == "<":
		p.speed = max(p.speed/2, slowestSpeed)
	case key == ">":
		p.speed = min(p.speed*2, fastestSpeed)
	case seekKeys[key] != 0:
		p.goTo(p.at + seekKeys[key])
	case stepKeys[key] != 0:
		p.paused = true
		p.goTo(p.at + stepKeys[key])
	case jumps:
		m.jump(jump.to, jump.back)
	case key == ":":
		m.askAside(screen.Prompt{Kind: screen.Moment, Title: "GO TO", Question: "Seconds, or minutes:seconds:"}, m.goToTyped)
	default:
		return false
	}
	if m.state.Notice == notice {
		m.state.Notice = nil
	}
	m.followReplay()
	return true
}

func (m *model) jump(kind screen.Landmark, back bool) {
	p := m.archive.player
	times, way := kind.Times(&p.reel.replay.Summary), "later"
	before := p.at
	if !p.paused {
		before -= time.Duration(p.speed * float64(rewindGrace))
	}
	if back {
		slices.Reverse(times)
		way = "earlier"
	}
	for _, timeS := range times {
		// A summary's times are rounded, and may fall just short of their record.
		if at := min(geom.Seconds(timeS)+time.Millisecond, p.reel.length()); back && at < before || !back && at > p.at {
			p.goTo(at)
			return
		}
	}
	m.notify(screen.Notice{Title: "REPLAY", Text: fmt.Sprintf("there is no %s %s", way, kind)})
}

func (m *model) goToTyped(text string) {
	if text == "" {
		return
	}
	p, totalS := m.archive.player, 0.0
	for part := range strings.SplitSeq(text, ":") {
		value, ok := number(part)
		if !ok || value < 0 {
			m.refuse("go to", fmt.Sprintf("%.20q is not a time such as 90 or 1:30", text))
			return
		}
		totalS = totalS*60 + value
	}
	p.goTo(geom.Seconds(min(totalS, p.reel.length().Seconds())))
	m.followReplay()
}

// replayingLive reports whether a replay stands between the operator and a vehicle.
func (m *model) replayingLive() bool { return m.archive.player != nil && !m.archive.player.alone }

// actInReplay lets through only what makes the live vehicle safer.
func (m *model) actInReplay(key string) {
	p, verb := m.archive.player, directKeys[key]
	switch {
	case p.alone:
		m.notify(screen.Notice{Failed: true, Title: "REPLAY", Text: "this is a recording, and no key reaches a vehicle"})
	case stops(verb) && !m.state.WatchOnly:
		m.order(view.Request{Verb: verb})
		m.notify(screen.Notice{Failed: true, Title: "LIVE", Text: string(verb) + " went to the live vehicle; z pauses the replay"})
	default:
		m.notify(screen.Notice{Failed: true, Title: "REPLAY", Text: "that key does nothing here; q goes back to the live vehicle"})
	}
}
