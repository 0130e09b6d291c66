package safety

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"falconer/core/view"
)

// How long an operator counts as attached after last being heard.
const (
	ConsoleSilence = 3 * time.Second
	ScriptSilence  = 10 * time.Second
)

// forgetAfter is when a console that never said that it left is dropped.
const forgetAfter = time.Hour

// Operators knows who commands the vehicle and whether anyone is there.
type Operators struct {
	commander view.Operator // a console, or zero
	consoles  []console     // in order of arrival
	listed    []view.Console
	scripted  bool
	scriptAt  time.Duration
	news      []string
}

type console struct {
	view.Console
	heardAt time.Duration
}

func (c console) answering(now time.Duration) bool { return now-c.heardAt <= ConsoleSilence }

func (o *Operators) find(id uint64) int {
	return slices.IndexFunc(o.consoles, func(c console) bool { return c.ID == id })
}

func (o *Operators) answering(id uint64, now time.Duration) bool {
	i := o.find(id)
	return i >= 0 && o.consoles[i].answering(now)
}

// Commander returns the commanding console, or false when none is answering.
func (o *Operators) Commander(now time.Duration) (view.Operator, bool) {
	return o.commander, o.answering(o.commander.Console, now)
}

// Consoles lists those that are answering, in order of arrival. The list is
// shared until it changes.
func (o *Operators) Consoles(now time.Duration) []view.Console {
	current := make([]view.Console, 0, 32) // on the stack, since this runs each tick
	for _, c := range o.consoles {
		if c.answering(now) {
			current = append(current, c.Console)
		}
	}
	if !slices.Equal(current, o.listed) {
		o.listed = append([]view.Console(nil), current...)
	}
	return o.listed
}

// Attached reports whether somebody is there to stop the vehicle.
func (o *Operators) Attached(now time.Duration) bool {
	return o.answering(o.commander.Console, now) || o.scripted && now-o.scriptAt <= ScriptSilence
}

// News returns what the latest [Operators.Admit] changed about who commands, for the journal.
func (o *Operators) News() []string { return o.news }

func (o *Operators) announce(format string, args ...any) {
	o.news = append(o.news, fmt.Sprintf(format, args...))
}

// Admit notes a request and returns why its sender may not make it, or nil.
// It carries out [view.Take] and [view.Give] itself.
func (o *Operators) Admit(request view.Request, now time.Duration) error {
	o.news = nil
	from, verb := request.From, request.Verb
	if from.Console == 0 && !from.WatchOnly {
		o.scripted, o.scriptAt = true, now
	}
	switch {
	case verb == view.Present:
		o.hear(from, now)
	case verb == view.Leave:
		o.leave(from)
	case from.WatchOnly:
		return errors.New("this key is watch-only")
	case harmless(verb):
	case from.Console == 0:
		return o.admitScript(request, now)
	case !o.answering(from.Console, now):
		// Keys that waited out a stalled link were pressed at a screen that is now history.
		return errors.New("this console had stopped answering, so the request may be late; ask again")
	case verb == view.Give:
		return o.give(from, request.Console, now)
	case verb != view.StopMotors:
		return o.command(request, now)
	}
	return nil
}

// admitScript lets a script act for one request. Command stays with its console.
func (o *Operators) admitScript(request view.Request, now time.Duration) error {
	commander, commanded := o.Commander(now)
	switch {
	case request.Verb == view.Take || request.Verb == view.Give:
		return errors.New("only a console commands; a script adds --take to each request")
	case commanded && !request.Take:
		return commandedBy(commander)
	case commanded:
		o.announce("%s overrides %s, who commands", request.From.Name, commander.Name)
	}
	return nil
}

func commandedBy(commander view.Operator) error {
	return fmt.Errorf("%s commands; take command first (t, or --take)", commander.Name)
}

// command makes the sender the commander if it may be.
func (o *Operators) command(request view.Request, now time.Duration) error {
	commander, commanded := o.Commander(now)
	switch {
	case commander.Console == request.From.Console:
	case !commanded:
		o.succeed(request.From)
	case request.Verb != view.Take:
		return commandedBy(commander)
	case !request.Confirmed:
		return fmt.Errorf("%s commands and is answering; taking command needs confirmation", commander.Name)
	default:
		o.commander = request.From
		o.announce("%s commands, taken from %s", request.From.Name, commander.Name)
	}
	return nil
}

// succeed fills the place of a commander who has left or is silent.
func (o *Operators) succeed(heir view.Operator) {
	if o.commander.Console == 0 {
		o.announce("%s commands", heir.Name)
	} else {
		o.announce("%s commands, since %s does not answer", heir.Name, o.commander.Name)
	}
	o.commander = heir
}

func (o *Operators) give(from view.Operator, to uint64, now time.Duration) error {
	switch {
	case o.commander.Console != from.Console:
		return errors.New("only the console that commands can hand over")
	case to == from.Console:
		return errors.New("this console commands already")
	case !o.answering(to, now):
		return errors.New("that console is not answering")
	}
	heir := o.consoles[o.find(to)]
	if heir.WatchOnly {
		return fmt.Errorf("the key of %s is watch-only", heir.Name)
	}
	o.commander = view.Operator{Console: heir.ID, Name: heir.Name}
	o.announce("%s commands, handed over by %s", heir.Name, from.Name)
	return nil
}

// hear notes that a console answered. A new one commands unless another does;
// one that was only watching must ask, unless the commander has left.
func (o *Operators) hear(from view.Operator, now time.Duration) {
	if from.Console == 0 {
		return
	}
	_, commanded := o.Commander(now)
	known := o.find(from.Console)
	if known >= 0 {
		o.consoles[known].heardAt = now
	} else {
		o.consoles = slices.DeleteFunc(o.consoles, func(c console) bool { return now-c.heardAt > forgetAfter })
		newcomer := view.Console{ID: from.Console, Name: view.Plain(from.Name), WatchOnly: from.WatchOnly}
		o.consoles = append(o.consoles, console{newcomer, now})
	}
	vacant := o.commander.Console == 0 || known < 0 && !commanded
	if vacant && !from.WatchOnly && o.commander.Console != from.Console {
		o.succeed(from)
	}
}

func (o *Operators) leave(from view.Operator) {
	o.consoles = slices.DeleteFunc(o.consoles, func(c console) bool { return c.ID == from.Console })
	if from.Console != 0 && o.commander.Console == from.Console {
		o.commander = view.Operator{}
		o.announce("%s has left, and gives up command", from.Name)
	}
}

// harmless reports whether a verb is safe for any operator to send, however late.
func harmless(verb view.Verb) bool {
	return verb == view.Hold || verb == view.GasOff || verb == view.Mark
}
