package verbs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"falconer/cmd/internal/usage"
	"falconer/configs"
	"falconer/core/device"
	"falconer/core/view"
	"falconer/logs/columns"
)

const (
	// watchPeriod is also how often a waiting script says that it is present.
	watchPeriod = 100 * time.Millisecond
	armTimeout  = 8 * time.Second
	// reasonDelay lets in an autopilot's reason that trails its refusal.
	reasonDelay = 500 * time.Millisecond
)

func (c *call) text() string { return strings.TrimSpace(strings.Join(c.words, " ")) }

func (c *call) readNote() error {
	text := c.text()
	if text == "" || utf8.RuneCountInString(text) > view.MaxTextRunes {
		return usage.Errorf("%s needs 1 to %d characters of text", c.verb.name, view.MaxTextRunes)
	}
	c.order.Text = view.Plain(text)
	return nil
}

func (c *call) request(context.Context) error { return c.send(c.order) }

// send completes a request with the verb, its sender and its flags.
func (c *call) send(request view.Request) error {
	request.From, request.Verb, request.Confirmed, request.Take = c.From, view.Verb(c.verb.name), c.yes, c.take
	if err := c.Station.Submit(request); err != nil {
		return fmt.Errorf("%s refused: %w", c.verb.name, err)
	}
	return nil
}

// look says that the script is present. That takes a tick, so the snapshot
// shows the effect of every earlier request.
func (c *call) look() (*view.Snapshot, error) {
	err := c.Station.Submit(view.Request{From: c.From, Verb: view.Present})
	return c.Station.Snapshot(), err
}

// watch looks until done says so, fails, or ctx ends.
func (c *call) watch(ctx context.Context, done func(*view.Snapshot) (bool, error)) error {
	for {
		snapshot, err := c.look()
		if err != nil {
			return err
		}
		if finished, err := done(snapshot); finished || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(watchPeriod):
		}
	}
}

// arm waits for the outcome, since the autopilot may refuse what the station accepts.
func (c *call) arm(ctx context.Context) error {
	before := c.Station.Snapshot()
	if err := c.request(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, armTimeout, fmt.Errorf("the vehicle did not arm within %v", armTimeout))
	defer cancel()
	if err := c.watch(ctx, hasStarted); err != nil {
		time.Sleep(reasonDelay)
		return errors.Join(append([]error{err}, troubleSince(before, c.Station.Snapshot())...)...)
	}
	return nil
}

// hasStarted also accepts a mission whose first phase needs no motors.
func hasStarted(s *view.Snapshot) (bool, error) {
	if !s.Armed && (!s.Running || s.Next == view.Arm) {
		return false, errors.New("the vehicle did not arm")
	}
	return s.Armed || s.Bench || s.Next != "", nil
}

// troubleSince returns the warnings and alarms that came between two snapshots.
func troubleSince(before, now *view.Snapshot) []error {
	var seen uint64
	if count := len(before.Messages); count > 0 {
		seen = before.Messages[count-1].Number
	}
	var trouble []error
	for _, message := range now.Messages {
		if message.Number > seen && message.Severity != device.Info {
			trouble = append(trouble, fmt.Errorf("%s: %s", message.From, message.Text))
		}
	}
	return trouble
}

func (c *call) mission(context.Context) error {
	if len(c.words) == 0 {
		return c.tabulate(listMissions)
	}
	var names []string
	for _, choice := range c.Station.Snapshot().Missions {
		names = append(names, choice.Name)
	}
	return c.submitOneOf("mission", names)
}

func (c *call) capture(context.Context) error {
	var names []string
	for _, point := range c.Station.Snapshot().Points {
		names = append(names, point.Name)
	}
	return c.submitOneOf("point", names)
}

// submitOneOf sends the name that the words spell, in the station's letter case.
func (c *call) submitOneOf(kind string, names []string) error {
	if len(names) == 0 {
		return usage.Errorf("there is no %s to choose", kind)
	}
	for _, name := range names {
		if strings.EqualFold(name, c.text()) {
			return c.send(view.Request{Text: name})
		}
	}
	return usage.Errorf("unknown %s %.60q; %s", kind, c.text(), configs.Suggest(c.text(), names))
}

func listMissions(table io.Writer, s *view.Snapshot) {
	for _, choice := range s.Missions {
		marker, note := " ", choice.Summary
		if choice.Name == s.Mission {
			marker = "*"
		}
		if choice.Refusal != "" {
			note = "cannot be flown: " + choice.Refusal
		}
		fmt.Fprintf(table, "%s %s\t%s\n", marker, choice.Name, note)
	}
}

// tabulate prints a table of the station as it is now.
func (c *call) tabulate(fill func(table io.Writer, s *view.Snapshot)) error {
	s, err := c.look()
	if err != nil {
		return err
	}
	return columns.Write(c.Stdout, func(table io.Writer) { fill(table, s) })
}
