package verbs

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"falconer/cmd/internal/usage"
	"falconer/core/geom"
	"falconer/core/view"
)

func number(word string) (float64, error) {
	value, err := strconv.ParseFloat(word, 64)
	if err != nil || !geom.Finite(value) {
		return 0, usage.Errorf("%.40q is not a number", word)
	}
	return value, nil
}

// readNudge reads pairs of a direction and an amount.
func (c *call) readNudge() error {
	by := &c.order.Nudge
	directions := map[string]struct {
		part *float64
		sign float64
	}{
		"forward": {&by.ForwardM, 1}, "back": {&by.ForwardM, -1}, "right": {&by.RightM, 1}, "left": {&by.RightM, -1},
		"up": {&by.UpM, 1}, "down": {&by.UpM, -1}, "turn": {&by.TurnDeg, 1},
	}
	for words := c.words; len(words) > 0; words = words[2:] {
		direction, known := directions[strings.ToLower(words[0])]
		if !known || len(words) < 2 {
			return usage.Errorf("nudge takes forward, back, left, right, up or down with metres, or turn with degrees to the right")
		}
		amount, err := number(words[1])
		if err != nil {
			return err
		}
		*direction.part += direction.sign * amount
	}
	return nil
}

// readSetting reads a name and a value, unless there are no words.
func (c *call) readSetting() (err error) {
	switch len(c.words) {
	case 1:
		return usage.Errorf("usage: %s", c.verb.synopsis())
	case 2:
		c.order.Text = view.Plain(c.words[0])
		c.order.Value, err = number(c.words[1])
	}
	return err
}

func (c *call) tune(ctx context.Context) error {
	if len(c.words) > 0 {
		return c.request(ctx)
	}
	return c.tabulate(func(table io.Writer, s *view.Snapshot) {
		for _, t := range s.Tunables {
			fmt.Fprintf(table, "%s\t%.4g\t%.4g to %.4g; the profile has %.4g\n", t.Key, t.Value, t.Least, t.Most, t.ProfileValue)
		}
	})
}

func (c *call) joints(context.Context) error {
	return c.tabulate(func(table io.Writer, s *view.Snapshot) {
		for _, joint := range s.Joints {
			fmt.Fprintf(table, "%s\t%.1f°\t%s\n", joint.Name, tenths(joint.AngleDeg), joint.Refusal)
		}
	})
}
