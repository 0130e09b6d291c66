package verbs

import (
	"context"
	"errors"
	"fmt"
	"time"

	"falconer/cmd/internal/usage"
	"falconer/core/geom"
	"falconer/core/view"
)

const maxTimeout = 7 * 24 * time.Hour

// awaited is what --for can name.
var awaited = map[string]func(*view.Snapshot) (bool, error){"gate": atGate, "end": atEnd, "ready": isReady}

func (c *call) readWait() error {
	if awaited[c.until] == nil {
		return usage.Errorf("--for takes gate, end or ready, not %.40q", c.until)
	}
	if inRange := c.timeoutS >= 0 && c.timeoutS <= maxTimeout.Seconds(); !inRange {
		return usage.Errorf("--timeout takes 0 (none) to %g seconds", maxTimeout.Seconds())
	}
	return nil
}

func (c *call) wait(ctx context.Context) error {
	if c.timeoutS > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, geom.Seconds(c.timeoutS), fmt.Errorf("timed out after %g s", c.timeoutS))
		defer cancel()
	}
	if err := c.watch(ctx, awaited[c.until]); err != nil {
		return err
	}
	reached := "ready"
	if c.until != "ready" {
		reached = progress(c.Station.Snapshot())
	}
	_, err := fmt.Fprintln(c.Stdout, reached)
	return err
}

func isReady(s *view.Snapshot) (bool, error) { return s.Ready, nil }

func atEnd(s *view.Snapshot) (bool, error) {
	switch {
	case s.Running:
		return false, nil
	case s.Outcome == view.OutcomeComplete:
		return true, nil
	case s.Outcome == "":
		return false, errors.New("no mission is under way")
	}
	return false, fmt.Errorf("the mission ended: %s", s.Outcome)
}

// atGate fails where no gate will come until an operator acts.
func atGate(s *view.Snapshot) (bool, error) {
	switch {
	case !s.Running:
		return atEnd(s)
	case s.TakenOver || (s.Holding && !s.Waiting):
		return false, errors.New(progress(s))
	}
	return s.Waiting, nil
}
