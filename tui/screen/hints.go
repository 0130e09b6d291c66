package screen

import (
	"fmt"
	"math"
	"slices"

	"falconer/core/view"
	"falconer/tui/layout"
)

func hint(key, does string) string { return layout.Strong.Paint(key) + " " + does }

// helpLine names the keys that matter now, the most needed first.
func (s State) helpLine() string {
	always := []string{hint("^K", "stop"), hint("?", "help"), hint("q", "quit")}
	if s.Replay != nil && !s.Replay.Alone {
		always[2] = hint("q", "live")
	}
	if s.WatchOnly {
		always = always[1:]
	}
	hints := s.pageHints()
	if p := s.Prompt; p != nil {
		hints, always = p.hints(), always[:1]
		if p.Kind == MotorStop {
			always[0] = hint("x", "gas off")
		}
	}
	right := layout.Join(always, "  ", s.Width/2-2)
	return " " + layout.Spread(layout.Join(hints, "  ", s.Width-layout.Width(right)-4), right, s.Width-2)
}

func (p *Prompt) hints() []string {
	lapse := fmt.Sprintf("lapses in %.0f s", math.Ceil(p.Left.Seconds()))
	cancel, done := hint("esc", "cancel"), hint("esc", "done")
	switch p.Kind {
	case Note:
		return []string{hint("enter", "mark"), cancel, hint("^X", "gas off")}
	case MotorStop:
		return []string{hint(StopWord+" enter", "stop motors"), cancel, lapse}
	case Search:
		return []string{hint("enter", "keep"), hint("esc", "clear")}
	case Choice:
		return []string{hint(fmt.Sprintf("1-%d", len(p.Options)), "choose"), cancel, lapse}
	case Remark:
		return []string{hint("enter", "save"), hint("^U", "clear"), cancel, hint("^X", "gas off")}
	case Moment:
		return []string{hint("enter", "go"), cancel, lapse}
	case Number:
		return []string{hint("enter", "set"), hint("↑↓", "step"), cancel, lapse}
	case Nudging:
		return []string{hint("↑↓←→", "move"), hint("+ -", "height"), hint("[ ]", "turn"), hint("tab", "step"), done, lapse}
	case Jogging:
		return []string{hint("←→", "move"), hint("↑↓", "joint"), hint("tab", "step"), done, lapse}
	default:
		return []string{hint("y", "confirm"), "any other key cancels", lapse, hint("x", "gas off")}
	}
}

// offersChoice reports whether enter has something to do on the page that the station might take.
func (s State) offersChoice() bool {
	request, ok := s.Choice()
	switch request.Verb {
	case view.Jog:
		return slices.ContainsFunc(s.Snapshot.Joints, func(j view.Joint) bool { return j.Payload == request.Text && j.Refusal == "" })
	case view.SetParameter, view.Select:
		return !s.Snapshot.Armed
	case view.Give:
		return request.Console != s.Console
	default:
		return ok
	}
}

// pageHints leaves out the keys that the vehicle's state or the operator's role rules out.
func (s State) pageHints() []string {
	if s.Replay != nil {
		return s.replayHints()
	}
	snap, p := s.Snapshot, s.page()
	var hints []string
	add := func(when bool, key, does string) {
		if when {
			hints = append(hints, hint(key, does))
		}
	}
	operates, commands, idle := !s.WatchOnly, !s.watching(), !snap.Running && !snap.Armed
	steers := commands && !snap.TakenOver
	atOtherGate := snap.Waiting && snap.Next != view.Next // such as one that needs arming, which g cannot pass
	_, tunable := s.Threshold()
	add(operates && snap.Torch != nil && snap.Torch.Valve, "x", "gas off")
	add(operates && snap.Running, "space", "hold")
	add(commands && snap.Flying, "l", "land")
	add(operates && !commands, "t", "take command")
	add(p.rows != nil, "↑↓", "choose")
	add(commands && s.offersChoice(), "enter", p.enter)
	_, onRun := s.ChosenRun()
	add(onRun && idle, "enter", "replay")
	add(onRun && operates, "c", "verdict")
	add(onRun && operates, "e", "export")
	add(p.searches, "/", "search")
	for _, k := range p.keys {
		add(true, k.key, k.does)
	}
	add(commands && p.name == Missions, "c", "capture")
	add(commands && p.name == Gripper && tunable, "c", "threshold")
	add(commands && snap.Next == view.Arm, "a", "arm")
	add(commands && snap.Armed && !snap.Flying, "d", "disarm")
	add(commands && snap.Next == view.Engage, "i", "engage")
	add(commands && snap.Flying, "r", "return")
	add(steers && verbKeys[snap.Next] == "n", "n", "next")
	add(steers && snap.Running && !snap.Auto && !atOtherGate, "g", "auto")
	add(steers && snap.Flying && (snap.Waiting || snap.Holding), "v", "nudge")
	add(commands && snap.Running && !snap.Flying, "b", "abort")
	add(idle && p.name == Overview, "5", "checks")
	add(idle && p.name == Overview, "7", "missions")
	add(operates, "m", "mark")
	add(operates && !onRun, "e", "export")
	add(true, "tab", "next screen")
	return hints
}
